"""Filters, of a sheet or of a table. Excel does not apply one on opening a file, so the rows are hidden here."""

import operator
import re
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.dates import from_serial
from redraft.units.sheet.edits import guards
from redraft.units.sheet.edits.names import find_name
from redraft.units.sheet.edits.values import to_value
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area, column_name
from redraft.units.sheet.markup import child_in_order, is_true, make, set_attribute
from redraft.units.sheet.number_format import is_date_format
from redraft.units.sheet.objects import conditions
from redraft.units.sheet.objects.common import absolute, add, detach, sheet_of
from redraft.units.sheet.objects.conditions import OPERATORS, RANKS, SIGNS
from redraft.units.sheet.shown import display_text, is_number, number_format
from redraft.units.sheet.table_columns import TABLE_ORDER, column_names, data_rows, table_name
from redraft.units.sheet.worksheet import Worksheet

Test = Callable[[Cell], bool]

DATABASE = "_xlnm._FilterDatabase"
_PATTERNS = {"contains": "*{}*", "not contains": "*{}*", "begins with": "{}*", "ends with": "*{}"}
_AVERAGES = {"above average": "aboveAverage", "below average": "belowAverage"}
_CONDITIONS = (*OPERATORS, "in", "not in", *_PATTERNS, "blank", "not blank", *RANKS, *_AVERAGES)
_SPANS = {"between": (">=", "<="), "not between": ("<", ">")}
_COMPARISONS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")


def shows_date(book: Book, cell: Cell) -> bool:
    return is_number(cell.value) and is_date_format(number_format(book, cell))


def all_filters(sheet: Worksheet) -> list[Feature]:
    tables = [table for table in sheet.features("table") if _filter_in(table.shown) is not None]
    return [*sheet.features("autoFilter"), *tables]


def add_filter(sheet: Worksheet, area: Area) -> Feature:
    """The feature that filters `area`: the table that it is in, or the sheet's one filter, which moves there."""
    guards.check_allowed(sheet, "autoFilter")
    if table := next((table for table in sheet.features("table") if table.areas()[0].overlap(area)), None):
        if _filter_in(element := table.element()) is None:
            if data_rows(table).top == table.areas()[0].top:
                raise guards.invalid(f"The table {table_name(table)} has no header row.", "Hide its rows instead.")
            cells = table.areas()[0]._replace(bottom=data_rows(table).bottom)
            child_in_order(element, "autoFilter", TABLE_ORDER).set("ref", str(cells))
            table.update(element)
        return table
    for old in sheet.features("autoFilter"):
        if (known := old.areas()[0])[:2] == area[:2] and known.right == area.right:
            if area.bottom > known.bottom:
                _place(old, area)
            return old
        remove_filter(old)
    _place(feature := sheet.add_feature("autoFilter", make("autoFilter", ref=area)), area)
    return feature


def set_criteria(feature: Feature, position: int, condition: str, values: Sequence[object]) -> int:
    """Replaces those of one column, and returns how many rows show. The book must be settled."""
    sheet, element = sheet_of(feature), feature.element()
    filter, index = _filter_in(element), position - feature.areas()[0].left
    assert filter is not None
    for old in filter.findall(f"{{*}}filterColumn[@colId='{index}']"):
        filter.remove(old)
    earlier = [each for each in filter.iterfind("{*}filterColumn") if int(each.get("colId", 0)) < index]
    filter.insert(len(earlier), column := add(filter, "filterColumn", colId=index))
    cells = [row[0] for row in sheet.block(_rows(feature)._replace(left=position, right=position))]
    _write_criteria(sheet.book, column, conditions.condition_word(condition, _CONDITIONS), values, cells)
    shown = _apply(feature, element)
    _mark_filtered(feature, True)
    return shown


def reapply(feature: Feature) -> int:
    guards.check_allowed(sheet_of(feature), "autoFilter")
    return _apply(feature, feature.element())


def clear_criteria(feature: Feature) -> None:
    element = feature.element()
    if criteria := _criteria(element):
        guards.check_allowed(sheet_of(feature), "autoFilter")
        for column in criteria:
            detach(column)
        _apply(feature, element)
        _mark_filtered(feature, False)


def remove_filter(feature: Feature) -> None:
    sheet = sheet_of(feature)
    guards.check_allowed(sheet, "sheet")
    clear_criteria(feature)
    if feature.kind != "table":
        feature.delete()
        if name := find_name(sheet, DATABASE):
            name.delete()
    elif (filter := _filter_in(element := feature.element())) is not None:
        element.remove(filter)
        feature.update(element)


def describe_filter(feature: Feature) -> dict[str, Any]:
    table = {"table": table_name(feature)} if feature.kind == "table" else {}
    return {"range": str(feature.areas()[0]), **table, "criteria": describe_criteria(feature)}


def describe_criteria(feature: Feature) -> dict[str, str]:
    """Column -> words. A table's columns go by their names, and others by their letters."""
    names, left = column_names(feature.shown), feature.areas()[0].left
    found = {int(column.get("colId", 0)): _words(column[0]) for column in _criteria(feature.shown)}
    return {names[at] if at < len(names) else column_name(left + at): words for at, words in found.items()}


