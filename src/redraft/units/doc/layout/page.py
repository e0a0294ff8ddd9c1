"""One page as the engine laid it out."""

import base64
import re
from collections.abc import Iterable
from functools import cached_property

from redraft.render.scene import Rect
from redraft.units.doc.layout.carrier import PARAGRAPH_LINK, Assets
from redraft.units.doc.layout.engine import Sheet
from redraft.units.doc.layout.simplify import Asset

_BOX = r'x="([^"]*)" y="([^"]*)" width="([^"]*)" height="([^"]*)"'
_LINK = rf'<a href="{re.escape(PARAGRAPH_LINK)}(\d+)"><rect {_BOX}[^>]*/></a>'
_IMAGE = rf'<image {_BOX}[^>]*? href="data:image/png;base64,([^"]*)"'
_EVENT = re.compile(rf'{_LINK}|{_IMAGE}|<g(?: transform="matrix\(([^)]*)\)")?[ >]|</g>')
_WORDS = re.compile(">([^<]+)</text>")
_UNMOVED = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class Page:
    def __init__(self, sheet: Sheet, assets: Assets) -> None:
        self.sheet, self._assets = sheet, assets

    @property
    def size(self) -> int:
        """About how many bytes it holds."""
        return len(self.sheet.packed) + 20_000

    def looks_like(self, other: Page) -> bool:
        return self.boxes == other.boxes and _WORDS.findall(self.sheet.svg) == _WORDS.findall(other.sheet.svg)

    def asset(self, encoded: str) -> tuple[Asset, str | None] | None:
        """What a marker stands for, given its Base64."""
        return self._assets.get(base64.b64decode(encoded))

    @cached_property
    def assets(self) -> list[tuple[Asset, str | None] | None]:
        return [self.asset(found[5]) for found in re.finditer(_IMAGE, self.sheet.svg)]

    @cached_property
    def boxes(self) -> dict[int, Rect]:
        """Around each paragraph's text and pictures."""
        found: dict[int, list[Rect]] = {}
        stack: list[tuple[float, ...]] = [_UNMOVED]
        for event in _EVENT.finditer(self.sheet.svg):
            if event[1]:
                found.setdefault(int(event[1]), []).append(_moved(stack[-1], event.groups()[1:5]))
            elif event[10]:
                if asset := self.asset(event[10]):
                    found.setdefault(asset[0].paragraph, []).append(_moved(stack[-1], event.groups()[5:9]))
            elif event[0] == "</g>":
                stack.pop()
            else:
                stack.append(_product(stack[-1], event[11]) if event[11] else stack[-1])
        return {id: union(rects) for id, rects in found.items()}


def union(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*((r.left, r.top, r.right, r.bottom) for r in rects), strict=True)
    return Rect(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


def _product(outer: tuple[float, ...], inner: str) -> tuple[float, ...]:
    a, b, c, d, e, f = outer
    g, h, i, j, k, m = map(float, inner.split())
    return a * g + c * h, b * g + d * h, a * i + c * j, b * i + d * j, a * k + c * m + e, b * k + d * m + f


def _moved(matrix: tuple[float, ...], box: tuple[str, ...]) -> Rect:
    rect = Rect(*map(float, box))
    if matrix is _UNMOVED:
        return rect
    a, b, c, d, e, f = matrix
    corners = [(x, y) for x in (rect.left, rect.right) for y in (rect.top, rect.bottom)]
    return union(Rect(a * x + c * y + e, b * x + d * y + f, 0, 0) for x, y in corners)
