"""How well one colour reads on another, by the measure of the Web Content Accessibility Guidelines."""

Color = tuple[float, ...]
"""Red, green, blue and opacity, each from 0 to 1."""


def rgba(color: str) -> Color:
    """From `#RRGGBB` or `#RRGGBBAA`."""
    return tuple(channel / 255 for channel in bytes.fromhex(f"{color[1:]}FF"[:8]))


def as_hex(color: Color) -> str:
    return "#" + "".join(f"{round(channel * 255):02X}" for channel in color[:3])


def mixed(one: Color, other: Color, share: float) -> Color:
    return tuple(a + (b - a) * share for a, b in zip(one, other, strict=True))


def over(top: Color, opaque: Color) -> Color:
    return mixed(opaque, (*top[:3], 1), top[3])


def contrast(one: Color, other: Color) -> float:
    """From 1 (the same) to 21 (black on white)."""
    dark, light = sorted(map(_luminance, (one, other)))
    return (light + 0.05) / (dark + 0.05)


def _luminance(color: Color) -> float:
    red, green, blue = (each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4 for each in color[:3])
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