def _filter_in(element: xml.Element | None) -> xml.Element | None:
    return None if element is None else next(element.iter("{*}autoFilter"), None)


def _criteria(element: xml.Element | None) -> list[xml.Element]:
    return [] if element is None else [column for column in element.iter("{*}filterColumn") if len(column)]


def _rows(feature: Feature) -> Area:
    """A sheet's filter takes in appended rows; one that is only on a header takes in all the rows under it."""
    if feature.kind == "table":
        return data_rows(feature)
    sheet, area = sheet_of(feature), feature.areas()[0]
    last = sheet.last_row()
    bottom, ids = min(area.bottom, last), sheet.columns.ids(area.left, area.right)
    while bottom < last:
        row = sheet.rows.id_at(bottom + 1)
        is_own = area.height == 1 or sheet.book.editor.get(sheet.appended_collection, row)
        if not is_own or all(sheet.cell_by_id(row, id).is_blank for id in ids):
            break
        bottom += 1
    return area._replace(top=area.top + 1, bottom=max(bottom, area.top + 1))


def _place(feature: Feature, area: Area) -> None:
    sheet, element = sheet_of(feature), feature.element()
    element.set("ref", str(area))
    feature.update(element)
    name = make("definedName", name=DATABASE, hidden=True)
    name.text = absolute(sheet, area)
    if old := find_name(sheet, DATABASE):
        old.update(name)
    else:
        sheet.add_feature("definedName", name)


def _mark_filtered(feature: Feature, is_filtered: bool) -> None:
    if feature.kind != "table":
        sheet = sheet_of(feature)
        properties = next((each.element() for each in sheet.features("sheetPr")), make("sheetPr"))
        set_attribute(properties, "filterMode", is_filtered or None)
        sheet.put_setting("sheetPr", properties if len(properties) or properties.attrib else None)


def _apply(feature: Feature, element: xml.Element) -> int:
    sheet, rows = sheet_of(feature), _rows(feature)
    shown, block = [True] * rows.height, sheet.block(rows) if _criteria(element) else []
    for column in _criteria(element):
        cells = [row[int(column.get("colId", 0))] for row in block]
        passes = _test(sheet.book, column[0], cells)
        shown = [is_shown and passes(cell) for is_shown, cell in zip(shown, cells, strict=True)]
    feature.update(element)
    if feature.kind != "table" and rows.bottom > (area := feature.areas()[0]).bottom:
        _place(feature, area._replace(bottom=rows.bottom))
    for id, is_shown in zip(sheet.rows.ids(rows.top, rows.bottom), shown, strict=False):
        if bool(sheet.row_formats.get(id).get("hidden")) == is_shown:
            sheet.row_formats.update([id], hidden=not is_shown)
    return sum(shown)


def _write_criteria(
    book: Book, column: xml.Element, condition: str, values: Sequence[object], cells: Sequence[Cell]
) -> None:
    def text(value: object) -> str:
        if isinstance(value, str):
            return guards.label(value, "The text")
        return str(to_value(value, book.date1904)[0]).upper()

    if condition in ("in", "not in", "=", "blank"):
        listed = [each for value in values for each in (value if isinstance(value, list | tuple) else [value])]
        if not listed and condition != "blank":
            conditions.check_count(condition, listed, 1)
        _write_list(book, column, listed or [None], cells, condition == "not in")
    elif condition in RANKS:
        top, percent = condition.startswith("top") and None, "percent" in condition or None
        add(column, "top10", top=top, percent=percent, val=conditions.rank_count(condition, values))
    elif condition in _AVERAGES:
        conditions.check_count(condition, values, 0)
        add(column, "dynamicFilter", type=_AVERAGES[condition])
    else:
        conditions.check_count(condition, values, 2 if condition in _SPANS else 0 if condition == "not blank" else 1)
        signs = _SPANS.get(condition) or (condition if condition in OPERATORS else "<>" if "not" in condition else "=",)
        holder = add(column, "customFilters", **{"and": condition == "between" or None})
        for sign, value in zip(signs, values or [" "], strict=True):
            literal = text(value) if sign in _COMPARISONS else re.sub(r"[~*?]", r"~\g<0>", text(value))
            add(holder, "customFilter", operator=OPERATORS[sign], val=_PATTERNS.get(condition, "{}").format(literal))


