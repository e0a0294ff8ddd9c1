"""A cell's text, set in its fonts and broken into lines. Drawing, autofit and lint all measure with this."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from redraft.render.font_files import is_substituted
from redraft.render.text import Font, Line, Span, single_line, starts_right_to_left, text_width, wrap
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell, Error
from redraft.units.sheet.colors import Colors
from redraft.units.sheet.layout.track import PIXEL, snapped
from redraft.units.sheet.number_format import FILL, PAD, Formatted, format_value, is_general
from redraft.units.sheet.styles import Style, read_properties
from redraft.units.sheet.text import decode_text, parse_fragment

MARGIN = 2 * PIXEL
"""Between text and the side of its cell."""
STACKED = 255

_INDENT = 9 * PIXEL
_UNDERLINES = {"single": 1, "singleAccounting": 1, "double": 2, "doubleAccounting": 2}
_RISES = {"superscript": 0.35, "subscript": -0.12}
_MARKED = re.compile(f"([{PAD}{FILL}].)", re.DOTALL)
_HALF_WIDTH_DIGITS = re.compile(r"[^\x00-\x7f]|mingliu|simsun|simhei|dengxian|^ms p?(gothic|mincho)", re.IGNORECASE)


class Block(NamedTuple):
    """`align` is left, center or right. `turn` is in degrees, clockwise. `squeeze` narrows the text a little.

    `spills` says that it may run into empty neighbours, and `hashes` that it is a number that could not be shown.
    """

    lines: Sequence[Line]
    align: str
    indent: float = 0
    turn: int = 0
    squeeze: float = 1
    spills: bool = False
    hashes: bool = False

    @property
    def flat_size(self) -> tuple[float, float]:
        return max(line.width for line in self.lines) * self.squeeze, sum(map(pitch, self.lines))

    @property
    def trailing_space(self) -> float:
        text, font = self.lines[0].spans[-1]
        return text_width(text[len(text.rstrip()) :], font)

    @property
    def size(self) -> tuple[float, float]:
        """Its width and height once it is turned."""
        width, height = self.flat_size
        cos, sin = abs(math.cos(math.radians(self.turn))), abs(math.sin(math.radians(self.turn)))
        return width * cos + height * sin, width * sin + height * cos


def pitch(line: Line) -> float:
    """The height that Excel gives a line of text."""
    return snapped(line.height) + 2 * PIXEL


def wraps(style: Style) -> bool:
    return bool(style.get("wrap") or {style.get("horizontal"), style.get("vertical")} & {"justify", "distributed"})


class Lettering:
    def __init__(self, book: Book) -> None:
        self._date1904 = book.date1904
        self.colors = Colors(book.theme(), book.styles.indexed_colors)
        first = book.styles.entry("fonts", 0)
        self.normal: Style = {
            "font_name": "Calibri",
            "font_size": 11,
            **({} if first is None else read_properties(first)),
        }
        self.normal_font = self.font(self.normal)
        self.digit = _digit_width(self.normal_font)
        """The unit of column widths."""

    def font(self, style: Style) -> Font:
        size = min(max(style.get("font_size") or self.normal["font_size"], 1), 409)
        rise = _RISES.get(style.get("script", ""), 0)
        return Font(
            style.get("font_name") or self.normal["font_name"] or "Calibri",
            size * 0.66 if rise else size,
            bool(style.get("bold")),
            bool(style.get("italic")),
            self.colors.resolve(style.get("font_color")),
            _UNDERLINES.get(style.get("underline", ""), 0),
            bool(style.get("strike")),
            rise * size,
        )

    def set(self, cell: Cell, style: Style, width: float | None, height: float = math.inf) -> Block | None:
        """The text of a cell of that size, or with no `width`, in one as wide as it likes. None if nothing shows."""
        value, code = cell.value, style.get("number_format", "General")
        formatted = Formatted(value.code) if isinstance(value, Error) else format_value(value, code, self._date1904)
        if not formatted.marked:
            return None
        font = self.font(style)
        if formatted.color is not None:
            font = font._replace(color=self.colors.resolve({"indexed": str(formatted.color)}))
        block = _empty_block(cell, style)
        room = math.inf if width is None else width - block.indent - 1.5 * MARGIN
        if block.turn:
            room = (height - MARGIN) / abs(math.sin(math.radians(block.turn))) if wraps(style) else math.inf
        spans = self._runs(cell, style) if cell.rich and formatted.marked == value else _spans(formatted, font, room)
        if style.get("rotation") == STACKED:
            return block._replace(lines=[single_line([(each, font)]) for text, font in spans for each in text])
        if isinstance(value, str) and wraps(style):
            lines = _wrapped(tuple(spans), room * _slack(font))
            return block._replace(lines=lines, squeeze=min(1, max(room, 1) / max(1, *(line.width for line in lines))))
        line = _line(spans, font) if FILL in formatted.marked else single_line(spans)
        if style.get("shrink") and line.width > room > 0:
            line = single_line([(text, font._replace(size=font.size * room / line.width)) for text, font in spans])
        elif style.get("horizontal") == "fill" and 0 < line.width < room < math.inf:
            line = single_line(spans * min(int(room / line.width), 1000))
        if isinstance(value, str):
            spills = not (block.turn or style.get("shrink") or style.get("horizontal") == "fill")
            snug = room < line.width <= room * _slack(font)
            return block._replace(lines=[line], spills=spills, squeeze=room / line.width if snug else 1)
        return self._fit_number(cell, code, block._replace(lines=[line], hashes=not formatted.showable), font, room)

    def _fit_number(self, cell: Cell, code: str, block: Block, font: Font, room: float) -> Block:
        """A number never spills or is cut. It gives up decimals if its format is General, and else turns into ####."""
        line, limit = block.lines[0], room * _slack(font) + 0.01
        if is_general(code) and isinstance(cell.value, int | float) and room < math.inf:
            # Excel counts characters here, so a decimal point takes the room of a digit.
            most = max(int((room - MARGIN) / _digit_width(font)) - (cell.value < 0), len(f"{abs(cell.value):.0f}"))
            shorter = (format_value(cell.value, code, width=width) for width in range(min(most, 11), 0, -1))
            lines = (single_line(_spans(each, font, room)) for each in shorter if each.showable)
            line = next((each for each in lines if each.width <= limit), line)
        if line.width > limit or block.hashes:
            count = 8 if room == math.inf else max(1, int(room / max(text_width("#", font), 0.1)))
            return block._replace(lines=[single_line([("#" * count, font)])], hashes=True)
        return block._replace(lines=[line], squeeze=room / line.width if line.width > room > 0 else 1)

    def _runs(self, cell: Cell, style: Style) -> list[Span]:
        spans = []
        for run in parse_fragment((cell.rich or "").encode()):
            if run.tag in ("r", "t"):
                own, font = run.find("rPr"), style
                if own is not None:
                    font = {name: style.get(name) for name in ("font_name", "font_size")} | read_properties(own)
                spans.append((decode_text(run.findtext("t") or run.text or ""), self.font(font)))
        return spans if "".join(text for text, _ in spans) == cell.value else [(str(cell.value), self.font(style))]


