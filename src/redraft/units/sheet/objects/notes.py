"""Notes. Each is two features: its text, and the VML box without which Excel does not show it."""

from typing import Any

from redraft.core.errors import RedraftError
from redraft.units.sheet.edits import guards
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area, cell_name
from redraft.units.sheet.markup import load, make
from redraft.units.sheet.objects.common import add, on_cells
from redraft.units.sheet.shown import notes
from redraft.units.sheet.text import encode_text
from redraft.units.sheet.worksheet import Worksheet

_KINDS = ("comment", "shape", "threadedComment")
_LONGEST = 32_767
_CHARACTERS_IN_LINE = 30
_BOX = """<v:shape xmlns:v="urn:schemas-microsoft-com:vml" xmlns:o="urn:schemas-microsoft-com:office:office"
 xmlns:x="urn:schemas-microsoft-com:office:excel" type="#_x0000_t202" fillcolor="#ffffe1" o:insetmode="auto"
 style="position:absolute;margin-left:60pt;margin-top:2pt;width:144pt;height:{height}pt;z-index:1;visibility:hidden"
><v:fill color2="#ffffe1"/><v:shadow on="t" color="black" obscured="t"/><v:path o:connecttype="none"/><v:textbox
 style="mso-direction-alt:auto"><div style="text-align:left"/></v:textbox><x:ClientData ObjectType="Note"
><x:MoveWithCells/><x:SizeWithCells/><x:Anchor>{left}, 15, {top}, 2, {right}, 15, {bottom}, 2</x:Anchor
><x:AutoFill>False</x:AutoFill><x:Row>{row}</x:Row><x:Column>{column}</x:Column></x:ClientData></v:shape>"""


def set_note(sheet: Worksheet, row: int, column: int, text: str, author: str) -> None:
    guards.check_allowed(sheet, "objects")
    guards.label(text, "The note", _LONGEST)
    cell = Area(row, column, row, column)
    if on_cells(sheet, ["threadedComment"], cell):
        message = f"{cell} has a thread of comments, and cannot have a note too."
        raise RedraftError("already-exists", message, "Call remove_notes() first, or use another cell.")
    element = make("comment", ref=cell, author=guards.label(author, "The author"))
    add(add(element, "text"), "t", encode_text(text)).set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    if old := on_cells(sheet, ["comment"], cell):
        old[0].update(element)
    else:
        sheet.add_feature("comment", element)
    if not on_cells(sheet, ["shape"], cell):
        lines = min(max(sum(len(line) // _CHARACTERS_IN_LINE + 1 for line in text.split("\n")) + 1, 4), 30)
        left, top = min(column, MAX_COLUMNS - 4), min(max(row - 2, 0), MAX_ROWS - lines - 1)
        corners = {"left": left, "top": top, "right": left + 3, "bottom": top + lines}
        sheet.add_feature(
            "shape", load(_BOX.format(row=row - 1, column=column - 1, height=lines * 15, **corners).encode())
        )


def remove_notes(sheet: Worksheet, area: Area) -> None:
    guards.check_allowed(sheet, "objects")
    for feature in on_cells(sheet, _KINDS, area):
        feature.delete()


def describe_notes(sheet: Worksheet) -> list[dict[str, Any]]:
    authors = {note.areas()[0][:2]: note.attribute("author") for note in sheet.features("comment")}
    # The note that stands in for a thread has an id where its author would be.
    named = {at: author for at, author in authors.items() if not author.startswith("tc={")}
    return [
        {"cell": cell_name(*at), "text": text, "author": named.get(at)} for at, text in sorted(notes(sheet).items())
    ]
