"""Decks come back whole, and what is deleted leaves nothing behind."""

import io
from types import SimpleNamespace

import openpyxl
import pptx
import pytest
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt

from redraft.core.errors import RedraftError
from redraft.ooxml import archive
from redraft.ooxml.package import RELATIONSHIPS
from redraft.units.protocol import Destination, Scope
from redraft.units.sheet.blank import blank_package
from redraft.units.slide.unit import UNIT
from tests.support.decks import edited, exported, imported, opened, parts, reopened, source, summaries
from tests.support.pictures import small_png

P = 'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"'
P14 = 'xmlns:p14="http://schemas.microsoft.com/office/powerpoint/2010/main"'
SECTIONS = f"""<p:extLst {P}><p:ext uri="{{521415D9-36F7-43E2-AB2F-B90AF26B5E84}}"><p14:sectionLst {P14}>
<p14:section name="A"><p14:sldIdLst><p14:sldId id="256"/></p14:sldIdLst></p14:section>
<p14:section name="B"><p14:sldIdLst><p14:sldId id="257"/><p14:sldId id="258"/></p14:sldIdLst></p14:section>
</p14:sectionLst></p:ext></p:extLst>"""


def animation(*shapes):
    def step(inner):
        return f"<p:par><p:cTn><p:childTnLst>{inner}</p:childTnLst></p:cTn></p:par>"

    effects = (
        f'<p:set><p:cBhvr><p:tgtEl><p:spTgt spid="{each.shape_id}"/></p:tgtEl></p:cBhvr></p:set>' for each in shapes
    )
    builds = "".join(f'<p:bldP spid="{each.shape_id}" grpId="0"/>' for each in shapes)
    steps = step("".join(step(step(effect)) for effect in effects))
    return etree.fromstring(f"<p:timing {P}><p:tnLst>{steps}</p:tnLst><p:bldLst>{builds}</p:bldLst></p:timing>")


@pytest.fixture(scope="module")
def original():
    deck, data = pptx.Presentation(), CategoryChartData()
    first, second, third = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(3))
    for slide, title in (first, "First"), (second, "Secret title"), (third, "Third"):
        slide.shapes.title.text = title
    first.shapes.title.click_action.target_slide = second
    data.categories = ["a", "b"]
    data.add_series("Secret series", [1, 2])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, Pt(300), Pt(300), data)
    second.shapes.add_picture(io.BytesIO(small_png()), 0, 0)
    second.notes_slide.notes_text_frame.text = "Secret notes"
    run = third.placeholders[1].text_frame.paragraphs[0].add_run()
    run.text, run.hyperlink.address = "Read the report", "https://example.com/?a=1&b=2"
    run._r.rPr.append(etree.fromstring('<x:future xmlns:x="urn:future" kept="yes"/>'))
    third._element.append(animation(*third.shapes))
    deck.part._element.append(etree.fromstring(SECTIONS))
    return source(deck).data


def changed(before, after):
    old, new = parts(before), parts(after)
    return {name for name in {**old, **new} if old.get(name) != new.get(name)} - {"docProps/app.xml"}


def test_with_no_edit_every_part_is_the_same(original):
    assert parts(exported(imported(original))) == parts(original)


def test_an_edit_writes_only_its_slide_and_keeps_unknown_markup(original):
    result = exported(edited(imported(original), 'p.slide(3).replace("report", "summary")'))
    assert changed(original, result) == {"ppt/slides/slide3.xml"}
    assert b'kept="yes"' in parts(result)["ppt/slides/slide3.xml"]
    (run,) = pptx.Presentation(io.BytesIO(result)).slides[2].placeholders[1].text_frame.paragraphs[0].runs
    assert (run.text, run.hyperlink.address) == ("Read the summary", "https://example.com/?a=1&b=2")


def test_an_edit_to_notes_leaves_the_slide_alone(original):
    result = exported(edited(imported(original), 'p.slide(2).set_notes("Open")'))
    assert changed(original, result) == {"ppt/notesSlides/notesSlide1.xml"}


@pytest.mark.parametrize("more", ["", 'p.slide(1).set_title("Edited")'])
def test_a_deleted_slide_leaves_nothing_behind(original, more):
    result = parts(exported(edited(imported(original), f"p.slide(2).delete()\n{more}")))
    assert [name for name in result if any(word in name for word in ("charts/", "embeddings/", "media/"))] == []
    assert [name for name, data in result.items() if b"Secret" in data or b"hlinksldjump" in data] == []


def test_a_duplicate_owns_its_chart_and_shares_its_picture(original):
    slides = reopened(
        edited(imported(original), 'p.slide(2).duplicate().charts()[0].set_data(["x"], {"New": [7]})')
    ).slides
    charts = [slides[index].shapes[2].chart for index in (1, 2)]
    assert [chart.series[0].values for chart in charts] == [(1, 2), (7,)]
    workbook = openpyxl.load_workbook(io.BytesIO(charts[1].part.chart_workbook.xlsx_part.blob))
    assert list(workbook.active.values) == [(None, "New"), ("x", 7)]
    assert slides[2].notes_slide.notes_text_frame.text == "Secret notes"
    assert len({slide.part.related_part(slide.shapes[3]._pic.blip_rId) for slide in (slides[1], slides[2])}) == 1


