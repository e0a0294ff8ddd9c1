"""Where things are, as people say it: `paragraph 3`, `table 2, row 1, cell 2`, `footnote 1`."""

import re

from redraft.core.errors import RedraftError
from redraft.core.tree import ROOT, Tree
from redraft.units.doc.blocks import NOTES

_WORDS = {"textbox": "text box", "control": "content control", "other": "hidden markup"}
_KINDS = {word: kind for kind, word in _WORDS.items()}
_SINGLE = {"body": "the document", "section": "the page setup", **{f"{kind}s": f"the {kind}s" for kind in NOTES}}
_STEP = re.compile(r"\s*([a-z ]+?) (\d{1,9})\s*")


def story(tree: Tree, kind: str) -> int:
    return tree.children(ROOT, kind)[0]


def story_of(tree: Tree, id: int) -> int:
    return [id, *tree.ancestors(id)][-1]


def members(tree: Tree, parent: int, kind: str) -> list[int]:
    """The children of one kind, with those inside content controls. Do not change the list."""
    if (key := ("members", parent, kind)) not in tree.memo:
        found = []
        for child in tree.children(parent, kind, "control"):
            found += [child] * (tree.kind(child) == kind)
            found += members(tree, child, kind) if tree.kind(child) == "control" else []
        tree.memo[key] = found
    ids: list[int] = tree.memo[key]
    return ids


def container(tree: Tree, id: int) -> int:
    """The parent, looking through content controls."""
    while (id := tree.parent(id)) != ROOT and tree.kind(id) == "control":
        pass
    return id


def number(tree: Tree, id: int) -> int:
    parent, kind = container(tree, id), tree.kind(id)
    if (key := ("numbers", parent, kind)) not in tree.memo:
        tree.memo[key] = {child: index for index, child in enumerate(members(tree, parent, kind), 1)}
    found: int = tree.memo[key][id]
    return found


def location(tree: Tree, id: int, exact: bool = False) -> str:
    """A cell's or note's only paragraph goes by the name of that, unless `exact`."""
    kind, parent = tree.kind(id), container(tree, id)
    if kind in _SINGLE:
        return _SINGLE[kind]
    own = f"{_WORDS.get(kind, kind)} {number(tree, id)}"
    if parent == ROOT or tree.kind(parent) in _SINGLE:
        return own
    if kind == "paragraph" and not exact and len(members(tree, parent, kind)) == 1:
        return location(tree, parent)
    return f"{location(tree, parent, exact=True)}, {own}"


def resolve(tree: Tree, where: str) -> int:
    """The reverse of `location`."""
    where = str(where).strip().lower()
    body = story(tree, "body")
    if where in (_SINGLE["body"], _SINGLE["section"]):
        return body if where == _SINGLE["body"] else tree.children(body, "section")[-1]
    id = None
    for step in where.split(","):
        if not (found := _STEP.fullmatch(step)):
            hint = 'Write it as "paragraph 3", "table 1, row 2, cell 1" or "footnote 1".'
            raise RedraftError("invalid-argument", f"{where!r} is not a location in a document.", hint)
        kind = _KINDS.get(found[1], found[1])
        if id is None:
            id = ROOT if kind in ("header", "footer") else story(tree, f"{kind}s") if kind in NOTES else body
        id = pick(members(tree, id, kind), int(found[2]), found[1])
    return id or body


def pick(ids: list[int], position: object, noun: str) -> int:
    """The one at a position that counts from 1."""
    if isinstance(position, bool) or not isinstance(position, int) or not 1 <= position <= len(ids):
        hint = f"Use a number from 1 to {len(ids)}." if ids else f"There is no {noun} there yet."
        raise RedraftError("not-found", f"There is no {noun} {position!r}.", hint)
    return ids[position - 1]


def paragraphs_under(tree: Tree, id: int) -> list[int]:
    """Every paragraph at any depth, in reading order. It is quick on a large tree."""
    if id == ROOT or tree.parent(id) == ROOT:
        tree.load_all()
    return [each for each in tree.walk(id) if tree.kind(each) == "paragraph"]


def text_under(tree: Tree, id: int) -> str:
    return "\n".join(tree.peek(each).plain for each in paragraphs_under(tree, id))


def blocks(tree: Tree, parent: int) -> list[int]:
    """A container's children, with the content of each content control in its place."""
    children = tree.children(parent)
    return [each for id in children for each in (blocks(tree, id) if tree.kind(id) == "control" else [id])]


def neighbour(tree: Tree, id: int, step: int) -> int | None:
    """The paragraph just before (-1) or after (1) another, with no table between."""
    siblings, index = tree.children(tree.parent(id)), tree.index(id)
    onward = siblings[index + 1 :] if step > 0 else siblings[:index][::-1]
    found = next((each for each in onward if tree.kind(each) != "other"), None)
    return found if found and tree.kind(found) == "paragraph" else None
