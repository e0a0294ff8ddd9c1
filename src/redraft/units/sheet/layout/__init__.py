"""How a sheet looks: sizes, text and paint. Lengths are in points, and cell edges fall on whole pixels."""
