"""The calculator: sheets of plain values, and formulas evaluated against them.

The order of calculation, spills and cycles are ours. The engine only ever evaluates one formula at a time.
"""

import struct
from array import array
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any, cast

import wasmtime

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.units.sheet.calc.outcomes import REFUSED, Block, Place
from redraft.units.sheet.calc.wasm import Machine
from redraft.units.sheet.cells import Error, Value

_ERRORS = [
    Error(code)
    for code in (
        *("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#GETTING_DATA", "#SPILL!", "#CALC!"),
        *("#FIELD!", "#BLOCKED!", "#CONNECT!", "#EXTERNAL!", "#BUSY!", "#PYTHON!", "#UNKNOWN!"),
    )
]
_ERROR_NUMBERS = {error: number for number, error in enumerate(_ERRORS)}
_BLANK, _NUMBER, _FLAG, _TEXT, _ERROR, _UNREAD = 0, 1, 2, 3, 4, 255
_KINDS = {type(None): _BLANK, int: _NUMBER, float: _NUMBER, bool: _FLAG, str: _TEXT, Error: _ERROR}
_VALUE_BYTES = 16
_ARGUMENT_BYTES = 64
_READ_AT_ONCE = 65_536
_TEXT_ROOM = 1 << 20
_LONGEST_TEXT_BYTES = 1 << 18
# The engine's texts end at a zero byte, so that character travels as a noncharacter.
_ZERO = "\uffff"


