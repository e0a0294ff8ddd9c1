"""Where each paragraph's letters lie on a page."""

from redraft.ooxml import xml
from redraft.render.letters import Letters, letters_in
from redraft.render.scene import Rect
from redraft.units.doc.layout.carrier import PARAGRAPH_LINK
from redraft.units.doc.layout.page import Page


def letters_on(page: Page) -> dict[int, list[Letters]]:
    """The engine follows each piece of text with its paragraph's link. Turned text and text boxes are left out."""
    found: dict[int, list[Letters]] = {}
    for link in xml.parse(page.sheet.svg).iter("{*}a"):
        id, group = link.get("href", "").removeprefix(PARAGRAPH_LINK), link.getprevious()
        text = None if group is None else group.find("{*}text")
        if text is None or not text.text or not id.isdigit() or link.xpath("ancestor::*[@transform]"):
            continue
        box = Rect(*(float(link[0].get(name, 0)) for name in ("x", "y", "width", "height")))
        found.setdefault(int(id), []).append(letters_in(box, text.text, [float(x) for x in text.get("x", "").split()]))
    return found
