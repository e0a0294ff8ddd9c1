"""Decks. Start at `deck`: it says how a presentation is held."""
