"""Documents (.docx). `blocks.py` and `inline.py` say how WordprocessingML maps to the tree."""
