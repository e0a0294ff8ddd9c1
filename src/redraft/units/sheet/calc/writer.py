"""Writes out the formulas of a piece as the engine reads them."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, cast

from redraft.units.sheet.calc.groups import Piece, Read, target_text
from redraft.units.sheet.calc.outcomes import Outcome
from redraft.units.sheet.calc.program import LATE_USES, Call, Code, Use, flattened, whole_number
from redraft.units.sheet.cells import Value
from redraft.units.sheet.formula.address import MAX_ROWS

if TYPE_CHECKING:
    from redraft.units.sheet.calc.evaluator import Evaluator

Answers = Sequence[str | None] | None
"""For each row, text to stand for a call, or None to leave it to the engine."""

Helper = Callable[["Writer", Call], Answers]

# Below these, the engine is quicker than building an index.
_FEWEST_FORMULAS = 5
_FEWEST_ROWS = 200
_DEPENDS_ON_PLACE = re.compile(r"SINGLE\(|(?<![A-Z])(ROW|COLUMN|CELL|INDIRECT|RAND[A-Z]*)\(")


class Writer:
    """`helpers` answer some calls ahead of the engine. `catch_up` makes it hold all that the piece reads."""

    def __init__(
        self, evaluator: Evaluator, piece: Piece, helpers: Mapping[str, Helper], catch_up: Callable[[], None]
    ) -> None:
        self.evaluator, self.piece, self.group, self.rows = evaluator, piece, piece.group, piece.rows
        self._helpers, self.catch_up = helpers, catch_up
        self.is_constant = True
        """Whether what it has written owes nothing to today's values, and could gain nothing from them."""

    def texts(self, code: Code) -> list[str]:
        template: list[str] = []
        columns: list[Sequence[object]] = []
        self._write(code, template, columns)
        text = "".join(template)
        return list(map(text.format, *columns, strict=False)) if columns else [text.format()] * len(self.rows)

    def values(self, code: Code) -> list[Outcome]:
        """What some part of the formula gives in each row."""
        if (number := whole_number(code)) is not None:
            return [number] * len(self.rows)
        self.is_constant = False
        self.catch_up()
        if (read := self.read(code)) and read.is_cell and read.use is Use.VALUES:
            mirror, (top, _, bottom, _) = self.evaluator.mirror, read.envelope(self.piece.top, self.piece.bottom)
            held = mirror.engine.get(mirror.numbers[read.sheet], read.left, top, bottom)
            outcomes: list[Outcome] = [0 if value is None else value for value in held]
        else:
            texts = self.texts(code)
            is_same = texts.count(texts[0]) == len(texts) and not depends_on_place(texts[0])
            rows = self.rows[:1] if is_same else self.rows
            outcomes = self.evaluator.evaluate([(self.group, row) for row in rows], texts[: len(rows)])
        return outcomes * (len(self.rows) // len(outcomes))

    def read(self, code: Code) -> Read | None:
        """If the code is just a reference to one sheet."""
        target = self.group.targets[code[0]] if len(code) == 1 and isinstance(code[0], int) else ""
        is_plain = not isinstance(target, str) and len(target) == 1 and target[0].use not in LATE_USES
        return target[0] if is_plain and not isinstance(target, str) else None

    def reads(self, code: Code) -> list[Read]:
        targets = (self.group.targets[part] for part in flattened(code) if isinstance(part, int))
        return [read for target in targets if not isinstance(target, str) for read in target]

    def column(self, read: Read, column: int) -> list[Value] | None:
        """One column of all that the piece reads there, without trailing blanks; None until that is worth having."""
        top, _, bottom, _ = read.envelope(self.piece.top, self.piece.bottom)
        evaluator, key = self.evaluator, (read.sheet, column, top, bottom)
        if bottom - top < _FEWEST_ROWS:
            return None
        self.is_constant = False
        evaluator.demand[key] += len(self.rows)
        if evaluator.demand[key] < _FEWEST_FORMULAS:
            return None
        self.catch_up()
        return self.index(read, column, "values", lambda: evaluator.mirror.column(*key))

    def index[T](self, read: Read, column: int, kind: Hashable, build: Callable[[], T]) -> T:
        """Something made from the cells that the piece reads, kept for the other pieces of the round."""
        known, key = (
            self.evaluator.indexes,
            (read.sheet, read.envelope(self.piece.top, self.piece.bottom), column, kind),
        )
        if key not in known:
            known[key] = build()
        return cast("T", known[key])

    def reference(self, read: Read, rows: tuple[object, object] | None = None) -> str:
        """The text of an area that does not move; with `rows`, of its columns in those rows."""
        if rows:
            read = read._replace(top=0, bottom=rows[0] != rows[1])
        top, bottom = rows or (read.top, read.bottom)
        return target_text([read], self.evaluator.sheet_names, self.group.sheet, (str(top), str(bottom)))

    def _write(self, code: Code, template: list[str], columns: list[Sequence[object]]) -> None:
        def placeholder(column: Sequence[object]) -> str:
            columns.append(column)
            return f"{{{len(columns) - 1}}}"

        def row_text(base: int, step: int) -> str:
            if step and len(self.rows) > 1:
                return placeholder(range(base + self.piece.top, base + self.piece.bottom + 1))
            return str(base + step * self.piece.top)

        for part in code:
            if isinstance(part, str):
                template.append(_escaped(part))
            elif isinstance(part, Call):
                if (answers := self._answers(part)) is None:
                    self._write(part.spelled(), template, columns)
                else:
                    template.append(placeholder(answers))
            elif isinstance(target := self.group.targets[part], str):
                template.append(target)
            elif (read := target[0]).use in LATE_USES:
                self.is_constant = False
                template.append(placeholder([self.evaluator.late_text(self.group, row, read) for row in self.rows]))
            else:
                top = row_text(read.top, read.top_step)
                is_one_row = (read.top, read.top_step) == (read.bottom, read.bottom_step)
                if part in self.group.program.trimmed and _is_open(read):
                    target = [read := read._replace(bottom=self._first_blank_row)]
                ends = top, top if is_one_row else row_text(read.bottom, read.bottom_step)
                text = target_text(target, self.evaluator.sheet_names, self.group.sheet, ends)
                prefix, mark, area = text.rpartition("!")
                template.append(_escaped(prefix) + mark + area)

    @cached_property
    def _first_blank_row(self) -> int:
        """Under all that the trimmed slots read."""
        self.is_constant = False
        self.catch_up()
        targets = (self.group.targets[slot] for slot in self.group.program.trimmed)
        reads = [target[0] for target in targets if not isinstance(target, str) and _is_open(target[0])]
        used = max(self.evaluator.mirror.last_row(read.sheet, read.left, read.right) for read in reads)
        return min(1 + max(used, *(read.top + read.top_step * self.piece.bottom for read in reads)), MAX_ROWS)

    def _answers(self, call: Call) -> Sequence[str | None] | None:
        helper = self._helpers.get(call.name)
        if helper is None or (not call.arrays and _has_variables(call)) or (answers := helper(self, call)) is None:
            return None
        if None not in answers:
            return answers
        return [answer or text for answer, text in zip(answers, self.texts(call.spelled()), strict=True)]


def depends_on_place(text: str) -> bool:
    """Whether the same text may give another result in another cell."""
    return bool(_DEPENDS_ON_PLACE.search(text))


def _is_open(read: Read) -> bool:
    return read.bottom == MAX_ROWS and not read.bottom_step


def _has_variables(call: Call) -> bool:
    """Whether it may use one that is declared outside it."""
    return any(
        _has_variables(part) if isinstance(part, Call) else isinstance(part, str) and part.startswith("_xlpm.")
        for code in call.arguments
        for part in code
    )


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
