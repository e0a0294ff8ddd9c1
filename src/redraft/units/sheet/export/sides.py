"""The parts beside a sheet that hold its drawings and notes: how to start one, and how to keep its ids unique."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

from redraft.ooxml import xml
from redraft.ooxml.package import RELATIONSHIPS
from redraft.units.sheet.markup import CONTENT_TYPE, MAIN, load, whole

_VML = "urn:schemas-microsoft-com:vml"
_OFFICE = "urn:schemas-microsoft-com:office:office"
_NOTE_TYPE = "_x0000_t202"
_NOTE_SHAPE_TYPE = (
    f'<v:shapetype xmlns:v="{_VML}" xmlns:o="{_OFFICE}" id="{_NOTE_TYPE}" coordsize="21600,21600" o:spt="202"'
    ' path="m,l,21600r21600,l21600,xe"><v:stroke joinstyle="miter"/>'
    '<v:path gradientshapeok="t" o:connecttype="rect"/></v:shapetype>'
)
_SHAPES_IN_BLOCK = 1024


class Side(NamedTuple):
    """`tag` is the sheet's element that links to the part, if one does."""

    pattern: str
    content_type: str
    relationship: str
    template: str
    tag: str = ""
    tidy: Callable[[xml.Element, int], None] = lambda root, sheet_number: None


def _number_drawings(root: xml.Element, sheet_number: int) -> None:
    shapes = [shape for shape in root.iter("{*}cNvPr") if next(shape.iterancestors("{*}Fallback"), None) is None]
    ids = [whole(shape.get("id")) for shape in shapes]
    free, seen = count(max(ids, default=1) + 1), {0}
    for shape, id in zip(shapes, ids, strict=True):
        if id in seen:
            shape.set("id", str(next(free)))
        seen.add(id)


def _number_note_boxes(root: xml.Element, sheet_number: int) -> None:
    shapes = root.findall("{*}shape")
    if root.find(f"{{*}}shapetype[@id='{_NOTE_TYPE}']") is None:
        shapes[0].addprevious(load(_NOTE_SHAPE_TYPE.encode()))
    block = sheet_number
    for ids in root.iter("{*}idmap"):
        ids.set("data", ids.get("data") or str(sheet_number))
        block = whole(ids.get("data", "").partition(",")[0], sheet_number)
    taken, seen = {shape.get("id") for shape in shapes}, set[str | None]([None])
    free = (id for id in map("_x0000_s{}".format, count(block * _SHAPES_IN_BLOCK + 1)) if id not in taken)
    for shape in shapes:
        if shape.get("id") in seen:
            shape.set("id", next(free))
        seen.add(shape.get("id"))


SIDES = {
    "drawing": Side(
        "xl/drawings/drawing{}.xml",
        "application/vnd.openxmlformats-officedocument.drawing+xml",
        f"{RELATIONSHIPS}/drawing",
        '<xdr:wsDr xmlns:xdr="http://schemas.openxmlformats.org/drawingml/2006/spreadsheetDrawing"'
        ' xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main"/>',
        "drawing",
        _number_drawings,
    ),
    "comments": Side(
        "xl/comments{}.xml",
        CONTENT_TYPE.format("comments"),
        f"{RELATIONSHIPS}/comments",
        f'<comments xmlns="{MAIN}"><authors/><commentList/></comments>',
    ),
    "vmlDrawing": Side(
        "xl/drawings/vmlDrawing{}.vml",
        "application/vnd.openxmlformats-officedocument.vmlDrawing",
        f"{RELATIONSHIPS}/vmlDrawing",
        f'<xml xmlns:v="{_VML}" xmlns:o="{_OFFICE}" xmlns:x="urn:schemas-microsoft-com:office:excel">'
        '<o:shapelayout v:ext="edit"><o:idmap v:ext="edit" data=""/></o:shapelayout></xml>',
        "legacyDrawing",
        _number_note_boxes,
    ),
    "threadedComment": Side(
        "xl/threadedComments/threadedComment{}.xml",
        "application/vnd.ms-excel.threadedcomments+xml",
        "http://schemas.microsoft.com/office/2017/10/relationships/threadedComment",
        '<ThreadedComments xmlns="http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments"/>',
    ),
}
