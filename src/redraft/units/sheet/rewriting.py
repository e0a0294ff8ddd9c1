"""Applies one change to many formulas, in cells and in features."""

from collections.abc import Callable, Iterable

from redraft.units.sheet.book import Book
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host

Rewrite = Callable[[Bound, Host], Bound]


def rewrite_cells(book: Book, cells: Iterable[Host], rewrite: Rewrite) -> None:
    for host in cells:
        sheet = book.sheet_by_id(host.sheet)
        cell = sheet.cell_by_id(host.row, host.column)
        if (formula := cell.formula) and not formula.attributes:
            old = sheet.bound(formula, host.row, host.column)
            if (new := rewrite(old, host)) != old:
                sheet.put_cells(
                    host.row, {host.column: cell._replace(formula=formula._replace(source=new, offset=(0, 0)))}
                )


def rewrite_features(book: Book, rewrite: Rewrite) -> None:
    for owner in (book, *book.sheets()):
        for kind in owner.feature_kinds():
            for feature in list(owner.stored_features(kind).values()):
                rewrite_feature(feature, rewrite)


def rewrite_feature(feature: Feature, rewrite: Rewrite) -> None:
    record, host = feature.bound(), Host(feature.owner.id)
    refs = {slot: rewrite(ref, host) if isinstance(ref, bytes) else ref for slot, ref in record["refs"].items()}
    if refs != record["refs"]:
        feature.owner.put_feature(feature.kind, feature.id, record | {"refs": refs})


def cells_mentioning(book: Book, word: str) -> list[Host]:
    """The cells whose formulas have `word` in their text, in any case: where a name or a table may be used."""
    snapshot, wanted, found = book.snapshot(), word.casefold(), []
    for sheet in book.sheets():
        rows = {id for id, _ in snapshot.items(sheet.cells_collection)}
        rows |= {id for id, raw in snapshot.items(sheet.raw_collection) if b"<f" in raw and wanted in _folded(raw)}
        for _, (first, _, text, last) in snapshot.items(f"shared/{sheet.id}"):
            rows.update(range(first, min(last, sheet.last_imported_row) + 1) if wanted in text.casefold() else ())
        for row in sorted(rows):
            sources = ((column, cell.formula.source) for column, cell in sheet.row(row).items() if cell.formula)
            found += [Host(sheet.id, row, column) for column, source in sources if wanted in _folded(source)]
    return found


def _folded(text: str | bytes) -> str:
    return (text if isinstance(text, str) else text.decode(errors="ignore")).casefold()
