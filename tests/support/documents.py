"""Documents to test with, and an independent look at exported ones."""

import io
import zipfile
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
_RELATIONSHIP = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
CONTEXT = Context(author="Mei", attachments={"logo.png": small_png()})


@cache
def blank():
    return UNIT.create(Pages())


def document_of(*paragraphs):
    return edited(blank(), lambda document: [document.append_paragraph(text) for text in paragraphs])


def from_markup(body):
    """A document whose body is given as WordprocessingML."""
    package = Package.stored(blank())
    package.write("word/document.xml", package.read("word/document.xml").replace(b"<w:body>", f"<w:body>{body}".encode()))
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
    """What Word would offer to repair: a broken link, a reference to nothing, a malformed table."""
    word = docx.Document(io.BytesIO(data))
    roots = {part: etree.fromstring(part.blob) for part in word.part.package.iter_parts() if "wordprocessingml" in part.content_type}

    def values(tag, attribute="id"):
        return [each.get(W + attribute) for root in roots.values() for each in root.iter(W + tag)]

    for part, root in roots.items():
        links = {value for each in root.iter() for key, value in each.items() if key.startswith(_RELATIONSHIP)}
        assert links <= set(part.rels), part.partname
        for cell in root.iter(f"{W}tc"):
            assert [each for each in cell if "bookmark" not in each.tag][-1].tag in (f"{W}p", f"{W}sdt")
        for table in root.iter(f"{W}tbl"):
            assert table.find(f".//{W}tr") is not None
    for kind in ("footnote", "endnote", "comment"):
        assert len(set(values(kind))) == len(values(kind))
        assert set(values(f"{kind}Reference")) <= set(values(kind))
    assert set(values("numId", "val")) <= {"0", *values("num", "numId")}
    assert sorted(values("bookmarkStart")) == sorted(set(values("bookmarkEnd")))
    edges = values("fldChar", "fldCharType")
    assert edges.count("begin") == edges.count("end")
