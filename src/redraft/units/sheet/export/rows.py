"""A sheet's rows as XML. An imported row, or cell, that nothing touched stays the bytes that it was."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from redraft.units.sheet.cells import CLASSIC_ERRORS, Cell, Error, Formula, Value, decode_value, same_cell
from redraft.units.sheet.export.formulas import FormulaTexts
from redraft.units.sheet.export.styles import StyleWriter
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area, cell_name, column_name, match_area
from redraft.units.sheet.formula.bound import bind_imported
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.lines import ROW_ATTRIBUTES, format_attributes
from redraft.units.sheet.rawrows import CELL, attributes_of, column_of
from redraft.units.sheet.text import escape, unescape
from redraft.units.sheet.worksheet import Worksheet, decode_edits, with_ids

_FEW = 3
_ROW_START = re.compile(rb'<row r="\d+"([^>/]*)')
_FORMULA = re.compile(rb"<f(\s[^>/]*)?(?:/>|>([^<]*)</f>)")
_FORMULA_CELL = re.compile(rb'(<c r="([A-Z]+)\d+"[^>/]*>\s*)' + _FORMULA.pattern)
_SPANS = re.compile(rb"""\sspans=["'][^"']*["']""")
_STYLE = re.compile(rb"""\ss=["']\d*["']""")
_RESULT_ATTRIBUTES = re.compile(rb"""\s(?:t|vm)=["']\w*["']""")


class RowWriter:
    """`spills` is where each dynamic array reaches now, and `dynamic_index` gives the `cm` that marks one."""

    def __init__(
        self,
        sheet: Worksheet,
        styles: StyleWriter,
        spills: Mapping[tuple[int, int], Area],
        dynamic_index: Callable[[], int],
    ) -> None:
        self._sheet, self._styles, self._spills, self._dynamic_index = sheet, styles, spills, dynamic_index
        self._snapshot = snapshot = sheet.book.snapshot()
        self._edits = dict(snapshot.items(sheet.cells_collection))
        self._results = dict(snapshot.items(sheet.results_collection))
        self._texts = FormulaTexts(sheet)
        self._openings = lru_cache(maxsize=256)(self._find_openings)
        self._restructured = not (sheet.rows.pristine and sheet.columns.pristine)
        self._unshared: set[int] = set()
        self._touched = {*self._edits, *self._results, *sheet.row_formats.edits, *(row for row, _ in spills)}
        self._unshared_rows: set[int] = set()
        for index, (row, column, text, last_row) in snapshot.items(f"shared/{sheet.id}"):
            if self._disturbs_group(row, column, text):
                self._unshared.add(index)
                self._unshared_rows.update(range(row, min(last_row, sheet.last_imported_row) + 1))
        self.changed = self._restructured

    def rows(self) -> Iterator[bytes]:
        sheet, touched = self._sheet, self._touched
        is_still, keeps_columns = sheet.book.pristine, sheet.columns.pristine
        for first, count, start in sheet.rows.runs(1, MAX_ROWS):
            raws = self._snapshot.between(sheet.raw_collection, first, first + count - 1)
            for id, raw in with_ids(raws, sorted(id for id in touched if first <= id < first + count)):
                position = start + id - first
                if raw is None or id in touched or not keeps_columns:
                    row = self._rebuilt(id, position, raw)
                elif is_still and id not in self._unshared_rows:
                    row = raw
                else:
                    row = self._moved(id, position, raw)
                self.changed = self.changed or row != (raw or b"")
                yield row

    def _disturbs_group(self, row: int, column: int, text: str) -> bool:
        sheet = self._sheet
        if self._restructured or (row, column) in self._spills:
            return True
        if row in self._edits and sheet.cell_by_id(row, column).formula != Formula(text):
            return True
        if sheet.book.pristine or "!" not in text:
            return False
        # The first cell may read as before while another of the group does not.
        host = Host(sheet.id, row, column)
        return sheet.book.refers_to_moved(bind_imported(text, sheet.book, host))

    def _moved(self, id: int, position: int, raw: bytes) -> bytes:
        """A row whose cells stay in their columns."""
        row = raw
        if position != id:
            # Replacing is safe when the number ends the address of the row and of each cell, and nothing else.
            ending = b'%d"' % id
            if raw.count(ending) != raw.count(b'<c r="') + 1:
                return self._rebuilt(id, position, raw)
            row = raw.replace(ending, b'%d"' % position)
        if row.find(b"<f") >= 0 and (self._restructured or id in self._unshared_rows or b"!" in row):

            def rewritten(cell: re.Match[bytes]) -> bytes:
                formula = self._imported_formula(cell[3] or b"", cell[4] or b"", id, column_of(cell[2]))
                return cell[0] if formula is None else cell[1] + formula

            row = _FORMULA_CELL.sub(rewritten, row)
        return row

    def _rebuilt(self, id: int, position: int, raw: bytes | None) -> bytes:
        sheet, number = self._sheet, b"%d" % position
        edits = decode_edits(self._edits.get(id, {}))
        results = {column: decode_value(value) for column, value in self._results.get(id, {}).items()}
        cells: dict[int, tuple[bytes, bytes]] = {}
        may_rewrite = not sheet.book.pristine or id in self._unshared_rows
        for letters, attributes, content in CELL.findall(raw) if raw else ():
            column = column_of(letters)
            if self._spills and (id, column) in self._spills:
                edits.setdefault(column, sheet.imported_row(id)[column])
                continue
            if edit := edits.get(column):
                imported = sheet.imported_row(id)[column] if len(edits) > _FEW else sheet.imported_cell(id, column)
                if not imported or not same_cell(edit, imported._replace(style=edit.style)):
                    continue
                attributes = self._style(edits.pop(column).style) + _STYLE.sub(b"", attributes)
            formula = b""
            if (may_rewrite or column in results) and b"<f" in content and (found := _FORMULA.search(content)):
                formula = (
                    may_rewrite and self._imported_formula(found[1] or b"", found[2] or b"", id, column)
                ) or found[0]
                content = content[: found.start()] + formula + content[found.end() :]
            if column in results:
                type, stored = _result(results.pop(column))
                attributes, content = _RESULT_ATTRIBUTES.sub(b"", attributes) + type, formula + stored
            cells[column] = attributes, content
        for column in {**edits, **results}:
            cell = edits.get(column) or sheet.blank(id, column)
            if cell != sheet.blank(id, column) or results.get(column) is not None:
                cells[column] = self._written(cell, id, column, results)
        body = b"".join(
            [
                opening + number + (b'"%b>%b</c>' % cells[column] if cells[column][1] else b'"%b/>%b' % cells[column])
                for column, opening in self._openings(tuple(cells))
            ]
        )
        attributes = self._row_attributes(id, raw)
        return b'<row r="%b"%b>%b</row>' % (number, attributes, body) if body or attributes or raw else b""

    def _find_openings(self, columns: tuple[int, ...]) -> list[tuple[int, bytes]]:
        """The columns that are still there, in today's order, each with the start of its tag."""
        placed = sorted((at, id) for id in columns if (at := self._sheet.columns.position(id)) and at <= MAX_COLUMNS)
        return [(id, b'<c r="' + column_name(at).encode()) for at, id in placed]

    def _row_attributes(self, id: int, raw: bytes | None) -> bytes:
        if (format := self._sheet.row_formats.edits.get(id)) is None:
            return _SPANS.sub(b"", start[1]) if raw and (start := _ROW_START.match(raw)) else b""
        if "style" in format:
            format = {**format, "style": self._styles.number(format["style"])}
        return _spelled(format_attributes(format, ROW_ATTRIBUTES))

    def _style(self, style: int) -> bytes:
        return b' s="%d"' % self._styles.number(style) if style else b""

    def _written(self, cell: Cell, row: int, column: int, results: Mapping[int, Value]) -> tuple[bytes, bytes]:
        attributes, content = self._style(cell.style), b""
        if cell.formula:
            spill = self._spills.get((row, column))
            content = self._formula(cell.formula, row, column, spill)
            attributes += b' cm="%d"' % self._dynamic_index() if spill or cell.formula.dynamic else b""
        if column in results or cell.formula or not isinstance(cell.value, str):
            type, stored = _result(results.get(column, cell.value))
        else:
            text = cell.rich or f'<t xml:space="preserve">{escape(cell.value)}</t>'
            type, stored = b' t="inlineStr"', b"<is>%b</is>" % text.encode()
        if cell.metadata and column not in results:
            attributes += _spelled({"vm": cell.metadata})
        return attributes + type, content + stored

    def _formula(self, formula: Formula, row: int, column: int, spill: Area | None) -> bytes:
        sheet = self._sheet
        area = spill or (formula.array and sheet.area(formula.array))
        if formula.dynamic and not spill and not isinstance(formula.source, str):
            area = sheet.area((row, column, row, column))
        if formula.attributes:
            return b"<f%b/>" % _spelled({**self._table_inputs(formula.attributes), "ref": str(area)})
        text = escape(self._texts.of_bound(sheet.bound(formula, row, column), row, column)).encode()
        return b'<f t="array" ref="%b">%b</f>' % (str(area).encode(), text) if area else b"<f>%b</f>" % text

    def _imported_formula(self, attributes: bytes, text: bytes, row: int, column: int) -> bytes | None:
        """The `<f>` for today; None if it stands as it is."""
        sheet = self._sheet
        facts = attributes_of(attributes) if attributes else {}
        if facts.get("t") == "shared":
            index = int(facts["si"]) if facts.get("si", "").isdecimal() else -1
            if index not in self._unshared or not (first := sheet.shared_formula(index)):
                return None
            formula = Formula(unescape(text)) if text else Formula(first[2], (row - first[0], column - first[1]))
            return self._formula(formula, row, column, None)
        if not self._restructured and (sheet.book.pristine or b"!" not in text):
            return None
        before = unescape(text)
        after = self._texts.of_imported(before, row, column) if text else before
        if block := match_area(facts.get("ref", "")) if facts else None:
            moved = {**self._table_inputs(facts), "ref": str(sheet.area(block))}
            attributes = attributes if moved == facts else _spelled(moved)
        elif after is before:
            return None
        return b"<f%b>%b</f>" % (attributes, escape(after).encode())

    def _table_inputs(self, attributes: Mapping[str, str]) -> dict[str, str]:
        moved = dict(attributes)
        for name, deleted in (("r1", "del1"), ("r2", "del2")):
            if cell := match_area(attributes.get(name, "")):
                area = self._sheet.area(cell)
                moved |= {name: cell_name(area.top, area.left)} if area else {deleted: "1"}
        return moved


def _result(value: Value) -> tuple[bytes, bytes]:
    """The `t` attribute and the `<v>` element."""
    if value is None:
        return b"", b""
    if isinstance(value, bool):
        return b' t="b"', b"<v>%d</v>" % value
    if isinstance(value, str):
        space = b' xml:space="preserve"' if value != value.strip() else b""
        return b' t="str"', b"<v%b>%b</v>" % (space, escape(value).encode())
    if isinstance(value, Error):
        # Excel keeps the newer errors in another part, and writes #VALUE! in the cell.
        return b' t="e"', b"<v>%b</v>" % (value.code if value.code in CLASSIC_ERRORS else "#VALUE!").encode()
    return b"", b"<v>%b</v>" % repr(value).removesuffix(".0").encode()


def _spelled(attributes: Mapping[str, Any]) -> bytes:
    return "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items()).encode()
