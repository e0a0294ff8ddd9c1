"""Which sheets and cells a command means."""

from redraft.core.errors import RedraftError
from redraft.units.protocol import Scope
from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.address import (
    GRID,
    MAX_COLUMNS,
    MAX_ROWS,
    Area,
    match_area,
    parse_area,
    quote_sheet,
    split_sheet,
    unquote_sheet,
)
from redraft.units.sheet.worksheet import Worksheet

_OPEN_ENDED = 1000


def address(sheet: Worksheet, area: Area) -> str:
    return f"{quote_sheet(sheet.name)}!{area}"


def page_of(sheet: Worksheet) -> int:
    return sheet.book.sheets().index(sheet) + 1


def shown_sheets(book: Book) -> list[Worksheet]:
    return [sheet for sheet in book.sheets() if not sheet.hidden] or book.sheets()


def find_range(book: Book, text: str, default: Worksheet | None = None) -> tuple[Worksheet, Area]:
    """Reads `Data!A1:C9`, or the name of a sheet, a table or a range. `A1:C9` is on the first visible sheet."""
    if not match_area(text) and (sheet := book.find_sheet(unquote_sheet(text.strip()))):
        return sheet, GRID
    name, cells = split_sheet(text)
    if not match_area(cells) and (found := named_range(book, None if name is None else book.sheet(name), cells)):
        return found
    area = parse_area(cells)
    if name is not None:
        return book.sheet(name), area
    return default or next((sheet for sheet in shown_sheets(book) if sheet.is_grid), book.sheets()[0]), area


def within(area: Area, content: Area | None) -> Area:
    """Whole columns and rows, such as `A:C` and `2:9`, end where the content does."""
    last_row, last_column = (content.bottom, content.right) if content else (1, 1)
    bottom = max(last_row, area.top) if area.bottom == MAX_ROWS and area.height > _OPEN_ENDED else area.bottom
    right = max(last_column, area.left) if area.right == MAX_COLUMNS and area.width > _OPEN_ENDED else area.right
    return area._replace(bottom=bottom, right=right)


def sheets_in(book: Book, scope: Scope, *, hidden: bool) -> list[tuple[Worksheet, Area | None]]:
    """Each sheet with the cells that were asked for, if any were. `hidden` sheets may be part of the default."""
    sheets = book.sheets()
    for page in scope.pages or ():
        if not 1 <= page <= len(sheets):
            raise RedraftError(
                "not-found", f"There is no page {page}.", f"The pages are the sheets, 1 to {len(sheets)}."
            )
    chosen = [sheets[page - 1] for page in scope.pages or ()]
    if not scope.range:
        return [(sheet, None) for sheet in chosen or (sheets if hidden else shown_sheets(book))]
    found = dict.fromkeys(find_range(book, scope.range, sheet) for sheet in chosen) or [find_range(book, scope.range)]
    return [(sheet, None if area == GRID else area) for sheet, area in found]


def named_range(book: Book, local: Worksheet | None, name: str) -> tuple[Worksheet, Area] | None:
    """The cells of a table, or of a name that is one plain range. The names of `local` come first."""
    for sheet in book.sheets():
        for table in sheet.features("table"):
            if table.element().get("displayName", "").casefold() == name.casefold():
                return sheet, table.areas()[0]
    owners = (book, *book.sheets()) if local is None else (local, book)
    for defined in (feature.element() for owner in owners for feature in owner.features("definedName")):
        if defined.get("name", "").casefold() == name.casefold():
            target, cells = split_sheet(defined.text or "")
            if target and (found := book.find_sheet(target)) and (area := match_area(cells)):
                return found, area
    return None
