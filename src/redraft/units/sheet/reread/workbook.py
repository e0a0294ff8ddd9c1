"""Pairs the sheets of a saved file with those that it came from, and takes over what changed in each."""

from collections.abc import Hashable

from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.core.ids import fresh_id
from redraft.core.snapshot import Snapshot
from redraft.units.sheet import hooks
from redraft.units.sheet.book import Book
from redraft.units.sheet.edits import views
from redraft.units.sheet.reread.alignment import likeness
from redraft.units.sheet.reread.cells import take_cells
from redraft.units.sheet.reread.features import FeatureReader
from redraft.units.sheet.reread.grid import Grid, marks, restructure
from redraft.units.sheet.reread.settings import take_settings
from redraft.units.sheet.reread.styles import StyleReader
from redraft.units.sheet.worksheet import Worksheet

_ALIKE = 0.4
# LibreOffice makes a sheet of the data of a pivot table whose source is gone.
_PIVOT_CACHE_SHEET = "DPCache"


def reread(file: Snapshot, base: Snapshot, values_only: bool) -> tuple[Snapshot, list[Notice]]:
    """`base` with the edits that `file` shows, not settled. With `values_only`, the file is one table of values."""
    book, saved = Book(base), Book(file)
    if book.date1904 != saved.date1904 and not values_only:
        message = "The file counts dates from another year than this workbook does."
        raise RedraftError("unsupported", message, "Switch the 1904 date system back, or import it as a new Unit.")
    for sheet in saved.sheets():
        if sheet.name.startswith(_PIVOT_CACHE_SHEET) and not book.find_sheet(sheet.name):
            saved.put_sheet(sheet.id, sheet.record | {"deleted": True})
    old, new = ({sheet: marks(sheet, values_only) for sheet in each.sheets()} for each in (book, saved))
    pairs = _pair_sheets(old, new, values_only)
    notices = [] if values_only else _take_sheet_list(book, saved, pairs)
    for theirs, ours in pairs.items():
        mark = fresh_id()
        guessed = restructure(ours, old.get(ours, {}), new[theirs])
        book.editor.put_all(ours.guessed_collection, ((row, mark) for row in guessed))
    styles = StyleReader(book, saved)
    for theirs, ours in pairs.items():
        take_cells(ours, theirs, styles, values_only)
    if not values_only:
        features = FeatureReader(book, saved, styles.is_same_program)
        features.take(book, saved, is_new=False)
        take_settings(book, saved)
        for theirs, ours in pairs.items():
            features.take(ours, theirs, is_new=ours not in old)
            if ours.is_grid:
                take_settings(ours, theirs)
            # LibreOffice drops frozen panes when it runs without a window.
            if any(theirs.frozen()):
                views.freeze(ours, *theirs.frozen())
        notices += _not_taken(book, saved, features.left_alone)
    for sheet in pairs.values():
        hooks.after_structure(sheet)
    return book.snapshot(), notices


def _pair_sheets(
    old: dict[Worksheet, Grid], new: dict[Worksheet, Grid], values_only: bool
) -> dict[Worksheet, Worksheet]:
    """By name, and the rest by content. A lone table of values goes to the sheet that is most like it."""

    def contents(grid: Grid) -> frozenset[Hashable]:
        return frozenset(mark for cells in grid.values() for mark in cells.values())

    by_name = {} if values_only else {sheet.name.casefold(): sheet for sheet in old}
    pairs = {sheet: by_name[sheet.name.casefold()] for sheet in new if sheet.name.casefold() in by_name}
    olds = {sheet: contents(grid) for sheet, grid in old.items() if sheet not in pairs.values()}
    news = {sheet: contents(grid) for sheet, grid in new.items() if sheet not in pairs}
    scored = [
        (likeness(held, other) if held or other else 1, theirs, ours)
        for theirs, held in news.items()
        for ours, other in olds.items()
        if theirs.is_grid == ours.is_grid
    ]
    for score, theirs, ours in sorted(scored, key=lambda entry: -entry[0]):
        if (score >= _ALIKE or values_only) and theirs not in pairs and ours not in pairs.values():
            pairs[theirs] = ours
    return pairs


def _take_sheet_list(book: Book, saved: Book, pairs: dict[Worksheet, Worksheet]) -> list[Notice]:
    notices = []
    for sheet in [sheet for sheet in book.sheets() if sheet not in pairs.values()]:
        book.put_sheet(sheet.id, sheet.record | {"deleted": True})
    listed = [sheet for sheet in saved.sheets() if sheet in pairs or sheet.is_grid]
    for sheet in (sheet for sheet in saved.sheets() if sheet not in listed):
        notices.append(
            Notice("not-taken", f"The new chart sheet {sheet.name!r} was left out. Put its chart on a worksheet.")
        )
    ranks = [pairs[sheet].rank[0] for sheet in listed if sheet in pairs]
    in_order, order = ranks == sorted(ranks), min(ranks, default=1) - 1
    for index, theirs in enumerate(listed):
        following = next((pairs[later].rank[0] for later in listed[index:] if later in pairs), order + 2)
        order = index + 1 if not in_order else following if theirs in pairs else (order + following) / 2
        record = {"name": theirs.name, "order": order, "state": theirs.record.get("state")}
        pairs[theirs] = book.put_sheet(pairs[theirs].id if theirs in pairs else fresh_id(), record)
    return notices


def _not_taken(book: Book, saved: Book, left_alone: set[str]) -> list[Notice]:
    notices = []
    if left_alone:
        message = (
            f"The file was saved by another program, which rewrites what it does not know. These stay as they were, "
            f"even if you changed or deleted them there: {', '.join(sorted(left_alone))}."
        )
        notices.append(Notice("not-taken", message))
    before, after = (each.package.related(each.origin["part"], "vbaProject") for each in (book, saved))
    if after and (not before or book.package.read(before) != saved.package.read(after)):
        notices.append(
            Notice("not-taken", "The workbook keeps the macros that it had. To change them, import a new Unit.")
        )
    return notices
