"""Writes a workbook by patching its imported package. A part is written again only if something in it changed."""
