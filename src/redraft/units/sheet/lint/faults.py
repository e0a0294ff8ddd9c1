"""What the rules find, before it is grouped into findings."""

from typing import Any, NamedTuple

from redraft.units.sheet.worksheet import Row, Worksheet


class Fault(NamedTuple):
    """`message` follows the cell's address: "B2 holds ..."."""

    rule: str
    sheet: Worksheet
    row: int
    column: int
    message: str
    fix: str
    evidence: dict[str, Any]


class Strip(NamedTuple):
    """A row between its two neighbours. Cells are keyed by column id."""

    row: int
    above: Row
    cells: Row
    below: Row
