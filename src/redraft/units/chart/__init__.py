"""Draws a DrawingML chart from the values that its part holds. Workbooks, decks and documents share the format."""

from collections.abc import Mapping, Sequence

from redraft.ooxml import xml
from redraft.render.picture import Picture
from redraft.render.scene import Rect, Scene
from redraft.render.text import Font
from redraft.units.chart.captions import Caption, placed
from redraft.units.chart.cartesian import Cartesian
from redraft.units.chart.data import Plot, read_plots, text_of
from redraft.units.chart.legend import Legend
from redraft.units.chart.look import Look, Pen, amount, child, flag
from redraft.units.chart.polar import draw_pie, draw_radar

_MARGIN = 9
_LEFT_OUT = {
    "dTable": "the data table",
    "trendlineLbl": "trendline equations",
    "ofPieChart": "the second pie, whose slices are in the first",
    "userShapes": "shapes on top of it",
    **{f"{kind}3DChart": "depth" for kind in ("bar", "line", "area", "pie")},
}


def draw_chart(
    space: xml.Element,
    theme: xml.Element | None,
    width: float,
    height: float,
    color_map: Mapping[str, str] | None = None,
    framed: bool = False,
) -> Picture:
    """`space` is the root of the part. As in Excel, a `framed` chart is by default white with a border."""
    scene, frame = Scene(width, height), Rect(0, 0, width, height)
    chart, date1904 = child(space, "chart"), flag(space, "date1904")
    plots = [] if chart is None else read_plots(chart, date1904)
    title = text_of(child(chart, "title"))
    name = f"chart “{title}”" if title else "chart"
    if chart is None or any(plot.kind == "surface" for plot in plots) or space.find(".//{*}plotAreaRegion") is not None:
        newer = space.find(".//{*}series")
        scene.placeholder(frame, f"A {'surface' if newer is None else newer.get('layoutId')} {name}")
        return scene.picture(1, title)
    style = next((int(each.get("val", 2)) % 100 for each in space.iter("{*}style")), 2)
    override = child(space, "clrMapOvr")
    colors = {str(key): str(value) for key, value in override.items()} if override is not None else color_map or {}
    look = Look(scene, theme, colors, style)
    font = look.font(space, look.plain_font)
    usual = ("#FFFFFF", Pen("#C8C8C8")) if framed else ("none", None)
    scene.rect(frame.inset(0.4, 0.4), **look.shape(child(space, "spPr"), *usual))
    _draw_parts(look, chart, plots, font, date1904)
    if left_out := [what for tag, what in _LEFT_OUT.items() if space.find(f".//{{*}}{tag}") is not None]:
        scene.undrawn.append(f"In a {name}: {', '.join(left_out)}")
    return scene.picture(1, title)


def _draw_parts(look: Look, chart: xml.Element, plots: Sequence[Plot], font: Font, date1904: bool) -> None:
    scene = look.scene
    room = Rect(0, 0, scene.width, scene.height).inset(min(_MARGIN, scene.width / 20), min(_MARGIN, scene.height / 20))
    title, plot_area = child(chart, "title"), child(chart, "plotArea")
    if caption := _title(look, chart, plots, font):
        box = placed(title, caption.box(scene.width / 2, room.top, 0, 1), scene)
        taken = 0 if flag(title, "overlay") else min(box.height + _MARGIN, room.height / 2)
        room = room._replace(top=room.top + taken, height=room.height - taken)
    legend = None if (element := child(chart, "legend")) is None else Legend(look, element, plots, font, room)
    room = legend.room_left() if legend else room
    for plot in plots:
        if plot.is_round:
            is_exact = amount(plot_area, "layout", "manualLayout", "w") is not None
            draw_pie(look, plot, font, placed(plot_area, room, scene), is_exact)
        elif plot.kind == "radar":
            draw_radar(look, plot_area, plot, font, placed(plot_area, room, scene))
    if flat := [plot for plot in plots if not plot.is_round and plot.kind != "radar"]:
        Cartesian(look, chart, flat, font, date1904).draw(room)
    if legend:
        legend.draw()
    if caption:
        scene.rect(box.inset(-2, -1), **look.shape(child(title, "spPr")))
        caption.draw(scene, box)


def _title(look: Look, chart: xml.Element, plots: Sequence[Plot], font: Font) -> Caption | None:
    """A chart of one named series takes that name, unless its title was removed."""
    title, everyone = child(chart, "title"), [series for plot in plots for series in plot.series]
    only = text_of(everyone[0].element) if len(everyone) == 1 else ""
    if title is None and (flag(chart, "autoTitleDeleted") or not only):
        return None
    is_sized = font.size != look.plain_font.size
    font = look.font(title, font._replace(size=font.size * 1.2 if is_sized else 18, bold=True))
    return Caption.of(text_of(title) or only or "Chart Title", font, look.scene.width * 0.85)
