"""The questions that a tree merge puts to a person, in their words."""

from collections.abc import Collection
from typing import Any

from redraft.core.changes import Notice
from redraft.core.dialect import Dialect
from redraft.core.merge import Arbiter, Conflict, Resolution, Take
from redraft.core.richtext import plain
from redraft.core.stream import Paragraphs
from redraft.core.text_merge import FormatClash, Side
from redraft.core.tree import ROOT, Tree
from redraft.core.words import excerpt

_WHO = {"trunk": "trunk", "draft": "this draft"}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_words(value: Any) -> str:
    """A JSON value as part of a sentence."""
    if isinstance(value, dict):
        return ", ".join(f"{key.replace('_', ' ')} {in_words(each)}" for key, each in value.items()) or "not set"
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return f"{value:g}"
    return "not set" if value is None else excerpt(str(value))


def quoted(text: str, length: int = 60) -> str:
    return f"“{excerpt(text.replace(chr(10), ' ¶ '), length)}”" if text.strip() else "nothing"


class Questions:
    """Each method notes one conflict, and returns what was decided."""

    def __init__(self, dialect: Dialect, arbiter: Arbiter, base: Tree, trunk: Tree, draft: Tree) -> None:
        self._dialect, self._arbiter = dialect, arbiter
        self._trees = base, trunk, draft

    def location(self, id: int) -> str:
        return self._dialect.location(self._home(id), id)

    def text(
        self, texts: list[Paragraphs], excerpts: tuple[str, str, str] | None, choices: tuple[Take, ...]
    ) -> Resolution:
        ids = [id for paragraphs in texts for id, _ in paragraphs]
        values = ["\n".join(plain(spans) for _, spans in paragraphs) if paragraphs else None for paragraphs in texts]
        was, trunk, draft = (quoted(text or "") for text in excerpts or values)
        message = f"Where {self.location(ids[0])} had {was}, trunk now has {trunk} and this draft has {draft}."
        if values[1] == values[2]:
            message = f"Trunk and this draft changed the same picture, field or break in {self.location(ids[0])}."
        kind = "text" if "both" in choices else "paragraph"
        # What the texts do not show is in the key, so that a decision lapses when that changes.
        unseen = None if excerpts else [[spans for _, spans in paragraphs] for paragraphs in texts]
        return self._ask(ids[0], (kind, unseen), kind, message, values, choices)

    def character_format(self, id: int, clashes: list[FormatClash]) -> Side:
        formats = [{clash.key: clash[index] for clash in clashes} for index in (1, 2, 3)]
        values = [self._dialect.show_format(tree, format) for tree, format in zip(self._trees, formats, strict=True)]
        message = f"Trunk and this draft formatted the same words of {self.location(id)} differently: "
        message += f"{in_words(values[1])} on trunk, {in_words(values[2])} here."
        return _side(self._ask(id, ("characters", clashes), "format", message, values))

    def properties(self, id: int, aspect: str, keys: Collection[str]) -> Side:
        values = [self._dialect.show(tree, id, keys) if id in tree else None for tree in self._trees]
        stored = [[tree.node(id).props.get(key) for key in keys] for tree in self._trees[1:]]
        message = f"{sentence(self.location(id))} had {in_words(values[0])}. "
        message += f"Trunk made it {in_words(values[1])}, and this draft {in_words(values[2])}."
        return _side(self._ask(id, (aspect, repr(stored)), aspect, message, values))

    def deletion(
        self,
        id: int,
        deleter: Side,
        edits: Collection[int],
        followers: Collection[int] = (),
        referrer: int | None = None,
    ) -> Side:
        """`followers` go with it, though they lie elsewhere. With a `referrer`, the other side only refers to it."""
        editor: Side = "draft" if deleter == "trunk" else "trunk"
        kept = self._trees[2 if deleter == "trunk" else 1]
        values = [self._content(tree, id, followers) if id in tree else None for tree in self._trees]
        message = f"{sentence(_WHO[deleter])} deleted {self._dialect.location(self._trees[0], id)}"
        message += f" ({quoted(values[0])})" if isinstance(values[0], str) and values[0].strip() else ""
        deed = f"now refers to it in {self._dialect.location(kept, referrer)}" if referrer else "changed it"
        message += f", but {_WHO[editor]} {deed}."
        unseen = repr([(each, kept.node(each).props, kept.node(each).text) for each in sorted(edits)])
        return _side(self._ask(id, ("deleted", unseen), "deleted", message, values))

    def emptied(self, table: int, kind: str) -> Side:
        values = [self._dialect.content(tree, table) for tree in self._trees]
        message = (
            f"Between them, trunk and this draft deleted every {kind} of {self.location(table)}. Choose whose stay."
        )
        return _side(self._ask(table, ("emptied", kind), "deleted", message, values))

    def unmerged(self, merged: Tree, cell: int) -> None:
        message = f"{sentence(self._dialect.location(merged, cell))} covers fewer columns than one side made it, "
        message += "because the other side has a cell of its own there."
        self._arbiter.warn(Notice("cell-unmerged", message, self._dialect.place(merged, cell)))

    def move(self, id: int) -> Side:
        values = [self._dialect.location(tree, id) if id in tree else None for tree in self._trees]
        message = f"Both sides moved {values[0]}: on trunk it is now {values[1]}, and in this draft {values[2]}."
        return _side(self._ask(id, "moved", "moved", message, values))

    def cycle(self, id: int) -> None:
        parents = [tree.parent(id) if id in tree else ROOT for tree in self._trees]
        values = [None if parent == ROOT else self.location(parent) for parent in parents]
        message = f"This draft moved {self.location(id)} into {values[2]}, which trunk has moved into it."
        self._ask(id, "cycle", "moved", message, values, ("trunk",))

    def record(self, key: object, name: str, versions: list[str | None]) -> Side:
        message = f"Trunk and this draft both changed {name}."
        base, trunk, draft = versions
        conflict = Conflict(kind="part", location=name, message=message, base=base, trunk=trunk, draft=draft)
        return _side(self._arbiter.decide(key, conflict))

    def _content(self, tree: Tree, id: int, followers: Collection[int]) -> Any:
        content = self._dialect.content(tree, id)
        if not isinstance(content, str):
            return content
        texts = ((each, tree.plain(each).strip()) for each in followers if each in tree)
        return content + "".join(
            f"\n{sentence(self._dialect.location(tree, each))}: {text}" for each, text in texts if text not in content
        )

    def _home(self, id: int) -> Tree:
        return next(tree for tree in (*self._trees[1:], self._trees[0]) if id in tree)

    def _ask(
        self,
        id: int,
        key: object,
        kind: str,
        message: str,
        values: list[Any],
        choices: tuple[Take, ...] = ("draft", "trunk"),
    ) -> Resolution:
        base, trunk, draft = values
        conflict = Conflict(
            kind=kind, location=self.location(id), message=message, base=base, trunk=trunk, draft=draft, choices=choices
        )
        conflict.place = self._dialect.place(self._home(id), id)
        return self._arbiter.decide((id, key), conflict)


def _side(resolution: Resolution) -> Side:
    return "draft" if resolution.take == "draft" else "trunk"
