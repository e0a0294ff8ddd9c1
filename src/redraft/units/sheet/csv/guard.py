"""Keeps text from running as a formula when a spreadsheet program opens the file."""

import re

_RISKY = re.compile(r"'*(?:[\t\r]|\s*[=+\-@＝＋－＠]\s*\S)")


def guarded(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguarded(field: str) -> str:
    """Undoes `guarded`, so that an exported file comes back unchanged."""
    return field[1:] if field.startswith("'") and _RISKY.match(field) else field
