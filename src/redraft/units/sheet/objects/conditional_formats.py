"""Conditional formats. A new rule comes after the others, so where two set the same property the older one wins."""

import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from lxml import etree

from redraft.ooxml import xml
from redraft.units.sheet.book import Book
from redraft.units.sheet.colors import Colors
from redraft.units.sheet.edits import formats, guards
from redraft.units.sheet.export.styles import write_font
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area, cell_name
from redraft.units.sheet.formula.references import shift_text
from redraft.units.sheet.markup import MAIN, X14, is_true, make
from redraft.units.sheet.objects import conditions
from redraft.units.sheet.objects.common import FORMAT_KINDS, XM, add, cells_text, stated, take_off
from redraft.units.sheet.objects.conditions import OPERATORS, RANKS, SIGNS
from redraft.units.sheet.styles import read_properties
from redraft.units.sheet.worksheet import Worksheet

ICON_SETS = """
3Arrows 3ArrowsGray 3Flags 3TrafficLights1 3TrafficLights2 3Signs 3Symbols 3Symbols2 4Arrows 4ArrowsGray 4RedToBlack
4Rating 4TrafficLights 5Arrows 5ArrowsGray 5Rating 5Quarters
""".split()  # noqa: SIM905

# Condition -> the rule's type, its operator, and the formula that Excel keeps beside them.
_ON_TEXT = {
    "contains": ("containsText", "containsText", "NOT(ISERROR(SEARCH({text},{cell})))"),
    "not contains": ("notContainsText", "notContains", "ISERROR(SEARCH({text},{cell}))"),
    "begins with": ("beginsWith", "beginsWith", "LEFT({cell},LEN({text}))={text}"),
    "ends with": ("endsWith", "endsWith", "RIGHT({cell},LEN({text}))={text}"),
}
_PLAIN = {
    "blank": ("containsBlanks", "LEN(TRIM({cell}))=0"),
    "not blank": ("notContainsBlanks", "LEN(TRIM({cell}))>0"),
    "error": ("containsErrors", "ISERROR({cell})"),
    "not error": ("notContainsErrors", "NOT(ISERROR({cell}))"),
    "duplicate": ("duplicateValues", ""),
    "unique": ("uniqueValues", ""),
    "below average": ("aboveAverage", ""),
    "above average": ("aboveAverage", ""),
}
_CONDITIONS = (*OPERATORS, *_ON_TEXT, *_PLAIN, *RANKS, "or a formula that starts with =")
_WORDS = {facts[0]: word for word, facts in {**_ON_TEXT, **_PLAIN}.items()}
_WORDS |= {"colorScale": "color scale", "dataBar": "data bars", "iconSet": "icon set"}
_RULE_ID = "{B025F937-C7B1-47D3-B67F-A62EFF666E3E}"
_WARNING_LOOK = {"color": "#9C0006", "fill": "#FFC7CE"}


def add_rule(
    sheet: Worksheet, area: Area, condition: str, values: Sequence[object], look: Mapping[str, Any], stop: bool
) -> None:
    """`look` has options of `set_style`. With none, the cells turn red, as they do in Excel."""
    attributes, formulas = _condition(sheet, area, condition, values)
    style = sheet.book.styles.add_differential(_differential(stated(look) or _WARNING_LOOK))
    holder, rule = _new_rule(sheet, area, **attributes, dxfId=style, stopIfTrue=bool(stop) or None)
    for formula in formulas:
        add(rule, "formula", formula)
    sheet.add_feature("conditionalFormatting", holder)


def add_color_scale(sheet: Worksheet, area: Area, colors: Sequence[str], points: Sequence[object] | None) -> None:
    if not isinstance(colors, list | tuple) or len(colors) not in (2, 3) or len(points or colors) != len(colors):
        raise guards.invalid("A scale has two or three colours.", "List them from low to high, with a point for each.")
    holder, rule = _new_rule(sheet, area, type="colorScale")
    scale = add(rule, "colorScale")
    usual = [("min", None), *[("percentile", "50")] * (len(colors) - 2), ("max", None)]
    for point, (type, value) in zip(points or [None] * len(colors), usual, strict=True):
        add(scale, "cfvo", **({"type": type, "val": value} if point is None else _point(sheet, area, point)))
    for color in colors:
        add(scale, "color", **formats.color(color))
    sheet.add_feature("conditionalFormatting", holder)


