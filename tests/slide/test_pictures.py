"""Slides as pictures, for agents and the Web, and the lint that judges them."""

import io

import pytest
from PIL import Image
from pptx.oxml.ns import qn

from redraft.render.raster import to_png
from redraft.units.protocol import Scope
from redraft.units.slide import drawing
from redraft.units.slide.unit import UNIT
from tests.support.decks import built, edited, exported, imported, opened, reopened, sample, source

BLANK = 's = p.add_slide("Blank")\n'
LONG = "Sales rose in every region and costs fell " * 4


def pixels(script):
    """At one pixel to a point."""
    (picture,) = UNIT.draw(built(BLANK + script), Scope())
    return Image.open(io.BytesIO(to_png(picture, 0.75).data)).convert("RGB"), picture


def ink(script):
    return pixels(script)[0].convert("L").point(lambda level: 255 * (level < 128)).getbbox()


def test_shapes_and_charts_are_drawn_in_their_places_and_colours():
    image, picture = pixels(
        's.add_shape("ellipse", 0, 0, 100, 100, fill="#FF0000")\n'
        's.add_chart("pie", ["a"], {"s": [1]}, 300, 100, 300, 300)\n'
        'p.set_theme({"accent1": "#00FF00"})'
    )
    assert [image.getpixel(spot) for spot in ((50, 50), (3, 3), (420, 250))] == [(255, 0, 0), (255,) * 3, (0, 255, 0)]
    assert [(box.left, box.width) for box in picture.boxes] == [(0, 100), (300, 300)]


def test_chinese_takes_its_true_room_and_wraps():
    left, top, right, bottom = ink('s.add_text_box("營收成長" * 5, 0, 0, 216, 100, font_size=20)')
    assert 194 <= right - left <= 200 and 40 <= bottom - top <= 48


def test_strikethrough_is_drawn():
    script = 's.add_text_box("i          i", 0, 0, 300, 60, font_size=40)'
    assert pixels(script)[0].crop((40, 0, 80, 60)).getextrema()[0][0] == 255
    assert pixels(script + ".set_format(strikethrough=True)")[0].crop((40, 0, 80, 60)).getextrema()[0][0] < 99


def test_a_link_is_underlined_in_the_themes_colour():
    script = 's.add_text_box("i          i", 0, 0, 300, 60, font_size=40).link_text("i          i", 1)\n'
    between = pixels(script + 'p.set_theme({"link": "#FF0000"})')[0].crop((40, 0, 80, 60))
    assert (255, 0, 0) in [color for _, color in between.getcolors()]


def test_a_centred_paragraph_has_its_bullet_beside_it():
    left, _, right, _ = ink('s.add_text_box("Short", 0, 0, 600, 60).set_paragraph_format(bullet=True, align="center")')
    assert 250 < left < right < 350


def test_a_bullet_with_no_hanging_indent_is_not_under_its_text():
    def left_of_ink(with_bullet):
        deck = reopened(built(BLANK + 's.add_text_box("Short", 100, 0, 600, 60)'))
        properties = deck.slides[0].shapes[0].text_frame.paragraphs[0]._p.get_or_add_pPr()
        if with_bullet:
            properties.append(properties.makeelement(qn("a:buChar"), char="•"))
        (picture,) = UNIT.draw(imported(deck), Scope())
        image = Image.open(io.BytesIO(to_png(picture, 0.75).data)).convert("L")
        return image.point(lambda level: 255 * (level < 128)).getbbox()[0]

    assert left_of_ink(True) < left_of_ink(False) - 3


def test_slides_look_the_same_drawn_together_and_apart():
    def deck():
        return built.__wrapped__("for n in range(9): p.add_slide(n + 1)\np.set_footer(slide_numbers=True)")

    together, other = UNIT.draw(deck(), Scope()), deck()
    assert [each.svg for each in together] == [UNIT.draw(other, Scope(pages=[n + 1]))[0].svg for n in range(9)]


def test_an_elbow_connector_turns_square_corners():
    ends = '*(s.add_shape("rectangle", at, at / 2, 100, 100, fill="none") for at in (0, 500))'
    image = pixels(f's.add_connector({ends}, route="elbow").set_line("#000000", width=4)')[0]
    assert {image.getpixel(spot) for spot in ((200, 50), (300, 70), (300, 280), (400, 300))} == {(0, 0, 0)}


@pytest.mark.parametrize(("kind", "room"), [("diamond", (100, 300)), ("chevron", (100, 300)), ("step", (0, 350))])
def test_text_keeps_to_the_middle_of_a_pointed_shape(kind, room):
    left, _, right, _ = ink(f's.add_shape("{kind}", 0, 0, 400, 200, text="i " * 150, fill="none")')
    assert 0 < left - room[0] < 20 and 0 < room[1] - right < 20


def test_hebrew_runs_from_right_to_left():
    image = pixels('s.add_text_box("לווווווו", 0, 0, 400, 60, font_size=40)')[0].convert("L")
    left, top, right, _ = (dark := image.point(lambda level: 255 * (level < 128))).getbbox()
    # Only its first letter rises above the others.
    assert dark.crop((0, top, 400, top + 2)).getbbox()[0] > (left + right) / 2


def test_what_cannot_be_drawn_is_named():
    deck = reopened(built(BLANK + 's.add_image("logo.png", 0, 0, 99)'))
    slide = deck.slides[0]
    slide.part.related_part(slide.shapes[0]._pic.blip_rId)._blob = b"\xd7\xcd\xc6\x9a a metafile"
    assert UNIT.draw(imported(source(deck).data), Scope())[0].undrawn == ["PNG picture “Picture 1”"]


