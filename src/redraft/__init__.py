"""Agents edit spreadsheets, documents and decks in a draft; people review and merge."""

__version__ = "0.1.0"
