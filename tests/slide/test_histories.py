"""Several people edit a deck with every kind of Facade call, and no word is lost or comes back unasked."""

import contextlib
import json

import pytest

from redraft.core import tree_merge
from redraft.core.errors import RedraftError
from redraft.core.merge import Arbiter, Resolution
from redraft.ooxml.package import Package
from redraft.units.slide.unit import UNIT
from tests.support.decks import assert_sound, built, exported, imported, opened
from tests.support.histories import Subject, run_histories

START = """
slide = p.add_slide(title="tk1z")
slide.placeholder("body").set_text(["tk2z tk3z", "tk4z and tk5z", "tk6z"])
one, other = (slide.add_shape("rectangle", left, 400, 90, 60, text=f"tk{left}z") for left in (100, 300))
slide.add_connector(one, other)
slide.set_notes("tk7z")
slide = p.add_slide("Two Content", title="tk8z")
slide.add_table([["tk10z", "tk11z"], ["tk12z", "tk13z"], ["tk14z", "tk15z"]])
slide.add_chart("column", ["tk16z", "tk17z"], {"tk18z": [1, 2]})
"""


def edit(deck, chance, token):
    slides = deck.slides()
    if not slides:
        deck.add_slide(title=token())
        return
    slide = chance.choice(slides)
    shapes = slide.shapes()
    shapes += [member for shape in shapes if shape.kind == "group" for member in shape.shapes()]
    shape = chance.choice(shapes) if shapes and chance.random() < 0.8 else None
    edits = slide_edits(deck, slide, shapes, chance, token) if shape is None else shape_edits(shape, chance, token)
    # Some calls are refused, such as grouping a placeholder. They change nothing.
    with contextlib.suppress(RedraftError):
        chance.choice(edits)()


def slide_edits(deck, slide, shapes, chance, token):
    position, two = chance.randint(1, len(deck.slides())), chance.sample(shapes, min(2, len(shapes)))

    def duplicate():
        """With words of its own, as each token may occur only once."""
        copy = slide.duplicate()
        copy.set_notes(token())
        for shape in copy.shapes():
            shape.set_text(token()) if shape.kind == "shape" else shape.delete()

    return [
        lambda: deck.add_slide(chance.choice(deck.layouts()[:6]), title=token(), position=position),
        lambda: deck.set_theme({"accent1": chance.choice(["#112233", "#445566"])}),
        lambda: deck.set_footer(slide_numbers=chance.random() < 0.5),
        lambda: slide.move_to(position),
        lambda: slide.set_notes(f"{slide.get_notes()} {token()}"),
        lambda: slide.set_title(token()),
        lambda: slide.set_layout(chance.choice(deck.layouts())),
        lambda: slide.set_background(chance.choice(["#EEEEEE", None])),
        lambda: slide.add_text_box(token(), 10, 10, 200, 40),
        lambda: slide.add_shape("ellipse", 500, 300, 90, 90, text=token()),
        lambda: slide.add_image("logo.png"),
        lambda: slide.add_line(0, 0, 100, 50),
        lambda: slide.add_table([[token(), token()], [token(), ""]]),
        lambda: slide.add_chart("pie", [token(), token()], {token(): [1, 2]}),
        lambda: len(two) == 2 and slide.add_connector(*two, route="elbow"),
        lambda: slide.group(two),
        slide.set_hidden,
        slide.delete,
        duplicate,
    ]


