"""What one side added to the records that the other sorted or moved, and which must go along with them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from msgspec.structs import replace

from redraft.units.sheet.compare import changed_cells, changed_features
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import MAX_COLUMNS, Area
from redraft.units.sheet.formula.bound import Link, unpack
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.own_row import keeps_to_its_row
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.merge.sides import Side, Sides, one_cell
from redraft.units.sheet.moves import Move
from redraft.units.sheet.objects.common import sheet_of
from redraft.units.sheet.styles import differing
from redraft.units.sheet.worksheet import Worksheet

_ABOUT_A_RECORD = ("mergeCell", "dataValidation", "conditionalFormatting")


class Block(NamedTuple):
    """Cells that only make sense together. With no `feature`, they are an array formula."""

    sheet: Worksheet
    area: Area
    feature: Feature | None = None

    @property
    def noun(self) -> str:
        if self.feature is None:
            return "array formula"
        return "merged cell" if self.feature.kind == "mergeCell" else KINDS[self.feature.kind].noun

    def is_torn_by(self, move: Move) -> bool:
        sheet, area = self.sheet, self.area
        rows, columns = sheet.rows.ids(area.top, area.bottom), sheet.columns.ids(area.left, area.right)
        cells = [Host(sheet.id, row, column) for row in rows for column in columns]
        stays_whole = area.size == 1 or ((move.is_cut or area.height == 1) and all(map(move.takes, cells)))
        return not stays_whole and any(move.place(at) != at for at in cells)

    def take_back(self, base: Worksheet) -> None:
        if self.feature:
            self.feature.delete()
        else:
            row, column, _, _ = self.sheet.box(self.area)
            self.sheet.put_cells(row, {column: base.cell_by_id(row, column)})


def new_blocks(sides: Sides, side: Side) -> list[Block]:
    added = (new for old, new in changed_features(sides.base.lined_up, side.lined_up) if new and not old)
    rigid = (feature for feature in added if feature.kind in ("mergeCell", "pivotTable") and feature.areas())
    blocks = [Block(sheet_of(feature), feature.areas()[0], feature) for feature in rigid]
    for sheet in side.lined_up.sheets():
        areas = {Host(sheet.id, *sheet.box(area)[:2]): area for area in sheet.array_areas()}
        blocks += [Block(sheet, area) for at, area in areas.items() if not sides.hold_the_same(sides.base, side, at)]
    return [block for block in blocks if _is_on(side, block)]


def narrow_torn_arrays(sides: Sides, side: Side, move: Move) -> None:
    """For a move that only lining up makes, such as taking one back, which nobody could be asked about."""
    for sheet, area, _ in [each for each in new_blocks(sides, side) if not each.feature and each.is_torn_by(move)]:
        row, column, _, _ = sheet.box(area)
        if (cell := sheet.cell_by_id(row, column)).formula:
            sheet.put_cells(row, {column: cell._replace(formula=cell.formula._replace(array=(row, column) * 2))})
            message = f"{side.words.capitalize()} put an array formula in {area}, whose cells the merge rearranges."
            where = one_cell(move.place(Host(sheet.id, row, column)))
            sides.warn("array-narrowed", where, f"{message} It now fills only {{where}}.")


def _is_on(side: Side, block: Block) -> bool:
    own = side.own.sheet_by_id(block.sheet.id)
    return not own.deleted and own.area(block.sheet.box(block.area)) is not None


def widened(sides: Sides, move: Move, mover: Side, other: Side) -> Move:
    """The move as it would have been, had the mover seen the other side's rows and columns."""
    if not move.is_cut:
        columns = _record_columns(sides, move, mover, other)
        return move if columns == move.columns else replace(move, columns=columns, to_columns=columns)
    if move.sheet == move.to_sheet and move.rows == move.to_rows:
        rows = _with_new_lines(sides, move, mover, "rows")
        return replace(move, rows=rows, to_rows=rows)
    if move.sheet == move.to_sheet and move.columns == move.to_columns:
        columns = _with_new_lines(sides, move, mover, "columns")
        return replace(move, columns=columns, to_columns=columns)
    return move


