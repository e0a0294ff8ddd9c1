"""A cell as text: what it shows, and what one would type to get it."""

from datetime import date, time
from typing import TypeGuard

from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell, Error, Value
from redraft.units.sheet.edits.entry import read_typed
from redraft.units.sheet.edits.values import to_plain
from redraft.units.sheet.formula.address import GRID
from redraft.units.sheet.formula.bound import stored_text
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.number_format import display
from redraft.units.sheet.text import decode_text
from redraft.units.sheet.worksheet import Worksheet


def is_number(value: Value) -> TypeGuard[int | float]:
    return type(value) is int or type(value) is float


def number_format(book: Book, cell: Cell) -> str:
    return str(book.styles.get(cell.style).get("number_format", "General"))


def display_text(book: Book, cell: Cell) -> str:
    if isinstance(cell.value, Error):
        return cell.value.code
    return display(cell.value, number_format(book, cell), book.date1904)


def json_value(book: Book, cell: Cell) -> str | float | bool | None:
    """A date is ISO text, and an error is its code."""
    if not is_number(cell.value):
        return cell.value.code if isinstance(cell.value, Error) else cell.value
    plain = to_plain(cell.value, book.styles.get(cell.style).get("number_format"), book.date1904)
    return plain.isoformat() if isinstance(plain, date | time) else plain if isinstance(plain, int) else cell.value


def input_text(sheet: Worksheet, cell: Cell, row: int, column: int) -> str:
    """What the formula bar shows. Text that would be read as something else starts with an apostrophe."""
    if formula := sheet.formula_text(cell, sheet.rows.id_at(row), sheet.columns.id_at(column)):
        return formula
    if isinstance(cell.value, str):
        return f"'{cell.value}" if cell.value[:1] == "=" or read_typed(cell.value)[0] != cell.value else cell.value
    value = json_value(sheet.book, cell)
    return value.replace("T", " ") if isinstance(value, str) and value[0] != "#" else _exact(value)


def formula_at(sheet: Worksheet, row: int, column: int) -> str | None:
    """A plain formula as a file would hold it today."""
    if not GRID.holds(row, column):
        return None
    ids = sheet.rows.id_at(row), sheet.columns.id_at(column)
    formula = sheet.cell_by_id(*ids).formula
    if not formula or formula.attributes or (formula.array and formula.array[:2] != formula.array[2:]):
        return None
    return stored_text(sheet.bound(formula, *ids), sheet.book, Host(sheet.id, *ids))


def notes(sheet: Worksheet) -> dict[tuple[int, int], str]:
    """The text of each note, or of each thread of comments."""
    found: dict[tuple[int, int], str] = {}
    for kind, path in (("comment", ".//{*}t"), ("threadedComment", "{*}text")):
        texts: dict[tuple[int, int], list[str]] = {}
        for feature in sheet.features(kind):
            text = decode_text("".join(part.text or "" for part in feature.element().iterfind(path)))
            for area in feature.areas():
                texts.setdefault((area.top, area.left), []).append(text)
        found |= {position: "\n".join(parts) for position, parts in texts.items()}
    return found


def _exact(value: str | float | bool | None) -> str:
    return f"{value:.15g}".upper() if isinstance(value, float) else "" if value is None else str(value).upper()
