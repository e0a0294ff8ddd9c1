"""Puts formulas in an order in which each comes after all that it reads."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from redraft.units.sheet.calc.graph import Outputs, keys_between
from redraft.units.sheet.calc.groups import Piece, Read
from redraft.units.sheet.calc.program import Use


class Walk(Enum):
    """How to go through a step's pieces: each whole in turn, all of them row by row, or round and round."""

    WHOLE = auto()
    DOWN = auto()
    UP = auto()
    CYCLE = auto()


class Step(NamedTuple):
    walk: Walk
    pieces: list[Piece]


_Edge = tuple[int, Read]


def steps(pieces: Sequence[Piece], outputs: Outputs) -> Iterator[Step]:
    """Where nothing else decides, they go sheet by sheet, down and then across."""
    pieces = sorted(pieces, key=lambda piece: (piece.group.sheet, piece.top, piece.group.column))
    edges = _edges(pieces, outputs)
    for members in components([[target for target, _ in out] for out in edges]):
        members.sort()
        chosen = [pieces[index] for index in members]
        if len(members) == 1 and all(target != members[0] for target, _ in edges[members[0]]):
            yield Step(Walk.WHOLE, chosen)
        elif all(piece.top == piece.bottom for piece in chosen):
            yield Step(Walk.CYCLE, chosen)
        elif step := _by_rows(pieces, members, edges, Walk.DOWN) or _by_rows(pieces, members, edges, Walk.UP):
            yield step
        else:
            yield from steps([Piece(piece.group, row, row) for piece in chosen for row in piece.rows], outputs)


def row_by_row(pieces: Sequence[Piece], walk: Walk) -> list[Piece]:
    cells = (Piece(piece.group, row, row) for piece in pieces for row in piece.rows)
    return sorted(cells, key=lambda cell: cell.top, reverse=walk is Walk.UP)


def components(edges: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, each after all that it leads to."""
    done = len(edges) + 1
    numbers, lowest, stack, count = [0] * len(edges), [0] * len(edges), list[int](), 0
    for root in range(len(edges)):
        path = [] if numbers[root] else [(root, iter(edges[root]), len(stack))]
        while path:
            node, targets, depth = path[-1]
            if not numbers[node]:
                numbers[node] = lowest[node] = count = count + 1
                stack.append(node)
            for target in targets:
                if not numbers[target]:
                    path.append((target, iter(edges[target]), len(stack)))
                    break
                lowest[node] = min(lowest[node], numbers[target])
            else:
                path.pop()
                if path:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])
                if lowest[node] == numbers[node]:
                    members, stack[depth:] = stack[depth:], []
                    for member in members:
                        numbers[member] = done
                    yield members


def _edges(pieces: Sequence[Piece], outputs: Outputs) -> list[list[_Edge]]:
    """For each piece, the pieces that it reads."""
    filled: dict[int, dict[int, list[tuple[int, int, int]]]] = defaultdict(lambda: defaultdict(list))
    for index, piece in enumerate(pieces):
        columns = filled[piece.group.sheet]
        columns[piece.group.column].append((piece.top, piece.bottom, index))
        for area in outputs(piece) if piece.group.run.mode else ():
            for column in range(area.left, area.right + 1):
                columns[column].append((area.top, area.bottom, index))
    # Blocks may overlap, so each entry also has the lowest row that it or any before it reaches.
    reach: dict[tuple[int, int], list[int]] = {}
    for sheet, columns in filled.items():
        for column, entries in columns.items():
            entries.sort()
            reach[sheet, column] = list(accumulate((bottom for _, bottom, _ in entries), max))

    def read_by(piece: Piece) -> Iterator[_Edge]:
        for read in piece.group.reads:
            if read.use is not Use.SHAPE and read.sheet in filled:
                top, left, bottom, right = read.envelope(piece.top, piece.bottom)
                for column in keys_between(filled[read.sheet], left, right):
                    entries = filled[read.sheet][column]
                    start, stop = bisect_left(reach[read.sheet, column], top), bisect_left(entries, (bottom + 1,))
                    yield from ((index, read) for _, last, index in entries[start:stop] if last >= top)

    return [list(read_by(piece)) for piece in pieces]


def _by_rows(pieces: Sequence[Piece], members: list[int], edges: list[list[_Edge]], walk: Walk) -> Step | None:
    """Pieces that read each other can go row by row if none looks ahead, and those within a row have an order."""
    place = {index: number for number, index in enumerate(members)}
    within_row: list[list[int]] = [[] for _ in members]
    for index in members:
        piece = pieces[index]
        if piece.group.block or piece.group.program.skips_hidden or piece.group.program.needs_array:
            return None
        for target, read in edges[index]:
            if target in place:
                areas = ((row, read.envelope(row, row)) for row in (piece.top, piece.bottom))
                ahead = max(area.bottom - row if walk is Walk.DOWN else row - area.top for row, area in areas)
                if ahead > 0 or (ahead == 0 and target == index):
                    return None
                within_row[place[index]] += [place[target]] * (ahead == 0)
    ordered = list(components(within_row))
    return Step(walk, [pieces[members[number]] for (number,) in ordered]) if len(ordered) == len(members) else None
