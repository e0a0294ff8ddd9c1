"""Lines the three states up: each side's sorts and cuts are made in the other two, so edits follow their record."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from redraft.units.sheet.compare import AXIS_NAMES, changed_cells, replay
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.merge import records
from redraft.units.sheet.merge.sides import Side, Sides, one_cell
from redraft.units.sheet.moves import Move, is_same_move
from redraft.units.sheet.places import location_of


def line_up(sides: Sides) -> None:
    base, trunk, draft = sides.all
    if not (trunk.moves or draft.moves):
        return
    is_cut = any(move.is_cut for move in (*trunk.moves, *draft.moves))
    readers = {at for side in (trunk, draft) if is_cut for at in changed_cells(base.lined_up, side.lined_up)}
    replayer = _Replayer(readers)
    kept = {trunk: list(trunk.moves), draft: list(draft.moves)}
    for move in _take_shared(kept[trunk], kept[draft]):
        replayer.make(base, move)
        sides.agree((move.to_sheet, _box(sides, move.inverse())))
    _share_new_lines(sides)
    undone: dict[Side, list[Move]] = {trunk: [], draft: []}
    for loser, moves in chain(
        _losers(sides, kept), _cuts_of_deleted_cells(sides, kept), _moves_through_blocks(sides, kept)
    ):
        kept[loser] = [move for move in kept[loser] if not any(move is lost for lost in moves)]
        _undo(sides, replayer, loser, moves)
        undone[loser] += [move.inverse() for move in reversed(moves)]
    for side, other in sides.pairs:
        for index, made in enumerate(kept[side]):
            move = kept[side][index] = records.widened(sides, made, side, other)
            if not move.is_cut:
                records.carry_row_marks(sides, move, other)
            elif behind := records.left_behind(sides, move, other):
                message = f"{side.words.capitalize()} {_words(sides, made)}, but {{where}}, which {other.words} filled,"
                sides.warn(
                    "missed-row", one_cell(behind[0]), f"{message} stays behind. Check whether it should move too."
                )
            replayer.make(base, move)
            replayer.make(other, move)
            side.pasted_over = {*map(move.place, (*side.pasted_over, *made.pasted_over()))}
    for side, other in sides.pairs:
        for correction in _corrections(sides, undone[other] + kept[side], side, other):
            records.carry_row_marks(sides, correction, trunk)
            records.carry_row_marks(sides, correction, draft)
            for each in (trunk, draft):
                records.narrow_torn_arrays(sides, each, correction)
            for each in sides.all:
                replayer.make(each, correction)
                each.pasted_over = {*map(correction.place, each.pasted_over)}
    for side in (trunk, draft):
        side.moves = kept[side]


class _Replayer:
    """Keeps track of the cells whose formulas either side wrote, since only those need to follow a cut."""

    def __init__(self, readers: set[Host]) -> None:
        self._readers = readers

    def make(self, side: Side, move: Move) -> None:
        self._readers |= {*map(move.place, self._readers)}
        replay(side.lined_up, move, self._readers)
        side.replayed.append(move)


def _undo(sides: Sides, replayer: _Replayer, side: Side, moves: list[Move]) -> None:
    cleared: set[Host] = set()
    for move in reversed(moves):
        records.narrow_torn_arrays(sides, side, back := move.inverse())
        replayer.make(side, back)
        cleared = {*map(back.place, cleared), *move.pasted_over()}
        for each in (move, back) if move.is_cut else ():
            _revive(side, each.sheet, each.rows, each.columns, whole=True)
    # What a cut landed on was cleared with it, and comes back with it.
    for at in cleared:
        if side.cell(at).is_blank:
            side.lined_up.sheet_by_id(at.sheet).put_cells(at.row, {at.column: sides.base.cell(at)})


def _share_new_lines(sides: Sides) -> None:
    """An edit may follow its record into a new sheet, row or column, so these count as there, and empty, all along."""
    for mover, other in sides.pairs:
        for move in (each for made in mover.moves for each in (made, made.inverse())):
            base = sides.base.own.sheet_by_id(move.sheet)
            rows, columns = (
                [id for id in getattr(move, name) if not base.axis(name).position(id)] for name in AXIS_NAMES
            )
            for side in (other, sides.base):
                _revive(side, move.sheet, rows, columns, whole=base.deleted)


def _revive(side: Side, sheet_id: int, rows: list[int], columns: list[int], whole: bool) -> None:
    sheet, wide = side.own.sheet_by_id(sheet_id), side.lined_up.sheet_by_id(sheet_id)
    if sheet.deleted and whole:
        sheet = side.own.put_sheet(sheet_id, wide.record)
    for name, ids in zip(AXIS_NAMES, (rows, columns), strict=True):
        if dead := [range(id, id + 1) for id in ids if not sheet.axis(name).position(id)]:
            sheet.put_axes(**{name: sheet.axis(name).including(wide.axis(name)).with_life(dead, alive=True)})


def _cuts_of_deleted_cells(sides: Sides, moves: dict[Side, list[Move]]) -> Iterator[tuple[Side, list[Move]]]:
    """A cut from, or onto, cells that the other side deleted."""
    for mover, other in sides.pairs:
        for cut in [move for move in moves[mover] if move.is_cut]:
            ends = [end for end in (cut, cut.inverse()) if _is_deleted(other, end)]
            if not ends or not any(move is cut for move in moves[mover]):
                continue
            message = f"{mover.words.capitalize()} {_words(sides, cut)}, and {other.words} deleted cells of {{where}}."
            values = [None, *(_words(sides, cut) if side is mover else None for side in (sides.trunk, sides.draft))]
            resolution = sides.decide(cut, "move", (ends[0].sheet, _box(sides, ends[0])), message, values)
            if sides.winner(resolution)[0] is mover:
                for end in ends:
                    _revive(other, end.sheet, end.rows, end.columns, whole=True)
                continue
            yield mover, _with_later(moves[mover], cut)


def _moves_through_blocks(sides: Sides, moves: dict[Side, list[Move]]) -> Iterator[tuple[Side, list[Move]]]:
    """A move that would tear apart merged cells, a pivot table or an array formula which the other side made."""
    for mover, other in sides.pairs:
        for move in list(moves[mover]):
            for block in [block for block in records.new_blocks(sides, other) if block.is_torn_by(move)]:
                if not any(move is kept for kept in moves[mover]):
                    break
                words, where = _words(sides, move), (block.sheet.id, block.sheet.box(block.area))
                message = f"{mover.words.capitalize()} {words}, and {other.words} made {{where}} one {block.noun}."
                values = [None, *(words if side is mover else block.noun for side in (sides.trunk, sides.draft))]
                if sides.winner(sides.decide((move, where), "move", where, message, values))[0] is other:
                    yield mover, _with_later(moves[mover], move)
                else:
                    block.take_back(sides.lined_up(block.sheet.id))


def _with_later(moves: list[Move], first: Move) -> list[Move]:
    """A move that falls takes the later ones that overlap it along."""
    fallen: list[Move] = []
    for move in moves:
        fallen += [move] * (move is first or any(map(move.overlaps, fallen)))
    return fallen


def _is_deleted(side: Side, move: Move) -> bool:
    sheet = side.own.sheet_by_id(move.sheet)
    return sheet.deleted or not all(sheet.axis(name).position(id) for name in AXIS_NAMES for id in getattr(move, name))


def _take_shared(trunk: list[Move], draft: list[Move]) -> list[Move]:
    """Takes out the moves that both sides made, where nothing earlier on either side bears on them."""
    shared = []
    for move in list(trunk):
        twin = next((other for other in draft if is_same_move(move, other)), None)
        if twin and not any(map(move.overlaps, (*trunk[: trunk.index(move)], *draft[: draft.index(twin)]))):
            shared.append(move)
            trunk.remove(move)
            draft.remove(twin)
    return shared


def _losers(sides: Sides, moves: dict[Side, list[Move]]) -> list[tuple[Side, list[Move]]]:
    """Moves that overlap one of the other side's, and all that overlap those, stand or fall together."""
    losers, waiting = [], [(side, move) for side, own in moves.items() for move in own]
    everything = list(waiting)
    while waiting and all(moves.values()):
        group = [waiting.pop(0)]
        for _, move in group:
            group += [entry for entry in waiting if entry[1].overlaps(move)]
            waiting = [entry for entry in waiting if not entry[1].overlaps(move)]
        members = {id(move) for _, move in group}
        made = {side: [move for owner, move in everything if owner is side and id(move) in members] for side in moves}
        if all(made.values()):
            first = made[sides.draft][0]
            message = "Trunk and the draft sorted or moved {where} in different ways. Edits are kept either way."
            values = [None, *(", then ".join(_words(sides, move) for move in own) for own in made.values())]
            resolution = sides.decide(list(made.values()), "move", (first.sheet, _box(sides, first)), message, values)
            loser = sides.winner(resolution)[1]
            losers.append((loser, made[loser]))
    return losers


