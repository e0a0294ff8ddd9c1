"""Pages: `carrier` makes the copy that the engine lays out, and `painter` draws what comes back."""
