"""When a table gets longer, whatever took in a whole column of it does too: sums, charts, names and rules."""

from collections.abc import Iterable
from typing import NamedTuple

from redraft.units.sheet import calc
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula import bound
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.references import FIXED_BOTTOM, ONE_CELL, Reference
from redraft.units.sheet.objects.common import RULE_KINDS, set_areas
from redraft.units.sheet.rewriting import rewrite_cells, rewrite_feature
from redraft.units.sheet.worksheet import Worksheet

_READERS = (*RULE_KINDS, "definedName", "chart", "chartEx", "pivotCacheDefinition", "sparklineGroup")


class Growth(NamedTuple):
    """The rows of `data` now reach down to `bottom`."""

    sheet: Worksheet
    data: Area
    bottom: int

    def apply(self, cells: Iterable[Host], features: Iterable[Feature]) -> None:
        rewrite_cells(self.sheet.book, cells, self.extended)
        for feature in [feature for feature in features if feature.kind in _READERS]:
            rewrite_feature(feature, self.extended)
            if feature.kind in RULE_KINDS and feature.owner is self.sheet and any(map(self._is_whole, feature.areas())):
                areas = [
                    area._replace(bottom=self.bottom) if self._is_whole(area) else area for area in feature.areas()
                ]
                set_areas(element := feature.element(), areas)
                feature.update(element)

    def extended(self, formula: Bound, host: Host) -> Bound:
        sheet, data, bottom = self
        row = sheet.rows.position(host.row) if host.sheet == sheet.id and host.row else None
        if row and data.bottom < row <= bottom and self._holds(host):
            return formula
        parts = list(before := bound.resolve(formula, sheet.book, host))
        for index, part in enumerate(before):
            if isinstance(part, Reference) and not part.flags & ONE_CELL and self._is_whole(part.area):
                is_here = part.sheets == (sheet.name,) or (not part.sheets and host.sheet == sheet.id)
                # A running total in the last row ends there because it is in that row.
                if is_here and (row != data.bottom or part.flags & FIXED_BOTTOM):
                    parts[index] = part._replace(bottom=bottom)
        return formula if parts == before else bound.bind_parts(parts, sheet.book, host)

    def _holds(self, host: Host) -> bool:
        return self.data.left <= (self.sheet.columns.position(host.column) or 0) <= self.data.right

    def _is_whole(self, area: Area) -> bool:
        is_inside = self.data.left <= area.left and area.right <= self.data.right
        return is_inside and area.bottom == self.data.bottom and self.data.top - 1 <= area.top <= self.data.top


def extend_readers(sheet: Worksheet, data: Area, bottom: int) -> None:
    book, growth = sheet.book, Growth(sheet, data, bottom)
    book.index_formulas()
    readers = set(calc.dependents(book, sheet, data._replace(bottom=data.top)))
    # Rows that were filled since the last calculation are like the first, and not in the index yet.
    ids = sheet.columns.ids(data.left, data.right)
    for first in [at for at in readers if at[:2] == (sheet.id, sheet.rows.id_at(data.top)) and at.column in ids]:
        formula = sheet.cell_by_id(*first[1:]).formula
        if formula and growth.extended(own := sheet.bound(formula, *first[1:]), first) != own:
            readers.update(first._replace(row=row) for row in sheet.rows.ids(data.top, data.bottom))
    growth.apply(sorted(readers), (feature for kind in _READERS for feature in book.all_features(kind)))
