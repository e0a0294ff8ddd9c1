"""Pictures."""

from redraft.ooxml import fragments
from redraft.ooxml.images import Image, attached_image
from redraft.render.scene import Rect
from redraft.units import arguments
from redraft.units.slide import arranging, geometry
from redraft.units.slide.deck import Deck
from redraft.units.slide.facade.shape import Shape
from redraft.units.slide.flat import whole
from redraft.units.slide.links import Link, store_blob, store_link

_CROP = "blipFill/srcRect"


class Picture(Shape):
    """A picture on a slide."""

    def set_image(self, image: str | bytes) -> None:
        """Show another picture, given as for `Slide.add_image`. It fits inside the old one's box, without distortion.

        Also: replace image, swap the logo, change picture

        >>> presentation.slide(1).add_image("logo.png", left=800, top=40, width=96).set_image("logo.png")
        """
        if "blipFill" in self._props:
            raise arguments.invalid("This picture is kept in two formats.", "Delete it and add another.")
        found = attached_image(self._session.context.attachments, image)
        self._set({"blipFill/blip": blip(self._deck, found), _CROP: None})
        arranging.set_box(self._deck, self._id, fitted(found, geometry.box(self._deck, self._id)))

    def crop(self, *, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> None:
        """Hide a fraction of the whole picture at each side. What is left keeps its place and scale.

        Also: trim, cut

        >>> presentation.slide(1).add_image("logo.png", left=800, top=40, width=96).crop(left=0.1, right=0.1)
        """
        sides = [arguments.number(each, "The fraction to crop", 0, 0.99) for each in (left, top, right, bottom)]
        if left + right >= 1 or top + bottom >= 1 or "blipFill" in self._props:
            raise arguments.invalid("The picture cannot be cropped so.", "Opposite sides must add up to less than 1.")
        old, area = fragments.attributes(self._props.get(_CROP)), geometry.box(self._deck, self._id)
        was = [whole(old.get(side)) / 100000 for side in "ltrb"]
        width, height = area.width / (1 - was[0] - was[2] or 1), area.height / (1 - was[1] - was[3] or 1)
        corner = area.left + (left - was[0]) * width, area.top + (top - was[1]) * height
        self._set({_CROP: crop_markup(*sides)})
        arranging.set_box(self._deck, self._id, Rect(*corner, width * (1 - left - right), height * (1 - top - bottom)))


def blip(deck: Deck, image: Image) -> str:
    blob = store_blob(deck.editor, image.data)
    link = Link(deck.link_type("image"), None, f"ppt/media/image{{}}.{image.extension}", blob, image.content_type)
    return f'<a:blip r:embed="{store_link(deck.editor, link)}"/>'


def crop_markup(*sides: float) -> str:
    return fragments.element(
        "a:srcRect", {name: round(side * 100000) or None for name, side in zip("ltrb", sides, strict=True)}
    )


def fitted(image: Image, area: Rect) -> Rect:
    """As large as fits in the middle of `area`."""
    scale = min(area.width / image.width, area.height / image.height)
    return area.inset((area.width - image.width * scale) / 2, (area.height - image.height * scale) / 2)


def covering(image: Image, width: float, height: float) -> str:
    """The crop that gives a picture the proportions of a box."""
    scale = max(width / image.width, height / image.height)
    across, down = (1 - width / scale / image.width) / 2, (1 - height / scale / image.height) / 2
    return crop_markup(across, down, across, down)
