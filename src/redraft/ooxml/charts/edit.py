"""Changes to a chart part, in place. Each keeps the formatting that it is not about."""

from collections.abc import Callable, Sequence

from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.ooxml.charts import markup, read
from redraft.ooxml.charts.model import LEGEND_POSITIONS, Series, Value
from redraft.ooxml.namespaces import fragment
from redraft.ooxml.xml import Element

_TITLE_SCALE = 1.35
_AFTER_POINTS = ("smooth", "shape", "bubbleSize", "bubble3D", "extLst")
_AFTER_LABELS = ("trendline", "errBars", "cat", "val", "xVal", "yVal", *_AFTER_POINTS)


def set_title(root: Element, text: str | None) -> None:
    chart = _chart(root)
    sizes = (read.as_number(each.get("sz")) for each in root.iterfind("{*}txPr//{*}defRPr"))
    _retitle(chart, text, round((next(sizes, None) or 1000) * _TITLE_SCALE / 100), before=())
    _remove(chart, "autoTitleDeleted")
    chart.insert(1 if text else 0, fragment(markup.flags(autoTitleDeleted=not text), root)[0])


def set_axis_titles(root: Element, category: str | None, value: str | None) -> None:
    """None leaves a title as it is, and empty text removes it."""
    plots = read.plots(root)
    for axis, text in zip(read.axes(root, plots[0]) if plots else (None, None), (category, value), strict=True):
        if axis is None:
            raise RedraftError("invalid-argument", "This kind of chart has no axes.", "Give it a title instead.")
        if text is not None:
            _retitle(axis, text, None, ("axId", "scaling", "delete", "axPos", "majorGridlines", "minorGridlines"))


def set_legend(root: Element, position: str | None) -> None:
    chart = _chart(root)
    if position is None:
        _remove(chart, "legend")
        return
    if position not in LEGEND_POSITIONS:
        hint = f"Use one of: {', '.join(LEGEND_POSITIONS)}, or None for no legend."
        raise RedraftError("invalid-argument", f"A legend cannot go at {position!r}.", hint)
    if (legend := chart.find("{*}legend")) is None:
        (legend,) = fragment(f"<c:legend>{markup.flags(overlay=False)}</c:legend>", root)
        _insert(chart, [legend], ("plotVisOnly", "dispBlanksAs", "extLst"))
    _remove(legend, "legendPos", "layout")
    legend.insert(0, fragment(markup.flags(legendPos=LEGEND_POSITIONS[position]), root)[0])


def set_data_labels(root: Element, shown: bool) -> None:
    for plot in read.plots(root):
        _remove(plot, "dLbls")
        # Charts in three dimensions refuse a label position.
        kind = read.plot_kind(plot)
        markup_text = markup.labels(kind, placed="3D" not in xml.local_name(plot))
        for series in plot.iterfind("{*}ser"):
            _remove(series, "dLbls")
            if shown and kind != "surface":
                _insert(series, fragment(markup_text, root), _AFTER_LABELS)


def set_series(root: Element, wanted: Sequence[Series]) -> None:
    """Gives the chart other data. Series keep their look by position, and extra ones join the last one's plot."""
    present, plots = read.series_elements(root), read.plots(root)
    if not wanted or not plots:
        raise RedraftError("invalid-argument", "A chart needs at least one series.", "Delete the chart instead.")
    plot = next(present[-1].iterancestors()) if present else plots[0]
    used = (read.as_number(read.setting(each, name)) or 0 for each in present for name in ("idx", "order"))
    with_labels = read.read_chart(root).data_labels and "3D" not in xml.local_name(plot)
    for index, series in enumerate(wanted[len(present) :], int(max(used, default=-1)) + 1):
        (added,) = fragment(markup.series(series, read.plot_kind(plot), index, with_labels), root)
        _insert_after(
            plot, added, ("barDir", "grouping", "scatterStyle", "radarStyle", "ofPieType", "varyColors", "ser")
        )
    for element, series in zip(present, wanted, strict=False):
        _refill(element, series)
    for element in present[len(wanted) :]:
        next(element.iterancestors()).remove(element)
    drop_empty_plots(root)


def refresh_caches(root: Element, values_of: Callable[[str], Sequence[Value] | None]) -> bool:
    """Caches what `values_of(reference)` gives, unless that is None. Returns whether anything changed."""
    changed = False
    for source in list(root.iter("{*}numRef", "{*}strRef")):
        cached = read.read_data(source.getparent())
        if cached is None or not cached.reference or (values := values_of(cached.reference)) is None:
            continue
        numeric = xml.local_name(source) == "numRef"
        fresh = markup.cache(list(values), numeric, cached.number_format)
        if fresh != markup.cache(list(cached.values), numeric, cached.number_format):
            tag = "numCache" if numeric else "strCache"
            _remove(source, tag)
            _insert(source, fragment(f"<c:{tag}>{fresh}</c:{tag}>", root), ("extLst",))
            changed = True
    return changed


def _refill(element: Element, series: Series) -> None:
    kind, count = read.plot_kind(next(element.iterancestors())), len(series.values.values)
    _remove(element, "tx", "cat", "val", "xVal", "yVal")
    for name in fragment(markup.data("tx", series.name), element):
        _insert_after(element, name, ("idx", "order"))
    _insert(element, fragment(markup.points(series, kind), element), _AFTER_POINTS)
    colored = {read.as_number(read.setting(point, "idx")): point for point in element.iterfind("{*}dPt")}
    for index, point in colored.items():
        if (index or 0) >= count:
            element.remove(point)
    if kind in markup.ROUND_KINDS and len(colored) > 1:
        slices = "".join(markup.slice_look(index) for index in range(count) if index not in colored)
        _insert(element, fragment(slices, element), ("dLbls", *_AFTER_LABELS))


def drop_empty_plots(root: Element) -> None:
    for plot in read.plots(root):
        if plot.find("{*}ser") is None:
            area, own = next(plot.iterancestors()), read.axes(root, plot)
            area.remove(plot)
            needed = [axis for other in read.plots(root) for axis in read.axes(root, other)]
            for axis in own:
                if axis is not None and axis not in needed:
                    area.remove(axis)


def _retitle(owner: Element, text: str | None, size: float | None, before: Sequence[str]) -> None:
    runs = owner.findall("{*}title/{*}tx/{*}rich/{*}p/{*}r/{*}t")
    if text and "\n" not in text and len(runs) == 1:
        runs[0].text = fragment(f"<a:t>{markup.quoted(text)}</a:t>", owner)[0].text
        return
    old = owner.find("{*}title")
    _remove(owner, "title")
    if not text:
        return
    (new,) = fragment(markup.title(text, size, upright=read.setting(owner, "axPos") in ("l", "r")), owner)
    if old is not None:
        _remove(old, "tx", "txPr")
        old.insert(0, new[0])
    _insert_after(owner, new if old is None else old, before)


def _chart(root: Element) -> Element:
    if (chart := root.find("{*}chart")) is None:
        raise xml.damaged("a chart part holds no chart")
    return chart


def _remove(parent: Element, *names: str) -> None:
    for child in [child for child in parent if xml.local_name(child) in names]:
        parent.remove(child)


def _insert(parent: Element, children: Sequence[Element], followers: Sequence[str]) -> None:
    at = next((index for index, child in enumerate(parent) if xml.local_name(child) in followers), len(parent))
    parent[at:at] = children


def _insert_after(parent: Element, child: Element, leaders: Sequence[str]) -> None:
    parent.insert(max((at + 1 for at, each in enumerate(parent) if xml.local_name(each) in leaders), default=0), child)
