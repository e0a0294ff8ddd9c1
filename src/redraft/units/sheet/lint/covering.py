"""The rules about charts, pictures and shapes that hide each other, or hide cells."""

from collections.abc import Iterator

from redraft.render.scene import Rect
from redraft.units.sheet.formula.address import Area, cell_name
from redraft.units.sheet.layout.anchors import Drawing, drawings
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.lint.faults import Fault

_HIDDEN_SHARE = 0.1
_MOST_DRAWINGS = 200


def check_drawings(geometry: Geometry) -> Iterator[Fault]:
    sheet = geometry.sheet
    solid = [drawing for drawing in drawings(geometry) if _is_solid(drawing)][:_MOST_DRAWINGS] if sheet.is_grid else []
    for index, drawing in enumerate(solid):
        under = geometry.area_under(drawing.box)
        if hidden := _hidden_cells(geometry, drawing.box, under):
            more = f", and so are other cells up to {cell_name(*hidden[-1])}" * (len(hidden) > 1)
            message, fix = f"is hidden under {_named(drawing)}{more}", "Move the drawing, or insert rows to make room."
            evidence = {"drawing": drawing.name, "hidden": [cell_name(*each) for each in hidden[:20]]}
            yield Fault("drawing-covers-cells", sheet, *hidden[0], message, fix, evidence)
        # Shapes and pictures are laid over charts on purpose, as callouts and logos.
        for lower in solid[:index] if drawing.kind == "chart" else ():
            if lower.kind in ("chart", "picture") and _share_hidden(lower.box, drawing.box) > _HIDDEN_SHARE:
                message = f"has {_named(drawing)}, which covers {_named(lower)} at {geometry.area_under(lower.box)}"
                fix, evidence = "Move or resize one of them.", {"drawing": drawing.name, "covered": lower.name}
                yield Fault("drawings-overlap", sheet, under.top, under.left, message, fix, evidence)


def _hidden_cells(geometry: Geometry, box: Rect, under: Area) -> list[tuple[int, int]]:
    return [
        (row, column)
        for row, column, cell in geometry.sheet.cells(under)
        if cell.value is not None and str(cell.value).strip()
        if _share_hidden(geometry.rect(geometry.merges.at(row, column) or Area(row, column, row, column)), box) > 0.7
    ]


def _share_hidden(lower: Rect, upper: Rect) -> float:
    across = min(lower.right, upper.right) - max(lower.left, upper.left)
    down = min(lower.bottom, upper.bottom) - max(lower.top, upper.top)
    return across * down / (lower.width * lower.height) if across > 0 and down > 0 else 0


def _is_solid(drawing: Drawing) -> bool:
    if drawing.kind == "chart":
        return all(chart.element().find("{*}spPr/{*}noFill") is None for chart in drawing.charts())
    if drawing.kind == "shape":
        fill = drawing.content.find("{*}spPr/{*}solidFill")
        return fill is not None and fill.find(".//{*}alpha") is None
    return drawing.kind == "picture"


def _named(drawing: Drawing) -> str:
    return f"the {drawing.kind} “{drawing.name}”" if drawing.name else f"a {drawing.kind}"
