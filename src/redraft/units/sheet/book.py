"""A workbook over a snapshot: the one way in to its stored collections.

Inputs, which a changeset carries and a merge combines (S is a sheet id; 0 is the workbook itself):

    sheets              S -> {name, order, state?, deleted?}
    axes                "S/rows" or "S/columns" -> runs of ids (core.axis); absent until the first insert or delete
    cells/S             row id -> {column id: cell}, overriding the imported row
    row-formats/S       row id -> format, overriding the imported one; likewise column-formats/S (lines.py)
    features/S/KIND     id -> retained XML with id-bound references (features.py)
    moves               id -> a sort, or a cut and paste (moves.py)
    appended/S          row id -> a mark of the `append_rows` call that filled it
    guessed/S           row id -> a mark of the update from a file that could only guess which row this had become
    arrays/S            row id -> the ids of the columns where an array formula was written
    styles, files       new styles and new binary parts, named by their content

Imported, and never written again:

    parts               the package; a worksheet's part is kept without its rows
    originals           the bytes of the few parts that had to be normalised
    origin              S -> {name, part, rows, columns, ...}; 0 -> facts about the package
    raw/S               row id -> the row's XML, with no prefix and with `r` as each first attribute
    shared/S, strings   first cells of shared formulas; the inside of each `<si>`
    imported/...        row-formats/S, column-formats/S and features/S/KIND as they came in

Derived, by `calc`: everything under calc/, among it calc/results/S, row id -> {column id: value}.

At import a row's id is its number, and so is a column's. A deleted row, column or sheet keeps its records, so that a
merge can bring it back; only its axis, or its `deleted` flag, says that it is gone.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from redraft.core.axis import Axis
from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.units.sheet.colors import Colors
from redraft.units.sheet.features import Feature, FeatureOwner
from redraft.units.sheet.formula.bound import Bound, Link, unpack
from redraft.units.sheet.styles import Styles
from redraft.units.sheet.text import read_item
from redraft.units.sheet.worksheet import Worksheet

SHEETS = "sheets"
ORIGIN = "origin"
STRINGS = "strings"
FILES = "files"
ORIGINALS = "originals"


class Book(FeatureOwner):
    """Reads see this object's own writes. Formula results are those of the last settled state."""

    id = 0

    def __init__(self, snapshot: Snapshot) -> None:
        super().__init__(self)
        self.editor = snapshot.edit()
        self.origin: dict[str, Any] = snapshot.get(ORIGIN, 0)
        self.date1904: bool = self.origin["date1904"]
        self._sheets = {id: Worksheet(self, id, record) for id, record in snapshot.items(SHEETS)}
        self._strings: dict[int, tuple[str, str | None]] = {}
        self.wrote_formula = False
        self.index_formulas: Callable[[], None] = lambda: None
        """A session's way to make `calc.dependents` know the formulas that were written since it last calculated."""
        self._listed: list[Worksheet] | None = None

    def snapshot(self) -> Snapshot:
        return self.editor.snapshot()

    def take_derived(self, settled: Snapshot) -> None:
        """Takes the results of this state, and keeps all that it has read and worked out."""
        before, self.wrote_formula = self.snapshot(), False
        for collection in before.changed_collections(settled):
            self.editor.adopt(collection, settled)
        for sheet in self._sheets.values():
            sheet.note_results(before, settled)

    @cached_property
    def package(self) -> Package:
        """The imported package. Its worksheets have no rows, and its references are those of the import."""
        return Package.stored(self.snapshot())

    @cached_property
    def styles(self) -> Styles:
        part = self.origin["styles"]
        return Styles(self.editor, part and self.package.read(part))

    def theme(self) -> xml.Element | None:
        return self.package.parse(part) if (part := self.origin["theme"]) else None

    @cached_property
    def colors(self) -> Colors:
        return Colors(self.theme(), self.styles.indexed_colors)

    def string(self, index: int) -> tuple[str, str | None]:
        """A shared string's text, and its XML if it is rich."""
        if (found := self._strings.get(index)) is None:
            found = self._strings[index] = read_item(self.editor.get(STRINGS, index, b""))
        return found

    def file(self, name: str) -> bytes | None:
        """The content of a part that a feature links to, such as an image."""
        if record := self.editor.get(FILES, name):
            return bytes(record["content"])
        return self.package.read(name) if name in self.package else None

    def sheets(self) -> list[Worksheet]:
        """In tab order, chart sheets and hidden ones included."""
        if self._listed is None:
            self._listed = [sheet for sheet in self.all_sheets() if not sheet.deleted]
        return self._listed

    def all_sheets(self) -> list[Worksheet]:
        """Deleted ones too."""
        return sorted(self._sheets.values(), key=lambda sheet: sheet.rank)

    def sheet_by_id(self, id: int) -> Worksheet:
        """Deleted ones too. One that this state never had counts as deleted."""
        return self._sheets.get(id) or Worksheet(self, id, {"name": "", "order": 0, "deleted": True})

    def find_sheet(self, name: str) -> Worksheet | None:
        return next((sheet for sheet in self.sheets() if sheet.name.casefold() == name.casefold()), None)

    def sheet(self, name: str) -> Worksheet:
        if (sheet := self.find_sheet(name)) is None:
            names = ", ".join(repr(sheet.name) for sheet in self.sheets())
            raise RedraftError("not-found", f"There is no sheet named {name!r}.", f"The sheets are {names}.")
        return sheet

    def imported_sheet(self, name: str) -> Worksheet | None:
        """The sheet that had this name in the imported file."""
        return self._by_imported_name.get(name.casefold())

    def sheets_between(self, first_id: int, last_id: int) -> list[Worksheet]:
        """The sheets of a 3D reference."""
        if first_id not in self._sheets or last_id not in self._sheets:
            return []
        low, high = sorted(self._sheets[id].rank for id in (first_id, last_id))
        return [sheet for sheet in self.sheets() if low <= sheet.rank <= high]

    def put_sheet(self, id: int, record: dict[str, Any]) -> Worksheet:
        record = {name: value for name, value in record.items() if value is not None}
        self.editor.put(SHEETS, id, record)
        sheet = self._sheets[id] = self._sheets.get(id) or Worksheet(self, id, record)
        sheet.record = record
        self.restructured()
        return sheet

    def restructured(self) -> None:
        """Forgets what was worked out from positions and sheet names."""
        self._listed = None
        vars(self).pop("pristine", None)
        for owner in (self, *self._sheets.values()):
            owner.forget_positions()

    @cached_property
    def pristine(self) -> bool:
        """Whether every imported reference still reads as it did in the file."""
        imported = [sheet for sheet in self.all_sheets() if sheet.origin]
        ids = [sheet.id for sheet in imported]
        return ids == sorted(ids) and all(sheet.pristine for sheet in imported)

    @cached_property
    def as_imported(self) -> Book:
        """A book in which imported references read as they did in the file. Only its names and axes are of use."""
        book = Book(self.snapshot())
        for sheet in book.all_sheets():
            sheet.record = {"name": sheet.origin.get("name", ""), "order": sheet.id}
            sheet.rows = sheet.columns = Axis()
        return book

    def refers_to_moved(self, formula: Bound) -> bool:
        """Whether an imported formula names a sheet that was restructured, renamed, moved or deleted since."""
        named = (link.sheets for link in unpack(formula) if isinstance(link, Link) and isinstance(link.sheets, tuple))
        return any(len(ids) == 2 or not all(self.sheet_by_id(id).pristine for id in ids) for ids in named)

    def all_features(self, kind: str) -> Iterator[Feature]:
        """Those of the workbook and of each sheet, such as every `definedName` or `table`."""
        for owner in (self, *self.sheets()):
            yield from owner.features(kind)

    @cached_property
    def _by_imported_name(self) -> dict[str, Worksheet]:
        return {sheet.origin["name"].casefold(): sheet for sheet in self._sheets.values() if sheet.origin}