def add_data_bars(sheet: Worksheet, area: Area, color: str, limits: Sequence[object], show_values: bool) -> None:
    """The second rule is what makes Excel draw bars in proportion, from zero, with negative ones in red."""
    holder, rule = _new_rule(sheet, area, type="dataBar")
    bar, id = add(rule, "dataBar", showValue=None if show_values else False), f"{{{uuid.uuid4()}}}".upper()
    twin = etree.Element(f"{{{X14}}}conditionalFormatting", nsmap={"x14": X14, "xm": XM})
    twin_bar = add(add(twin, "cfRule", type="dataBar", id=id), "dataBar", minLength=0, maxLength=100, gradient=False)
    for limit, end in zip(limits, ("min", "max"), strict=True):
        point = {"type": end} if limit is None else _point(sheet, area, limit)
        add(bar, "cfvo", **point)
        twin_point = add(twin_bar, "cfvo", type=f"auto{end.title()}" if limit is None else point["type"])
        if limit is not None:
            etree.SubElement(twin_point, f"{{{XM}}}f").text = point["val"]
    add(bar, "color", **formats.color(color))
    add(twin_bar, "negativeFillColor", rgb="FFFF0000")
    add(twin_bar, "axisColor", rgb="FF000000")
    etree.SubElement(twin, f"{{{XM}}}sqref").text = str(area)
    extension = etree.SubElement(add(rule, "extLst"), f"{{{MAIN}}}ext", {"uri": _RULE_ID}, {"x14": X14})
    etree.SubElement(extension, f"{{{X14}}}id").text = id
    sheet.add_feature("conditionalFormatting", holder)
    sheet.add_feature("x14:conditionalFormatting", twin)


def add_icon_set(
    sheet: Worksheet, area: Area, icons: str, thresholds: Sequence[object] | None, reverse: bool, show_values: bool
) -> None:
    count = int(guards.choice(icons, "icons", ICON_SETS)[0])
    if thresholds is not None and (not isinstance(thresholds, list | tuple) or len(thresholds) != count - 1):
        raise guards.invalid(f"{icons} takes {count - 1} thresholds.", "List where each icon but the first begins.")
    holder, rule = _new_rule(sheet, area, type="iconSet")
    icon_set = add(rule, "iconSet", iconSet=icons, showValue=None if show_values else False, reverse=reverse or None)
    for point in ["0%", *(thresholds or (f"{round(100 * step / count)}%" for step in range(1, count)))]:
        add(icon_set, "cfvo", **_point(sheet, area, point))
    sheet.add_feature("conditionalFormatting", holder)


def clear_rules(sheet: Worksheet, area: Area) -> None:
    guards.check_allowed(sheet, "formatCells")
    take_off(sheet, FORMAT_KINDS, area)


def describe_all(features: Iterable[Feature]) -> list[dict[str, Any]]:
    return sorted((rule for each in features for rule in describe_rules(each)), key=lambda rule: rule["priority"])


def describe_rules(feature: Feature) -> Iterator[dict[str, Any]]:
    """The twin of a data bar has no priority, and is no rule of its own."""
    book = feature.owner.book
    for rule in feature.element().iterfind("{*}cfRule[@priority]"):
        own, index = rule.find("{*}dxf"), rule.get("dxfId")
        look = own if index is None else book.styles.differential(int(index))
        facts = {"range": cells_text(feature), **_describe_condition(book, rule), **_describe_look(book, look)}
        yield stated(
            facts | {"stop": is_true(rule.get("stopIfTrue")) or None, "priority": int(rule.get("priority", 0))}
        )


def _new_rule(sheet: Worksheet, area: Area, **attributes: object) -> tuple[xml.Element, xml.Element]:
    guards.check_allowed(sheet, "formatCells")
    holders = (each.shown for kind in FORMAT_KINDS for each in sheet.features(kind) if each.shown is not None)
    last = max((int(rule.get("priority", 0)) for holder in holders for rule in holder.iter("{*}cfRule")), default=0)
    holder = make("conditionalFormatting", sqref=area)
    return holder, add(holder, "cfRule", **attributes, priority=last + 1)


