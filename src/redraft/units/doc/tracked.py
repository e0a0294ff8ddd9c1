"""A draft's changes as Word's tracked changes: accepting all gives the draft, and rejecting all gives the base."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.changes import Notice
from redraft.core.order import placed
from redraft.core.richtext import RichText, Span, updated
from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Node, Seed
from redraft.core.tree_delta import Delta
from redraft.core.words import differing, split_words
from redraft.ooxml import fragments
from redraft.units.doc import atoms, blocks, inline, inserting, markup, places, resources, sections, tidying
from redraft.units.doc.dialect import DIALECT

Fate = Literal["ins", "del"] | None
_PROPERTIES = {"table": "tblPr", "row": "trPr", "cell": "tcPr", "section": "sectPr"}
_NOT_IN_CHANGES = ("w:rPr", inline.SECTION, "w:ins", "w:del", "w:cellIns", "w:cellDel")


class _Block(NamedTuple):
    id: int
    fate: Fate


def stories(base: Snapshot, draft: Snapshot, author: str) -> tuple[list[Seed], list[Notice]]:
    delta = Delta(DIALECT, base, draft)
    delta.side.load_all()
    tracker = _Tracker(delta, author or "Redraft")
    seeds = [tracker.story(id) for id in delta.side.children(ROOT)]
    seeds += [delta.base.seed(id) for id in delta.base.children(ROOT) if id in delta.deleted]
    changed = any(new and new["shown"] for _, _, new in base.changes(draft, resources.STYLES))
    trees = ((delta.side if id in delta.side else delta.base, id) for id in delta.changed)
    comments = any(tree.kind(places.story_of(tree, id)) == "comments" for tree, id in trees)
    names = " and ".join(["styles"] * changed + ["comments"] * comments)
    message = f"Word cannot track changes to {names}, so those are in the file as the draft has them."
    return seeds, [Notice("untracked", message)] if names else []


class _Tracker:
    def __init__(self, delta: Delta, author: str) -> None:
        self._delta, self._base, self._draft = delta, delta.base, delta.side
        self._stamp = {"w:author": author, "w:date": inserting.now()}
        ids = delta.changed | {each for id in delta.moved for each in delta.side.walk(id)}
        self._old_atoms, self._kept_atoms = (
            {span.atom for id in ids if id in tree for span in tree.node(id).text or []}
            for tree in (self._base, self._draft)
        )
        self._copied_notes: dict[int, list[Seed]] = {}

    def story(self, id: int) -> Seed:
        """The body goes first, because what is deleted there may need copies of its notes."""
        if self._draft.kind(id) == "comments":
            return self._draft.seed(id)
        node, children = self.seed(_Block(id, None))
        return Seed(node, [*children, *self._copied_notes.get(id, [])])

    def seed(self, block: _Block) -> Seed:
        id, fate = block
        tree = self._base if fate == "del" else self._draft
        children = [_Block(child, fate) for child in tree.children(id)] if fate else list(self._children(id))
        children = [each for each in children if each.fate != "del" or self._base.kind(each.id) != "other"]
        node = tree.peek(id)
        if node.kind == "paragraph":
            node = self._paragraph(block) if fate or id in self._delta.kept else node
        elif node.kind in _PROPERTIES:
            node = self._container(block)
        return Seed(node, self._with_last_mark_kept(children, list(map(self.seed, children))))

    def _children(self, parent: int) -> Iterator[_Block]:
        """What moved is deleted from one place and inserted in the other."""
        old, new = self._base.children(parent), self._draft.children(parent)
        staying = set(new) - (placed(old, new) if old != new else set())
        olds = iter(old)
        waiting: list[_Block] = []
        for id in new:
            if id not in staying:
                waiting.append(_Block(id, "ins"))
                continue
            yield from (_Block(gone, "del") for gone in takewhile(id.__ne__, olds))
            yield from [*waiting, _Block(id, None)]
            waiting = []
        yield from (_Block(gone, "del") for gone in olds)
        yield from waiting

    def _with_last_mark_kept(self, children: Sequence[_Block], seeds: list[Seed]) -> list[Seed]:
        """Word never removes the mark that ends a container or precedes a table, so each mark there tracks the next."""
        run: list[int] = []
        for at in range(len(seeds) + 1):
            kind = seeds[at].node.kind if at < len(seeds) else None
            if kind == "paragraph":
                run.append(at)
            elif kind != "other" and not (kind and _goes_with_neighbour(children, seeds, at)):
                if run and children[run[-1]].fate:
                    self._shift_marks(children, seeds, run)
                run = []
        return seeds

    def _shift_marks(self, children: Sequence[_Block], seeds: list[Seed], run: list[int]) -> None:
        fates = [children[at].fate for at in run]
        if None not in fates and len(set(fates)) == 1:
            return
        first = max((index for index, fate in enumerate(fates) if fate is None), default=0)
        run, fates = run[first:], fates[first:]
        marks: list[str | None] = [*fates[1:], None]
        if fates[0]:
            # With nothing kept before them, the mark between what goes and what comes must go either way.
            marks[fates.index("ins" if fates[0] == "del" else "del") - 1] = "both"
        pairs = zip(run, fates, marks, strict=True)
        if any(mark != fate and sections.ends_section(seeds[at].node) for at, fate, mark in pairs):
            # A section break is its paragraph's mark, and must share its fate.
            return
        accepted: Mapping[str, Any] | None = None
        rejected: Mapping[str, Any] | None = None
        for at, mark in zip(run, marks, strict=True):
            id, fate = children[at]
            accepted = self._draft.node(id).props if fate != "del" else accepted
            rejected = self._base.node(id).props if fate != "ins" else rejected
            node = seeds[at].node if seeds[at].node.raw is None else blocks.thaw(seeds[at].node)
            props = self._paragraph_props(
                rejected if rejected is not None else accepted or {},
                accepted if accepted is not None else rejected or {},
                mark,
            )
            own = {key: node.props.get(key) for key in (markup.ATTRIBUTES, inline.SECTION)}
            seeds[at] = Seed(replace(node, props=updated(props, own), raw=None), seeds[at].children)

    def _mark(self, name: str, content: str = "") -> str:
        return fragments.element(f"w:{name}", {"w:id": markup.token("revision"), **self._stamp}, content)

    def _changed(self, name: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
        """The properties `new`, remembering `old` if they differ."""

        def tracked(props: Mapping[str, Any]) -> str:
            own = {key: value for key, value in props.items() if key not in _NOT_IN_CHANGES and key[-6:] != "Change"}
            own |= {"w:gridSpan": markup.tag("gridSpan", props["span"])} if "span" in props else {}
            return markup.properties(f"w:{name}", own) or f"<w:{name}/>"

        # An element holds one change, so as in Word a second one remembers what the first did.
        change = old.get(key := f"w:{name}Change")
        if tracked(old) != tracked(new):
            change = self._mark(f"{name}Change", fragments.inner(change) if change else tracked(old))
        return updated(new, {key: change})

    def _container(self, block: _Block) -> Node:
        id, fate = block
        tree = self._base if fate == "del" else self._draft
        node = tree.node(id)
        props = node.props
        if fate is None and id in self._base:
            props = self._changed(_PROPERTIES[node.kind], self._base.node(id).props, props)
            if node.kind == "table" and (old := self._grid(id, True)) != self._grid(id, False):
                props["grid"] = markup.tag(
                    "tblGridChange", None, markup.tag("tblGrid", None, old), id=markup.token("revision")
                )
        elif fate and node.kind == "row":
            props = props | {f"w:{fate}": self._mark(fate)}
        elif fate and node.kind == "cell" and node.parent in self._base and node.parent in self._draft:
            props = props | {f"w:cell{fate.title()}": self._mark(f"cell{fate.title()}")}
        return (
            tree.peek(id)
            if props == node.props and id not in self._delta.kept
            else replace(node, props=props, raw=None)
        )

    def _grid(self, table: int, old: bool) -> str:
        tree = self._base if old else self._draft
        return "".join(tree.node(id).props.get("width", "<w:gridCol/>") for id in tree.children(table, "column"))

    def _paragraph(self, block: _Block) -> Node:
        id, fate = block
        old = self._base.node(id) if fate != "ins" else None
        new = self._draft.node(id) if fate != "del" else None
        props = self._paragraph_props((old or new or Node("")).props, (new or old or Node("")).props, fate)
        if fate == "del" and id in self._draft:
            # The copy at its new place has the ids, bookmarks and comments.
            props = updated(props, {markup.ATTRIBUTES: None})
            self._kept_atoms.update(span.atom for span in self._draft.node(id).text or [])
        text = self._text(old.text or [] if old else [], new.text or [] if new else [])
        return Node("paragraph", props, richtext.tidy(text))

    def _paragraph_props(self, old: Mapping[str, Any], new: Mapping[str, Any], fate: str | None) -> dict[str, Any]:
        props = self._changed("pPr", old, new)
        mark = self._changed("rPr", *(markup.properties_of(each.get("w:rPr")) for each in (old, new)))
        mark |= {f"w:{name}": self._mark(name) for name in ("ins", "del") if fate in (name, "both")}
        if inline.SECTION in old and inline.SECTION in new:
            props[inline.SECTION] = self._changed("sectPr", old[inline.SECTION], new[inline.SECTION])
        return updated(props, {"w:rPr": markup.properties("w:rPr", mark) or None})

    def _text(self, old: RichText, new: RichText) -> list[Span]:
        before, after = list(_words(old)), list(_words(new))
        spans: list[Span] = []
        at = new_at = 0
        for start, end, new_start, new_end in [
            *differing(*(list(map(_key, each)) for each in (before, after))),
            (len(before), 0, len(after), 0),
        ]:
            for was, now in zip(before[at:start], after[new_at:new_start], strict=True):
                spans += map(self._reformatted, was, now, strict=False)
            spans += self._wrapped([span for word in before[start:end] for span in word], "del", bool(new))
            spans += self._wrapped([span for word in after[new_start:new_end] for span in word], "ins", True)
            at, new_at = end, new_end
        return self._stamped(richtext.tidy(spans))

    def _reformatted(self, old: Span, new: Span) -> Span:
        return new if old.format == new.format else replace(new, format={**new.format, "was": old.format})

    def _wrapped(self, spans: list[Span], fate: str, survives: bool) -> Iterator[Span]:
        """Only runs can be tracked. Other marks stay if they are the draft's, or if their whole paragraph goes."""
        for span in spans:
            atom = span.atom or ""
            if "<w:comment" in atom:
                yield from [span] * (fate == "ins")
            elif atom.startswith(("<w:del ", "<w:moveFrom ")):
                # Someone else's deletion stays where the base has it, and so comes back there.
                yield from [span] * (fate == "del" or atom not in self._old_atoms)
            elif span.text or _in_run(span):
                own = self._with_own_note(atom) if atom and fate == "del" else span.atom
                yield replace(span, format={**span.format, "fate": fate}, atom=own)
            elif atom.startswith("<m:oMath"):
                yield Span("", span.format, self._mark(fate, atom))
            elif fate == "ins" or not (survives or (atom and atom in self._kept_atoms)):
                yield span

    def _with_own_note(self, atom: str) -> str:
        """A note has one mark, so where that moved, the deleted mark gets a deleted copy of the note."""
        if atom not in self._kept_atoms or not (found := tidying.REFERENCE.search(atom)):
            return atom
        story, new_id = places.story(self._base, f"{found[1]}s"), markup.token(found[1])
        for note in self._base.children(story, found[1]):
            if atoms.note_id(self._base, note) == found[2]:
                copy = Node(found[1], {markup.ATTRIBUTES: {"w:id": new_id}})
                self._copied_notes.setdefault(story, []).append(Seed(copy, self.seed(_Block(note, "del")).children))
        return atom.replace(f'w:id="{found[2]}"', f'w:id="{new_id}"')

    def _stamped(self, spans: list[Span]) -> list[Span]:
        """Gives each stretch its own revision, now that neighbours are joined."""
        stamped = []
        for span in spans:
            format = updated(span.format, {"was": None, "fate": None})
            if "was" in span.format:
                format = self._changed("rPr", span.format["was"], format)
            if "fate" in span.format:
                head = self._mark(span.format["fate"])[:-2] + ">"
                format[inline.WITHIN] = [*format.get(inline.WITHIN, []), head]
            stamped.append(replace(span, format=format))
        return stamped


def _goes_with_neighbour(children: Sequence[_Block], seeds: Sequence[Seed], at: int) -> bool:
    """Whether a table comes or goes together with a paragraph next to it."""
    near = (each for each in (at - 1, at + 1) if 0 <= each < len(seeds) and seeds[each].node.kind == "paragraph")
    return children[at].fate is not None and any(children[each].fate == children[at].fate for each in near)


def _in_run(span: Span) -> bool:
    return (span.atom or "").startswith("<w:r>")


def _words(text: RichText) -> Iterator[list[Span]]:
    """Each word as a span for each of its characters, and each atom alone."""
    characters: list[Span] = []
    for span in [*text, Span("", atom="")]:
        characters += [Span(character, span.format) for character in span.text]
        if span.atom is not None:
            at = 0
            for word in split_words(richtext.plain(characters)):
                yield characters[at : (at := at + len(word))]
            characters = []
            yield [span]


def _key(word: list[Span]) -> tuple[Any, ...]:
    """Word cannot track making text a link, so that counts as other text."""
    return tuple((span.text, span.atom, *span.format.get(inline.WITHIN, ())) for span in word)
