"""What gives formulas their meaning, besides cells: sheets, names, tables, filters and calculation settings."""

import re
from typing import NamedTuple

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import ORIGIN, SHEETS, Book
from redraft.units.sheet.features import Feature
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.table_columns import table_facts
from redraft.units.sheet.text import decode_text
from redraft.units.sheet.worksheet import AXES

MEANINGFUL_KINDS = ("/definedName", "/table", "/autoFilter", "/calcPr")
_VALID_SHEET_NAME = re.compile(r"(?!')[^\[\]:*?/\\\x00-\x1f]{1,31}(?<!')")


class Iteration(NamedTuple):
    passes: int
    delta: float


def layout_key(snapshot: Snapshot) -> tuple[str | None, ...]:
    """Equal for snapshots in which every cell has the same address."""
    return tuple(map(snapshot.fingerprint, (ORIGIN, SHEETS, AXES)))


def scope_key(snapshot: Snapshot) -> tuple[str | None, ...]:
    """Equal for snapshots in which every formula means the same."""
    names = [name for name in snapshot.collections("features/") if name.endswith(MEANINGFUL_KINDS)]
    return *layout_key(snapshot), *names, *map(snapshot.fingerprint, names)


def engine_names(book: Book) -> dict[int, str]:
    """Sheet id -> its name in the engine, in order. That is its own name, unless Excel would not allow it."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for sheet in book.sheets():
        is_usable = _VALID_SHEET_NAME.fullmatch(sheet.name) and sheet.name.casefold() not in taken
        names[sheet.id] = sheet.name if is_usable else f"#{sheet.id}"
        taken.add(sheet.name.casefold())
    return names


class Scope:
    """It reads all that it needs at once, since it outlives the job whose snapshot it came from.

    Of `book`, only the sheets' names and axes may be used.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        book = self.book = Book(snapshot)
        self.key = scope_key(snapshot)
        self.axes = {sheet.id: (sheet.rows, sheet.columns) for sheet in book.all_sheets()}
        self.names = {
            (owner.id, feature.attribute("name").lower()): decode_text(feature.element().text or "").removeprefix("=")
            for owner in (book, *book.sheets())
            for feature in owner.features("definedName")
        }
        self.tables = {table.name.lower(): table for table in map(table_facts, book.all_features("table"))}
        filters = (feature for kind in ("autoFilter", "table") for feature in book.all_features(kind))
        self.filtered = {feature.owner.id for feature in filters if _has_criteria(feature)}
        settings = {} if (element := book.setting("calcPr")) is None else dict(element.items())
        self.iteration = _iteration(settings)
        self.asks_full_calculation = is_true(settings.get("fullCalcOnLoad"))
        self.engine_names = engine_names(book)

    def find_name(self, name: str, sheet: int) -> tuple[int, str] | None:
        """The key in `names` of the one that a formula on that sheet means."""
        return next((key for key in ((sheet, name.lower()), (0, name.lower())) if key in self.names), None)


def _has_criteria(feature: Feature) -> bool:
    return any(len(column) for column in feature.element().iter("{*}filterColumn"))


def _iteration(settings: dict[str, str]) -> Iteration | None:
    if not is_true(settings.get("iterate")):
        return None
    try:
        return Iteration(min(int(settings.get("iterateCount", 100)), 32_767), float(settings.get("iterateDelta", 1e-3)))
    except ValueError:
        return Iteration(100, 1e-3)
