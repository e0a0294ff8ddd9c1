"""Three-way merging of paragraphs' text by word, with their formats and atoms."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from redraft.core.merge import merge_fields
from redraft.core.order import merge_order, placed
from redraft.core.richtext import Format, Span
from redraft.core.stream import MARKS, Paragraphs, Stream, is_mark, paragraphs_of
from redraft.core.words import Hunk, unspaced_clauses, word_hunks

Side = Literal["trunk", "draft"]
_OTHER: dict[Side, Side] = {"trunk": "draft", "draft": "trunk"}
_ONLY_BREAKS = re.compile(f" *[{MARKS}][ {MARKS}]*").fullmatch


@dataclass(eq=False)
class _Edit:
    """`exact` has only the characters that differ, and `words` whole words. A mere split or join has no `claim`."""

    side: Side
    exact: Hunk
    words: Hunk
    new: str
    claim: tuple[int, int] | None


class _Piece(NamedTuple):
    """In place of the base's `start:end`, a side's `new_start:new_end`, after a space if `spaced`."""

    start: int
    end: int
    side: Side
    new_start: int
    new_end: int
    spaced: bool = False


class FormatClash(NamedTuple):
    key: str
    base: Any
    trunk: Any
    draft: Any


class TextMerge:
    """`clashes` are the stretches that both sides rewrote. If `tangled`, only one side's whole text can be taken."""

    def __init__(self, base: Paragraphs, trunk: Paragraphs, draft: Paragraphs) -> None:
        numbers: dict[int, int] = {}
        self._base = Stream(base, numbers)
        self._sides: dict[Side, Stream] = {"trunk": Stream(trunk, numbers), "draft": Stream(draft, numbers)}
        self._clauses = unspaced_clauses(self._base.text)
        self._all = {side: list(self._find_edits(side)) for side in self._sides}
        theirs = {(edit.exact[:2], edit.new) for edit in self._all["trunk"]}
        self._twins = {edit.exact[:2]: edit for edit in self._all["draft"] if (edit.exact[:2], edit.new) in theirs}
        self._edits = [edit for edits in self._all.values() for edit in edits if edit not in self._twins.values()]
        self.clashes = _groups(self._edits, _clash)
        self.agreed = bool(self._twins)
        self.format_clashes: list[FormatClash] = []
        self.tangled = self._atoms_clash() or self.result("trunk") is None or self.result("draft") is None

    def excerpts(self) -> tuple[str, str, str]:
        """The first clash as base, trunk and draft have it."""
        claims = [edit.claim or edit.words[:2] for edit in self.clashes[0]]
        start, end = min(start for start, _ in claims), max(end for _, end in claims)
        trunk, draft = (self._sides[side].readable(*self._span_in(side, start, end)) for side in self._sides)
        return self._base.readable(start, end), trunk, draft

    def result(self, take: Side | Literal["both"], formats: Side = "trunk") -> list[tuple[int, list[Span]]] | None:
        """Every edit that does not clash, and the chosen ones that do. It also fills `format_clashes`."""
        self.format_clashes = []
        pieces = self._both_pieces() if take == "both" else self._pieces_without(_OTHER[take])
        kept = {side: self._kept(side) for side in self._sides}
        items: list[int | Span] = []
        # Where each offset of a side lands in the result, for placing that side's atoms.
        landed: dict[Side, dict[int, int]] = {"trunk": {}, "draft": {}}
        at = 0
        for piece in [*pieces, _Piece(len(self._base.text), 0, "trunk", 0, 0)]:
            for index in range(at, piece.start):
                for side in self._sides:
                    if (offset := kept[side][index]) is not None:
                        landed[side][offset] = len(items)
                format = self._merged_format(index, kept, formats)
                items.append(self._base.ids.get(index) or Span(self._base.text[index], format))
            stream = self._sides[piece.side]
            if piece.spaced:
                items.append(Span(" ", stream.formats[piece.new_start]))
            for offset in range(piece.new_start, piece.new_end):
                landed[piece.side][offset] = len(items)
                format = self._new_format(piece, offset, kept, formats)
                items.append(stream.ids.get(offset) or Span(stream.text[offset], format))
            at = max(at, piece.start, piece.end)
        return paragraphs_of(self._with_atoms(items, landed))

    def _find_edits(self, side: Side) -> Iterator[_Edit]:
        old, new = self._base.text, self._sides[side].text
        for words in word_hunks(old, new):
            exact = words.trimmed(old, new)
            added = new[exact.new_start : exact.new_end]
            new_paragraph = exact.start == exact.end and is_mark(added[:1]) and self._ends_paragraph(exact.end)
            unclaimed = new_paragraph or _ONLY_BREAKS(old[exact.start : exact.end] + added)
            yield _Edit(side, exact, words, added, None if unclaimed else self._claim(words))

    def _ends_paragraph(self, offset: int) -> bool:
        return offset == len(self._base.text) or offset in self._base.ids

    def _claim(self, words: Hunk) -> tuple[int, int]:
        touched = [span for span in self._clauses if span[0] <= words.end and words.start <= span[1]]
        return min([words.start, *(start for start, _ in touched)]), max([words.end, *(end for _, end in touched)])

    def _atoms_clash(self) -> bool:
        """Whether both sides took out one atom, and put different ones in: they may have replaced it."""
        base, trunk, draft = (stream.atoms.keys() for stream in (self._base, *self._sides.values()))
        return bool(base - trunk - draft) and trunk - base != draft - base

    def _pieces_without(self, loser: Side) -> list[_Piece]:
        dropped = {edit for group in self.clashes for edit in group if edit.side == loser}
        return self._in_order([_piece(edit) for edit in self._edits if edit not in dropped])

    def _both_pieces(self) -> list[_Piece]:
        groups = _groups(self._edits, _same_word)
        grouped = {edit for group in groups for edit in group}
        pieces = [_piece(edit) for edit in self._edits if edit not in grouped]
        for group in groups:
            start, end = min(edit.words.start for edit in group), max(edit.words.end for edit in group)
            first, second = (self._span_in(side, start, end, group) for side in self._sides)
            texts = self._sides["trunk"].text[slice(*first)], self._sides["draft"].text[slice(*second)]
            spaced = texts[0][-1:].isalnum() and texts[1][:1].isalnum()
            pieces += [_Piece(start, end, "trunk", *first), _Piece(start, end, "draft", *second, spaced)]
        return self._in_order(pieces)

    def _in_order(self, pieces: list[_Piece]) -> list[_Piece]:
        def order(piece: _Piece) -> tuple[int, int, bool, bool]:
            # Words typed at the end of a paragraph stay in it, ahead of a new paragraph.
            opens = piece.start == piece.end and piece.new_start in self._sides[piece.side].ids
            return piece.start, piece.end, opens, piece.side == "draft"

        return sorted(pieces, key=order)

    def _span_in(self, side: Side, start: int, end: int, among: list[_Edit] | None = None) -> tuple[int, int]:
        """What a stretch of the base became on one side. Insertions at its ends count only if they are `among`."""

        def growth(edit: _Edit) -> int:
            return len(edit.new) - (edit.exact.end - edit.exact.start)

        inside = [e for e in self._all[side] if start <= e.exact.start and e.exact.end <= end]
        inside = [e for e in inside if among is None or e in among or (start < e.exact.end and e.exact.start < end)]
        shift = sum(growth(edit) for edit in self._all[side] if edit.exact.end <= start and edit not in inside)
        return start + shift, end + shift + sum(map(growth, inside))

    def _kept(self, side: Side) -> list[int | None]:
        """For each character of the base, its offset on one side."""
        offsets: list[int | None] = []
        at = 0
        for start, end, new_start, new_end in (edit.exact for edit in self._all[side]):
            offsets += [*range(at, new_start), *[None] * (end - start)]
            at = new_end
        return [*offsets, *range(at, len(self._sides[side].text))]

    def _format_on(self, side: Side, index: int, kept: dict[Side, list[int | None]]) -> Format:
        offset = kept[side][index]
        return self._base.formats[index] if offset is None else self._sides[side].formats[offset]

    def _merged_format(self, index: int, kept: dict[Side, list[int | None]], winner: Side) -> Format:
        trunk, draft = (self._format_on(side, index, kept) for side in self._sides)
        return self._combine(self._base.formats[index], trunk, draft, winner)

    def _new_format(self, piece: _Piece, offset: int, kept: dict[Side, list[int | None]], winner: Side) -> Format:
        """New words take on what the other side did to the format of the words that they replace or lie between."""
        own = self._sides[piece.side].formats[offset]
        near = [piece.start] if piece.end > piece.start else [piece.start - 1, piece.start]
        near = [index for index in near if 0 <= index < len(self._base.text) and index not in self._base.ids]
        if (twin := self._twins.get(piece[:2])) and len(twin.new) == piece.new_end - piece.new_start:
            theirs = self._sides["draft"].formats[twin.exact.new_start + offset - piece.new_start]
            return self._combine(self._base.formats[near[0]] if near else {}, own, theirs, winner)
        pairs = [(self._base.formats[index], self._format_on(_OTHER[piece.side], index, kept)) for index in near]
        if not pairs or pairs[0] != pairs[-1] or pairs[0][0] == pairs[0][1]:
            return own
        merged: Format = merge_fields(*pairs[0], own, lambda path, base, other, own: own)
        return merged

    def _combine(self, base: Format, trunk: Format, draft: Format, winner: Side) -> Format:
        if draft in (base, trunk):
            return trunk
        merged: Format = merge_fields(base, trunk, draft, partial(self._format_clash, winner))
        return merged

    def _format_clash(self, winner: Side, path: tuple[Any, ...], base: Any, trunk: Any, draft: Any) -> Any:
        if (clash := FormatClash(path[0], base, trunk, draft)) not in self.format_clashes:
            self.format_clashes.append(clash)
        return trunk if winner == "trunk" else draft

    def _with_atoms(self, items: list[int | Span], landed: dict[Side, dict[int, int]]) -> Iterator[int | Span]:
        base, trunk, draft = (list(stream.atoms) for stream in (self._base, *self._sides.values()))
        members = {*trunk, *draft} - (set(base) - {*trunk}.intersection(draft))
        at = 0
        for key in merge_order(base, [(trunk, placed(base, trunk)), (draft, placed(base, draft))], members):
            found = {side: stream.atoms[key] for side, stream in self._sides.items() if key in stream.atoms}
            # A side that typed beside an atom knows which side of it the words went.
            side = max(found, key=lambda side: self._typed_at(side, found[side][0]))
            offset, span = found[side]
            if key in self._base.atoms:
                span = next((each for _, each in found.values() if each != self._base.atoms[key][1]), span)
            position = max(at, _landing(landed[side], offset, span.closes, self._sides[side], len(items)))
            yield from items[at:position]
            yield span
            at = position
        yield from items[at:]

    def _typed_at(self, side: Side, offset: int) -> bool:
        return any(edit.exact.new_start <= offset <= edit.exact.new_end for edit in self._all[side])


