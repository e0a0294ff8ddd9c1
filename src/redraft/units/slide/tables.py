"""A table's grid, and its rows and columns coming and going."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple, Self

from redraft.core import richtext
from redraft.core.ids import fresh_id
from redraft.core.tree import Node, Seed
from redraft.units.slide.deck import Deck
from redraft.units.slide.flat import is_set, whole
from redraft.units.slide.writing import paragraph_like

_OWN = ("extLst", "@id", "@hMerge", "@vMerge")
_SIZE = "xfrm/ext"


class Block(NamedTuple):
    """The lines that a merged cell spans, from 0."""

    rows: range
    columns: range

    def __str__(self) -> str:
        return " and ".join(
            f"{noun}s {lines[0] + 1} to {lines.stop}" if len(lines) > 1 else f"{noun} {lines.stop}"
            for noun, lines in (("row", self.rows), ("column", self.columns))
        )

    @classmethod
    def around(cls, spots: Iterable[tuple[int, int]]) -> Self:
        return cls(*(range(min(lines), max(lines) + 1) for lines in zip(*spots, strict=True)))

    def spots(self) -> list[tuple[int, int]]:
        return list(product(self.rows, self.columns))

    def cells(self, grid: list[list[int | None]]) -> list[int]:
        return [cell for row, column in self.spots() if (cell := grid[row][column])]


def grid(deck: Deck, table: int) -> list[list[int | None]]:
    """Each row's cells by column. None is a cell that a merge of drafts left out."""
    keys = [deck.props(column)["key"] for column in deck.children(table, "column")]
    rows = ({deck.props(cell)["column"]: cell for cell in deck.children(row)} for row in deck.children(table, "row"))
    return [[cells.get(key) for key in keys] for cells in rows]


def is_covered(deck: Deck, cell: int) -> bool:
    return is_set(deck.props(cell).get("@hMerge")) or is_set(deck.props(cell).get("@vMerge"))


def values(deck: Deck, table: int) -> list[list[str]]:
    return [
        [deck.text(cell) if cell and not is_covered(deck, cell) else "" for cell in row] for row in grid(deck, table)
    ]


def blank_cell(deck: Deck, model: int | None) -> Seed:
    first = deck.children(model, "paragraph")[:1] if model else []
    props = richtext.updated(deck.props(model), dict.fromkeys(_OWN)) if model else {"tcPr": ""}
    return Seed(Node("cell", props), [Seed(paragraph_like(deck.node(first[0]) if first else None, ""))])


def insert_row(deck: Deck, table: int, index: int) -> int:
    """Before the row at `index`, from 0. It looks like the one above, unless that is the header."""
    rows, cells, columns = deck.children(table, "row"), grid(deck, table), deck.children(table, "column")
    model = min(max(index - 1, 1 if index else 0), len(rows) - 1)
    below = cells[index] if index < len(rows) else [None] * len(columns)
    seeds = [
        _fresh_cell(deck, like, deck.props(column)["key"], after, "@vMerge")
        for column, like, after in zip(columns, cells[model] if rows else below, below, strict=True)
    ]
    height = deck.props(rows[model]).get("@h", "0") if rows else "370840"
    resized(deck, table)
    return deck.add(table, Seed(Node("row", {"@h": height}), seeds), len(columns) + index)


def insert_column(deck: Deck, table: int, index: int) -> None:
    """The others give way, so that the table keeps its width."""
    columns, key, model = deck.children(table, "column"), fresh_id(), max(index - 1, 0)
    for row, cells in zip(deck.children(table, "row"), grid(deck, table), strict=True):
        after = cells[index] if index < len(cells) else None
        deck.add(
            row,
            _fresh_cell(deck, cells[model] if cells else None, key, after, "@hMerge"),
            sum(map(bool, cells[:index])),
        )
    before = sum(whole(deck.props(each).get("@w")) for each in columns)
    added = deck.add(
        table,
        Node("column", {"@w": deck.props(columns[model]).get("@w", "0") if columns else "914400", "key": key}),
        index,
    )
    if columns:
        scale_lines(deck, [*columns, added], "@w", before)
    resized(deck, table)


def delete_row(deck: Deck, table: int, index: int) -> None:
    cells = grid(deck, table)
    for cell, after in zip(cells[index], cells[index + 1] if index + 1 < len(cells) else (), strict=False):
        _release(deck, cell, after, "@vMerge")
    deck.delete(deck.children(table, "row")[index])
    resized(deck, table)


