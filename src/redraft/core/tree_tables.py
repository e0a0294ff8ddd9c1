"""Keeps tables rectangular when one side of a merge adds rows and the other adds or deletes columns.

A `table` node has `column` children, then `row` children. A row's `cell` has the property `column`, which is the `key`
of the column in which it starts, and a cell that covers several columns says how many in `span`.
"""

from redraft.core.dialect import Dialect
from redraft.core.tree import Node, Seed, Tree
from redraft.core.tree_conflicts import Questions
from redraft.core.tree_delta import Delta


def column_of(tree: Tree, cell: int) -> int | None:
    """The `leader` of a cell."""
    table = next((id for id in tree.ancestors(cell) if tree.kind(id) == "table"), None)
    return None if table is None else columns_by_key(tree, table).get(tree.node(cell).props.get("column"))


def columns_by_key(tree: Tree, table: int) -> dict[object, int]:
    return {tree.node(id).props.get("key"): id for id in tree.children(table, "column")}


def square_tables(dialect: Dialect, merged: Tree, theirs: Delta, ours: Delta, questions: Questions) -> None:
    """Fits the rows that only one side has to the merged columns."""
    for table in sorted(theirs.reordered & ours.reordered):
        if not all(table in tree and (tree.stored(table) or Node("")).kind == "table" for tree in (merged, ours.base)):
            continue
        for kind in ("column", "row"):
            sides = {"trunk": theirs.side, "draft": ours.side}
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
        for row in merged.children(table, "row"):
            holder = next((tree for tree in (theirs.side, ours.side) if row in tree), merged)
            if row not in theirs.side or row not in ours.side:
                _fit_row(dialect, merged, row, list(columns_by_key(holder, table)))


def _cells_in(tree: Tree, row: int, key: object) -> list[int]:
    return [cell for cell in tree.children(row, "cell") if tree.node(cell).props.get("column") == key]


def _restore_column(merged: Tree, source: Tree, column: int) -> None:
    table, key = source.parent(column), source.node(column).props.get("key")
    merged.restore(source, column)
    for row in source.children(table, "row"):
        for cell in _cells_in(source, row, key) if row in merged else ():
            if cell not in merged:
                merged.restore(source, cell)


def _fit_row(dialect: Dialect, tree: Tree, row: int, old_keys: list[object]) -> None:
    keys = list(columns_by_key(tree, tree.parent(row)))
    if keys == old_keys:
        return
    covered: dict[object, int] = {}
    for cell in tree.children(row, "cell"):
        props = tree.node(cell).props
        start = old_keys.index(props["column"]) if props.get("column") in old_keys else len(old_keys)
        own = old_keys[start : start + props.get("span", 1)] or [props.get("column")]
        if not (left := [keys.index(key) for key in own if key in keys]):
            tree.delete(cell)
            continue
        span = max(left) - min(left) + 1
        tree.set_props(cell, {"column": keys[min(left)], "span": span if span > 1 else None})
        covered |= dict.fromkeys(keys[min(left) : max(left) + 1], cell)
    previous = None
    for key in keys:
        if key not in covered and key not in old_keys:
            model = previous or next(iter(covered.values()), None)
            blank = dialect.blank_cell(tree, model)
            props = {**{name: value for name, value in blank.node.props.items() if name != "span"}, "column": key}
            covered[key] = tree.add(row, Seed(Node("cell", props), blank.children), _after(tree, previous), (row, key))
        previous = covered.get(key, previous)


def _after(tree: Tree, cell: int | None) -> int:
    return 0 if cell is None else tree.index(cell) + 1