def shape_edits(shape, chance, token):
    length = chance.randint(10, 400)
    edits = [
        lambda: shape.move_to(length, 50),
        lambda: shape.resize(length),
        lambda: shape.set_link(1),
        lambda: shape.set_fill(chance.choice(["accent2", "none"])),
        lambda: shape.set_rotation(length % 360),
        chance.choice([shape.bring_to_front, shape.send_to_back, shape.bring_forward, shape.send_backward]),
        shape.delete,
    ]
    if shape.kind == "shape":
        return edits + text_edits(shape, chance, token)
    if shape.kind == "table" and shape.row_count and shape.column_count:
        row, column = chance.randint(1, shape.row_count), chance.randint(1, shape.column_count)
        return [
            *edits[::3],
            *text_edits(shape.cell(row, column), chance, token)[:4],
            lambda: shape.append_rows([[token()]]),
            lambda: shape.insert_rows(row),
            lambda: shape.set_values([[token()]], column=shape.column_count + 1),
            lambda: shape.insert_columns(column),
            lambda: shape.delete_rows(row),
            lambda: shape.delete_columns(column),
            lambda: shape.merge_cells(row, column, row + 1, column),
            lambda: shape.set_column_width(column, length),
        ]
    if shape.kind == "chart":
        edits += [lambda: shape.set_title(token()), lambda: shape.set_data([token()], {token(): [length]})] * 2
    if shape.kind == "picture":
        edits += [lambda: shape.crop(left=0.2), shape.duplicate]
    return edits + [shape.ungroup] * 3 if shape.kind == "group" else edits


def text_edits(holder, chance, token):
    paragraph = chance.choice(holder.paragraphs() or [holder])
    words = paragraph.get_text().split(" ")
    at = chance.randrange(len(words))
    return [
        lambda: holder.append_paragraph(token()),
        lambda: paragraph.set_text(" ".join([*words[:at], token(), *words[at:]])),
        lambda: paragraph.replace(words[at], token()),
        lambda: paragraph.set_format(bold=True, only=words[at]),
        lambda: holder.set_text(token()),
        lambda: holder.set_text(holder.get_text().replace(" ", " \n", 1)),
        lambda: holder.set_text(holder.get_text().replace(" \n", " ", 1)),
        lambda: paragraph.set_paragraph_format(level=2, align="right"),
        lambda: paragraph is holder or paragraph.insert_before(token()),
        paragraph.delete,
    ]


def text(snapshot):
    deck = opened(snapshot).facade

    def content(shape):
        if shape.kind == "group":
            return [content(member) for member in shape.shapes()]
        cells = shape.paragraphs() if shape.kind == "shape" else []
        if shape.kind == "table":
            spots = ((row + 1, column + 1) for row in range(shape.row_count) for column in range(shape.column_count))
            cells = [shape.cell(*spot) for spot in spots]
        return shape.get_data() if shape.kind == "chart" else [each.get_text() for each in cells]

    return json.dumps([[slide.get_notes(), *map(content, slide.shapes())] for slide in deck.slides()])


def text_of_file(data):
    assert_sound(data)
    package = Package.unzip(data)
    roots = (package.parse(name) for name in package.names() if name.endswith(".xml"))
    pieces = (each for root in roots for each in root.iter("{*}p", "{*}v"))
    return "\n".join("".join(each.itertext()) for each in pieces)


SUBJECT = Subject(UNIT, ".pptx", lambda: imported(exported(built(START))), edit, text, text_of_file)


def test_no_edit_is_lost_in_any_history():
    run_histories(SUBJECT)


def take_trunk_unasked(monkeypatch):
    monkeypatch.setattr(Arbiter, "decide", lambda self, key, conflict: Resolution("trunk"))


def let_deletions_win(monkeypatch):
    monkeypatch.setattr(tree_merge._Merge, "_weigh_deletions", lambda *arguments: None)


def let_the_draft_overwrite(monkeypatch):
    monkeypatch.setattr(tree_merge._Merge, "_merge_node", lambda self, id: self._draft.stored(id))


@pytest.mark.parametrize("sabotage", [take_trunk_unasked, let_deletions_win, let_the_draft_overwrite])
def test_the_histories_catch_a_broken_merge(sabotage, monkeypatch):
    sabotage(monkeypatch)
    monkeypatch.setenv("REDRAFT_HISTORIES", "300")
    with pytest.raises(AssertionError):
        run_histories(SUBJECT, shrink=False)
