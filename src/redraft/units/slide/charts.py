"""A slide's charts. Edits are kept as properties (`_chart/title`) that merge, and are applied to the part on demand."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec

from redraft.core.errors import RedraftError
from redraft.ooxml import fragments, xml
from redraft.ooxml.charts import edit
from redraft.ooxml.charts.build import build_chart
from redraft.ooxml.charts.markup import is_number
from redraft.ooxml.charts.model import CONTENT_TYPE, Chart, Data, Series
from redraft.ooxml.charts.read import read_chart
from redraft.ooxml.namespaces import fragment
from redraft.units.slide import chart_workbook
from redraft.units.slide.deck import CONTENT, Deck
from redraft.units.slide.flat import Props, under
from redraft.units.slide.links import Link, store_blob, store_link, tokens_in

_WORKBOOK_ID = "rIdData"
_SOURCES = ("package", "oleObject")
_EDITS = ("data", "title", "legend", "data_labels", "category_title", "value_title")
_DAYS = re.compile(r"[dy]", re.IGNORECASE)

ChartData = list[Any]
"""[the categories, [name, values] for each series, the categories' number format]. A list merges as a whole."""


def has_part(deck: Deck, props: Props) -> bool:
    return any(map(deck.link, tokens_in(props.get(CONTENT, ""))))


def chart_link(deck: Deck, props: Props) -> Link:
    link = next(filter(None, map(deck.link, tokens_in(props.get(CONTENT, "")))), None)
    if link is None or not link.blob:
        raise RedraftError(
            "not-found", "The chart's part is missing from the file.", "Delete the chart and add another."
        )
    return link


def chart_root(deck: Deck, props: Props) -> xml.Element:
    """The chart as it is now."""
    root = xml.parse(deck.blob(chart_link(deck, props).blob), "a chart")
    edits = {key.partition("/")[2]: value for key, value in under(props, "_chart/").items()}
    # What the part says already is left alone. A title that is not written may still show, as a series' name.
    held = _settings(root) if edits else {}
    edits = {name: value for name, value in edits.items() if value != held[name] or (name, value) == ("title", "")}
    if data := edits.get("data"):
        formats = [series.values.number_format for series in read_chart(root).series]
        edit.set_series(root, series_of(data, formats))
    if "title" in edits:
        edit.set_title(root, edits["title"])
    if "legend" in edits:
        edit.set_legend(root, edits["legend"] or None)
    if "data_labels" in edits:
        edit.set_data_labels(root, edits["data_labels"])
    if "category_title" in edits or "value_title" in edits:
        edit.set_axis_titles(root, edits.get("category_title"), edits.get("value_title"))
    return root


def data_of(root: xml.Element) -> ChartData | None:
    """None where one table of series cannot hold it."""
    chart = read_chart(root)
    across = [series.categories for series in chart.series if series.categories] or [Data([])]
    is_ragged = chart.kind == "scatter" and any(each.values != across[0].values for each in across)
    if is_ragged or chart.kind == "bubble" or len(root.findall(".//{*}ser[1]/{*}cat//{*}lvl")) > 1:
        return None
    columns = [[series.label, list(series.values.values)] for series in chart.series]
    return [list(across[0].values), columns, across[0].number_format]


def series_of(data: ChartData, formats: Sequence[str] = ()) -> list[Series]:
    """With references into the workbook that `chart_workbook` makes of the same data."""
    categories, columns, category_format = data
    across = Data(categories, chart_workbook.reference(1, 2, len(categories)), category_format)
    formats = [*formats, *[formats[-1] if formats else "General"] * len(columns)]
    return [
        Series(
            name=Data([name], chart_workbook.reference(column, 1, 1)),
            values=Data(values, chart_workbook.reference(column, 2, len(values)), format),
            categories=across,
        )
        for column, ((name, values), format) in enumerate(zip(columns, formats, strict=False), 2)
    ]


def new_chart(deck: Deck, chart: Chart, data: ChartData) -> str:
    """Stores a chart with its workbook, and returns the token."""
    link = Link(deck.link_type("chart"), target="ppt/charts/chart{}.xml", content_type=CONTENT_TYPE)
    return _stored(deck, link, build_chart(chart, deck.origin.strict), data)


def baked(deck: Deck, props: Props) -> Props:
    """A chart's properties, with its edits made into a part of their own."""
    if not (edits := under(props, "_chart/")):
        return props
    link = chart_link(deck, props)
    data = props.get("_chart/data")
    is_new_data = data and data != data_of(xml.parse(deck.blob(link.blob)))
    token = _stored(deck, link, chart_root(deck, props), data if is_new_data else None)
    kept = {key: value for key, value in props.items() if key not in edits}
    return kept | {CONTENT: props[CONTENT].replace(link.token, token)}


def describe(deck: Deck, props: Props) -> dict[str, Any]:
    chart = read_chart(chart_root(deck, props))
    categories = next((series.categories for series in chart.series if series.categories), Data([]))
    shown: list[Any] = list(categories.values)
    if _DAYS.search(categories.number_format):
        shown = [chart_workbook.day(value) for value in shown]
    return {
        "kind": chart.kind,
        "title": chart.title,
        "categories": shown,
        "series": [{"name": each.label, "values": list(each.values.values)} for each in chart.series],
        "legend": chart.legend,
        "data_labels": chart.data_labels,
        "category_title": chart.category_title,
        "value_title": chart.value_title,
    }


def source_of(deck: Deck, link: Link) -> Link | None:
    """The workbook behind a chart."""
    return next((each for each in map(deck.link, link.inner.values()) if each and each.kind in _SOURCES), None)


def _stored(deck: Deck, link: Link, root: xml.Element, data: ChartData | None) -> str:
    inner = link.inner
    if data:
        workbook = Link(
            deck.link_type("package"),
            target="ppt/embeddings/Microsoft_Excel_Worksheet{}.xlsx",
            blob=store_blob(deck.editor, chart_workbook.build(*data)),
            content_type=chart_workbook.CONTENT_TYPE,
        )
        old = source_of(deck, link)
        inner = {id: token for id, token in inner.items() if not old or token != old.token}
        inner[_WORKBOOK_ID] = store_link(deck.editor, workbook)
        for stale in root.findall("{*}externalData"):
            root.remove(stale)
        markup = fragments.element("c:externalData", {"r:id": _WORKBOOK_ID}, '<c:autoUpdate val="0"/>')
        later = (
            at for at, child in enumerate(root) if xml.local_name(child) in ("printSettings", "userShapes", "extLst")
        )
        root.insert(next(later, len(root)), fragment(markup, root)[0])
    blob = store_blob(deck.editor, xml.serialize(root))
    return store_link(deck.editor, msgspec.structs.replace(link, blob=blob, inner=inner))


def is_same_chart(base: Deck, old: Props, file: Deck, new: Props) -> bool:
    """Whether two charts differ only in how their XML is spelled."""

    def content(deck: Deck, props: Props) -> Any:
        link = chart_link(deck, props)
        elements = xml.parse(deck.blob(link.blob)).iter("{*}*")
        inner = sorted(each.blob for each in map(deck.link, link.inner.values()) if each)
        return inner, [(each.tag, sorted(each.items()), (each.text or "").strip()) for each in elements]

    return has_part(base, old) and has_part(file, new) and content(base, old) == content(file, new)


def edits_between(base: Deck, old: Props, file: Deck, new: Props, only: Sequence[str] = _EDITS) -> Props:
    """The edits that would make one chart say what another does."""
    if not (has_part(base, old) and has_part(file, new)):
        return {}
    before, after = _settings(chart_root(base, old)), _settings(chart_root(file, new))
    return {
        f"_chart/{name}": after[name]
        for name in only
        if after[name] is not None and not _is_same(before[name], after[name])
    }


def _settings(root: xml.Element) -> dict[str, Any]:
    chart = read_chart(root)
    texts = {name: getattr(chart, name) or "" for name in ("title", "legend", "category_title", "value_title")}
    return {**texts, "data": data_of(root), "data_labels": chart.data_labels}


def _is_same(one: Any, other: Any) -> bool:
    """Programs save numbers to 15 digits, and categories as text, perhaps formatted."""
    if not (isinstance(one, list) and isinstance(other, list)):
        return bool(one == other)

    def texts(values: Sequence[Any]) -> list[str]:
        return [f"{value:.12g}" if is_number(value) else value or "" for value in values]

    is_formatted = one[2] != "General" and len(one[0]) == len(other[0]) and not any(map(is_number, other[0]))
    before, after = ([(name, texts(values)) for name, values in side[1]] for side in (one, other))
    return before == after and (is_formatted or texts(one[0]) == texts(other[0]))