def test_animations_go_with_their_shapes(original):
    one = edited(imported(original), "p.slide(3).shapes()[0].delete()")
    slide = reopened(one).slides[2]._element
    assert slide.xpath(".//p:spTgt/@spid") == slide.xpath(".//p:bldP/@spid") == ["3"]
    assert not reopened(edited(one, "p.slide(3).shapes()[0].delete()")).slides[2]._element.xpath("p:timing")


def test_animations_follow_their_paragraphs_and_read_back_as_no_change():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    (body := slide.placeholders[1]).text = "One\nTwo\nThree"
    slide._element.append(timing := animation(body, body, body))
    for index, target in enumerate(timing.iter("{*}spTgt")):
        target.append(etree.fromstring(f'<p:txEl {P}><p:pRg st="{index}" end="{index}"/></p:txEl>'))
    draft = edited(imported(deck), 'p.slide(1).shapes()[1].set_text(["New", "Newer", "One", "Three"])')
    assert reopened(draft).slides[0]._element.xpath(".//p:pRg/@st") == ["2", "3"]
    assert summaries(draft, UNIT.reread(source(exported(draft)), draft)[0]) == []


def test_an_edit_leaves_a_slides_twin_links_and_stale_references_alone():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    for address in "https://example.com/one", "https://example.com/two":
        run = slide.placeholders[1].text_frame.paragraphs[0].add_run()
        run.text, run.hyperlink.address = "Link", address
    slide._element.append(animation(SimpleNamespace(shape_id=99)))
    before = archive.pack((name, data.replace(b"/two", b"/one")) for name, data in parts(source(deck).data).items())
    after = UNIT.write(edited(imported(before), 'p.slide(1).set_title("New")'), Destination(suffix=".pptx"))[0]
    assert changed(before, after) == {"ppt/slides/slide1.xml"}
    assert b'<p:spTgt spid="99"/>' in parts(after)["ppt/slides/slide1.xml"]


def test_a_deleted_slide_leaves_the_custom_shows(original):
    deck = pptx.Presentation(io.BytesIO(original))
    listed = "".join(f'<p:sld xmlns:r="{RELATIONSHIPS}" r:id="{each.rId}"/>' for each in deck.slides._sldIdLst)
    shows = (
        f'<p:custShowLst {P}><p:custShow name="All" id="0"><p:sldLst>{listed}</p:sldLst></p:custShow></p:custShowLst>'
    )
    deck.part._element.find("{*}notesSz").addnext(etree.fromstring(shows))
    root = reopened(edited(imported(deck), "p.slide(2).delete()")).part._element
    assert root.xpath(".//p:custShow//@r:id") == root.xpath("p:sldIdLst//@r:id") != []


def test_sections_list_each_slide_in_order(original):
    deck = reopened(edited(imported(original), "p.slide(1).duplicate(); p.slide(3).delete()"))
    sections = [[int(each.get("id")) for each in section[0]] for section in deck.part._element.iter("{*}section")]
    assert sections == [[256, deck.slides[1].slide_id], [258]]


def test_a_strict_file_stays_strict(original):
    def strict(data):
        for old, new in (
            ("presentationml/2006", "presentationml"),
            ("drawingml/2006", "drawingml"),
            ("officeDocument/2006", "officeDocument"),
        ):
            data = data.replace(f"schemas.openxmlformats.org/{old}".encode(), f"purl.oclc.org/ooxml/{new}".encode())
        return data

    base = imported(archive.pack((name, strict(data)) for name, data in parts(original).items()))
    draft = edited(
        base, 's = p.add_slide(); s.add_chart("bar", ["a"], {"s": [1]}); s.add_table([[1]]); s.set_notes("n")'
    )
    assert all(strict(data) == data for name, data in parts(exported(draft)).items() if "embeddings" not in name)
    assert UNIT.draw(draft, Scope(pages=[4]))[0].undrawn == []


def test_other_prefixes_are_understood(original):
    content = parts(original)
    slide = (
        content["ppt/slides/slide1.xml"].replace(b"<p:", b"<").replace(b"</p:", b"</").replace(b"xmlns:p=", b"xmlns=")
    )
    content["ppt/slides/slide1.xml"] = (
        slide.replace(b"<a:", b"<d:").replace(b"</a:", b"</d:").replace(b"xmlns:a=", b"xmlns:d=")
    )
    base = imported(archive.pack(content.items()))
    assert opened(base).facade.slide(1).get_title() == "First"
    assert reopened(edited(base, 'p.slide(1).set_title("New")')).slides[0].shapes.title.text == "New"


def test_text_that_looks_like_markup_stays_text(original):
    text = '<a:t> r:id="slide:257" & "link:00">'
    assert reopened(edited(imported(original), f"p.slide(1).set_title({text!r})")).slides[0].shapes.title.text == text


def test_a_workbook_is_refused():
    with pytest.raises(RedraftError, match="not a presentation"):
        imported(blank_package().zip())
