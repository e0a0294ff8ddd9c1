"""What Excel would refuse, and input that makes no sense."""

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.units.arguments import choice as choice
from redraft.units.arguments import invalid as invalid
from redraft.units.arguments import label as label
from redraft.units.arguments import number as number
from redraft.units.arguments import whole_number as whole_number
from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.address import GRID, Area, cell_name
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.scope import address
from redraft.units.sheet.worksheet import Worksheet

_UNPROTECT = "Call sheet.unprotect() first; the reviewer will see that."


def check_size(area: Area) -> None:
    if not GRID.covers(area):
        raise RedraftError("too-large", "That would reach past the edge of the sheet.", "A sheet ends at XFD1048576.")
    if area.size > limits.CELLS_IN_CALL:
        message = f"{area} has {area.size:,} cells, and one call takes {limits.CELLS_IN_CALL:,} at most."
        raise RedraftError("too-large", message, "Name a smaller range, or work in parts.")


def check_allowed(sheet: Worksheet, action: str) -> None:
    """`action` is an attribute of `sheetProtection`, such as `insertRows`."""
    check_grid(sheet)
    check_unprotected(sheet, action)


def check_grid(sheet: Worksheet) -> None:
    if not sheet.is_grid:
        raise invalid(f"{sheet.name!r} is a chart sheet, and has no cells.", "Use a worksheet.")


def check_unprotected(sheet: Worksheet, action: str) -> None:
    protection = sheet.setting("sheetProtection")
    if protection is not None and sheet.protected and is_true(protection.get(action, "1")):
        raise RedraftError("read-only", f"The sheet {sheet.name!r} is protected.", _UNPROTECT)


def check_structure_allowed(book: Book) -> None:
    if (protection := book.setting("workbookProtection")) is not None and is_true(protection.get("lockStructure")):
        hint = "Call workbook.unprotect() first; the reviewer will see that."
        raise RedraftError("read-only", "The workbook's list of sheets is protected.", hint)


def check_writable(sheet: Worksheet, area: Area) -> None:
    """Refuses locked cells on a protected sheet, and part of an array formula."""
    check_grid(sheet)
    check_whole_arrays(sheet, area)
    if not sheet.protected:
        return
    ranges = sheet.features("protectedRange")
    open_ranges = [found for found in ranges if not (found.attribute("password") or found.attribute("hashValue"))]
    editable = [area for found in open_ranges for area in found.areas()]
    for row in range(area.top, area.bottom + 1):
        for column in range(area.left, area.right + 1):
            if not sheet.style(row, column).get("unlocked") and not any(each.holds(row, column) for each in editable):
                message = f"{cell_name(row, column)} is locked, and the sheet {sheet.name!r} is protected."
                raise RedraftError("read-only", message, _UNPROTECT)


def check_whole_arrays(sheet: Worksheet, area: Area) -> None:
    for block in sheet.array_areas():
        if block.overlap(area) and not area.covers(block):
            message = f"{address(sheet, block)} is one array formula, and part of it cannot be changed."
            raise invalid(message, f"Change or clear all of {block}.")


def check_whole_merges(sheet: Worksheet, area: Area) -> None:
    for merged in sheet.merged_areas():
        if merged.overlap(area) and not area.covers(merged):
            raise invalid(f"{area} cuts through the merged cells {merged}.", "Take in all of them, or unmerge() them.")
