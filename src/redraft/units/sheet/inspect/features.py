"""One line about each thing on a sheet that is not a cell."""

from collections.abc import Iterable, Iterator
from typing import Any

from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import column_name, quote_sheet
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.inspect.columns import shortened
from redraft.units.sheet.worksheet import Worksheet

Entry = dict[str, Any]


def names(book: Book) -> Iterator[Entry]:
    for owner in (book, *book.sheets()):
        prefix = f"{quote_sheet(owner.name)}!" if isinstance(owner, Worksheet) else ""
        for element in (feature.element() for feature in owner.features("definedName")):
            if not element.get("name", "").startswith("_xl") and element.get("hidden") not in ("1", "true"):
                yield {"name": prefix + element.get("name", ""), "refers_to": _formula(element.text)}


def tables(sheet: Worksheet) -> Iterator[Entry]:
    for table in (feature.element() for feature in sheet.features("table")):
        columns = [column.get("name") for column in table.iterfind("{*}tableColumns/{*}tableColumn")]
        has_totals = table.get("totalsRowCount", "0") != "0"
        yield {"name": table.get("displayName"), "range": table.get("ref"), "totals": has_totals, "columns": columns}


def pivot_tables(sheet: Worksheet) -> Iterator[Entry]:
    for feature in sheet.features("pivotTable"):
        values = [field.get("name") for field in feature.element().iterfind("{*}dataFields/{*}dataField")]
        yield {"name": feature.element().get("name"), "range": _cells(feature), "values": values}


def drawings(sheet: Worksheet) -> tuple[list[Entry], list[Entry]]:
    """The charts, and the other drawings."""
    from redraft.units.sheet.layout.anchors import drawings as placed
    from redraft.units.sheet.layout.geometry import Geometry

    geometry, charts, others = Geometry(sheet), list[Entry](), list[Entry]()
    for drawing in placed(geometry):
        entry = {"name": drawing.name, "range": str(geometry.area_under(drawing.box)) if sheet.is_grid else None}
        if drawing.kind == "chart":
            charts += ({**entry, **_chart(chart.element())} for chart in drawing.charts())
        else:
            others.append({**entry, "type": drawing.kind, "text": _text(drawing.content)})
    return charts, others


def rules(sheet: Worksheet) -> Iterator[Entry]:
    for feature in (*sheet.features("conditionalFormatting"), *sheet.features("x14:conditionalFormatting")):
        for rule in feature.element().iterfind("{*}cfRule[@priority]"):
            yield {"range": _cells(feature), **_condition(rule)}


def validations(sheet: Worksheet) -> Iterator[Entry]:
    for feature in (*sheet.features("dataValidation"), *sheet.features("x14:dataValidation")):
        yield {"range": _cells(feature), **_condition(feature.element())}


def links(sheet: Worksheet) -> Iterator[Entry]:
    for feature in sheet.features("hyperlink"):
        targets = [*(link.target for link in feature.links.values()), feature.element().get("location")]
        yield {"range": _cells(feature), "target": "#".join(filter(None, targets))}


def sparklines(sheet: Worksheet) -> Iterator[Entry]:
    for feature in sheet.features("sparklineGroup"):
        yield {"range": _cells(feature), "type": feature.element().get("type", "line")}


def hidden_lines(sheet: Worksheet) -> Iterator[str]:
    for lines, axis, name in ((sheet.row_formats, sheet.rows, str), (sheet.column_formats, sheet.columns, column_name)):
        spans: list[tuple[int, int]] = []
        for first, last, format in lines.runs(axis):
            if format.get("hidden"):
                spans.append((spans.pop()[0] if spans and spans[-1][1] + 1 == first else first, last))
        yield from (f"{name(first)}:{name(last)}" for first, last in spans)


def _chart(root: xml.Element) -> Entry:
    plots = root.iterfind(".//{*}plotArea/{*}*")
    types = [name.removesuffix("Chart") for plot in plots if (name := xml.local_name(plot)).endswith("Chart")]
    types += (series.get("layoutId", "") for series in root.iterfind(".//{*}series"))
    if root.find(".//{*}barDir[@val='col']") is not None:
        types = [name.replace("bar", "column") for name in types]
    title = root.find("{*}chart/{*}title")
    sources = dict.fromkeys(source.text for source in root.iter("{*}f"))
    return {"type": "+".join(dict.fromkeys(types)), "title": _text(title), "data": list(sources)[:12]}


def _condition(rule: xml.Element) -> Entry:
    formulas = (
        "".join(each.itertext()) for each in rule if xml.local_name(each) in ("f", "formula", "formula1", "formula2")
    )
    return {
        "type": rule.get("type", "any"),
        "operator": rule.get("operator"),
        "formulas": list(map(_formula, formulas)),
    }


def _formula(stored: str | None) -> str:
    return shortened(to_typed(stored or ""), 200)


def _text(element: xml.Element | None) -> str | None:
    runs: Iterable[xml.Element] = () if element is None else element.iter("{*}t", "{*}v")
    return shortened(" ".join(run.text or "" for run in runs), 200) or None


def _cells(feature: Feature) -> str:
    return shortened(" ".join(map(str, feature.areas())), 120)
