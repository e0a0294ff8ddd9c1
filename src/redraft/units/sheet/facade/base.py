"""What every mixin of Workbook, Sheet and Range stands on."""

from collections.abc import Sequence

from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.units.proxy import Proxy
from redraft.units.sheet.book import Book
from redraft.units.sheet.edits import guards
from redraft.units.sheet.formula.address import MAX_COLUMNS, Area, match_area
from redraft.units.sheet.places import place_of
from redraft.units.sheet.scope import address, find_range, within
from redraft.units.sheet.session import SheetSession
from redraft.units.sheet.worksheet import Worksheet
lazy from redraft.units.sheet.facade.range import Range
lazy from redraft.units.sheet.facade.sheet import Sheet


class WorkbookBase(Proxy):
    def __init__(self, session: SheetSession) -> None:
        self._session = session

    @property
    def _book(self) -> Book:
        return self._session.book

    def _sheet_proxy(self, sheet: Worksheet) -> Sheet:
        return Sheet(self._session, sheet.id)

    def _range_proxy(self, sheet: Worksheet, area: Area) -> Range:
        return Range(self._session, sheet, area)

    def _find(self, where: str | Range, default: Worksheet | None = None) -> tuple[Worksheet, Area]:
        if isinstance(where, RangeBase):
            return where._sheet, where._area
        if not isinstance(where, str):
            raise guards.invalid(f"The range is {where!r}.", 'Give an address such as "B2:D9", or a Range.')
        return find_range(self._book, where, default)


class SheetBase(WorkbookBase):
    def __init__(self, session: SheetSession, sheet_id: int) -> None:
        super().__init__(session)
        self._sheet_id = sheet_id

    @property
    def _sheet(self) -> Worksheet:
        if (sheet := self._book.sheet_by_id(self._sheet_id)).deleted:
            raise RedraftError("not-found", "That sheet has been deleted.", "Get another with workbook.sheet(name).")
        return sheet

    def _warn_of_formula_text(self, area: Area, rows: Sequence[Sequence[object]]) -> None:
        if any(type(value) is str and value.startswith("=") for row in rows for value in row):
            message = f"Text that starts with = was stored as text in {address(self._sheet, area)}."
            hint = "Use set_formula for a formula."
            self._session.warn(Notice("formula-as-text", f"{message} {hint}", place_of(self._sheet, area)))


class RangeBase(SheetBase):
    def __init__(self, session: SheetSession, sheet: Worksheet, area: Area) -> None:
        super().__init__(session, sheet.id)
        self._box = sheet.box(area)

    def __repr__(self) -> str:
        return f"<Range {address(self._sheet, self._area)}>"

    @property
    def _area(self) -> Area:
        if (area := self._sheet.area(self._box)) is None:
            raise RedraftError("not-found", "Those cells have been deleted.", "Get others with sheet.range(address).")
        return area

    def _filled_area(self) -> Area:
        """Whole rows and columns end where the sheet's content does."""
        area = self._area if all(self._box) else within(self._area, self._sheet.used_area())
        guards.check_size(area)
        return area

    def _read_area(self) -> Area:
        """The area to read values from, calculated, and noted so that a merge can tell if they went stale."""
        self._session.calculated()
        self._session.note_read(self._sheet, self._area)
        return self._filled_area()


def column_span(columns: int | str) -> tuple[int, int]:
    """The first and last of `3`, `"C"` or `"C:E"`."""
    if not isinstance(columns, str):
        return guards.whole_number(columns, "The column", 1, MAX_COLUMNS), columns
    if not columns.replace(":", "").isalpha() or not (
        area := match_area(columns if ":" in columns else f"{columns}:{columns}")
    ):
        raise guards.invalid(f"{columns!r} is not a column.", 'Give a number, "C" or "C:E".')
    return area.left, area.right
