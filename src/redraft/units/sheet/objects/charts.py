"""Charts on sheets. Their markup is that of ooxml/charts; here they get their cells."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.ooxml.charts import edit, read
from redraft.ooxml.charts.build import build_chart
from redraft.ooxml.charts.model import Chart, Series
from redraft.units.sheet.edits import formats, guards
from redraft.units.sheet.features import Feature
from redraft.units.sheet.markup import child_in_order, dump
from redraft.units.sheet.objects.common import detach, sheet_of, stated
from redraft.units.sheet.shown import display_text
from redraft.units.sheet.sources import source_cells

_SCALING_ORDER = ("logBase", "orientation", "max", "min", "extLst")


def build(chart: Chart, lines: Sequence[str], secondary: Sequence[str], colors: Sequence[str]) -> xml.Element:
    """`lines` and `secondary` name series. Those on the secondary axis of a column or area chart are lines too."""
    for series in _named(chart.series, secondary):
        series.secondary = True
    for series in _named(chart.series, lines or (secondary if chart.kind in ("column", "area") else ())):
        series.kind = "line"
    for series, color in zip(chart.series, _listed(colors), strict=False):
        series.color = "#" + formats.color(color)["rgb"][2:]
    if chart.kind == "pie" and len(chart.series) > 1:
        hint = 'Name the labels and one column of numbers, such as "A3:A9,G3:G9".'
        raise guards.invalid(f"A pie shows one series, and the cells hold {len(chart.series)}.", hint)
    if chart.legend == "auto":
        chart.legend = "right" if chart.kind in ("pie", "doughnut") else "bottom" if len(chart.series) > 1 else None
    if chart.title is None and len(chart.series) == 1:
        chart.title = chart.series[0].label or None
    root = build_chart(chart, framed=True)
    _drop_caches(root)
    _state_formats(root, chart.series)
    # Dates stay one category each, in the order of their rows, as they are drawn for review.
    for automatic in root.iterfind(".//{*}catAx/{*}auto"):
        automatic.set("val", "0")
    return root


def change(chart: Feature, make_change: Callable[[xml.Element], None], *, data: bool = False) -> None:
    """`data` says that the change is to the series, which a pivot chart takes from its pivot table."""
    guards.check_unprotected(sheet_of(chart), "objects")
    element = chart.element()
    if chart.kind != "chart" or (data and element.find("{*}pivotSource") is not None):
        noun = "a pivot chart" if chart.kind == "chart" else "of a newer kind, such as a waterfall or a treemap"
        raise RedraftError("unsupported", f"That chart is {noun}.", "Change its cells, or add another chart.")
    before = set(map(dump, element.iter("{*}numRef", "{*}strRef")))
    make_change(element)
    _drop_caches(element, before)
    chart.update(element)


def set_axis_range(root: xml.Element, minimum: float | None, maximum: float | None) -> None:
    plots = read.plots(root)
    if (axis := read.axes(root, plots[0])[1] if plots else None) is None:
        raise guards.invalid("This kind of chart has no axes.", "Use a column, bar, line, area or scatter chart.")
    limits = {"min": minimum, "max": maximum}
    given = [guards.number(limit, name, -1e300, 1e300) for name, limit in limits.items() if limit is not None]
    if given != sorted(set(given)):
        raise guards.invalid("The minimum is not below the maximum.", "Swap them.")
    scaling = child_in_order(axis, "scaling", ("axId", "scaling", "delete", "axPos"))
    for name, limit in limits.items():
        child_in_order(scaling, name, _SCALING_ORDER).set("val", str(limit))
        if limit is None:
            detach(child_in_order(scaling, name, _SCALING_ORDER))


def add_series(root: xml.Element, added: Sequence[Series]) -> None:
    """Those that are there stay exactly as they are."""
    present, old = read.read_chart(root).series, list(map(deepcopy, read.series_elements(root)))
    for series in added:
        series.categories = series.categories or (present[-1].categories if present else None)
    edit.set_series(root, [*present, *added])
    for element, original in zip(read.series_elements(root), old, strict=False):
        element[:] = list(original)


def remove_series(root: xml.Element, index: int) -> None:
    if len(present := read.series_elements(root)) == 1:
        raise guards.invalid("A chart needs at least one series.", "Delete the chart instead.")
    detach(present[index])
    edit.drop_empty_plots(root)


def series_index(chart: Feature, series: int | str) -> int:
    names = [str(each.get("name", "")).casefold() for each in describe_series(chart)]
    if not isinstance(series, str):
        return guards.whole_number(series, "The series", 1, len(names)) - 1
    if series.casefold() not in names:
        raise RedraftError("not-found", f"The chart has no series {series!r}.", "chart.series() lists them.")
    return names.index(series.casefold())


def describe_chart(chart: Feature) -> dict[str, Any]:
    root = chart.element()
    if chart.kind != "chart":
        kinds = dict.fromkeys(series.get("layoutId", "") for series in root.iter("{*}series"))
        return stated({"kind": "+".join(kinds), "title": read.title_text(root.find("{*}chart"))})
    found = read.read_chart(root)
    facts = {name: getattr(found, name) or None for name in ("kind", "title", "stacked", "legend", "data_labels")}
    facts |= {"category_title": found.category_title, "value_title": found.value_title}
    for name, limit in (("minimum", "min"), ("maximum", "max")):
        axis = read.axes(root, plots[0])[1] if (plots := read.plots(root)) else None
        facts[name] = None if axis is None else read.as_number(read.setting(axis.find("{*}scaling"), limit))
    return stated({**facts, "series": [_describe(chart, series) for series in found.series]})


def describe_series(chart: Feature) -> list[dict[str, Any]]:
    return list(describe_chart(chart).get("series", ()))


def _describe(chart: Feature, series: Series) -> dict[str, Any]:
    sheet = sheet_of(chart)
    cells = source_cells(sheet, series.name.reference, with_hidden=True) if series.name.reference else None
    facts = {
        "name": series.label if cells is None else " ".join(display_text(sheet.book, cell) for cell in cells),
        "values": series.values.reference or list(series.values.values),
        "categories": series.categories and (series.categories.reference or list(series.categories.values)),
        "kind": series.kind,
        "secondary": series.secondary or None,
        "color": series.color,
    }
    return stated(facts)


def _drop_caches(root: xml.Element, kept: set[bytes] | None = None) -> None:
    """Those of references that only Excel can follow, such as to another workbook, are real and stay."""
    for source in list(root.iter("{*}numRef", "{*}strRef")):
        is_placeholder = source.find(".//{*}pt") is None or kept is None
        if is_placeholder and dump(source) not in (kept or ()):
            del source[1:]


def _state_formats(root: xml.Element, series: Sequence[Series]) -> None:
    """Excel takes an axis' format from the cells, but LibreOffice shows dates as numbers unless it is told."""
    for element, each in reversed(list(zip(read.series_elements(root), series, strict=True))):
        axes = read.axes(root, next(element.iterancestors()))
        for axis, data in zip(axes, (each.categories, each.values), strict=True):
            for format in () if axis is None or data is None else axis.iterfind("{*}numFmt[@sourceLinked='1']"):
                format.set("formatCode", data.number_format if data else "General")


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _named(series: Sequence[Series], names: Sequence[str]) -> list[Series]:
    known = {each.label.casefold(): each for each in series}
    if missing := [name for name in _listed(names) if str(name).casefold() not in known]:
        hint = f"The series are: {', '.join(each.label or '(unnamed)' for each in series)}."
        raise RedraftError("not-found", f"There is no series {missing[0]!r}.", hint)
    return [known[str(name).casefold()] for name in _listed(names)]
