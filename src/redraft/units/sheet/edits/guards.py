"""What Excel would refuse, and input that makes no sense."""

import re
from collections.abc import Collection

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.address import GRID, Area, cell_name
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.scope import address
from redraft.units.sheet.worksheet import Worksheet

_UNPROTECT = "Call sheet.unprotect() first; the reviewer will see that."
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def invalid(message: str, hint: str) -> RedraftError:
    return RedraftError("invalid-argument", message, hint)


def whole_number(value: object, name: str, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not least <= value <= most:
        raise invalid(f"{name} is {value!r}.", f"Give a whole number from {least:,} to {most:,}.")
    return value


def number(value: object, name: str, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise invalid(f"{name} is {value!r}.", f"Give a number from {least:g} to {most:g}.")
    return float(value)


def label(value: object, name: str, longest: int = 255) -> str:
    """Text that can stand in an attribute."""
    if not isinstance(value, str) or not 0 < len(value) <= longest or _NOT_IN_XML.search(value):
        raise invalid(f"{name} is {value!r}.", f"Give text of 1 to {longest} characters, without control characters.")
    return value


def choice(value: object, name: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise invalid(f"{name} is {value!r}.", f"Use one of: {', '.join(choices)}.")
    return value


def check_size(area: Area) -> None:
    if not GRID.covers(area):
        raise RedraftError("too-large", "That would reach past the edge of the sheet.", "A sheet ends at XFD1048576.")
    if area.size > limits.CELLS_IN_CALL:
        message = f"{area} has {area.size:,} cells, and one call takes {limits.CELLS_IN_CALL:,} at most."
        raise RedraftError("too-large", message, "Name a smaller range, or work in parts.")


def check_allowed(sheet: Worksheet, action: str) -> None:
    """`action` is an attribute of `sheetProtection`, such as `insertRows`."""
    if not sheet.is_grid:
        raise invalid(f"{sheet.name!r} is a chart sheet, and has no cells.", "Use a worksheet.")
    protection = sheet.setting("sheetProtection")
    if protection is not None and sheet.protected and is_true(protection.get(action, "1")):
        raise RedraftError("read-only", f"The sheet {sheet.name!r} is protected.", _UNPROTECT)


def check_structure_allowed(book: Book) -> None:
    if (protection := book.setting("workbookProtection")) is not None and is_true(protection.get("lockStructure")):
        hint = "Call workbook.unprotect() first; the reviewer will see that."
        raise RedraftError("read-only", "The workbook's list of sheets is protected.", hint)


def check_writable(sheet: Worksheet, area: Area) -> None:
    """Refuses locked cells on a protected sheet, and part of an array formula."""
    if not sheet.is_grid:
        check_allowed(sheet, "")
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
