"""An engine that holds today's values of the cells that formulas have needed, at their true addresses."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

from redraft.core.limits import MEGABYTE
from redraft.core.snapshot import Snapshot
from redraft.units.sheet.book import STRINGS, Book
from redraft.units.sheet.calc.columns import differing_keys, read_region
from redraft.units.sheet.calc.compiler import compile_name
from redraft.units.sheet.calc.graph import Selection
from redraft.units.sheet.calc.groups import Read, placed_targets, target_text
from redraft.units.sheet.calc.program import flattened
from redraft.units.sheet.calc.resident import Residents
from redraft.units.sheet.calc.scope import Scope, engine_names, layout_key
from redraft.units.sheet.calc.spans import Region, Spans, spans_of, widened
from redraft.units.sheet.cells import Value
from redraft.units.sheet.formula.address import MAX_COLUMNS, Area
from redraft.units.sheet.formula.structured import Structured
from redraft.units.sheet.worksheet import Worksheet
lazy from redraft.units.sheet.calc.engine import Engine

_WIDEST_LISTED = 64
_ROWS_SEARCHED_AT_ONCE = 128


class Mirror:
    """Its sheets are numbered by `numbers`. Whoever writes to `engine` does so through `put` or tells `note`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.book = Book(snapshot)
        names = engine_names(self.book)
        self.engine = Engine(list(names.values()), self.book.date1904)
        self.numbers = {id: number for number, id in enumerate(names)}
        self.borne_out = Selection()
        """The formulas whose stored results the engine has given exactly."""
        self._snapshot = snapshot
        self._loaded = Region()
        self._last_rows = Counter[tuple[int, int]]()
        self._used_columns: dict[int, list[int]] = {}
        self._hidden: dict[int, tuple[Hashable, set[int]]] = {}
        self._defined: tuple[Hashable, list[tuple[str, int]]] = None, []

    @property
    def weight(self) -> int:
        return self.engine.size

    def move_to(self, snapshot: Snapshot) -> None:
        before = self._snapshot
        if before.root == snapshot.root and before.pages is snapshot.pages:
            return
        self.adopt(snapshot)
        stale = Region()
        for sheet in self.book.sheets():
            for column_id, rows in _differences(before, snapshot, sheet).items():
                if loaded := self._loaded.get(key := (sheet.id, sheet.columns.position(column_id) or 0)):
                    stale[key] = Spans(part for span in spans_of(rows) for part in loaded.within(*span))
        for id, column, (top, bottom), values in read_region(self.book, stale, with_results=True):
            every = range(top, bottom + 1)
            self._write(id, column, every, list(map(values.get, every)))

    def adopt(self, snapshot: Snapshot) -> None:
        """Takes a snapshot whose values it already holds."""
        self._snapshot, self.book, self._used_columns = snapshot, Book(snapshot), {}

    def load(self, areas: Iterable[tuple[int, Area]]) -> None:
        needed = Region()
        for sheet, area in set(areas):
            for column in self._columns_in(sheet, area):
                needed[sheet, column].add(*widened(area.top, area.bottom))
        for key, spans in needed.items():
            needed[key] = Spans(gap for span in spans for gap in self._loaded[key].missing(*span))
        for sheet, column, span, values in read_region(self.book, needed, with_results=True):
            self._write(sheet, column, list(values), list(values.values()))
            self._loaded[sheet, column].add(*span)

    def note(self, sheet: int, column: int, top: int, bottom: int) -> None:
        """The engine is about to store results in those cells."""
        self._loaded[sheet, column].add(top, bottom)
        self._last_rows[sheet, column] = max(self._last_rows[sheet, column], bottom)

    def put(self, sheet: int, column: int, rows: Sequence[int], values: Sequence[Value]) -> None:
        self._write(sheet, column, rows, values)
        for span in spans_of(rows):
            self._loaded[sheet, column].add(*span)

    def column(self, sheet: int, column: int, top: int, bottom: int) -> list[Value]:
        """The values that it holds there, without trailing blanks."""
        values = self.engine.get(self.numbers[sheet], column, top, min(bottom, self._last_rows[sheet, column]))
        while values and values[-1] is None:
            values.pop()
        return values

    def last_row(self, sheet: int, left: int, right: int) -> int:
        """The last in which it holds a value in those columns."""
        last = 0
        for (id, column), bottom in self._last_rows.items():
            while id == sheet and left <= column <= right and bottom > last:
                top = max(1, bottom - _ROWS_SEARCHED_AT_ONCE)
                if values := self.column(sheet, column, top, bottom):
                    last = max(last, top + len(values) - 1)
                    break
                bottom = top - 1
        return last

    def free_column(self, sheet: int) -> int:
        """The first from which on it holds nothing."""
        return min(1 + max((column for id, column in self._last_rows if id == sheet), default=0), MAX_COLUMNS)

    def hide_rows(self, sheet_id: int) -> None:
        sheet = self.book.sheet_by_id(sheet_id)
        key = self._snapshot.fingerprint(sheet.row_formats.collection) or ""
        known, before = self._hidden.get(sheet_id, (None, set()))
        if known != key:
            runs = sheet.row_formats.runs(sheet.rows)
            now = {row for top, bottom, format in runs if format.get("hidden") for row in range(top, bottom + 1)}
            self.engine.hide_rows(self.numbers[sheet_id], sorted(now - before), hidden=True)
            self.engine.hide_rows(self.numbers[sheet_id], sorted(before - now), hidden=False)
            self._hidden[sheet_id] = key, now

    def define_names(self, scope: Scope) -> None:
        """For INDIRECT, and for named functions."""
        if self._defined[0] == scope.key:
            return
        for name, number in self._defined[1]:
            self.engine.define(name, "", number)
        texts = {}
        for key in scope.names:
            if not (program := compile_name(key, scope)).obstacle:
                slots = [_absolute(target, scope) for target in placed_targets(program)]
                text = "".join(piece if isinstance(piece, str) else slots[piece] for piece in flattened(program.code))
                texts[key[1], self.numbers.get(key[0], -1)] = text
        for name, table in scope.tables.items():
            if area := Structured(name, (), ()).area(table):
                texts[name, -1] = _absolute([Read(table.sheet, *area)], scope)
        for (name, number), text in texts.items():
            self.engine.define(name, text, number)
        self._defined = scope.key, list(texts)

    def _write(self, sheet: int, column: int, rows: Sequence[int], values: Sequence[Value]) -> None:
        if rows:
            self.engine.put(self.numbers[sheet], column, rows, values)
            self._last_rows[sheet, column] = max(self._last_rows[sheet, column], max(rows))

    def _columns_in(self, sheet_id: int, area: Area) -> Iterable[int]:
        if area.width <= _WIDEST_LISTED:
            return range(max(1, area.left), area.right + 1)
        if sheet_id not in self._used_columns:
            sheet = self.book.sheet_by_id(sheet_id)
            ids = set(sheet.origin.get("columns", ()))
            for collection in (sheet.cells_collection, sheet.results_collection):
                ids.update(*(cells for _, cells in self._snapshot.items(collection)))
            self._used_columns[sheet_id] = [column for id in ids if (column := sheet.columns.position(id))]
        return [column for column in self._used_columns[sheet_id] if area.left <= column <= area.right]


def _differences(before: Snapshot, after: Snapshot, sheet: Worksheet) -> dict[int, list[int]]:
    """Column id -> the rows in which a cell or a result differs."""
    found: dict[int, list[int]] = defaultdict(list)
    for collection in (sheet.cells_collection, sheet.results_collection):
        for row_id, old, new in before.changes(after, collection):
            if row := sheet.rows.position(row_id):
                for column_id in differing_keys(old or {}, new or {}):
                    found[column_id].append(row)
    return found


def _absolute(target: list[Read] | str, scope: Scope) -> str:
    if isinstance(target, str):
        return target
    area = target[0].envelope(1, 1)
    prefix, mark, text = target_text(target, scope.engine_names, 0, (f"${area.top}", f"${area.bottom}")).rpartition("!")
    return prefix + mark + ":".join(end if end.startswith("$") else f"${end}" for end in text.split(":"))


def _key(snapshot: Snapshot) -> Hashable:
    imported = [STRINGS, *snapshot.collections("raw/"), *snapshot.collections("imported/row-formats/")]
    return *layout_key(snapshot), *imported, *map(snapshot.fingerprint, imported)


MIRRORS = Residents(Mirror, _key, capacity=256 * MEGABYTE)
