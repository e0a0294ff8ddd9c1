"""A worker's job: a Unit's pictures as PNG."""

from msgspec import Struct

from redraft.core.snapshot import Snapshot
from redraft.render.picture import Box
from redraft.units.protocol import Scope, UnitType
lazy from redraft.render import compose, raster


class Image(Struct, kw_only=True):
    """`width` and `height` are pixels, and `boxes` are in points. `undrawn` names what shows as a placeholder."""

    page: int
    title: str
    width: int
    height: int
    data: bytes
    boxes: list[Box]
    undrawn: list[str]


def take(kind: UnitType, content: Snapshot, scope: Scope, scale: float, together: bool, annotate: bool) -> list[Image]:
    pictures = kind.draw(content, scope)
    if annotate:
        findings = kind.lint(content, scope)
        pictures = [
            compose.annotate(
                each, [(found.box, found.rule) for found in findings if found.page == each.page and found.box]
            )
            for each in pictures
        ]
    if together and pictures:
        pictures = [compose.contact_sheet(pictures)]
    images = []
    for picture in pictures:
        png = raster.to_png(picture, scale)
        about = {name: getattr(picture, name) for name in ("page", "title", "boxes", "undrawn")}
        images.append(Image(width=png.width, height=png.height, data=png.data, **about))
    return images
