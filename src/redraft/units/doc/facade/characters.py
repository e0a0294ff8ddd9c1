"""A paragraph's text and character formats."""

from collections.abc import Callable
from typing import Any, Self

from redraft.core import richtext
from redraft.core.errors import RedraftError
from redraft.core.richtext import Format, RichText, Span, checked_text
from redraft.core.words import excerpt
from redraft.ooxml import fragments
from redraft.ooxml.images import attached_image
from redraft.units.arguments import choice, invalid, whole_number
from redraft.units.doc import atoms, editing, formats, inline, inserting, inspect, places
from redraft.units.doc.facade.base import Part
from redraft.units.doc.styles import style_id, styles_of

_FIELDS = {"page": "PAGE", "pages": "NUMPAGES"}


class Characters(Part):
    def get_text(self) -> str:
        """Its text, as with tracked changes accepted.

        >>> document.paragraph(1).get_text()
        'Quarterly business review'
        """
        self._session.note_read(self._id)
        return self._tree.peek(self._id).plain

    def set_text(self, text: str) -> None:
        """Make it read `text`. Only the characters that differ are touched, so formats, links and comments stay.

        Also: rewrite, edit, change text

        >>> document.paragraph(3).set_text("Executive summary")
        """
        editing.set_text(self._tree, self._id, checked_text(text))

    def replace(self, old: str, new: str) -> int:
        """Replace text in it, across runs and keeping formats. Returns how many were replaced.

        >>> document.paragraph(4).replace("5%", "8%")
        1
        """
        return editing.replace(self._tree, [self._id], old, new)

    def append_text(self, text: str, **format: Any) -> Self:
        """Add text at its end, with the formats that all its text shares and any that `set_format` takes.

        Also: add a run

        >>> document.append_paragraph("Owner: ").append_text("Finance", bold=True).runs()[1]
        {'text': 'Finance', 'bold': True}
        """
        start, text = len(self._plain), checked_text(text)
        self._append([Span(text, self._shared_format())])
        return self.set_format(start=start, **format) if format and text else self

    def runs(self) -> list[dict[str, Any]]:
        """Its stretches of text with the formats set on them, and its pictures, fields and other objects.

        >>> document.paragraph(4).runs()[1]
        {'text': '5%', 'bold': True}
        """
        self._session.note_read(self._id)
        return inspect.runs(self._tree, self._id)

    def set_format(
        self,
        text: str | None = None,
        *,
        start: int | None = None,
        end: int | None = None,
        bold: bool | None = None,
        italic: bool | None = None,
        underline: bool | None = None,
        strike: bool | None = None,
        small_caps: bool | None = None,
        size: float | None = None,
        font: str | None = None,
        color: str | None = None,
        highlight: str | None = None,
        script: str | None = None,
        style: str | None = None,
    ) -> Self:
        """Format each occurrence of `text`, or the characters `get_text()[start:end]`, or else all of it.

        `color` is like `"#C00000"`, `highlight` like `"yellow"` or `"none"`, `script` is `superscript`, `subscript` or
        `normal`, and `style` names a character style.

        Also: bold, italic, underline, font size, text colour, highlight

        >>> document.paragraph(4).set_format("Revenue", italic=True).runs()[0]
        {'text': 'Revenue', 'italic': True}
        """
        props, character_style = self._tree.node(self._id).props, style and style_id(self._tree, style, "character")
        switches = {"bold": bold, "italic": italic, "underline": underline, "strike": strike, "small_caps": small_caps}
        values = {"size": size, "font": font, "color": color, "highlight": highlight, "script": script}
        change = formats.font_changer(self._inherited, **switches, **values, style=character_style)
        self._restyle(self._ranges(text, start, end), change)
        if not self._plain:
            self._tree.set_props(self._id, editing.with_mark(change(editing.mark_format(props))))
        return self

    def clear_format(self, text: str | None = None) -> Self:
        """Take direct character formats off each occurrence of `text`, or off all of it. Links stay.

        Also: reset, plain text

        >>> len(document.paragraph(4).clear_format().runs()[0])
        1
        """
        kept = (inline.WITHIN, "w:lang", "w:rtl", "w:cs")
        self._restyle(self._ranges(text), lambda format: {key: format[key] for key in kept if key in format})
        return self

    def set_link(self, text: str, address: str | None) -> Self:
        """Make each occurrence of `text` a link to an address, or to `#` and a bookmark. None removes the link.

        Also: hyperlink, URL, unlink

        >>> document.paragraph(4).set_link("Revenue", "https://example.com/q3").runs()[0]["link"]
        'https://example.com/q3'
        """
        ranges = self._ranges(checked_text(text))
        self._restyle(ranges, inserting.unlinked)
        if address is not None:
            head, look = inserting.link_format(self._tree, address)
            self._restyle(ranges, lambda format: format | look | {inline.WITHIN: _inside(head, format)})
        return self

    def append_image(
        self, image: str | bytes, width: float | None = None, height: float | None = None, description: str = ""
    ) -> Self:
        """Add a picture at its end: the name of a file given with `execute --attach`.

        Sizes are in points, and one of them keeps the proportions. `description` is read out by screen readers.

        >>> len(document.paragraph(1).append_image("logo.png", height=24).images())
        1
        """
        session = self._session
        attached = attached_image(session.context.attachments, image)
        return self._append(
            [inserting.picture(self._tree, self._id, attached, (width, height), description, session.strict)]
        )

    def images(self) -> list[dict[str, Any]]:
        """The width, height and description of each picture, chart or drawing in it.

        >>> document.paragraph(1).images()
        []
        """
        return [inspect.drawing(self._spans[index].atom or "") for index in self._drawings()]

    def resize_image(self, number: int = 1, width: float | None = None, height: float | None = None) -> Self:
        """Resize one of `images()`, counted from 1. One side alone keeps the proportions.

        Also: scale a picture, shrink

        >>> document.append_image("logo.png", 40, 20).resize_image(width=80).images()[0]["height"]
        40.0
        """
        spans = list(self._spans)
        old = spans[index := places.pick(self._drawings(), number, "image")]
        across, down = (max(side, 0.01) for side in atoms.drawing_size(old.atom or "") or (1, 1))
        scale = (
            formats.measure(height, "height", 1) / down
            if width is None
            else formats.measure(width, "width", 1) / across
        )
        size = across * scale, down * scale if height is None else formats.measure(height, "height", 1)
        spans[index] = inline.atom(atoms.resized(old.atom or "", *size), old.format)
        self._tree.update(self._id, text=spans)
        return self

    def delete_image(self, number: int = 1) -> Self:
        """Delete one of `images()`, counted from 1.

        Also: remove a picture

        >>> document.append_image("logo.png").delete_image().images()
        []
        """
        index = places.pick(self._drawings(), number, "image")
        self._tree.update(self._id, text=[span for at, span in enumerate(self._spans) if at != index])
        editing.drop_unshown_boxes(self._tree, self._id)
        return self

    def append_page_number(self, which: str = "page") -> Self:
        """Add the number of the `page`, or the count of `pages`, at its end.

        Also: page numbers in a footer, page x of y

        >>> line = document.footer().append_paragraph("Page ").append_page_number().append_text(" of ")
        >>> line.append_page_number("pages").get_text()
        'Page 1 of 1'
        """
        return self._append(inline.field(_FIELDS[choice(which, "which", _FIELDS)], "1", self._shared_format()))

    def append_reference(self, bookmark: str) -> Self:
        """Add a cross-reference at its end. It shows the bookmark's text, and Word keeps it up to date.

        Also: refer to a heading, see section

        >>> heading = document.paragraph(3).add_bookmark("summary")
        >>> document.append_paragraph("See ").append_reference("summary").get_text()
        'See Summary'
        """
        if (text := atoms.bookmarked_text(self._tree, checked_text(bookmark))) is None:
            raise RedraftError("not-found", f"There is no bookmark {bookmark!r}.", "Make one with add_bookmark().")
        return self._append(inline.field(f"REF {bookmark} \\h", text, self._shared_format()))

    def add_bookmark(self, name: str) -> Self:
        """Bookmark it, for `append_reference` and for links to `#name`.

        >>> heading = document.paragraph(3).add_bookmark("summary")
        """
        if not (isinstance(name, str) and name.isidentifier() and len(name) <= 40):
            raise invalid(
                f"{name!r} cannot name a bookmark.", "Use up to 40 letters, digits and _, and no digit first."
            )
        if name.lower() in atoms.bookmarks(self._tree):
            raise RedraftError("already-exists", f"There is a bookmark {name!r} already.", "Choose another name.")
        self._tree.update(self._id, text=atoms.bookmarked(self._spans, name))
        return self

    @property
    def _spans(self) -> RichText:
        return self._tree.node(self._id).text or []

    @property
    def _plain(self) -> str:
        return self._tree.peek(self._id).plain

    def _shared_format(self) -> Format:
        """The formats that all its text shares."""
        node = self._tree.node(self._id)
        others = [span.format for span in self._spans if span.text]
        return {
            key: value for key, value in editing.usual_format(node).items() if all(f.get(key) == value for f in others)
        }

    def _inherited(self, format: Format) -> Format:
        return inspect.font_from_styles(self._tree, self._id, format, styles_of(self._tree))

    def _append(self, spans: RichText) -> Self:
        self._tree.update(self._id, text=[*self._spans, *spans])
        return self

    def _drawings(self) -> list[int]:
        return [at for at, span in enumerate(self._spans) if fragments.find(span.atom, "wp:extent")]

    def _restyle(self, ranges: list[tuple[int, int]], change: Callable[[Format], Format]) -> None:
        spans = self._spans
        for start, end in ranges:
            spans = richtext.restyle(spans, start, end, change)
        self._tree.update(self._id, text=spans)

    def _ranges(self, text: str | None, start: int | None = None, end: int | None = None) -> list[tuple[int, int]]:
        whole = self._plain
        if text is None:
            first = whole_number(start or 0, "start", 0, len(whole))
            return [(first, whole_number(len(whole) if end is None else end, "end", first, len(whole)))]
        if not (starts := richtext.occurrences(whole, checked_text(text))):
            message = f"{text!r} is not in {places.location(self._tree, self._id)}."
            raise RedraftError("not-found", message, f"It reads: {excerpt(whole, 200)}")
        return [(at, at + len(text)) for at in starts]


def _inside(head: str, format: Format) -> list[str]:
    """A link goes inside a content control, and outside a tracked insertion."""
    within = format.get(inline.WITHIN, [])
    at = next((at for at, each in enumerate(within) if each.startswith(("<w:ins", "<w:moveTo"))), len(within))
    return [*within[:at], head, *within[at:]]