def _write_list(book: Book, column: xml.Element, values: list[object], cells: Sequence[Cell], others: bool) -> None:
    """The file lists what cells show, and dates by their parts."""
    wanted = [to_value(value, book.date1904)[0] for value in values]
    texts = {value.casefold() for value in wanted if isinstance(value, str)} | ({""} if None in wanted else set())
    kept: dict[str | float, None] = {}
    for cell in {(cell.value, cell.style): cell for cell in cells}.values():
        shown = display_text(book, cell).strip()
        if (cell.value in wanted or shown.casefold() in texts) != others:
            kept[cell.value if is_number(cell.value) and shows_date(book, cell) else shown] = None
    if not kept:
        kept = dict.fromkeys(str(value or "") for value in ([] if others else wanted))
    holder = add(column, "filters", blank="" in kept or None)
    for text in (text for text in kept if text and isinstance(text, str)):
        add(holder, "filter", val=guards.label(text.replace("\r", ""), "The text", 32_767))
    for serial in (serial for serial in kept if not isinstance(serial, str)):
        if moment := from_serial(serial, book.date1904):
            parts = dict(zip(_DATE_PARTS[: 6 if serial % 1 else 3], moment.timetuple(), strict=False))
            add(holder, "dateGroupItem", **parts, dateTimeGrouping=list(parts)[-1])


def _test(book: Book, criteria: xml.Element, cells: Sequence[Cell]) -> Test:
    """Also stores the threshold of a rank or an average, as Excel does."""
    name, numbers = xml.local_name(criteria), [cell.value for cell in cells if is_number(cell.value)]
    if name == "filters":
        return _list_test(book, criteria)
    if name == "customFilters":
        tests, join = [_custom_test(book, each) for each in criteria], all if is_true(criteria.get("and")) else any
        return lambda cell: join(test(cell) for test in tests)
    if name == "top10":
        is_top, count = is_true(criteria.get("top", "1")), float(criteria.get("val", 10))
        count = len(numbers) * count / 100 if is_true(criteria.get("percent")) else count
        limit = (sorted(numbers, reverse=is_top)[: max(int(count), 1)] or [0])[-1]
        set_attribute(criteria, "filterVal", limit)
        return _number_test(">=" if is_top else "<=", limit)
    if criteria.get("type") in _AVERAGES.values():
        set_attribute(criteria, "val", mean := fmean(numbers or [0]))
        return _number_test(">" if criteria.get("type") == "aboveAverage" else "<", mean)
    message = f"A column is filtered by {_words(criteria)}, which only Excel can apply."
    raise RedraftError("unsupported", message, "Call sheet.clear_filters() first.")


def _list_test(book: Book, criteria: xml.Element) -> Test:
    texts = {each.get("val", "").strip().casefold() for each in criteria.iterfind("{*}filter")}
    texts |= {""} if is_true(criteria.get("blank")) else set()
    dates = {_date_parts(each) for each in criteria.iterfind("{*}dateGroupItem")}
    known: dict[tuple[object, ...], bool] = {}

    def test(cell: Cell) -> bool:
        if (key := (cell.value, cell.style)) not in known:
            moment = from_serial(cell.value, book.date1904) if dates and is_number(cell.value) else None
            is_listed = moment is not None and any(moment.timetuple()[: len(parts)] == parts for parts in dates)
            known[key] = is_listed or display_text(book, cell).strip().casefold() in texts
        return known[key]

    return test


def _date_parts(item: xml.Element) -> tuple[int, ...]:
    return tuple(int(item.get(part, 0)) for part in _DATE_PARTS if part in item.attrib)


def _custom_test(book: Book, criterion: xml.Element) -> Test:
    sign, text = SIGNS.get(criterion.get("operator", "equal"), "="), criterion.get("val", "")
    value = conditions.operand_value(text) if re.fullmatch(r"[-+\d.eE]+", text) else text
    if isinstance(value, int | float):
        return _number_test(sign, value)
    if compare := _COMPARISONS.get(sign):
        return lambda cell: isinstance(cell.value, str) and compare(cell.value.casefold(), text.casefold())
    wild = {"*": ".*", "?": "."}
    pieces = (wild.get(piece) or re.escape(piece[-1]) for piece in re.findall(r"(?s)~.|.", text.strip()))
    pattern = re.compile("".join(pieces), re.IGNORECASE | re.DOTALL)
    return lambda cell: bool(pattern.fullmatch(display_text(book, cell).strip())) == (sign == "=")


def _number_test(sign: str, limit: float) -> Test:
    if compare := _COMPARISONS.get(sign):
        return lambda cell: is_number(cell.value) and compare(cell.value, limit)
    return lambda cell: (is_number(cell.value) and cell.value == limit) == (sign == "=")


def _words(criteria: xml.Element) -> str:
    match xml.local_name(criteria):
        case "filters":
            listed = [each.get("val") or "-".join(f"{part:02}" for part in _date_parts(each)) for each in criteria]
            return "in " + ", ".join(listed + ["(blank)"] * is_true(criteria.get("blank")))
        case "customFilters":
            parts = (f"{SIGNS.get(each.get('operator', 'equal'))} {each.get('val', '')}" for each in criteria)
            return (" and " if is_true(criteria.get("and")) else " or ").join(parts).replace("<>  ", "not blank")
        case "top10":
            end = "top" if is_true(criteria.get("top", "1")) else "bottom"
            return f"{end} {criteria.get('val')}{' percent' * is_true(criteria.get('percent'))}"
        case "dynamicFilter":
            return re.sub("(?<=[a-z])(?=[A-Z])", " ", criteria.get("type", "")).lower()
        case name:
            return name.removesuffix("Filter")
