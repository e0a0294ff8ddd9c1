"""Makes pivot tables, in tabular form, and reads them back."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.edits import guards
from redraft.units.sheet.edits.values import to_value
from redraft.units.sheet.features import Feature, Link
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.markup import is_true, link_attribute, make
from redraft.units.sheet.objects import pivot_items, pivot_refresh, pivot_sources, tables
from redraft.units.sheet.objects.common import add, data_area, numbered, sheet_of, stated
from redraft.units.sheet.objects.filters import shows_date
from redraft.units.sheet.objects.pivot_lines import FUNCTIONS, VALUES
from redraft.units.sheet.objects.pivot_refresh import Report, Source, axis_fields
from redraft.units.sheet.objects.pivot_sources import CACHE
from redraft.units.sheet.scope import address
from redraft.units.sheet.shown import display_text, is_number
from redraft.units.sheet.table_columns import data_rows, table_at, table_name
from redraft.units.sheet.text import decode_text, encode_attribute
from redraft.units.sheet.worksheet import Worksheet
lazy from redraft.units.sheet.layout.autofit import fit_column_widths

_VERSIONS = {"createdVersion": 6, "minRefreshableVersion": 3}
_KEPT_FORMATS = {f"apply{what}Formats": False for what in ("Number", "Border", "Font", "Pattern", "Alignment")}
_BUTTON_WIDTH = 3
_TITLES = {"countNums": "Count", "stdDev": "StdDev", "stdDevp": "StdDevp"}


class Plan(NamedTuple):
    """Fields go by their headers. `values` are (field, function or None); `filters` keep some items, or all."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[tuple[str, str | None]]
    filters: Mapping[str, object]
    name: str | None
    style: str | None

    @classmethod
    def of(cls, rows: Any, columns: Any, values: Any, filters: Any, name: str | None, style: str | None) -> Plan:
        """From the Facade's arguments, where a single field needs no list."""
        pairs = list(values.items()) if isinstance(values, Mapping) else _listed(values)
        pairs = [(each, None) if isinstance(each, str) else each for each in pairs]
        if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
            raise guards.invalid(f"values is {values!r}.", 'Give headers, or a dict such as {"Amount": "sum"}.')
        kept = filters if isinstance(filters, Mapping) else dict.fromkeys(_listed(filters))
        return cls(_listed(rows), _listed(columns), pairs, kept, name, style)


def add_pivot_table(sheet: Worksheet, at: Area, data: Worksheet, area: Area, plan: Plan) -> Feature:
    """The book must be settled."""
    guards.check_allowed(sheet, "sheet")
    cache, area = _new_cache(data, area)
    builder = _Builder(sheet, Source(cache, data, area), plan)
    top = at.top + (len(plan.filters) + 1 if plan.filters else 0)
    report = Report(sheet, builder.definition(top, at.left), builder.source)
    right = max(report.area.right, at.left + 1, at.left + len(plan.rows) + len(builder.across) - 1)
    pivot_refresh.check_room(sheet, report.area._replace(top=at.top, right=right), None)
    for (row, column), cell in builder.captions(at.top, top, at.left).items():
        if row < top or report.area.holds(row, column):
            sheet.put_cells(sheet.rows.id_at(row), {sheet.columns.id_at(column): cell})
    report.write(None)
    _fit_columns(sheet, report.area)
    link = {"cache": Link.of_kind(CACHE, sheet.book.add_feature(CACHE, cache).part)}
    sheet.book.add_feature("pivotCache", make("pivotCache", cacheId=0, **{link_attribute(False): "cache"}), link)
    return sheet.add_feature("pivotTable", report.root, link)


