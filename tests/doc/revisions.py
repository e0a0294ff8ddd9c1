"""Word's Accept All and Reject All, written apart from the product, to judge its tracked changes by."""

import re

from lxml import etree

from tests.support.documents import W, parts

_OBJECTS = {"tab", "br", "drawing", "pict", "object", "footnoteReference", "endnoteReference", "fldChar"}
_CHANGES = [f"{W}{name}PrChange" for name in ("r", "p", "tbl", "tr", "tc", "sect")]


def reading(data, accept):
    """The body, and the paragraphs of headers, footers and notes, once every revision is accepted or rejected."""
    package = parts(data)
    body = _settled(package["word/document.xml"], accept).find(f"{W}body")
    marks = {(mark.tag.removesuffix("Reference"), mark.get(f"{W}id")) for mark in body.iter()}
    names = filter(re.compile(r"word/(header|footer|footnotes|endnotes)\d*\.xml").fullmatch, package)
    blocks = (block for name in names for block in _settled(package[name], accept))
    shown = (block for block in blocks if not block.tag.endswith("note") or (block.tag, block.get(f"{W}id")) in marks)
    others = (_paragraph(each) for block in shown for each in block.iter(f"{W}p"))
    return _blocks(body), sorted(each for each in others if each[1])


def _settled(xml, accept):
    root = etree.fromstring(xml)
    going, staying = (("del", "moveFrom"), ("ins", "moveTo"))[:: 1 if accept else -1]
    joined = []
    for mark in list(root.iter(*(W + name for name in (*going, f"cell{going[0].title()}")))):
        holder = mark.getparent()
        if holder.tag == f"{W}rPr":
            joined.append(holder.getparent().getparent())
        _remove(holder.getparent() if holder.tag in (f"{W}trPr", f"{W}tcPr") else mark)
    etree.strip_tags(root, *(W + name for name in (*staying, f"cell{staying[0].title()}")))
    for change in list(root.iter(*_CHANGES)):
        holder = change.getparent()
        _remove(change)
        if not accept:
            kept = [each for each in holder if each.tag.endswith(("}rPr", "}sectPr", "Reference"))]
            holder[:] = [*change.iterfind("*/*"), *kept]
    for table in [table for table in root.iter(f"{W}tbl") if table.find(f".//{W}tr") is None]:
        _remove(table)
    for paragraph in joined:
        _join_to_next(paragraph)
    return root


def _join_to_next(paragraph):
    following = next(paragraph.itersiblings(f"{W}p", f"{W}tbl", f"{W}sdt"), None)
    content = [each for each in paragraph if each.tag != f"{W}pPr"]
    if following is not None and following.tag == f"{W}p":
        at = len(following.findall(f"{W}pPr"))
        following[at:at] = content
        _remove(paragraph)
    elif following is not None and not _paragraph(paragraph)[1]:
        _remove(paragraph)


def _remove(element):
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def _blocks(parent):
    found = []
    for child in parent:
        if child.tag == f"{W}p":
            found.append(_paragraph(child))
        elif child.tag == f"{W}sectPr" and found[-2:-1] and isinstance(found[-2], list) and not found[-1][1]:
            # Word shows an empty paragraph after a last table, whether or not the file has one.
            found.pop()
        elif child.tag in (f"{W}tbl", f"{W}tr", f"{W}tc"):
            found.append([_properties(child.find(f"{child.tag}Pr")), *_blocks(child)])
        elif child.tag in (f"{W}sdt", f"{W}sdtContent", f"{W}customXml"):
            found += _blocks(child)
    return found


def _paragraph(paragraph):
    """Its properties, and each character or object with its format."""
    characters = []
    for run in paragraph.iter(f"{W}r"):
        look = _properties(run.find(f"{W}rPr"))
        for child in run:
            name = etree.QName(child).localname
            text = (child.text or "") if name in ("t", "delText") else [name] * (name in _OBJECTS)
            characters += [(character, look) for character in text]
    return _properties(paragraph.find(f"{W}pPr")), characters


def _properties(element):
    """List numbers and relationship ids are given at export, so only their presence counts."""
    skipped = (f"{W}rPr", f"{W}sectPr")
    children = [] if element is None else [child for child in element if child.tag not in skipped]
    return sorted(
        (etree.QName(each).localname, [] if each.tag == f"{W}numId" else sorted(each.attrib.values()))
        for child in children
        for each in child.iter()
    )
