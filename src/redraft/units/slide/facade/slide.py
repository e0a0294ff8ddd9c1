"""One slide."""

from redraft.core.errors import RedraftError
from redraft.core.tree import ROOT
from redraft.ooxml.images import attached_image
from redraft.units import arguments
from redraft.units.slide import formats, slides, writing
from redraft.units.slide.facade.adding import Adding
from redraft.units.slide.facade.base import nth
from redraft.units.slide.facade.chart import Chart
from redraft.units.slide.facade.picture import Picture, blip, covering
from redraft.units.slide.facade.shape import Shape
from redraft.units.slide.facade.table import Table
from redraft.units.slide.inspect import placeholder_type

_BODIES = ("content", "body", "subtitle")


class Slide(Adding):
    """A slide. Lengths are in points from its top left corner."""

    @property
    def id(self) -> int:
        """What `presentation.slide_by_id` takes. It stays when slides move."""
        return self._id

    @property
    def position(self) -> int:
        """Its number in the deck, from 1."""
        return self._deck.page(self._id)

    @property
    def layout(self) -> str:
        """The name of its layout."""
        return layout.name if (layout := self._deck.layout(self._id)) else ""

    def shapes(self) -> list[Shape]:
        """All that lies on it, from back to front. A group is one shape.

        >>> [shape.kind for shape in presentation.slide(3).shapes()]
        ['shape', 'chart', 'shape', 'shape']
        """
        return [self._shape(each) for each in self._deck.shapes(self._id)]

    def shape(self, which: str | int) -> Shape:
        """The shape with a name, even inside a group, or at a position from 1 in `shapes()`.

        Also: find a shape

        >>> presentation.slide(2).shape("Title").get_text()
        'A strong finish to the year'
        """
        deck = self._deck
        if not isinstance(which, str):
            return self._shape(nth(deck.shapes(self._id), which, "shape"))
        shapes = deck.all_shapes(self._id)
        if len(found := [each for each in shapes if deck.name(each) == which]) > 1:
            hint = f"Use presentation.shape_by_id with one of: {', '.join(map(str, found))}."
            raise arguments.invalid(f"Slide {self.position} has {len(found)} shapes named {which!r}.", hint)
        if not found:
            names = ", ".join(repr(deck.name(each)) for each in shapes[:30]) or "nothing"
            raise RedraftError("not-found", f"Slide {self.position} has no shape named {which!r}.", f"It has {names}.")
        return self._shape(found[0])

    def placeholders(self) -> list[Shape]:
        """The shapes that fill its layout's placeholders.

        >>> [shape.placeholder for shape in presentation.slide(1).placeholders()]
        ['title', 'subtitle']
        """
        return [self._shape(each) for each in self._deck.shapes(self._id) if self._deck.placeholder(each)]

    def placeholder(self, which: str | int) -> Shape:
        """A placeholder by its type, its name in the layout, or its index, as `inspect layouts` lists them.

        Types are title, subtitle, content, body, picture, chart, table, footer, date and slide_number.
        "body" is the first that takes the slide's main text.

        >>> presentation.slide(1).placeholder("subtitle").set_text("January board meeting")
        """
        deck, known = self._deck, {}
        for shape in deck.shapes(self._id):
            if mark := deck.placeholder(shape):
                known[shape] = placeholder_type(mark[0]), mark[1], slot.name if (slot := deck.slot(shape)) else ""
        texts = (shape for shape, names in known.items() if names[0] in _BODIES and deck.kind(shape) == "shape")
        if found := next(
            texts if which == "body" else (shape for shape, names in known.items() if which in names), None
        ):
            return self._shape(found)
        listed = ", ".join(f"{type} ({index})" for type, index, _ in known.values()) or "none"
        raise RedraftError("not-found", f"Slide {self.position} has no placeholder {which!r}.", f"It has {listed}.")

    def tables(self) -> list[Table]:
        """Its tables.

        >>> presentation.slide(4).tables()[0].column_count
        4
        """
        return [Table(self._session, each) for each in self._of_kind("table")]

    def charts(self) -> list[Chart]:
        """Its charts, also those in groups.

        >>> presentation.slide(3).charts()[0].get_data()["kind"]
        'column'
        """
        return [Chart(self._session, each) for each in self._of_kind("chart")]

    def pictures(self) -> list[Picture]:
        """Its pictures, also those in groups.

        Also: images
        """
        return [Picture(self._session, each) for each in self._of_kind("picture")]

    def get_title(self) -> str | None:
        """The text of its title, or None if it has no title placeholder.

        >>> presentation.slide(1).get_title()
        'Quarterly business review'
        """
        return None if (title := self._deck.title_shape(self._id)) is None else self._shape(title).get_text()

    def set_title(self, text: str) -> None:
        """Change its title. One that was deleted comes back from the layout.

        Also: heading, headline, rename a slide

        >>> presentation.slide(2).set_title("Our best quarter")
        """
        deck, layout = self._deck, self._deck.layout(self._id)
        if (title := deck.title_shape(self._id)) is None:
            if (
                slot := next((each for each in layout.slots if placeholder_type(each.type) == "title"), None)
                if layout
                else None
            ) is None:
                raise arguments.invalid(f"The layout {self.layout!r} has no title.", "Use set_layout or add_text_box.")
            title = slides.add_placeholder(deck, self._id, slot)
        writing.set_text(deck, title, text)

    def get_notes(self) -> str:
        """Its speaker notes.

        >>> presentation.slide(1).get_notes()
        'Ten minutes, then questions.'
        """
        self._session.read_text(notes := self._deck.notes(self._id))
        return self._deck.text(notes)

    def set_notes(self, text: str) -> None:
        """Write its speaker notes.

        Also: presenter notes, talk track, script

        >>> presentation.slide(2).set_notes("Thank the Taipei team.")
        """
        writing.set_text(self._deck, self._deck.notes(self._id), text)

    def replace(self, old: str, new: str) -> int:
        """Replace text in its shapes, tables and notes, keeping formats. Returns how many times.

        >>> presentation.slide(2).replace("18%", "19%")
        1
        """
        return self._replace(self._id, old, new)

    def set_layout(self, layout: str | int) -> None:
        """Give it another layout. Content moves to the matching placeholders, and nothing is lost.

        >>> presentation.slide(2).set_layout("Two Content")
        """
        slides.set_layout(self._deck, self._id, slides.find_layout(self._deck, layout))

    def set_background(self, color: str | None = None, *, image: str | bytes | None = None) -> None:
        """Give it a background colour, or an attached picture that covers it. With neither, it has its layout's.

        >>> presentation.slide(2).set_background("#F7F9FC")
        """
        fill = None if color is None else formats.fill_markup(color)
        if image is not None:
            found, origin = attached_image(self._session.context.attachments, image), self._deck.origin
            crop = covering(found, origin.width, origin.height)
            fill = f"<a:blipFill>{blip(self._deck, found)}{crop}<a:stretch><a:fillRect/></a:stretch></a:blipFill>"
        self._set({"cSld/bg": fill and f"<p:bg><p:bgPr>{fill}<a:effectLst/></p:bgPr></p:bg>"})

    def set_hidden(self, hidden: bool = True) -> None:
        """Leave it out of the slide show, or show it again.

        Also: hide, skip, unhide

        >>> presentation.slide(4).set_hidden()
        """
        if bool(hidden) != self._deck.is_hidden(self._id):
            self._set({"@show": "0" if hidden else None})

    def duplicate(self) -> Slide:
        """Copy it, with its notes and with charts of its own. The copy follows it.

        Also: copy a slide, clone

        >>> presentation.slide(3).duplicate().position
        4
        """
        return Slide(self._session, slides.duplicate_slide(self._deck, self._id))

    def move_to(self, position: int) -> None:
        """Move it so that it has that number.

        Also: reorder slides

        >>> presentation.slide(4).move_to(2)
        """
        if arguments.whole_number(position, "The position", 1, len(self._deck.slides())) != self.position:
            self._deck.move(self._id, ROOT, position - 1)

    def delete(self) -> None:
        """Delete it. Nothing of it stays in the exported file.

        Also: remove a slide

        >>> presentation.slide(4).delete()
        """
        self._deck.delete(self._id)

    def _of_kind(self, kind: str) -> list[int]:
        return [each for each in self._deck.all_shapes(self._id) if self._deck.kind(each) == kind]
