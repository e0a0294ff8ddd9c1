"""Animations follow their paragraphs. Those of what is gone are taken out, or PowerPoint would offer a repair."""

from collections.abc import Mapping

from redraft.core.words import differing
from redraft.ooxml import fragments, xml
from redraft.units.slide.deck import ANIMATED, MISSING, NUMBER, Deck, numbers_in
from redraft.units.slide.flat import Props, flatten, fold, under, whole

# Timing that comes with a fallback lies where such a transition would.
_KEYS = ("timing", "transition")
Positions = list[int | None]
"""Where each paragraph that the timing counts is now. None is for one that is gone."""


def with_current_timing(deck: Deck, slide: int) -> Props:
    """A slide's properties."""
    props = deck.props(slide)
    timed = {key: props[key] for key in _KEYS if " spid=" in props.get(key, "")}
    if not timed:
        return props
    root = xml.parse(fold("p:sld", under(props, "@xmlns") | timed))
    before, shapes = fragments.canonical(root), _paragraph_positions(deck, slide)
    named = [each for each in root.iter("{*}*") if each.get("spid", "").isdigit()]
    named = [each for each in named if each.get("spid") not in props.get(MISSING, ())]
    if stale := [each for each in named if not _follow(each, shapes)]:
        _prune(root, stale)
    if (after := fragments.canonical(root)) == before:
        return props
    current = {key: value for key, value in flatten(after).items() if key in timed}
    return {key: value for key, value in props.items() if key not in timed} | current


def _paragraph_positions(deck: Deck, slide: int) -> dict[str, Positions]:
    """For each shape's number."""
    counted, found = dict(deck.props(slide).get(ANIMATED, ())), dict[str, Positions]()
    for shape in deck.all_shapes(slide):
        number = deck.props(shape).get(NUMBER, "")
        found |= {each: [] for each in (number, *numbers_in(deck.props(shape).get("_markup", "")))}
        was, now = counted.get(number, []), [deck.peek(each).plain for each in deck.children(shape, "paragraph")]
        positions, new_at = found[number], 0
        for start, end, new_start, new_end in [*differing(was, now), (len(was),) * 2 + (len(now),) * 2] if was else ():
            reworded = min(end - start, new_end - new_start)
            positions += [*range(new_at, new_start + reworded), *[None] * (end - start - reworded)]
            new_at = new_end
    return found


def _follow(target: xml.Element, shapes: Mapping[str, Positions]) -> bool:
    """Points it at its paragraphs as they are now, and says whether anything of it is left."""
    if (positions := shapes.get(target.get("spid", ""))) is None:
        return False
    for span in target.iter("{*}pRg"):
        start, end = whole(span.get("st")), whole(span.get("end"))
        if (now := positions[start : end + 1]) and now != list(range(start, start + len(now))):
            if not (left := [each for each in now if each is not None]):
                return False
            span.attrib.update({"st": str(left[0]), "end": str(left[-1])})
    return True


def _prune(root: xml.Element, stale: list[xml.Element]) -> None:
    for element in stale:
        holders = (each for each in element.iterancestors() if xml.local_name(each) in ("par", "seq", "audio", "video"))
        _remove(element if xml.local_name(element).startswith("bld") else next(holders, element))
    animated = {each.get("spid") for each in root.iter("{*}spTgt")}
    for build in list(root.iterfind(".//{*}timing/{*}bldLst/*")):
        if build.get("spid") not in animated:
            _remove(build)
    for timing in list(root.iter("{*}timing")):
        if timing.find("{*}tnLst") is None:
            _remove(timing)


def _remove(element: xml.Element) -> None:
    """With the steps of the timeline that held nothing else."""
    if (parent := element.getparent()) is None:
        return
    parent.remove(element)
    if len(parent) or not xml.local_name(parent).endswith("Lst"):
        return
    step = next(parent.iterancestors("{*}par", "{*}seq"), None) if xml.local_name(parent) == "childTnLst" else None
    _remove(parent if step is None else step)
