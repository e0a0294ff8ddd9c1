"""Keeps both sides' rows, or columns, where they filled the same ones: the draft's go to new ones."""

from itertools import count

from msgspec.structs import replace

from redraft.core.ids import FIRST_FRESH_ID, digest
from redraft.units.sheet.cells import IdBox
from redraft.units.sheet.compare import changed_cells, changed_features
from redraft.units.sheet.formula import rewrite
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.merge.sides import Sides
from redraft.units.sheet.moves import Move, remap_formula
from redraft.units.sheet.rewriting import rewrite_cells

_SLOTS = {"rows": ("noteRow",), "columns": ("noteColumn", "tableColumn", "filter")}


def give_draft_new_lines(sides: Sides, sheet_id: int, name: str, ids: list[int], after: int) -> None:
    """As if the draft had inserted `rows` or `columns` after `after`, and written there what it wrote in `ids`."""
    axis = sides.lined_up(sheet_id).axis(name)
    # The same merge must give the same ids, since a preview is made again when it is merged.
    candidates = (FIRST_FRESH_ID + int(digest(sheet_id, ids, attempt)[:12], 16) for attempt in count())
    first = next(id for id in candidates if not axis.knows(id))
    wide = axis.insert((axis.position(after) or 0) + 1, len(ids), first)
    for side in sides.all:
        side.lined_up.sheet_by_id(sheet_id).put_axes(**{name: wide})
    own = sides.draft.own.sheet_by_id(sheet_id)
    own.put_axes(**{name: own.axis(name).including(wide).with_life([range(first, first + len(ids))], alive=True)})
    _Shift(sides, sheet_id, name, dict(zip(ids, count(first)))).make()


class _Shift:
    def __init__(self, sides: Sides, sheet_id: int, name: str, new: dict[int, int]) -> None:
        self._sides, self._sheet_id, self._name, self._new = sides, sheet_id, name, new
        self._rows, self._columns = (new, {}) if name == "rows" else ({}, new)

    def make(self) -> None:
        sides, draft = self._sides, self._sides.draft
        draft.known = {}
        changed = list(changed_cells(sides.base.lined_up, draft.lined_up))
        written = [at for at in changed if not sides.hold_the_same(sides.base, draft, at)]
        rewrite_cells(draft.lined_up, written, self._followed)
        self._move_features()
        self._move_cells([at for at in changed if self._place(at) != at])
        draft.moves[:] = map(self._move, draft.moves)
        draft.pasted_over = set(map(self._place, draft.pasted_over))

    def _place(self, at: Host) -> Host:
        if at.sheet != self._sheet_id:
            return at
        return Host(at.sheet, self._rows.get(at.row, at.row), self._columns.get(at.column, at.column))

    def _remap(self, sheet: int, box: IdBox) -> tuple[int, IdBox]:
        return sheet, (*self._place(Host(sheet, *box[:2]))[1:], *self._place(Host(sheet, *box[2:]))[1:])

    def _followed(self, formula: Bound, host: Host) -> Bound:
        return remap_formula(formula, host, self._remap)

    def _move(self, move: Move) -> Move:
        ends = ((self._name, move.sheet), (f"to_{self._name}", move.to_sheet))
        fields = (field for field, sheet in ends if sheet == self._sheet_id)
        return replace(move, **{field: [self._new.get(id, id) for id in getattr(move, field)] for field in fields})

    def _move_features(self) -> None:
        for old, feature in list(changed_features(self._sides.base.lined_up, self._sides.draft.lined_up)):
            if feature:
                owner, record, kept = feature.owner, feature.bound(), old.bound()["refs"] if old else {}
                refs = dict(record["refs"])
                for slot, ref in [(slot, ref) for slot, ref in refs.items() if ref != kept.get(slot)]:
                    if isinstance(ref, bytes):
                        refs[slot] = self._followed(ref, Host(owner.id))
                    elif slot.startswith("areas"):
                        refs[slot] = [list(self._remap(owner.id, tuple(box))[1]) for box in ref]
                    elif slot.startswith(_SLOTS[self._name]) and owner.id == self._sheet_id:
                        refs[slot] = self._new.get(ref, ref)
                owner.put_feature(feature.kind, feature.id, record | {"refs": refs})

    def _move_cells(self, changed: list[Host]) -> None:
        base, sheet = self._sides.lined_up(self._sheet_id), self._sides.draft.lined_up.sheet_by_id(self._sheet_id)
        # Cells that the draft left alone may have formats, which the new ones need too.
        places = {*changed, *(Host(sheet.id, row, column) for row in self._rows for column in sheet.row(row))}
        cells = {at: sheet.cell_by_id(*at[1:]) for at in places}
        lines, editor = sheet.formats(self._name), sheet.book.editor
        for id, new in self._new.items():
            lines.put(new, lines.get(id))
            lines.put(id, base.formats(self._name).get(id))
        for id, new in self._rows.items():
            editor.put(sheet.appended_collection, new, editor.get(sheet.appended_collection, id))
            editor.put(sheet.appended_collection, id, base.book.editor.get(sheet.appended_collection, id))
        for at, cell in cells.items():
            target = self._place(at)
            if formula := cell.formula:
                source = rewrite.rehost(sheet.bound(formula, *at[1:]), at, target)
                array = formula.array and self._remap(at.sheet, formula.array)[1]
                cell = cell._replace(formula=formula._replace(source=source, offset=(0, 0), array=array))
            sheet.put_cells(target.row, {target.column: cell})
            sheet.put_cells(at.row, {at.column: base.cell_by_id(*at[1:])})
