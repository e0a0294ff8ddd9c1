"""The three states of a merge, and how it reports what it cannot settle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from redraft.core.changes import Notice
from redraft.core.merge import Arbiter, Conflict, Resolution, Take
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell, IdBox
from redraft.units.sheet.compare import (
    changed_cells,
    changed_features,
    has_cell,
    owner_of,
    plain_content,
    same_content,
    widen,
)
from redraft.units.sheet.describe import quoted
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import GRID, MAX_COLUMNS, MAX_ROWS, Area
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.labels import Labels
from redraft.units.sheet.moves import Move, moves_between
from redraft.units.sheet.places import line_words, location_of, place_of
from redraft.units.sheet.shown import display_text, is_number
from redraft.units.sheet.worksheet import Worksheet

WHOLE_SHEET: IdBox = (0, 0, 0, 0)


@dataclass(eq=False)
class Side:
    """`own` has this side's sheets, rows and columns. `lined_up` has everybody's, and its cells after every move.

    `moves` are those that it made, and `replayed` those that lining up made in it. `known` has the `changed` cells.
    """

    name: Literal["base", "trunk", "draft"]
    own: Book
    lined_up: Book
    moves: list[Move]
    replayed: list[Move] = field(default_factory=list)
    pasted_over: set[Host] = field(default_factory=set)
    changed: set[Host] = field(default_factory=set)
    known: dict[Host, Cell] = field(default_factory=dict)

    @property
    def words(self) -> str:
        return "the draft" if self.name == "draft" else "trunk"

    def has(self, cell: Host) -> bool:
        return has_cell(self.own, cell)

    def cell(self, at: Host) -> Cell:
        if (cell := self.known.get(at)) is None:
            cell = self.lined_up.sheet_by_id(at.sheet).cell_by_id(at.row, at.column)
        return cell

    def plain(self, at: Host) -> Any:
        """A cell's value, or its formula as this side reads it."""
        return plain_content(self._reading(at), at.row, at.column, self.cell(at))

    def shown(self, at: Host) -> str:
        """The same inside a sentence, with a number as its format shows it."""
        cell = self.cell(at)
        is_formatted = is_number(cell.value) and "number_format" in self.lined_up.styles.get(cell.style)
        return (is_formatted and not cell.formula and display_text(self.lined_up, cell).strip()) or quoted(
            self.plain(at)
        )

    def name_of(self, at: Host) -> str:
        """Such as `Data!B3`."""
        sheet = self._reading(at)
        return location_of(sheet, sheet.area(at[1:] * 2) or GRID)

    def _reading(self, at: Host) -> Worksheet:
        return (self.own if self.has(at) and not self.replayed else self.lined_up).sheet_by_id(at.sheet)


