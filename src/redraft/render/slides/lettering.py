"""The glyphs of a laid-out run, with those that its font lacks taken from other fonts."""

from itertools import accumulate, groupby
from typing import NamedTuple

from redraft.render.fonts import EM, Face, find_face
from redraft.render.scene import Rect
from redraft.render.slides.display import PX, Glyph, Run
from redraft.render.text import shape, starts_right_to_left

# The commonest signs of Wingdings and Symbol, which keep them in a private range.
SYMBOLS = {
    0xF000 + code: sign
    for code, sign in zip(
        bytes.fromhex("e0dfe1e2e8e7f34a4cfcfbdeaeb7b3a3b1b4b061626d447020"), "→←↑↓➔←⇔☺☹✓✗⇒→•≥≤±×°αβμΔπ ", strict=True
    )
}

Placed = tuple[Face, int, int, int]


class Lettering(NamedTuple):
    """`glyphs` are as `Scene.glyphs` takes them. Other lengths are points."""

    glyphs: list[Placed]
    size: float
    x: float
    baseline: float
    missing: set[str]

    def ink(self) -> list[Rect]:
        """The bounds of each glyph that leaves a mark."""
        scale, found = self.size / EM, []
        for face, glyph, across, up in self.glyphs:
            if (bounds := face.font.get_glyph_extents(glyph)) and bounds.width:
                left, top = (
                    self.x + (across + bounds.x_bearing) * scale,
                    self.baseline - (up + bounds.y_bearing) * scale,
                )
                found.append(Rect(left, top, bounds.width * scale, -bounds.height * scale))
        return found


def letter(run: Run, family: str) -> Lettering:
    face, scale = find_face(family, run.bold, run.italic), EM / max(run.font_size_px, 0.01)
    baseline = run.glyphs[0].y_offset if run.glyphs else 0
    placed: list[Placed] = []
    missing: set[str] = set()
    if run.glyphs and run.glyphs[0].x <= run.glyphs[-1].x and starts_right_to_left(run.text):
        # The engine turns such text round only in a paragraph that is marked as running that way.
        shaped = shape(run.text.strip(), family, run.bold, run.italic)
        return Lettering(list(shaped.glyphs), run.font_size_px * PX, run.x * PX, baseline * PX, set(shaped.missing))
    for is_known, group in groupby(run.glyphs, lambda glyph: bool(glyph.glyph_id)):
        glyphs = list(group)
        spots = [
            (round((each.x + each.x_offset - run.x) * scale), round((baseline - each.y_offset) * scale))
            for each in glyphs
        ]
        if is_known:
            spots = _evened(glyphs, spots, face, scale)
            placed += [(face, each.glyph_id, *spot) for each, spot in zip(glyphs, spots, strict=True)]
            continue
        shaped = shape(_text_of(glyphs, run).translate(SYMBOLS), family, run.bold, run.italic)
        missing |= shaped.missing
        if len(shaped.glyphs) == len(glyphs) and shaped.advance == EM * len(glyphs):
            # Square characters keep the engine's spacing, which may be justified.
            placed += [(*each[:2], *spot) for each, spot in zip(shaped.glyphs, spots, strict=True)]
        else:
            placed += [(other, glyph, spots[0][0] + across, up) for other, glyph, across, up in shaped.glyphs]
    return Lettering(placed, run.font_size_px * PX, run.x * PX, baseline * PX, missing)


def _evened(glyphs: list[Glyph], spots: list[tuple[int, int]], face: Face, scale: float) -> list[tuple[int, int]]:
    """A stand-in font is set on the real one's widths. Spreading the difference over each word hides that."""
    spots, start = list(spots), 0
    for is_ink, group in groupby(glyphs, lambda glyph: bool(face.outline(glyph.glyph_id))):
        advances = [glyph.advance * scale for glyph in group][:-1]
        last = start + len(advances)
        spare = (spots[last][0] - spots[start][0] - sum(advances)) / max(len(advances), 1)
        # A wider gap is a tab, or text that runs from right to left.
        if is_ink and 1 < abs(spare) < EM / 8 and all(advances):
            for at, across in enumerate(
                accumulate((each + spare for each in advances), initial=spots[start][0]), start
            ):
                spots[at] = round(across), spots[at][1]
        start = last + 1
    return spots


def _text_of(glyphs: list[Glyph], run: Run) -> str:
    """Clusters count UTF-16 units from the start of the story. A bullet has none of its own."""
    if run.start == run.end:
        return run.text.strip()
    first, last = min(each.cluster for each in glyphs), max(each.cluster for each in glyphs)
    end = min((each.cluster for each in run.glyphs if each.cluster > last), default=run.end)
    return run.text.encode("utf-16-le")[2 * (first - run.start) : 2 * (end - run.start)].decode("utf-16-le", "ignore")
