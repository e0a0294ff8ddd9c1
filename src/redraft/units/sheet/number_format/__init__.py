"""What a cell shows: a value under one of Excel's number formats."""

import math
import re
from typing import NamedTuple

from redraft.units.sheet.number_format.codes import BUILTIN_FORMATS, COMPARISONS, FILL, PAD, Section, sections
from redraft.units.sheet.number_format.dates import format_date
from redraft.units.sheet.number_format.locales import east_asian_numerals
from redraft.units.sheet.number_format.numbers import format_number, general

__all__ = ["BUILTIN_FORMATS", "FILL", "PAD", "Formatted", "display", "format_value", "is_date_format", "is_general"]

_MARKS = re.compile(f"([{PAD}{FILL}]).?", re.DOTALL)
_GENERAL = sections("General")[0]


class Formatted(NamedTuple):
    """`marked` may hold PAD and FILL. `color` is a palette index. Excel fills the cell with # unless `showable`."""

    marked: str
    color: int | None = None
    showable: bool = True

    @property
    def text(self) -> str:
        if self.marked.isascii():
            return self.marked
        return _MARKS.sub(lambda mark: " " if mark[1] == PAD else "", self.marked)


_UNSHOWABLE = Formatted("########", showable=False)


def display(value: float | str | bool | None, code: str, date1904: bool = False) -> str:
    """The text in a column that is wide enough."""
    return format_value(value, code, date1904).text


def format_value(value: float | str | bool | None, code: str, date1904: bool = False, width: int = 11) -> Formatted:
    """`width` is how many characters General may use."""
    if value is None:
        return Formatted("")
    if isinstance(value, bool):
        return Formatted("TRUE" if value else "FALSE")
    if isinstance(value, str):
        return _format_text(value, sections(code))
    section, signed = _choose(value, sections(code))
    if section is None or not math.isfinite(value):
        return _UNSHOWABLE
    text: str | None
    nonzero = True
    if section.kind == "date":
        text = None if value < 0 and signed and not date1904 else format_date(abs(value), section, date1904)
    elif section.kind == "number":
        text, nonzero = format_number(abs(value), section.tokens)
    else:
        digits = general(abs(value), width)
        if section.numerals:
            digits = east_asian_numerals(digits, section.numerals, section.locale, spelled=True)
        text = "".join(digits if kind == "general" else text for kind, text in section.tokens) if digits else None
    if text is None:
        return _UNSHOWABLE
    return Formatted(f"-{text}" if value < 0 and signed and nonzero and section.tokens else text, section.color)


def is_date_format(code: str) -> bool:
    """Whether numbers show as dates or times."""
    return any(section.kind == "date" for section in sections(code))


def is_general(code: str) -> bool:
    """Whether a number gives up decimals to fit its column."""
    return sections(code)[0].kind in ("general", "text")


def _format_text(value: str, parts: tuple[Section, ...]) -> Formatted:
    section = parts[min(3, len(parts) - 1)]
    if len(parts) < 4 and section.kind != "text":
        return Formatted(value, section.color if len(parts) == 1 and section.kind == "general" else None)
    return Formatted(
        "".join(value if kind in ("@", "general") else text for kind, text in section.tokens), section.color
    )


def _choose(value: float, parts: tuple[Section, ...]) -> tuple[Section | None, bool]:
    """The section for a number, and whether a minus sign has to be added to it."""
    numeric = [_GENERAL if section.kind == "text" else section for section in parts[:3]]
    if 1 < len(parts) < 4 and parts[-1].kind == "text" and not parts[0].condition:
        numeric.pop()
    first, *others = numeric
    if not others and not first.condition:
        return first, True
    second = others[0] if others else _GENERAL
    defaults = (">" if len(others) > 1 else ">=", 0.0), ("<", 0.0)
    for section, default in zip((first, second), defaults, strict=True):
        comparison, bound = section.condition or default
        if COMPARISONS[comparison](value, bound):
            only_negative = bound < 0 if comparison in ("<=", "=") else comparison == "<" and bound <= 0
            return section, not only_negative
    if len(others) > 1:
        return others[1], True
    return None if second.condition else second, True