def test_only_a_changed_slide_is_laid_out_again(monkeypatch):
    base, calls, lay_out = imported(exported(sample())), [], drawing.lay_out
    UNIT.draw(base, Scope())
    monkeypatch.setattr(drawing, "lay_out", lambda parts: calls.append(1) or lay_out(parts))
    draft = edited(base, 'p.slide(2).set_title("Drawn again"); p.slide(3).set_notes("Not shown")')
    UNIT.draw(draft, Scope())
    before, after = (UNIT.view(each, {})["pages"] for each in (base, draft))
    assert len(calls) == 1
    assert [old["page"] for old, new in zip(before, after, strict=True) if old["key"] != new["key"]] == [2]


def test_a_slide_shows_its_own_number():
    one, other = UNIT.draw(built("p.add_slide(); p.add_slide(); p.set_footer(slide_numbers=True)"), Scope())
    assert one.svg != other.svg


def test_each_box_of_the_view_has_a_path_to_its_shape():
    for box in UNIT.view(sample(), {"page": 2})["boxes"]:
        (step,) = box["path"]
        shape = getattr(opened(sample()).facade, step["method"])(*step["args"])
        assert (shape.get_text(), shape.get_box()["left"]) == (box["text"], box["left"])


def png(width, height):
    Image.new("RGB", (width, height), "navy").save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()


def rules(script):
    return [finding.rule for finding in UNIT.lint(built(BLANK + script), Scope())]


@pytest.mark.parametrize(
    ("rule", "script"),
    [
        ("text-off-page", 's.add_text_box("Quarterly revenue summary", 850, 100, 400, 50)'),
        ("text-off-page", 's.add_table([["row"]] * 12, 50, 400, 300, 60)'),
        ("text-off-page", 's.add_text_box("Turned off the top edge", 100, 10, 200, 30).set_rotation(90)'),
        ("text-escapes-container", f's.add_shape("rectangle", 200, 200, 160, 50, text="{LONG}", fill="#DDDDDD")'),
        ("text-escapes-container", f's.add_text_box("{LONG}", 200, 100, 160, 50)'),
        (
            "text-escapes-container",
            f's.add_shape("rectangle", 90, 90, 420, 70, fill="#DDDDDD"); s.add_text_box("{LONG}", 100, 100, 400, 56)',
        ),
        (
            "text-overlaps-text",
            's.add_text_box("Revenue", 100, 100, 400, 50); s.add_text_box("Costs", 110, 104, 400, 50)',
        ),
        ("text-hidden", 's.add_text_box("Revenue", 100, 100, 400, 50); s.add_shape("rectangle", 90, 90, 99, 99)'),
        ("text-hidden", f's.add_text_box("Revenue", 100, 100, 400, 50); s.add_image({png(20, 20)}, 90, 90, 99)'),
        ("low-contrast", 's.add_text_box("Pale", 100, 100, 400, 50, color="#DDDDDD")'),
        ("low-contrast", f's.set_background(image={png(20, 20)}); s.add_text_box("Dark", 100, 100, 400, 50)'),
        ("tiny-text", 's.add_text_box("Small print", 100, 100, 400, 50, font_size=6)'),
        ("broken-word", 's.add_shape("diamond", 100, 100, 140, 140, text="Approved")'),
        ("missing-glyphs", 's.add_text_box("\\U000f1234", 100, 100, 400, 50)'),
        ("empty-placeholder", 's.set_layout("Title Only")'),
        ("stretched-image", f's.add_image({png(40, 40)}, 0, 0, 200, 100, fit="stretch")'),
        ("chart-off-page", 's.add_chart("pie", ["a"], {"s": [1]}, 800, 100, 300, 300)'),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_found(rule, script):
    (finding,) = UNIT.lint(built(BLANK + script), Scope())
    assert finding.rule == rule and finding.evidence and finding.fix and finding.box


@pytest.mark.parametrize(
    "script",
    [
        's.add_text_box("Short", 850, 100, 400, 50)',
        's.add_text_box("Left", 60, 100, 600, 50); s.add_text_box("Right", 400, 100, 200, 50)',
        's.add_text_box("Corner", 0, 0, 99, 30); s.add_shape("ellipse", 0, 0, 500, 500)',
        's.add_text_box("Seen", 100, 100, 400, 50)\n'
        's.add_shape("rectangle", 0, 0, 500, 500).set_fill("#FFFF00", opacity=0.2)',
        's.add_shape("rectangle", 0, 0, 500, 500); s.add_text_box("On blue", 100, 100, 400, 50, color="#FFFFFF")',
        's.add_shape("rectangle", 0, 0, 200, 99, text="On yellow", fill="#FFFF00")',
        f's.add_image({png(40, 40)}, 0, 0, 200, 100, fit="cover")',
        f's.add_shape("rectangle", 200, 200, 260, 80, text="{LONG}").set_text_layout(fit="shrink")',
        f's.add_shape("rectangle", 200, 200, 260, 50, text="{LONG}").set_text_layout(fit="grow")',
    ],
    ids=range(9),
)
def test_what_looks_right_is_left_alone(script):
    assert rules(script) == []


def test_the_sample_and_its_edit_are_clean():
    assert UNIT.lint(edited(sample(), UNIT.sample.edit), Scope()) == []


def test_a_finding_keeps_its_key_and_only_changed_slides_are_judged():
    base = built("p.add_slide(); p.add_slide()")
    draft = edited(base, 'p.slide(2).set_title("Filled"); p.slide(2).move_to(1)')
    (finding,) = UNIT.lint(draft, Scope(changed_since=base))
    assert (finding.page, finding.location) == (1, "slide 1, shape “Content”")
    assert finding.key in [each.key for each in UNIT.lint(base, Scope())]
