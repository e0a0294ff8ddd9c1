"""The legend."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redraft.ooxml import xml
from redraft.render.scene import Rect
from redraft.render.text import Font, text_width
from redraft.units.chart.captions import abridged, placed
from redraft.units.chart.data import Plot, Series
from redraft.units.chart.look import Look, amount, child, flag, setting
from redraft.units.chart.series import area_style, draw_line, draw_markers, is_filled

_GAP = 8
_LINE_KEY = 20
_MOST_ENTRIES = 255


class _Entry(NamedTuple):
    text: str
    plot: Plot
    series: Series
    point: int | None


class Legend:
    def __init__(self, look: Look, element: xml.Element, plots: Sequence[Plot], font: Font, room: Rect) -> None:
        removed = {amount(each, "idx") for each in element.iterfind("{*}legendEntry") if flag(each, "delete")}
        entries = [entry for index, entry in enumerate(_entries(plots)) if index not in removed][:_MOST_ENTRIES]
        self._look, self._element, self._room = look, element, room
        self._font, self._side = look.font(element, font), setting(element, "legendPos", default="r")
        self._is_upright = self._side not in ("t", "b")
        # An upright legend lists series in the order that they lie from top to bottom.
        is_bottom_up = any(
            each.point is None and each.plot.is_stacked != (setting(each.plot.element, "barDir") == "bar")
            for each in entries[:1]
        )
        self._entries = entries[::-1] if self._is_upright and is_bottom_up else entries
        self._key = self._font.size * 0.6 if all(is_filled(entry.plot) for entry in entries) else _LINE_KEY
        widest = room.width * (0.4 if self._is_upright else 1)
        self._widths = [
            min(self._key + 3 + text_width(each.text, self._font) + _GAP, widest) for each in self._entries
        ] or [1]
        self._box = placed(element, _usual_box(self._side, self._widths, self._font.size * 1.6, room), look.scene)

    def room_left(self) -> Rect:
        room, box = self._room, self._box
        if flag(self._element, "overlay") or not self._entries:
            return room
        if self._is_upright:
            taken = min(box.width, room.width / 2) + _GAP
            return room._replace(left=room.left + taken * (self._side == "l"), width=room.width - taken)
        taken = min(box.height, room.height / 2) + _GAP / 2
        return room._replace(top=room.top + taken * (self._side == "t"), height=room.height - taken)

    def draw(self) -> None:
        look, box, font, key, widths = self._look, self._box, self._font, self._key, self._widths
        look.scene.rect(box, **look.shape(child(self._element, "spPr")))
        count = len(widths)
        is_one_row = sum(widths) <= box.width + _GAP and box.height < count * font.size
        columns = count if is_one_row else min(count, max(1, int((box.width + _GAP) / max(widths))))
        if not is_one_row:
            widths = [min(max(widths), box.width + _GAP)] * columns
        rows = min(math.ceil(count / columns), max(1, int(box.height / (font.size * 1.05))))
        spare = (box.width - sum(widths) + _GAP) / (columns + 1)
        for index, entry in enumerate(self._entries[: rows * columns]):
            row, column = divmod(index, columns)
            x, y = box.left + sum(widths[:column]) + spare * (column + 1), box.top + box.height * (row + 0.5) / rows
            _draw_key(look, entry, Rect(x, y - font.size * 0.3, key, font.size * 0.6))
            text = abridged(entry.text, font, widths[column] - key - 3)
            look.scene.text(text, font, x + key + 3, y + font.size * 0.32)


def _entries(plots: Sequence[Plot]) -> Iterator[_Entry]:
    for plot in plots:
        first = plot.series[0]
        if plot.is_round or (plot.varies_colors and len(plots) == 1):
            names = first.categories.texts or [str(index + 1) for index in range(len(first.values.numbers))]
            yield from (_Entry(" ".join(name.split()), plot, first, index) for index, name in enumerate(names))
        else:
            yield from (_Entry(series.name, plot, series, None) for series in plot.series)


def _usual_box(side: str, widths: Sequence[float], pitch: float, room: Rect) -> Rect:
    if side in ("t", "b"):
        columns = len(widths) if sum(widths) <= room.width else max(1, int(room.width / max(widths)))
        width = sum(widths) if columns == len(widths) else columns * max(widths)
        height = min(math.ceil(len(widths) / columns) * pitch, room.height / 3)
        return Rect(
            room.left + (room.width - width) / 2, room.top if side == "t" else room.bottom - height, width, height
        )
    width, height = max(widths), min(len(widths) * pitch, room.height)
    top = room.top if side == "tr" else room.top + (room.height - height) / 2
    return Rect(room.left if side == "l" else room.right - width, top, width, height)


def _draw_key(look: Look, entry: _Entry, box: Rect) -> None:
    _, plot, series, point = entry
    if is_filled(plot):
        look.scene.rect(box, **area_style(look, plot, series, point))
    else:
        y = box.top + box.height / 2
        draw_line(look, plot, series, [(box.left, y), (box.right, y)])
        draw_markers(look, plot, series, {-1: (box.left + box.width / 2, y)})
