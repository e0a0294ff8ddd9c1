"""The workbook: its sheets and names."""

from typing import TYPE_CHECKING

from redraft.units.sheet.edits import guards, names, sheets
from redraft.units.sheet.facade.workbook_objects import WorkbookObjects
from redraft.units.sheet.features import FeatureOwner
from redraft.units.sheet.formula.address import match_area, quote_sheet, split_sheet
from redraft.units.sheet.formula.references import FIXED, ONE_CELL, Reference
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.worksheet import Worksheet

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range
    from redraft.units.sheet.facade.sheet import Sheet


class Workbook(WorkbookObjects):
    """The spreadsheet, bound as `workbook` in a script. A read after a write sees calculated values."""

    def __repr__(self) -> str:
        return "<Workbook>"

    def sheet(self, name: str | int) -> Sheet:
        """Get a sheet by its name, or by its position counting from 1.

        Also: worksheet, tab

        >>> workbook.sheet("Budget").name
        'Budget'
        """
        if isinstance(name, str):
            return self._sheet_proxy(self._book.sheet(name))
        listed = self._book.sheets()
        return self._sheet_proxy(listed[guards.whole_number(name, "The sheet", 1, len(listed)) - 1])

    def sheets(self) -> list[Sheet]:
        """All sheets in the order of their tabs, hidden ones too.

        Also: list worksheets, tabs

        >>> [sheet.name for sheet in workbook.sheets()]
        ['Budget', 'Summary']
        """
        return list(map(self._sheet_proxy, self._book.sheets()))

    def add_sheet(self, name: str, position: int | None = None) -> Sheet:
        """Add an empty sheet, at the end unless `position` says otherwise.

        Also: new worksheet, create a tab

        >>> workbook.add_sheet("Notes").name
        'Notes'
        """
        return self._sheet_proxy(sheets.add_sheet(self._book, name, position))

    def range(self, address: str) -> Range:
        """Get cells by an address with its sheet, or by the name of a range or table.

        Also: named range

        >>> workbook.range("Budget!C4").get_value()
        182000
        """
        return self._range_proxy(*self._find(address))

    def recalculate(self) -> None:
        """Calculate every formula again. Only this moves NOW, TODAY and RAND; other results are always current.

        Also: refresh, F9

        >>> workbook.recalculate()
        """
        self._session.recalculate()

    def names(self) -> dict[str, str]:
        """Each defined name with what it stands for. A name that is local to a sheet reads `Sheet!Name`.

        Also: list named ranges

        >>> workbook.names()
        {'Approved': '=Summary!$B$4'}
        """
        found = {}
        for name in self._book.all_features("definedName"):
            scope = f"{quote_sheet(name.owner.name)}!" if isinstance(name.owner, Worksheet) else ""
            found[scope + name.attribute("name")] = to_typed(name.element().text or "")
        return found

    def define_name(self, name: str, refers_to: str | Range) -> None:
        """Name a range or a formula, or point an existing name elsewhere. `Sheet!Name` is local to that sheet.

        A plain range is made absolute.

        Also: named range, add a name, constant, LAMBDA

        >>> workbook.define_name("Totals", "Budget!G4:G9")
        >>> workbook.names()["Totals"]
        '=Budget!$G$4:$G$9'
        """
        scope, cells = split_sheet(refers_to.removeprefix("=")) if isinstance(refers_to, str) else ("", "")
        if not isinstance(refers_to, str) or (match_area(cells) and scope and self._book.find_sheet(scope)):
            sheet, area = self._find(refers_to.removeprefix("=") if isinstance(refers_to, str) else refers_to)
            refers_to = str(Reference((sheet.name,), FIXED | ONE_CELL * (area.size == 1), *area))
        names.define_name(*self._scoped(name), refers_to)

    def rename_name(self, name: str, new_name: str) -> None:
        """Rename a defined name. Every formula that uses it follows.

        >>> workbook.rename_name("Approved", "Ceiling")
        >>> workbook.range("Summary!B5").get_formula()
        '=Ceiling-B3'
        """
        names.rename_name(*self._scoped(name), new_name)

    def delete_name(self, name: str) -> None:
        """Delete a defined name. Formulas that use it show `#NAME?`.

        Also: remove a named range

        >>> workbook.delete_name("Approved")
        >>> workbook.names()
        {}
        """
        names.existing_name(*self._scoped(name)).delete()

    def unprotect(self) -> None:
        """Lift the protection of the list of sheets, so that they can be added, renamed, moved and deleted.

        Also: unlock structure

        >>> workbook.unprotect()
        """
        self._book.put_setting("workbookProtection", None)

    def _scoped(self, name: str) -> tuple[FeatureOwner, str]:
        scope, bare = split_sheet(guards.label(name, "The name", 300))
        return self._book if scope is None else self._book.sheet(scope), bare
