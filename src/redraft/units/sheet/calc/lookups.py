"""Shortcuts for many lookups in one long column: an index finds the row, and the engine is shown only that one."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import pairwise

from redraft.units.sheet.calc.groups import Read
from redraft.units.sheet.calc.outcomes import Block, Outcome, is_number
from redraft.units.sheet.calc.program import Call, whole_number
from redraft.units.sheet.calc.quirks import is_exact_lookup
from redraft.units.sheet.calc.writer import Answers, Helper, Writer
from redraft.units.sheet.cells import Error, Value

Finder = Callable[[Outcome], int | None]
"""The offset of the row that matches a key, or _NOWHERE. None if that cannot be told."""

_NOWHERE = -1


def has_wildcards(text: str) -> bool:
    return "*" in text or "?" in text or "~" in text


def _lookup(writer: Writer, call: Call) -> Answers:
    arguments, is_exact = call.arguments, is_exact_lookup(call)
    if is_exact is None or call.arrays or writer.group.program.is_volatile:
        return None
    reads = [writer.read(code) for code in arguments[1 : 3 if call.name == "XLOOKUP" else 2]]
    ranges = [read for read in reads if read and not read.top_step and not read.bottom_step]
    if len(ranges) < len(reads) or len({read.bottom - read.top for read in ranges}) != 1:
        return None
    keys = ranges[0]._replace(right=ranges[0].left) if call.name == "VLOOKUP" else ranges[0]
    number = whole_number(arguments[2]) if call.name == "VLOOKUP" and len(arguments) > 2 else None
    if number is not None and not 0 < number <= ranges[0].right - keys.left + 1:
        return None
    if keys.left != keys.right or (values := writer.column(keys, keys.left)) is None:
        return None
    if (
        find := writer.index(keys, keys.left, is_exact, lambda: _exact(values) if is_exact else _sorted(values))
    ) is None:
        return None
    wanted = writer.values(arguments[0])
    offsets = list(map(find, wanted))
    if is_exact and None in offsets:
        _ask_engine(writer, call, keys, wanted, offsets)
    hit, miss = _hit(writer, call, ranges[-1], number), None if call.name == "XLOOKUP" else "#N/A"
    answers = [None if at is None or not hit else miss if at == _NOWHERE else hit(at) for at in offsets]
    if answers.count(None) == offsets.count(None):
        return answers
    tail = [part for code in arguments[1 + len(ranges) :] for part in (",", *code)]
    shapes = [(_one_row(writer, read), read.top) for read in ranges]

    def narrowed(offset: int, key_text: str, rest: str) -> str:
        if offset == _NOWHERE and miss:
            return miss
        rows = ",".join(shape.replace("\0", str(top + max(offset, 0))) for shape, top in shapes)
        return f"{call.stored_name}({key_text},{rows}{rest})"

    texts = zip(answers, offsets, writer.texts(arguments[0]), writer.texts(tail), strict=True)
    return [answer or (None if at is None else narrowed(at, *rest)) for answer, at, *rest in texts]


def _ask_engine(writer: Writer, call: Call, keys: Read, wanted: list[Outcome], offsets: list[int | None]) -> None:
    """Fills in the offsets of patterns, flags, blanks and zeros, with one search for each that is different."""
    key_texts, blanks = writer.texts(call.arguments[0]), writer.values(["ISBLANK(", *call.arguments[0], ")"])
    function, column = "_xlfn.XMATCH" if call.name[0] == "X" else "MATCH", writer.reference(keys)
    found: dict[tuple[object, ...], int | None] = {}
    for index, (key, is_blank) in enumerate(zip(wanted, blanks, strict=True)):
        if offsets[index] is None and not isinstance(key, Block | Error):
            if (name := (key, type(key), is_blank)) not in found:
                text = f"{function}({0 if is_blank and call.name == 'VLOOKUP' else key_texts[index]},{column},0)"
                (place,) = writer.evaluator.evaluate([(writer.group, writer.rows[index])], [text])
                found[name] = int(place) - 1 if is_number(place) else _NOWHERE
            offsets[index] = found[name]


def _hit(writer: Writer, call: Call, read: Read, number: int | None) -> Callable[[int], str] | None:
    """Gives what stands for the call when the row at an offset matches, if that takes no call at all."""
    if call.name.endswith("MATCH"):
        return lambda offset: str(offset + 1)
    if call.name == "VLOOKUP":
        if not number:
            return None
        read = read._replace(left=read.left + number - 1, right=read.left + number - 1)
    shape, top = writer.reference(read, ("\0", "\0")), read.top
    # The sign makes a value of the reference.
    shape = f"(+{shape})" if call.name == "VLOOKUP" else shape
    return lambda offset: shape.replace("\0", str(top + offset))


def _one_row(writer: Writer, read: Read) -> str:
    """As a range, with a zero character for the row."""
    return writer.reference(read, ("\0", "\0 ")).removesuffix(" ")


def _exact(values: list[Value]) -> Finder:
    keys = [value.lower() if type(value) is str else None if type(value) is bool else value for value in values]
    first = dict(zip(reversed(keys), range(len(keys) - 1, -1, -1), strict=True))

    def find(key: Outcome) -> int | None:
        if type(key) is str:
            return None if has_wildcards(key) else first.get(key.lower(), _NOWHERE)
        # A blank key reads as 0 here.
        return first.get(key, _NOWHERE) if key and (type(key) is int or type(key) is float) else None

    return find


def _sorted(values: list[Value]) -> Finder | None:
    """Only for numbers that do ascend, under any headings."""
    start = next((index for index, value in enumerate(values) if is_number(value)), len(values))
    numbers = list(filter(is_number, values))
    if values[start : start + len(numbers)] != numbers or any(left > right for left, right in pairwise(numbers)):
        return None

    def find(key: Outcome) -> int | None:
        if not numbers or not is_number(key):
            return None
        return start + bisect_right(numbers, key) - 1 if key >= numbers[0] else _NOWHERE

    return find


LOOKUPS: dict[str, Helper] = dict.fromkeys(("VLOOKUP", "MATCH", "XLOOKUP", "XMATCH"), _lookup)