class Engine:
    def __init__(self, sheet_names: Sequence[str], date1904: bool) -> None:
        self._machine = Machine()
        self._scratch = self._scratch_size = 0
        self._arguments: int = self._call("malloc", _ARGUMENT_BYTES)
        self._call("place_arguments", self._arguments, module="batch")
        (handle,) = self._write(bytes(4))
        self._do("fm_workbook_create_empty", handle)
        self._book: int = struct.unpack_from("<i", self._machine.view(), handle)[0]
        for name in sheet_names:
            self._do("fm_workbook_add_sheet", self._book, *self._write(_joined([name])))
        self._do("fm_workbook_set_date1904", self._book, date1904)

    @property
    def size(self) -> int:
        """The bytes that it takes."""
        return len(self._machine.view())

    def put(self, sheet: int, column: int, rows: Sequence[int], values: Sequence[Value]) -> None:
        if not rows:
            return
        kinds = bytes(map(_KINDS.__getitem__, map(type, values)))
        texts = [value for value in values if type(value) is str] if _TEXT in kinds else []
        numbers = values if kinds.count(_NUMBER) == len(kinds) else list(map(_number_for, values))
        cell = struct.pack("<3i20x", sheet, 0, column)
        lists = array("i", rows).tobytes(), kinds, array("d", numbers).tobytes(), _joined(texts)  # type: ignore[type-var]
        _check("put", self._batch("put", len(rows), *self._write(cell, *lists))[0])

    def get(self, sheet: int, column: int, top: int, bottom: int) -> list[Value]:
        return self._read(sheet, column - 1, top - 1, bottom)

    def put_formulas(self, places: Sequence[Place], formulas: Sequence[str]) -> None:
        """Stores formulas that refer to no cell, for the functions that treat a formula unlike its value."""
        for (sheet, row, column), formula in zip(places, formulas, strict=True):
            text = self._write(_joined([formula]))
            self._do("fm_workbook_set_formula", self._book, sheet, row - 1, column - 1, *text)
        self._do("fm_workbook_recalc", self._book)

    def define(self, name: str, formula: str, sheet: int = -1) -> None:
        """A name that the engine refuses stays undefined there."""
        texts = self._write(_joined([name]), _joined([formula]))
        self._call("fm_workbook_set_defined_name_scoped", self._book, *texts, sheet)

    def hide_rows(self, sheet: int, rows: Sequence[int], hidden: bool) -> None:
        if rows:
            (listed,) = self._write(array("i", rows).tobytes())
            _check("hide", self._batch("hide", len(rows), sheet, listed, hidden)[0])

    def run(self, places: Sequence[Place], formulas: Sequence[str], keep: bool) -> tuple[list[Value], Block | None]:
        """Evaluates formulas in order. With `keep`, each result is stored at its place before the next is worked out.

        It may stop early, and does after #SPILL! or a result of several cells; neither of those is stored.
        """
        count, cells = len(places), array("i", chain.from_iterable(places)).tobytes()
        *inputs, size, values = self._write(cells, _joined(formulas), bytes(8), room=count)
        texts = values + count * _VALUE_BYTES
        left, end = self._batch("run", count, keep, *inputs, size, values, texts, texts + _TEXT_ROOM)
        results = self._values(values, count - left, texts, end)
        height, width = struct.unpack_from("<2i", self._machine.view(), size)
        return results, None if height * width == 1 else self._block(height, width)

    def _block(self, height: int, width: int) -> Block:
        if height * width > limits.CELLS_IN_CALL:
            return Block(1, 1, [Error("#SPILL!")])
        return Block(height, width, self._read(-1, 0, 0, height * width))

    def _read(self, sheet: int, column: int, start: int, stop: int) -> list[Value]:
        """Cells of a column, or with sheet -1 of the last result. All count from 0."""
        found: list[Value] = []
        while start < stop:
            count = min(stop - start, _READ_AT_ONCE)
            (values,) = self._write(room=count)
            texts = values + count * _VALUE_BYTES
            index, end = self._batch("read", sheet, column, start, start + count, values, texts, texts + _TEXT_ROOM)
            found += self._values(values, index - start, texts, end)
            start = index
        return found

    def _values(self, start: int, count: int, texts_start: int, texts_end: int) -> list[Value]:
        memory = self._machine.view()
        records = memory[start : start + count * _VALUE_BYTES]
        kinds, numbers = records[::_VALUE_BYTES].tobytes(), cast("list[float]", records.cast("d")[1::2].tolist())
        values: list[Value] = [int(n) if n.is_integer() and -1e15 < n < 1e15 else n for n in numbers]
        if kinds.count(_NUMBER) == count:
            return values
        words = records.cast("i")[2::4]
        texts = iter(str(memory[texts_start:texts_end], "utf-8", "replace").split("\0"))
        for index, kind in enumerate(kinds):
            if kind == _TEXT:
                values[index] = next(texts).replace(_ZERO, "\0")
            elif kind == _FLAG:
                values[index] = bool(words[index])
            elif kind == _ERROR:
                values[index] = _ERRORS[words[index]]
            elif kind != _NUMBER:
                values[index] = None if kind == _BLANK else REFUSED if kind == _UNREAD else Error("#CALC!")
        return values

    def _write(self, *pieces: bytes, room: int = 0) -> list[int]:
        """Copies pieces into the engine, and gives their addresses; with `room`, also that of space for results."""
        *offsets, end = accumulate(((len(piece) + 7) & ~7 for piece in pieces), initial=0)
        needed = end + (room * _VALUE_BYTES + _TEXT_ROOM + _LONGEST_TEXT_BYTES if room else 0)
        if needed > self._scratch_size:
            self._call("free", self._scratch)
            self._scratch, self._scratch_size = self._call("malloc", 2 * needed), 2 * needed
            if self._scratch <= 0:
                raise _exhausted()
        memory = self._machine.view()
        for offset, piece in zip(offsets, pieces, strict=True):
            memory[self._scratch + offset : self._scratch + offset + len(piece)] = piece
        return [self._scratch + offset for offset in offsets + [end] * bool(room)]

    def _call(self, name: str, *arguments: int, module: str = "engine") -> Any:
        try:
            return self._machine.call(name, *map(int, arguments), module=module)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
            raise _exhausted() from trap

    def _batch(self, name: str, *arguments: int) -> tuple[int, ...]:
        struct.pack_into(f"<{1 + len(arguments)}i", self._machine.view(), self._arguments, self._book, *arguments)
        self._call(name, module="batch")
        return struct.unpack_from("<2i", self._machine.view(), self._arguments)

    def _do(self, name: str, *arguments: int) -> None:
        _check(name, self._call(name, *arguments))


def _check(name: str, status: int) -> None:
    if status:
        message = f"The formula engine failed in {name}, with status {status}."
        raise RedraftError("internal", message, "Nothing was changed. Please report it, with the workbook.")


def _exhausted() -> RedraftError:
    message = "The formulas need more memory, or nest more deeply, than the formula engine allows."
    return RedraftError("too-large", message, "Use smaller ranges or arrays, or less recursion.")


def _joined(texts: Sequence[str]) -> bytes:
    joined = "\0".join(texts)
    if joined.count("\0") >= len(texts):
        joined = "\0".join(text.replace("\0", _ZERO) for text in texts)
    return joined.encode("utf-8", "replace") + b"\0"


def _number_for(value: Value) -> float:
    if isinstance(value, Error):
        return _ERROR_NUMBERS.get(value, len(_ERRORS) - 1)
    return 0 if value is None or isinstance(value, str) else value
