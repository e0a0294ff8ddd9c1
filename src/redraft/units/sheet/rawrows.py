"""Reads one imported row. Patterns take the usual cells, and the XML parser takes the rest."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime, time
from functools import lru_cache
from typing import NamedTuple

from redraft.ooxml import xml
from redraft.units.sheet.cells import Cell, Error, Formula, Value
from redraft.units.sheet.dates import to_serial
from redraft.units.sheet.formula.address import column_name, column_number, parse_area
from redraft.units.sheet.markup import whole
from redraft.units.sheet.text import decode_text, parse_fragment, read_item, unescape

CELL = re.compile(rb'<c r="([A-Z]+)\d+"([^>/]*)(?:/>|>(.*?)</c>)', re.DOTALL)
"""Groups: column letters, the other attributes, content."""

FILLED = re.compile(rb"<(?:v|f|is)[\s>]")

_USUAL_CELL = re.compile(
    rb'<c r="([A-Z]+)\d+"([^>/]*)(?:/>|>(?:<f([^>/]*)(?:/>|>([^<]*)</f>))?(?:<v>([^<]*)</v>)?</c>|>(.*?)</c>)',
    re.DOTALL,
)
_INLINE = re.compile(rb"<is>(.*?)</is>", re.DOTALL)


class RowContext(NamedTuple):
    """What a raw row refers to. `shared` gives the (row, column, text) that a shared formula was written for."""

    string: Callable[[int], tuple[str, str | None]]
    shared: Callable[[int], tuple[int, int, str] | None]
    date1904: bool


@lru_cache(maxsize=8192)
def attributes_of(text: bytes) -> Mapping[str, str]:
    """The attributes in the inside of a start tag, without those of other namespaces."""
    attributes = parse_fragment(b"<a %b/>" % text)[0].attrib
    return {str(name): str(value) for name, value in attributes.items() if "}" not in str(name)}


@lru_cache(maxsize=16384)
def column_of(letters: bytes) -> int:
    return column_number(letters.decode())


@lru_cache(maxsize=8192)
def _cell_attributes(text: bytes) -> tuple[int, str, bool, str | None]:
    attributes = attributes_of(text)
    return whole(attributes.get("s")), attributes.get("t", "n"), "cm" in attributes, attributes.get("vm")


def read_cells(raw: bytes, row: int, context: RowContext) -> Iterator[tuple[int, Cell]]:
    """(column id, cell) for each `<c>` of a row."""
    for letters, attributes, formula_attributes, text, stored, other in _USUAL_CELL.findall(raw):
        column = column_of(letters)
        style, kind, dynamic, metadata = _cell_attributes(attributes)
        value: Value = None
        formula = rich = None
        if other:
            content = parse_fragment(other)
            if (element := content.find("f")) is not None:
                found = {str(name): str(value) for name, value in element.attrib.items()}
                formula = _formula(decode_text(element.text or ""), found, (row, column), dynamic, context)
            if inline := _INLINE.search(other):
                value, rich = read_item(inline[1])
            elif (result := content.findtext("v")) is not None:
                stored = result.replace("&", "&amp;").replace("<", "&lt;").encode()
        elif formula_attributes:
            formula = _formula(unescape(text), attributes_of(formula_attributes), (row, column), dynamic, context)
        elif text:
            formula = Formula(unescape(text))
        if kind in ("str", "inlineStr"):
            if value is None and (stored or formula or kind == "inlineStr"):
                value = unescape(stored)
        elif stored:
            try:
                if kind == "s":
                    value, rich = context.string(int(stored))
                else:
                    value = _number(stored) if kind == "n" else _other_value(kind, stored.decode(), context)
            except ValueError:
                value = unescape(stored).strip() or None
        yield column, Cell(value, style, formula, rich, metadata)


def read_cell(raw: bytes, row: int, column: int, context: RowContext) -> Cell | None:
    found = _cell_pattern(column).search(raw)
    return next(read_cells(found[0], row, context))[1] if found else None


@lru_cache(maxsize=1024)
def _cell_pattern(column: int) -> re.Pattern[bytes]:
    return re.compile(CELL.pattern.replace(b"([A-Z]+)", column_name(column).encode()), re.DOTALL)


def _number(stored: bytes) -> int | float:
    if len(stored) < 16 and stored.isdigit():
        return int(stored)
    number = float(stored)
    if number - number:
        raise ValueError(stored)
    return int(number) if number.is_integer() and abs(number) < 1e15 else number


def _other_value(kind: str, stored: str, context: RowContext) -> Value:
    if kind == "b":
        return stored.strip() in ("1", "true")
    if kind == "e":
        return Error(stored)
    if kind == "d":
        moment = datetime.fromisoformat(stored) if "-" in stored[:5] else time.fromisoformat(stored)
        return to_serial(moment, context.date1904)
    raise xml.damaged(f"a cell has the unknown type {kind!r}")


def _formula(
    text: str, attributes: Mapping[str, str], cell: tuple[int, int], dynamic: bool, context: RowContext
) -> Formula | None:
    kind = attributes.get("t")
    if kind == "shared" and not text:
        index = attributes.get("si", "")
        if not index.isdecimal() or not (first := context.shared(int(index))):
            return None
        return Formula(first[2], (cell[0] - first[0], cell[1] - first[1]))
    if kind in ("array", "dataTable") and (text or kind == "dataTable"):
        top, left, bottom, right = parse_area(attributes["ref"]) if "ref" in attributes else cell * 2
        table = {name: value for name, value in attributes.items() if name != "ref"} if kind == "dataTable" else None
        return Formula(text, (0, 0), (top, left, bottom, right), dynamic, table)
    return Formula(text) if text else None
