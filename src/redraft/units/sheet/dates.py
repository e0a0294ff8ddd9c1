"""Dates as the serial numbers that a workbook stores."""

from datetime import date, datetime, time, timedelta

_DAY = timedelta(days=1)
_EPOCH_1900 = datetime(1899, 12, 30)
_EPOCH_1904 = datetime(1904, 1, 1)
# Excel counts a 29 February 1900 that never was, so earlier dates are one day off.
_PHANTOM_DAY = 60


def to_serial(moment: date | time | timedelta, date1904: bool) -> int | float:
    if isinstance(moment, time):
        moment = datetime.combine(date.min, moment, None) - datetime.min
    if isinstance(moment, timedelta):
        return moment / _DAY
    moment = moment.replace(tzinfo=None) if isinstance(moment, datetime) else datetime.combine(moment, time())
    days = (moment - (_EPOCH_1904 if date1904 else _EPOCH_1900)) / _DAY
    if not date1904 and 0 < days < _PHANTOM_DAY + 1:
        days -= 1
    return int(days) if days.is_integer() else days


def from_serial(serial: float, date1904: bool) -> datetime | None:
    """To the millisecond; None for a number that is no date."""
    if not date1904 and int(serial) == _PHANTOM_DAY:
        return None
    days = serial + (not date1904 and serial < _PHANTOM_DAY)
    try:
        moment = (_EPOCH_1904 if date1904 else _EPOCH_1900) + timedelta(milliseconds=round(days * 86_400_000))
    except OverflowError:
        return None
    return moment if serial >= 0 else None
