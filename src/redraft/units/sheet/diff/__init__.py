"""Lists the edits between two states of a workbook, each with the way to leave it out."""
