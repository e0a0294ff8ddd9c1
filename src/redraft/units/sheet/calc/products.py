"""A shortcut for many conditional sums that are written as `SUMPRODUCT((keys=A2)*(days>=B1)*amounts)`."""

from collections.abc import Iterator
from functools import cache
from math import inf, prod
from typing import NamedTuple

from redraft.units.sheet.calc.matching import ORDERINGS, Condition, Matcher, Tested, padded
from redraft.units.sheet.calc.outcomes import Block, Outcome, is_number, literal
from redraft.units.sheet.calc.program import Call, Code
from redraft.units.sheet.calc.totals import added, once
from redraft.units.sheet.calc.writer import Answers, Helper, Writer, depends_on_place
from redraft.units.sheet.cells import Error, Value

_SIGNS = ("=", "<>", *ORDERINGS)
_LOOSER_THAN_TIMES = ("+", "-", "/", "&", *_SIGNS)


class _Factor(NamedTuple):
    """A column that is compared with `operand`, or without a sign multiplied. `is_alone` in its argument."""

    column: Code
    is_alone: bool
    sign: str = ""
    operand: Code | None = None


def _sumproduct(writer: Writer, call: Call) -> Answers:
    return once(writer, call) or _conditional(writer, call)


def _conditional(writer: Writer, call: Call) -> Answers:
    factors = [factor for code in call.arguments for factor in _factors(code)]
    compared = [factor for factor in factors if factor.operand]
    reads = {read for factor in factors for read in writer.reads(factor.column) if not read.is_cell}
    if not any(factor.sign == "=" for factor in compared) or len({read.bottom - read.top for read in reads}) != 1:
        return None
    if any(read.top_step or read.bottom_step for factor in factors for read in writer.reads(factor.column)):
        return None
    texts = tuple((writer.texts(factor.column)[0], factor.is_alone, bool(factor.sign)) for factor in factors)
    if any(read.left != read.right for read in reads) or any(depends_on_place(text) for text, _, _ in texts):
        return None
    if writer.column(read := min(reads, key=lambda read: read[:5]), read.left) is None:
        return None
    if (table := writer.index(read, 0, (writer.group.sheet, texts), lambda: _table(writer, factors))) is None:
        return None
    matcher, amounts = table

    @cache
    def answer(*conditions: Condition | None) -> str | None:
        plain = [condition for condition in conditions if condition]
        if len(plain) < len(conditions):
            return None
        return literal(added(map(amounts.__getitem__, sorted(matcher.offsets(plain)))))

    operands = (
        [_condition(factor.sign, value) for value in writer.values(factor.operand or [])] for factor in compared
    )
    return list(map(answer, *operands, strict=False))


def _factors(argument: Code) -> Iterator[_Factor]:
    code = argument[2:] if argument[:2] == ["-", "-"] else argument
    if len(_split(code, _LOOSER_THAN_TIMES)) > 1:
        yield _Factor(argument, is_alone=True)
        return
    terms = _split(code, ("*",))[::2]
    is_alone = terms == [argument]
    for term in terms:
        is_bracketed = term[:1] == ["("] and term[-1] == ")" and all(_depths(term)[:-1])
        parts = _split(term[1:-1], _SIGNS) if is_bracketed and not is_alone else []
        yield _Factor(parts[0], False, str(parts[1][0]), parts[2]) if len(parts) == 3 else _Factor(term, is_alone)


def _depths(code: Code) -> list[int]:
    """How many brackets are open after each part."""
    depth = 0
    return [depth := depth + (part in ("(", "{")) - (part in (")", "}")) for part in code]


def _split(code: Code, operators: tuple[str, ...]) -> list[Code]:
    """Operands and operators in turn, outside brackets."""
    parts: list[Code] = [[]]
    for part, depth in zip(code, _depths(code), strict=True):
        if not depth and part in operators:
            parts += [[part], []]
        else:
            parts[-1].append(part)
    return parts


def _table(writer: Writer, factors: list[_Factor]) -> tuple[Matcher, list[float]] | None:
    """None if some row could spoil the sum, whichever rows match."""
    columns = [column for factor in factors if (column := _column(writer, factor.column)) is not None]
    if len(columns) < len(factors) or any(Error in set(map(type, column)) for column in columns):
        return None
    length, tested, multiplied = max(map(len, columns)), list[Tested](), list[list[float]]()
    for factor, column in zip(factors, columns, strict=True):
        values = padded([0 if value is None else value for value in column], length, 0)
        if factor.sign:
            keys = list(map(_key, values))
            tested.append(Tested(keys, [key if is_number(key) else inf for key in keys]))
        elif not factor.is_alone and str in set(map(type, values)):
            return None
        else:
            multiplied.append([value if is_number(value) or not factor.is_alone else 0 for value in values])
    return Matcher(tested), list(map(prod, zip(*multiplied, strict=True))) if multiplied else [1] * length


def _column(writer: Writer, code: Code) -> list[Value] | None:
    if read := writer.read(code):
        return None if read.is_cell else writer.evaluator.mirror.column(read.sheet, read.left, read.top, read.bottom)
    heights = {read.bottom - read.top + 1 for read in writer.reads(code) if not read.is_cell}
    (outcome,) = writer.evaluator.evaluate([(writer.group, writer.piece.top)], writer.texts(code)[:1])
    return outcome.values if isinstance(outcome, Block) and outcome.width == 1 and {outcome.height} == heights else None


def _key(value: Value) -> Value:
    """A flag equals no number, and no text that can be asked for."""
    if type(value) is float:
        return _rounded(value)
    return value.lower() if type(value) is str else str(value).upper() if type(value) is bool else value


def _rounded(number: float) -> float:
    """Excel compares numbers to 15 digits."""
    return float(f"{number:.15g}")


def _condition(sign: str, operand: Outcome) -> Condition | None:
    """0 and empty text are left to the engine, since a blank equals both."""
    if is_number(operand) and (operand or sign in ORDERINGS):
        return Condition(sign, _rounded(operand))
    return Condition(sign, operand.lower()) if type(operand) is str and operand and sign not in ORDERINGS else None


PRODUCTS: dict[str, Helper] = {"SUMPRODUCT": _sumproduct}
