"""Tables as grids: finding cells, and adding, removing and merging them."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from msgspec.structs import replace

from redraft.core.errors import RedraftError
from redraft.core.ids import fresh_id
from redraft.core.richtext import updated
from redraft.core.tree import Node, Seed, Tree
from redraft.units.doc import editing, markup, places, sections
from redraft.units.doc.markup import tag, twips

MOST_COLUMNS = 63
_OWN = (markup.ATTRIBUTES, "w:vMerge", "w:hMerge", "w:cnfStyle", "w:ins", "w:cellIns", "w:trPrChange", "w:tcPrChange")
_CELL_PADDING = 10.8


class Slot(NamedTuple):
    """A cell, the index of its first column, and how many it covers."""

    id: int
    start: int
    span: int


def slots(tree: Tree, row: int) -> list[Slot]:
    found = []
    start = markup.integer(tree.node(row).props.get("w:gridBefore"))
    for cell in places.members(tree, row, "cell"):
        found.append(Slot(cell, start, span := tree.node(cell).props.get("span", 1)))
        start += span
    return found


def slot_at(tree: Tree, row: int, column: int) -> Slot | None:
    return next((slot for slot in slots(tree, row) if slot.start <= column < slot.start + slot.span), None)


def continues(tree: Tree, cell: int) -> bool:
    """Whether it is covered by the cell above."""
    merge = tree.node(cell).props.get("w:vMerge")
    return merge is not None and markup.attribute(merge) != "restart"


def cell_at(tree: Tree, table: int, row: int, column: int) -> int | None:
    """The cell that shows at a place in the grid, counted from 0."""
    rows = places.members(tree, table, "row")
    while (slot := slot_at(tree, rows[row], column)) and row and continues(tree, slot.id):
        row -= 1
    return slot.id if slot else None


def extent(tree: Tree, cell: int) -> str | None:
    """How much a merged cell covers, in words."""
    row, across = places.container(tree, cell), tree.node(cell).props.get("span", 1)
    start, down = next(slot.start for slot in slots(tree, row) if slot.id == cell), 1
    for other in places.members(tree, places.container(tree, row), "row")[places.number(tree, row) :]:
        if not ((below := slot_at(tree, other, start)) and continues(tree, below.id)):
            break
        down += 1
    return " and ".join(f"{count} {noun}" for count, noun in ((down, "rows"), (across, "columns")) if count > 1) or None


def widths(tree: Tree, table: int) -> list[float]:
    return [markup.points(tree.node(id).props.get("width"), "w") for id in tree.children(table, "column")]


def room_in(tree: Tree, id: int) -> float:
    """The width that a block has, at or inside a node."""
    for cell in (each for each in [id, *tree.ancestors(id)] if tree.kind(each) == "cell"):
        row = places.container(tree, cell)
        slot = next(slot for slot in slots(tree, row) if slot.id == cell)
        if width := sum(widths(tree, places.container(tree, row))[slot.start : slot.start + slot.span]):
            return max(1, width - _CELL_PADDING)
    return max(1, sections.page_of(sections.settings(tree, sections.holder_for(tree, id))).column)


def new_table(rows: Sequence[Sequence[str]], sizes: Sequence[float], style: str, header: bool) -> Seed:
    look = tag("tblLook", "0620" if header else "0600", firstRow=int(header), noHBand=1, noVBand=1)
    props = {"w:tblStyle": tag("tblStyle", style), "w:tblW": _width("tblW", sum(sizes)), "w:tblLook": look}
    children = [
        Seed(Node("column", {"key": key, "width": tag("gridCol", w=twips(size))})) for key, size in enumerate(sizes)
    ]
    numeric = [_is_numeric([row[key] for row in rows[header:] if key < len(row)]) for key in range(len(sizes))]
    for number, row in enumerate(rows):
        cells = [
            Seed(
                Node("cell", {"column": key, "w:tcW": _width("tcW", size)}),
                _paragraphs(row[key] if key < len(row) else "", {"w:jc": tag("jc", "right")} if numeric[key] else {}),
            )
            for key, size in enumerate(sizes)
        ]
        children.append(Seed(Node("row", {"w:tblHeader": tag("tblHeader")} if header and not number else {}), cells))
    return Seed(Node("table", props), children)


def cell_like(tree: Tree, cell: int, **changes: Any) -> Seed:
    """An empty cell that looks like another, and gives its text the same format."""
    first = next(iter(places.members(tree, cell, "paragraph")), None)
    props: dict[str, Any] = {}
    if first is not None:
        props = updated(editing.props_like(tree.node(first)), editing.with_mark(editing.usual_format(tree.node(first))))
    own = updated(tree.node(cell).props, {**dict.fromkeys(_OWN), **changes})
    return Seed(Node("cell", own), [Seed(editing.paragraph("", props))])


def insert_row(tree: Tree, table: int, index: int, cells_needed: int) -> int:
    """Before the row at `index`. It looks like the body row next to it, or the nearest with enough cells."""
    rows = places.members(tree, table, "row")
    near = index if index < min(2, len(rows)) else index - 1
    by_distance = chain(rows[near::-1], rows[near + 1 :])
    model = next((row for row in by_distance if len(places.members(tree, row, "cell")) >= cells_needed), rows[near])
    cells = []
    for slot in slots(tree, model):
        below = slot_at(tree, rows[index], slot.start) if index < len(rows) else None
        cells.append(
            cell_like(tree, slot.id, **{"w:vMerge": tag("vMerge") if below and continues(tree, below.id) else None})
        )
    props = updated(tree.node(model).props, dict.fromkeys((*_OWN, "w:tblHeader") if index else _OWN))
    neighbour = rows[min(index, len(rows) - 1)]
    while tree.parent(neighbour) != table:
        neighbour = tree.parent(neighbour)
    return tree.add(table, Seed(Node("row", props), cells), tree.index(neighbour) + (index == len(rows)))


def delete_row(tree: Tree, table: int, index: int) -> None:
    rows = places.members(tree, table, "row")
    for slot in slots(tree, rows[index]):
        below = slot_at(tree, rows[index + 1], slot.start) if index + 1 < len(rows) else None
        if below and continues(tree, below.id) and not continues(tree, slot.id):
            # The merged cell lives on in the rows below, with its text.
            tree.set_props(below.id, {"w:vMerge": tag("vMerge", "restart")})
            _move_content(tree, slot.id, below.id)
    editing.delete(tree, [rows[index]])


def insert_column(tree: Tree, table: int, index: int) -> None:
    """Before the column at `index`. The table stays as wide as it was."""
    columns, sizes = tree.children(table, "column"), widths(tree, table)
    if len(columns) >= MOST_COLUMNS:
        raise RedraftError("too-large", f"A table cannot have more than {MOST_COLUMNS} columns.", "Split the table.")
    key, near = fresh_id(), max(0, index - 1)
    for row in places.members(tree, table, "row"):
        left, right = slot_at(tree, row, index - 1), slot_at(tree, row, index)
        if left and left == right:
            tree.set_props(left.id, {"span": left.span + 1})
        elif model := left or right:
            cell = cell_like(tree, model.id, column=key, span=None)
            tree.add(tree.parent(model.id), cell, tree.index(model.id) + (model == left))
        else:
            _shift_gap(tree, row, index, 1)
    tree.add(table, Node("column", {"key": key}), tree.index(columns[near]) + (index > 0))
    grown = [*sizes[:index], sizes[near], *sizes[index:]]
    if all(grown):
        set_widths(tree, table, [size * sum(sizes) / sum(grown) for size in grown])


def delete_column(tree: Tree, table: int, index: int) -> None:
    columns = tree.children(table, "column")
    for row in places.members(tree, table, "row"):
        if (slot := slot_at(tree, row, index)) is None:
            _shift_gap(tree, row, index, -1)
        elif slot.span == 1:
            editing.delete(tree, [slot.id if len(slots(tree, row)) > 1 else row])
        else:
            first = columns[min(len(columns) - 1, slot.start + (slot.start == index))]
            span = slot.span - 1 if slot.span > 2 else None
            tree.set_props(slot.id, {"span": span, "column": tree.node(first).props["key"]})
    tree.delete(columns[index])
    if all(sizes := widths(tree, table)):
        set_widths(tree, table, sizes)


def rekey(tree: Tree, table: int, base: Tree) -> None:
    """Gives each new column a key of its own, and each cell that of the column in which it stands."""
    for column in tree.children(table, "column"):
        if column not in base and table in base:
            tree.set_props(column, {"key": column})
    keys = [tree.node(column).props["key"] for column in tree.children(table, "column")]
    for row in places.members(tree, table, "row"):
        for slot in slots(tree, row):
            if slot.start < len(keys) and (node := tree.peek(slot.id)).props.get("column") != keys[slot.start]:
                tree.put(slot.id, replace(node, props=node.props | {"column": keys[slot.start]}))


def set_widths(tree: Tree, table: int, sizes: Sequence[float]) -> None:
    if abs(sum(sizes) - sum(filter(None, widths(tree, table)))) > 1 or _is_fixed(tree, table):
        tree.set_props(table, {"w:tblW": _width("tblW", sum(sizes))})
    for column, size in zip(tree.children(table, "column"), sizes, strict=True):
        tree.set_props(column, {"width": tag("gridCol", w=twips(size))})
    for row in places.members(tree, table, "row"):
        for slot in slots(tree, row):
            tree.set_props(slot.id, {"w:tcW": _width("tcW", sum(sizes[slot.start : slot.start + slot.span]))})


def settle(tree: Tree, table: int, sources: Sequence[Tree]) -> None:
    """Word hides the text of a covered cell, and goes by the widths of cells before those of columns."""
    sizes, above = widths(tree, table), dict[tuple[int, int], int]()
    resized = any(widths(source, table) != sizes for source in sources)
    for row in places.members(tree, table, "row"):
        shown = {}
        for id, start, span in slots(tree, row):
            shown[start, span] = id
            if continues(tree, id) and (top := above.get((start, span))) and "w:vMerge" in tree.node(top).props:
                shown[start, span] = top
                _move_content(tree, id, top)
            elif continues(tree, id):
                tree.set_props(id, {"w:vMerge": tag("vMerge", "restart")})
            respanned = any(source.node(id).props.get("span", 1) != span for source in sources if id in source)
            if (
                all(sizes)
                and (resized or respanned)
                and markup.attribute(tree.node(id).props.get("w:tcW"), "type") == "dxa"
            ):
                tree.set_props(id, {"w:tcW": _width("tcW", sum(sizes[start : start + span]))})
        above = shown


def merge_cells(tree: Tree, table: int, rows: range, columns: range) -> int:
    """Returns the merged cell, which has the text of all."""
    all_rows = places.members(tree, table, "row")
    grid = [[slot for slot in slots(tree, all_rows[row]) if slot.start in columns] for row in rows]
    below = slots(tree, all_rows[rows.stop]) if rows.stop < len(all_rows) else []
    edges = [*grid[0], *(slot for slot in below if slot.start in columns)]
    ragged = any(
        not line or line[0].start != columns.start or sum(s.span for s in line) != len(columns) for line in grid
    )
    if ragged or any(continues(tree, slot.id) for slot in edges):
        message = "Those cells cut through a cell that is merged already."
        raise RedraftError("invalid-argument", message, "Take in all of that cell, or none of it.")
    first, width = grid[0][0].id, sum(widths(tree, table)[columns.start : columns.stop])
    for number, line in enumerate(grid):
        for slot in line[not number :]:
            _move_content(tree, slot.id, first)
        for slot in line[1:]:
            tree.delete(slot.id)
        down = None if len(rows) == 1 else tag("vMerge", None if number else "restart")
        across = len(columns) if len(columns) > 1 else None
        tree.set_props(line[0].id, {"span": across, "w:vMerge": down, "w:tcW": _width("tcW", width)})
    return first


def _move_content(tree: Tree, source: int, target: int) -> None:
    def has_content(block: int) -> bool:
        return tree.kind(block) != "paragraph" or bool(tree.node(block).text)

    if moving := list(filter(has_content, tree.children(source))):
        for block in [block for block in tree.children(target) if not has_content(block)]:
            tree.delete(block)
        for block in moving:
            tree.move(block, target)
        if not tree.children(source):
            # Named, so that a merge gives the same result each time it is worked out.
            tree.add(source, editing.paragraph(""), name=(source, moving))


def _shift_gap(tree: Tree, row: int, column: int, by: int) -> None:
    """For a row that starts late or ends early."""
    name = "gridBefore" if column < markup.integer(tree.node(row).props.get("w:gridBefore")) else "gridAfter"
    count = markup.integer(tree.node(row).props.get(f"w:{name}")) + by
    tree.set_props(row, {f"w:{name}": tag(name, count) if count > 0 else None})


def _is_fixed(tree: Tree, table: int) -> bool:
    return markup.attribute(tree.node(table).props.get("w:tblW"), "type") == "dxa"


def _paragraphs(text: str, props: dict[str, Any]) -> list[Seed]:
    return [Seed(editing.paragraph(line, props)) for line in text.split("\n")]


def _is_numeric(texts: list[str]) -> bool:
    filled = [text for text in texts if text.strip(" -–—")]
    return bool(filled) and all(
        text.strip(" $€£¥%()+-−kKMB").replace(",", "").replace(".", "", 1).isdigit() for text in filled
    )


def _width(name: str, size: float) -> str:
    return tag(name, w=twips(size), type="dxa" if size else "auto")
