"""A notes page: the speaker's paragraphs are nodes, and the rest is a frame around them."""

import re

from redraft.core.tree import Node, Seed
from redraft.ooxml import fragments
from redraft.ooxml.namespaces import declarations
from redraft.units.slide.paragraphs import raw_paragraph

STRUCTURE = ("slideLayout", "notesSlide", "notesMaster")
"""The links that export makes by itself."""
EMPTY_TREE = '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'

_HOLE = "<paragraphs/>"
_IS_BODY = re.compile(r'<p:ph [^>]*type="body"')
_PICTURE = (
    '<p:sp><p:nvSpPr><p:cNvPr id="2" name="Slide"/><p:cNvSpPr><a:spLocks noGrp="1" noRot="1" noChangeAspect="1"/>'
    '</p:cNvSpPr><p:nvPr><p:ph type="sldImg"/></p:nvPr></p:nvSpPr><p:spPr/></p:sp>'
)
_BODY = (
    '<p:sp><p:nvSpPr><p:cNvPr id="1000003" name="Notes"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
    '<p:nvPr><p:ph type="body" idx="1"/></p:nvPr></p:nvSpPr><p:spPr/>'
    f"<p:txBody><a:bodyPr/><a:lstStyle/>{_HOLE}</p:txBody></p:sp>"
)


def read_notes(markup: str | None) -> Seed:
    """Notes that are empty still have a paragraph, so that two people who write them meet in it."""
    props, paragraphs = {}, []
    if markup is not None:
        shapes = fragments.find_all(markup, "p:sp")
        body = next((shape for shape in shapes if _IS_BODY.search(shape) and "</p:txBody>" in shape), "")
        if paragraphs := fragments.find_all(body, "a:p"):
            hollow = body[: body.index(paragraphs[0])] + _HOLE + body[body.rindex("</p:txBody>") :]
            props["_frame"] = markup.replace(body, hollow, 1)
        else:
            props["_frame"] = markup.replace(body, "", 1).replace("</p:spTree>", f"{_BODY}</p:spTree>")
    return Seed(Node("notes", props), [Seed(raw_paragraph(each)) for each in paragraphs or ["<a:p/>"]])


def notes_markup(node: Node, paragraphs: str, strict: bool) -> str:
    frame: str = node.props.get("_frame") or (
        f"<p:notes {declarations('a', 'r', 'p', strict=strict)}><p:cSld><p:spTree>{EMPTY_TREE}{_PICTURE}{_BODY}"
        "</p:spTree></p:cSld><p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr></p:notes>"
    )
    return frame.replace(_HOLE, paragraphs)
