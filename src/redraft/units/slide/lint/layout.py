"""Text that is not where it can be read: off the page, out of its box, or under something else."""

from collections.abc import Iterator
from itertools import combinations

from redraft.render.scene import Rect
from redraft.units.protocol import Finding
from redraft.units.slide.contrast import contrast
from redraft.units.slide.geometry import middle, overhang, union
from redraft.units.slide.lint.stage import Stage, Text, bounds_on_slide, shared_area

_SLACK = 2
"""Points by which ink may cross an edge unnoticed."""
_GLYPHS_THAT_SHOW = 2


def off_page(stage: Stage) -> Iterator[Finding]:
    for text in stage.texts:
        distance, side = overhang(text.bounds, stage.page)
        if distance > _SLACK and text.shape not in stage.animated:
            lost = sum(overhang(glyph, stage.page)[0] > _SLACK for glyph in text.glyphs)
            message = f"“{text.words}” runs {distance:.0f} pt off the {side} of the slide."
            fix = f"Move it {distance + 12:.0f} pt inward, shorten the text or make it smaller."
            yield stage.finding(
                "text-off-page", text.shape, message, text.bounds, fix, overflow=distance, side=side, characters=lost
            )


def escapes(stage: Stage) -> Iterator[Finding]:
    for text in stage.texts:
        if stage.deck.kind(text.shape or 0) != "shape":
            continue
        for ink, box, slack, what in _containers(stage, text):
            distance, side = overhang(ink, box)
            if distance > slack:
                message = f"“{text.words}” reaches {distance:.0f} pt past the {side} of {what}."
                more = "wider" if side in ("left", "right") else "taller"
                grow = sum(max(0, each) for each in _excess(ink, box, more == "wider")) + 8
                fix = f"Make {what} {grow:.0f} pt {more}, shorten the text or make it smaller."
                yield stage.finding(
                    "text-escapes-container", text.shape, message, text.bounds, fix, overflow=distance, side=side
                )
                break


def overlaps(stage: Stage) -> Iterator[Finding]:
    for under, top in combinations(stage.all_texts, 2):
        if not top.shape or not under.bounds.meets(top.bounds) or {under.shape, top.shape} & stage.animated:
            continue
        near = [glyph for glyph in under.glyphs if glyph.meets(top.bounds)]
        near = [glyph for glyph in near if stage.cover(glyph, range(under.layer + 1, top.layer)) is None]
        hit = [
            glyph for glyph in top.glyphs if glyph.meets(under.bounds) and any(_collide(glyph, each) for each in near)
        ]
        if len(hit) >= min(_GLYPHS_THAT_SHOW, len(top.glyphs), len(under.glyphs)) and not _is_shadow(under, top):
            message = f"“{top.words}” is printed over “{under.words}” of {stage.name(under.layer)}."
            fix = _way_clear(top.bounds, under.bounds, stage.page)
            yield stage.finding(
                "text-overlaps-text", top.shape, message, union(hit), fix, under.shape, characters=len(hit)
            )


def hidden(stage: Stage) -> Iterator[Finding]:
    for text in stage.texts:
        above = stage.painted_near(text.bounds, range(text.layer + 1, len(stage.layers)))
        above = [layer for layer in above if stage.owners[layer] not in (text.shape, *stage.animated)]
        if not above or text.shape in stage.animated:
            continue
        covered = [(glyph, layer) for glyph in text.glyphs if (layer := stage.cover(glyph, above)) is not None]
        if len(covered) >= min(_GLYPHS_THAT_SHOW, len(text.glyphs)):
            message = f"{len(covered)} characters of “{text.words}” are behind {stage.name(covered[0][1])}."
            box, fix = union([glyph for glyph, _ in covered]), "Bring the text to the front, or move one of the two."
            yield stage.finding("text-hidden", text.shape, message, box, fix, characters=len(covered))


def _containers(stage: Stage, text: Text) -> Iterator[tuple[Rect, Rect, float, str]]:
    """The ink, a box that it should stay in, by how much it may leave that, and the box's name."""
    own, size = text.primitive, max(ink.size for ink in text.inks)
    upright = union([glyph for ink in text.inks for glyph in ink.upright])
    bodies = [
        each
        for each, owner in zip(stage.layers, stage.owners, strict=True)
        if owner == text.shape and each.kind != "textBox"
    ]
    if not bodies or not (bodies[0].w and bodies[0].h):
        return
    body = bodies[0]
    if (body.fill or body.stroke or body.kind == "image") and body.path[-1:] and body.path[-1].type == "close":
        is_aligned = own.transform.rotation_deg == body.transform.rotation_deg
        yield (
            *((upright, body.box) if is_aligned else (text.bounds, bounds_on_slide(body, body.box))),
            _SLACK,
            "its shape",
        )
        return
    frame, start = bounds_on_slide(body, body.box), text.glyphs[0]
    below = stage.painted_near(start, range(text.layer))
    for layer in reversed(below):
        card, color = stage.layers[layer], stage.color_at(layer, middle(start))
        box, behind = bounds_on_slide(card, card.box), stage.backdrop(middle(start), below[: below.index(layer)])
        stands_out = card.stroke or (color and behind and color[3] > 0.3 and contrast(color, behind) > 1.05)
        if card.kind == "shape" and color and color[3] and stands_out and overhang(frame, box)[0] < 8:
            if overhang(stage.page, box)[0] > _SLACK:
                yield text.bounds, box, _SLACK, stage.name(layer) if stage.owners[layer] else "the panel behind it"
            break
    # A box that nobody sees matters once a good part of the text falls out of it, unless it grows with them.
    if "spAutoFit" not in stage.deck.props(text.shape or 0).get("txBody/bodyPr/fit", "") and len(own.lines) > 1:
        yield upright._replace(left=own.box.left, width=0), own.box, max(size * 1.3, own.box.height / 3), "its box"


def _way_clear(ink: Rect, other: Rect, page: Rect) -> str:
    """The shortest move that parts two texts and stays on the slide."""
    moves = (
        (other.bottom - ink.top, "down", page.bottom - ink.bottom),
        (ink.bottom - other.top, "up", ink.top),
        (other.right - ink.left, "right", page.right - ink.right),
        (ink.right - other.left, "left", ink.left),
    )
    possible = sorted((distance + 6, way) for distance, way, room in moves if distance + 6 <= room)
    if not possible:
        return "Shorten one of the two, or make it smaller."
    return "Move it {:.0f} pt {}, or shorten one of the two.".format(*possible[0])


def _excess(ink: Rect, box: Rect, across: bool) -> tuple[float, float]:
    return (box.left - ink.left, ink.right - box.right) if across else (box.top - ink.top, ink.bottom - box.bottom)


def _collide(one: Rect, other: Rect) -> bool:
    return shared_area(one, other) > 0.2 * min(one.width * one.height, other.width * other.height)


def _is_shadow(under: Text, top: Text) -> bool:
    """A copy in another colour, a hair's breadth away, is a hand-made shadow."""
    is_close = max(abs(a - b) for a, b in zip(under.bounds, top.bounds, strict=True)) < 4
    return is_close and under.words == top.words and under.inks[0].run.color != top.inks[0].run.color
