"""Shortcuts for many lookups in one long column: an index finds the row, and the engine is shown only that one."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

from redraft.units.sheet.calc.groups import Read
from redraft.units.sheet.calc.outcomes import Outcome, is_number
from redraft.units.sheet.calc.program import Call
from redraft.units.sheet.calc.writer import Answers, Helper, Writer
from redraft.units.sheet.cells import Value

Finder = Callable[[Outcome], int | None]
"""The offset of the only row that may match a key; None if that cannot be told."""

_NO, _YES = ("0", "FALSE", "FALSE()", ""), ("1", "TRUE", "TRUE()")


def has_wildcards(text: str) -> bool:
    return "*" in text or "?" in text or "~" in text


def _lookup(writer: Writer, call: Call) -> Answers:
    arguments, is_exact = call.arguments, _is_exact(call)
    reads = [writer.read(code) for code in arguments[1 : 3 if call.name == "XLOOKUP" else 2]]
    ranges = [read for read in reads if read and not read.top_step and not read.bottom_step]
    if is_exact is None or writer.group.program.is_volatile or not ranges or len(ranges) < len(reads):
        return None
    keys = ranges[0]
    is_column = call.name == "VLOOKUP" or keys.left == keys.right
    if not is_column or len({read.bottom - read.top for read in ranges}) > 1:
        return None
    if (values := writer.column(keys, keys.left)) is None:
        return None
    find = writer.index(keys, keys.left, is_exact, lambda: _exact(values) if is_exact else _sorted(values))
    if find is None:
        return None
    tail = [part for code in arguments[1 + len(ranges) :] for part in (",", *code)]
    shapes = [_one_row(writer, read) for read in ranges]

    def answer(key: Outcome, key_text: str, rest: str) -> str | None:
        # A blank key reads as 0 here, and the newer functions match it with a blank cell.
        if (offset := find(key)) is None or (key == 0 and call.name.startswith("X")):
            return None
        rows = ",".join(shape.replace("\0", str(read.top + offset)) for shape, read in zip(shapes, ranges, strict=True))
        text = f"{call.stored_name}({key_text},{rows}{rest})"
        return f"({text}+{offset})" if call.name.endswith("MATCH") else text

    return list(map(answer, writer.values(arguments[0]), writer.texts(arguments[0]), writer.texts(tail)))


def _one_row(writer: Writer, read: Read) -> str:
    """As a range, with a zero character for the row."""
    return writer.reference(read, ("\0", "\0 ")).removesuffix(" ")


def _is_exact(call: Call) -> bool | None:
    """False for a search of sorted values; None for any other kind."""
    place = {"VLOOKUP": 3, "MATCH": 2, "XLOOKUP": 4, "XMATCH": 2}[call.name]
    modes = ["".join(map(str, code)).upper() if isinstance(code[0], str) else "?" for code in call.arguments[place:]]
    if call.name.startswith("X"):
        return True if modes[:1] in ([], ["0"], [""]) and modes[1:] in ([], ["1"], [""]) else None
    return False if not modes or modes[0] in _YES else True if modes[0] in _NO else None


def _key(value: Outcome) -> object:
    return value.lower() if isinstance(value, str) else (value,) if isinstance(value, bool) else value


def _exact(values: list[Value]) -> Finder:
    first = dict(zip(map(_key, reversed(values)), range(len(values) - 1, -1, -1), strict=True))

    def find(key: Outcome) -> int | None:
        is_plain = not has_wildcards(key) if isinstance(key, str) else not isinstance(key, tuple)
        return first.get(_key(key), 0) if is_plain else None

    return find


def _sorted(values: list[Value]) -> Finder | None:
    """Only for numbers that do ascend, under any headings."""
    start = next((index for index, value in enumerate(values) if is_number(value)), len(values))
    numbers = list(filter(is_number, values))
    if values[start : start + len(numbers)] != numbers or any(left > right for left, right in pairwise(numbers)):
        return None
    return lambda key: start + max(bisect_right(numbers, key) - 1, 0) if numbers and is_number(key) else None


LOOKUPS: dict[str, Helper] = dict.fromkeys(("VLOOKUP", "MATCH", "XLOOKUP", "XMATCH"), _lookup)
