"""A tree's changes in a person's words, and taking single ones back."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any, NamedTuple

from msgspec.structs import replace

from redraft.core.changes import Change
from redraft.core.dialect import Dialect
from redraft.core.ids import digest
from redraft.core.richtext import Format, RichText, plain
from redraft.core.snapshot import Id, Record, Snapshot
from redraft.core.tree import CHILDREN, NODES, Tree
from redraft.core.tree_conflicts import in_words, quoted, sentence
from redraft.core.tree_delta import Delta, head_of, kin_groups, paragraphs_in, reading_order
from redraft.core.tree_tables import reshaped, square, touched_tables
from redraft.core.words import excerpt, word_diff

_NAMED_PHRASES = 3
_SHORT_TEXT = 24
"""A text as short as a date or an amount is quoted whole."""


class _Edit(NamedTuple):
    """`undo` takes the change back in a copy of the draft. Lower `phase`s go first.

    One that only comes with a larger change has that one's id in `part_of`, and is not listed.
    """

    change: Change
    position: list[int]
    undo: Callable[[Tree], None]
    phase: int = 1
    part_of: str | None = None


def diff(dialect: Dialect, base: Snapshot, draft: Snapshot) -> list[Change]:
    """In reading order."""
    edits = sorted(_edits(Delta(dialect, base, draft), base, draft), key=lambda edit: edit.position)
    return [dialect.reword(edit.change) for edit in edits if not edit.part_of]


def without(dialect: Dialect, base: Snapshot, draft: Snapshot, change_ids: Collection[str]) -> Snapshot:
    """`UnitType.without`."""
    tree, unwanted, delta = dialect.tree(draft), set(change_ids), Delta(dialect, base, draft)
    edits = [edit for edit in _edits(delta, base, draft) if (edit.part_of or edit.change.id) in unwanted]
    for edit in sorted(edits, key=lambda edit: (edit.phase, edit.position)):
        edit.undo(tree)
    for table in sorted(touched_tables(delta)) if edits else ():
        if table in tree and table in delta.base and reshaped(delta, table):
            square(dialect, tree, table, [delta.side, delta.base])
    return tree.snapshot()


def _edits(delta: Delta, base: Snapshot, draft: Snapshot) -> Iterator[_Edit]:
    dialect, edits = delta.dialect, list(_Differ(delta).edits())
    leaders = {edit.change.id for edit in edits if not edit.part_of}
    yield from (edit if edit.part_of in leaders else edit._replace(part_of=None) for edit in edits)
    for collection in sorted(set(base.changed_collections(draft)) - {NODES, CHILDREN}):
        for id, old, new in base.changes(draft, collection):
            if name := dialect.record_name(collection, id, old, new):
                verb = "added" if old is None else "removed" if new is None else "changed"
                change = Change(digest(collection, id), "part", name, None, None, f"{sentence(name)} {verb}")
                yield _Edit(change, [1 << 62], partial(_put_record, collection, id, old))


def _put_record(collection: str, id: Id, record: Record, tree: Tree) -> None:
    tree.editor.put(collection, id, record)


class _Differ:
    def __init__(self, delta: Delta) -> None:
        self._delta, self._dialect, self._base, self._draft = delta, delta.dialect, delta.base, delta.side

    def edits(self) -> Iterator[_Edit]:
        delta, regrouped = self._delta, set[int]()
        for group in kin_groups(delta.trades()):
            if group & delta.kept and all(self._stays_inside(id) for id in group):
                regrouped |= group
                yield self._regrouping(group)
        yield from self._comings("added", self._draft, delta.added - regrouped)
        yield from self._comings("deleted", self._base, delta.deleted - regrouped)
        for id in (id for id in delta.moved if self._dialect.is_seen(self._draft, id)):
            before, after = (self._dialect.location(tree, id) for tree in (self._base, self._draft))
            kind, summary = f"{self._dialect.noun(self._draft, id)}-moved", f"{sentence(before)} moved to {after}"
            yield self._edit(id, "moved", kind, before, after, summary, partial(self._restore, [id]))
        for id in delta.kept:
            if id not in regrouped:
                yield from self._text(id)
            yield from self._properties(id)

    def _stays_inside(self, id: int) -> bool:
        """Whether a paragraph's container is on both sides."""
        nodes = [node for tree in (self._base, self._draft) if (node := tree.stored(id))]
        return all(node.parent in self._base and node.parent in self._draft for node in nodes)

    def _edit(
        self, id: int, key: str, kind: str, before: Any, after: Any, summary: str, undo: Callable[[Tree], None]
    ) -> _Edit:
        home = self._draft if id in self._draft else self._base
        change = Change(digest(id, key), kind, self._dialect.location(home, id), before, after, summary)
        change.place, change.base_place = (
            self._dialect.place(tree, id) if id in tree else None for tree in (self._draft, self._base)
        )
        leader = self._dialect.bundle(self._base, self._draft, id, key)
        return _Edit(
            change,
            reading_order(home, id),
            undo,
            part_of=None if leader in (None, (id, key)) else digest(*leader or ()),
        )

    def _comings(self, verb: str, tree: Tree, ids: set[int]) -> Iterator[_Edit]:
        """Subtrees that were added or deleted."""
        teams: dict[int, list[int]] = {}
        tops = {id for id in ids if tree.parent(id) not in ids and self._dialect.is_seen(tree, id)}
        for id in sorted(tops):
            teams.setdefault(head_of(self._dialect, tree, id, ids), []).append(id)
        for id, team in teams.items():
            content = self._dialect.content(tree, id)
            text = content if isinstance(content, str) else ""
            summary = f"{sentence(self._dialect.location(tree, id))} {verb}" + (f": {quoted(text)}" if text else "")
            before, after = (None, content) if verb == "added" else (content, None)
            undo = partial(self._remove if verb == "added" else self._restore, team)
            edit = self._edit(id, verb, f"{self._dialect.noun(tree, id)}-{verb}", before, after, summary, undo)
            edit.change.words = [("inserted" if verb == "added" else "deleted", text)] if text else None
            yield edit._replace(phase=2 if verb == "added" else 0)

    def _regrouping(self, group: set[int]) -> _Edit:
        old, new = paragraphs_in(self._base, group), paragraphs_in(self._draft, group)
        id = next(id for id, _ in new if id in self._base)
        before, after = ("\n".join(plain(spans) for _, spans in paragraphs) for paragraphs in (old, new))
        words = word_diff(before, after)
        what = f"split into {len(new)} paragraphs" if len(new) > len(old) else f"joined from {len(old)} paragraphs"
        reworded = "".join(before.split()) != "".join(after.split()) or len(new) == len(old)
        summary = f"{sentence(self._dialect.location(self._draft, id))}"
        summary += f" {what}" * (len(new) != len(old)) + f": {_phrases(words)}" * reworded
        edit = self._edit(id, "text", "text", before, after, summary, partial(self._regroup_back, group))
        edit.change.words = words
        return edit

    def _text(self, id: int) -> Iterator[_Edit]:
        old, new = self._base.node(id).text or [], self._draft.node(id).text or []
        if old == new:
            return
        before, after = plain(old), plain(new)
        words = word_diff(before, after)
        subject, was, now = self._restyled(old, new, words)
        short = before.strip() and after.strip() and max(len(before), len(after)) <= _SHORT_TEXT
        notes = [f"{quoted(before)} → {quoted(after)}" if short else _phrases(words)] * (
            before != after
        ) + self._atom_notes(old, new)
        notes += [f"{quoted(subject)} now has {in_words(now)}"] * bool(now)
        if notes:
            summary = f"{sentence(self._dialect.location(self._draft, id))}: {'; '.join(notes)}"
            kind, values = ("format", (was, now)) if before == after and now else ("text", (before, after))
            edit = self._edit(id, "text", kind, values[0], values[1], summary, partial(self._text_back, id))
            edit.change.words = words if kind == "text" else None
            yield edit

    def _restyled(self, old: RichText, new: RichText, words: list[tuple[str, str]]) -> tuple[str, Any, Any]:
        """The words that stayed but look different, with the properties that differ as they were and are."""
        olds, news = ([span.format for span in spans for _ in span.text] for spans in (old, new))
        was: Format = {}
        now: Format = {}
        characters, at, new_at = [], 0, 0
        for fate, text in words:
            if fate == "same":
                for index, character in enumerate(text):
                    if (one := olds[at + index]) != (other := news[new_at + index]):
                        characters.append(character)
                        for key in {**one, **other}:
                            if one.get(key) != other.get(key):
                                was[key], now[key] = one.get(key), other.get(key)
            at, new_at = at + len(text) * (fate != "inserted"), new_at + len(text) * (fate != "deleted")
        if not now:
            return "", None, None
        return (
            "".join(characters),
            self._dialect.show_format(self._base, was),
            self._dialect.show_format(self._draft, now),
        )

    def _atom_notes(self, old: RichText, new: RichText) -> list[str]:
        before, after = (Counter(span.atom for span in spans if span.atom) for spans in (old, new))
        gone, come = ({self._dialect.show_atom(atom) for atom in atoms} for atoms in (before - after, after - before))
        verbs = {"added": come - gone, "removed": gone - come, "changed": gone & come}
        return sorted(f"{name} {verb}" for verb, names in verbs.items() for name in names if name)

    def _properties(self, id: int) -> Iterator[_Edit]:
        aspects: dict[str, list[str]] = {}
        for key in self._delta.changed_props(id):
            aspects.setdefault(self._dialect.aspect(self._draft.node(id), key) or "", []).append(key)
        for aspect, keys in aspects.items():
            before, after = (self._dialect.show(tree, id, keys) for tree in (self._base, self._draft))
            summary = f"{sentence(self._dialect.location(self._draft, id))} now has {in_words(after)}"
            yield self._edit(id, f"props {aspect}", aspect, before, after, summary, partial(self._props_back, id, keys))

    def _remove(self, ids: list[int], tree: Tree) -> None:
        for id in ids:
            for visitor in [each for each in tree.walk(id) if each in self._base] if id in tree else ():
                if tree.parent(visitor) not in self._base:
                    tree.restore(self._base, visitor)
            if id in tree:
                tree.delete(id)

    def _restore(self, ids: list[int], tree: Tree) -> None:
        for id in ids:
            tree.restore(self._base, id)

    def _regroup_back(self, group: set[int], tree: Tree) -> None:
        for id, _ in paragraphs_in(self._base, group):
            if id not in tree:
                tree.restore(self._base, id)
            self._text_back(id, tree)
        self._remove([id for id in group if id not in self._base], tree)

    def _text_back(self, id: int, tree: Tree) -> None:
        tree.update(id, text=self._base.node(id).text)
        tree.put(id, replace(tree.peek(id), kin=self._base.peek(id).kin))
        self._refreeze(id, tree)

    def _props_back(self, id: int, keys: list[str], tree: Tree) -> None:
        tree.set_props(id, {key: self._base.node(id).props.get(key) for key in keys})
        self._refreeze(id, tree)

    def _refreeze(self, id: int, tree: Tree) -> None:
        """A node that is as it was gets its markup back."""
        old, new = self._base.node(id), tree.node(id)
        if (old.props, old.text) == (new.props, new.text):
            tree.put(id, replace(self._base.peek(id), parent=new.parent, kin=new.kin, moves=new.moves))


def _phrases(words: list[tuple[str, str]]) -> str:
    notes: list[str] = []
    for index, (fate, text) in enumerate(words):
        replaced = fate == "inserted" and index > 0 and words[index - 1][0] == "deleted"
        shown = f"“{excerpt(text, 40) or ' '}”"
        if replaced:
            notes[-1:] = [f"“{excerpt(words[index - 1][1], 40) or ' '}” → {shown}"]
        elif fate != "same":
            notes.append(f"{shown} {fate}")
    more = f" and {len(notes) - _NAMED_PHRASES} more" if len(notes) > _NAMED_PHRASES else ""
    return ", ".join(notes[:_NAMED_PHRASES]) + more
