"""The moments at which a kind of feature takes part in the backbone's work. Each function calls those that do."""

from collections.abc import Sequence

from redraft.core.snapshot import Snapshot
from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.objects import (
    chart_upkeep,
    filter_upkeep,
    pivot_sources,
    query_tables,
    table_references,
    table_upkeep,
)
from redraft.units.sheet.table_columns import add_missing_columns
from redraft.units.sheet.worksheet import Worksheet


def before_write(sheet: Worksheet, area: Area) -> None:
    """Refuses cells that belong to a feature. Like `after_write`, it runs for every write, so it must be cheap."""
    pivot_sources.check_outside(sheet, area)


def before_formula(sheet: Worksheet, area: Area, formula: Bound, host: Host) -> None:
    table_upkeep.check_not_header(sheet, area)
    table_references.check_references(sheet.book, formula, host)


def after_write(sheet: Worksheet, area: Area) -> None:
    """Values or formulas in `area` were written or cleared."""
    table_upkeep.follow_write(sheet, area)
    pivot_sources.follow_write(sheet, area)


def after_structure(sheet: Worksheet) -> None:
    """Rows or columns were inserted or deleted, or a merge changed the sheet. The result may not depend on chance."""
    add_missing_columns(sheet)


def after_insert(sheet: Worksheet, rows: Area) -> None:
    table_upkeep.follow_insert(sheet, rows)


def after_combining(book: Book, earlier: Sequence[Book]) -> None:
    """`book` was put together from parts of `earlier` states, by a merge or by skipping changes."""
    for sheet in book.sheets():
        after_structure(sheet)
    table_upkeep.follow_merge(book, earlier)
    filter_upkeep.follow_merge(book, earlier)


def for_export(snapshot: Snapshot) -> Snapshot:
    """The state to write, without what would make Excel repair the file."""
    book = Book(snapshot)
    table_references.break_lost_references(book)
    pivot_sources.drop_unused(book)
    for table in list(book.all_features("table")):
        query_tables.match_columns(table)
    return book.snapshot()


def before_export(feature: Feature, element: xml.Element) -> None:
    """`element` is about to be written for `feature`, and may be changed. Every whole part comes by here."""
    match feature.kind:
        case "chart":
            chart_upkeep.refresh_if_stale(feature, element)
        case "table" if "refs" in feature.record or not feature.owner.book.pristine:
            table_upkeep.mend_formulas(feature, element)
        case "pivotCacheDefinition":
            pivot_sources.mark_if_stale(feature, element)
        case "pivotTable" | "pivotCache":
            pivot_sources.number_cache(feature, element)
