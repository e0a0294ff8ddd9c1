"""Takes a file that was exported and edited elsewhere as edits to the state that it came from."""
