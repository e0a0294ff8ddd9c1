"""What a shape takes from its style and outline, written on the shape where the layout engine would miss it."""

import re

from redraft.ooxml import fragments
from redraft.render.slides.style_fonts import EMPTY_LIST_STYLE, list_style_for
from redraft.units.slide import geometry
from redraft.units.slide.carrier import Carrier
from redraft.units.slide.deck import PLACEHOLDER, Deck
from redraft.units.slide.flat import Props, under, whole
from redraft.units.slide.text_room import Sides, text_margins

_MARGINS = {f"txBody/bodyPr/@{side}Ins": usual for side, usual in zip("ltrb", (91440, 45720) * 2, strict=True)}
"""Each of the text's margins, with its default."""
_STYLE_FILL = re.compile(r'<a:fillRef idx="([1-3])">(<a:\w+Clr .+?)</a:fillRef>', re.DOTALL)
_STYLE_COLOR = re.compile(r'<a:schemeClr val="phClr"(?:/>|>(.*?)</a:schemeClr>)', re.DOTALL)


def spelled_out(deck: Deck, shape: int, carrier: Carrier) -> Props:
    return _fill(deck, shape, carrier) | _font(deck.props(shape)) | _margins(deck, shape)


def margins_of(deck: Deck, shape: int) -> dict[str, int]:
    """From a shape's box to its text, in EMU: left, top, right and bottom."""
    sides = zip(_MARGINS.items(), _outline_margins(deck, shape) or (0, 0, 0, 0), strict=True)
    return {key: whole(deck.props(shape).get(key), usual) + round(more * geometry.EMU) for (key, usual), more in sides}


def _fill(deck: Deck, shape: int, carrier: Carrier) -> Props:
    """The engine puts a layout's fill before a placeholder's own style, and draws no gradient that lists no colours."""
    props = deck.props(shape)
    fill = props.get("spPr/fill", "")
    is_missed = (fill.startswith("<a:gradFill") and "<a:gs " not in fill) or (PLACEHOLDER in props and not fill)
    if not is_missed or not (found := _STYLE_FILL.search(props.get("style", ""))):
        return {}
    theme, color = carrier.design_parts(shape)[2], found[2]
    markup = fragments.canonical(carrier.package.parse(theme)) if theme else ""
    styles = fragments.children(fragments.find(markup, "a:fillStyleLst"))[int(found[1]) - 1 :]
    if not styles or not styles[0].startswith("<a:gradFill"):
        return {"spPr/fill": f"<a:solidFill>{color}</a:solidFill>"}
    tag, attributes, own = fragments.name(color), fragments.attributes(color), fragments.inner(color)
    fill = _STYLE_COLOR.sub(lambda used: fragments.element(tag, attributes, own + (used[1] or "")), styles[0])
    return {"spPr/fill": fill}


def _font(props: Props) -> Props:
    """The engine also puts the deck's default font before that of a shape's style."""
    fonts = list_style_for(props.get("style", ""))
    if not fonts or PLACEHOLDER in props or props.get("txBody/lstStyle", EMPTY_LIST_STYLE) != EMPTY_LIST_STYLE:
        return {}
    return {"txBody/lstStyle": fonts} if under(props, "txBody") else {}


def _margins(deck: Deck, shape: int) -> Props:
    is_shaped = deck.kind(shape) == "shape" and deck.children(shape) and _outline_margins(deck, shape)
    return {key: str(value) for key, value in margins_of(deck, shape).items()} if is_shaped else {}


def _outline_margins(deck: Deck, shape: int) -> Sides | None:
    outline = deck.props(shape).get("spPr/geometry")
    return text_margins(outline, geometry.box(deck, shape)) if outline else None
