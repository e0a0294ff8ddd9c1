"""Merges two states of a workbook three ways. workbook.py lists the steps."""
