"""Works a pivot table out again from its source, and writes its cells.

The cache's records are not kept: the file asks Excel to rebuild them on opening. Captions that do not depend on the
data, such as the names of fields, stay as they are.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, count, product

from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.units.sheet.cells import Cell, Error, Value
from redraft.units.sheet.edits import guards
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area, parse_area
from redraft.units.sheet.markup import child_in_order, dump, is_true, link_attribute, set_attribute
from redraft.units.sheet.objects import pivot_items
from redraft.units.sheet.objects.common import add, sheet_of
from redraft.units.sheet.objects.filters import shows_date
from redraft.units.sheet.objects.pivot_items import item_key, sort_key
from redraft.units.sheet.objects.pivot_lines import VALUES, Level, Line, Path, axis_lines, repeated, summarize
from redraft.units.sheet.objects.pivot_sources import pivots_on, source_cells
from redraft.units.sheet.scope import within
from redraft.units.sheet.shown import display_text, is_number
from redraft.units.sheet.styles import Style
from redraft.units.sheet.text import decode_text
from redraft.units.sheet.worksheet import Worksheet

ORDER = """
location pivotFields rowFields rowItems colFields colItems pageFields dataFields formats conditionalFormats
chartFormats pivotHierarchies pivotTableStyleInfo filters rowHierarchiesUsage colHierarchiesUsage extLst
""".split()  # noqa: SIM905

_BEYOND_US = {
    "{*}filters/{*}filter": "a label, value or date filter",
    "{*}dataFields/{*}dataField[@showDataAs]": "values shown as shares or differences",
    "{*}pivotFields/{*}pivotField/{*}autoSortScope": "a sort by value",
    "{*}pivotFields/{*}pivotField[@axis][@insertBlankRow='1']": "blank rows",
    "{*}pivotFields/{*}pivotField[@axis]/{*}items/{*}item[@sd='0']": "collapsed items",
    "{*}pivotFields/{*}pivotField[@axis]/{*}items/{*}item[@f='1']": "calculated items",
}


class Source:
    """A cache's fields, each with the cells of its column."""

    def __init__(self, root: xml.Element, sheet: Worksheet, area: Area) -> None:
        self.book, self.fields = sheet.book, root.findall("{*}cacheFields/{*}cacheField")
        guards.check_size(area := within(area, sheet.used_area()))
        header, *rows = sheet.block(area)
        self.count = len(rows)
        columns = zip(header, *rows, strict=True)
        self._columns = {display_text(self.book, column[0]).casefold(): column[1:] for column in columns}

    def cells(self, field: int) -> Sequence[Cell]:
        name = decode_text(self.fields[field].get("name", ""))
        if name.casefold() not in self._columns:
            hint = "Give that header back, or delete the pivot table and add another."
            raise RedraftError("not-found", f"The pivot table's source has no column {name!r} any more.", hint)
        return self._columns[name.casefold()]

    def items(self, field: int) -> list[Value]:
        """Those that the cache lists, after adding the new ones."""
        shared, cells = child_in_order(self.fields[field], "sharedItems", ("sharedItems",)), self.cells(field)
        as_dates = all(shows_date(self.book, cell) for cell in cells[:100] if is_number(cell.value))
        distinct = {item_key(cell.value): cell.value for cell in reversed(cells)}
        pivot_items.add_items(shared, sorted(distinct.values(), key=sort_key), as_dates, self.book.date1904)
        return pivot_items.read_items(shared, self.book.date1904)

    def number_format(self, field: int) -> str | None:
        first = next((cell for cell in self.cells(field) if is_number(cell.value)), None)
        return first and self.book.styles.get(first.style).get("number_format")


def obstacle(cache: Feature) -> str | None:
    """What keeps its pivot tables from being worked out here, if anything does."""
    if source_cells(cache) is None:
        return "a source that is not plain cells of this workbook"
    fields = cache.element().findall("{*}cacheFields/{*}cacheField")
    for root in (pivot.element() for pivot in pivots_on(cache)):
        used = [field for field in _used_fields(root) if field != VALUES]
        if any(fields[field].find("{*}fieldGroup") is not None or fields[field].get("formula") for field in used):
            return "grouped or calculated fields"
        if any(item.get("t", "default") != "default" for item in root.iterfind(".//{*}pivotField[@axis]//{*}item")):
            return "custom subtotals"
        if found := next((words for path, words in _BEYOND_US.items() if root.find(path) is not None), None):
            return found
    return None


