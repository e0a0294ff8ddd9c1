"""What binding needs from a workbook: the ids of its sheets, rows and columns."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol


class Host(NamedTuple):
    """The ids of the cell that holds a formula. A name or a rule has no cell: its row and column are 0.

    With sheet 0, as for a workbook's name, references that name no sheet keep their positions.
    """

    sheet: int
    row: int = 0
    column: int = 0


class Line(Protocol):
    """The rows, or the columns, of a sheet."""

    def id_at(self, position: int, /) -> int: ...

    def position(self, id: int, /) -> int | None: ...

    def span(self, first: int, last: int, /) -> tuple[int, int] | None:
        """The positions of two ids, moved inward past deleted ones."""

    def runs(self, first: int, last: int, /) -> Iterable[tuple[int, int, int]]:
        """(first id, count, first position) for each stretch of consecutive ids between two positions."""


class GridSheet(Protocol):
    @property
    def id(self) -> int: ...

    @property
    def name(self) -> str: ...

    @property
    def deleted(self) -> bool: ...

    @property
    def rows(self) -> Line: ...

    @property
    def columns(self) -> Line: ...


class Grid(Protocol):
    def sheet_by_id(self, id: int, /) -> GridSheet: ...

    def find_sheet(self, name: str, /) -> GridSheet | None: ...

    def imported_sheet(self, name: str, /) -> GridSheet | None:
        """By the name that it had in the imported file."""

    def sheets_between(self, first: int, last: int, /) -> Sequence[GridSheet]:
        """The sheets of a 3D span, whose ends may have been deleted."""
