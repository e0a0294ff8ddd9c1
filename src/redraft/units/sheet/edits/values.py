"""Python's values as a cell's, and back."""

import math
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from numbers import Integral, Real

from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.dates import from_serial, to_serial
from redraft.units.sheet.edits.guards import invalid
from redraft.units.sheet.number_format import is_date_format

Plain = bool | int | float | str | date | time | timedelta | None
"""What scripts give and get."""

_LONGEST_TEXT = 32_767
_EXACT = 10**15


def to_value(plain: object, date1904: bool) -> tuple[Value, str | None]:
    """The value to store, and the number format that it needs if it is a date or time."""
    if plain is None or isinstance(plain, bool):
        return plain, None
    if isinstance(plain, str):
        return _text(plain), None
    if isinstance(plain, int | float | Decimal | Real):
        return _number(plain), None
    if not isinstance(plain, date | time | timedelta):
        hint = "Give a number, text, True, False, None, a date or a time. For several cells, use set_values(rows)."
        raise invalid(f"A cell cannot hold a {type(plain).__name__}.", hint)
    serial = to_serial(plain, date1904)
    if isinstance(plain, timedelta):
        return serial, "[h]:mm:ss"
    if isinstance(plain, time):
        return serial, "hh:mm:ss"
    if serial < (not date1904):
        raise invalid(f"{plain} is before this workbook's first date.", "Store it as text.")
    return serial, "yyyy-mm-dd hh:mm:ss" if isinstance(plain, datetime) else "yyyy-mm-dd"


def to_plain(value: Value, number_format: str | None, date1904: bool) -> Plain:
    if isinstance(value, Error):
        return value.code
    if value is None or isinstance(value, bool | str):
        return value
    if (shows := _date_parts(number_format)) and (moment := from_serial(value, date1904)):
        if shows == "time":
            return moment.time() if value < 1 else moment
        return moment.date() if shows == "date" and moment.time() == time() else moment
    return int(value) if abs(value) < _EXACT and value == int(value) else value


@lru_cache(maxsize=1024)
def _date_parts(code: str | None) -> str | None:
    """`date`, `time` or `both`; None for a format that shows a number or a duration."""
    if (
        not code
        or not is_date_format(code)
        or any(mark in code.lower() for mark in ("[h", "[m]", "[mm]", "[s]", "[ss]"))
    ):
        return None
    letters = set("".join(code.lower().rpartition("]")[2].split('"')[::2]))
    return "date" if not letters & {"h", "s"} else "both" if letters & {"d", "y"} else "time"


def _text(text: str) -> str | None:
    if len(text) > _LONGEST_TEXT:
        raise invalid(f"A cell holds {_LONGEST_TEXT:,} characters, and this text has {len(text):,}.", "Split it.")
    if not text.isascii() and any("\ud800" <= character <= "\udfff" for character in text):
        raise invalid("The text has half of a surrogate pair.", "Give valid Unicode.")
    return str(text) or None


def _number(number: float | Decimal | Real) -> int | float:
    if type(number) is int and -_EXACT < number < _EXACT:
        return number
    if isinstance(number, Integral) and (abs(int(number)) > 1e308 or int(float(number)) != number):
        raise invalid("A cell cannot hold that many digits of a whole number.", "Store it as text: str(number).")
    if not math.isfinite(value := float(number)):
        raise invalid(f"A cell cannot hold {number}.", "Give None for an empty cell.")
    return int(value) if value.is_integer() and abs(value) < _EXACT else value
