"""Changes to the copy of a part that the engine is given, for what it does not do by itself."""

import html
import math
import re

from redraft.render.fonts import split_by_face
from redraft.render.slides.display import PX, Run

_STRUCK = re.compile(rb'(<a:rPr(?![^>]* spc=)[^>]* strike="(?:sng|dbl)Strike")')
_MARK = 0.01
"""The engine reports no strikethrough, but does report spacing: this much, in points, stands for it."""

# From Arabic to Myanmar, in UTF-8: letters that join or stack, and are not one em wide.
_COMPLEX = re.compile(rb"[\xd8-\xdf]|\xe0[\xa0-\xbf]|\xe1[\x80-\x82]")
_RUN = re.compile(r"<a:r>(?:<a:rPr([^>]*?)(?:/>|>(.*?)</a:rPr>))?<a:t>([^<]*)</a:t></a:r>", re.DOTALL)
_FOCUS = re.compile(rb'<a:path path="\w+"><a:fillToRect([^>]*)/></a:path>')
_LATIN = re.compile(r"<a:latin [^>]*/>")


def adapted(part: bytes) -> bytes:
    if b'Strike"' in part:
        part = _STRUCK.sub(rb'\1 spc="1"', part)
    part = _FOCUS.sub(_as_linear, part)
    if not part.isascii() and part.startswith(b"<") and _COMPLEX.search(part):
        part = _RUN.sub(_in_fonts_that_have_them, part.decode(errors="replace")).encode()
    return part


def is_struck(run: Run) -> bool:
    return 0 < run.letter_spacing_px * PX < 1.5 * _MARK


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
