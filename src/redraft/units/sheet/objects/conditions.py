"""The words for a condition, which filters, validation and conditional formats share, and the values in one."""

import re
from collections.abc import Sequence

from redraft.units.sheet.edits import guards
from redraft.units.sheet.edits.values import to_value
from redraft.units.sheet.formula import bound
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.storage import to_typed
from redraft.units.sheet.objects.table_references import as_addresses
from redraft.units.sheet.worksheet import Worksheet

OPERATORS = {
    "=": "equal",
    "<>": "notEqual",
    ">": "greaterThan",
    ">=": "greaterThanOrEqual",
    "<": "lessThan",
    "<=": "lessThanOrEqual",
    "between": "between",
    "not between": "notBetween",
}
SIGNS = {operator: sign for sign, operator in OPERATORS.items()}
RANKS = ("top", "bottom", "top percent", "bottom percent")

_ALIASES = {"==": "=", "!=": "<>"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][-+]?\d+)?")
_TEXT = re.compile(r'"((?:[^"]|"")*)"')


def condition_word(condition: object, choices: Sequence[str]) -> str:
    word = condition.strip().lower().replace("_", " ") if isinstance(condition, str) else condition
    return guards.choice(_ALIASES.get(str(word), word), "The condition", choices)


def check_count(condition: str, values: Sequence[object], count: int) -> None:
    if len(values) != count or any(value is None for value in values):
        example = ", ".join([f'"{condition}"', *("10", "20")[:count]])
        raise guards.invalid(f"{condition!r} takes {count} value{'s' * (count != 1)}.", f"Write it like ({example}).")


def rank_count(condition: str, values: Sequence[object]) -> int:
    check_count(condition, values, 1)
    return guards.whole_number(values[0], "How many", 1, 100 if "percent" in condition else 500)


def operand(sheet: Worksheet, area: Area, value: object) -> str:
    """A value as a stored formula, for a rule on `area`. Text that starts with `=` is a formula already."""
    if isinstance(value, str) and value.startswith("="):
        host = Host(sheet.id)
        formula = as_addresses(sheet.book, bound.bind_typed(value, sheet.book, host), host, area.top)
        return bound.stored_text(formula, sheet.book, host)
    if isinstance(value, str):
        return quote(value and guards.label(value, "The text"))
    stored = to_value(value, sheet.book.date1904)[0]
    return str(stored).upper()


def operand_value(stored: str) -> object:
    """The reverse of `operand`; a date stays a number."""
    if _NUMBER.fullmatch(stored):
        return int(stored) if stored.lstrip("-").isdecimal() else float(stored)
    return match[1].replace('""', '"') if (match := _TEXT.fullmatch(stored)) else to_typed(stored)


def quote(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
