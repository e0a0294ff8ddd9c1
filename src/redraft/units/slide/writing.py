"""Edits to the paragraphs of a shape, a table cell or the notes."""

lazy from rapidfuzz.fuzz import ratio

from redraft.core import richtext
from redraft.core.richtext import Span
from redraft.core.tree import Node
from redraft.core.words import differing
from redraft.units.slide.deck import Deck
from redraft.units.slide.flat import Props
from redraft.units.slide.paragraphs import end_mark, inherit, resting_format


def split_lines(text: object) -> list[str]:
    """A paragraph to each line. A vertical tab breaks a line inside its paragraph."""
    pieces = text.split("\v") if isinstance(text, str) else [text]
    lines = "\v".join(map(richtext.checked_text, pieces)).split("\n")
    return [line.replace("\v", "\n") for line in lines]


def paragraph_like(model: Node | None, text: str) -> Node:
    if model is None:
        return Node("paragraph", text=richtext.tidy([Span(text)]))
    format = resting_format(model)
    props = model.props | ({"endParaRPr": end_mark(format)} if format and not text else {})
    return Node("paragraph", props, richtext.tidy([Span(text, format)]))


def set_text(deck: Deck, holder: int, text: object) -> None:
    """Paragraphs that stay keep their ids and formats, and new ones look like their neighbours."""
    olds, lines = deck.children(holder, "paragraph"), split_lines(text)
    for start, end, new_start, new_end in reversed(differing([deck.peek(each).plain for each in olds], lines)):
        wanted = lines[new_start:new_end]
        own = _likeliest(deck, _regrouped(deck, olds[start:end], wanted), wanted)
        for index, line in enumerate(wanted):
            if (paragraph := own[index]) is not None:
                set_paragraph_text(deck, paragraph, line)
                continue
            near = [each for each in (*reversed(own[:index]), *own[index:]) if each] or olds[max(start - 1, 0) :][:1]
            model = deck.node(near[0]) if near else None
            own[index] = deck.add(holder, paragraph_like(model, line), start + index)


def set_paragraph_text(deck: Deck, paragraph: int, text: str) -> None:
    node = deck.node(paragraph)
    if not node.plain:
        deck.update(paragraph, text=[*(node.text or ()), Span(text, resting_format(node))])
        return
    # An emptied paragraph remembers how its text looked.
    props = node.props if text else {**node.props, "endParaRPr": end_mark(resting_format(node))}
    deck.update(paragraph, props=props, text=richtext.set_text(node.text or [], text, inherit))


def replace_text(deck: Deck, top: int, old: str, new: str) -> int:
    """In every paragraph under `top`. Returns how many there were."""
    old, new, total = richtext.checked_text(old), richtext.checked_text(new), 0
    for paragraph in (each for each in deck.walk(top) if deck.kind(each) == "paragraph"):
        if old in deck.peek(paragraph).plain:
            text, count = richtext.replace(deck.node(paragraph).text or [], old, new, inherit)
            deck.update(paragraph, text=text)
            total += count
    return total


def restyle(deck: Deck, paragraph: int, changes: Props, start: int = 0, end: int | None = None) -> None:
    node = deck.node(paragraph)
    if node.plain:
        end = len(node.plain) if end is None else end
        deck.update(
            paragraph, text=richtext.restyle(node.text or [], start, end, lambda old: richtext.updated(old, changes))
        )
    elif changes:
        deck.set_props(paragraph, {"endParaRPr": end_mark(richtext.updated(resting_format(node), changes))})


def _regrouped(deck: Deck, own: list[int], wanted: list[str]) -> list[int]:
    """Takes a pressed Enter or Backspace as a split or a join, which other people's edits can follow."""
    if (
        not own
        or not all(wanted)
        or len(own) == len(wanted)
        or "".join(deck.peek(each).plain for each in own) != "".join(wanted)
    ):
        return own
    first = own[0]
    for other in own[1:]:
        deck.join(first, other)
    pieces = [first]
    for line in wanted[:-1]:
        pieces.append(deck.split(pieces[-1], len(line)))
    return pieces


def _likeliest(deck: Deck, own: list[int], wanted: list[str]) -> list[int | None]:
    """The paragraph that becomes each line, in order. Those that become none are deleted."""
    chosen: list[int | None] = []
    left = list(own)
    for index, line in enumerate(wanted):
        spare = len(left) - (len(wanted) - index)
        texts = [deck.peek(each).plain for each in left[: max(spare, 0) + 1]]
        later = wanted[index + 1 : index + 1 - spare] if spare < 0 else []
        if not left or any(ratio(texts[0], other) > max(50, ratio(texts[0], line)) for other in later):
            chosen.append(None)
            continue
        scores = [max(50, ratio(text, line)) for text in texts]
        best = scores.index(max(scores))
        chosen.append(left[best])
        left = left[best + 1 :]
    for paragraph in set(own).difference(chosen):
        deck.delete(paragraph)
    return chosen
