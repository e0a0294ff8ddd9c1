"""What conditional formats do to a window: styles, colour scales, data bars and icons."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.units.sheet.colors import mixed
from redraft.units.sheet.layout.marks import Bar, Decoration
from redraft.units.sheet.layout.rules import Rule, rules_in
from redraft.units.sheet.layout.table_styles import differential_style
from redraft.units.sheet.layout.window import Position, Window
from redraft.units.sheet.markup import is_true
from redraft.units.sheet.shown import is_number
from redraft.units.sheet.styles import Style

_Graded = Callable[[Rule, xml.Element, Mapping[Position, float]], Iterator[tuple[Position, Style | Decoration]]]

_FILL_PROPERTIES = ("fill_pattern", "fill", "fill_background", "gradient")
# A rule cannot change these, though some programs write them.
_IGNORED = ("font_name", "font_size", "horizontal", "vertical", "wrap", "indent", "rotation", "shrink")


def apply_conditional_formats(window: Window, undrawn: list[str]) -> dict[Position, Decoration]:
    """Changes the window's styles, and returns the bars and icons. Where rules disagree, the stronger one wins."""
    changes: dict[Position, dict[str, Any]] = {}
    decorations: dict[Position, Decoration] = {}
    stopped: set[Position] = set()
    for rule in rules_in(window):
        covered = {position for area in rule.areas for position in window.within(area)}
        positions = sorted(covered.intersection(window.subjects) - stopped)
        try:
            for position, effect in _effects(rule, positions):
                if isinstance(effect, Decoration):
                    decorations[position] = decorations.get(position, effect).with_missing(effect)
                else:
                    changes[position] = _over(changes.get(position, {}), effect)
                    stopped.update([position] if is_true(rule.element.get("stopIfTrue")) else [])
        except (RedraftError, ValueError) as error:
            undrawn.append(f"The conditional format on {rule.areas[0]}: {error}")
    for position, change in changes.items():
        window.styles[position] = _over(change, window.styles[position])
    return decorations


def _over(upper: Style, lower: Style) -> dict[str, Any]:
    has_fill = "fill_pattern" in upper or "gradient" in upper
    return {**{name: value for name, value in lower.items() if not (has_fill and name in _FILL_PROPERTIES)}, **upper}


def _effects(rule: Rule, positions: list[Position]) -> Iterator[tuple[Position, Style | Decoration]]:
    graded: dict[str, _Graded] = {"colorScale": _color_scale, "dataBar": _data_bars, "iconSet": _icons}
    if rule.type in graded:
        values = ((position, rule.value(position)) for position in positions)
        numbers = {at: value for at, value in values if is_number(value)}
        if numbers and (settings := rule.element.find(f"{{*}}{rule.type}")) is not None:
            yield from graded[rule.type](rule, settings, numbers)
    elif positions:
        own = rule.element.find("{*}dxf")
        if own is None and (id := rule.element.get("dxfId")):
            own = rule.window.sheet.book.styles.differential(int(id))
        style = {name: value for name, value in differential_style(own).items() if name not in _IGNORED}
        yield from ((at, style) for at, holds in zip(positions, rule.matches(positions), strict=True) if holds)


def _color_scale(rule: Rule, scale: xml.Element, numbers: Mapping[Position, float]) -> Iterator[tuple[Position, Style]]:
    points = zip(scale.iterfind("{*}cfvo"), scale.iterfind("{*}color"), strict=False)
    stops = [(rule.threshold(point), rule.window.colors.of(color)) for point, color in points]
    for position, value in numbers.items() if len(stops) > 1 else ():
        index = next((index for index in range(1, len(stops)) if value <= stops[index][0]), len(stops) - 1)
        (low, start), (high, end) = stops[index - 1 : index + 1]
        yield position, {"fill_pattern": "solid", "fill": {"rgb": mixed(start, end, _share(value, low, high))[1:]}}


def _data_bars(
    rule: Rule, bar: xml.Element, numbers: Mapping[Position, float]
) -> Iterator[tuple[Position, Decoration]]:
    colors = rule.window.colors
    color = colors.of(bar.find("{*}color"), colors.of(bar.find("{*}fillColor"), "#638EC6"))
    hides_value = not is_true(bar.get("showValue", "1"))
    if rule.extension is not None and (newer := rule.extension.find("{*}dataBar")) is not None:
        bar = newer
    if len(points := bar.findall("{*}cfvo")) != 2:
        return
    low, high = map(rule.threshold, points)
    shortest, longest = int(bar.get("minLength", 10)) / 100, int(bar.get("maxLength", 90)) / 100
    negative = bar.find("{*}negativeFillColor")
    has_axis = negative is not None and low < 0 and bar.get("axisPosition") != "none"
    if bar.get("axisPosition") == "middle":
        has_axis, low, high = True, -max(abs(low), abs(high)), max(abs(low), abs(high))
    for position, value in numbers.items():
        start, end = 0.0, shortest + (longest - shortest) * _share(value, low, high)
        if has_axis:
            start, end = _share(0, low, high), _share(value, low, high)
        elif bar.get("direction") == "rightToLeft":
            start, end = 1, 1 - end
        fill = colors.of(negative, color) if value < 0 else color
        shape = Bar(start, end, fill, is_true(bar.get("gradient", "1")), is_true(bar.get("border")), has_axis)
        yield position, Decoration(bar=shape, hides_value=hides_value)


def _icons(rule: Rule, icons: xml.Element, numbers: Mapping[Position, float]) -> Iterator[tuple[Position, Decoration]]:
    steps = [(rule.threshold(point), is_true(point.get("gte", "1"))) for point in icons.findall("{*}cfvo")[1:]]
    own = [(icon.get("iconSet", ""), int(icon.get("iconId", 0))) for icon in icons.iterfind("{*}cfIcon")]
    for position, value in numbers.items():
        reached = (rank for rank, (bound, equal) in enumerate(steps, 1) if value > bound or (equal and value == bound))
        index = max(reached, default=0)
        index = len(steps) - index if is_true(icons.get("reverse")) else index
        icon = own[index] if index < len(own) else (icons.get("iconSet", "3TrafficLights1"), index)
        yield position, Decoration(icon=icon, hides_value=not is_true(icons.get("showValue", "1")))


def _share(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1) if high > low else float(value >= high)