def _landing(landed: dict[int, int], offset: int, closes: bool, stream: Stream, size: int) -> int:
    """An atom keeps to the character that it closes or opens. If that was replaced, it takes in the new words."""
    after = next((landed[each] for each in range(offset, len(stream.text)) if each in landed), size)
    before = next((landed[each] + 1 for each in range(offset - 1, -1, -1) if each in landed), min(1, size))
    if closes:
        return before if offset - 1 in landed else after
    return after if offset in landed and offset not in stream.ids else before


def _piece(edit: _Edit) -> _Piece:
    return _Piece(edit.exact.start, edit.exact.end, edit.side, edit.exact.new_start, edit.exact.new_end)


def _overlap(one: Hunk, other: Hunk) -> bool:
    return one.start < other.end and other.start < one.end


def _clash(one: _Edit, other: _Edit) -> bool:
    if _overlap(one.exact, other.exact):
        return True
    if one.claim and other.claim:
        return one.claim[0] <= other.claim[1] and other.claim[0] <= one.claim[1]
    return one.exact[:2] == other.exact[:2] and bool(_ONLY_BREAKS(one.new) and _ONLY_BREAKS(other.new))


def _same_word(one: _Edit, other: _Edit) -> bool:
    """Whether applying both to the letter would make a word, or a number, that nobody wrote."""
    typing = all(edit.exact.start == edit.exact.end and not edit.new[:1].isnumeric() for edit in (one, other))
    return _overlap(one.exact, other.exact) or bool(
        one.claim and other.claim and _overlap(one.words, other.words) and not typing
    )


def _groups(edits: list[_Edit], linked: Callable[[_Edit, _Edit], bool]) -> list[list[_Edit]]:
    """The sets of two or more edits that are linked across the sides."""
    groups: list[list[_Edit]] = []
    for edit in edits:
        near = [g for g in groups if any(other.side != edit.side and linked(edit, other) for other in g)]
        groups = [group for group in groups if group not in near] + [[edit, *(e for group in near for e in group)]]
    return sorted((group for group in groups if len(group) > 1), key=lambda group: group[0].exact.start)
