"""Paints a window of a sheet, layer by layer."""

from contextlib import nullcontext
from itertools import groupby

from redraft.render.scene import Rect, Scene, number
from redraft.units.sheet.cells import same_value
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.layout.conditional import apply_conditional_formats
from redraft.units.sheet.layout.controls import draw_controls
from redraft.units.sheet.layout.drawings import draw_drawings
from redraft.units.sheet.layout.lettering import pitch
from redraft.units.sheet.layout.marks import Decoration, draw_bar, draw_corner_marks, draw_icon
from redraft.units.sheet.layout.sparklines import draw_sparklines
from redraft.units.sheet.layout.strokes import STRENGTH, Lines, fill_paints
from redraft.units.sheet.layout.tables import apply_table_styles
from redraft.units.sheet.layout.track import PIXEL, snapped
from redraft.units.sheet.layout.window import Placed, Position, Window, place_text, view_flag

GRIDLINE = "#DCDCDC"


def paint(scene: Scene, window: Window) -> None:
    apply_table_styles(window)
    decorations = apply_conditional_formats(window, scene.undrawn)
    boxes = {position: window.rect(area) for position, area in window.subjects.items()}
    texts = _place_texts(window, boxes, decorations)
    scene.rect(window.frame, "#FFFFFF")
    if view_flag(window.sheet, "showGridLines"):
        _draw_gridlines(scene, window, list(texts.values()))
    _draw_fills(scene, window, boxes)
    for position, decoration in decorations.items():
        if decoration.bar and position in boxes:
            draw_bar(scene, boxes[position], decoration.bar)
    draw_sparklines(scene, window, boxes)
    _draw_borders(scene, window, boxes)
    for position, placed in texts.items():
        _draw_text(scene, placed, window.styles[position].get("vertical", "bottom"), window.frame)
    for position, decoration in decorations.items():
        if decoration.icon and position in boxes:
            with scene.upright(box := boxes[position]):
                draw_icon(scene, box, decoration.icon, window.styles[position].get("vertical", "bottom"))
    draw_corner_marks(scene, window, boxes)
    draw_drawings(scene, window)
    draw_controls(scene, window)


def _place_texts(
    window: Window, boxes: dict[Position, Rect], decorations: dict[Position, Decoration]
) -> dict[Position, Placed]:
    texts = {}
    shows_zeros = view_flag(window.sheet, "showZeros")
    for position, box in boxes.items():
        row = window.cells.get(position[0], {})
        cell, style, decoration = row.get(position[1]), window.styles[position], decorations.get(position)
        if not cell or cell.value is None or not box.height or (decoration and decoration.hides_value):
            continue
        if not shows_zeros and same_value(cell.value, 0) and style.get("number_format", "").count(";") < 2:
            continue
        if decoration and decoration.icon and style.get("horizontal") == "left":
            style = {**style, "indent": style.get("indent", 0) + 2}
        placed = place_text(window.geometry, position, cell, style, row, box)
        if placed and placed.room.meets(window.frame):
            texts[position] = placed
    return texts


def _draw_gridlines(scene: Scene, window: Window, texts: list[Placed]) -> None:
    geometry, lines = window.geometry, Lines()
    for row in window.rows:
        lines.across("thin", GRIDLINE, 0, window.frame.width, geometry.rows.offset(row + 1) - window.origin.top)
    for column in window.columns:
        lines.down("thin", GRIDLINE, geometry.columns.offset(column + 1) - window.origin.left, 0, window.frame.height)
    lines.draw(scene)
    spilled = [placed.room for placed in texts if placed.room != placed.box]
    _draw_rects(
        scene,
        [Rect(*box[:2], box.width - PIXEL, box.height - PIXEL) for box in (*spilled, *map(window.rect, window.merged))],
        "#FFFFFF",
    )


def _draw_fills(scene: Scene, window: Window, boxes: dict[Position, Rect]) -> None:
    known: dict[int, tuple[str, ...]] = {}
    filled = []
    for position, box in sorted(boxes.items()):
        style = window.styles[position]
        if id(style) not in known:
            known[id(style)] = fill_paints(scene, window.colors, style)
        if known[id(style)] and box.width and box.height:
            # A fill hides the gridlines on all four sides of its cell.
            filled.append(
                (known[id(style)], Rect(box.left - PIXEL, box.top - PIXEL, box.width + PIXEL, box.height + PIXEL))
            )
    for paints, group in groupby(filled, lambda pair: pair[0]):
        rects = [box for _, box in group]
        for layer in paints:
            for together in [rects] if layer.startswith("#") else ([box] for box in rects):
                _draw_rects(scene, together, layer)


