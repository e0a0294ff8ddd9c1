"""Paragraphs, and what shapes and table cells do with theirs."""

import re
from collections.abc import Sequence
from typing import Any

from redraft.core.errors import RedraftError
from redraft.units import arguments
from redraft.units.slide import formats, tables, writing
from redraft.units.slide.dialect import location
from redraft.units.slide.facade.base import NodeProxy, nth
from redraft.units.slide.flat import Props
from redraft.units.slide.inspect import runs_of
from redraft.units.slide.paragraphs import LINK


class Formatted(NodeProxy):
    """Formats for all the paragraphs under a node."""

    def set_format(
        self,
        *,
        bold: bool | None = None,
        italic: bool | None = None,
        underline: bool | None = None,
        strikethrough: bool | None = None,
        font_size: float | None = None,
        font: str | None = None,
        color: str | None = None,
        script: str | None = None,
        only: str | None = None,
    ) -> None:
        """Format the characters: all of them, or with `only` each occurrence of those words.

        What is not given stays. `color` is "#RRGGBB" or a theme colour: "accent1" to "accent6", "text1", "text2",
        "background1" or "background2". `script` is "superscript", "subscript" or "normal".

        Also: bold, italic, font size, text colour, color, typeface, emphasise, style text

        >>> body = presentation.slide(2).placeholder("body")
        >>> body.set_format(bold=True, color="accent1", only="18%")
        >>> body.paragraph(1).runs()[1]
        {'text': '18%', 'bold': True, 'color': 'accent1'}
        """
        self._restyle(
            formats.character_changes(bold, italic, underline, strikethrough, font_size, font, color, script), only
        )

    def set_paragraph_format(
        self,
        *,
        align: str | None = None,
        bullet: bool | str | None = None,
        level: int | None = None,
        space_before: float | None = None,
        space_after: float | None = None,
        line_spacing: float | None = None,
    ) -> None:
        """Set alignment, bullets, list level and spacing. What is not given stays.

        `align` is "left", "center", "right" or "justify". `bullet` is True, False, "number" or a character.
        `level` runs from 1 to 9. Spaces are in points, and `line_spacing` is in lines.

        Also: centre text, bulleted list, numbered list, indent, sub-bullet, remove bullets

        >>> presentation.slide(2).placeholder("body").set_paragraph_format(bullet="number", space_after=6)
        """
        for each in self._paragraph_ids():
            shape = self._deck.shape_of(each)
            mark = self._deck.placeholder(shape) if shape and self._deck.kind(shape) == "shape" else None
            has_bullets = mark is not None and mark[0] == "obj"
            arguments = align, bullet, level, space_before, space_after, line_spacing
            self._deck.set_props(each, formats.paragraph_changes(self._deck.props(each), has_bullets, *arguments))

    def link_text(self, words: str, target: str | int | None) -> None:
        """Make some words a link to a web address, or to the slide at a position. None removes their link.

        Also: hyperlink, url, jump to slide

        >>> presentation.slide(2).placeholder("body").link_text("Revenue", "https://example.com/revenue")
        """
        self._restyle({LINK: formats.link_markup(self._deck, target)}, words)

    def replace(self, old: str, new: str) -> int:
        """Replace text in it, across runs and keeping formats. Returns how many times.

        >>> presentation.slide(2).placeholder("body").replace("18%", "19%")
        1
        """
        return self._replace(self._id, old, new)

    def _paragraph_ids(self) -> list[int]:
        return [each for each in self._deck.walk(self._id) if self._deck.kind(each) == "paragraph"]

    def _refuse_hidden(self, holder: int) -> None:
        if tables.is_covered(self._deck, holder):
            message = f"Text in {location(self._deck, holder)} would not show: it is inside a merged cell."
            raise arguments.invalid(message, 'Write to its top left cell. In set_values, give "" for the others.')

    def _restyle(self, changes: Props, only: str | None) -> None:
        paragraphs = self._paragraph_ids()
        if only is None:
            for each in paragraphs:
                writing.restyle(self._deck, each, changes)
            return
        pattern = re.compile(re.escape(arguments.label(only, "The text to find", 10_000)))
        found = [(each, match.span()) for each in paragraphs for match in pattern.finditer(self._deck.peek(each).plain)]
        if not found:
            raise RedraftError("not-found", f"The text has no {only!r}.", "See what it has with get_text().")
        for each, span in found:
            writing.restyle(self._deck, each, changes, *span)


