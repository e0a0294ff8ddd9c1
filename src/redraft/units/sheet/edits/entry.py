"""Text as if someone typed it into a cell."""

import re
from contextlib import suppress
from datetime import date, datetime, time

from redraft.units.sheet.csv.numbers import read_number
from redraft.units.sheet.edits.values import Plain

_MOMENTS = (
    (re.compile(r"\d{4}-\d\d-\d\d"), date.fromisoformat),
    (re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)?"), datetime.fromisoformat),
    (re.compile(r"\d\d:\d\d(:\d\d(\.\d+)?)?"), time.fromisoformat),
)


def read_typed(text: str) -> tuple[Plain, str | None]:
    """The value, and the number format that its spelling asks for. Formulas are the caller's."""
    word = text.strip()
    if text.startswith("'"):
        return text[1:], None
    if word.upper() in ("TRUE", "FALSE"):
        return word.upper() == "TRUE", None
    for pattern, read in _MOMENTS:
        if pattern.fullmatch(word):
            with suppress(ValueError):
                return read(word), None
    return (word and read_number(word, ".")) or (text, None)
