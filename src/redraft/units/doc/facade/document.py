"""The whole document."""

from typing import TYPE_CHECKING, Any

from redraft.core.richtext import checked_text, updated
from redraft.core.tree import ROOT
from redraft.units.arguments import choice, invalid, whole_number
from redraft.units.doc import atoms, editing, formats, inline, markup, places, sections, toc
from redraft.units.doc.builtin_styles import BUILT_IN
from redraft.units.doc.facade.base import Part
from redraft.units.doc.facade.container import Container, Note, Story
from redraft.units.doc.facade.section import Section
from redraft.units.doc.markup import tag
from redraft.units.doc.styles import store_style, style_id, styles_of

if TYPE_CHECKING:
    from redraft.units.doc.facade.paragraph import Paragraph

_FONT_KEYS = ("bold", "italic", "underline", "strike", "small_caps", "size", "font", "color")
_SPACING_KEYS = ("space_before", "space_after", "line_spacing", "indent", "right_indent", "first_line_indent")
_LAYOUT_KEYS = ("align", *_SPACING_KEYS, *formats.LAYOUT_SWITCHES, "fill")


class Document(Container):
    """A Word document: `document` in a script. Positions count from 1, and lengths are in points."""

    def at(self, location: str) -> Part:
        """The paragraph, table, cell, header or note at a location, as `inspect`, `diff` and `lint` give them.

        >>> document.at("table 1, row 2, cell 1").get_text()
        'North'
        """
        return self._session.proxy(places.resolve(self._tree, location))

    def headings(self) -> list[Paragraph]:
        """The headings of the body, in order.

        Also: outline, structure

        >>> [heading.get_text() for heading in document.headings()][:2]
        ['Summary', 'Highlights']
        """
        return [self._session.paragraph(id) for id, _ in toc.headings(self._tree)]

    def append_page_break(self) -> Paragraph:
        """Start a new page at the end.

        >>> paragraph = document.append_page_break()
        """
        return self._session.paragraph(self._append(editing.paragraph(""))).append_page_break()

    def insert_table_of_contents(self, after: Paragraph | None = None, levels: int = 3) -> None:
        """Add a table of contents after a paragraph, or at the end, with the headings and pages as they are now.

        Also: TOC, index of headings

        >>> document.insert_table_of_contents(after=document.paragraph(2))
        >>> document.paragraph(3).get_text()
        'Summary\\t1'
        """
        levels, node = whole_number(levels, "levels", 1, 9), editing.paragraph("")
        anchor = None if after is None else self._block(after)
        if anchor is not None and places.container(self._tree, anchor) != self._id:
            raise invalid("A table of contents goes in the body.", "Pass one of document.paragraphs().")
        tree = self._tree
        toc.insert(
            tree,
            self._append(node) if anchor is None else tree.add(tree.parent(anchor), node, tree.index(anchor) + 1),
            levels,
        )

    def update_table_of_contents(self) -> int:
        """Bring each table of contents up to date with the headings and their pages. Returns how many there are.

        One that is left out of date is marked on export, and Word offers to update it.

        Also: refresh TOC

        >>> document.update_table_of_contents()
        0
        """
        return toc.refresh(self._tree)

    def sections(self) -> list[Section]:
        """Its sections in order. There is always one.

        >>> len(document.sections())
        1
        """
        return [Section(self._session, id) for id in sections.holders(self._tree)]

    def section(self, number: int = 1) -> Section:
        """One section, for page setup, headers and footers.

        >>> document.section().get_page()["margins"]
        [72.0, 72.0, 72.0, 72.0]
        """
        return Section(self._session, places.pick(sections.holders(self._tree), number, "section"))

    def append_section(self) -> Section:
        """Start a new section on a new page at the end, set up like the last.

        Also: section break, one landscape page

        >>> document.append_section().set_page(orientation="landscape").get_page()["orientation"]
        'landscape'
        """
        last = self._tree.children(self._id, "section")[-1]
        ended = updated(sections.settings(self._tree, last), {markup.ATTRIBUTES: None})
        self._append(editing.paragraph("", {inline.SECTION: ended}))
        sections.change(self._tree, last, {"w:type": None, "w:titlePg": None, "w:pgNumType": None})
        return Section(self._session, last)

    def header(self, pages: str = "default") -> Story:
        """The first section's header, which later ones share unless they have their own. `first` is the first page's.

        Also: running head, top of every page

        >>> document.header().set_text("Confidential")
        """
        return self.section().header(pages)

    def footer(self, pages: str = "default") -> Story:
        """The first section's footer.

        Also: bottom of every page

        >>> document.footer().paragraph(1).get_text()
        'Page 1'
        """
        return self.section().footer(pages)

    def comments(self) -> list[Note]:
        """The comments in the Word file. `Paragraph.add_comment` adds one.

        >>> document.comments()
        []
        """
        return self._notes("comment")

    def footnotes(self) -> list[Note]:
        """Its footnotes. `Paragraph.add_footnote` adds one.

        >>> len(document.footnotes())
        1
        """
        return self._notes("footnote")

    def endnotes(self) -> list[Note]:
        """Its endnotes.

        >>> document.endnotes()
        []
        """
        return self._notes("endnote")

    def bookmarks(self) -> list[str]:
        """The names of its bookmarks in lower case, apart from Word's hidden ones.

        >>> document.bookmarks()
        []
        """
        return sorted(name for name in atoms.bookmarks(self._tree) if not name.startswith("_"))

    def styles(self, type: str = "paragraph") -> list[str]:
        """The names of its `paragraph`, `character` or `table` styles.

        >>> "Heading 1" in document.styles()
        True
        """
        choice(type, "type", ("paragraph", "character", "table"))
        return [style.name for style in styles_of(self._tree).by_id.values() if style.type == type]

    def define_style(self, name: str, based_on: str | None = None, **formats_and_layout: Any) -> None:
        """Add a paragraph style or change one, with the keywords of `Paragraph.set_format` and `Paragraph.set_layout`.

        Also: create a style, change the default font, restyle all headings

        >>> document.define_style("Normal", font="Arial", size=10.5)
        >>> document.define_style("Callout", italic=True, fill="#FFF2CC", indent=18)
        """
        wanted, tree = formats_and_layout, self._tree
        if unknown := wanted.keys() - {*_FONT_KEYS, *_LAYOUT_KEYS}:
            raise invalid(f"A style has no {min(unknown)}.", f"Use: {', '.join(_FONT_KEYS + _LAYOUT_KEYS)}.")
        if not (name := checked_text(name).strip()) or (
            styles_of(tree).named(name) and not styles_of(tree).named(name, "paragraph")
        ):
            raise invalid(f"{name!r} cannot name a paragraph style.", "Choose a name that no other kind of style has.")
        parent = style_id(tree, based_on, "paragraph") if based_on else None
        if styles_of(tree).named(name) or 'w:type="paragraph"' in BUILT_IN.get(name.lower(), ""):
            id = style_id(tree, name, "paragraph")
            text = styles_of(tree).by_id[id].markup
        else:
            parent = parent or styles_of(tree).normal or None
            text = tag(
                "style",
                None,
                tag("name", name) + tag("qFormat"),
                type="paragraph",
                customStyle=1,
                styleId=styles_of(tree).unused_id(name),
            )
        parts = markup.properties_of(text) | ({"w:basedOn": tag("basedOn", parent)} if parent else {})
        inherited = styles_of(tree).inherited(markup.attribute(parts.get("w:basedOn")), "rPr")
        change = formats.font_changer(lambda _: inherited, **{key: wanted.get(key) for key in _FONT_KEYS})
        layout: dict[str, Any] = {key: wanted.get(key) for key in _LAYOUT_KEYS}
        parts["w:rPr"] = markup.properties("w:rPr", change(markup.properties_of(parts.get("w:rPr"))))
        parts["w:pPr"] = markup.properties(
            "w:pPr", formats.with_layout(markup.properties_of(parts.get("w:pPr")), **layout)
        )
        store_style(tree, markup.with_children(text, parts), shown=True)

    def _notes(self, kind: str) -> list[Note]:
        return [Note(self._session, id) for id in self._tree.children(places.story(self._tree, f"{kind}s"), kind)]

    def _searched(self) -> list[int]:
        """Comments are other people's words about the document, not part of it."""
        stories = [id for id in self._tree.children(ROOT) if self._tree.kind(id) != "comments"]
        return [id for story in stories for id in places.paragraphs_under(self._tree, story)]
