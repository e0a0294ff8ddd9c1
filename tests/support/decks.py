"""Making, editing and checking decks in tests."""

import io
from functools import cache

import pptx
from lxml import etree

from redraft.core.merge import Arbiter, Resolution
from redraft.core.pages import Pages
from redraft.ooxml.package import CONTENT_TYPES, RELATIONSHIPS, Package
from redraft.units.protocol import Context, Destination, Source
from redraft.units.slide.unit import UNIT
from tests.support.pictures import small_png


def opened(snapshot):
    return UNIT.open(snapshot, Context(author="someone", attachments={"logo.png": small_png()}))


def edited(snapshot, script):
    """The script knows the Facade as `presentation`, and as `p`."""
    session = opened(snapshot)
    exec(script, {"presentation": session.facade, "p": session.facade})
    return session.snapshot()


@cache
def built(script=""):
    return edited(UNIT.create(Pages()), script)


def sample():
    return built(UNIT.sample.build)


def source(deck):
    """`deck` is bytes, or a python-pptx presentation."""
    if not isinstance(deck, bytes):
        deck.save(buffer := io.BytesIO())
        deck = buffer.getvalue()
    return Source(data=deck, name="deck", suffix=".pptx")


def imported(deck):
    return UNIT.read(source(deck), Pages())[0]


def exported(snapshot):
    data = UNIT.write(snapshot, Destination(suffix=".pptx"))[0]
    assert_sound(data)
    return data


def reopened(snapshot):
    """The export, as python-pptx reads it."""
    return pptx.Presentation(io.BytesIO(exported(snapshot)))


def parts(data):
    package = Package.unzip(data)
    return {name: package.read(name) for name in package.names()}


def summaries(base, draft):
    return [change.summary for change in UNIT.diff(base, draft, 0).changes]


def merged(base, trunk, draft, take=None):
    """The result and its arbiter, with each conflict decided by `take`."""
    result = UNIT.merge(base, trunk, draft, arbiter := Arbiter())
    if take:
        result = UNIT.merge(base, trunk, draft, Arbiter(dict.fromkeys(arbiter.conflicts, Resolution(take))))
    return result, arbiter


def assert_sound(data):
    """Has none of the faults for which PowerPoint offers a repair."""
    package = Package.unzip(data)
    listed = [entry.get("PartName")[1:] for entry in package.parse(CONTENT_TYPES).iter("{*}Override")]
    assert len(listed) == len(set(listed)) and all(name in package for name in listed)
    assert {name for name in package.names() if not name.endswith(".rels")} == {CONTENT_TYPES, *package.reachable()}
    for name in package.reachable():
        links = package.relationships(name)
        assert all(link.external or link.target in package for link in links), name
        assert name in listed or not name.endswith(".xml"), name
        if name.startswith(("ppt/slides/", "ppt/notesSlides/", "ppt/charts/", "ppt/presentation.xml")):
            _assert_sound_part(package.parse(name), {link.id for link in links})


def _assert_sound_part(root, link_ids):
    assert set(root.xpath("//@r:*", namespaces={"r": RELATIONSHIPS})) <= {"", *link_ids}
    numbers = [each.get("id") for each in root.iter("{*}cNvPr") if not list(each.iterancestors("{*}Fallback"))]
    assert len(numbers) == len(set(numbers))
    assert {each.get("id") or each.get("spid") for each in root.iter("{*}stCxn", "{*}endCxn", "{*}spTgt")} <= {*numbers}
    assert all(len(names.getparent()) == 3 for names in root.iter("{*}cNvPr"))
    for body in root.iter("{*}txBody"):
        assert etree.QName(body[0]).localname == "bodyPr" and body.find("{*}p") is not None
    for table in root.iter("{*}tbl"):
        assert {len(row.findall("{*}tc")) for row in table.iterfind("{*}tr")} == {len(table.find("{*}tblGrid"))}
