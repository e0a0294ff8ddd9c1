"""The distinct values of a pivot field, as its cache lists them.

Items are only ever added, as in Excel: formats, slicers and other pivot tables refer to them by their index.
"""

import calendar
from collections.abc import Hashable, Iterable
from datetime import datetime

from redraft.ooxml import xml
from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.dates import from_serial, to_serial
from redraft.units.sheet.markup import is_true, set_attribute
from redraft.units.sheet.objects.common import add
from redraft.units.sheet.shown import is_number
from redraft.units.sheet.text import decode_text, encode_attribute

_LISTS = (calendar.day_abbr, calendar.day_name, calendar.month_abbr, calendar.month_name)
# Excel sorts the names of days and months in their natural order, with Sunday first.
_LISTED = {
    name.casefold(): (index + 1) % 7 if len(names) == 7 else 7 + index
    for names in _LISTS
    for index, name in enumerate(names)
    if name
}


def item_key(value: Value) -> Hashable:
    """Equal for values that are one item."""
    return value.casefold() if isinstance(value, str) else (value,) if isinstance(value, bool) else value


def sort_key(value: Value) -> tuple[int, float, str]:
    if isinstance(value, str):
        folded = value.casefold()
        return (1, _LISTED[folded], "") if folded in _LISTED else (2, 0, folded)
    if value is None or isinstance(value, Error):
        return 5 if value is None else 4, 0, str(value)
    return 3 if isinstance(value, bool) else 0, value, ""


def read_items(shared: xml.Element, date1904: bool) -> list[Value]:
    return [_read(xml.local_name(item), item.get("v", ""), date1904) for item in shared]


def add_items(shared: xml.Element, values: Iterable[Value], as_dates: bool, date1904: bool) -> None:
    known = set(map(item_key, read_items(shared, date1904)))
    as_dates = shared.find("{*}d") is not None or (as_dates and shared.find("{*}n") is None)
    for value in values:
        if item_key(value) in known:
            continue
        known.add(item_key(value))
        if is_number(value) and as_dates and (moment := from_serial(value, date1904)):
            add(shared, "d", v=moment.isoformat())
        elif isinstance(value, str):
            add(shared, "s", v=encode_attribute(value))
        else:
            add(shared, "m" if value is None else "n" if is_number(value) else "b" if value in (0, 1) else "e", v=value)
    _summarize(shared)


def _read(tag: str, text: str, date1904: bool) -> Value:
    match tag:
        case "s":
            return decode_text(text)
        case "n":
            return int(number) if (number := float(text)).is_integer() and abs(number) < 1e15 else number
        case "d":
            return to_serial(datetime.fromisoformat(text), date1904)
        case "b":
            return is_true(text)
    return Error(text) if tag == "e" else None


def _summarize(shared: xml.Element) -> None:
    """Excel repairs a file whose flags do not fit the items."""
    tags = {xml.local_name(item) for item in shared}
    numbers = [float(item.get("v", 0)) for item in shared.iterfind("{*}n")] if "d" not in tags else []
    dates = sorted(item.get("v", "") for item in shared.iterfind("{*}d"))
    has_text = bool(tags & {"s", "b", "e"})
    facts = {
        "containsSemiMixedTypes": None if has_text or "m" in tags else False,
        "containsNonDate": None if tags - {"d", "m"} else False,
        "containsDate": "d" in tags or None,
        "containsString": None if has_text else False,
        "containsBlank": "m" in tags or None,
        "containsMixedTypes": len(tags - {"m"}) > 1 or None,
        "containsNumber": bool(numbers) or None,
        "containsInteger": (bool(numbers) and all(number.is_integer() for number in numbers)) or None,
        "minValue": f"{min(numbers):.17g}" if numbers else None,
        "maxValue": f"{max(numbers):.17g}" if numbers else None,
        "minDate": dates[0] if dates else None,
        "maxDate": dates[-1] if dates else None,
        "count": len(shared),
        "longText": any(len(item.get("v", "")) > 255 for item in shared) or None,
    }
    for name, value in facts.items():
        set_attribute(shared, name, value)
