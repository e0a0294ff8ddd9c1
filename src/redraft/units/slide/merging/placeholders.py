"""Both sides put something into one placeholder of a slide."""

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.text_merge import Side
from redraft.core.tree import Seed
from redraft.core.tree_conflicts import quoted
from redraft.units.slide import arranging
from redraft.units.slide.deck import NAME, NUMBER, PLACEHOLDER, Deck, seeds_digest
from redraft.units.slide.dialect import DIALECT, location
from redraft.units.slide.merging.outcome import Outcome
from redraft.units.slide.origin import Slot


def settle(outcome: Outcome) -> None:
    merged, theirs, ours = outcome.merged, _claims(outcome, "trunk"), _claims(outcome, "draft")
    for spot in sorted(theirs.keys() & ours.keys()):
        if (trunk := theirs[spot]) == (draft := ours[spot]):
            continue
        if _is_unused(merged, draft):
            arranging.delete_shape(merged, draft)
        elif _is_unused(merged, trunk):
            merged.move(draft, merged.parent(trunk), merged.index(trunk))
            arranging.delete_shape(merged, trunk)
        elif _content(merged, trunk) == _content(merged, draft):
            outcome.arbiter.agree(location(merged, trunk))
            arranging.delete_shape(merged, draft)
        else:
            values = [DIALECT.content(merged, each) or merged.name(each) for each in (trunk, draft)]
            message = f"Trunk and this draft filled the same placeholder of slide {merged.page(trunk)}: "
            message += f"trunk with the {merged.kind(trunk)} {quoted(values[0])}, "
            message += f"and this draft with the {merged.kind(draft)} {quoted(values[1])}."
            take = outcome.ask(trunk, "placeholder", message, [None, *values], ("draft", "trunk", "both"))
            if take != "both":
                arranging.delete_shape(merged, trunk if take == "draft" else draft)


def _claims(outcome: Outcome, side: Side) -> dict[tuple[int, str], int]:
    """(slide, its layout's mark) -> the shape that a side put there. Unused ones of a layout that lost are dropped."""
    merged, own, claims = outcome.merged, outcome.sides[side], {}
    for id, (old, new) in outcome.changes[side].items():
        mark = new and new.props.get(PLACEHOLDER)
        if not mark or (old and old.props.get(PLACEHOLDER) == mark) or id not in merged:
            continue
        if (slide := merged.parent(id)) not in outcome.base or slide not in own:
            continue
        if not old and own.layout(slide) != merged.layout(slide) and _is_unused(merged, id):
            arranging.delete_shape(merged, id)
        elif (slot := _own_slot(merged, id)) and [_own_slot(own, each) for each in own.shapes(slide)].count(slot) == 1:
            claims[slide, slot.mark] = id
    return claims


def _own_slot(deck: Deck, shape: int) -> Slot | None:
    """Not one that it merely takes its look from."""
    slot, mark = deck.slot(shape), deck.placeholder(shape)
    return slot if slot and mark and slot.index == mark[1] else None


def _is_unused(deck: Deck, shape: int) -> bool:
    return deck.is_empty_placeholder(shape) and not any(key.startswith("spPr/") for key in deck.props(shape))


def _content(deck: Deck, shape: int) -> str:
    node, children = deck.seed(shape)
    return seeds_digest(Seed(replace(node, props=richtext.updated(node.props, {NAME: None, NUMBER: None})), children))
