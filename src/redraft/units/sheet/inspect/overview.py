"""A workbook or a sheet in few words. The size of the answer does not grow with the number of rows."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.address import cell_name
from redraft.units.sheet.inspect import features
from redraft.units.sheet.inspect.columns import describe_columns, header_row, sample_rows, shortened
from redraft.units.sheet.inspect.errors import error_summary
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.objects.filters import describe_filter
from redraft.units.sheet.objects.printing import describe_page_setup
from redraft.units.sheet.scope import shown_sheets
from redraft.units.sheet.shown import notes
from redraft.units.sheet.worksheet import Worksheet

_COLUMNS_IN_OVERVIEW = 36
_NAMES_IN_OVERVIEW = 12
_LISTED = 100
_NOT_COUNTED = ("table", "shape", "ctrlProp", "ignoredError", "anchor")


def inspect_workbook(snapshot: Snapshot) -> dict[str, Any]:
    """Each sheet's size, columns and errors, and the named ranges."""
    book, sheets = Book(snapshot), []
    detailed = [sheet for sheet in book.sheets() if not sheet.hidden and sheet.last_row()]
    room = _COLUMNS_IN_OVERVIEW
    for sheet in book.sheets():
        # Later sheets keep a share of the room, for as long as there is enough to be of use.
        share = min(room, max(12, room // max(len(detailed), 1))) if sheet in detailed else 0
        detailed = [other for other in detailed if other is not sheet]
        summary = _summary(sheet, share if share >= 3 else 0)
        room -= len(summary.get("columns", ()))
        tables = [f"{table['name']} {table['range']}" for table in features.tables(sheet)]
        sheets.append(_without_blanks({**summary, **_listed("tables", tables, 5), "has": _counts(sheet)}))
    reply = {"sheets": sheets, **_listed("names", features.names(book), _NAMES_IN_OVERVIEW), "date1904": book.date1904}
    if any(name.startswith("more_") for sheet in sheets for name in sheet) or room < 3:
        reply["note"] = "`inspect worksheet NAME` tells more about a sheet."
    return _without_blanks(reply)


def inspect_worksheet(snapshot: Snapshot, name: str | None = None) -> dict[str, Any]:
    """The used range, columns, tables, charts and rules of one sheet."""
    book = Book(snapshot)
    sheet = shown_sheets(book)[0] if name is None else book.sheet(name)
    charts, drawings = features.drawings(sheet)
    rows, columns = sheet.frozen()
    reply = _summary(sheet, _LISTED) | {
        "frozen": (rows or columns) and {"rows": rows, "columns": columns},
        "filter": next(map(describe_filter, sheet.features("autoFilter")), None),
        "page_setup": {name: value for name, value in describe_page_setup(sheet).items() if name != "margins"},
        "protected": sheet.protected,
    }
    lists: dict[str, Iterable[Any]] = {
        "tables": features.tables(sheet),
        "charts": charts,
        "pivot_tables": features.pivot_tables(sheet),
        "conditional_formats": features.rules(sheet),
        "validations": features.validations(sheet),
        "sparklines": features.sparklines(sheet),
        "drawings": drawings,
        "notes": ({"cell": cell_name(*at), "text": shortened(text, 200)} for at, text in notes(sheet).items()),
        "links": features.links(sheet),
        "merged": map(str, sheet.merged_areas()),
        "hidden_lines": features.hidden_lines(sheet),
    }
    for key, entries in lists.items():
        reply |= _listed(key, entries, _LISTED)
    return _without_blanks(reply)


def inspect_names(snapshot: Snapshot) -> dict[str, Any]:
    """Every defined name, with what it refers to."""
    return {"names": list(features.names(Book(snapshot)))}


def _summary(sheet: Worksheet, column_count: int) -> dict[str, Any]:
    used = sheet.used_area()
    summary: dict[str, Any] = {
        "name": sheet.name,
        "range": str(used) if used else "empty" if sheet.is_grid else "chart sheet",
        "hidden": sheet.hidden,
    }
    if used and column_count:
        rows, is_whole = sample_rows(sheet, used)
        header = header_row(sheet, rows)
        summary |= {"header_row": header, "sampled_rows": None if is_whole else len(rows)}
        summary["columns"], summary["more_columns"] = describe_columns(sheet, rows, header, column_count)
    return summary | {"errors": error_summary(sheet)}


def _counts(sheet: Worksheet) -> dict[str, int]:
    counts = Counter[str]()
    for kind in sheet.feature_kinds():
        if kind in KINDS and not KINDS[kind].single and kind not in _NOT_COUNTED:
            counts[KINDS[kind].noun] += len(sheet.features(kind))
    counts["drawing"] = len(sheet.features("anchor")) - counts["chart"]
    return dict(+counts)


def _listed(key: str, entries: Iterable[Any], limit: int) -> dict[str, Any]:
    found = list(entries)
    return {key: found[:limit], f"more_{key}": max(0, len(found) - limit)}


def _without_blanks(reply: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in reply.items() if value}
