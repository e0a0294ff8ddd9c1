"""The saved drawing of SmartArt, with its text where the engine will lay it out as PowerPoint does."""

import re

_SHAPE = re.compile(rb"<dsp:sp\b.*?</dsp:sp>", re.DOTALL)
_TEXT = re.compile(rb"<dsp:txBody>.*</dsp:txBody>", re.DOTALL)
_TEXT_FRAME = re.compile(rb"<dsp:txXfrm([^>]*)>(.*?)</dsp:txXfrm>", re.DOTALL)
_OUTLINE = re.compile(rb"<dsp:spPr>(?:<a:xfrm([^>]*)>)?.*</dsp:spPr>", re.DOTALL)
_ROTATION = re.compile(rb' rot="(-?\d+)"')
_STYLE_FONT = re.compile(rb'<a:fontRef idx="(major|minor)"')
_FULL_TURN = 360 * 60_000


def with_diagram_text_in_place(part: bytes) -> bytes:
    if b"<dsp:sp" not in part:
        return part
    # PowerPoint writes the bullet twice, and shows it once.
    part = part.replace('char="••"'.encode(), 'char="•"'.encode())
    return _SHAPE.sub(lambda shape: _with_text_apart(_with_style_font(shape[0])), part)


def _with_style_font(shape: bytes) -> bytes:
    if not (found := _STYLE_FONT.search(shape)):
        return shape
    font = b'<a:defRPr><a:latin typeface="+%b-lt"/></a:defRPr>' % (b"mj" if found[1] == b"major" else b"mn")
    levels = b"".join(b"<a:lvl%dpPr>%b</a:lvl%dpPr>" % (level, font, level) for level in range(1, 10))
    return shape.replace(b"<a:lstStyle/>", b"<a:lstStyle>%b</a:lstStyle>" % levels)


def _with_text_apart(shape: bytes) -> bytes:
    """Text has a frame and a turn of its own, which the engine ignores. So it gets an unseen shape of its own."""
    frame, outline = _TEXT_FRAME.search(shape), _OUTLINE.search(shape)
    if not (frame and outline and b"<a:t>" in shape):
        return shape
    turn = sum(int(angle) for angle in _ROTATION.findall(frame[1] + (outline[1] or b""))) % _FULL_TURN
    unseen = b'<a:prstGeom prst="rect"><a:avLst/></a:prstGeom><a:noFill/><a:ln><a:noFill/></a:ln>'
    holder = b'<dsp:spPr><a:xfrm rot="%d">%b</a:xfrm>%b</dsp:spPr>' % (turn, frame[2], unseen)
    return _TEXT.sub(b"", shape) + shape.replace(outline[0], holder)
