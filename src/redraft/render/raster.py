"""Pictures into PNG files, with no browser."""

import math
import struct

from msgspec import Struct
lazy import resvg_py

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.render.picture import Picture

PIXELS_PER_POINT = 96 / 72


class Png(Struct):
    data: bytes
    width: int
    height: int


def to_png(picture: Picture, scale: float = 1) -> Png:
    """On white. At scale 1 a point is 96/72 pixels."""
    if not 0 < scale < math.inf:
        raise RedraftError("invalid-argument", f"The scale {scale:g} is not a positive number.", "Try --scale 1.")
    width, height = (max(1, round(side * scale * PIXELS_PER_POINT)) for side in (picture.width, picture.height))
    if width * height > limits.PICTURE_PIXELS:
        raise RedraftError(
            "too-large",
            f"The picture would be {width:,} by {height:,} pixels; the limit is {limits.PICTURE_PIXELS:,} in all.",
            "Lower --scale, or draw less with --range or --pages.",
        )
    data = resvg_py.svg_to_bytes(
        picture.svg, background="#FFFFFF", skip_system_fonts=True, width=width, height=height, dpi=96
    )
    return Png(data, *struct.unpack(">II", data[16:24]))
