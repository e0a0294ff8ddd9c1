"""Data validation: what Excel lets people type into a cell."""

from collections.abc import Mapping, Sequence
from typing import Any

from redraft.units.sheet.dates import from_serial
from redraft.units.sheet.edits import guards
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area, cell_name
from redraft.units.sheet.markup import is_true, make
from redraft.units.sheet.objects import conditions
from redraft.units.sheet.objects.common import VALIDATION_KINDS, add, cells_text, stated, take_off
from redraft.units.sheet.objects.conditions import OPERATORS, SIGNS
from redraft.units.sheet.text import decode_text, encode_attribute
from redraft.units.sheet.worksheet import Worksheet

TYPES = {"whole": "whole", "decimal": "decimal", "date": "date", "time": "time", "length": "textLength"}
TYPES |= {"list": "list", "formula": "custom", "any": "none"}

_KINDS = {type: kind for kind, type in TYPES.items()}
_MESSAGES = ("prompt", "error")
_LONGEST_LIST = 255


def set_validation(
    sheet: Worksheet, area: Area, kind: str, condition: str | None, values: Sequence[object], options: Mapping[str, Any]
) -> None:
    """`options` are prompt, error, allow_blank and strict."""
    guards.choice(kind, "kind", [name for name in TYPES if name != "list"])
    operator, formulas = None, []
    if kind == "formula":
        if values or not str(condition).startswith("="):
            example = f'("formula", "=ISNUMBER({cell_name(area.top, area.left)})")'
            raise guards.invalid("A formula rule takes one formula.", f"Write it like {example}.")
        formulas = [conditions.operand(sheet, area, condition)]
    elif kind != "any":
        word = conditions.condition_word(condition, list(OPERATORS))
        conditions.check_count(word, values, 2 if "between" in word else 1)
        if text := next((each for each in values if isinstance(each, str) and not each.startswith("=")), None):
            raise guards.invalid(f"The limit is the text {text!r}.", "Give a number, a date, a time or a formula.")
        operator, formulas = OPERATORS[word], [conditions.operand(sheet, area, value) for value in values]
    _replace(sheet, area, TYPES[kind], operator, formulas, options)


def set_dropdown(sheet: Worksheet, area: Area, choices: Sequence[object] | str, options: Mapping[str, Any]) -> None:
    """`choices` are values, or a formula with its `=`."""
    if isinstance(choices, str):
        source = conditions.operand(sheet, area, choices)
    else:
        texts = [guards.label(str(choice), "A choice") for choice in choices]
        if not texts or len(",".join(texts)) > _LONGEST_LIST or any("," in text for text in texts):
            message = f"A list in a rule has 1 to {_LONGEST_LIST} characters, and no comma inside a choice."
            raise guards.invalid(message, "Write the choices in cells, and give their range.")
        source = conditions.quote(",".join(texts))
    _replace(sheet, area, "list", None, [source], options)


def check_one_line(choices: Area) -> None:
    if choices.width > 1 and choices.height > 1:
        raise guards.invalid(f"The choices {choices} are a block.", "Excel takes them from one row or one column.")


def clear_validation(sheet: Worksheet, area: Area) -> None:
    guards.check_allowed(sheet, "sheet")
    take_off(sheet, VALIDATION_KINDS, area)


def describe_validation(rule: Feature) -> dict[str, Any]:
    element, date1904 = rule.element(), rule.owner.book.date1904
    kind = _KINDS.get(element.get("type", "none"), "any")
    texts = ("".join(each.itertext()).strip() for each in element.iterchildren("{*}formula1", "{*}formula2"))
    values = [conditions.operand_value(text) for text in texts]
    facts: dict[str, Any] = {"range": cells_text(rule), "kind": kind}
    if kind == "list" and values:
        facts["choices"] = text if (text := str(values[0])).startswith("=") else text.split(",")
    elif kind == "formula" and values:
        facts["condition"] = values[0]
    elif kind != "any":
        facts["condition"] = SIGNS.get(element.get("operator", "between"))
        values = values[: 2 if "between" in facts["condition"] else 1]
        facts["values"] = [_moment(value, kind, date1904) for value in values]
    facts |= {name: decode_text(element.get(name, "")) for name in _MESSAGES}
    if not is_true(element.get("showErrorMessage")) or element.get("errorStyle", "stop") != "stop":
        facts["strict"] = False
    return stated(facts)


def _moment(value: object, kind: str, date1904: bool) -> object:
    if kind not in ("date", "time") or not isinstance(value, int | float) or not (at := from_serial(value, date1904)):
        return value
    return at.time().isoformat() if kind == "time" else at.isoformat().removesuffix("T00:00:00")


def _replace(
    sheet: Worksheet, area: Area, type: str, operator: str | None, formulas: list[str], options: Mapping[str, Any]
) -> None:
    messages = {name: encode_attribute(guards.label(options[name], name)) for name in _MESSAGES if options[name]}
    element = make(
        "dataValidation",
        type=type,
        errorStyle=None if options["strict"] else "warning",
        operator=operator,
        allowBlank=bool(options["allow_blank"]),
        showInputMessage=True,
        showErrorMessage=True,
        **messages,
        sqref=area,
    )
    for number, formula in enumerate(formulas, 1):
        add(element, f"formula{number}", formula)
    clear_validation(sheet, area)
    sheet.add_feature("dataValidation", element)
