"""Structured references, such as `Sales[[#This Row],[Price]]`, which people type as `Sales[@Price]`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from redraft.units.sheet.formula.address import Area

ALL, DATA, HEADERS, TOTALS, THIS_ROW = "#All", "#Data", "#Headers", "#Totals", "#This Row"
_ITEMS = {item.lower(): item for item in (ALL, DATA, HEADERS, TOTALS, THIS_ROW)}
_BRACKETED = re.compile(r"\[((?:'.|[^\[\]'])*)\]")
_NEEDS_BRACKETS = re.compile(r"""[\s,:.\[\]#'"{}$^&*+=\-<>/@\\!()%?`;~]""")


class Table(NamedTuple):
    """What a structured reference needs to know. `area` includes the header and totals rows."""

    name: str
    sheet: int
    area: Area
    columns: tuple[str, ...]
    header_rows: int
    totals_rows: int


class Structured(NamedTuple):
    """`table` is empty for the table that holds the formula. `columns` has none, one, or the two ends of a span."""

    table: str
    items: tuple[str, ...]
    columns: tuple[str, ...]

    def stored(self) -> str:
        items, columns = [f"[{item}]" for item in self.items], [f"[{_escape(name)}]" for name in self.columns]
        if len(items) + len(columns) == 1:
            return self.table + (items + columns)[0]
        return f"{self.table}[{','.join([*items, ':'.join(columns)] if columns else items)}]"

    def typed(self) -> str:
        if self.items != (THIS_ROW,):
            return self.stored()
        if len(self.columns) == 1 and not _NEEDS_BRACKETS.search(self.columns[0]):
            return f"{self.table}[@{self.columns[0]}]"
        return f"{self.table}[@{':'.join(f'[{_escape(name)}]' for name in self.columns)}]"

    def renamed(self, table: str, columns: Mapping[str, str]) -> Structured:
        """`columns` maps old names, in lower case, to new ones."""
        names = tuple(columns.get(name.lower(), name) for name in self.columns)
        return Structured(self.table and table, self.items, names)

    def area(self, table: Table) -> Area | None:
        """None if the table lacks the column or row. For `#This Row`, it is all the data rows."""
        names = [name.lower() for name in table.columns]
        if any(name.lower() not in names for name in self.columns):
            return None
        offsets = [names.index(name.lower()) for name in self.columns] or [0, table.area.width - 1]
        top, left, bottom, _ = table.area
        data = top + table.header_rows, bottom - table.totals_rows
        rows = {ALL: (top, bottom), HEADERS: (top, data[0] - 1), TOTALS: (data[1] + 1, bottom)}
        spans = [rows.get(item, data) for item in self.items or [DATA]]
        first, last = min(span[0] for span in spans), max(span[1] for span in spans)
        return Area(first, left + min(offsets), last, left + max(offsets)) if first <= last else None


def parse_structured(text: str) -> Structured:
    """From the text of a STRUCTURED token, typed or stored."""
    table, _, inside = text[:-1].partition("[")
    items = [THIS_ROW] if inside.lstrip().startswith("@") else []
    inside = inside.lstrip()[1:] if items else inside
    parts = _BRACKETED.findall(inside) if inside.lstrip().startswith("[") else [inside] if inside else []
    items += [_ITEMS[part.strip().lower()] for part in parts if part.strip().lower() in _ITEMS]
    columns = [re.sub("'(.)", r"\1", part) for part in parts if part.strip().lower() not in _ITEMS]
    return Structured(table, tuple(items), tuple(columns))


def _escape(column: str) -> str:
    return re.sub(r"([\[\]#']|^@)", r"'\1", column)
