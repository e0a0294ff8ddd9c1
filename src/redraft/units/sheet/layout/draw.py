"""Screenshots of a workbook: a range, or a page for each sheet."""

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.core.memo import remembered
from redraft.core.snapshot import Snapshot
from redraft.render.picture import Picture
from redraft.render.scene import Rect, Scene
from redraft.render.text import Font, text_width
from redraft.units.protocol import Scope
from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.address import Area, column_name
from redraft.units.sheet.layout.anchors import CHART_SHEET, drawings
from redraft.units.sheet.layout.controls import controls
from redraft.units.sheet.layout.drawings import draw_drawing
from redraft.units.sheet.layout.geometry import Geometry
from redraft.units.sheet.layout.lettering import Lettering
from redraft.units.sheet.layout.painter import paint
from redraft.units.sheet.layout.strokes import Lines
from redraft.units.sheet.layout.track import snapped
from redraft.units.sheet.layout.window import Window, place_text
from redraft.units.sheet.scope import address, page_of, sheets_in, within

_LARGEST_PAGE = 1200, 1125
_LARGEST_WITH_CHARTS = 1800
_SMALLEST_PAGE = 240, 90
_HEADING = Font(size=10, color="#444444")
_HEADING_HEIGHT = 15


def draw(snapshot: Snapshot, scope: Scope) -> list[Picture]:
    book = Book(snapshot)
    lettering, pictures = Lettering(book), []
    for sheet, area in sheets_in(book, scope, hidden=False):
        geometry = Geometry(sheet, lettering)
        pictures.append(draw_page(geometry, area) if sheet.is_grid else draw_chart_sheet(geometry))
    return pictures


def draw_chart_sheet(geometry: Geometry) -> Picture:
    scene = Scene(CHART_SHEET.width, CHART_SHEET.height)
    scene.rect(CHART_SHEET, "#FFFFFF")
    for drawing in drawings(geometry):
        draw_drawing(scene, geometry, drawing, drawing.box)
    return scene.picture(page_of(geometry.sheet), geometry.sheet.name)


def draw_page(geometry: Geometry, asked: Area | None) -> Picture:
    """With row and column headings."""
    sheet, whole = geometry.sheet, content_area(geometry)
    area = default_area(geometry) if asked is None else within(asked, whole)
    geometry.fit_rows(area)
    check_size(geometry, area)
    window = Window(geometry, area)
    left, top = _grid_corner(area)
    scene = Scene(left + window.frame.width, top + window.frame.height)
    with scene.mirrored(geometry.is_mirrored):
        with scene.group(transform=f"translate({left} {top})"):
            paint(scene, window)
        _draw_headings(scene, window, left, top)
    if asked is None and not area.covers(whole):
        scene.undrawn.append(f"Cells outside {area}, as the sheet fills {whole}. Name a range to see them.")
        charts = ((each.name, geometry.area_under(each.box)) for each in drawings(geometry) if each.kind == "chart")
        scene.undrawn += (f"Chart “{name}” at {under}" for name, under in charts if not area.covers(under))
    return scene.picture(page_of(sheet), sheet.name if asked is None else address(sheet, area))


def content_area(geometry: Geometry) -> Area:
    """From A1 to the last cell that has a value, or lies under a drawing or a sparkline."""
    sheet = geometry.sheet
    boxes = [each.box for each in drawings(geometry)] + [each.box for each in controls(geometry)]
    areas = [sheet.used_area() or Area(1, 1, 1, 1), *map(geometry.area_under, boxes)]
    areas += (area for group in sheet.features("sparklineGroup") for area in group.areas())
    return Area(1, 1, max(area.bottom for area in areas), max(area.right for area in areas))


