"""What a cell holds, and its stored form."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from msgspec import Struct


class Error(Struct, frozen=True, array_like=True):
    """An error value such as `#N/A`. It is stored as `[code]`."""

    code: str

    def __str__(self) -> str:
        return self.code


CLASSIC_ERRORS = {"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#GETTING_DATA"}

Value = bool | int | float | str | Error | None
"""Dates are serial numbers, as in the file."""

IdBox = tuple[int, int, int, int]
"""A rectangle by the ids of its top row, left column, bottom row and right column."""


class Formula(NamedTuple):
    """`source` is the file's text, in import coordinates, or else the bound form of a formula written since.

    `offset` is (rows, columns) from the cell that a shared formula was written for. `array` is the block that an
    array formula or a data table fills, as last stored. `attributes` are those of a data table.
    """

    source: str | bytes
    offset: tuple[int, int] = (0, 0)
    array: IdBox | None = None
    dynamic: bool = False
    attributes: Mapping[str, str] | None = None


class Cell(NamedTuple):
    """With a formula, `value` is the result that the file stored; `Worksheet.values` knows today's.

    `rich` is the XML of text that has runs or phonetics. `metadata` is the file's index of a rich value.
    `rich` is `TYPED` for a constant that was written where the file had a spilled result, which it may equal.
    """

    value: Value = None
    style: int = 0
    formula: Formula | None = None
    rich: str | None = None
    metadata: str | None = None

    @property
    def is_blank(self) -> bool:
        return self.value is None and self.formula is None


BLANK = Cell()
TYPED = ""


def same_value(left: Value, right: Value) -> bool:
    return left == right and isinstance(left, bool) == isinstance(right, bool)


def same_cell(left: Cell | None, right: Cell | None) -> bool:
    return left == right and (left is None or right is None or same_value(left.value, right.value))


def decode_value(record: Any) -> Value:
    return Error(record[0]) if type(record) is list else record


def encode_cell(cell: Cell) -> tuple[Any, ...]:
    return cell if cell.formula or cell.rich is not None or cell.metadata else cell[:2]


def decode_cell(record: list[Any]) -> Cell:
    if len(record) == 2:
        return Cell(decode_value(record[0]), record[1])
    value, style, formula, rich, metadata = record
    if formula:
        source, offset, array, dynamic, attributes = formula
        formula = Formula(source, (offset[0], offset[1]), array and tuple(array), dynamic, attributes)
    return Cell(decode_value(value), style, formula, rich, metadata)
