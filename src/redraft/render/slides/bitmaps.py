"""A slide's pictures, decoded: recoloured, and cut down to the pixels that a screen can show."""

import io
from functools import lru_cache

from PIL import Image, ImageChops, ImageColor, ImageOps

from redraft.render.scene import image_uri
from redraft.render.slides.display import Effect

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
_UNREADABLE = (OSError, SyntaxError, ValueError, Image.DecompressionBombError)
_LONGEST_SIDE = 2560
_THUMBNAIL_SIDE = 96
_COLOR_TOLERANCE = 9


def pixel_size(data: bytes) -> tuple[int, int] | None:
    """None for what is not a bitmap, such as a Windows metafile."""
    try:
        return Image.open(io.BytesIO(data), formats=_FORMATS).size
    except _UNREADABLE:
        return None


@lru_cache(maxsize=16)
def bitmap_uri(data: bytes, effects: tuple[Effect, ...]) -> str | None:
    if (size := pixel_size(data)) is None:
        return None
    effects = tuple(
        effect for effect in effects if effect != Effect(kind=effect.kind) or effect.kind not in ("alpha", "luminance")
    )
    if not effects and max(size) <= _LONGEST_SIDE and (uri := image_uri(data)):
        return uri
    if (image := _decoded(data, effects, _LONGEST_SIDE)) is None:
        return None
    buffer = io.BytesIO()
    if data.startswith(b"\xff\xd8") and image.getchannel("A").getextrema()[0] == 255:
        image.convert("RGB").save(buffer, "JPEG", quality=88)
    else:
        image.save(buffer, "PNG", compress_level=1)
    return image_uri(buffer.getvalue())


@lru_cache(maxsize=64)
def thumbnail(data: bytes, effects: tuple[Effect, ...]) -> Image.Image | None:
    """Enough of it, in RGBA, to tell what colour lies where."""
    return _decoded(data, effects, _THUMBNAIL_SIDE)


def _decoded(data: bytes, effects: tuple[Effect, ...], side: int) -> Image.Image | None:
    try:
        source = Image.open(io.BytesIO(data), formats=_FORMATS)
        source.draft(None, (side, side))
        image = source.convert("RGBA")
    except _UNREADABLE:
        return None
    image.thumbnail((side, side))
    for effect in effects:
        image = _recolored(image, effect)
    return image


def _recolored(image: Image.Image, effect: Effect) -> Image.Image:
    color, alpha = image.convert("RGB"), image.getchannel("A")
    match effect.kind:
        case "alpha":
            alpha = alpha.point(lambda level: level * effect.amount)
        case "grayscale":
            color = color.convert("L")
        case "biLevel":
            color = color.convert("L").point(lambda level: 255 * (level >= 255 * effect.threshold))
        case "duotone":
            color = ImageOps.colorize(color.convert("L"), effect.shadow[:7], effect.highlight[:7])
        case "luminance":
            gain = 1 / max(1 - effect.contrast, 0.01) if effect.contrast > 0 else 1 + effect.contrast
            lift = 128 * effect.brightness
            color = color.point(lambda level: max(0, min(255, (level + lift - 128) * gain + 128 + lift)))
        case "colorChange":
            distance = ImageChops.difference(color, Image.new("RGB", color.size, effect.source[:7])).convert("L")
            matching = distance.point(lambda level: 255 * (level <= _COLOR_TOLERANCE))
            return Image.composite(Image.new("RGBA", color.size, ImageColor.getrgb(effect.target)), image, matching)
    return Image.merge("RGBA", (*color.convert("RGB").split(), alpha))
