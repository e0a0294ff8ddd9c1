import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft.render.font_files import BUNDLED_FOLDER, font_file
from redraft.render.fonts import split_by_face
from redraft.render.text import Font, shape, text_width, wrap


def lines(text, width):
    return ["".join(piece for piece, _ in line.spans) for line in wrap([(text, Font())], width)]


@pytest.mark.parametrize(
    ("family", "stand_in"),
    [("Calibri", "Carlito"), ("ARIAL", "Liberation Sans"), ("Cambria", "Caladea"), ("No Such Mono", "Liberation Mono")],
)
def test_a_family_gets_its_bundled_stand_in(family, stand_in):
    assert font_file(family, bold=True)[1:3] == (stand_in, True)


def test_widths_are_those_of_the_real_font():
    assert text_width("0", Font("Calibri", 1000)) == pytest.approx(1038 / 2048 * 1000, abs=1)


@pytest.mark.parametrize("text", ["預算與營收", "这是销售预算", "売上のデータ", "مرحبا", "✓ ★ 📊"])
def test_bundled_fonts_cover(text):
    pieces = split_by_face(text, "Calibri")
    assert all(face.covers(piece) and face.file.path.parent == BUNDLED_FOLDER for piece, face in pieces)


def test_a_simplified_phrase_keeps_one_face():
    assert [piece for piece, _ in split_by_face("Q3 这是预算", "Calibri")] == ["Q3 ", "这是预算"]


def test_right_to_left_words_are_reversed_but_their_numbers_are_not():
    def glyphs(text):
        return [glyph for _, glyph, _, _ in shape(text, "Arial", False, False).glyphs]

    assert glyphs("אב 12.5") == [glyph for character in "12.5 בא" for glyph in glyphs(character)]


def test_lines_break_between_words_and_at_newlines():
    assert lines("one two three\nfour", 45) == ["one two", "three", "four"]


def test_chinese_breaks_anywhere_but_before_a_full_stop():
    assert lines("一二三。四五", 34) == ["一二", "三。四", "五"]


@given(st.text("ab -中。\n", max_size=40), st.integers(30, 120))
def test_wrapping_loses_nothing_and_fits(text, width):
    wrapped = wrap([(text, Font())], width)
    assert "".join("".join(lines(text, width)).split()) == "".join(text.split())
    assert all(line.width <= width for line in wrapped)
