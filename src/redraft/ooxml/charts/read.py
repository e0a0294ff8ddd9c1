"""From a chart part to plain values."""

import math

from redraft.core import limits
from redraft.ooxml.charts.model import LEGEND_POSITIONS, Chart, Data, Series, Value
from redraft.ooxml.xml import Element, local_name


def read_chart(root: Element) -> Chart:
    found = plots(root)
    kind = plot_kind(found[0]) if found else "unknown"
    categories, values = axes(root, found[0]) if found else (None, None)
    grouping = setting(found[0], "grouping") if found else None
    legend = root.find("{*}chart/{*}legend")
    positions = {code: name for name, code in LEGEND_POSITIONS.items()}
    number_format = None if values is None else values.find("{*}numFmt")
    series = [read_series(element, kind, found[0]) for element in series_elements(root)]
    return Chart(
        kind=kind,
        series=series,
        title=title_text(root.find("{*}chart")),
        stacked="percent" if grouping == "percentStacked" else grouping == "stacked",
        legend=None if legend is None else positions.get(setting(legend, "legendPos") or "r", "right"),
        data_labels=any(is_on(labels, "showVal") or is_on(labels, "showPercent") for labels in root.iter("{*}dLbls")),
        category_title=title_text(categories),
        value_title=title_text(values),
        number_format=None if number_format is None else number_format.get("formatCode"),
    )


def plots(root: Element) -> list[Element]:
    """The `barChart`, `lineChart` and so on that a chart combines."""
    return [child for child in root.iterfind("{*}chart/{*}plotArea/*") if local_name(child).endswith("Chart")]


def plot_kind(plot: Element) -> str:
    name = local_name(plot).removesuffix("Chart").removesuffix("3D")
    return "column" if name == "bar" and setting(plot, "barDir") != "bar" else name


def series_elements(root: Element) -> list[Element]:
    """In the order that the legend lists them within each plot, and that the data came in across plots."""
    found = [series for plot in plots(root) for series in plot.iterfind("{*}ser")]
    return sorted(found, key=lambda series: as_number(setting(series, "order")) or 0)


def axes(root: Element, plot: Element) -> tuple[Element | None, Element | None]:
    """A plot's category (or x) axis and its value axis."""
    known = {
        setting(axis, "axId"): axis
        for axis in root.iterfind("{*}chart/{*}plotArea/*")
        if local_name(axis).endswith("Ax")
    }
    found = [known.get(id) for id in _axis_ids(plot)] + [None, None]
    return found[0], found[1]


def setting(parent: Element | None, name: str) -> str | None:
    child = None if parent is None else parent.find(f"{{*}}{name}")
    return None if child is None else child.get("val")


def is_on(parent: Element | None, name: str) -> bool:
    """A flag that is there without a value is on."""
    return (
        parent is not None and parent.find(f"{{*}}{name}") is not None and setting(parent, name) not in ("0", "false")
    )


def title_text(owner: Element | None) -> str | None:
    title = None if owner is None else owner.find("{*}title")
    if title is None:
        return None
    lines = ("".join(text.text or "" for text in line.iter("{*}t")) for line in title.iterfind("{*}tx/{*}rich/{*}p"))
    return "\n".join(lines) or title.findtext(".//{*}v")


def read_series(element: Element, chart_kind: str, first_plot: Element) -> Series:
    plot = next(element.iterancestors())
    color = next(iter(element.xpath("*[local-name()='spPr']//*[local-name()='srgbClr']/@val")), None)
    return Series(
        name=read_data(element.find("{*}tx")) or Data([]),
        values=read_data(_either(element, "val", "yVal")) or Data([]),
        categories=read_data(_either(element, "cat", "xVal")),
        kind=None if plot_kind(plot) == chart_kind else plot_kind(plot),
        secondary=_axis_ids(plot)[:2] != _axis_ids(first_plot)[:2],
        color=color and f"#{color}",
    )


def read_data(holder: Element | None) -> Data | None:
    """Of categories on several levels, the innermost."""
    if holder is None or (source := holder.find("*")) is None:
        return None
    if local_name(source) == "v":
        return Data([source.text or ""])
    is_numeric = local_name(source).startswith("num")
    level = next(source.iter("{*}lvl"), source)
    points: dict[int, Value] = {}
    for point in level.iter("{*}pt"):
        text = point.findtext("{*}v")
        points[int(as_number(point.get("idx")) or 0)] = as_number(text) if is_numeric else text
    declared = as_number(next((each.get("val") for each in source.iter("{*}ptCount")), None)) or 0
    count = min(max(int(declared), max(points, default=-1) + 1), limits.CHART_POINTS)
    number_format = source.findtext(".//{*}formatCode") or "General"
    return Data([points.get(index) for index in range(count)], source.findtext("{*}f"), number_format)


def as_number(text: str | None) -> float | None:
    try:
        number = float((text or "").rstrip("%"))
    except ValueError:
        return None
    return (int(number) if number.is_integer() else number) if math.isfinite(number) else None


def _axis_ids(plot: Element) -> list[str | None]:
    return [each.get("val") for each in plot.iterfind("{*}axId")]


def _either(parent: Element, name: str, other: str) -> Element | None:
    return next(parent.iterchildren(f"{{*}}{name}", f"{{*}}{other}"), None)
