"""Today's stored text for the formulas of a sheet, read from top to bottom."""

from collections.abc import Iterator
from itertools import islice

from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.bound import Bound, bind_imported
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.stretch import stored_texts
from redraft.units.sheet.worksheet import Worksheet

_LONGEST_GUESS = 4096


class _Column:
    """The texts that the cells below one formula have, if they were filled from it."""

    def __init__(self, bound: Bound, book: Book, host: Host) -> None:
        self.bound = bound
        self._next_row = host.row
        self._texts = self._generate(book, host)

    def text_at(self, row: int) -> str | None:
        """None for a row that is behind, or too far ahead to be worth walking to."""
        if not 0 <= (gap := row - self._next_row) < 64:
            return None
        self._next_row = row + 1
        return next(islice(self._texts, gap, None) if gap else self._texts)

    def _generate(self, book: Book, host: Host) -> Iterator[str]:
        row, count = host.row, 1
        while True:
            yield from stored_texts(self.bound, book, host._replace(row=row), count)
            row, count = row + count, min(count * 8, _LONGEST_GUESS)


class FormulaTexts:
    """Most formulas continue the one above them, and then cost no parsing."""

    def __init__(self, sheet: Worksheet) -> None:
        self._sheet = sheet
        self._today: dict[int, _Column] = {}
        self._imported: dict[int, _Column] = {}

    def of_bound(self, bound: Bound, row: int, column: int) -> str:
        known = self._today.get(column)
        if known is None or known.bound != bound or (text := known.text_at(row)) is None:
            known = self._today[column] = _Column(bound, self._sheet.book, Host(self._sheet.id, row, column))
            text = known.text_at(row)
        return text or ""

    def of_imported(self, text: str, row: int, column: int) -> str:
        """The very same text if none of its references moved."""
        known, expected = self._imported.get(column), None
        if known is None or (expected := known.text_at(row)) != text:
            book, host = self._sheet.book, Host(self._sheet.id, row, column)
            known = self._imported[column] = _Column(bind_imported(text, book, host), book.as_imported, host)
            expected = known.text_at(row)
        today = self.of_bound(known.bound, row, column)
        return text if today == expected else today
