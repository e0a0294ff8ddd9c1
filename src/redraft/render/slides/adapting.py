"""Changes to the copy of a part that the engine is given, and to its result, for what it does not do by itself."""

import html
import math
import re

from msgspec.structs import replace

from redraft.render.fonts import split_by_face
from redraft.render.slides.diagrams import with_diagram_text_in_place
from redraft.render.slides.display import PX, Line, Primitive, Run
from redraft.render.slides.outlines import with_true_outlines

_STRUCK = re.compile(rb'(<a:rPr(?![^>]* spc=)[^>]* strike="(?:sng|dbl)Strike")')
_MARK = 0.01
"""The engine reports no strikethrough, but does report spacing: this much, in points, stands for it."""

# From Hebrew to Myanmar, in UTF-8: letters that are not one em wide, and may join or stack.
_COMPLEX = re.compile(rb"[\xd6-\xdf]|\xe0[\xa0-\xbf]|\xe1[\x80-\x82]")
_RUN = re.compile(r"<a:r>(?:<a:rPr([^>]*?)(?:/>|>(.*?)</a:rPr>))?<a:t>([^<]*)</a:t></a:r>", re.DOTALL)
_FOCUS = re.compile(rb'<a:path path="\w+"><a:fillToRect([^>]*)/></a:path>')
_RUN_PROPERTIES = re.compile(rb"<a:rPr([^>]*)(?<!/)>(.*?)</a:rPr>", re.DOTALL)
_FILL = re.compile(rb"<a:(solid|grad)Fill\b.*?</a:\1Fill>", re.DOTALL)
_LINK_FILL = b'<a:solidFill><a:schemeClr val="hlink"/></a:solidFill>'
_LATIN = re.compile(r"<a:latin [^>]*/>")


def adapted(part: bytes) -> bytes:
    if b'Strike"' in part:
        part = _STRUCK.sub(rb'\1 spc="1"', part)
    if b"<a:hlinkClick" in part:
        part = _RUN_PROPERTIES.sub(_as_link, part)
    part = with_true_outlines(_FOCUS.sub(_as_linear, with_diagram_text_in_place(part)))
    if not part.isascii() and part.startswith(b"<") and _COMPLEX.search(part):
        part = _RUN.sub(_in_fonts_that_have_them, part.decode(errors="replace")).encode()
    return part


def is_struck(run: Run) -> bool:
    return 0 < run.letter_spacing_px * PX < 1.5 * _MARK


def with_bullets_beside_text(primitive: Primitive) -> Primitive:
    """The engine leaves a bullet at the margin: far from centred text, or under text that has no hanging indent."""
    if primitive.primitives:
        return replace(primitive, primitives=[*map(with_bullets_beside_text, primitive.primitives)])
    if not any(line.is_bulleted for line in primitive.lines):
        return primitive
    loose = {at for at, each in primitive.paragraph_starts() if each.align in ("center", "right")}

    def placed(line: Line) -> Line:
        if not line.is_bulleted:
            return line
        bullet, text = line.runs[:2]
        # Right to left, the bullet stands after its text.
        gap = text.x - bullet.x - bullet.width if bullet.x <= text.x else 0
        shift = min(0, gap) + (max(0, gap - bullet.font_size_px / 2) if bullet.start in loose else 0)
        glyphs = [replace(glyph, x=glyph.x + shift) for glyph in bullet.glyphs]
        return replace(line, runs=[replace(bullet, x=bullet.x + shift, glyphs=glyphs), *line.runs[1:]])

    return replace(primitive, lines=[*map(placed, primitive.lines)])


def _as_link(properties: re.Match[bytes]) -> bytes:
    """Underlined, and in the theme's colour for links unless the link asks for the text's own."""
    attributes, content = properties.groups()
    if b"<a:hlinkClick" not in content:
        return properties[0]
    if b'hlinkClr val="tx"' not in re.sub(rb' xmlns:\w+="[^"]*"', b"", content):
        content = _LINK_FILL + _FILL.sub(b"", content)
    return b'<a:rPr u="sng"%s>%s</a:rPr>' % (re.sub(rb' u="\w+"', b"", attributes), content)


def _in_fonts_that_have_them(run: re.Match[str]) -> str:
    attributes, content, text = run[1] or "", _LATIN.sub("", run[2] or ""), html.unescape(run[3])
    faces = [face for piece, face in split_by_face(text, "Arial") if _COMPLEX.search(piece.encode())]
    if not faces:
        return run[0]
    font = f'<a:latin typeface="{html.escape(faces[0].file.family)}"/>'
    return f"<a:r><a:rPr{attributes}>{content}{font}</a:rPr><a:t>{run[3]}</a:t></a:r>"


def _as_linear(path: re.Match[bytes]) -> bytes:
    """The engine centres every radial gradient. One that starts at an edge is nearer to a linear one."""
    insets = {side: int(value) / 100000 for side, value in re.findall(rb' ([ltrb])="(-?\d+)"', path[1])}
    across, down = ((insets.get(far, 0) - insets.get(near, 0)) / 2 for near, far in ((b"l", b"r"), (b"t", b"b")))
    if max(abs(across), abs(down)) < 0.4:
        return path[0]
    return b'<a:lin ang="%d" scaled="1"/>' % (math.degrees(math.atan2(down, across)) % 360 * 60000)
