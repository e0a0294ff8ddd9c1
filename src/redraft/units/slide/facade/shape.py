"""Anything that lies on a slide."""

from redraft.core.richtext import checked_text
from redraft.render.scene import Rect
from redraft.units import arguments
from redraft.units.slide import arranging, formats, geometry, objects
from redraft.units.slide.deck import ALT_TEXT, NAME, TAGS
from redraft.units.slide.facade.text import TextHolder
from redraft.units.slide.flat import Props
from redraft.units.slide.inspect import placeholder_type, rounded_box, shape_text
lazy from redraft.units.slide import fitting

_FARTHEST = 100_000


def checked_box(left: object, top: object, width: object, height: object) -> Rect:
    corner = (arguments.number(value, name, -_FARTHEST, _FARTHEST) for value, name in ((left, "Left"), (top, "Top")))
    size = (
        arguments.number(value, name, 0, _FARTHEST) for value, name in ((width, "The width"), (height, "The height"))
    )
    return Rect(*corner, *size)


class Shape(TextHolder):
    """A placeholder, text box, drawn shape or connector. Table, Chart, Picture and Group can do all this too."""

    @property
    def id(self) -> int:
        """What `inspect slide` shows, and `presentation.shape_by_id` takes. It never changes."""
        return self._id

    @property
    def name(self) -> str:
        """Its name in PowerPoint's selection pane."""
        return self._deck.name(self._id)

    @property
    def kind(self) -> str:
        """One of shape, picture, connector, chart, table, group and object (SmartArt, ink, an embedded file)."""
        return self._deck.kind(self._id)

    @property
    def placeholder(self) -> str | None:
        """Its type if it is a placeholder, such as "title" or "content"."""
        mark = self._deck.placeholder(self._id)
        return placeholder_type(mark[0]) if mark else None

    def get_text(self) -> str:
        """The text, a line to each paragraph; a vertical tab breaks a line inside one.

        A table's has tabs between cells.

        Also: read text

        >>> presentation.slide(1).shapes()[0].get_text()
        'Quarterly business review'
        """
        self._session.note_read(*self._paragraph_ids())
        return shape_text(self._deck, self._id)

    def get_box(self) -> dict[str, float]:
        """Its left, top, width and height on the slide, in points.

        Also: position, size, bounds, where is it

        >>> presentation.slide(2).placeholder("title").get_box()
        {'left': 48.0, 'top': 28.0, 'width': 864.0, 'height': 76.0}
        """
        self._session.note_read(self._id)
        return rounded_box(geometry.box(self._deck, self._id))

    def move_to(self, left: float, top: float) -> None:
        """Put its top left corner there, in points from the slide's. Connectors that are tied to it follow.

        Also: position, reposition, align

        >>> presentation.slide(2).placeholder("body").move_to(60, 130)
        """
        old = geometry.box(self._deck, self._id)
        arranging.set_box(
            self._deck, self._id, checked_box(left, top, 0, 0)._replace(width=old.width, height=old.height)
        )

    def resize(self, width: float | None = None, height: float | None = None) -> None:
        """Set its size in points, keeping its top left corner.

        A side that is not given stays, but a picture keeps its proportions.

        Also: wider, taller, scale, shrink, enlarge

        >>> presentation.slide(2).placeholder("body").resize(500, 300)
        """
        old = geometry.box(self._deck, self._id)
        new = checked_box(0, 0, old.width if width is None else width, old.height if height is None else height)
        if self.kind == "picture" and old.width and old.height and (width is None) != (height is None):
            scale = new.width / old.width * new.height / old.height
            new = Rect(0, 0, old.width * scale, old.height * scale)
        arranging.set_box(self._deck, self._id, old._replace(width=new.width, height=new.height))

    def set_rotation(self, degrees: float) -> None:
        """Turn it clockwise about its middle.

        Also: rotate, angle, tilt

        >>> presentation.slide(5).shapes()[1].set_rotation(15)
        """
        turn = round(arguments.number(degrees, "The angle", -360, 360) % 360 * geometry.DEGREE)
        self._only(*TAGS, doing="be turned")
        if self.kind == "group":
            self._set(geometry.settled(self._deck, self._id))
        self._set({"spPr/xfrm/@rot": str(turn) if turn else None})

    def set_fill(self, color: str, *, opacity: float = 1) -> None:
        """Fill it with "#RRGGBB", a theme colour such as "accent1", or "none". `opacity` runs from 0 to 1.

        Also: background colour, color, transparent, shade

        >>> presentation.slide(5).shapes()[1].set_fill("accent2")
        """
        self._only("shape", "picture", doing="be filled")
        self._set({"spPr/fill": formats.fill_markup(color, opacity)})

    def set_line(self, color: str | None = None, *, width: float | None = None, dash: str | None = None) -> None:
        """Set its outline, or a connector's line. "none" hides it. `dash` is "solid", "dash", "dot" or "dash_dot".

        Also: border, stroke, outline colour, thickness

        >>> presentation.slide(5).shapes()[1].set_line("#1F3A5F", width=2, dash="dash")
        """
        self._only("shape", "picture", "connector", doing="have an outline")
        changes = formats.line_changes(color, width, dash)
        if color is None and self._props.get("spPr/ln/fill", "" if "style" in self._props else None) in (
            None,
            "<a:noFill/>",
        ):
            changes |= formats.line_changes("text1", None, None)
        self._set(changes)

    def set_text_layout(
        self,
        *,
        vertical_align: str | None = None,
        wrap: bool | None = None,
        margin: float | None = None,
        fit: str | None = None,
    ) -> None:
        """Say how text sits in the shape. `vertical_align` is "top", "middle" or "bottom"; `margin` is in points.

        `fit` may "shrink" the text until it fits, or "grow" the shape to the text's height, or be "none".
        It acts on the text as it is now, so call it last.

        Also: anchor, padding, inset, word wrap, autofit, shrink on overflow

        >>> presentation.slide(2).placeholder("body").set_text_layout(vertical_align="middle", margin=12)
        """
        self._only("shape", doing="lay out text")
        changes: Props = {}
        if vertical_align is not None:
            changes["@anchor"] = formats.ANCHORS[arguments.choice(vertical_align, "The alignment", formats.ANCHORS)]
        if wrap is not None:
            changes["@wrap"] = "square" if wrap else "none"
        if margin is not None:
            changes |= dict.fromkeys(("@lIns", "@tIns", "@rIns", "@bIns"), formats.length(margin, "The margin"))
        if fit is not None:
            changes["fit"] = f"<{formats.FITS[arguments.choice(fit, 'The fit', formats.FITS)]}/>"
        self._set({f"txBody/bodyPr/{key}": value for key, value in changes.items()})
        if fit in ("shrink", "grow"):
            (fitting.shrink_text if fit == "shrink" else fitting.grow_shape)(self._deck, self._id)

    def set_name(self, name: str) -> None:
        """Name it, so that `slide.shape(name)` finds it.

        >>> presentation.slide(2).placeholder("body").set_name("Highlights")
        """
        self._set({NAME: arguments.label(name, "The name")})

    def set_alt_text(self, text: str) -> None:
        """Describe it for people who use a screen reader.

        Also: accessibility, description

        >>> presentation.slide(3).charts()[0].set_alt_text("Revenue rose in each quarter")
        """
        self._set({ALT_TEXT: checked_text(text) or None})

    def set_link(self, target: str | int | None) -> None:
        """Make a click on it open a web address, or go to the slide at a position. None removes the link.

        Also: hyperlink, button, action

        >>> presentation.slide(5).shapes()[1].set_link(3)
        """
        self._only(*TAGS, "chart", "table", doing="be a link")
        self._set({"nv/cNvPr/hlinkClick": formats.link_markup(self._deck, target)})

    def bring_to_front(self) -> None:
        """Put it in front of the others.

        Also: z-order, layer, on top, arrange

        >>> presentation.slide(5).shapes()[1].bring_to_front()
        """
        self._restack(_FARTHEST)

    def bring_forward(self) -> None:
        """Bring it one step towards the front."""
        self._restack(1)

    def send_backward(self) -> None:
        """Send it one step towards the back."""
        self._restack(-1)

    def send_to_back(self) -> None:
        """Put it behind the others.

        Also: z-order, layer, underneath, arrange

        >>> presentation.slide(5).shapes()[1].send_to_back()
        """
        self._restack(-_FARTHEST)

    def duplicate(self) -> Shape:
        """Copy it onto the same spot, just in front. A copied chart has data of its own.

        Also: copy a shape, clone

        >>> presentation.slide(5).shapes()[1].duplicate().move_to(48, 400)
        """
        return self._shape(arranging.copy_shape(self._deck, self._id))

    def delete(self) -> None:
        """Delete it, with its animations.

        Also: remove a shape

        >>> presentation.slide(5).shapes()[1].delete()
        """
        arranging.delete_shape(self._deck, self._id)

    def _only(self, *kinds: str, doing: str) -> None:
        if self.kind not in kinds:
            what = objects.what_it_is(self._deck, self._id) if self.kind == "object" else self.kind
            raise arguments.invalid(f"This {what} cannot {doing}.", f"That is for: {', '.join(kinds)}.")

    def _restack(self, steps: int) -> None:
        deck, parent = self._deck, self._deck.parent(self._id)
        siblings = deck.shapes(parent)
        target = siblings[max(0, min(siblings.index(self._id) + steps, len(siblings) - 1))]
        if target != self._id:
            deck.move(self._id, parent, deck.index(target))


class Group(Shape):
    """Shapes that move and scale as one."""

    def shapes(self) -> list[Shape]:
        """Its members, from back to front. Their boxes are in the slide's points too.

        >>> slide = presentation.slide(5)
        >>> len(slide.group(slide.shapes()[1:3]).shapes())
        2
        """
        return [self._shape(each) for each in self._deck.shapes(self._id)]

    def ungroup(self) -> list[Shape]:
        """Dissolve it. Its members stay where they are, and are returned.

        >>> slide = presentation.slide(5)
        >>> len(slide.group(slide.shapes()[1:3]).ungroup())
        2
        """
        return [self._shape(each) for each in arranging.ungroup(self._deck, self._id)]
