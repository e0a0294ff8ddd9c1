"""Formulas that name a table or its columns: checked when written, and rewritten when those change or go."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from redraft.core.errors import RedraftError
from redraft.units.sheet.book import Book
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula import bound, rewrite
from redraft.units.sheet.formula.bound import Bound, Link
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.lexer import Kind, Token, tokenize
from redraft.units.sheet.formula.references import FIXED_COLUMNS, NO_AREA
from redraft.units.sheet.formula.structured import THIS_ROW, Structured, Table, parse_structured
from redraft.units.sheet.markup import load
from redraft.units.sheet.objects.common import absolute
from redraft.units.sheet.rewriting import cells_mentioning, rewrite_cells, rewrite_feature, rewrite_features
from redraft.units.sheet.table_columns import column_names, data_rows, table_at, table_facts, table_name

Change = Callable[[Structured, str, Host], str | None]
"""Gets a reference and the name of its table in lower case; gives new text, or None to leave it."""


def tables_by_name(book: Book) -> dict[str, Table]:
    return {table_name(table).lower(): table_facts(table) for table in book.all_features("table")}


def check_references(book: Book, formula: Bound, host: Host) -> None:
    """Excel calls a file damaged if a formula names a column that is not there."""

    def check(reference: Structured, name: str, host: Host) -> None:
        tables = tables_by_name(book)
        if (table := tables.get(name)) is None:
            known = ", ".join(each.name for each in tables.values())
            hint = f"The tables are {known}." if known else "Make one with range.add_table(name)."
            raise RedraftError("not-found", f"The formula refers to {reference.typed()}: there is no such table.", hint)
        if _is_lost(reference, table):
            message = f"The formula refers to {reference.typed()}: the table has no such column."
            raise RedraftError("not-found", message, f"Its columns are {', '.join(table.columns)}.")

    _changed(book, formula, host, check)


def as_addresses(book: Book, formula: Bound, host: Host, row: int) -> Bound:
    """For the formula of a rule that starts in `row`, where Excel allows no structured reference."""
    check_references(book, formula, host)
    tables = tables_by_name(book)
    return _changed(
        book, formula, host, lambda reference, name, _: _address(book, reference, tables[name], host.sheet, row)
    )


def rename_table(book: Book, old: str, new: str) -> None:
    rewrite_cells(book, cells_mentioning(book, old), lambda formula, _: rewrite.rename(formula, old, new))
    rewrite_features(book, lambda formula, _: rewrite.rename(formula, old, new))


def rename_columns(book: Book, table: str, columns: Mapping[str, str]) -> None:
    by_lower_case = {old.lower(): new for old, new in columns.items()}

    def renamed(reference: Structured, name: str, host: Host) -> str | None:
        changed = reference.renamed(reference.table, by_lower_case)
        return changed.stored() if name == table.lower() and changed != reference else None

    _rewrite(book, cells_mentioning(book, "["), renamed)


def spell_out(book: Book, table: Feature) -> None:
    """Turns every reference to a table into addresses, before it stops being one."""
    facts = table_facts(table)

    def spelled(reference: Structured, name: str, host: Host) -> str | None:
        row = host.row and book.sheet_by_id(host.sheet).rows.position(host.row)
        return (
            _address(book, reference, facts, host.row and host.sheet, row or data_rows(table).top)
            if name == own
            else None
        )

    def bracketed(formula: Bound, host: Host) -> Bound:
        """A table's bare name means its data, as `Name[]` does."""
        parts = (
            part if isinstance(part, Link) else "".join(map(bare, tokenize(part))) for part in bound.unpack(formula)
        )
        return _changed(book, bound.pack(parts), host, spelled)

    def bare(token: Token) -> str:
        return f"{token.text}[]" if token.kind is Kind.NAME and token.text.lower() == own else token.text

    own = facts.name.lower()
    rewrite_cells(book, sorted({*cells_mentioning(book, "["), *cells_mentioning(book, own)}), bracketed)
    rewrite_features(book, bracketed)


