"""Faults of whole shapes."""

from collections.abc import Iterator

from redraft.units.protocol import Finding
from redraft.units.slide import geometry
from redraft.units.slide.flat import is_set
from redraft.units.slide.inspect import placeholder_type
from redraft.units.slide.lint.stage import Stage
from redraft.units.slide.origin import FOOTERS
lazy from redraft.render.slides.bitmaps import pixel_size

_NOTICEABLE_STRETCH = 1.15
_STRIP_PIXELS = 16
_CHART_MARGIN = 12


def empty_placeholders(stage: Stage) -> Iterator[Finding]:
    deck = stage.deck
    for shape in filter(deck.is_empty_placeholder, deck.shapes(stage.slide)):
        mark = deck.placeholder(shape)
        if mark and mark[0] not in FOOTERS and not is_set(deck.props(shape).get("nv/cNvPr/@hidden")):
            type = placeholder_type(mark[0])
            message = f"The {type} placeholder is empty: it shows its prompt to whoever edits the deck."
            yield stage.finding(
                "empty-placeholder",
                shape,
                message,
                geometry.box(deck, shape),
                "Fill it or delete it.",
                placeholder=type,
            )


def stretched_images(stage: Stage) -> Iterator[Finding]:
    for layer, shape in zip(stage.layers, stage.owners, strict=True):
        if not (shape and layer.asset_id and layer.w and layer.h) or layer.tile or stage.deck.kind(shape) != "picture":
            continue

        # A thin strip is made to be stretched.
        if (pixels := pixel_size(stage.layout.assets.get(layer.asset_id, b""))) and min(pixels) > _STRIP_PIXELS:
            whole, box = layer.crop.whole(layer.box), layer.box
            ratio = whole.width / whole.height / (pixels[0] / pixels[1])
            if (stretch := max(ratio, 1 / ratio)) > _NOTICEABLE_STRETCH:
                message = f"The picture is {stretch - 1:.0%} too {'wide' if ratio > 1 else 'tall'} for its proportions."
                width, height = min(box.width, box.width / ratio), min(box.height, box.height * ratio)
                fix = f"Resize it to {width:.0f} × {height:.0f} pt, or crop it."
                yield stage.finding(
                    "stretched-image", shape, message, box, fix, stretch_percent=round(100 * stretch - 100)
                )


def charts_off_page(stage: Stage) -> Iterator[Finding]:
    for shape in stage.deck.all_shapes(stage.slide):
        if stage.deck.kind(shape) == "chart":
            distance, side = geometry.overhang(box := geometry.box(stage.deck, shape), stage.page)
            if distance > _CHART_MARGIN:
                message = f"The chart runs {distance:.0f} pt off the {side} of the slide."
                yield stage.finding(
                    "chart-off-page", shape, message, box, "Move it or make it smaller.", overflow=distance, side=side
                )
