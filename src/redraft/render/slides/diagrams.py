"""The saved drawing of SmartArt, with its text where the engine will lay it out as PowerPoint does."""

import re

from redraft.render.slides.style_fonts import EMPTY_LIST_STYLE, list_style_for

_SHAPE = re.compile(rb"<dsp:sp\b.*?</dsp:sp>", re.DOTALL)
_TEXT = re.compile(rb"<dsp:txBody>.*</dsp:txBody>", re.DOTALL)
_TEXT_FRAME = re.compile(rb"<dsp:txXfrm([^>]*)>(.*?)</dsp:txXfrm>", re.DOTALL)
_OUTLINE = re.compile(rb"<dsp:spPr>(?:<a:xfrm([^>]*)>)?.*</dsp:spPr>", re.DOTALL)
_ROTATION = re.compile(rb' rot="(-?\d+)"')
_FULL_TURN = 360 * 60_000


def with_diagram_text_in_place(part: bytes) -> bytes:
    if b"<dsp:sp" not in part:
        return part
    # PowerPoint writes the bullet twice, and shows it once.
    part = part.replace('char="••"'.encode(), 'char="•"'.encode())
    return _SHAPE.sub(lambda shape: _with_text_apart(_with_style_font(shape[0])), part)


def _with_style_font(shape: bytes) -> bytes:
    fonts = list_style_for(shape.decode(errors="replace"))
    return shape.replace(EMPTY_LIST_STYLE.encode(), fonts.encode()) if fonts else shape


def _with_text_apart(shape: bytes) -> bytes:
    """Text has a frame and a turn of its own, which the engine ignores. So it gets an unseen shape of its own."""
    frame, outline = _TEXT_FRAME.search(shape), _OUTLINE.search(shape)
    if not (frame and outline and b"<a:t>" in shape):
        return shape
    turn = sum(int(angle) for angle in _ROTATION.findall(frame[1] + (outline[1] or b""))) % _FULL_TURN
    unseen = b'<a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln>'
    holder = b'<dsp:spPr><a:xfrm rot="%d">%b</a:xfrm>%b</dsp:spPr>' % (turn, frame[2], unseen)
    return _TEXT.sub(b"", shape) + shape.replace(outline[0], holder)