class Paragraph(Formatted):
    """One paragraph, or one bullet, of a shape or a table cell."""

    def get_text(self) -> str:
        """Its text.

        >>> presentation.slide(2).placeholder("body").paragraph(1).get_text()
        'Revenue grew 18% to $4.6M, ahead of plan'
        """
        return self._session.read_text(self._id).replace("\n", "\v")

    def set_text(self, text: str) -> None:
        """Change its text, keeping the formats of the words that stay. A new line breaks the line inside it.

        >>> presentation.slide(2).placeholder("body").paragraph(1).set_text("Revenue grew 19%")
        """
        self._refuse_hidden(self._deck.parent(self._id))
        writing.set_paragraph_text(self._deck, self._id, "\n".join(writing.split_lines(text)))

    def runs(self) -> list[dict[str, Any]]:
        """Its text in pieces of one format each, with the formats that are set on them and not inherited.

        Also: get format, is it bold

        >>> presentation.slide(1).placeholder("title").paragraph(1).runs()
        [{'text': 'Quarterly business review'}]
        """
        self._session.note_read(self._id)
        return runs_of(self._deck, self._id)

    def insert_after(self, text: str) -> Paragraph:
        """Add a paragraph after this one, in the same format.

        Also: new bullet

        >>> presentation.slide(2).placeholder("body").paragraph(1).insert_after("Margins held").get_text()
        'Margins held'
        """
        return self._insert(text, 1)

    def insert_before(self, text: str) -> Paragraph:
        """Add a paragraph before this one, in the same format.

        >>> first = presentation.slide(2).placeholder("body").paragraph(1).insert_before("A record quarter")
        """
        return self._insert(text, 0)

    def delete(self) -> None:
        """Delete it. The only paragraph of a shape is emptied instead.

        Also: remove a bullet

        >>> presentation.slide(2).placeholder("body").paragraph(2).delete()
        """
        if len(self._deck.children(self._deck.parent(self._id))) > 1:
            self._deck.delete(self._id)
        else:
            self.set_text("")

    def _insert(self, text: str, offset: int) -> Paragraph:
        self._refuse_hidden(self._deck.parent(self._id))
        node = writing.paragraph_like(self._deck.node(self._id), "\n".join(writing.split_lines(text)))
        return Paragraph(
            self._session, self._deck.add(self._deck.parent(self._id), node, self._deck.index(self._id) + offset)
        )


class TextHolder(Formatted):
    def get_text(self) -> str:
        """The text, a line to each paragraph. A vertical tab is a line break inside a paragraph.

        Also: read text

        >>> presentation.slide(1).placeholder("title").get_text()
        'Quarterly business review'
        """
        self._session.note_read(*self._paragraph_ids())
        return self._deck.text(self._id)

    def set_text(self, text: str | Sequence[str]) -> None:
        """Change the text: each line, or each item of a list, is a paragraph.

        Words that stay keep their formats, and new paragraphs look like their neighbours.

        Also: write text, fill a placeholder, bullet points

        >>> presentation.slide(2).placeholder("body").set_text(["Revenue is up", "Costs are flat"])
        """
        is_list = isinstance(text, list | tuple) and all(isinstance(line, str) for line in text)
        writing.set_text(self._deck, self._holder(), "\n".join(text) if is_list else text)

    def paragraphs(self) -> list[Paragraph]:
        """Its paragraphs, in order.

        >>> len(presentation.slide(2).placeholder("body").paragraphs())
        5
        """
        return [Paragraph(self._session, each) for each in self._deck.children(self._id, "paragraph")]

    def paragraph(self, position: int) -> Paragraph:
        """One of its paragraphs, counting from 1.

        >>> presentation.slide(2).placeholder("body").paragraph(2).set_paragraph_format(level=2)
        """
        return Paragraph(self._session, nth(self._deck.children(self._id, "paragraph"), position, "paragraph"))

    def append_paragraph(self, text: str, *, level: int | None = None, bullet: bool | str | None = None) -> Paragraph:
        """Add a paragraph at the end, in the format of the last. It takes the place of a lone empty one.

        Also: add a bullet point, add a line

        >>> presentation.slide(2).placeholder("body").append_paragraph("Mostly in Taipei", level=2).get_text()
        'Mostly in Taipei'
        """
        if self._deck.text(self._holder()):
            added = self.paragraphs()[-1].insert_after(text)
        else:
            self.set_text("\v".join(writing.split_lines(text)).replace("\n", "\v"))
            added = self.paragraph(1)
        added.set_paragraph_format(level=level, bullet=bullet)
        return added

    def _holder(self) -> int:
        if (kind := self._deck.kind(self._id)) not in ("shape", "cell"):
            hints = {"table": "Use cell(row, column).", "chart": "Use set_title.", "group": "Use one of its shapes()."}
            raise arguments.invalid(
                f"This {kind} has no text of its own to edit.", hints.get(kind, "Add a text box beside it.")
            )
        self._refuse_hidden(self._id)
        return self._id
