"""Keeps tables rectangular when edits to their rows, columns and merged cells are combined or taken back.

A `table` node has `column` children, then `row` children. A row's `cell` has the property `column`, which is the `key`
of the column in which it starts, and a cell that covers several columns says how many in `span`.
"""

from collections.abc import Sequence

from redraft.core.dialect import Dialect
from redraft.core.tree import ROOT, Node, Seed, Tree
from redraft.core.tree_conflicts import Questions
from redraft.core.tree_delta import Delta


def column_of(tree: Tree, cell: int) -> int | None:
    """The `leader` of a cell."""
    table = next((id for id in tree.ancestors(cell) if tree.kind(id) == "table"), None)
    return None if table is None else columns_by_key(tree, table).get(tree.node(cell).props.get("column"))


def columns_by_key(tree: Tree, table: int) -> dict[object, int]:
    return {tree.node(id).props.get("key"): id for id in tree.children(table, "column")}


def column_text(tree: Tree, column: int) -> str:
    rows, key = tree.children(tree.parent(column), "row"), tree.node(column).props.get("key")
    return " / ".join(filter(str.strip, (tree.plain(cell) for row in rows for cell in _cells_in(tree, row, key))))


def touched_tables(delta: Delta) -> set[int]:
    """Those in which anything differs."""
    found, seen = set(), {ROOT}
    for id in delta.changed | delta.reordered:
        tree = delta.side if id in delta.side else delta.base
        while id not in seen and id in tree:
            seen.add(id)
            if tree.kind(id) == "table":
                found.add(id)
            id = tree.parent(id)
    return found


def reshaped(delta: Delta, table: int) -> bool:
    """Whether a row, column or cell came, went or changed: more than the text."""
    if table in delta.reordered:
        return True
    parts = (id for id in delta.kept | delta.reordered if id and id in delta.side)
    return any(delta.side.kind(id) in ("row", "column", "cell") and table in delta.side.ancestors(id) for id in parts)


def square_tables(dialect: Dialect, merged: Tree, theirs: Delta, ours: Delta, questions: Questions) -> None:
    """Fits the rows of each table that both sides changed to its merged columns."""
    tables = touched_tables(ours)
    for table in sorted(tables and tables & touched_tables(theirs)):
        if table not in merged or table not in ours.base or not (reshaped(theirs, table) or reshaped(ours, table)):
            continue
        sides = {"trunk": theirs.side, "draft": ours.side}
        for kind in ("column", "row"):
            if not merged.children(table, kind) and all(
                table in each and each.children(table, kind) for each in sides.values()
            ):
                source = sides[questions.emptied(table, kind)]
                for id in source.children(table, kind):
                    _restore_column(merged, source, id) if kind == "column" else merged.restore(source, id)
        for deleter, own, other in ("trunk", ours, theirs), ("draft", theirs, ours):
            if table not in own.side:
                continue
            rows = [row for row in merged.children(table, "row") if row in own.side and row not in other.side]
            for key, column in columns_by_key(own.side, table).items():
                cells = [cell for row in rows for cell in _cells_in(merged, row, key)]
                if column in merged or not any(merged.plain(cell).strip() for cell in cells):
                    continue
                if questions.deletion(column, "trunk" if deleter == "trunk" else "draft", cells) != deleter:
                    _restore_column(merged, own.side, column)
        for cell in square(dialect, merged, table, [*sides.values(), ours.base]):
            questions.unmerged(merged, cell)


def square(dialect: Dialect, tree: Tree, table: int, sources: Sequence[Tree]) -> list[int]:
    """Mends the rows that have a gap or an overlap, unless they came so. Returns the cells that it had to narrow."""
    keys = list(columns_by_key(tree, table))
    layouts = [(source, list(columns_by_key(source, table))) for source in sources if table in source]
    narrowed = []
    for row in tree.children(table, "row"):
        homes = [(source, old_keys) for source, old_keys in layouts if row in source]
        if homes and not _is_tiled(tree, row, keys):
            narrowed += _fit_row(dialect, tree, row, keys, homes, sources)
    dialect.settle_table(tree, table, [source for source, _ in layouts])
    return narrowed


def _is_tiled(tree: Tree, row: int, keys: list[object]) -> bool:
    at = 0
    for cell in tree.children(row, "cell"):
        props = tree.node(cell).props
        if keys[at : at + 1] != [props.get("column")]:
            return False
        at += props.get("span", 1)
    return at == len(keys)


def _cells_in(tree: Tree, row: int, key: object) -> list[int]:
    return [cell for cell in tree.children(row, "cell") if tree.node(cell).props.get("column") == key]


def _restore_column(merged: Tree, source: Tree, column: int) -> None:
    table, key = source.parent(column), source.node(column).props.get("key")
    merged.restore(source, column)
    for row in source.children(table, "row"):
        for cell in _cells_in(source, row, key) if row in merged else ():
            if cell not in merged:
                merged.restore(source, cell)


_Homes = Sequence[tuple[Tree, list[object]]]
"""The states that have a row, each with its table's column keys there."""


def _covered(tree: Tree, cell: int, homes: _Homes) -> set[object]:
    """The columns that a cell lies in, in any state that has it as wide as it now is."""
    props = tree.node(cell).props
    found = {props.get("column")}
    for source, keys in homes:
        old = source.node(cell).props if cell in source else {}
        if old.get("column") in keys and old.get("span", 1) <= props.get("span", 1):
            found.update(keys[(start := keys.index(old["column"])) : start + old.get("span", 1)])
    return found


def _fit_row(
    dialect: Dialect, tree: Tree, row: int, keys: list[object], homes: _Homes, sources: Sequence[Tree]
) -> list[int]:
    if tree.children(row, "control"):
        return []
    reaches = []
    for cell in tree.children(row, "cell"):
        if own := [keys.index(key) for key in _covered(tree, cell, homes) if key in keys]:
            reaches.append((min(own), max(own) + 1, cell))
        elif any(all(child in source for source in sources) for child in tree.children(cell)):
            # Its column is gone, but nobody deleted its text.
            reaches.append((len(keys), len(keys), cell))
        else:
            tree.delete(cell)
    reaches.sort(key=lambda reach: reach[:2])
    # A row may start late or end early, so a column that it never reached is no gap.
    source, old_keys = homes[0]
    unreached = set(old_keys).difference(*(_covered(source, cell, homes[:1]) for cell in source.children(row, "cell")))
    narrowed, order, at = [], list[int](), 0
    for index, (start, end, cell) in enumerate([*reaches, (len(keys), len(keys), 0)]):
        for key in (key for key in keys[at:start] if key not in unreached):
            blank = dialect.blank_cell(tree, order[-1] if order else cell or None)
            props = {**{name: value for name, value in blank.node.props.items() if name != "span"}, "column": key}
            order.append(tree.add(row, Seed(Node("cell", props), blank.children), name=(row, key)))
        at = start = max(at, start)
        if cell and start >= len(keys) and order:
            _empty_into(tree, cell, order[-1])
        elif cell:
            start = min(start, len(keys) - 1)
            at = max(start + 1, min([end, *(reach[0] for reach in reaches[index + 1 : index + 2])]))
            narrowed += [cell] * (at < end)
            tree.set_props(cell, {"column": keys[start], "span": at - start if at - start > 1 else None})
            order.append(cell)
    tree.set_children(row, order + [id for id in tree.children(row) if id not in order])
    return narrowed


def _empty_into(tree: Tree, cell: int, other: int) -> None:
    for child in tree.children(cell):
        tree.move(child, other)
    tree.delete(cell)
