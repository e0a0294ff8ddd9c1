"""From a deck's nodes back to its package."""