def _empty_block(cell: Cell, style: Style) -> Block:
    rotation = style.get("rotation", 0)
    turn = -rotation if rotation <= 90 else rotation - 90 if rotation <= 180 else 0
    usual = "left" if isinstance(cell.value, str) else "center" if isinstance(cell.value, bool | Error) else "right"
    if isinstance(cell.value, str) and not cell.value.isascii() and starts_right_to_left(cell.value):
        usual = "right"
    if rotation:
        usual = "center" if rotation == STACKED else "right" if turn == -90 or 0 < turn < 90 else "left"
    like = {"centerContinuous": "center", "distributed": "center", "justify": "left", "fill": "left"}
    align: str = style.get("horizontal", usual)
    align = like.get(align, align)
    return Block((), align, 0 if align == "center" else style.get("indent", 0) * _INDENT, turn)


def _spans(formatted: Formatted, font: Font, room: float) -> list[Span]:
    if formatted.marked.isascii():
        return [(formatted.marked, font)]
    spans, filler = list[Span](), None
    for piece in filter(None, _MARKED.split(formatted.marked)):
        if piece[0] == FILL:
            filler = len(spans), piece[1:]
        else:
            spans.append((piece[1:], font._replace(color="none")) if piece[0] == PAD else (piece, font))
    if filler and room < math.inf and (spare := room - sum(text_width(*span) for span in spans)) > 0:
        index, character = filler
        if character.strip() and (width := text_width(character, font)):
            spans.insert(index, (character * int(spare / width), font))
        else:
            # One invisible digit, sized to take up exactly what is spare.
            spans.insert(index, ("0", font._replace(color="none", size=font.size * spare / text_width("0", font))))
    return spans or [("", font)]


def _line(spans: Sequence[Span], font: Font) -> Line:
    """As tall as `font`, whatever the size of its filler."""
    return single_line([("", font)])._replace(spans=tuple(spans), width=sum(text_width(*span) for span in spans))


@lru_cache(maxsize=1 << 14)
def _wrapped(spans: tuple[Span, ...], width: float) -> list[Line]:
    return wrap(spans, width)


def _digit_width(font: Font) -> float:
    if _HALF_WIDTH_DIGITS.search(font.family):
        return math.ceil(font.size / 2 / PIXEL) * PIXEL
    return max(snapped(text_width("0", font)), PIXEL)


@lru_cache(maxsize=1024)
def _slack(font: Font) -> float:
    """How much wider our text may be than Excel's, which rounds letters to pixels and may have the real font."""
    rounding = max(1.0, text_width("0", font) / _digit_width(font))
    return min(rounding, 1.1) * (1.1 if is_substituted(font.family) else 1)
