"""The exported package: its sheets, its workbook part, and what no longer belongs."""

from functools import cache
from itertools import count

from redraft.core.changes import Notice
from redraft.core.snapshot import Snapshot
from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.ooxml.theme import THEME_TYPE, theme_markup
from redraft.units.sheet import calc, hooks
from redraft.units.sheet.blank import WORKSHEET
from redraft.units.sheet.book import ORIGINALS, Book
from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.colors import DEFAULT_THEME
from redraft.units.sheet.export.features import FeatureWriter
from redraft.units.sheet.export.metadata import dynamic_array_index
from redraft.units.sheet.export.rows import RowWriter
from redraft.units.sheet.export.sheet_names import follow_query_parameters
from redraft.units.sheet.export.slicers import drop_lost_slicers
from redraft.units.sheet.export.styles import StyleWriter
from redraft.units.sheet.formula.address import MAX_COLUMNS, Area, match_area
from redraft.units.sheet.kinds import SHEET_ORDER, WORKBOOK_ORDER
from redraft.units.sheet.lines import COLUMN_ATTRIBUTES, format_attributes
from redraft.units.sheet.markup import (
    CONTENT_TYPE,
    child_in_order,
    dump,
    in_dialect,
    link_attribute,
    set_attribute,
    whole,
)
from redraft.units.sheet.sheetdata import join_sheet_part
from redraft.units.sheet.worksheet import Worksheet

_MAIN_TYPES = {
    ".xlsx": CONTENT_TYPE.format("sheet.main"),
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.main+xml",
}


def write_workbook(snapshot: Snapshot, suffix: str) -> tuple[bytes, list[Notice]]:
    export = _Export(hooks.for_export(snapshot))
    notices = export.write(suffix)
    return export.package.zip(), notices


