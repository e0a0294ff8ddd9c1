"""Documents to test with, and an independent look at exported ones."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from functools import cache

import docx
from lxml import etree

from redraft.core.merge import Arbiter, Resolution
from redraft.core.pages import Pages
from redraft.ooxml.package import Package
from redraft.units.doc.unit import UNIT
from redraft.units.protocol import Context, Destination, Source
from tests.support.pictures import small_png

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_HAS_TEXT = re.compile(r"word/(document|header\d*|footer\d*|footnotes|endnotes|comments|numbering)\.xml").fullmatch
CONTEXT = Context(author="Mei", attachments={"logo.png": small_png()})


@cache
def blank():
    return UNIT.create(Pages())


def document_of(*paragraphs):
    return edited(blank(), lambda document: [document.append_paragraph(text) for text in paragraphs])


def from_markup(body):
    """A document whose body is given as WordprocessingML."""
    package = Package.stored(blank())
    package.write(
        "word/document.xml", package.read("word/document.xml").replace(b"<w:body>", f"<w:body>{body}".encode())
    )
    return imported(package.zip())


def source(data):
    return Source(data=data, name="test", suffix=".docx")


def imported(data):
    return UNIT.read(source(data), Pages())[0]


def saved(word):
    word.save(buffer := io.BytesIO())
    return buffer.getvalue()


def facade(snapshot):
    return UNIT.open(snapshot, CONTEXT).facade


def edited(snapshot, script):
    """`script` is a function of the Facade, or Python in which that is `d`."""
    session = UNIT.open(snapshot, CONTEXT)
    script(session.facade) if callable(script) else exec(script, {"d": session.facade})
    return session.snapshot()


def texts(snapshot):
    return [paragraph.get_text() for paragraph in facade(snapshot).paragraphs()]


def summaries(base, draft):
    return [change.summary for change in UNIT.diff(base, draft, 0).changes]


def merged(base, trunk, draft, take=None, value=None):
    """The result of two scripts, and the conflicts between them, all decided as `take`."""
    sides = base, edited(base, trunk), edited(base, draft)
    result = UNIT.merge(*sides, arbiter := Arbiter())
    if take:
        result = UNIT.merge(*sides, Arbiter({id: Resolution(take, value) for id in arbiter.conflicts}))
    return result, list(arbiter.conflicts.values())


def exported(snapshot, **destination):
    data = UNIT.write(snapshot, Destination(suffix=".docx", **destination))[0]
    assert_sound(data)
    return data


def in_word(snapshot):
    return docx.Document(io.BytesIO(exported(snapshot)))


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def body_markup(snapshot, **destination):
    return parts(exported(snapshot, **destination))["word/document.xml"].decode()


def assert_sound(data):
    """What Word would offer to repair: a broken link, a reference to nothing, an id used twice, a malformed table."""
    package, found = parts(data), defaultdict(list)
    for name in filter(_HAS_TEXT, package):
        root, links = etree.fromstring(package[name]), package.get(f"word/_rels/{name[5:]}.rels", b"<none/>")
        links = {link.get("Id"): link for link in etree.fromstring(links)}
        assert set(re.findall(r' r:\w+="([^"]*)"', package[name].decode())) <= set(links), name
        assert all(link.get("TargetMode") or _part_at(link.get("Target")) in package for link in links.values())
        for element in root.iter():
            found[element.tag.rpartition("}")[2]].append(element)

    def values(tag, attribute=f"{W}id"):
        return sorted(each.get(attribute) for each in found[tag])

    for cell in found["tc"]:
        assert [each for each in cell if "bookmark" not in each.tag][-1].tag in (f"{W}p", f"{W}sdt")
    assert all(table.find(f".//{W}tr") is not None for table in found["tbl"])
    for ids in (*map(values, ("footnote", "endnote", "comment", "ins", "del")), values("docPr", "id")):
        assert len(set(ids)) == len(ids)
    for kind in ("footnote", "endnote", "comment"):
        assert values(f"{kind}Reference") == sorted(set(values(f"{kind}Reference")).intersection(values(kind)))
    assert set(values("numId", f"{W}val")) <= {"0", *values("num", f"{W}numId")}
    assert values("bookmarkStart") == sorted(set(values("bookmarkEnd")))
    edges = values("fldChar", f"{W}fldCharType")
    assert edges.count("begin") == edges.count("end")


def _part_at(target):
    return posixpath.normpath(posixpath.join("/word", target))[1:]
