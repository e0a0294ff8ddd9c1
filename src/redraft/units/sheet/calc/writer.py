"""Writes out the formulas of a piece as the engine reads them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar, cast

from redraft.units.sheet.calc.groups import Piece, Read, target_text
from redraft.units.sheet.calc.outcomes import Outcome
from redraft.units.sheet.calc.program import LATE_USES, Call, Code, flattened
from redraft.units.sheet.cells import Value

if TYPE_CHECKING:
    from redraft.units.sheet.calc.evaluator import Evaluator

Answers = Sequence[str | None] | None
"""For each row, text to stand for a call, or None to leave it to the engine."""

Helper = Callable[["Writer", Call], Answers]
T = TypeVar("T")

# Below these, the engine is quicker than building an index.
_FEWEST_FORMULAS = 5
_FEWEST_ROWS = 200


class Writer:
    """`helpers` answer some calls ahead of the engine. `catch_up` makes it hold all that the piece reads."""

    def __init__(
        self, evaluator: "Evaluator", piece: Piece, helpers: Mapping[str, Helper], catch_up: Callable[[], None]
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
        return list(map(text.format, *columns)) if columns else [text.format()] * len(self.rows)

    def values(self, code: Code) -> list[Outcome]:
        """What some part of the formula gives in each row."""
        texts, self.is_constant = self.texts(code), False
        self.catch_up()
        return self.evaluator.evaluate([(self.group, row) for row in self.rows], texts)

    def read(self, code: Code) -> Read | None:
        """If the code is just a reference to one sheet."""
        target = self.group.targets[code[0]] if len(code) == 1 and isinstance(code[0], int) else ""
        is_plain = not isinstance(target, str) and len(target) == 1 and target[0].use not in LATE_USES
        return target[0] if is_plain and not isinstance(target, str) else None

    def reads(self, call: Call) -> list[Read]:
        targets = (self.group.targets[part] for part in flattened([call]) if isinstance(part, int))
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

    def index(self, read: Read, column: int, kind: Hashable, build: Callable[[], T]) -> T:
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
                ends = top, top if is_one_row else row_text(read.bottom, read.bottom_step)
                prefix, mark, area = target_text(target, self.evaluator.sheet_names, self.group.sheet, ends).rpartition(
                    "!"
                )
                template.append(_escaped(prefix) + mark + area)

    def _answers(self, call: Call) -> list[str] | None:
        helper = self._helpers.get(call.name)
        if helper is None or (not call.arrays and _has_variables(call)) or (answers := helper(self, call)) is None:
            return None
        if None not in answers:
            return [answer or "" for answer in answers]
        return [answer or text for answer, text in zip(answers, self.texts(call.spelled()), strict=True)]


def _has_variables(call: Call) -> bool:
    return any(isinstance(part, str) and part.startswith("_xlpm.") for part in flattened([call]))


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
