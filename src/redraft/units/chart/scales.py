"""From values and categories to shares of an axis, and the ticks along it."""

import math
from collections.abc import Sequence
from datetime import date

from redraft.units.chart.data import Points
from redraft.units.chart.look import Element, amount, child, setting
from redraft.units.sheet.dates import from_serial, to_serial
from redraft.units.sheet.number_format import display, is_date_format

_MOST_TICKS = 200
_DISPLAY_UNITS = {
    "hundreds": 2,
    "thousands": 3,
    "tenThousands": 4,
    "hundredThousands": 5,
    "millions": 6,
    "tenMillions": 7,
    "hundredMillions": 8,
    "billions": 9,
    "trillions": 12,
}


def format_code(owner: Element, linked: str) -> str:
    """The number format of an axis or a label, which may follow that of the data."""
    own = child(owner, "numFmt")
    if own is None or (own.get("sourceLinked") in ("1", "true") and linked != "General"):
        return linked
    return own.get("formatCode") or linked


class Scale:
    """`low` and `high` are the ends of the axis, in its own values."""

    low: float
    high: float

    def __init__(self, axis: Element) -> None:
        self.is_reversed = setting(axis, "scaling", "orientation") == "maxMin"

    def share(self, value: float) -> float:
        share = self._share(value)
        return 1 - share if self.is_reversed else share

    def clamped(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def ticks(self) -> Sequence[float]:
        raise NotImplementedError

    def label(self, value: float) -> str:
        raise NotImplementedError

    def _share(self, value: float) -> float:
        return (value - self.low) / ((self.high - self.low) or 1)


class ValueScale(Scale):
    """Picks its ends and step as Excel does, with no more than `steps` steps."""

    def __init__(self, axis: Element, values: Sequence[float], code: str, steps: int, is_share: bool = False) -> None:
        super().__init__(axis)
        self._code = format_code(axis, "0%" if is_share else code)
        power = _DISPLAY_UNITS.get(setting(axis, "dispUnits", "builtInUnit"), 0)
        self.unit = amount(axis, "dispUnits", "custUnit") or 10**power
        self._base = base if (base := amount(axis, "scaling", "logBase")) and base > 1 else None
        least, most = amount(axis, "scaling", "min"), amount(axis, "scaling", "max")
        if self._base:
            powers = [math.log(value, self._base) for value in values if value > 0] or [0]
            self.low = least if least and least > 0 else self._base ** min(math.floor(min(powers) + 1e-9), 0)
            self.high = (
                most
                if most and most > self.low
                else max(self._base ** math.ceil(max(powers) - 1e-9), self.low * self._base)
            )
            return
        low, high = _padded(min(values, default=0), max(values, default=0), is_share)
        low, high = low if least is None else least, high if most is None else most
        high = high if high > low else low + (abs(low) or 1)
        step = amount(axis, "majorUnit")
        self._step = step if step and 0 < (high - low) / step <= _MOST_TICKS else _step(low, high, steps)
        self.low = math.floor(low / self._step + 1e-9) * self._step if least is None else low
        self.high = self.low + math.ceil((high - self.low) / self._step - 1e-9) * self._step if most is None else high

    def ticks(self) -> Sequence[float]:
        if self._base:
            count = int(math.log(self.high / self.low, self._base) + 1e-9)
            return [self.low * self._base**index for index in range(0, count + 1, count // 12 + 1)]
        count = int((self.high - self.low) / self._step + 1e-9)
        values = (self.low + index * self._step for index in range(min(count, _MOST_TICKS) + 1))
        return [0 if abs(value) < self._step * 1e-9 else value for value in values]

    def label(self, value: float) -> str:
        return display(value / self.unit, self._code).strip()

    def _share(self, value: float) -> float:
        if not self._base:
            return super()._share(value)
        return math.log(max(value, self.low / 2) / self.low) / math.log(self.high / self.low)


class CategoryScale(Scale):
    """Its values are slots, counted from 0. On a date axis each slot is a day, a month or a year, used or not."""

    def __init__(
        self, axis: Element, categories: Points, count: int, between: bool, dated: bool, date1904: bool
    ) -> None:
        super().__init__(axis)
        self._categories, self._date1904 = categories, date1904
        self._code = format_code(axis, categories.code)
        self.slots: Sequence[float] = range(count)
        self._months = self._first = 0
        days = [from_serial(number, date1904) for number in categories.numbers if number is not None]
        self._is_dated = dated and len(days) == count > 0 and all(days) and is_date_format(self._code)
        if self._is_dated:
            self._place_dates([day.date() for day in days if day], setting(axis, "baseTimeUnit"))
        self.count = int(max(self.slots, default=0)) + 1
        margin = 0.5 if between or self.count == 1 else 0
        self.low, self.high = -margin, self.count - 1 + margin

    def ticks(self) -> Sequence[float]:
        return range(0, self.count, self.count // _MOST_TICKS + 1)

    def label(self, value: float) -> str:
        slot, (texts, numbers, _) = int(value), self._categories
        if self._is_dated:
            year, month = divmod((self._first + slot) * self._months, 12)
            day = date(year, month + 1, 1) if self._months else date.fromordinal(self._first + slot)
            return display(to_serial(day, self._date1904), self._code, self._date1904)
        if slot >= len(texts):
            return "" if texts else str(slot + 1)
        return texts[slot] if numbers[slot] is None else display(numbers[slot], self._code, self._date1904).strip()

    def _place_dates(self, days: Sequence[date], unit: str) -> None:
        months = [day.year * 12 + day.month - 1 for day in days]
        if not unit:
            fitting = (
                name
                for name, size in (("years", 12), ("months", 1))
                if len({each // size for each in months}) == len(days)
            )
            unit = next(fitting, "days")
        self._months = {"years": 12, "months": 1}.get(unit, 0)
        counts = [each // self._months for each in months] if self._months else [day.toordinal() for day in days]
        self._first = min(counts)
        self.slots = [each - self._first for each in counts]


def _padded(least: float, most: float, is_share: bool) -> tuple[float, float]:
    """An axis starts at zero unless the values all lie within a sixth of the largest."""
    if is_share:
        return min(least, 0), max(most, 0)
    if most <= 0 and least < 0:
        low, high = _padded(-most, -least, False)
        return -high, -low
    if least >= 0 and (least == most or most - least > most / 6):
        return 0, most * 1.05
    spread = most - least
    return least - spread * (0.05 if least < 0 else 0.5), most + spread * 0.05


def _step(low: float, high: float, steps: int) -> float:
    power = 10.0 ** math.floor(math.log10((high - low) / 20))
    sizes = [power * factor for factor in (1, 2, 5, 10, 20, 50, 100)]
    fitting = (size for size in sizes if math.ceil(high / size - 1e-9) - math.floor(low / size + 1e-9) <= max(steps, 2))
    return next(fitting, sizes[-1])
