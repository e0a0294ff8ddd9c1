"""A table's grid, and its rows and columns coming and going."""

from itertools import count

from redraft.core import richtext
from redraft.core.ids import fresh_id
from redraft.core.tree import Node, Seed
from redraft.units.slide.deck import Deck
from redraft.units.slide.flat import is_set, whole
from redraft.units.slide.writing import paragraph_like

_OWN = ("extLst", "@id", "@hMerge", "@vMerge")
_SIZE = "xfrm/ext"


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


def merged_with(deck: Deck, table: int, row: int, column: int) -> list[int]:
    """The cells of the merged cell at a position, from 0."""
    cells = grid(deck, table)

    def continues(down: int, across: int, flag: str) -> bool:
        cell = cells[down][across] if down < len(cells) and across < len(cells[down]) else None
        return cell is not None and is_set(deck.props(cell).get(flag))

    while column and continues(row, column, "@hMerge"):
        column -= 1
    while row and continues(row, column, "@vMerge"):
        row -= 1
    right = next(across for across in count(column + 1) if not continues(row, across, "@hMerge"))
    bottom = next(down for down in count(row + 1) if not continues(down, column, "@vMerge"))
    return [cell for line in cells[row:bottom] for cell in line[column:right] if cell]