def delete_column(deck: Deck, table: int, index: int) -> None:
    for cells in grid(deck, table):
        _release(deck, cell := cells[index], next(iter(cells[index + 1 :]), None), "@hMerge")
        if cell:
            deck.delete(cell)
    deck.delete(deck.children(table, "column")[index])
    resized(deck, table)


def scale_lines(deck: Deck, lines: list[int], key: str, total: float) -> None:
    """Makes the widths of columns, or the heights of rows, add up to `total` EMU."""
    sizes = [max(whole(deck.props(line).get(key)), 1) for line in lines]
    for line, size in zip(lines, sizes, strict=True) if abs(sum(sizes) - total) > len(lines) else ():
        deck.set_props(line, {key: str(round(size * total / sum(sizes)))})


def resized(deck: Deck, table: int) -> None:
    """From now on the table's size follows from its rows and columns."""
    deck.set_props(table, {_SIZE: None})


def _fresh_cell(deck: Deck, model: int | None, key: int, after: int | None, flag: str) -> Seed:
    """One that comes into the middle of a merged cell is part of it."""
    blank = blank_cell(deck, model)
    inside = deck.props(after) if after and is_set(deck.props(after).get(flag)) else {}
    flags: dict[str, object] = {name: inside[name] for name in ("@hMerge", "@vMerge") if name in inside}
    return Seed(Node("cell", {**blank.node.props, **flags, "column": key}), blank.children)


def _release(deck: Deck, cell: int | None, after: int | None, flag: str) -> None:
    """When the start of a merged cell goes, the next line starts it."""
    if cell and after and not is_set(deck.props(cell).get(flag)):
        deck.set_props(after, {flag: None})


def fill_gap(deck: Deck, row: int, key: int) -> int:
    """Adds the cell that a row lacks for a column."""
    keys = [deck.props(column)["key"] for column in deck.children(deck.parent(row), "column")]
    earlier = [cell for cell in deck.children(row) if deck.props(cell)["column"] in keys[: keys.index(key)]]
    return deck.add(row, _fresh_cell(deck, next(reversed(earlier), None), key, None, "@hMerge"), len(earlier))


def blocks(deck: Deck, table: int) -> list[Block]:
    """Its merged cells. Flags that make no rectangle count for nothing."""
    cells, found, taken = grid(deck, table), list[Block](), set[tuple[int, int]]()

    def continues(row: int, column: int, flag: str) -> bool:
        cell = cells[row][column] if row < len(cells) and column < len(cells[row]) else None
        return cell is not None and is_set(deck.props(cell).get(flag)) and (row, column) not in taken

    for top, left in ((row, column) for row, line in enumerate(cells) for column in range(len(line))):
        if (top, left) in taken:
            continue
        bottom, right = top + 1, left + 1
        while continues(top, right, "@hMerge"):
            right += 1
        while all(continues(bottom, column, "@vMerge") for column in range(left, right)):
            bottom += 1
        if (bottom, right) != (top + 1, left + 1):
            found.append(Block(range(top, bottom), range(left, right)))
            taken.update(found[-1].spots())
    return found


def mark_blocks(deck: Deck, table: int, wanted: Iterable[Block]) -> None:
    """Makes these its merged cells, and no others."""
    corners = {spot: (block.rows[0], block.columns[0]) for block in wanted for spot in block.spots()}
    for row, cells in enumerate(grid(deck, table)):
        for column, cell in enumerate(cells):
            top, left = corners.get((row, column), (row, column))
            for flag, is_inside in ("@hMerge", column > left), ("@vMerge", row > top):
                if cell and is_set(deck.props(cell).get(flag)) != is_inside:
                    deck.set_props(cell, {flag: "1" if is_inside else None})


def move_text(deck: Deck, cell: int, target: int) -> None:
    """The paragraphs themselves go, so that their formats and other people's edits go with them."""
    if not deck.text(cell).strip():
        return
    unused = [] if deck.text(target) else deck.children(target)
    moving = deck.children(cell)
    for paragraph in moving:
        deck.move(paragraph, target)
    for paragraph in unused:
        deck.delete(paragraph)
    deck.add(cell, paragraph_like(deck.node(moving[0]), ""))


def newly_hidden(deck: Deck, table: int, block: Block, sources: Iterable[Deck]) -> list[int]:
    """The cells whose text a merged cell hides, unless it is hidden in one of `sources` too."""
    written = [cell for cell in block.cells(grid(deck, table))[1:] if deck.text(cell).strip()]
    known = {(cell, each.text(cell)) for each in sources for cell in written if cell in each and is_covered(each, cell)}
    return [cell for cell in written if (cell, deck.text(cell)) not in known]
