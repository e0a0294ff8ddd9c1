"""An open document, and the maker of its proxies."""

from functools import cached_property

from redraft.core.snapshot import Snapshot
from redraft.units.arguments import invalid
from redraft.units.doc import places
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.facade.base import Part
from redraft.units.doc.facade.container import Cell, Note, Story
from redraft.units.doc.facade.document import Document
from redraft.units.doc.facade.paragraph import Paragraph
from redraft.units.doc.facade.table import Table
from redraft.units.doc.styles import package_of
from redraft.units.protocol import Context
from redraft.units.tree.session import TreeSession

_PROXIES: dict[str, type[Part]] = {
    "body": Document,
    "paragraph": Paragraph,
    "table": Table,
    "cell": Cell,
    **dict.fromkeys(("header", "footer", "textbox", "control"), Story),
    **dict.fromkeys(("footnote", "endnote", "comment"), Note),
}


class DocumentSession(TreeSession):
    def __init__(self, snapshot: Snapshot, context: Context) -> None:
        super().__init__(DIALECT, snapshot, context)
        self.facade = Document(self, places.story(self.tree, "body"))

    @cached_property
    def strict(self) -> bool:
        return package_of(self.tree).strict

    def paragraph(self, id: int) -> Paragraph:
        return Paragraph(self, id)

    def table(self, id: int) -> Table:
        return Table(self, id)

    def note(self, id: int) -> Note:
        return Note(self, id)

    def proxy(self, id: int) -> Part:
        if (kind := _PROXIES.get(self.tree.kind(id))) is None:
            raise invalid(f"There is no object for {places.location(self.tree, id)}.", "Name a cell, or its table.")
        return kind(self, id)