def refresh(cache: Feature) -> None:
    """Refreshes every pivot table on a cache, as Excel does. The book must be settled."""
    root, found = cache.element(), source_cells(cache)
    assert found is not None
    source = Source(root, *found)
    laid_out = [pivot for pivot in pivots_on(cache) if _used_fields(pivot.element())]
    reports = {pivot: Report(sheet_of(pivot), pivot.element(), source) for pivot in laid_out}
    for pivot, report in reports.items():
        guards.check_allowed(report.sheet, "pivotTables")
        check_room(report.sheet, report.area, pivot)
        if any(
            report.area.overlap(other.area)
            for other in reports.values()
            if other.sheet is report.sheet and other is not report
        ):
            raise guards.invalid(
                f"Two pivot tables would overlap at {report.area}.", "Insert rows or columns between them."
            )
    for pivot, report in reports.items():
        report.write(pivot.areas()[0])
        pivot.update(report.root)
    for name in (link_attribute(False), link_attribute(True), "recordCount"):
        set_attribute(root, name, None)
    root.attrib.update({"saveData": "0", "refreshOnLoad": "1"})
    cache.update(root, {id: link for id, link in cache.links.items() if link.kind != "pivotCacheRecords"})


def check_room(sheet: Worksheet, area: Area, pivot: Feature | None) -> None:
    guards.check_size(area)
    own = pivot.areas()[0] if pivot else None
    others = (each for kind in ("table", "pivotTable") for each in sheet.features(kind) if each is not pivot)
    blocks = [each.areas()[0] for each in others] + [
        each for each in sheet.merged_areas() if not (own and own.covers(each))
    ]
    cells = (Area(row, column, row, column) for row, column, cell in sheet.cells(area) if not cell.is_blank)
    taken = next((block for block in blocks if block.overlap(area)), None)
    if taken := taken or next((cell for cell in cells if not (own and own.covers(cell))), None):
        message = f"The pivot table needs {area} of {sheet.name!r}, and {taken} is in use."
        raise guards.invalid(message, "Move what is there, or put the pivot table on a sheet of its own.")


def axis_fields(root: xml.Element, axis: str) -> list[int]:
    return [int(field.get("x", 0)) for field in root.iterfind(f"{{*}}{axis}Fields/{{*}}field")]


def _used_fields(root: xml.Element) -> list[int]:
    others = (int(each.get("fld", 0)) for each in root.iter("{*}pageField", "{*}dataField"))
    return [*axis_fields(root, "row"), *axis_fields(root, "col"), *others]