def break_lost_references(book: Book) -> None:
    """Writes `#REF!`, as Excel does, for tables and columns that went with their cells.

    This waits for the export, so that until then a merge or a skipped change can bring them back.
    """
    snapshot, tables = book.snapshot(), tables_by_name(book)
    collections = [sheet.feature_collection("table") for sheet in book.all_sheets()]
    imported = (load(record["xml"]) for name in collections for _, record in snapshot.items(f"imported/{name}"))
    wanted = (Structured(root.get("displayName", ""), (), tuple(column_names(root))) for root in imported)
    is_whole = not any(_is_lost(each, tables.get(each.table.lower())) for each in wanted)

    def broken(reference: Structured, name: str, host: Host) -> str | None:
        return "#REF!" if (name or host.row) and _is_lost(reference, tables.get(name)) else None

    if not is_whole:
        _rewrite(book, cells_mentioning(book, "["), broken)
        return
    rewrite_cells(book, _written_formulas(book), lambda formula, host: _changed(book, formula, host, broken))
    for feature in (*book.all_features("definedName"), *book.all_features("table")):
        if "refs" in feature.record:
            rewrite_feature(feature, lambda formula, host: _changed(book, formula, host, broken))


def _is_lost(reference: Structured, table: Table | None) -> bool:
    return table is None or not {name.lower() for name in reference.columns} <= {name.lower() for name in table.columns}


def _address(book: Book, reference: Structured, table: Table, own_sheet: int, row: int) -> str:
    if (area := reference.area(table)) is None:
        return "#REF!"
    sheet = None if own_sheet == table.sheet else book.sheet_by_id(table.sheet)
    if reference.items == (THIS_ROW,):
        return absolute(sheet, area._replace(top=row, bottom=row), FIXED_COLUMNS)
    return absolute(sheet, area)


def _written_formulas(book: Book) -> list[Host]:
    """Those with a bracket. Plain values, which are stored short, are passed over without decoding them."""
    return [
        Host(sheet.id, row, column)
        for sheet in book.sheets()
        for row, cells in book.snapshot().items(sheet.cells_collection)
        for column, record in cells.items()
        if len(record) > 2 and record[2] and isinstance(source := record[2][0], bytes) and b"[" in source
    ]


def _rewrite(book: Book, cells: Iterable[Host], change: Change) -> None:
    rewrite_cells(book, cells, lambda formula, host: _changed(book, formula, host, change))
    rewrite_features(book, lambda formula, host: _changed(book, formula, host, change))


def _changed(book: Book, formula: Bound, host: Host, change: Change) -> Bound:
    if b"[" not in formula:
        return formula
    parts: list[str | Link] = []
    for part in bound.unpack(formula):
        if isinstance(part, Link):
            parts.append(part)
            continue
        for token, reference in _structured(part):
            text = None
            if reference and not _follows_another_workbook(parts):
                text = change(reference, (reference.table or _table_around(book, host)).lower(), host)
            parts += [token.text] if text is None else bound.unpack(bound.bind(text, book, host))
    return bound.pack(parts)


@lru_cache(maxsize=1024)
def _structured(text: str) -> list[tuple[Token, Structured | None]]:
    return [
        (token, parse_structured(token.text) if token.kind is Kind.STRUCTURED else None) for token in tokenize(text)
    ]


def _follows_another_workbook(parts: list[str | Link]) -> bool:
    return (
        bool(parts) and isinstance(last := parts[-1], Link) and isinstance(last.sheets, str) and last.flags == NO_AREA
    )


def _table_around(book: Book, host: Host) -> str:
    sheet = book.sheet_by_id(host.sheet)
    row, column = host.row and sheet.rows.position(host.row), host.column and sheet.columns.position(host.column)
    return table_name(table) if row and column and (table := table_at(sheet, row, column)) else ""
