"""DrawingML chart parts, for every Unit type: `build_chart`, `read_chart`, and the setters in `edit`."""
