"""What can be said of the things that are kept but not held as nodes: diagrams, equations, embedded files."""

from redraft.ooxml import fragments, xml
from redraft.units.slide import charts
from redraft.units.slide.deck import CONTENT, Deck
from redraft.units.slide.links import tokens_in
from redraft.units.slide.paragraphs import lines_of


def what_it_is(deck: Deck, shape: int) -> str:
    props = deck.props(shape)
    markup = props.get("_markup", "") + props.get("graphic/data/@uri", "") + props.get(CONTENT, "")
    signs = {
        "/diagram": "SmartArt",
        ":oleObj": "embedded file",
        "/chartex": "chart",
        ":oMath": "equation",
        ":contentPart": "ink",
    }
    return next((name for sign, name in signs.items() if sign in markup), "object")


def is_diagram(deck: Deck, shape: int) -> bool:
    return deck.kind(shape) == "object" and what_it_is(deck, shape) == "SmartArt"


def is_sketched(deck: Deck, shape: int) -> bool:
    """Whether it is SmartArt that was saved without its drawing, so that its layout is a guess."""
    return is_diagram(deck, shape) and "_links" not in deck.props(shape)


def inner_text(deck: Deck, shape: int) -> str:
    """The text inside an object or a chart, which text edits do not reach."""
    props = deck.props(shape)
    if deck.kind(shape) == "chart":
        texts = charts.chart_root(deck, props).iter("{*}t", "{*}v") if charts.has_part(deck, props) else ()
        return "\n".join(each.text or "" for each in texts)
    if markup := props.get("_markup"):
        return "\n".join(lines_of(fragments.find(markup, "mc:Choice") or markup))
    links = filter(None, map(deck.link, tokens_in(props.get(CONTENT, ""))))
    roots = (xml.parse(deck.blob(link.blob)) for link in links if link.kind == "diagramData" and link.blob)
    lines = ("".join(each.text or "" for each in line.iter("{*}t")) for root in roots for line in root.iter("{*}p"))
    return "\n".join(filter(None, lines))


def own_text(deck: Deck, id: int) -> str:
    """A paragraph's, an object's or a chart's. Other nodes have none."""
    return inner_text(deck, id) if deck.kind(id) in ("chart", "object") else deck.peek(id).plain
