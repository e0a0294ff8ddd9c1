"""The workbook Unit type. What only some commands need is imported when they run."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from redraft.core.changes import Diff, Notice, Place
from redraft.core.errors import RedraftError
from redraft.core.merge import Arbiter
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.ooxml.package import Package
from redraft.render.picture import Picture
from redraft.units.protocol import Context, Destination, Finding, Scope, Source, UnitType
from redraft.units.proxy import Proxy
from redraft.units.sheet import calc
from redraft.units.sheet.blank import blank_package
from redraft.units.sheet.book import Book
from redraft.units.sheet.facade.drawings import Chart, Image
from redraft.units.sheet.facade.pivots import PivotTable
from redraft.units.sheet.facade.range import Range
from redraft.units.sheet.facade.sheet import Sheet
from redraft.units.sheet.facade.tables import Table
from redraft.units.sheet.facade.workbook import Workbook
from redraft.units.sheet.formula.address import GRID
from redraft.units.sheet.inspect import INSPECTORS
from redraft.units.sheet.places import location_of, place_of
from redraft.units.sheet.read import read_package
from redraft.units.sheet.sample import SAMPLE
from redraft.units.sheet.scope import find_range
from redraft.units.sheet.session import SheetSession
lazy from redraft.units.sheet.csv.reading import read_csv
lazy from redraft.units.sheet.csv.writing import write_csv
lazy from redraft.units.sheet.diff.workbook import diff, without
lazy from redraft.units.sheet.export.workbook import write_workbook
lazy from redraft.units.sheet.layout.draw import draw
lazy from redraft.units.sheet.layout.view import view
lazy from redraft.units.sheet.lint import lint
lazy from redraft.units.sheet.merge.workbook import merge
lazy from redraft.units.sheet.reread.workbook import reread

_TEXT_SUFFIXES = (".csv", ".tsv")


class SheetUnit:
    noun = "workbook"
    sample = SAMPLE
    facade_classes: Sequence[type[Proxy]] = (Workbook, Sheet, Range, Table, Chart, Image, PivotTable)
    inspectors: Mapping[str, Callable[..., dict[str, Any]]] = INSPECTORS

    def create(self, pages: Pages) -> Snapshot:
        return calc.index_import(read_package(blank_package(), pages))

    def read(self, source: Source, pages: Pages) -> tuple[Snapshot, list[Notice]]:
        package, notices = _package_of(source)
        return calc.index_import(read_package(package, pages)), notices

    def reread(self, source: Source, base: Snapshot) -> tuple[Snapshot, list[Notice]]:
        package, notices = _package_of(source)
        edited, more = reread(read_package(package, Pages()), base, values_only=source.suffix in _TEXT_SUFFIXES)
        return calc.settle(base, edited), notices + more

    def write(self, snapshot: Snapshot, destination: Destination) -> tuple[bytes, list[Notice]]:
        if destination.tracked_from is not None:
            raise RedraftError(
                "unsupported", "A workbook has no tracked changes.", "Use `redraft diff` to list the edits."
            )
        if destination.suffix in _TEXT_SUFFIXES:
            return write_csv(snapshot, destination)

        return write_workbook(snapshot, destination.suffix)

    def open(self, snapshot: Snapshot, context: Context) -> SheetSession:
        return SheetSession(snapshot, context)

    def is_derived(self, collection: str) -> bool:
        return collection.startswith("calc/")

    def settle(self, before: Snapshot, edited: Snapshot) -> Snapshot:
        return calc.settle(before, edited)

    def diff(self, base: Snapshot, draft: Snapshot, recalculated_limit: int) -> Diff:
        return diff(base, draft, recalculated_limit)

    def without(self, base: Snapshot, draft: Snapshot, change_ids: Collection[str]) -> Snapshot:
        return calc.settle(draft, without(base, draft, change_ids))

    def merge(
        self, base: Snapshot, trunk: Snapshot, draft: Snapshot, arbiter: Arbiter, reads: Sequence[Any] = ()
    ) -> Snapshot:
        return merge(base, trunk, draft, arbiter, reads)

    def draw(self, snapshot: Snapshot, scope: Scope) -> list[Picture]:
        return draw(snapshot, scope)

    def lint(self, snapshot: Snapshot, scope: Scope) -> list[Finding]:
        return lint(snapshot, scope)

    def view(self, snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
        return view(snapshot, query)

    def anchor(self, snapshot: Snapshot, location: str | Place) -> Any:
        """[sheet id, then the ids of the range's edges]."""
        book = Book(snapshot)
        if isinstance(location, str):
            sheet, area = find_range(book, location)
        else:
            sheet = book.sheet(str(location.get("sheet", "")))
            area = find_range(book, str(location["range"]), sheet)[1] if location.get("range") else GRID
        return [sheet.id, *sheet.box(area)]

    def locate(self, snapshot: Snapshot, anchor: Any) -> tuple[str, Place] | None:
        sheet = Book(snapshot).sheet_by_id(anchor[0])
        if sheet.deleted or (area := sheet.area(anchor[1:])) is None:
            return None
        return location_of(sheet, area), place_of(sheet, area)


def _package_of(source: Source) -> tuple[Package, list[Notice]]:
    if source.suffix not in _TEXT_SUFFIXES:
        return Package.unzip(source.data), []

    data, notices = read_csv(source)
    return Package.unzip(data), notices


UNIT: UnitType = SheetUnit()
