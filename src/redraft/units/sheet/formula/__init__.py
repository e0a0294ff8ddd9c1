"""Formula text: addresses, tokens, syntax, and the bound form whose references hold stable ids.

A formula has three forms. *Typed* is what people read and write: `=SORT(A1#)`. *Stored* is what a file holds:
`_xlfn._xlws.SORT(_xlfn.ANCHORARRAY(A1))`. *Bound* is the stored form with ids in place of positions.
"""
