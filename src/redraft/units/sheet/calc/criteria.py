"""Shortcuts for many SUMIFS, COUNTIFS and the like over one long table.

Only plain criteria are handled: a number, text without wildcards, `<>` with either, or a comparison with a number.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from redraft.units.sheet.calc.groups import Read
from redraft.units.sheet.calc.lookups import has_wildcards
from redraft.units.sheet.calc.matching import ORDERINGS, Condition, Matcher, Tested, padded
from redraft.units.sheet.calc.outcomes import Outcome, is_number, literal
from redraft.units.sheet.calc.program import Call, Code
from redraft.units.sheet.calc.totals import accumulated, once, total
from redraft.units.sheet.calc.writer import Answers, Helper, Writer
from redraft.units.sheet.cells import Value

# A letter that no number, date or time starts a word with.
_WORDY = re.compile(r"(?<![a-z])(?!jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|([ap]m?|[et])(?![a-z]))[a-z]", re.I)
_DIGIT = re.compile(r"\d")


def _conditional(writer: Writer, call: Call) -> Answers:
    arguments, name = call.arguments, call.name.partition("IF")[0]
    if name == "COUNT" or call.name.endswith("IFS"):
        summed, pairs = arguments[0], arguments[name != "COUNT" :]
    else:
        summed, pairs = arguments[2 if len(arguments) == 3 else 0], arguments[:2]
    found = [writer.read(code) for code in (summed, *pairs[::2])]
    reads = [read for read in found if read and read.left == read.right and not read.top_step]
    is_table = len(reads) == len(found) and len({(read.bottom - read.top, read.bottom_step) for read in reads}) == 1
    if call.arrays or not is_table or len(pairs) % 2 or not pairs:
        return None
    columns = {read: column for read in reads if (column := writer.column(read, read.left)) is not None}
    if len(columns) < len(set(reads)):
        return once(writer, call)
    matcher, values = writer.index(reads[0], 0, tuple(reads), lambda: _table(writer, reads, columns))

    def matches(conditions: Sequence[Condition | None]) -> Sequence[int] | None:
        plain = [condition for condition in conditions if condition]
        takes_blanks = all(sign == "<>" and operand is not None for sign, operand in plain)
        return None if len(plain) < len(conditions) or (name == "COUNT" and takes_blanks) else matcher.offsets(plain)

    @cache
    def whole(*conditions: Condition | None) -> str | None:
        if (offsets := matches(conditions)) is None:
            return None
        return literal(len(offsets) if name == "COUNT" else total(name, [values[at] for at in sorted(offsets)]))

    @cache
    def growing(*conditions: Condition | None) -> tuple[list[int], Sequence[Value]] | None:
        if (offsets := matches(conditions)) is None:
            return None
        offsets = sorted(offsets)
        return offsets, range(len(offsets) + 1) if name == "COUNT" else accumulated(
            name, [values[at] for at in offsets]
        )

    def so_far(row: int, *conditions: Condition | None) -> str | None:
        found = growing(*conditions)
        return found and literal(found[1][bisect_left(found[0], reads[0].bottom + row - reads[0].top + 1)])

    conditions = [_conditions(writer, code) for code in pairs[1::2]]
    return list(
        map(so_far, writer.rows, *conditions, strict=False)
        if reads[0].bottom_step
        else map(whole, *conditions, strict=False)
    )


def _table(writer: Writer, reads: list[Read], columns: dict[Read, list[Value]]) -> tuple[Matcher, list[Value]]:
    """The first of `reads` is the column that is totalled, and the others are tested."""
    length = max(map(len, columns.values()))
    tested = {read: _tested(writer, padded(columns[read], length)) for read in set(reads[1:])}
    return Matcher([tested[read] for read in reads[1:]]), padded(columns[reads[0]], length)


def _tested(writer: Writer, values: list[Value]) -> Tested:
    """Text that reads as a number equals that number, but is not ordered as one."""
    texts = {value for value in values if type(value) is str}
    known = {text: text.lower() for text in texts} | _numbers(writer, texts)
    keys = [known[value] if type(value) is str else (value,) if type(value) is bool else value for value in values]
    return Tested(keys, [value if is_number(value) else None for value in values])


def _numbers(writer: Writer, texts: set[str]) -> dict[str, float]:
    asked = [text for text in texts if _DIGIT.search(text) and not _WORDY.search(text)]
    formulas = [f"VALUE({literal(text)})" for text in asked]
    outcomes = writer.evaluator.evaluate([(writer.group, writer.piece.top)] * len(asked), formulas)
    return {text: outcome for text, outcome in zip(asked, outcomes, strict=True) if is_number(outcome)}


def _conditions(writer: Writer, code: Code) -> list[Condition | None]:
    criteria = writer.values(code)
    split = {text: _split(text) for text in {text for text in criteria if type(text) is str}}
    numbers = _numbers(writer, {operand for _, operand in split.values()})

    def of_text(sign: str, operand: str) -> Condition | None:
        if operand in numbers or (sign, operand) == ("<>", ""):
            return Condition(sign, numbers.get(operand))
        is_special = not operand or has_wildcards(operand) or operand[0] == "#" or operand.lower() in ("true", "false")
        return None if is_special or sign in ORDERINGS else Condition(sign, operand.lower())

    of_texts = {text: of_text(*parts) for text, parts in split.items()}

    def condition(criterion: Outcome) -> Condition | None:
        if type(criterion) is str:
            return of_texts[criterion]
        return Condition("=", criterion) if is_number(criterion) else None

    return list(map(condition, criteria))


def _split(criterion: str) -> tuple[str, str]:
    sign = next((sign for sign in ("<>", *ORDERINGS, "=") if criterion.startswith(sign)), "")
    return sign or "=", criterion[len(sign) :]


CRITERIA: dict[str, Helper] = dict.fromkeys(
    ("SUMIF", "SUMIFS", "COUNTIF", "COUNTIFS", "AVERAGEIF", "AVERAGEIFS", "MAXIFS", "MINIFS"), _conditional
)
