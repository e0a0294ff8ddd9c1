"""Whatever holds paragraphs and tables: the body, a header, a cell, a note."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from redraft.core.richtext import checked_text
from redraft.core.tree import Node, Seed
from redraft.core.words import differing
from redraft.units.arguments import choice, whole_number
from redraft.units.doc import editing, formats, inserting, markup, places
from redraft.units.doc.facade.base import Part, cell_texts, listed
from redraft.units.doc.markup import tag

if TYPE_CHECKING:
    from redraft.units.doc.facade.paragraph import Paragraph
    from redraft.units.doc.facade.table import Table


class Container(Part):
    def paragraphs(self) -> list[Paragraph]:
        """Its paragraphs in order, apart from those in tables.

        >>> document.paragraphs()[0].get_text()
        'Quarterly business review'
        """
        return [self._session.paragraph(id) for id in places.members(self._tree, self._id, "paragraph")]

    def paragraph(self, number: int) -> Paragraph:
        """One of its paragraphs, counted from 1 as `inspect` shows them.

        >>> document.paragraph(3).get_text()
        'Summary'
        """
        return self._session.paragraph(
            places.pick(places.members(self._tree, self._id, "paragraph"), number, "paragraph")
        )

    def tables(self) -> list[Table]:
        """Its tables in order.

        >>> len(document.tables())
        1
        """
        return [self._session.table(id) for id in places.members(self._tree, self._id, "table")]

    def table(self, number: int) -> Table:
        """One of its tables, counted from 1.

        >>> document.table(1).cell(2, 1).get_text()
        'North'
        """
        return self._session.table(places.pick(places.members(self._tree, self._id, "table"), number, "table"))

    def get_text(self) -> str:
        """All its text, a line to each paragraph, tables included, as with tracked changes accepted.

        To hand a draft's edits to someone as Word's tracked changes, run `redraft export --tracked`.

        Also: track changes, revisions, redline

        >>> "第三季" in document.get_text()
        True
        """
        self._session.note_read(*places.paragraphs_under(self._tree, self._id))
        return places.text_under(self._tree, self._id)

    def find(self, text: str, match_case: bool = True) -> list[Paragraph]:
        """The paragraphs that contain some text. The document searches its tables, headers and notes too.

        Also: search, look for, locate

        >>> [paragraph.location for paragraph in document.find("North")]
        ['table 1, row 2, cell 1']
        """
        fold = str if match_case else str.casefold
        wanted = fold(checked_text(text))
        return [self._session.paragraph(id) for id in self._searched() if wanted in fold(self._tree.peek(id).plain)]

    def replace(self, old: str, new: str) -> int:
        """Replace text wherever `find` finds it, across runs and keeping formats. Returns how many were replaced.

        Also: find and replace, substitute, rename

        >>> document.replace("North", "Northern")
        1
        """
        return editing.replace(self._tree, self._searched(), old, new)

    def append_paragraph(self, text: str = "", style: str | None = None) -> Paragraph:
        """Add a paragraph at the end. A newline in `text` is a line break inside it.

        Also: add text, write, new paragraph

        >>> document.append_paragraph("We did what we said.", style="Quote").get_style()
        'Quote'
        """
        props = editing.styled(self._tree, style or self._usual_style())
        return self._session.paragraph(self._append(editing.paragraph(text, props)))

    def append_heading(self, text: str, level: int = 1) -> Paragraph:
        """Add a heading at the end. Level 0 is the title.

        Also: add a section, chapter, title

        >>> document.append_heading("Risks", 2).heading_level
        2
        """
        return self.append_paragraph(text, f"Heading {level}" if whole_number(level, "level", 0, 9) else "Title")

    def append_list(self, items: Sequence[str], kind: str = "bullet") -> list[Paragraph]:
        """Add a list at the end: `bullet`, or `number` counting from 1. Each tab before an item is one level deeper.

        Also: bullet points, numbered list, nested list

        >>> [item.get_list() for item in document.append_list(["Plan", "\\tBudget"], "number")]
        [{'kind': 'number', 'level': 1}, {'kind': 'number', 'level': 2}]
        """
        texts = [checked_text(item) for item in listed("items", items)]
        list_id = editing.new_list(self._tree, choice(kind, "kind", ("bullet", "number")))
        added = []
        for text in texts:
            level = min(8, len(text) - len(text := text.lstrip("\t")))
            props = editing.styled(self._tree, "List Paragraph") | {"w:numPr": editing.numbering(list_id, level)}
            added.append(self._session.paragraph(self._append(editing.paragraph(text, props))))
        return added

    def append_table(
        self,
        rows: Sequence[Sequence[Any]],
        header: bool = True,
        style: str = "Report Table",
        widths: Sequence[float] | None = None,
    ) -> Table:
        """Add a table at the end. With `header` its first row repeats on each page. Columns of numbers align right.

        It fills the line unless `widths` gives each column's, in points.

        Also: add a table, grid

        >>> document.append_table([["Team", "People"], ["Sales", 12]]).get_values()
        [['Team', 'People'], ['Sales', '12']]
        """
        seed = inserting.table(
            self._tree, self._id, cell_texts(rows), header, style, widths and listed("widths", widths)
        )
        return self._session.table(self._append(seed))

    def append_image(
        self, image: str | bytes, width: float | None = None, height: float | None = None, description: str = ""
    ) -> Paragraph:
        """Add a paragraph at the end that holds a picture: the name of a file given with `execute --attach`.

        Also: add a picture, photo, logo, figure

        >>> document.append_image("logo.png", width=90, description="Our logo").images()[0]["width"]
        90.0
        """
        return self.append_paragraph().append_image(image, width, height, description)

    def _searched(self) -> list[int]:
        return places.paragraphs_under(self._tree, self._id)

    def _usual_style(self) -> str | None:
        return None

    def _append(self, block: Node | Seed) -> int:
        tree, id = self._tree, self._writable()
        return inserting.add_block(tree, id, block, inserting.end_of(tree, id))

    def _writable(self) -> int:
        return self._id


class Story(Container):
    """A header, a footer, a text box or a content control."""

    def set_text(self, text: str) -> None:
        """Make it read `text`, a paragraph to each line. Only the characters that differ are touched.

        >>> document.header().set_text("Confidential")
        >>> document.header().get_text()
        'Confidential'
        """
        lines, tree = checked_text(text).split("\n"), self._tree
        ids = list(places.members(tree, self._writable(), "paragraph"))
        for start, end, new_start, new_end in reversed(differing([tree.peek(id).plain for id in ids], lines)):
            old, new = ids[start:end], lines[new_start:new_end]
            for id, line in zip(old, new, strict=False):
                editing.set_text(tree, id, line)
            if not ids:
                for line in new:
                    self.append_paragraph(line)
            for line in reversed(new[len(old) :]) if ids else ():
                model = ids[max(0, end - 1)]
                node = editing.paragraph_like(tree, model, line, following=False)
                tree.add(tree.parent(model), node, tree.index(model) + (end > 0))
            if old[len(new) :]:
                editing.delete(tree, old[len(new) :])

    def _usual_style(self) -> str | None:
        return kind if (kind := self._tree.kind(self._writable())) in ("header", "footer") else None


class Cell(Story):
    """A table's cell. It holds paragraphs, as the document does."""

    def set_format(self, fill: str | None = None, vertical_align: str | None = None) -> Cell:
        """Shade it (`"#DDEBF7"`, or `"none"`), or put its text at the `top`, `center` or `bottom`.

        Its paragraphs have the formats for text.

        Also: cell colour, background, shading

        >>> cell = document.table(1).cell(2, 2).set_format(fill="#FFF2CC")
        """
        if fill is not None:
            self._tree.set_props(self._id, {"w:shd": formats.shading(fill)})
        if vertical_align is not None:
            side = choice(vertical_align, "vertical_align", ("top", "center", "bottom"))
            self._tree.set_props(self._id, {"w:vAlign": tag("vAlign", side)})
        return self


class Note(Story):
    """A footnote, an endnote, or a comment in the Word file."""

    @property
    def author(self) -> str | None:
        """Who wrote a comment."""
        author: str | None = self._tree.node(self._id).props.get(markup.ATTRIBUTES, {}).get("w:author")
        return author

    def get_text(self) -> str:
        """Its text, without its number.

        >>> document.footnotes()[0].get_text()
        'Unaudited figures.'
        """
        return super().get_text().removeprefix(" ")

    def set_text(self, text: str) -> None:
        """Make it read `text`, a paragraph to each line.

        >>> document.footnotes()[0].set_text("Audited figures.")
        """
        super().set_text(" " * self._tree.plain(self._id).startswith(" ") + checked_text(text))

    def delete(self) -> None:
        """Delete it, with its mark in the text.

        Also: remove a comment, remove a footnote

        >>> document.footnotes()[0].delete()
        >>> document.footnotes()
        []
        """
        editing.delete_note(self._tree, self._id)
