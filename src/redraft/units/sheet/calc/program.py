"""A formula made ready for the engine: plain A1 text with slots for its references, and what is special about it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import Link
from redraft.units.sheet.formula.references import (
    FIXED,
    FIXED_BOTTOM,
    FIXED_LEFT,
    FIXED_RIGHT,
    FIXED_TOP,
    NO_AREA,
    ONE_CELL,
)


class Use(Enum):
    """What a formula wants from a reference."""

    VALUES = auto()
    FILLED = auto()
    """Its values, with no regard for blank cells or for places, as SUM does."""
    CROSSING = auto()
    """The one cell in the formula's own row or column."""
    SHAPE = auto()
    SPILL = auto()
    IS_FORMULA = auto()
    FORMULA_TEXT = auto()
    WIDTH = auto()


LATE_USES = (Use.SPILL, Use.IS_FORMULA, Use.FORMULA_TEXT, Use.WIDTH)
"""Those whose text is known only when the formula's turn has come."""


class Shape(NamedTuple):
    """As much of a link as compiling needs, so that formulas that differ only in addresses share a program."""

    tall: bool
    wide: bool
    sheets: tuple[int, ...] | str = ()
    has_area: bool = True

    @classmethod
    def of(cls, link: Link) -> Shape:
        _, flags, top, left, bottom, right = link
        sheets = link.sheets if isinstance(link.sheets, str) or len(link.sheets) > 1 or flags & NO_AREA else ()
        if flags & (ONE_CELL | NO_AREA):
            return cls(False, False, sheets, not flags & NO_AREA)
        tall = top is None or top != bottom or bool(flags & FIXED_TOP) != bool(flags & FIXED_BOTTOM)
        return cls(tall, left is None or left != right or bool(flags & FIXED_LEFT) != bool(flags & FIXED_RIGHT), sheets)


class Placed(NamedTuple):
    """A reference that a name or a table stands for. Sides without `$` are as seen from A1.

    `rows` are those in which a formula may use it.
    """

    sheets: tuple[int, ...]
    area: Area
    flags: int = FIXED
    rows: tuple[int, int] | None = None


class Slot(NamedTuple):
    """`source` is the number of one of the formula's own links, or else a place."""

    source: int | Placed
    use: Use


class Call(NamedTuple):
    """A call of one of Excel's functions. `several` tells which arguments give several values where one is taken.

    With `arrays`, it is made once for each of their elements, which the arguments know as `each_1_` and so on.
    """

    name: str
    stored_name: str
    arguments: list[Code]
    several: tuple[bool, ...] = ()
    arrays: tuple[Code, ...] = ()
    spelling: Code | None = None
    """What the engine is given in its place."""

    def spelled(self) -> Code:
        return self.mapped(self.spelling or [self.stored_name, "(", *listed(self.arguments), ")"])

    def mapped(self, code: Code) -> Code:
        if not self.arrays:
            return code
        names = "".join(f"_xlpm.each_{number}_," for number in range(1, len(self.arrays) + 1))
        return ["_xlfn.MAP(", *listed(self.arrays), f",_xlfn.LAMBDA({names}", *code, "))"]


Code = list[str | int | Call]
"""Text, the numbers of slots, and calls."""


def listed(arguments: Iterable[Code]) -> Code:
    return [part for code in arguments for part in (",", *code)][1:]


def whole_number(code: Code) -> int | None:
    """If the code is just that."""
    return int(code[0]) if len(code) == 1 and isinstance(code[0], str) and code[0].isdecimal() else None


def flattened(code: Code) -> Iterator[str | int]:
    for part in code:
        if isinstance(part, Call):
            yield from flattened(part.spelled())
        else:
            yield part


@dataclass
class Program:
    """A slot that is not in `code` is read through a named function."""

    code: Code = field(default_factory=list)
    slots: list[Slot] = field(default_factory=list)
    hulls: list[list[int]] = field(default_factory=list)
    """Slots that `:` joins, so that all between them may be read."""
    resized: dict[int, int] = field(default_factory=dict)
    """A slot that is read with the size of another, as the last argument of SUMIF is."""
    picked: dict[int, int] = field(default_factory=dict)
    """A slot of which only the first column and the one with this number are read, as by VLOOKUP."""
    trimmed: set[int] = field(default_factory=set)
    """Slots in which a whole column is cut to the rows in use and one blank row, the same for all of them."""
    obstacle: str | None = None
    """If it cannot be calculated: the error to show where no result was stored."""
    is_volatile: bool = False
    is_positional: bool = False
    """Its result may change when cells or sheets move, even if no value does."""
    skips_hidden: bool = False
    roams: bool = False
    """It reads cells that no slot names, on the sheets of its slots."""
    roams_anywhere: bool = False
    needs_names: bool = False
    needs_array: bool = False
    """It would mean something else, or give less, if it were not an array formula."""

    @property
    def is_late(self) -> bool:
        return any(slot.use in LATE_USES for slot in self.slots)