def refresh(pivot: Feature) -> str | None:
    """Returns what kept it from being worked out, if anything did. Excel then does so on opening the file."""
    if (cache := pivot_sources.cache_of(pivot)) is None:
        raise RedraftError("not-found", "The pivot table has lost its source.", "Delete it, and add another.")
    if (obstacle := pivot_refresh.obstacle(cache)) is None:
        pivot_refresh.refresh(cache)
    elif pivot_sources.source_cells(cache):
        element = cache.element()
        element.set("refreshOnLoad", "1")
        cache.update(element)
    return obstacle


def delete(pivot: Feature) -> None:
    sheet = sheet_of(pivot)
    guards.check_allowed(sheet, "sheet")
    for row, column, _ in [cell for area in _areas(pivot) for cell in sheet.cells(area, results=False)]:
        sheet.put_cells(sheet.rows.id_at(row), {sheet.columns.id_at(column): None})
    pivot.delete()
    pivot_sources.drop_unused(sheet.book)


def covered_area(pivot: Feature) -> Area:
    return around_all(_areas(pivot))


def describe_pivot(pivot: Feature) -> dict[str, Any]:
    root, cache = pivot.element(), pivot_sources.cache_of(pivot)
    fields = [] if cache is None or cache.shown is None else cache.shown.findall("{*}cacheFields/{*}cacheField")
    names = {index: decode_text(field.get("name", "")) for index, field in enumerate(fields)}
    rows, columns = ([names.get(at) for at in axis_fields(root, axis) if at != VALUES] for axis in ("row", "col"))
    values = [[names.get(int(each.get("fld", 0))), each.get("subtotal", "sum")] for each in root.iter("{*}dataField")]
    pages = {int(page.get("fld", 0)): page.get("item") for page in root.iter("{*}pageField")}
    settings = root.findall("{*}pivotFields/{*}pivotField")
    filters = {names[at]: _chosen(settings[at], fields[at], item) for at, item in pages.items() if at in names}
    facts = {"name": root.get("name"), "range": str(pivot.areas()[0]), "source": cache and _source_text(cache)}
    return stated({**facts, "rows": rows, "columns": columns, "values": values, "filters": filters})


def _areas(pivot: Feature) -> list[Area]:
    """The table, and the filters above it."""
    area, location = pivot.areas()[0], pivot.element().find("{*}location")
    down, across = (0 if location is None else int(location.get(name, 0)) for name in ("rowPageCount", "colPageCount"))
    pages = Area(max(area.top - down - 1, 1), area.left, area.top - 2, area.left + 3 * across - 2)
    return [area, pages] if down and pages.height > 0 else [area]


def _listed(fields: Any) -> list[Any]:
    return list(fields) if isinstance(fields, list | tuple) else [] if fields is None else [fields]


def _source_text(cache: Feature) -> str:
    if (source := pivot_sources.source_in(cache.shown)) is None:
        return "outside the workbook's cells"
    found = pivot_sources.source_cells(cache)
    return source.get("name") or (address(*found) if found else "#REF!")


def _chosen(setting: xml.Element, field: xml.Element, only: str | None) -> list[str] | None:
    items, shared = setting.findall("{*}items/{*}item[@x]"), field.findall("{*}sharedItems/*")
    kept = [item for at, item in enumerate(items) if (str(at) == only if only else not is_true(item.get("h")))]
    found = [decode_text(shared[at].get("v", "")) for item in kept if (at := int(item.get("x", 0))) < len(shared)]
    return found if only or len(kept) < len(items) else None


def _fit_columns(sheet: Worksheet, area: Area) -> None:
    """Widens the columns that are too narrow for it."""
    for column, width in fit_column_widths(sheet.book, sheet, range(area.left, area.right + 1)).items():
        format = sheet.column_formats.get(id := sheet.columns.id_at(column))
        if width + _BUTTON_WIDTH > format.get("size", sheet.default_column_width()):
            sheet.column_formats.update([id], size=round(width + _BUTTON_WIDTH, 2), custom=True)


