"""Text that is in its place, but hard to read."""

from collections.abc import Iterator

from redraft.core.words import excerpt
from redraft.render.fonts import describe_missing
from redraft.units.protocol import Finding
from redraft.units.slide.contrast import as_hex, contrast, over, rgba
from redraft.units.slide.geometry import middle, union
from redraft.units.slide.lint.stage import Stage
from redraft.units.slide.origin import FOOTERS

_LARGE = 18
_LEAST_CONTRAST = {True: 2.2, False: 2.8}
"""For large and for small text. Below what accessibility asks for, as these are for text that anyone strains at."""
_SAMPLES = 5
_SMALLEST = 9
_SMALLEST_FOOTER = 7
_USUAL_HEIGHT = 540


def low_contrast(stage: Stage) -> Iterator[Finding]:
    for text in stage.texts:
        below = stage.painted_near(text.bounds, range(text.layer))
        below = [
            layer for layer in below if stage.owners[layer] == text.shape or stage.owners[layer] not in stage.animated
        ]
        is_outlined = text.primitive.text_shadow or "<a:ln " in "".join(
            stage.deck.peek(each).raw or "" for each in stage.deck.children(text.shape or 0)
        )
        for ink in () if is_outlined else text.inks:
            if not any(map(str.isalnum, ink.run.text)) or not ink.glyphs[0].meets(stage.page):
                continue
            spots = ink.glyphs[:: max(1, len(ink.glyphs) // _SAMPLES)]
            backdrops = [color for glyph in spots if (color := stage.backdrop(middle(glyph), below))]
            ratios = sorted((contrast(over(rgba(ink.run.color), color), color), color) for color in backdrops)
            if (
                len(ratios) == len(spots)
                and (worst := ratios[len(ratios) // 2])[0] < _LEAST_CONTRAST[ink.size >= _LARGE]
            ):
                own, behind = ink.run.color[:7], as_hex(worst[1])
                message = f"“{excerpt(ink.run.text, 40)}” is {own} on {behind}, a contrast of {worst[0]:.1f} to 1."
                better = max(("#FFFFFF", "#1D2433"), key=lambda each: contrast(rgba(each), worst[1]))
                fix = f"Make the text {better}, or change what is behind it."
                yield stage.finding(
                    "low-contrast",
                    text.shape,
                    message,
                    union(ink.glyphs),
                    fix,
                    contrast=worst[0],
                    color=own,
                    background=behind,
                )
                break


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


def missing_glyphs(stage: Stage) -> Iterator[Finding]:
    for text in stage.texts:
        # Symbol fonts that come with Office keep their signs in a private range.
        missing = {each for ink in text.inks for each in ink.missing if not "\uf000" <= each <= "\uf0ff"}
        for message in describe_missing(missing):
            fix = "Use other characters, or make sure that viewers have a font with them."
            yield stage.finding(
                "missing-glyphs", text.shape, f"{message}.", text.bounds, fix, characters="".join(sorted(missing))
            )