class Report:
    """One pivot table's new lines and cells. It brings `root` up to date; only `write` changes the sheet."""

    def __init__(self, sheet: Worksheet, root: xml.Element, source: Source) -> None:
        self.sheet, self.root, self._source = sheet, root, source
        self._fields = root.findall("{*}pivotFields/{*}pivotField")
        self._values = root.findall("{*}dataFields/{*}dataField")
        placed = [*axis_fields(root, "row"), *axis_fields(root, "col")]
        placed += (int(page.get("fld", 0)) for page in root.iter("{*}pageField"))
        self._labels = {field: self._list_items(field) for field in placed if field != VALUES}
        self._levels = [[self._level(field, axis) for field in axis_fields(root, axis)] for axis in ("row", "col")]
        self._records = self._group_records()
        totals = (is_true(root.get(name, "1")) and bool(self._values) for name in ("rowGrandTotals", "colGrandTotals"))
        self._lines = [
            axis_lines(levels, {key[side] for key in self._records}, total)
            for side, (levels, total) in enumerate(zip(self._levels, totals, strict=True))
        ]
        location = child_in_order(root, "location", ORDER)
        top, left, bottom, _ = parse_area(location.get("ref", ""))
        # Excel wrote the caption in its own language.
        caption = len(root.findall("{*}rowItems/{*}i[@t='grand']")) == 1 and sheet.value(bottom, left)
        self._grand_total = caption if isinstance(caption, str) else root.get("grandTotalCaption", "Grand Total")
        self._first = top + int(location.get("firstDataRow", 1)), left + int(location.get("firstDataCol", 1))
        width = len(self._lines[1]) * bool(self._values or self._levels[1])
        self.area = Area(
            top, left, max(self._first[0] + len(self._lines[0]) - 1, top), max(self._first[1] + width - 1, left)
        )
        location.set("ref", str(self.area))
        self._is_reshaped = self._write_lines("row", self._lines[0]) | self._write_lines("col", self._lines[1])

    def write(self, old: Area | None) -> None:
        sheet, (top, left) = self.sheet, self._first
        cells = {**dict(self._row_labels()), **dict(self._column_labels()), **dict(self._numbers())}
        for row, column, _ in sheet.cells(old, results=False) if old else ():
            is_row_label, is_label_row = row >= top and self._levels[0], row >= top - len(self._levels[1])
            if is_row_label or (is_label_row and column >= left):
                cells.setdefault((row, column), Cell())
        rows: dict[int, dict[int, Cell | None]] = defaultdict(dict)
        for (row, column), cell in cells.items():
            kept = cell if self._is_reshaped else cell._replace(style=sheet.cell(row, column).style)
            rows[sheet.rows.id_at(row)][sheet.columns.id_at(column)] = kept
        for id, row_cells in rows.items():
            sheet.put_cells(id, row_cells)

    def _list_items(self, field: int) -> list[Value]:
        """Adds the field's new items, and gives the value of each."""
        values, element = self._source.items(field), self._fields[field]
        listing = child_in_order(element, "items", ("items", "autoSortScope", "extLst"))
        items = [item for item in listing if "x" in item.attrib]
        hides_new = any(is_true(item.get("h")) for item in items) and not is_true(
            element.get("includeNewItemsInFilter")
        )
        for index in sorted(set(range(len(values))) - {int(item.get("x", 0)) for item in items}):
            items.append(add(listing, "item", h=hides_new or None, x=index))
            listing.insert(len(items) - 1, items[-1])
        listing.set("count", str(len(listing)))
        present = {item_key(cell.value) for cell in self._source.cells(field)}
        labels = [values[int(item.get("x", 0))] for item in items]
        for item, value in zip(items, labels, strict=True):
            set_attribute(item, "m", item_key(value) not in present or None)
        return labels

    def _items(self, field: int) -> list[xml.Element]:
        return self._fields[field].findall("{*}items/{*}item[@x]")

    def _level(self, field: int, axis: str) -> Level:
        if field == VALUES:
            outline = axis == "row" and is_true(self.root.get("outlineData"))
            return Level(
                field, range(len(self._values)), outline, outline and is_true(self.root.get("compactData", "1"))
            )
        element, labels = self._fields[field], self._labels[field]
        order = [at for at, item in enumerate(self._items(field)) if not is_true(item.get("h"))]
        if (direction := element.get("sortType", "manual")) != "manual":
            order.sort(key=lambda at: sort_key(labels[at]), reverse=direction == "descending")
        names = ("outline", "compact", "defaultSubtotal", "subtotalTop", "showAll")
        outline, compact, *others = (is_true(element.get(name, "1")) for name in names)
        return Level(field, order, outline and axis == "row", outline and compact, *others)

    def _group_records(self) -> dict[tuple[Path, Path], list[int]]:
        """The source's rows under each pair of a row group and a column group, totals included."""
        chosen = {int(page.get("fld", 0)): page.get("item") for page in self.root.iter("{*}pageField")}
        columns = {}
        for field, labels in self._labels.items():
            shown = [at for at, item in enumerate(self._items(field)) if not is_true(item.get("h"))]
            only = [at for at in range(len(labels)) if str(at) == chosen.get(field)]
            index = {item_key(labels[at]): at for at in only or shown}
            columns[field] = [index.get(item_key(cell.value), -1) for cell in self._source.cells(field)]
        down, across = ([columns[level.field] for level in levels if level.field != VALUES] for levels in self._levels)
        leaves = defaultdict(list)
        for record in range(self._source.count):
            if all(column[record] >= 0 for column in columns.values()):
                leaves[tuple(each[record] for each in down), tuple(each[record] for each in across)].append(record)
        groups: dict[tuple[Path, Path], list[int]] = defaultdict(list)
        for (row, column), records in leaves.items():
            for depths in product(range(len(row) + 1), range(len(column) + 1)):
                groups[row[: depths[0]], column[: depths[1]]] += records
        return groups

    def _write_lines(self, axis: str, lines: list[Line]) -> bool:
        """Whether they differ from those that it had."""
        listing = child_in_order(self.root, f"{axis}Items", ORDER)
        before = dump(listing)
        listing.clear()
        listing.set("count", str(len(lines)))
        for line, shared in zip(lines, repeated(lines), strict=True):
            entry = add(
                listing, "i", t=None if line.type == "data" else line.type, r=shared or None, i=line.value or None
            )
            for item in line.path[shared:]:
                add(entry, "x", v=item or None)
        if not lines:
            self.root.remove(listing)
        return dump(listing) != before

    def _row_labels(self) -> Iterator[tuple[tuple[int, int], Cell]]:
        levels, lines = self._levels[0], self._lines[0]
        columns = [*accumulate((not level.compact for level in levels), initial=self.area.left)]
        for row, line, shared in zip(count(self._first[0]), lines, repeated(lines), strict=False):
            for depth in range(shared, len(line.path)):
                indent = columns[:depth].count(columns[depth])
                look = {"horizontal": "left", "indent": indent} if levels[0].compact else {}
                yield (row, columns[depth]), self._label(levels, line, depth, look)

    def _column_labels(self) -> Iterator[tuple[tuple[int, int], Cell]]:
        levels, lines = self._levels[1], self._lines[1]
        for column, line, shared in zip(count(self._first[1]), lines, repeated(lines), strict=False):
            for depth in range(shared, len(line.path)):
                yield (self._first[0] - len(levels) + depth, column), self._label(levels, line, depth, {})

    def _label(self, levels: list[Level], line: Line, depth: int, look: Style) -> Cell:
        styles, field = self.sheet.book.styles, levels[depth].field
        value_name = decode_text(self._values[line.value].get("name", "")) if self._values else ""
        names_value = any(level.field == VALUES for level in levels[depth:])
        if line.type == "grand":
            text = f"Total {value_name}" if names_value else self._grand_total
            return Cell(text, styles.changed(0, look))
        if field == VALUES:
            return Cell(value_name, styles.changed(0, look))
        value, code = self._labels[field][line.path[depth]], self._formats[field]
        value = self._renamed.get((field, line.path[depth])) or ("(blank)" if value is None else value)
        cell = Cell(value, styles.changed(0, {**look, "number_format": code if is_number(value) else None}))
        if line.type == "data":
            return cell
        return Cell(
            f"{display_text(self.sheet.book, cell)} {value_name if names_value else 'Total'}", styles.changed(0, look)
        )

    @cached_property
    def _formats(self) -> dict[int, str | None]:
        return {field: self._source.number_format(field) for field in self._labels}

    @cached_property
    def _renamed(self) -> dict[tuple[int, int], str]:
        items = ((field, at, item) for field in self._labels for at, item in enumerate(self._items(field)))
        return {(field, at): decode_text(name) for field, at, item in items if (name := item.get("n"))}

    def _numbers(self) -> Iterator[tuple[tuple[int, int], Cell]]:
        styles = self.sheet.book.styles
        codes = (
            each.get("formatCode") or styles.number_formats.get(int(each.get("numFmtId", 0))) for each in self._values
        )
        looks = [styles.changed(0, {"number_format": code}) for code in codes]
        sources = [[cell.value for cell in self._source.cells(int(each.get("fld", 0)))] for each in self._values]
        missing = self.root.get("missingCaption") if is_true(self.root.get("showMissing", "1")) else "0"
        blank = int(missing) if missing and missing.isdecimal() else missing or None
        for row, down in enumerate(self._lines[0] if self._values else (), self._first[0]):
            for column, across in enumerate(self._lines[1] if down.has_numbers else (), self._first[1]):
                at, records = down.value or across.value, self._records.get((down.group, across.group), ())
                value = summarize(self._values[at].get("subtotal", "sum"), [sources[at][record] for record in records])
                if isinstance(value, Error) and is_true(self.root.get("showError")):
                    value = self.root.get("errorCaption") or None
                yield (row, column), Cell(blank if value is None else value, looks[at])