def _condition(
    sheet: Worksheet, area: Area, condition: str, values: Sequence[object]
) -> tuple[dict[str, Any], list[str]]:
    cell = cell_name(area.top, area.left)
    if isinstance(condition, str) and condition.startswith("=") and condition.strip("= "):
        conditions.check_count(condition, values, 0)
        return {"type": "expression"}, [conditions.operand(sheet, area, condition)]
    word = conditions.condition_word(condition, _CONDITIONS)
    if word in RANKS:
        flags = {"percent": "percent" in word or None, "bottom": word.startswith("bottom") or None}
        return {"type": "top10", **flags, "rank": conditions.rank_count(word, values)}, []
    conditions.check_count(word, values, 0 if word in _PLAIN else 2 if "between" in word else 1)
    if word in OPERATORS:
        return {"type": "cellIs", "operator": OPERATORS[word]}, [conditions.operand(sheet, area, v) for v in values]
    if word in _ON_TEXT:
        type, operator, formula = _ON_TEXT[word]
        text = guards.label(values[0], "The text")
        return {"type": type, "operator": operator, "text": text}, [
            formula.format(cell=cell, text=conditions.quote(text))
        ]
    type, formula = _PLAIN[word]
    below = {"aboveAverage": False} if word == "below average" else {}
    return {"type": type, **below}, [formula.format(cell=cell)] if formula else []


def _point(sheet: Worksheet, area: Area, value: object) -> dict[str, str]:
    """A number, a date, a formula, or a share of the way from the least to the greatest, such as `30%`."""
    if isinstance(value, str) and not value.startswith("="):
        if not (value.endswith("%") and value[:-1].isdecimal() and int(value[:-1]) <= 100):
            raise guards.invalid(f"The point is {value!r}.", 'Give a number, a share such as "30%", or a formula.')
        return {"type": "percent", "val": value[:-1]}
    text = conditions.operand(sheet, area, value)
    if shift_text(text, 1, 1) != text:
        raise guards.invalid(f"Excel allows no relative reference in {value}.", "Write it like =$B$2.")
    return {"type": "formula" if isinstance(value, str) else "num", "val": text}


def _differential(look: Mapping[str, Any]) -> xml.Element:
    changes, element = formats.style_changes(look), make("dxf")
    font = add(element, "font")
    write_font(font, changes)
    for name, tag in (("strike", "strike"), ("italic", "i"), ("bold", "b")):
        if changes.get(name) is False:
            font.insert(0, add(font, tag, val=False))
    if not len(font):
        element.remove(font)
    if code := changes.get("number_format"):
        add(element, "numFmt", numFmtId=0, formatCode=code)
    if fill := changes.get("fill"):
        add(add(add(element, "fill"), "patternFill"), "bgColor", **fill)
    return element


def _describe_condition(book: Book, rule: xml.Element) -> dict[str, Any]:
    type = rule.get("type", "")
    values = [conditions.operand_value(each.text or "") for each in rule.iterchildren("{*}formula", "{*}f")]
    match type:
        case "expression":
            return {"condition": str(values[0]) if values else ""}
        case "cellIs":
            return {"condition": SIGNS.get(rule.get("operator", "")), "values": values}
        case "top10":
            end = "bottom" if is_true(rule.get("bottom")) else "top"
            return {"condition": end + " percent" * is_true(rule.get("percent")), "values": [int(rule.get("rank", 10))]}
        case "aboveAverage" if not is_true(rule.get("aboveAverage", "1")):
            return {"condition": "below average"}
        case "timePeriod":
            return {"condition": "date in", "values": [rule.get("timePeriod")]}
    colors = Colors(book.theme(), book.styles.indexed_colors) if type in ("colorScale", "dataBar") else None
    icons = rule.find("{*}iconSet")
    points = [(each.get("type"), each.get("val") or each.findtext("{*}f")) for each in rule.iterfind("{*}*/{*}cfvo")]
    is_usual = all(kind in ("min", "max", "percentile", "autoMin", "autoMax") for kind, _ in points)
    marks = [f"{text}%" if kind == "percent" else text and conditions.operand_value(text) for kind, text in points]
    return {
        "condition": _WORDS.get(type, type),
        "values": [text] if (text := rule.get("text")) else None if is_usual else marks[icons is not None :],
        "colors": colors and [colors.of(color) for color in rule.iterfind("{*}*/{*}color")],
        "icons": None if icons is None else icons.get("iconSet", "3TrafficLights1"),
    }


def _describe_look(book: Book, look: xml.Element | None) -> dict[str, Any]:
    style = {name: value for part in (() if look is None else look) for name, value in read_properties(part).items()}
    # A rule's solid fill is its pattern's background.
    if fill := style.get("fill_background"):
        style["fill"] = fill
    return formats.describe_style(book, style)
