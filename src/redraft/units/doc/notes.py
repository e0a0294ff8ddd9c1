"""Keeps notes, comments, bookmarks, headers and footers tied to their places when edits are combined or left out."""

from collections.abc import Collection, Iterator, Sequence

from redraft.core.changes import Notice
from redraft.core.snapshot import Snapshot
from redraft.core.tree import NODES, ROOT, Tree, as_node
from redraft.core.tree_conflicts import quoted
from redraft.units.doc import atoms, editing, markup, places, sections
from redraft.units.doc.blocks import NOTES
from redraft.units.doc.dialect import DIALECT


def mend(
    snapshot: Snapshot, sources: Sequence[Snapshot], unwanted: Collection[int] = ()
) -> tuple[Snapshot, list[Notice]]:
    """A note that has lost the mark it has in a source gets it back, at the end of the same paragraph.

    If that paragraph is gone, or the note is `unwanted`, the note goes. Headers and footers fare the same.
    """
    tree, notices = DIALECT.tree(snapshot), []
    others = [DIALECT.tree(source) for source in sources]
    for note, key in list(_unmarked(tree)):
        if (source := next((each for each in others if key in atoms.referrers(each)), None)) is None:
            continue
        paragraph = atoms.referrers(source)[key]
        if paragraph in tree and note not in unwanted:
            marks = [span for span in source.node(paragraph).text or [] if editing.belongs_to(span, {key})]
            tree.update(paragraph, text=[*(tree.node(paragraph).text or []), marks[-1]])
        else:
            notices.append(_drop(tree, note))
    margins = tree.children(ROOT, "header", "footer")
    for story in sorted(set(margins).difference(sections.references(tree).values())) if margins else ():
        homes = [
            (each, *place) for each in others for place, used in sections.references(each).items() if used == story
        ]
        free = [
            home
            for home in homes
            if home[1] in sections.holders(tree) and home[2] not in sections.settings(tree, home[1])
        ]
        if free and story not in unwanted:
            source, holder, name = free[0]
            sections.change(tree, holder, {name: sections.settings(source, holder)[name]})
        elif homes:
            notices.append(_drop(tree, story))
    return tree.snapshot(), notices


def rival_bookmarks(base: Snapshot, trunk: Snapshot, draft: Snapshot) -> list[Notice]:
    """Warns of each name that the two sides gave to different places."""
    ours = _new_bookmarks(base, draft)
    theirs = _new_bookmarks(base, trunk) if ours else {}
    message = "Trunk and this draft both made a bookmark {}. References to it will lead to whichever comes first."
    return [
        Notice("duplicate-bookmark", message.format(name), {"id": paragraph})
        for name, (id, paragraph) in ours.items()
        if name in theirs and theirs[name][0] != id
    ]


def _new_bookmarks(base: Snapshot, side: Snapshot) -> dict[str, tuple[str, int]]:
    """Name -> its own id and that of its paragraph."""
    nodes = ((id, as_node(new)) for id, _, new in base.changes(side, NODES) if new is not None)
    marks = ((name, own, id) for id, node in nodes for name, own in atoms.bookmarks_in(node).items())
    return {name.lower(): (own, id) for name, own, id in marks if markup.TOKEN.match(own)}


def every_note(tree: Tree) -> list[int]:
    return [id for kind in NOTES for id in tree.children(places.story(tree, f"{kind}s"), kind)]


def _unmarked(tree: Tree) -> Iterator[tuple[int, tuple[str, str]]]:
    for note in every_note(tree):
        if (key := (tree.kind(note), atoms.note_id(tree, note))) not in atoms.referrers(tree):
            yield note, key


def _drop(tree: Tree, id: int) -> Notice:
    message = f"The {tree.kind(id)} {quoted(tree.plain(id), 2000)} goes too, because what it belonged to is gone."
    tree.delete(id)
    return Notice("dropped-with-its-place", message)