def _corrections(sides: Sides, moves: list[Move], sorter: Side, other: Side) -> list[Move]:
    """If the other side deleted a row, the record that was in it must go, not the one that a sort put there."""
    sorts: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, move in enumerate(moves):
        for column in move.columns if not move.is_cut else ():
            sorts[move.sheet, column].append(index)
    columns: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for (sheet_id, column), indexes in sorts.items():
        columns[sheet_id, *indexes].append(column)
    corrections, revived = [], set[tuple[int, int]]()
    for (sheet_id, *indexes), ids in columns.items():
        before, sorted_rows, deleting = (side.own.sheet_by_id(sheet_id).rows for side in (sides.base, sorter, other))
        position = sides.lined_up(sheet_id).rows.position
        slots = sorted({row for index in indexes for row in moves[index].rows}, key=lambda row: position(row) or 0)
        doomed = {row: row for row in slots if before.position(row) and not deleting.position(row)}
        for index in indexes:
            doomed = {row: moves[index].row_map.get(now, now) for row, now in doomed.items()}
        # The sorting side may have deleted that very record since, or the row that it came from.
        revived |= {
            (sheet_id, row)
            for row, now in doomed.items()
            if sorted_rows.position(row) and not sorted_rows.position(now)
        }
        doomed = {row: now for row, now in doomed.items() if sorted_rows.position(now)}
        for row, now in list(doomed.items()):
            if not sorted_rows.position(row):
                _delete(other, sheet_id, now)
                del doomed[row]
        living, taken = [row for row in slots if sorted_rows.position(row)], set(doomed.values())
        places = dict(
            zip((row for row in living if row not in taken), (row for row in living if row not in doomed), strict=True)
        )
        places |= {now: row for row, now in doomed.items()}
        if any(row != to for row, to in places.items()):
            corrections.append(Move.sort(sheet_id, places, ids))
    for sheet_id, row in revived:
        _revive(other, sheet_id, [row], [], whole=False)
    return corrections


def _delete(side: Side, sheet_id: int, row: int) -> None:
    sheet, wide = side.own.sheet_by_id(sheet_id), side.lined_up.sheet_by_id(sheet_id)
    sheet.put_axes(rows=sheet.rows.including(wide.rows).with_life([range(row, row + 1)], alive=False))


def _box(sides: Sides, move: Move) -> tuple[int, int, int, int]:
    rows = sorted(move.rows, key=lambda row: sides.lined_up(move.sheet).rows.position(row) or 0)
    return rows[0], move.columns[0], rows[-1], move.columns[-1]


def _words(sides: Sides, move: Move) -> str:
    ends = ((sides.lined_up(each.sheet), _box(sides, each)) for each in (move, move.inverse()))
    source, target = (location_of(sheet, area) if (area := sheet.area(box)) else sheet.name for sheet, box in ends)
    return f"moved {source} to {target}" if move.is_cut else f"sorted {source}"