def left_behind(sides: Sides, cut: Move, other: Side) -> list[Host]:
    """What the other side added inside the block that was cut, or in the empty row under it."""
    sheet = sides.lined_up(cut.sheet)
    if not (area := sheet.area((cut.rows[0], cut.columns[0], cut.rows[-1], cut.columns[-1]))):
        return []
    if area.height > 1 and not sheet.has_content(sheet.rows.id_at(area.bottom + 1)):
        area = area._replace(bottom=area.bottom + 1)
    written = (at for at in _written(sides, other, cut.sheet) if cut.place(at) == at)
    return [at for at in written if (spot := sheet.area(at[1:] * 2)) and area.covers(spot)]


def carry_row_marks(sides: Sides, sort: Move, side: Side) -> None:
    """A sort leaves heights, hidden rows, merged cells and rules in place. Those just set on one record follow it."""
    before, sheet = sides.lined_up(sort.sheet), side.lined_up.sheet_by_id(sort.sheet)
    carried = {}
    for row in [row for row in sheet.row_formats.edits | before.row_formats.edits if row in sort.row_map]:
        changes = differing(old := before.row_formats.get(row), sheet.row_formats.get(row))
        if names := changes.keys() & {"hidden", "size", "custom"}:
            carried[sort.row_map[row]] = {name: changes[name] for name in names}
            sheet.row_formats.update([row], **{name: old.get(name) for name in names})
    for row, changes in carried.items():
        sheet.row_formats.update([row], **changes)
    for was, feature in list(changed_features(sides.base.lined_up, side.lined_up)):
        if was is None and feature and feature.owner is sheet and feature.kind in _ABOUT_A_RECORD:
            record = feature.bound()
            boxes, formulas = record["refs"]["areas:0"], [ref for ref in record["refs"].values() if type(ref) is bytes]
            reads_cells = any(isinstance(part, Link) for formula in formulas for part in unpack(formula))
            if not reads_cells and all(box[0] == box[2] for box in boxes):
                moved = [list(sort.remap(sort.sheet, tuple(box))[1]) for box in boxes]
                sheet.put_feature(feature.kind, feature.id, record | {"refs": record["refs"] | {"areas:0": moved}})


def _written(sides: Sides, side: Side, sheet_id: int) -> Iterator[Host]:
    changed = (at for at in changed_cells(sides.base.lined_up, side.lined_up) if at.sheet == sheet_id)
    return (at for at in changed if side.has(at) and not side.cell(at).is_blank)


def _with_new_lines(sides: Sides, move: Move, mover: Side, name: str) -> list[int]:
    ids, axis = getattr(move, name), sides.lined_up(move.sheet).axis(name)
    known = [side.own.sheet_by_id(move.sheet).axis(name) for side in (sides.base, mover)]
    own = set(ids)
    between = axis.ids(axis.position(ids[0]) or 0, axis.position(ids[-1]) or 0)
    return [id for id in between if id in own or not any(each.position(id) for each in known)]


def _record_columns(sides: Sides, sort: Move, mover: Side, other: Side) -> list[int]:
    """With the columns among or beside them that the mover deleted, or that the other side filled for these records."""
    sheet, known = sides.lined_up(sort.sheet), mover.own.sheet_by_id(sort.sheet).columns
    written: dict[int, list[Host]] = defaultdict(list)
    for at in _written(sides, other, sort.sheet):
        if at.row in sort.row_map and at.column not in sort.column_map:
            written[at.column].append(at)

    def is_about_records(id: int) -> bool:
        """A lone total or a spilling formula beside the data belongs to no record."""
        formulas = (sheet.bound(found, *at[1:]) for at in written.get(id, ()) if (found := other.cell(at).formula))
        return len(written.get(id, ())) * 2 > len(sort.rows) or all(map(keeps_to_its_row, formulas))

    def is_beside(id: int) -> bool:
        if known.position(id) is None:
            return is_about_records(id)
        is_empty = id in written and all(sheet.cell_by_id(row, id).is_blank for row in sort.rows)
        return is_empty and is_about_records(id)

    left, right = (sheet.columns.position(sort.columns[end]) or 0 for end in (0, -1))
    outward = (map(sheet.columns.id_at, way) for way in (range(left - 1, 0, -1), range(right + 1, MAX_COLUMNS + 1)))
    on_left, on_right = (list(takewhile(is_beside, ids)) for ids in outward)
    inside = [id for id in sheet.columns.ids(left, right) if id in sort.column_map or is_beside(id)]
    return [*reversed(on_left), *inside, *on_right]
