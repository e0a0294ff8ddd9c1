"""Every cell that shows an error, found without reading the rows that have none."""

from redraft.core.memo import remembered
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.cells import Error
from redraft.units.sheet.formula.address import cell_name
from redraft.units.sheet.worksheet import Worksheet

_NAMED = 3


def error_summary(sheet: Worksheet) -> dict[str, str]:
    """Code -> how many cells have it, and the first few."""
    snapshot = sheet.book.snapshot()
    suspects = set[int]()
    for collection in (sheet.raw_collection, sheet.cells_collection, sheet.results_collection):
        suspects.update(_rows_with_errors(snapshot, collection))
    found: dict[str, list[str]] = {}
    for row in sorted(filter(None, map(sheet.rows.position, suspects))):
        for _, _, cells in sheet.scan_rows(row, row, results=True):
            errors = ((sheet.columns.position(id), cell) for id, cell in cells.items() if isinstance(cell.value, Error))
            for column, cell in sorted((column, cell) for column, cell in errors if column and not cell.metadata):
                found.setdefault(str(cell.value), []).append(cell_name(row, column))
    return {
        code: ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED)
        for code, names in found.items()
    }


def _rows_with_errors(snapshot: Snapshot, collection: str) -> list[int]:
    def scan() -> list[int]:
        return [id for id, record in snapshot.items(collection) if _has_error(record)]

    return remembered(("errors", snapshot.fingerprint(collection)), scan)


def _has_error(record: bytes | dict[int, object]) -> bool:
    """An error is stored as a list of its code: in a result alone, and in an edited cell as its first field."""
    if isinstance(record, bytes):
        return b't="e"' in record
    return any(type(each) is list and (len(each) == 1 or type(each[0]) is list) for each in record.values())
