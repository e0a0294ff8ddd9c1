"""Draws pictures, charts and shapes."""

from redraft.render.scene import Rect, Scene
from redraft.units.sheet.layout.anchors import Drawing, drawings
from redraft.units.sheet.layout.window import Window


def draw_drawings(scene: Scene, window: Window) -> None:
    for drawing in drawings(window.geometry):
        if (box := window.shifted(drawing.box)).meets(window.frame):
            draw_drawing(scene, drawing, box)


def draw_drawing(scene: Scene, drawing: Drawing, box: Rect) -> None:
    scene.placeholder(box, f"{drawing.kind[:1].upper()}{drawing.kind[1:]} “{drawing.name}”")
