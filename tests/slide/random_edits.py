"""One random call of the Facade. Each `token()` is a word that occurs nowhere else."""

import contextlib
import re

from redraft.core.errors import RedraftError

START = """
slide = p.add_slide(title="tk1z")
slide.placeholder("body").set_text(["tk2z tk3z", "tk4z and tk5z", "tk6z"])
one, other = (slide.add_shape("rectangle", left, 400, 90, 60, text=f"tk{left}z") for left in (100, 300))
slide.add_connector(one, other)
slide.group([slide.add_image("logo.png", 600, 400, 50), slide.add_text_box("tk9z", 660, 400, 90, 30)])
slide.set_notes("tk7z")
slide = p.add_slide("Two Content", title="tk8z")
slide.add_table([["tk10z", "tk11z"], ["tk12z", "tk13z"], ["tk14z", ""]])
slide.add_chart("column", ["tk16z", "tk17z"], {"tk18z": [1, 2]})
"""
_TOKEN = re.compile(r"tk\d+z")
_COLORS = ("#112233", "#445566")


def edit(deck, chance, token):
    slides = deck.slides()
    if not slides:
        deck.add_slide(title=token())
        return
    slide = chance.choice(slides)
    shapes = _all(slide)
    shape = chance.choice(shapes) if shapes and chance.random() < 0.7 else None
    edits = _shape_edits(shape, chance, token) if shape else _slide_edits(deck, slide, shapes, chance, token)
    # Some calls are refused, such as grouping a placeholder. They change nothing.
    with contextlib.suppress(RedraftError):
        chance.choice(edits)()


def _all(parent):
    return [each for shape in parent.shapes() for each in (shape, *(_all(shape) if shape.kind == "group" else ()))]


def _reword(shapes, token):
    """Gives a copy words of its own."""
    for shape in shapes:
        for word in _TOKEN.findall(shape.get_text()):
            shape.replace(word, token())
        if shape.kind == "chart":
            shape.set_data([token()], {token(): [1]})
            shape.set_title(token())
            with contextlib.suppress(RedraftError):
                shape.set_axis_titles(value="")


def _slide_edits(deck, slide, shapes, chance, token):
    position, two = chance.randint(1, len(deck.slides())), chance.sample(shapes, min(2, len(shapes)))
    word = chance.choice(_TOKEN.findall(slide.get_notes() + (slide.get_title() or "")) or ["absent"])

    def duplicate():
        copy = slide.duplicate()
        copy.set_notes(token())
        _reword(_all(copy), token)

    return [
        lambda: deck.add_slide(chance.choice(deck.layouts()[:6]), title=token(), position=position),
        lambda: deck.set_theme({"accent1": chance.choice(_COLORS)}),
        lambda: deck.set_footer(chance.choice(["Internal", "Public", ""]), slide_numbers=chance.random() < 0.5),
        lambda: chance.choice([deck, slide]).replace(word, token()),
        lambda: slide.move_to(position),
        lambda: slide.set_notes(f"{slide.get_notes()} {token()}"),
        lambda: slide.set_title(token()),
        lambda: slide.set_layout(chance.choice(deck.layouts())),
        lambda: slide.set_background(chance.choice([*_COLORS, None])),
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


def _shape_edits(shape, chance, token):
    length, color = chance.randint(10, 400), chance.choice(_COLORS)

    def duplicate():
        copy = shape.duplicate()
        _reword([copy, *(_all(copy) if copy.kind == "group" else ())], token)

    looks = [
        lambda: shape.set_link(chance.choice([1, 2, "https://example.com", None])),
        lambda: shape.set_fill(color),
        lambda: shape.set_line(color, width=2),
        lambda: shape.set_rotation(length % 360),
        lambda: shape.set_name(f"Shape {length}"),
        lambda: shape.set_alt_text(f"Shape {length}"),
        lambda: shape.set_text_layout(margin=length % 9, fit="none"),
    ]
    edits = [
        lambda: shape.move_to(length, 50),
        lambda: shape.resize(length),
        *chance.sample(looks, 2),
        chance.choice([shape.bring_to_front, shape.send_to_back, shape.bring_forward, shape.send_backward]),
        chance.choice([shape.delete, shape.delete, duplicate]),
    ]
    match shape.kind:
        case "shape":
            return edits + _text_edits(shape, chance, token)
        case "table":
            return chance.sample(edits, 3) + _table_edits(shape, chance, token)
        case "chart":
            return [
                *edits,
                lambda: shape.set_title(token()),
                lambda: shape.set_data([token()], {token(): [length]}),
                lambda: shape.set_axis_titles(value=token()),
                lambda: shape.set_legend(chance.choice(["top", "right", None])),
                lambda: shape.set_data_labels(length % 2),
            ]
        case "picture":
            return [*edits, lambda: shape.crop(left=length / 800), lambda: shape.set_image("logo.png")]
    return edits + [shape.ungroup] * 2 if shape.kind == "group" else edits


def _table_edits(table, chance, token):
    row, column = chance.randint(1, table.row_count), chance.randint(1, table.column_count)
    cell, length, color = table.cell(row, column), chance.randint(10, 400), chance.choice(_COLORS)
    looks = [
        lambda: table.set_column_width(column, length),
        lambda: table.set_row_height(row, length),
        lambda: table.set_options(total_row=length % 2),
        lambda: cell.set_fill(color),
        lambda: cell.set_border(color),
        lambda: cell.set_vertical_align("top"),
    ]
    return [
        *_text_edits(cell, chance, token)[:4],
        *chance.sample(looks, 3),
        lambda: table.append_rows([[token()]]),
        lambda: table.insert_rows(row),
        lambda: table.set_values([[token()]], column=table.column_count + 1),
        lambda: table.insert_columns(column),
        lambda: table.delete_rows(row),
        lambda: table.delete_columns(column),
        lambda: table.merge_cells(row, column, row + 1, column),
        lambda: table.merge_cells(row, 1, min(row + length % 2, table.row_count), 2),
        lambda: table.unmerge_cells(row, column),
    ]


def _text_edits(holder, chance, token):
    paragraph = chance.choice(holder.paragraphs() or [holder])
    words = paragraph.get_text().split(" ")
    at = chance.randrange(len(words))
    return [
        lambda: holder.append_paragraph(token()),
        lambda: paragraph.set_text(" ".join([*words[:at], token(), *words[at:]])),
        lambda: paragraph.replace(words[at], token()),
        lambda: paragraph.set_format(bold=True, only=words[at]),
        lambda: paragraph.link_text(words[at], chance.choice([1, 2, "https://example.com"])),
        lambda: holder.set_text(token()),
        lambda: holder.set_text(holder.get_text().replace(" ", " \n", 1)),
        lambda: holder.set_text(holder.get_text().replace(" \n", " ", 1)),
        lambda: paragraph.set_paragraph_format(level=2, align="right"),
        lambda: paragraph is holder or chance.choice([paragraph.insert_before, paragraph.insert_after])(token()),
        lambda: paragraph is holder or paragraph.delete(),
    ]