def default_area(geometry: Geometry) -> Area:
    """The top left of a sheet, as far as there is something to see, within a size that stays legible."""
    sheet, whole = geometry.sheet, content_area(geometry)
    limit = _page_limit(geometry)
    seen = [whole, geometry.area_under(Rect(0, 0, *_SMALLEST_PAGE)), *geometry.merges.touching(limit)]
    for stretch in geometry.rows.stretches(1, limit.bottom):
        last = {}
        for row, column, cell in sheet.cells(Area(stretch[0], 1, stretch[-1], limit.right)):
            style = sheet.book.styles.get(cell.style)
            if cell.value is not None:
                last[row] = column, cell, style
            elif any(name.startswith(("border_", "fill_pattern")) for name in style):
                # An empty form has only lines and fills, but formats that run far past the data are not content.
                seen.append(Area(1, 1, min(row, whole.bottom + 25), min(column, whole.right + 8)))
        for row, (column, cell, style) in last.items():
            box = geometry.rect(Area(row, column, row, column))
            if not geometry.merges.at(row, column) and (
                placed := place_text(geometry, (row, column), cell, style, {}, box)
            ):
                seen.append(geometry.area_under(placed.room))
    bottom, right = max(area.bottom for area in seen), max(area.right for area in seen)
    return Area(1, 1, min(bottom, limit.bottom), min(right, limit.right))


def page_box(geometry: Geometry, area: Area) -> Rect | None:
    """Where some cells are in their sheet's default picture, if they are in it."""
    if not (seen := area.overlap(_page_limit(geometry))):
        return None
    box, (left, top) = geometry.rect(seen), _grid_corner(seen)
    if geometry.is_mirrored:
        page = remembered((geometry.key, "page"), lambda: default_area(geometry))
        return box._replace(left=geometry.rect(page).width - box.right, top=box.top + top)
    return box._replace(left=box.left + left, top=box.top + top)


def _page_limit(geometry: Geometry) -> Area:
    """A page grows past its usual size to show a chart whole."""

    def find() -> Area:
        boxes = (each.box for each in drawings(geometry) if each.kind == "chart")
        near = [(box.right, box.bottom) for box in boxes if max(box.right, box.bottom) <= _LARGEST_WITH_CHARTS]
        width, height = (max(sides) for sides in zip(_LARGEST_PAGE, *near, strict=True))
        grown = geometry.area_under(Rect(0, 0, width, height))
        return grown if grown.size <= limits.CELLS_IN_REPLY else geometry.area_under(Rect(0, 0, *_LARGEST_PAGE))

    return remembered((geometry.key, "page limit"), find)


def _grid_corner(area: Area) -> tuple[float, float]:
    """Where the cells start in a page, past the headings."""
    return snapped(text_width("0" * max(len(str(area.bottom)), 3), _HEADING) + 6), _HEADING_HEIGHT


def check_size(geometry: Geometry, area: Area) -> None:
    rows = sum(map(len, geometry.rows.stretches(area.top, area.bottom)))
    columns = sum(map(len, geometry.columns.stretches(area.left, area.right)))
    if rows * columns > limits.CELLS_IN_REPLY:
        message = f"{area} has {rows * columns:,} visible cells; a picture holds {limits.CELLS_IN_REPLY:,}."
        raise RedraftError("too-large", message, "Name a smaller range, such as A1:L60.")


def _draw_headings(scene: Scene, window: Window, left: float, top: float) -> None:
    area, lines, rule = window.area, Lines(), "#BFBFBF"
    scene.rect(Rect(0, 0, scene.width, top), "#F0F0F0")
    scene.rect(Rect(0, 0, left, scene.height), "#F0F0F0")
    for column in window.geometry.columns.visible(area.left, area.right):
        box = window.rect(area._replace(left=column, right=column))
        _draw_heading(scene, column_name(column), Rect(left + box.left, 0, box.width, top))
        lines.down("thin", rule, left + box.right, 0, top)
    for row in window.geometry.rows.visible(area.top, area.bottom):
        box = window.rect(area._replace(top=row, bottom=row))
        _draw_heading(scene, str(row), Rect(0, top + box.top, left, box.height))
        lines.across("thin", rule, 0, left, top + box.bottom)
    lines.across("thin", rule, 0, scene.width, top)
    lines.down("thin", rule, left, 0, scene.height)
    lines.draw(scene)


def _draw_heading(scene: Scene, text: str, box: Rect) -> None:
    font = _HEADING._replace(size=min(_HEADING.size, box.height, box.width / len(text) * 1.6))
    if font.size > 4:
        baseline = snapped(box.top + box.height / 2 + font.size * 0.3)
        with scene.upright(box):
            scene.text(text, font, box.left + (box.width - text_width(text, font)) / 2, baseline)
