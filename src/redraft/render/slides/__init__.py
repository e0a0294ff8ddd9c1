"""Slides, laid out by betteroffice-pptx (`engine`) into a display list (`display`) and painted (`painter`)."""