class Sides:
    """`result` starts as trunk once the cells are lined up, and takes in the draft's edits."""

    def __init__(self, base: Snapshot, trunk: Snapshot, draft: Snapshot, arbiter: Arbiter) -> None:
        base = with_shared_sheets(base, trunk, draft)
        self.base = Side("base", Book(base), Book(base), [])
        self.trunk = Side("trunk", Book(trunk), Book(trunk), moves_between(base, trunk))
        self.draft = Side("draft", Book(draft), Book(draft), moves_between(base, draft))
        self.all = self.base, self.trunk, self.draft
        self.pairs = (self.trunk, self.draft), (self.draft, self.trunk)
        self.result = self.trunk.own
        self.trunk_names = {sheet.id: sheet.name for sheet in self.trunk.own.sheets()}
        self.decided: dict[Host, Resolution] = {}
        self._arbiter = arbiter
        self._labels: dict[Worksheet, Labels] = {}
        self._reports: list[tuple[Conflict | Notice | None, int, IdBox]] = []
        widen([side.lined_up for side in self.all], [*self.trunk.moves, *self.draft.moves])

    def find_changes(self) -> None:
        for side in (self.trunk, self.draft):
            side.changed = set(changed_cells(self.base.lined_up, side.lined_up)) | side.pasted_over
            side.known = {}
            side.known = {at: side.cell(at) for at in sorted(side.changed)}

    def wrote(self, side: Side, at: Host) -> bool:
        """Whether a side changed what a cell holds."""
        if at not in side.changed:
            return False
        return at in side.pasted_over or not self.hold_the_same(self.base, side, at)

    def is_guessed(self, at: Host) -> bool:
        """Whether an update from a file, on just one side, had to guess which row this is."""
        marks = [side.own.editor.get(self.lined_up(at.sheet).guessed_collection, at.row) for side in self.all]
        return bool(marks[1] != marks[2])

    def hold_the_same(self, left: Side, right: Side, at: Host) -> bool:
        return same_content(self.lined_up(at.sheet), at.row, at.column, left.cell(at), right.cell(at))

    def formulas_written(self, side: Side) -> Iterator[tuple[Host, bytes]]:
        for at, cell in side.known.items():
            if (formula := cell.formula) and side.has(at) and self.wrote(side, at):
                yield at, self.lined_up(at.sheet).bound(formula, at.row, at.column)

    def feature_formulas_written(self, side: Side) -> Iterator[tuple[Feature, bytes]]:
        """Those of its names, charts and rules that the result has."""
        for old, new in changed_features(self.base.lined_up, side.lined_up):
            if new and new.id in owner_of(self.result, new.owner.id).stored_features(new.kind):
                known = old.bound()["refs"].values() if old else ()
                yield from (
                    (new, ref) for ref in new.bound()["refs"].values() if type(ref) is bytes and ref not in known
                )

    def lined_up(self, sheet: int) -> Worksheet:
        return self.base.lined_up.sheet_by_id(sheet)

    def decide(
        self, key: object, kind: str, where: tuple[int, IdBox], message: str, values: Sequence[Any], *more: Take
    ) -> Resolution:
        """`values` are the base's, trunk's and the draft's. `{where}` in the message becomes the location."""
        base, trunk, draft = values
        choices: tuple[Take, ...] = ("draft", "trunk", *more)
        conflict = Conflict(
            kind=kind, location="", message=message, base=base, trunk=trunk, draft=draft, choices=choices
        )
        self._reports.append((conflict, *where))
        return self._arbiter.decide((kind, key), conflict)

    def winner(self, resolution: Resolution) -> tuple[Side, Side]:
        """The side that a resolution takes, and the other."""
        return self.pairs[resolution.take == "draft"]

    def warn(self, code: str, where: tuple[int, IdBox], message: str) -> None:
        self._reports.append((Notice(code, message), *where))

    def agree(self, where: tuple[int, IdBox]) -> None:
        self._reports.append((None, *where))

    def report(self) -> None:
        """Says where each conflict and warning is in the result; for what is gone, where it was."""
        books = (self.result, self.draft.own, self.trunk.own, self.base.lined_up)
        for report, sheet_id, box in self._reports:
            sheets = (sheet for book in books if not (sheet := book.sheet_by_id(sheet_id)).deleted)
            found: tuple[Worksheet, Area] | None = next(
                ((sheet, area) for sheet in sheets if (area := sheet.area(box))), None
            )
            location = location_of(*found) if found else "Workbook"
            if report is None:
                self._arbiter.agree(location)
                continue
            report.message = report.message.replace("{where}", self._in_words(*found) if found else "the workbook", 1)
            report.place = found and place_of(*found)
            if isinstance(report, Conflict):
                report.location = location
            else:
                self._arbiter.warn(report)

    def _in_words(self, sheet: Worksheet, area: Area) -> str:
        """`Data!B3 (Ink · Price)`, `row 3 (Ink) of “Data”` or `the sheet “Data”`."""
        if area == GRID:
            return f"the sheet “{sheet.name}”"
        labels = self._labels.setdefault(sheet, Labels(sheet))
        if area.width == MAX_COLUMNS:
            words, label = line_words(area.top, area.bottom, "rows"), area.height == 1 and labels.of_row(area.top)
        elif area.height == MAX_ROWS:
            words, label = line_words(area.left, area.right, "columns"), area.width == 1 and labels.of_column(area.left)
        else:
            label = area.size == 1 and labels.of_cell(area.top, area.left)
            return location_of(sheet, area) + (f" ({label})" if label else "")
        return f"{words}{f' ({label})' if label else ''} of “{sheet.name}”"


def with_shared_sheets(base: Snapshot, *sides: Snapshot) -> Snapshot:
    """A deleted sheet that both sides brought back is one that they share, as it was when it went."""
    book, others = Book(base), [Book(side) for side in sides]
    for sheet in book.all_sheets():
        if sheet.deleted and not any(other.sheet_by_id(sheet.id).deleted for other in others):
            book.put_sheet(sheet.id, sheet.record | {"deleted": None})
    return book.snapshot()


def one_cell(at: Host) -> tuple[int, IdBox]:
    return at.sheet, (at.row, at.column, at.row, at.column)
