"""CSV and TSV files, as people really save them."""
