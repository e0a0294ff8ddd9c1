import pytest

from redraft.core.errors import RedraftError
from redraft.render.compose import annotate, contact_sheet
from redraft.render.raster import to_png
from redraft.render.scene import Rect, Scene
from redraft.render.text import Font
from tests.support.drawn import count, image_of, ink


def page(color="#00FF00", text=""):
    scene = Scene(150, 75)
    scene.rect(Rect(75, 0, 75, 75), color)
    scene.text(text, Font(), 5, 20)
    return scene.picture(1, "Page")


def test_a_point_is_four_thirds_of_a_pixel():
    assert [(png.width, png.height) for png in (to_png(page(), 1), to_png(page(), 2))] == [(200, 100), (400, 200)]


@pytest.mark.parametrize(
    ("scale", "code"), [(1000, "too-large"), (0, "invalid-argument"), (float("nan"), "invalid-argument")]
)
def test_impossible_scales_are_refused(scale, code):
    with pytest.raises(RedraftError) as refusal:
        to_png(page(), scale)
    assert refusal.value.code == code


def test_text_is_drawn_and_never_becomes_markup():
    picture = page(text="<script>")
    assert "script" not in picture.svg
    assert ink(image_of(picture))


def test_a_character_in_no_font_is_reported():
    assert "U+10FFF0" in page(text="a\U0010fff0").undrawn[0]


def test_a_contact_sheet_shows_every_page():
    colors = ["#FF0000", "#00FF00", "#0000FF"]
    image = image_of(contact_sheet([page(color) for color in colors]))
    assert all(count(image, color) > 5000 for color in colors)


def test_marks_lie_over_the_page():
    image = image_of(annotate(page(), [((10, 30, 40, 20), "fault")]))
    assert image.size == (200, 100)
    assert count(image, "#D92D20") > 100
    assert count(image, "#00FF00") == 100 * 100
