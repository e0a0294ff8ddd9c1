"""A paragraph among others: its style and layout, and where it stands."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from redraft.core.richtext import updated
from redraft.units.arguments import choice, invalid, whole_number
from redraft.units.doc import atoms, editing, formats, inline, inserting, markup, places
from redraft.units.doc.facade.base import cell_texts, listed
from redraft.units.doc.facade.characters import Characters
from redraft.units.doc.styles import styles_of

if TYPE_CHECKING:
    from redraft.units.doc.facade.container import Note
    from redraft.units.doc.facade.table import Table


class Paragraph(Characters):
    """A paragraph of the body, a cell, a header or a note. It stays the same one as others come and go."""

    @property
    def location(self) -> str:
        """Where it is now, as diffs, lint and `document.at` name it."""
        return places.location(self._tree, self._id)

    @property
    def number(self) -> int:
        """Its position among the paragraphs of the body, or of its cell, header or note."""
        return places.number(self._tree, self._id)

    @property
    def heading_level(self) -> int | None:
        """From 1 to 9 for a heading, else None."""
        return styles_of(self._tree).heading_level(self._tree, self._id)

    def get_style(self) -> str:
        """The name of its style.

        >>> document.paragraph(3).get_style()
        'Heading 1'
        """
        return styles_of(self._tree).name(markup.attribute(self._tree.node(self._id).props.get("w:pStyle")))

    def set_style(self, name: str) -> Self:
        """Give it a style. Word's usual ones, such as `Heading 2`, `Quote` and `Caption`, are added if missing.

        Also: make a heading

        >>> document.paragraph(4).set_style("Quote").get_style()
        'Quote'
        """
        self._tree.set_props(self._id, {"w:pStyle": None, **editing.styled(self._tree, name)})
        return self

    def set_layout(
        self,
        *,
        align: str | None = None,
        space_before: float | None = None,
        space_after: float | None = None,
        line_spacing: float | None = None,
        indent: float | None = None,
        right_indent: float | None = None,
        first_line_indent: float | None = None,
        keep_with_next: bool | None = None,
        page_break_before: bool | None = None,
        fill: str | None = None,
    ) -> Self:
        """Set its alignment (`left`, `center`, `right`, `justify`), spacing, indents or shading.

        Lengths are in points, and `line_spacing` in lines. A negative `first_line_indent` hangs.

        Also: centre, justify, paragraph format, spacing, start on a new page

        >>> document.paragraph(4).set_layout(align="center", space_after=12).get_layout()
        {'align': 'center', 'space_after': 12.0}
        """
        spacing = {"space_before": space_before, "space_after": space_after, "line_spacing": line_spacing}
        indents = {"indent": indent, "right_indent": right_indent, "first_line_indent": first_line_indent}
        others = {"keep_with_next": keep_with_next, "page_break_before": page_break_before, "fill": fill}
        props = self._tree.node(self._id).props
        props = formats.with_layout(props, self._session.strict, align=align, **spacing, **indents, **others)
        self._tree.update(self._id, props=props)
        return self

    def get_layout(self) -> dict[str, Any]:
        """The layout that is set on the paragraph itself, not on its style.

        >>> document.paragraph(4).get_layout()
        {}
        """
        return formats.own_layout(styles_of(self._tree), self._tree.node(self._id).props)

    def get_list(self) -> dict[str, Any] | None:
        """The `kind` and `level` of an item of a list, else None.

        >>> document.paragraph(7).get_list()
        {'kind': 'bullet', 'level': 1}
        """
        found = styles_of(self._tree).list_of(self._tree, self._tree.node(self._id).props)
        return found and {"kind": found[2], "level": found[1] + 1}

    def set_list(self, kind: str | None, level: int = 1, restart: bool = False) -> Self:
        """Make it a `bullet` or `number` item, or with None take it out of its list.

        It joins the list just above it if that is of the same kind, unless `restart`.

        Also: bullets, numbering, indent an item

        >>> document.paragraph(8).set_list("bullet", level=2).get_list()
        {'kind': 'bullet', 'level': 2}
        """
        tree, id = self._tree, self._id
        styles, props = styles_of(tree), updated(tree.node(id).props, {"w:numPr": None})
        if kind is None:
            props = updated(props, {"w:pStyle": None} if self.get_style() == "List Paragraph" else {})
            props |= {"w:numPr": editing.numbering("0", 0)} if styles.list_of(tree, props) else {}
        else:
            kind, level = choice(kind, "kind", ("bullet", "number")), whole_number(level, "level", 1, 9)
            near = [each for each in (id, self._neighbour(-1)) if each and not restart]
            lists = (styles.list_of(tree, tree.node(each).props) for each in near)
            list_id = next((each[0] for each in lists if each and each[2] == kind), None) or editing.new_list(
                tree, kind
            )
            props = editing.styled(tree, "List Paragraph") | props if "w:pStyle" not in props else props
            props = updated(props, {"w:numPr": editing.numbering(list_id, level - 1), "w:ind": None})
        tree.update(id, props=props)
        return self

    def insert_after(self, text: str = "", style: str | None = None) -> Paragraph:
        """Add a paragraph after it. With no `style` that looks like this one, or is body text after a heading.

        Also: insert a paragraph, add below

        >>> document.paragraph(7).insert_after("Churn fell to 2%.").get_list()
        {'kind': 'bullet', 'level': 1}
        """
        return self._insert(text, style, after=True)

    def insert_before(self, text: str = "", style: str | None = None) -> Paragraph:
        """Add a paragraph before it.

        Also: add above, prepend

        >>> document.paragraph(4).insert_before("In brief", style="Heading 2").location
        'paragraph 4'
        """
        return self._insert(text, style, after=False)

    def insert_table_after(
        self,
        rows: Sequence[Sequence[Any]],
        header: bool = True,
        style: str = "Report Table",
        widths: Sequence[float] | None = None,
    ) -> Table:
        """Add a table after it, as `append_table` does at the end.

        >>> document.paragraph(4).insert_table_after([["Year", "Growth"], [2025, "5%"]]).location
        'table 1'
        """
        tree, id = self._tree, self._id
        seed = inserting.table(tree, id, cell_texts(rows), header, style, widths and listed("widths", widths))
        return self._session.table(inserting.add_block(tree, tree.parent(id), seed, tree.index(id) + 1))

    def append_page_break(self) -> Self:
        """End the page after it.

        >>> paragraph = document.paragraph(2).append_page_break()
        """
        return self._append([atoms.PAGE_BREAK])

    def add_comment(self, text: str, on: str | None = None) -> Note:
        """Add a Word comment on the first occurrence of the words `on`, or on the whole paragraph.

        Also: annotate, review note

        >>> document.paragraph(4).add_comment("Source?", on="5%").get_text()
        'Source?'
        """
        start, end = self._ranges(on)[0]
        return self._session.note(
            inserting.comment(self._tree, self._id, start, end, text, self._session.context.author)
        )

    def add_footnote(self, text: str, after: str | None = None) -> Note:
        """Add a footnote after the first occurrence of the words `after`, or at the end.

        Also: cite, source

        >>> document.paragraph(5).add_footnote("At constant prices.").get_text()
        'At constant prices.'
        """
        return self._session.note(inserting.footnote(self._tree, self._id, self._ranges(after)[0][1], text))

    def split(self, offset: int) -> Paragraph:
        """Break it in two before `get_text()[offset]`. It stays the first half, and the second is returned.

        >>> document.paragraph(1).split(10).get_text()
        'business review'
        """
        tree, id = self._tree, self._id
        return self._session.paragraph(editing.split(tree, id, whole_number(offset, "offset", 0, len(self._plain))))

    def join_next(self) -> Self:
        """Move the next paragraph's text to the end of this one.

        Also: merge paragraphs, combine

        >>> document.paragraph(1).join_next().get_text()
        'Quarterly business reviewThird quarter · 第三季營運報告'
        """
        tree, id = self._tree, self._id
        if (other := self._neighbour(1)) is None:
            raise invalid(f"No paragraph directly follows {self.location}.", "Only neighbours can be joined.")
        if tree.children(id) and tree.children(other):
            raise invalid("Both paragraphs anchor text boxes.", "Move the text with set_text() instead.")
        section = tree.node(other).props.get(inline.SECTION) or tree.node(id).props.get(inline.SECTION)
        with editing.dropping_unused_margins(tree, [id]):
            tree.join(id, other)
            tree.set_props(id, {inline.SECTION: section})
        return self

    def move_after(self, other: Paragraph | Table) -> Self:
        """Move it to just after another paragraph or a table.

        Also: reorder

        >>> document.paragraph(7).move_after(document.paragraph(9)).location
        'paragraph 9'
        """
        editing.move(self._tree, self._id, self._block(other), after=True)
        return self

    def move_before(self, other: Paragraph | Table) -> Self:
        """Move it to just before another paragraph or a table.

        >>> document.paragraph(9).move_before(document.paragraph(7)).location
        'paragraph 7'
        """
        editing.move(self._tree, self._id, self._block(other), after=False)
        return self

    def delete(self) -> None:
        """Delete it, with its pictures, footnotes and comments. A cell is left with an empty paragraph.

        Also: remove

        >>> document.paragraph(2).delete()
        >>> document.paragraph(2).get_text()
        'Summary'
        """
        tree, id = self._tree, self._id
        parent = tree.parent(id)
        if tree.kind(parent) != "body" and tree.children(parent, "paragraph", "control") == [id]:
            tree.add(parent, editing.paragraph("", editing.props_like(tree.node(id))), tree.index(id))
        editing.delete(tree, [id])
        editing.close(tree, parent)

    def _neighbour(self, step: int) -> int | None:
        return places.neighbour(self._tree, self._id, step)

    def _insert(self, text: str, style: str | None, after: bool) -> Paragraph:
        tree, id = self._tree, self._id
        if style is None:
            node = editing.paragraph_like(tree, id, text, following=after)
        else:
            node = editing.paragraph(text, editing.styled(tree, style))
        return self._session.paragraph(tree.add(tree.parent(id), node, tree.index(id) + after))
