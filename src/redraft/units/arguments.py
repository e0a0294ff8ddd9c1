"""Checks on what a script passes to the Facade. `name` starts the sentence that refuses a value."""

import re
from collections.abc import Collection

from redraft.core.errors import RedraftError

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def invalid(message: str, hint: str) -> RedraftError:
    return RedraftError("invalid-argument", message, hint)


def whole_number(value: object, name: str, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise invalid(f"{name} is {value!r}.", f"Give a whole number from {least:,} to {most:,}.")
    return value


def number(value: object, name: str, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise invalid(f"{name} is {value!r}.", f"Give a number from {least:g} to {most:g}.")
    return float(value)


def label(value: object, name: str, longest: int = 255) -> str:
    """Text that can stand in an attribute."""
    if not isinstance(value, str) or not 0 < len(value) <= longest or _NOT_IN_XML.search(value):
        raise invalid(f"{name} is {value!r}.", f"Give text of 1 to {longest} characters, without control characters.")
    return value


def choice(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise invalid(f"{name} is {value!r}.", f"Use one of: {', '.join(choices)}.")
    return value
