"""Office Open XML packages: zip files of parts that are linked by relationships."""
