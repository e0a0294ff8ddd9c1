"""What documents and decks share above the tree in `core`."""