def _draw_rects(scene: Scene, rects: list[Rect], fill: str) -> None:
    if rects:
        outlines = (f"M{number(x)} {number(y)}h{number(w)}v{number(h)}h{number(-w)}z" for x, y, w, h in rects)
        scene.path("".join(outlines), fill)


def _draw_borders(scene: Scene, window: Window, boxes: dict[Position, Rect]) -> None:
    geometry, lines = window.geometry, Lines()
    edges: dict[tuple[bool, float, float, float], tuple[str, str]] = {}
    for (row, column), style in sorted(window.styles.items()):
        sides = [side for side in ("top", "bottom", "left", "right") if f"border_{side}" in style]
        if not sides or not (geometry.rows.size(row) and geometry.columns.size(column)):
            continue
        box = window.rect(Area(row, column, row, column))
        merged = geometry.merges.at(row, column)
        outer = window.rect(merged) if merged else box
        for side in sides:
            if (at := getattr(box, side)) == getattr(outer, side):
                kind, color = style[f"border_{side}"]
                key = (True, at, box.left, box.right) if side in ("top", "bottom") else (False, at, box.top, box.bottom)
                if key not in edges or STRENGTH.get(kind, 0) >= STRENGTH.get(edges[key][0], 0):
                    edges[key] = kind, window.colors.resolve(color)
    for (is_across, at, start, end), (kind, color) in edges.items():
        if is_across:
            lines.across(kind, color, start, end, at)
        else:
            lines.down(kind, color, at, start, end)
    for position, box in boxes.items():
        style = window.styles[position]
        if line := style.get("border_diagonal"):
            for direction in {"diagonal_up", "diagonal_down"} & style.keys():
                lines.diagonal(line[0], window.colors.resolve(line[1]), box, direction == "diagonal_up")
    lines.draw(scene)


def _draw_text(scene: Scene, placed: Placed, vertical: str, frame: Rect) -> None:
    block, box, left, room = placed
    width, height = block.size
    # Rows that were fitted on another screen are a little tighter than ours.
    tighten = 1 if block.turn else min(1, max(box.height / height, 0.88))
    spare = box.height - height * tighten
    share = {"top": 0, "justify": 0, "center": 0.5, "distributed": 0.5}.get(vertical, 1)
    top = box.top + spare * (0 if spare < 0 and len(block.lines) > 1 and share < 1 else share)
    outer = Rect(left, top, width, height)
    is_whole = block.turn % 90 or (spare >= 0 and room.left <= left and left + width <= room.right)
    with nullcontext() if is_whole else scene.clipped(room._replace(width=room.width - PIXEL)), scene.upright(outer):
        _draw_block(scene, placed, outer, tighten, frame if is_whole else room)


def _draw_block(scene: Scene, placed: Placed, outer: Rect, tighten: float, visible: Rect) -> None:
    block = placed.block
    width, height = block.flat_size
    if not block.turn and block.squeeze == 1:
        _draw_lines(scene, placed, outer, tighten, visible)
        return
    middle = f"{number(outer.left + outer.width / 2)} {number(outer.top + outer.height / 2)}"
    with scene.group(transform=f"translate({middle}) rotate({block.turn}) scale({block.squeeze:.3f} 1)"):
        width /= block.squeeze
        _draw_lines(scene, placed, Rect(-width / 2, -height / 2, width, height), tighten, None)


def _draw_lines(scene: Scene, placed: Placed, box: Rect, tighten: float, visible: Rect | None) -> None:
    share = {"left": 0, "center": 0.5}.get(placed.block.align, 1)
    bottom = box.top
    for line in placed.block.lines:
        bottom += pitch(line) * tighten
        if visible is None or (bottom > visible.top and bottom - pitch(line) < visible.bottom):
            baseline = bottom - line.descent - (pitch(line) * tighten - line.height) / 2
            scene.line(
                line,
                box.left + (box.width - line.width) * share,
                baseline if visible is None else snapped(baseline + 750) - 750,
            )
