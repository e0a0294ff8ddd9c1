"""One sheet's values as CSV or TSV. Numbers keep every digit, and dates are written year first."""

import csv
import io
import re

from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.units.protocol import Destination
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import BLANK, Cell
from redraft.units.sheet.csv.guard import guarded
from redraft.units.sheet.number_format import display
from redraft.units.sheet.scope import shown_sheets
from redraft.units.sheet.shown import json_value, number_format
from redraft.units.sheet.worksheet import Worksheet

# Formats that only pad with zeros, as for a postal code or a price.
_PADDED = re.compile(r"0+(?:\.0+)?")
_OTHER_DELIMITER = {",": re.compile(r"[;|\t]"), "\t": re.compile(r"[;|,]")}


def write_csv(snapshot: Snapshot, destination: Destination) -> tuple[bytes, list[Notice]]:
    book = Book(snapshot)
    grids = [sheet for sheet in shown_sheets(book) if sheet.is_grid] or book.sheets()
    sheet = book.sheet(destination.sheet) if destination.sheet else next((s for s in grids if s.last_row()), grids[0])
    if not sheet.is_grid:
        raise RedraftError("invalid-argument", f"{sheet.name} is a chart, with no cells.", "Name another with --sheet.")
    text, protected = _text(sheet, "\t" if destination.suffix == ".tsv" else ",")
    notices = []
    others = ", ".join(other.name for other in book.sheets() if other is not sheet and other.last_row())
    if others and not destination.sheet:
        notices.append(Notice("one-sheet", f"The file holds only {sheet.name}. Use --sheet for the others: {others}."))
    if protected:
        message = f"{protected:,} text cells got a leading apostrophe, so that no program runs them as formulas."
        notices.append(Notice("guarded-text", message))
    # Without the byte order mark, Excel reads the file in the local code page.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig"), notices


def _text(sheet: Worksheet, delimiter: str) -> tuple[str, int]:
    """The file, and how many fields were guarded."""
    if (used := sheet.used_area()) is None:
        return "", 0
    writer = csv.writer(buffer := io.StringIO(), delimiter=delimiter)
    ids, written, protected = sheet.columns.ids(1, used.right), 0, 0
    # Quotes keep a reader that guesses the delimiter from splitting text at another one.
    quoting = csv.writer(buffer, delimiter=delimiter, quoting=csv.QUOTE_ALL)
    may_mislead = delimiter == "," or len(ids) == 1
    for row, _, cells in sheet.scan_rows(1, used.bottom, results=True):
        writer.writerows([[""] * len(ids)] * (row - written - 1))
        fields = []
        for id in ids:
            cell = cells.get(id, BLANK)
            if isinstance(cell.value, str):
                fields.append(field := guarded(cell.value))
                protected += field != cell.value
            else:
                fields.append(_field(sheet.book, cell))
        (quoting if may_mislead and any(map(_OTHER_DELIMITER[delimiter].search, fields)) else writer).writerow(fields)
        written = row
    return buffer.getvalue(), protected


def _field(book: Book, cell: Cell) -> str:
    value = json_value(book, cell)
    if value is None or isinstance(value, bool):
        return display(value, "General")
    if isinstance(value, str):
        return re.sub(r"(?<=\d)T", " ", value)
    # Like Excel, keep 15 digits of a result: 0.1 + 0.2 is 0.3. What somebody entered stays exact.
    exact = float(f"{value:.15g}") if cell.formula else value
    if _PADDED.fullmatch(code := number_format(book, cell)) and float(padded := display(value, code)) == exact:
        return padded
    return repr(exact).removesuffix(".0")
