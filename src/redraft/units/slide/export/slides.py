"""A slide's part, and its notes'."""

import re

from redraft.units.slide.export.output import Output, Relationships
from redraft.units.slide.export.shapes import paragraphs_markup, shapes_markup
from redraft.units.slide.export.timing import with_current_timing
from redraft.units.slide.flat import fold, whole
from redraft.units.slide.notes import notes_markup

_PAGE_NUMBER = re.compile(r'(<a:fld [^>]*type="slidenum"[^>]*(?<!/)>(?:(?!</a:fld>).)*?<a:t>)[^<]*', re.DOTALL)
_OLD_STYLE_OBJECT = re.compile(r' spid="_x0000_|<p:controls')


def write_slide(output: Output, slide: int, notes_part: str | None) -> str:
    """Returns the part's name."""
    deck, props = output.deck, with_current_timing(output.deck, slide)
    links = Relationships(output, part := output.slide_part(props["_number"]))
    shapes = deck.all_shapes(slide)
    for shape in shapes:
        links.pin(deck.props(shape).get("_links", {}))
    # A VML drawing holds the pictures of embedded objects, and goes with the last of them.
    has_objects = any(_OLD_STYLE_OBJECT.search(str(deck.props(each))) for each in (slide, *shapes))
    unnamed = props.get("_links", {}).items()
    links.pin(
        {id: token for id, token in unnamed if has_objects or getattr(deck.link(token), "kind", "") != "vmlDrawing"}
    )
    if layout := deck.layout(slide):
        links.add("slideLayout", layout.part)
    if notes_part:
        links.add("notesSlide", notes_part)
    markup = links.numbered(fold("p:sld", props | {"cSld/spTree/shapes": shapes_markup(deck, slide, links.numbered)}))
    page = deck.page(slide) - 1 + whole(output.presentation.get("firstSlideNum"), 1)
    output.write(part, _PAGE_NUMBER.sub(rf"\g<1>{page}", markup))
    links.save()
    return part


def write_notes(output: Output, slide: int, part: str, master: str) -> None:
    deck, links = output.deck, Relationships(output, part)
    links.add("notesMaster", master)
    links.add("slide", output.slide_part(deck.props(slide)["_number"]))
    notes = deck.notes(slide)
    output.write(
        part, links.numbered(notes_markup(deck.node(notes), paragraphs_markup(deck, notes), deck.origin.strict))
    )
    links.save()
