"""What each field means. A column is judged as a whole, and whatever stays in doubt stays text."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from redraft.units.sheet.cells import Error
from redraft.units.sheet.csv.dates import is_unordered, proven_order, read_date
from redraft.units.sheet.csv.guard import unguarded
from redraft.units.sheet.csv.numbers import bare, decimal_marks, read_number

Typed = tuple[str | float | bool | Error, str]
"""A value and its number format."""

_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,10})")
_PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,7})\.[0-9]{0,6}[1-9]")
_NUMERIC = re.compile(r"[^A-Za-z]{0,5}[0-9]|[A-Za-z]{3,9}\.? [0-9]|[A-Z]{1,2}\$|[-(][A-Z]{1,2}\$")
_BARE_EXPONENT = re.compile(r"[0-9]+[eE][0-9]+")
_LETTERS_AND_DIGITS = re.compile(r"[0-9]+[A-Za-z][0-9A-Za-z]*")
_ERRORS = ("#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
_WORDS: dict[str, bool | Error] = {"TRUE": True, "FALSE": False, **{code: Error(code) for code in _ERRORS}}


class Doubt(NamedTuple):
    """A field that stays text, why, and the option that settles it."""

    code: str
    field: str
    reason: str
    option: str
    choices: str

    def message(self, cell: str, option_as_typed: str) -> str:
        return (
            f"{self.field!r} in {cell}, and others like it in that column, stay text: it {self.reason}. "
            f"Set {option_as_typed} to {self.choices}."
        )


def read_columns(
    columns: Iterable[Iterable[str]], decimal_mark: str | None, date_order: str | None, likely_mark: str | None = None
) -> list[Column]:
    """A column that proves no decimal mark takes the one that the others prove, or else `likely_mark`."""
    read = [Column(dict.fromkeys(fields), decimal_mark, date_order) for fields in columns]
    proven = {mark for column in read for mark in column.marks}
    for column in read:
        column.settle(next(iter(proven)) if len(proven) == 1 else likely_mark)
    return read


class Column:
    """`typed` maps each distinct field to its meaning."""

    def __init__(self, fields: Collection[str], decimal_mark: str | None, date_order: str | None) -> None:
        self._decimal_mark, self._date_order = decimal_mark, date_order
        self.typed: dict[str, Typed] = {}
        self._unclear_dates: list[str] = []
        self._unclear_numbers: list[str] = []
        self._waiting: list[str] = []
        self._points: list[str] = []
        for field in fields:
            text = bare(field)
            if _PLAIN.fullmatch(text):
                self.typed[field] = int(text), "General"
            elif _PLAIN_DECIMAL.fullmatch(text):
                self._points.append(field)
            elif _NUMERIC.match(text):
                self._waiting.append(field)
            else:
                self.typed[field] = _WORDS.get(text.upper(), unguarded(field)), "General"
        self.marks = decimal_marks(map(bare, self._waiting))
        if any(decimal_marks([bare(field)]) for field in self._points):
            self.marks.add(".")
        if decimal_mark:
            self.marks = {"." if decimal_mark == "point" else ","}

    def settle(self, usual_mark: str | None) -> None:
        """Reads numbers and dates. `usual_mark` is the file's decimal mark, for a column that proves none."""
        mark = next(iter(self.marks)) if len(self.marks) == 1 else None if self.marks else usual_mark
        if mark == ".":
            self.typed |= {field: (float(bare(field)), "General") for field in self._points}
        else:
            self._waiting += self._points
        unordered = [text for field in self._waiting if is_unordered(text := bare(field))]
        order = self._date_order or proven_order(unordered)
        exponents_are_codes = self._has_codes()
        for field in self._waiting:
            text = bare(field)
            typed = None if exponents_are_codes and _BARE_EXPONENT.fullmatch(text) else self._number(field, mark)
            typed = typed or read_date(text, order)
            if not typed and unordered and is_unordered(text):
                self._unclear_dates.append(field)
            self.typed[field] = typed or (unguarded(field), "General")

    def doubts(self) -> Iterator[Doubt]:
        if self._unclear_dates:
            reason = "does not show whether its day or its month comes first"
            reason = f"is not a date in the order {self._date_order}" if self._date_order else reason
            yield Doubt("ambiguous-date", self._unclear_dates[0], reason, "date_order", "dmy, mdy or ymd")
        if self._unclear_numbers:
            reason = "does not show whether its mark sets off decimals or thousands"
            reason = f"is not a number with a decimal {self._decimal_mark}" if self._decimal_mark else reason
            yield Doubt("ambiguous-number", self._unclear_numbers[0], reason, "decimal_mark", "point or comma")

    def _number(self, field: str, mark: str | None) -> tuple[float, str] | None:
        if mark and (number := read_number(bare(field), mark)):
            return number
        point, comma = (read_number(bare(field), each) for each in ".,")
        if (mark and (point or comma)) or (point and comma and point[0] != comma[0]):
            self._unclear_numbers.append(field)
            return None
        return point or comma

    def _has_codes(self) -> bool:
        """Whether `12E3` is a code here: it is beside others like `12F3`, or beside no other number."""
        others = [field for field in self._waiting if not _BARE_EXPONENT.fullmatch(field)]
        has_numbers = others or self._points or any(type(value) is int for value, _ in self.typed.values())
        return not has_numbers or any(map(_LETTERS_AND_DIGITS.fullmatch, others))
