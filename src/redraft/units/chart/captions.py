"""Blocks of text on a chart, and the places that a file may fix for them."""

import math
from typing import NamedTuple

from redraft.ooxml.charts.read import as_number
from redraft.render.scene import Rect, Scene, number
from redraft.render.text import Font, Line, text_width, wrap
from redraft.units.chart.look import Element, amount, child, setting


class Caption(NamedTuple):
    """Centred lines, turned clockwise by `turn` degrees."""

    lines: list[Line]
    turn: float = 0

    @classmethod
    def of(cls, text: str, font: Font, width: float = math.inf, turn: float = 0) -> Caption:
        return cls(wrap([(text, font)], max(width, font.size)), turn)

    @property
    def flat_size(self) -> tuple[float, float]:
        return max(line.width for line in self.lines), sum(line.height for line in self.lines)

    @property
    def size(self) -> tuple[float, float]:
        width, height = self.flat_size
        cos, sin = abs(math.cos(math.radians(self.turn))), abs(math.sin(math.radians(self.turn)))
        return width * cos + height * sin, width * sin + height * cos

    def box(self, x: float, y: float, across: float = 0, down: float = 0) -> Rect:
        """Its place when centred on a point, or beside it: `across` and `down` run from -1 to 1."""
        width, height = self.size
        return Rect(x + (across - 1) * width / 2, y + (down - 1) * height / 2, width, height)

    def draw(self, scene: Scene, box: Rect) -> None:
        middle = f"{number(box.left + box.width / 2)} {number(box.top + box.height / 2)}"
        top = -self.flat_size[1] / 2
        with scene.group(transform=f"translate({middle}) rotate({number(self.turn)})"):
            for line in self.lines:
                scene.line(line, -line.width / 2, top + line.ascent)
                top += line.height


def abridged(text: str, font: Font, width: float) -> str:
    text = " ".join(text.split())
    if text_width(text, font) <= width:
        return text
    text = text[:200]
    while len(text) > 1 and text_width(f"{text}…", font) > width:
        text = text[:-1]
    return f"{text}…"


def stated_turn(owner: Element) -> float | None:
    """In degrees; None where it is left to the program."""
    bodies = (child(owner, "tx", "rich", "bodyPr"), child(owner, "txPr", "bodyPr"))
    turn = next((as_number(body.get("rot")) for body in bodies if body is not None and body.get("rot")), None)
    return turn / 60_000 if turn is not None and abs(turn) <= 5_400_000 else None


def placed(owner: Element, usual: Rect, scene: Scene) -> Rect:
    """`usual`, with whatever the element's manual layout fixes."""
    layout = child(owner, "layout", "manualLayout")
    sides: list[float] = []
    for name, value, whole in zip("xywh", usual, (scene.width, scene.height) * 2, strict=True):
        share = amount(layout, name)
        is_edge = setting(layout, f"{name}Mode") == "edge"
        origin = value * (not is_edge) if name in "xy" else -sides[-2] * is_edge
        sides.append(value if share is None else share * whole + origin)
    return Rect(*sides)
