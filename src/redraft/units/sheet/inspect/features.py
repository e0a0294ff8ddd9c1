"""One line about each thing on a sheet that is not a cell."""

from collections.abc import Iterable, Iterator
from typing import Any

from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import column_name, quote_sheet
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.inspect.columns import shortened
from redraft.units.sheet.objects.charts import describe_chart
from redraft.units.sheet.objects.common import FORMAT_KINDS, VALIDATION_KINDS
from redraft.units.sheet.objects.conditional_formats import describe_all
from redraft.units.sheet.objects.links import describe_link
from redraft.units.sheet.objects.pivots import describe_pivot
from redraft.units.sheet.objects.tables import describe_table
from redraft.units.sheet.objects.validations import describe_validation
from redraft.units.sheet.worksheet import Worksheet
lazy from redraft.units.sheet.layout.anchors import drawings as placed
lazy from redraft.units.sheet.layout.geometry import Geometry

Entry = dict[str, Any]


def names(book: Book) -> Iterator[Entry]:
    for owner in (book, *book.sheets()):
        prefix = f"{quote_sheet(owner.name)}!" if isinstance(owner, Worksheet) else ""
        for element in (feature.element() for feature in owner.features("definedName")):
            if not element.get("name", "").startswith("_xl") and element.get("hidden") not in ("1", "true"):
                yield {"name": prefix + element.get("name", ""), "refers_to": _formula(element.text)}


def tables(sheet: Worksheet) -> Iterator[Entry]:
    return map(describe_table, sheet.features("table"))


def pivot_tables(sheet: Worksheet) -> Iterator[Entry]:
    return map(describe_pivot, sheet.features("pivotTable"))


def drawings(sheet: Worksheet) -> tuple[list[Entry], list[Entry]]:
    """The charts, and the other drawings."""
    geometry, charts, others = Geometry(sheet), list[Entry](), list[Entry]()
    for drawing in placed(geometry):
        entry = {"name": drawing.name, "range": str(geometry.area_under(drawing.box)) if sheet.is_grid else None}
        if drawing.kind == "chart":
            charts += ({**entry, **_chart(chart)} for chart in drawing.charts())
        else:
            others.append({**entry, "type": drawing.kind, "text": _text(drawing.content)})
    return charts, others


def rules(sheet: Worksheet) -> Iterator[Entry]:
    return map(_brief, describe_all(each for kind in FORMAT_KINDS for each in sheet.features(kind)))


def validations(sheet: Worksheet) -> Iterator[Entry]:
    return (_brief(describe_validation(each)) for kind in VALIDATION_KINDS for each in sheet.features(kind))


def links(sheet: Worksheet) -> Iterator[Entry]:
    return map(describe_link, sheet.features("hyperlink"))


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


def _chart(chart: Feature) -> Entry:
    facts = describe_chart(chart)
    series = [
        {name: value for name, value in each.items() if not isinstance(value, list)} for each in facts.get("series", ())
    ]
    return {"kind": facts.get("kind"), "title": facts.get("title"), "series": series[:12]}


def _brief(entry: Entry) -> Entry:
    return {name: shortened(value, 200) if isinstance(value, str) else value for name, value in entry.items()}


def _formula(stored: str | None) -> str:
    return shortened(to_typed(stored or ""), 200)


def _text(element: xml.Element | None) -> str | None:
    runs: Iterable[xml.Element] = () if element is None else element.iter("{*}t", "{*}v")
    return shortened(" ".join(run.text or "" for run in runs), 200) or None


def _cells(feature: Feature) -> str:
    return shortened(" ".join(map(str, feature.areas())), 120)
