"""Workbooks built with XlsxWriter, and the pixels of their pictures."""

import io

import xlsxwriter
from PIL import Image

from redraft.core.pages import Pages
from redraft.render.picture import Picture
from redraft.render.raster import to_png
from redraft.units import unit_type
from redraft.units.protocol import Context, Source

SHEET = unit_type("sheet")


def built(build):
    """The snapshot of a workbook whose first sheet, Data, `build(book, sheet)` fills."""
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        build(book, book.add_worksheet("Data"))
    return SHEET.read(Source(data=buffer.getvalue(), name="book", suffix=".xlsx"), Pages())[0]


def of_rows(rows):
    return built(lambda book, sheet: [sheet.write_row(index, 0, row) for index, row in enumerate(rows)])


def edited(snapshot, edit):
    session = SHEET.open(snapshot, Context())
    edit(session.facade.sheet("Data"))
    return session.snapshot()


def image_of(picture):
    return Image.open(io.BytesIO(to_png(picture).data)).convert("RGB")


def tile(snapshot, rows=(1, 12), columns=(1, 8)):
    return SHEET.view(snapshot, {"sheet": "Data", "rows": list(rows), "columns": list(columns)})


def tile_image(snapshot, rows=(1, 12), columns=(1, 8)):
    reply = tile(snapshot, rows, columns)
    return image_of(Picture(page=1, title="", width=reply["width"], height=reply["height"], svg=reply["svg"]))


def cell_image(image, row, column):
    """The inside of a cell of the default size, 64 by 20 pixels."""
    return image.crop((column * 64 - 64, row * 20 - 20, column * 64 - 1, row * 20 - 1))


def count(image, color):
    wanted = tuple(bytes.fromhex(color[1:]))
    return sum(many for many, found in image.getcolors(1 << 24) if found == wanted)


def ink(image):
    """The box around what is dark, or None."""
    return image.convert("L").point(lambda level: 255 * (level < 128)).getbbox()
