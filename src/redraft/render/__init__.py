"""Fonts, scenes, SVG and PNG."""