def _new_cache(sheet: Worksheet, area: Area) -> tuple[xml.Element, Area]:
    root = make(CACHE, saveData=False, refreshOnLoad=True, refreshedVersion=6, **_VERSIONS)
    holder, area = add(root, "cacheSource", type="worksheet"), data_area(sheet, area)
    table = table_at(sheet, area.top, area.left)
    if table and area == table.areas()[0]._replace(bottom=data_rows(table).bottom):
        add(holder, "worksheetSource", name=table_name(table))
    else:
        add(holder, "worksheetSource", ref=area, sheet=sheet.name)
    names = [display_text(sheet.book, cell) for cell in sheet.block(area._replace(bottom=area.top))[0]]
    if area.height < 2 or not all(names) or len({name.casefold() for name in names}) < len(names):
        message = f"{address(sheet, area)} needs a different header over each column, and data under them."
        raise guards.invalid(message, "Start the range at the header row.")
    listing = add(root, "cacheFields", count=len(names))
    for name in names:
        add(add(listing, "cacheField", name=encode_attribute(name), numFmtId=0), "sharedItems")
    return root, area


class _Builder:
    def __init__(self, sheet: Worksheet, source: Source, plan: Plan) -> None:
        self._sheet, self.source, self._plan = sheet, source, plan
        self._names = [decode_text(field.get("name", "")) for field in source.fields]
        self._down, self.across = ([self._field(name) for name in names] for names in (plan.rows, plan.columns))
        self._pages = {self._field(name): wanted for name, wanted in plan.filters.items()}
        self._values = [self._value(self._field(name), function) for name, function in plan.values]
        placed = [*self._down, *self.across, *self._pages]
        if len(set(placed)) < len(placed) or len({each[2] for each in self._values}) < len(self._values):
            raise guards.invalid("A field is given twice.", "Use each once among rows, columns and filters.")
        if not self._values or not self._down:
            raise guards.invalid("A pivot table needs rows and values.", 'Try rows=["Region"], values=["Amount"].')
        self.across += [VALUES] * (len(self._values) > 1)
        self._has_caption_row = bool(plan.columns)
        self._page_labels: dict[int, Cell] = {}

    def definition(self, top: int, left: int) -> xml.Element:
        plan, taken = self._plan, [each.attribute("name") for each in self._sheet.book.all_features("pivotTable")]
        name = numbered("PivotTable", taken) if plan.name is None else guards.label(plan.name, "The name")
        if name.casefold() in map(str.casefold, taken):
            raise RedraftError("already-exists", f"A pivot table is named {name!r} already.", "Choose another name.")
        root = make("pivotTableDefinition", name=name, cacheId=0, **_KEPT_FORMATS, applyWidthHeightFormats=True)
        root.attrib.update(make("flags", dataCaption="Values", updatedVersion=6, **_VERSIONS).attrib)
        root.attrib.update({"useAutoFormatting": "1", "itemPrintTitles": "1", "compact": "0", "compactData": "0"})
        header = {
            "firstHeaderRow": int(self.across != [VALUES]),
            "firstDataRow": 1 + len(self.across) * self._has_caption_row,
        }
        pages = {"rowPageCount": len(self._pages), "colPageCount": 1} if self._pages else {}
        add(root, "location", ref=Area(top, left, top, left), **header, firstDataCol=len(self._down), **pages)
        fields = add(root, "pivotFields", count=len(self._names))
        chosen = {index: self._add_field(fields, index) for index in range(len(self._names))}
        for axis, indexes in (("rowFields", self._down), ("colFields", self.across)):
            listing = add(root, axis, count=len(indexes))
            for index in indexes:
                add(listing, "field", x=index)
        listing = add(root, "pageFields", count=len(self._pages))
        for index in self._pages:
            add(listing, "pageField", fld=index, item=chosen[index], hier=-1)
        listing = add(root, "dataFields", count=len(self._values))
        for index, function, title in self._values:
            code = None if function.startswith("count") else self.source.number_format(index)
            subtotal = None if function == "sum" else function
            add(listing, "dataField", name=encode_attribute(title), fld=index, subtotal=subtotal, formatCode=code)
        for empty in root.findall("*[@count='0']"):
            root.remove(empty)
        style = tables.style_name(self._sheet.book, plan.style, "PivotStyle")
        add(root, "pivotTableStyleInfo", name=style, showRowHeaders=True, showColHeaders=True, showLastColumn=True)
        return root

    def captions(self, first: int, top: int, left: int) -> dict[tuple[int, int], Cell]:
        """The cells that do not depend on the data."""
        bottom, right = top + len(self.across) * self._has_caption_row, left + len(self._down)
        texts = {(bottom, column): self._names[index] for column, index in enumerate(self._down, left)}
        if len(self._values) == 1:
            texts[top, left if self.across else right] = self._values[0][2]
        for column, index in enumerate(self.across if self._has_caption_row else (), right):
            texts[top, column] = "Values" if index == VALUES else self._names[index]
        texts |= {(row, left): self._names[index] for row, index in enumerate(self._pages, first)}
        cells = {(row, left + 1): self._page_labels[index] for row, index in enumerate(self._pages, first)}
        return cells | {place: Cell(text) for place, text in texts.items()}

    def _add_field(self, fields: xml.Element, index: int) -> int | None:
        """Returns the one item that a filter keeps, if it keeps one."""
        axes = {"axisRow": self._down, "axisCol": self.across, "axisPage": self._pages}
        axis = next((name for name, indexes in axes.items() if index in indexes), None)
        is_summed = any(index == each[0] for each in self._values) or None
        field = add(fields, "pivotField", axis=axis, dataField=is_summed, compact=False, outline=False, showAll=False)
        if axis is None:
            return None
        field.set("sortType", "ascending")
        if code := self.source.number_format(index):
            field.set("formatCode", code)
        values, listing = self.source.items(index), add(field, "items")
        kept = self._kept(index, values) if axis == "axisPage" else []
        for at in range(len(values)):
            add(listing, "item", h=(len(kept) > 1 and at not in kept) or None, x=at)
        add(listing, "item", t="default")
        if len(kept) > 1:
            field.set("multipleItemSelectionAllowed", "1")
        label = "(All)" if not kept else values[kept[0]] if len(kept) == 1 else "(Multiple Items)"
        self._page_labels[index] = Cell(label, self._sheet.book.styles.changed(0, {"number_format": code}))
        return kept[0] if len(kept) == 1 else None

    def _kept(self, index: int, values: Sequence[Any]) -> list[int]:
        wanted, keys = self._pages[index], list(map(pivot_items.item_key, values))
        kept = []
        for each in wanted if isinstance(wanted, list | tuple) else [] if wanted is None else [wanted]:
            if (key := pivot_items.item_key(to_value(each, self._sheet.book.date1904)[0])) not in keys:
                raise RedraftError(
                    "not-found", f"No row has {each!r} under {self._names[index]!r}.", "Check the value."
                )
            kept.append(keys.index(key))
        return sorted(set(kept))

    def _field(self, name: str) -> int:
        if str(name).casefold() not in (folded := [each.casefold() for each in self._names]):
            raise RedraftError("not-found", f"The source has no column {name!r}.", f"It has {', '.join(self._names)}.")
        return folded.index(str(name).casefold())

    def _value(self, index: int, function: str | None) -> tuple[int, str, str]:
        """Numbers are summed and the rest counted, unless `function` says otherwise."""
        if function is None:
            first = next((cell for cell in self.source.cells(index) if is_number(cell.value)), None)
            function = "sum" if first and not shows_date(self._sheet.book, first) else "count"
        guards.choice(function, "The function", FUNCTIONS)
        title = f"{_TITLES.get(function, function.title())} of {self._names[index]}"
        # Excel refuses a value field that is named like a column.
        return index, function, title + " " * (title.casefold() in map(str.casefold, self._names))
