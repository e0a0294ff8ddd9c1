"""Which small differences belong to a larger change, so that a person sees one change and skips it whole."""

from redraft.core.tree import Tree
from redraft.units.doc import inline, places, sections, tables

_SHAPE = ("span", "w:vMerge")
_FORMAT = "props format"


def bundle(base: Tree, draft: Tree, id: int, what: str) -> tuple[int, str] | None:
    """`Dialect.bundle`."""
    kind = (draft if id in draft else base).kind(id)
    if kind in ("table", "column", "cell") and what == _FORMAT:
        table = id if kind == "table" else _table_of(draft, id)
        if _changed(base, draft, id) <= {"w:tblW", "width", "span"} and (leader := _column_change(base, draft, table)):
            return leader if kind != "cell" or leader[1] != _FORMAT else _merge_at(base, draft, id)
    if kind == "cell":
        return _merge_at(base, draft, id) if what != _FORMAT or _changed(base, draft, id) <= set(_SHAPE) else None
    if kind in ("paragraph", "table") and what in ("moved", "added", "deleted"):
        tree = base if what == "deleted" else draft
        incidental = base.parent(id) != draft.parent(id) if what == "moved" else tree.node(id).text == []
        return _merge_at(base, draft, tree.parent(id)) if incidental and tree.kind(tree.parent(id)) == "cell" else None
    if what == _FORMAT and sections.ends_section(draft.peek(id)):
        return _new_margin(base, draft, id)
    return None


def _changed(base: Tree, draft: Tree, id: int) -> set[str]:
    old, new = base.node(id).props, draft.node(id).props
    return {key for key in {**old, **new} if old.get(key) != new.get(key)} - {"w:tcW", "column"}


def _table_of(tree: Tree, id: int) -> int:
    return next(each for each in tree.ancestors(id) if tree.kind(each) == "table")


def _column_change(base: Tree, draft: Tree, table: int) -> tuple[int, str] | None:
    """A column that comes or goes resizes the others, and one that is resized changes the table's width."""
    old, new = base.children(table, "column"), draft.children(table, "column")
    found = [(id, "added") for id in new if id not in old] + [(id, "deleted") for id in old if id not in new]
    found += [(id, _FORMAT) for id in new if id in old and _changed(base, draft, id)]
    return found[0] if found else None


def _merge_at(base: Tree, draft: Tree, cell: int) -> tuple[int, str] | None:
    """The change of the cell that now covers this one's place, if that was merged."""
    tree = draft if cell in draft else base
    row, table = places.container(tree, cell), _table_of(tree, cell)
    if row not in draft or table not in draft:
        return None
    keys = [draft.node(id).props.get("key") for id in draft.children(table, "column")]
    if (key := tree.node(cell).props.get("column")) not in keys:
        return None
    shown = tables.cell_at(draft, table, places.number(draft, row) - 1, keys.index(key))
    return (shown, _FORMAT) if shown and shown in base and _changed(base, draft, shown) & set(_SHAPE) else None


def _new_margin(base: Tree, draft: Tree, holder: int) -> tuple[int, str] | None:
    old, new = sections.settings(base, holder), sections.settings(draft, holder)
    keys = {key for key in {**old, **new} if old.get(key) != new.get(key)} - {"w:titlePg"}
    if len(keys) != 1 or not _changed(base, draft, holder) <= {*keys, "w:titlePg", inline.SECTION}:
        return None
    story = sections.references(draft).get((holder, min(keys)))
    return (story, "added") if story else None
