"""Which formulas there are, by position, and which of them read a cell."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from redraft.core.snapshot import Snapshot
from redraft.units.sheet.calc.groups import Group, Grouper, Piece, Read
from redraft.units.sheet.calc.program import Use
from redraft.units.sheet.calc.resident import Residents
from redraft.units.sheet.calc.runs import Run, decode_runs, runs_collection
from redraft.units.sheet.calc.scope import Scope, scope_key
from redraft.units.sheet.calc.spans import Region, Span, Spans
from redraft.units.sheet.formula.address import Area

Entry = tuple[Group, Read]
Outputs = Callable[[Piece], Iterable[Area]]
"""The areas that a piece fills besides its own cells."""

_Bands = dict[int, dict[int, list[Entry]]]
"""A band's height in bits -> its number -> who reads there. Each read is listed in the finest bands that suit it."""

_BAND_BITS = (0, 4, 8, 12, 21)
_WIDE = 0
_WIDEST_LISTED = 24
_WAVES_BEFORE_LEAP = 6


class Selection(defaultdict[Group, Spans]):
    """A set of formula cells."""

    def __init__(self, pieces: Iterable[Piece] = ()) -> None:
        super().__init__(Spans)
        self.extend(pieces)

    def extend(self, pieces: Iterable[Piece]) -> None:
        for group, top, bottom in pieces:
            self[group].add(top, bottom)

    def pieces(self) -> list[Piece]:
        return [Piece(group, *span) for group, spans in self.items() for span in spans]


class Graph:
    def __init__(self, snapshot: Snapshot) -> None:
        self.scope = Scope(snapshot)
        self.grouper = Grouper(self.scope)
        self._snapshot = Snapshot(snapshot.pages)
        self._of_run: dict[tuple[int, int, Run], list[Group]] = {}
        self._columns: dict[int, dict[int, list[Group]]] = {id: {} for id in self.scope.engine_names}
        # By sheet, then by column or _WIDE.
        self._readers: dict[int, dict[int, _Bands]] = {}
        self._dead = 0
        self.roaming: list[Group] = []
        self.move_to(snapshot)

    @property
    def weight(self) -> int:
        return len(self._of_run)

    def move_to(self, snapshot: Snapshot) -> None:
        for sheet in self._columns:
            for column_id, old, new in self._snapshot.changes(snapshot, runs_collection(sheet)):
                self._replace(sheet, column_id, set(decode_runs(old)), decode_runs(new))
        self._snapshot = snapshot
        if self._dead > len(self._of_run):
            self._readers, self._dead, self.roaming = {}, 0, []
            for group in self.groups():
                self._register(group)

    def groups(self, sheet: int | None = None) -> Iterator[Group]:
        sheets = self._columns.values() if sheet is None else [self._columns.get(sheet, {})]
        return (group for columns in sheets for groups in columns.values() for group in groups)

    def pieces_in(self, sheet: int, area: Area) -> Iterator[Piece]:
        columns = self._columns.get(sheet, {})
        for column in keys_between(columns, area.left, area.right):
            groups = columns[column]
            for index in range(bisect_left(groups, area.top, key=lambda group: group.bottom), len(groups)):
                if (group := groups[index]).top > area.bottom:
                    break
                yield Piece(group, max(group.top, area.top), min(group.bottom, area.bottom))

    def readers_of(self, sheet: int, area: Area) -> Iterator[tuple[Piece, Read]]:
        """The formulas that refer to some of an area, for whatever use. One may come more than once."""
        columns = self._readers.get(sheet, {})
        for column in (*keys_between(columns, area.left, area.right), _WIDE):
            for group, read in _entries(columns.get(column, {}), [(area.top, area.bottom)]):
                is_beside = read.right < area.left or read.left > area.right
                if not is_beside and (rows := read.readers((area.top, area.bottom), group.top, group.bottom)):
                    yield Piece(group, *rows), read

    def readers(self, changed: Region) -> Selection:
        """The formulas that read the values of those cells."""
        found = Selection()
        for (sheet, column), spans in changed.items():
            columns = self._readers.get(sheet, {})
            for key in columns.keys() & {column, _WIDE}:
                for group, read in _entries(columns[key], spans):
                    if read.use is not Use.SHAPE and read.left <= column <= read.right:
                        top, _, bottom, _ = read.envelope(group.top, group.bottom)
                        touched = spans.within(top, bottom)
                        for span in touched if read.top_step or read.bottom_step else touched[:1]:
                            if rows := read.readers(span, group.top, group.bottom):
                                found[group].add(*rows)
        return found

    def closure(self, seeds: Selection, outputs: Outputs) -> Selection:
        """Those formulas and all that depend on them. Along a long chain it leaps ahead, and may take a few more."""
        reached, wave, visits = Selection(), seeds, Counter[Group]()
        while wave:
            changed = Region()
            for group, spans in wave.items():
                fresh = [gap for span in spans for gap in reached[group].missing(*span)]
                visits[group] += bool(fresh)
                if fresh and visits[group] > _WAVES_BEFORE_LEAP and not group.program.is_volatile:
                    goes_up = fresh[0][0] < next(iter(reached[group]))[0]
                    fresh = reached[group].missing(group.top if goes_up else fresh[0][0], group.bottom)
                for top, bottom in fresh:
                    reached[group].add(top, bottom)
                    changed[group.sheet, group.column].add(top, bottom)
                    for area in outputs(Piece(group, top, bottom)) if group.run.mode else ():
                        changed.add_area(group.sheet, area)
            wave = self.readers(changed)
        return reached

    def _replace(self, sheet: int, column_id: int, old: set[Run], new: list[Run]) -> None:
        for run in old.difference(new):
            for group in self._of_run.pop((sheet, column_id, run)):
                group.is_live = False
                self._dead += 1
        for run in new:
            if run not in old:
                groups = self._of_run[sheet, column_id, run] = list(self.grouper.groups(sheet, column_id, run))
                for group in groups:
                    self._register(group)
        if column := self.scope.axes[sheet][1].position(column_id):
            groups = [group for run in new for group in self._of_run[sheet, column_id, run]]
            self._columns[sheet][column] = sorted(groups, key=lambda group: group.top)

    def _register(self, group: Group) -> None:
        if group.program.roams:
            self.roaming.append(group)
        for read in group.reads:
            top, left, bottom, right = read.envelope(group.top, group.bottom)
            bits = next(bits for bits in _BAND_BITS if (bottom >> bits) - (top >> bits) < 3)
            columns, entry = self._readers.setdefault(read.sheet, {}), (group, read)
            for column in range(left, right + 1) if right - left < _WIDEST_LISTED else (_WIDE,):
                bands = columns.setdefault(column, {}).setdefault(bits, {})
                for band in range(top >> bits, (bottom >> bits) + 1):
                    bands.setdefault(band, []).append(entry)


def keys_between(mapping: Mapping[int, object], first: int, last: int) -> list[int]:
    if last - first < len(mapping):
        return [key for key in range(first, last + 1) if key in mapping]
    return sorted(key for key in mapping if first <= key <= last)


def _entries(levels: _Bands, spans: Iterable[Span]) -> Iterator[Entry]:
    for bits, bands in levels.items():
        keys = {key for top, bottom in spans for key in keys_between(bands, top >> bits, bottom >> bits)}
        yield from (entry for key in sorted(keys) for entry in bands[key] if entry[0].is_live)


GRAPHS = Residents(Graph, scope_key, capacity=60_000)
