"""SmartArt is drawn from the drawing that PowerPoint saved with it."""

import pytest
from lxml import etree
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from redraft.units.protocol import Scope
from redraft.units.slide.unit import UNIT
from tests.support.decks import built, imported, reopened

MAIN, OFFICE = "http://schemas.openxmlformats.org", "http://schemas.microsoft.com/office"
NAMES = (
    f'xmlns:a="{MAIN}/drawingml/2006/main" xmlns:dgm="{MAIN}/drawingml/2006/diagram" '
    f'xmlns:p="{MAIN}/presentationml/2006/main" xmlns:r="{MAIN}/officeDocument/2006/relationships" '
    f'xmlns:dsp="{OFFICE}/drawing/2008/diagram"'
)


def turned_box(text_turn):
    """A tall box turned to lie across the slide, as in PowerPoint's vertical block list."""
    drawing = f"""<dsp:drawing {NAMES}><dsp:spTree><dsp:sp modelId="1"><dsp:nvSpPr><dsp:cNvPr id="0" name=""/>
        <dsp:cNvSpPr/></dsp:nvSpPr><dsp:spPr><a:xfrm rot="5400000"><a:off x="2750000" y="-2750000"/>
        <a:ext cx="500000" cy="6000000"/></a:xfrm><a:prstGeom prst="rect"/></dsp:spPr><dsp:txBody><a:bodyPr/>
        <a:lstStyle/><a:p><a:r><a:rPr sz="1800"/><a:t>Responsibilities and accountabilities</a:t></a:r></a:p>
        </dsp:txBody><dsp:txXfrm rot="{text_turn}"><a:off x="0" y="0"/><a:ext cx="6000000" cy="500000"/></dsp:txXfrm>
        </dsp:sp></dsp:spTree></dsp:drawing>"""
    deck = reopened(built('p.add_slide("Blank")'))
    slide = deck.slides[0]

    def linked(name, content_type, kind, content):
        part = Part(PackURI(f"/ppt/diagrams/{name}1.xml"), content_type, slide.part.package, content.encode())
        return slide.part.relate_to(part, kind)

    drawn = linked(
        "drawing",
        "application/vnd.ms-office.drawingml.diagramDrawing+xml",
        f"{OFFICE}/2007/relationships/diagramDrawing",
        drawing,
    )
    data = linked(
        "data",
        "application/vnd.openxmlformats-officedocument.drawingml.diagramData+xml",
        f"{MAIN}/officeDocument/2006/relationships/diagramData",
        f'<dgm:dataModel {NAMES}><dgm:ptLst/><dgm:extLst><a:ext uri="{OFFICE}/drawing/2008/diagram">'
        f'<dsp:dataModelExt relId="{drawn}"/></a:ext></dgm:extLst></dgm:dataModel>',
    )
    frame = f"""<p:graphicFrame {NAMES}><p:nvGraphicFramePr><p:cNvPr id="9" name="List"/><p:cNvGraphicFramePr/><p:nvPr/>
        </p:nvGraphicFramePr><p:xfrm><a:off x="500000" y="500000"/><a:ext cx="6000000" cy="500000"/></p:xfrm><a:graphic>
        <a:graphicData uri="{MAIN}/drawingml/2006/diagram"><dgm:relIds r:dm="{data}"/></a:graphicData></a:graphic>
        </p:graphicFrame>"""
    slide.shapes._spTree.append(etree.fromstring(frame))
    return imported(deck)


@pytest.mark.parametrize(("text_turn", "is_off_page"), [(-5400000, False), (0, True)])
def test_text_has_its_own_frame_and_turn(text_turn, is_off_page):
    rules = [finding.rule for finding in UNIT.lint(turned_box(text_turn), Scope())]
    assert rules == ["text-off-page"] * is_off_page
