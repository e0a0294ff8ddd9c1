"""Dates and times as they are written in text files."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

from redraft.units.sheet.dates import to_serial
from redraft.units.sheet.number_format.locales import month_name

_TIME = r"(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?\s?(?P<noon>[AP]M)?"
_DAYS = (
    r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)",
    r"(?P<y>\d{4})年(?P<m>\d\d?)月(?P<d>\d\d?)日",
    r"(?P<d>\d\d?)(?P<mark>[- ])(?P<name>[a-z]{3,9})\.?(?P=mark)(?P<y>\d{4})",
    r"(?P<name>[a-z]{3,9})\.? (?P<d>\d\d?),? (?P<y>\d{4})",
)


def _with_time(day: str) -> re.Pattern[str]:
    return re.compile(rf"{day}(?:(?:T|,? +){_TIME})?", re.IGNORECASE | re.ASCII)


_CLEAR = [_with_time(day) for day in _DAYS]
_UNORDERED = _with_time(r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?|[a-z]{3})(?P=mark)(?P<c>\d{4}|\d\d)")
_CLOCK = re.compile(_TIME, re.IGNORECASE | re.ASCII)
_MONTHS = {
    "sept": 9,
    **{month_name(month, letters, 0).lower(): month for month in range(1, 13) for letters in (3, 4)},
}
_ORDERS = ("dmy", "mdy", "ymd")


def is_unordered(field: str) -> bool:
    """Whether it could be a date, but only its neighbours or the user can say in which order."""
    return bool(_UNORDERED.fullmatch(field)) and any(read_date(field, order) for order in _ORDERS)


def proven_order(fields: Iterable[str]) -> str | None:
    """The order in which all of a column's unordered dates are real ones, if no other order reads them differently."""
    fields = list(fields)
    # 1.15.24 may as well be a version.
    if any(re.fullmatch(r"\d\d?\.\d\d?\.\d\d", field) for field in fields):
        return None
    readings = {order: tuple(read_date(field, order) for field in fields) for order in _ORDERS}
    possible = {dates: order for order, dates in readings.items() if all(dates)}
    return next(iter(possible.values())) if len(possible) == 1 else None


def read_date(field: str, order: str | None) -> tuple[float, str] | None:
    """The serial number and a number format. A time with a zone gives None: a workbook has no zones."""
    if match := _CLOCK.fullmatch(field):
        return _add_time(0, "", match)
    if match := next(filter(None, (pattern.fullmatch(field) for pattern in _CLEAR)), None):
        year, month, day = match["y"], match.groupdict().get("name") or match["m"], match["d"]
    elif order and (match := _UNORDERED.fullmatch(field)):
        parts = dict(zip(order, match.group("a", "b", "c"), strict=True))
        year, month, day = parts["y"], parts["m"], parts["d"]
        if len(year) == 2:
            year = ("20" if year < "30" else "19") + year
    else:
        return None
    try:
        moment = date(int(year), int(month) if month.isdigit() else _MONTHS.get(month.lower(), 0), int(day))
    except ValueError:
        return None
    return _add_time(to_serial(moment, False), "yyyy-mm-dd", match) if moment.year >= 1900 else None


def _add_time(serial: float, code: str, match: re.Match[str]) -> tuple[float, str] | None:
    if not match["hour"]:
        return serial, code
    hour, second = int(match["hour"]), match["second"] or ""
    if hour > (12 if match["noon"] else 23):
        return None
    if match["noon"]:
        hour = hour % 12 + 12 * (match["noon"].upper() == "PM")
    clock = timedelta(hours=hour, minutes=int(match["minute"]), seconds=float(second or 0))
    shown = "hh:mm" + ":ss" * bool(second) + ".000" * ("." in second)
    return serial + to_serial(clock, False), f"{code} {shown}".strip()
