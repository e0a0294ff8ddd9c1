"""Two files that were edited apart give their new slides and shapes the same numbers. The draft's get others."""

import re
from typing import Any

from msgspec.structs import replace

from redraft.core.richtext import Span
from redraft.units.slide.deck import ANIMATED, NUMBER, SHAPES, fresh_number
from redraft.units.slide.geometry import ENDS
from redraft.units.slide.merging.outcome import Outcome


def settle(outcome: Outcome) -> None:
    merged, trunk = outcome.merged, outcome.sides["trunk"]
    # What trunk deleted is back if a conflict was decided so.
    changed = sorted(outcome.changes["trunk"].keys() | outcome.changes["draft"].keys())
    nodes = ((id, outcome.changes["draft"].get(id) or outcome.changes["trunk"][id]) for id in changed)
    arrivals = [id for id, (old, new) in nodes if not (old and new) and id in merged and id not in trunk]
    for slide in (id for id in arrivals if merged.kind(id) == "slide"):
        if (holder := trunk.slide_numbered(merged.props(slide)["_number"])) and holder in merged:
            _renumber_slide(outcome, slide)
    taken: dict[int, set[str | None]] = {}
    for shape in (id for id in arrivals if merged.kind(id) in SHAPES):
        if (slide := merged.slide_of(shape)) not in taken:
            taken[slide] = {merged.props(each).get(NUMBER) for each in merged.all_shapes(slide) if each in trunk}
        if merged.props(shape).get(NUMBER, "") in taken[slide]:
            _renumber_shape(outcome, shape)


def _renumber_slide(outcome: Outcome, slide: int) -> None:
    merged, number = outcome.merged, fresh_number(slide)
    old, new = (f'r:id="slide:{each}"' for each in (merged.props(slide)["_number"], number))
    merged.set_props(slide, {"_number": number})

    def relinked(values: dict[str, Any]) -> dict[str, Any]:
        return {key: value.replace(old, new) if isinstance(value, str) else value for key, value in values.items()}

    for id, (_, node) in outcome.changes["draft"].items():
        if old in repr(node) and id in merged:
            spans: list[Span] | None = merged.node(id).text
            text = spans and [replace(span, format=relinked(span.format)) for span in spans]
            merged.update(id, props=relinked(merged.props(id)), text=text)


def _renumber_shape(outcome: Outcome, shape: int) -> None:
    merged, draft = outcome.merged, outcome.sides["draft"]
    slide, old, new = merged.slide_of(shape), merged.props(shape)[NUMBER], str(fresh_number(shape))
    merged.set_props(shape, {NUMBER: new})
    if (
        (counted := merged.props(slide).get(ANIMATED))
        and slide in draft
        and counted == draft.props(slide).get(ANIMATED)
    ):
        merged.set_props(slide, {ANIMATED: [[new if number == old else number, texts] for number, texts in counted]})
    mention = re.compile(rf'(<a:(?:stCxn|endCxn)[^>]* id="| spid="){re.escape(old)}(?=")')
    for id in (each for each in (slide, *merged.all_shapes(slide)) if each in draft):
        for key in ("timing", *(f"nv/kind/{end}" for end in ENDS)):
            if (markup := merged.props(id).get(key)) and markup == draft.props(id).get(key):
                merged.set_props(id, {key: mention.sub(rf"\g<1>{new}", markup)})
