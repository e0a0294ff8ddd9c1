"""Text that is in its place, but hard to read."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from redraft.core.words import excerpt
from redraft.render.fonts import describe_missing
from redraft.units.protocol import Finding
from redraft.units.slide.contrast import Color, as_hex, contrast, over, rgba
from redraft.units.slide.geometry import middle, union
from redraft.units.slide.lint.stage import Ink, Stage, Text
from redraft.units.slide.origin import FOOTERS

_LEAST_CONTRAST = {28: 1.8, 18: 2.2, 0: 2.6}
"""From each font size up. Below what accessibility asks for, as these are for text that anyone strains at."""
_OUTLINE = re.compile(r"<a:ln[ >][^/]*<a:(?:solid|grad)Fill")
_WORD = re.compile("[0-9A-Za-zÀ-ӿ$€£%.,]+")
_SAMPLES = 5
_SMALLEST = 9
_SMALLEST_FOOTER = 7
_USUAL_HEIGHT = 540


def low_contrast(stage: Stage) -> Iterator[Finding]:
    for text in stage.texts:
        markup = "".join(stage.deck.peek(each).raw or "" for each in stage.deck.children(text.shape or 0))
        # An outline or a shadow sets letters off from anything.
        if text.primitive.text_shadow or _OUTLINE.search(markup) or not (faint := next(_faint(stage, text), None)):
            continue
        ink, ratio, backdrop = faint
        color, behind = ink.run.color[:7], as_hex(backdrop)
        message = f"“{excerpt(ink.run.text, 40)}” is {color} on {behind}, a contrast of {ratio:.1f} to 1."
        better = max(("#FFFFFF", "#1D2433"), key=lambda each: contrast(rgba(each), backdrop))
        fix = f"Make the text {better}, or change what is behind it."
        evidence: dict[str, Any] = {"contrast": ratio, "color": color, "background": behind}
        yield stage.finding("low-contrast", text.shape, message, union(ink.glyphs), fix, **evidence)


def tiny(stage: Stage) -> Iterator[Finding]:
    for text in stage.texts:
        mark = stage.deck.placeholder(text.shape or 0)
        # A slide fills the screen whatever its size in points.
        least = (_SMALLEST_FOOTER if mark and mark[0] in FOOTERS else _SMALLEST) * min(
            1, stage.page.height / _USUAL_HEIGHT
        )
        lines = (
            [ink for ink in text.inks if ink.run in line.runs and ink.run.end > ink.run.start]
            for line in text.primitive.lines
        )
        small = [ink for line in lines if line and max(ink.size for ink in line) < least - 0.05 for ink in line]
        if small and text.bounds.meets(stage.page):
            size = min(ink.size for ink in small)
            message = f"“{excerpt(small[0].run.text, 40)}” is set in {size:.3g} pt."
            box = union([glyph for ink in small for glyph in ink.glyphs])
            yield stage.finding(
                "tiny-text", text.shape, message, box, "Make it 12 pt or more, or move it to the notes.", font_size=size
            )


def broken_words(stage: Stage) -> Iterator[Finding]:
    # Programs disagree on where text goes when neither its shape nor the layout has a box for it.
    for text in (each for each in stage.texts if each.primitive.w):
        runs = ([run for run in line.runs if run.end > run.start] for line in text.primitive.lines)
        lines = [("".join(run.text for run in line), line) for line in runs if line]
        for (upper, above), (lower, below) in pairwise(lines):
            # Only a word that fills its whole line is ever broken.
            head, tail = _WORD.fullmatch(upper), _WORD.match(lower)
            if head and tail and above[-1].end == below[0].start and text.bounds.meets(stage.page):
                word, fix = head[0] + tail[0], "Make its shape or column wider, or the text smaller."
                message = f"“{excerpt(word, 40)}” is too long for its line, and breaks after “{excerpt(head[0], 40)}”."
                yield stage.finding("broken-word", text.shape, message, text.bounds, fix, word=word)
                break


def missing_glyphs(stage: Stage) -> Iterator[Finding]:
    for text in stage.texts:
        # Symbol fonts that come with Office keep their signs in a private range.
        missing = {each for ink in text.inks for each in ink.missing if not "\uf000" <= each <= "\uf0ff"}
        for message in describe_missing(missing):
            fix = "Use other characters, or make sure that viewers have a font with them."
            yield stage.finding(
                "missing-glyphs", text.shape, f"{message}.", text.bounds, fix, characters="".join(sorted(missing))
            )


def _faint(stage: Stage, text: Text) -> Iterator[tuple[Ink, float, Color]]:
    """The runs in plain view most of whose letters stand out too little, with their contrast and backdrop."""
    below = stage.painted_near(text.bounds, range(text.layer))
    below = [layer for layer in below if stage.owners[layer] == text.shape or stage.owners[layer] not in stage.animated]
    for ink in text.inks:
        spots = ink.glyphs[:: max(1, len(ink.glyphs) // _SAMPLES)]
        backdrops = [color for glyph in spots if (color := stage.backdrop(middle(glyph), below))]
        if len(backdrops) < len(spots) or not any(map(str.isalnum, ink.run.text)) or not spots[0].meets(stage.page):
            continue
        ratio, backdrop = sorted((contrast(over(rgba(ink.run.color), each), each), each) for each in backdrops)[
            len(spots) // 2
        ]
        least = next(least for size, least in _LEAST_CONTRAST.items() if ink.size >= size)
        if ratio < least and stage.cover(spots[0], range(text.layer + 1, len(stage.layers))) is None:
            yield ink, ratio, backdrop
