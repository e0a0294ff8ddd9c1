"""The whole deck."""

from collections.abc import Mapping
from typing import Any

from redraft.core.errors import RedraftError
from redraft.core.tree import ROOT, Seed
from redraft.units import arguments
from redraft.units.slide import formats, slides, theme, writing
from redraft.units.slide.blank import PAGE_NUMBER
from redraft.units.slide.deck import SHAPES
from redraft.units.slide.dialect import location
from redraft.units.slide.facade.base import DeckProxy
from redraft.units.slide.facade.shape import Shape
from redraft.units.slide.facade.slide import Slide
from redraft.units.slide.geometry import EMU
from redraft.units.slide.paragraphs import raw_paragraph


class Presentation(DeckProxy):
    """A deck. Scripts have it as `presentation`."""

    @property
    def width(self) -> float:
        """The width of its slides in points: 960 in a new deck."""
        return self._deck.origin.width / EMU

    @property
    def height(self) -> float:
        """The height of its slides in points: 540 in a new deck."""
        return self._deck.origin.height / EMU

    def slides(self) -> list[Slide]:
        """Its slides, in order.

        >>> len(presentation.slides())
        6
        """
        return [Slide(self._session, each) for each in self._deck.slides()]

    def slide(self, position: int) -> Slide:
        """The slide with a number, from 1.

        >>> presentation.slide(1).layout
        'Title Slide'
        """
        return Slide(self._session, self._deck.slide_at(position))

    def slide_by_id(self, id: int) -> Slide:
        """The slide with an `id`, wherever it is now."""
        return Slide(self._session, self._known(id, "slide", ("slide",)))

    def shape_by_id(self, id: int) -> Shape:
        """The shape with an id that `inspect slide`, `lint` or `diff` gave.

        >>> presentation.shape_by_id(presentation.slide(1).shapes()[0].id).name
        'Title'
        """
        return self._shape(self._known(id, "shape", SHAPES))

    def layouts(self) -> list[str]:
        """The names of its layouts. `inspect layouts` shows their placeholders.

        >>> presentation.layouts()[:3]
        ['Title Slide', 'Title and Content', 'Section Header']
        """
        return [layout.name for layout in self._deck.origin.layouts]

    def add_slide(
        self, layout: str | int | None = None, *, title: str | None = None, position: int | None = None
    ) -> Slide:
        """Add a slide with the empty placeholders of a layout, given by name or by number from 1.

        The default is the deck's usual title and content. The slide goes last, unless it is to have `position`.

        Also: new slide, insert a slide

        >>> slide = presentation.add_slide("Title and Content", title="Next steps")
        >>> slide.placeholder("body").set_text(["Hire in Taipei", "Raise prices"])
        >>> slide.position
        7
        """
        count = len(self._deck.slides())
        index = None if position is None else arguments.whole_number(position, "The position", 1, count + 1) - 1
        slide = Slide(self._session, slides.add_slide(self._deck, slides.find_layout(self._deck, layout), index))
        if title is not None:
            slide.set_title(title)
        return slide

    def find(self, text: str) -> list[dict[str, Any]]:
        """The paragraphs that hold some text, in any case: each one's slide, location, text and shape (None in notes).

        Also: search, which slide mentions

        >>> [found["slide"] for found in presentation.find("taipei")]
        [2, 5]
        """
        deck, wanted = self._deck, arguments.label(text, "The text to find", 10_000).casefold()
        deck.load_all()
        found = [
            each
            for each in deck.walk()
            if deck.kind(each) == "paragraph" and wanted in deck.peek(each).plain.casefold()
        ]
        self._session.note_read(*found)
        return [
            {
                "slide": deck.page(each),
                "location": location(deck, each),
                "text": deck.peek(each).plain,
                "shape": (shape := deck.shape_of(each)) and self._shape(shape),
            }
            for each in found
        ]

    def replace(self, old: str, new: str) -> int:
        """Replace text on every slide, in shapes, tables and notes, keeping formats. Returns how many times.

        It warns of the same text inside charts and SmartArt, which it does not change.

        Also: find and replace, rename everywhere

        >>> presentation.replace("Taipei", "Taichung")
        2
        """
        self._deck.load_all()
        return self._replace(ROOT, old, new)

    def set_footer(self, text: str | None = None, *, slide_numbers: bool | None = None) -> None:
        """Show a footer and slide numbers on every slide whose layout has a place for them.

        Empty text removes the footer.

        Also: page numbers, number the slides, confidential

        >>> presentation.set_footer("Confidential", slide_numbers=True)
        """
        deck = self._deck
        for slide in deck.slides():
            layout, present = deck.layout(slide), slides.footers_of(deck, slide)
            for type, wanted in ("ftr", text), ("sldNum", slide_numbers):
                slot = next((each for each in layout.slots if each.type == type), None) if layout else None
                if wanted is not None and not wanted and type in present:
                    deck.delete(present[type])
                elif wanted and type == "ftr" and slot:
                    writing.set_text(deck, present.get(type) or slides.add_placeholder(deck, slide, slot), text)
                elif wanted and slot and type not in present:
                    slides.add_placeholder(deck, slide, slot, [Seed(raw_paragraph(f"<a:p>{PAGE_NUMBER}</a:p>"))])

    def get_theme(self) -> dict[str, str]:
        """The theme's colours and fonts.

        Also: palette, brand colours

        >>> presentation.get_theme()["accent1"]
        '#2563A8'
        """
        return theme.describe_theme(self._deck)

    def set_theme(
        self, colors: Mapping[str, str] | None = None, *, heading_font: str | None = None, body_font: str | None = None
    ) -> None:
        """Change the theme's colours and fonts, and so everything that uses them.

        `colors` maps "accent1" to "accent6", "text1", "text2", "background1", "background2" or "link" to "#RRGGBB".

        Also: palette, brand colours, restyle the deck, default font

        >>> presentation.set_theme({"accent1": "#7A1F3D"}, heading_font="Cambria")
        """
        fonts = {"heading_font": heading_font, "body_font": body_font}
        wanted = {
            arguments.choice(name, "The colour's name", theme.COLORS): formats.hex_color(value)
            for name, value in (colors or {}).items()
        }
        wanted |= {name: arguments.label(font, "The font") for name, font in fonts.items() if font is not None}
        now = self.get_theme()
        self._deck.editor.put_all(
            theme.THEME, ((name, value) for name, value in wanted.items() if value != now.get(name))
        )

    def _known(self, id: int, noun: str, kinds: tuple[str, ...]) -> int:
        node = self._deck.stored(id) if type(id) is int and 0 < id < 1 << 63 else None
        if node is None or node.kind not in kinds:
            raise RedraftError(
                "not-found",
                f"There is no {noun} with the id {id!r}.",
                "It may have been deleted. Inspect the deck again.",
            )
        return id