class _Export:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._book = book = Book(snapshot)
        self.package = package = Package.stored(snapshot)
        self._main: str = book.origin["part"]
        self._styles = StyleWriter(book, package)
        self._features = FeatureWriter(book, package, self._styles)
        self._dynamic_index = cache(lambda: dynamic_array_index(package))
        self._cells_changed = False

    def write(self, suffix: str) -> list[Notice]:
        book, package = self._book, self.package
        root = package.parse(self._main)
        before = dump(root)
        self._features.write_imported_parts()
        parts = {sheet.id: self._write_sheet(sheet) for sheet in book.sheets()}
        self._list_sheets(root, parts)
        self._features.write_workbook(root)
        self._styles.finish()
        self._add_theme()
        follow_query_parameters(book, package)
        unlinked = self._features.unlinked
        if unlinked or not book.pristine or self._features.changed_tables:
            unlinked |= drop_lost_slicers(package, root)
        if calc.needs_full_calculation(self._snapshot):
            child_in_order(root, "calcPr", WORKBOOK_ORDER).set("fullCalcOnLoad", "1")
        if dump(root) != before:
            package.write(self._main, root)
        gone = {sheet.origin["part"] for sheet in book.all_sheets() if sheet.deleted and sheet.origin}
        # Excel builds its calculation chain again, and calls a stale one damage.
        kinds = {"calcChain"} if self._cells_changed or gone or not book.pristine else set()
        notices = self._set_file_type(suffix, kinds)
        links = [link.id for link in package.relationships(self._main) if link.kind in kinds or link.target in gone]
        if links or unlinked:
            package.unrelate(self._main, *links)
            package.remove(*(book.package.reachable() - package.reachable()))
        return notices

    def _add_theme(self) -> None:
        """A new chart is in the theme's colours, and LibreOffice draws it with none if the file has no theme."""
        book, package = self._book, self.package
        if not book.origin["theme"] and any(chart.part not in package for chart in book.all_features("chart")):
            part = package.unused_name("xl/theme/theme{}.xml")
            package.write(part, xml.parse(theme_markup(DEFAULT_THEME, package.strict)), THEME_TYPE)
            package.relate(self._main, "theme", part)

    def _set_file_type(self, suffix: str, dropped_kinds: set[str]) -> list[Notice]:
        package = self.package
        if package.content_type(self._main) != _MAIN_TYPES[suffix]:
            package.write(self._main, package.read(self._main), _MAIN_TYPES[suffix])
        if suffix == ".xlsm" or not package.related(self._main, "vbaProject"):
            return []
        dropped_kinds.add("vbaProject")
        return [
            Notice("macros-dropped", "An .xlsx file cannot hold this workbook's macros. Export .xlsm to keep them.")
        ]

    def _write_sheet(self, sheet: Worksheet) -> str | None:
        package = self.package
        if not sheet.origin:
            part = package.unused_name("xl/worksheets/sheet{}.xml")
            package.write(part, in_dialect(WORKSHEET, package.strict), CONTENT_TYPE.format("worksheet"))
        elif (part := sheet.origin["part"]) is None:
            return None
        skeleton = package.read(part)
        root = xml.parse(skeleton, part)
        before = dump(root)
        writer = RowWriter(sheet, self._styles, calc.spills(self._book, sheet), self._dynamic_index)
        rows = list(writer.rows())
        self._features.write_sheet(sheet, part, root)
        if sheet.column_formats.edits or not sheet.columns.pristine:
            self._write_columns(sheet, root)
        if writer.changed:
            self._cells_changed = True
            _write_dimension(sheet, root)
        if sheet.hidden and "state" not in sheet.origin:
            for view in root.iter("{*}sheetView"):
                set_attribute(view, "tabSelected", None)
        if dump(root) != before:
            package.write(part, join_sheet_part(xml.serialize(root), rows))
        else:
            original = None if writer.changed else self._snapshot.get(ORIGINALS, part)
            package.write(part, original or join_sheet_part(skeleton, rows))
        return str(part)

    def _write_columns(self, sheet: Worksheet, root: xml.Element) -> None:
        columns = child_in_order(root, "cols", SHEET_ORDER)
        columns.clear()
        for first, last, format in sheet.column_formats.runs(sheet.columns):
            if first <= MAX_COLUMNS:
                # Excel hides a column that has a format and no width.
                format = {"size": sheet.default_column_width(), **format}
                format |= {"style": self._styles.number(format["style"])} if "style" in format else {}
                span = {"min": str(first), "max": str(min(last, MAX_COLUMNS))}
                xml.add_child(columns, "col", span | format_attributes(format, COLUMN_ATTRIBUTES))
        if not len(columns):
            root.remove(columns)

    def _list_sheets(self, root: xml.Element, parts: dict[int, str | None]) -> None:
        sheets, listing = self._book.sheets(), child_in_order(root, "sheets", WORKBOOK_ORDER)
        imported = listing.findall("{*}sheet")
        numbers = count(max(whole(entry.get("sheetId")) for entry in imported) + 1)
        entries = []
        for sheet in sheets:
            if sheet.origin:
                entry = imported[sheet.id - 1]
            else:
                link = self.package.relate(self._main, "worksheet", parts[sheet.id] or "")
                attributes = {"name": "", "sheetId": str(next(numbers)), link_attribute(self.package.strict): link}
                entry = xml.add_child(listing, "sheet", attributes)
            entry.set("name", sheet.name)
            if entry.get("state", "visible") != sheet.record.get("state", "visible"):
                set_attribute(entry, "state", sheet.record.get("state"))
            entries.append(entry)
        if entries != imported or any(sheet.hidden and "state" not in sheet.origin for sheet in sheets):
            listing[:] = entries
            self._keep_active_sheet(root)

    def _keep_active_sheet(self, root: xml.Element) -> None:
        shown = {sheet.id: index for index, sheet in enumerate(self._book.sheets()) if not sheet.hidden}
        for view in root.iter("{*}workbookView"):
            active = shown.get(whole(view.get("activeTab")) + 1, min(shown.values(), default=0))
            set_attribute(view, "activeTab", active or None)
            set_attribute(view, "firstSheet", None)
        numbers = [entry.get("sheetId", "") for entry in root.iterfind("{*}sheets/{*}sheet")]
        for view in root.iter("{*}customWorkbookView"):
            if view.get("activeSheetId") not in numbers:
                view.set("activeSheetId", numbers[min(shown.values(), default=0)])


def _write_dimension(sheet: Worksheet, root: xml.Element) -> None:
    for dimension in root.iterfind("{*}dimension"):
        stated = match_area(dimension.get("ref", ""))
        areas = [area for area in (stated and sheet.area(stated), sheet.used_area()) if area] or [Area(1, 1, 1, 1)]
        dimension.set("ref", str(around_all(areas)))
