"""Cells, and the formats of rows and columns: content is one field, and each property of a style is another."""

from collections import defaultdict
from typing import Any

from redraft.core.ids import digest
from redraft.core.merge import Resolution
from redraft.units.sheet import calc
from redraft.units.sheet.cells import Cell, Formula
from redraft.units.sheet.compare import AXIS_NAMES, LARGEST_LISTED_BLOCK, blocks, has_cell
from redraft.units.sheet.describe import line_properties, properties, quoted
from redraft.units.sheet.edits.entry import read_typed
from redraft.units.sheet.edits.formats import describe_style
from redraft.units.sheet.edits.values import to_value
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import bind_typed
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.lines import LineFormat
from redraft.units.sheet.merge.sides import Side, Sides, one_cell
from redraft.units.sheet.styles import Style, differing
from redraft.units.sheet.worksheet import Worksheet

_SHOWN_VALUES = 5


def merge_cells(sides: Sides) -> None:
    """Line formats come first, since a cell that only has its row's or column's style is not stored."""
    _merge_line_formats(sides)
    _CellMerge(sides).run()


class _CellMerge:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self._merged: dict[Host, Cell] = {}
        self._clashes: list[Host] = []
        self._style_clashes: dict[tuple[int, int, int], list[Host]] = defaultdict(list)
        self._styles: dict[tuple[int, int, int], tuple[int, Style]] = {}

    def run(self) -> None:
        sides, (_, trunk, draft) = self._sides, self._sides.all
        unsettled = {sheet.id for sheet in sides.result.sheets() if self._lines_differ(sheet)}
        for at in (*draft.known, *(at for at in trunk.known if at not in draft.known and not trunk.has(at))):
            if draft.has(at) and has_cell(sides.result, at):
                is_shared = (at in trunk.changed or at.sheet in unsettled) and trunk.has(at)
                self._merged[at] = self._merge(at) if is_shared else draft.cell(at)
        for sheet, area, cells in self._blocks(self._clashes):
            for group in [cells] if len(cells) > LARGEST_LISTED_BLOCK else ([at] for at in cells):
                self._settle_contents(sheet, area, group)
        for styles, clashing in self._style_clashes.items():
            for sheet, area, cells in self._blocks(clashing):
                self._settle_styles(styles, sheet, area, cells)
        rows: dict[tuple[int, int], dict[int, Cell]] = defaultdict(dict)
        for at, cell in self._merged.items():
            rows[at.sheet, at.row][at.column] = cell
        for (sheet, row), cells_of_row in rows.items():
            sides.result.sheet_by_id(sheet).put_cells(row, cells_of_row)

    def _lines_differ(self, sheet: Worksheet) -> bool:
        """Whether trunk's cell may matter though trunk did not write it: its row or column was styled or guessed."""
        base, trunk, draft = (side.lined_up.snapshot().fingerprint for side in self._sides.all)
        formats = (sheet.formats(name).collection for name in AXIS_NAMES)
        guessed = sheet.guessed_collection
        return trunk(guessed) != draft(guessed) or any(base(name) != trunk(name) for name in formats)

    def _merge(self, at: Host) -> Cell:
        sides = self._sides
        base, trunk, draft = (side.cell(at) for side in sides.all)
        content = trunk
        if sides.wrote(sides.draft, at):
            if not sides.wrote(sides.trunk, at) and not sides.is_guessed(at):
                content = draft
            elif at in sides.decided:
                content = self._resolved(at, sides.decided[at])
            elif not sides.hold_the_same(sides.trunk, sides.draft, at):
                self._clashes.append(at)
            elif not trunk.is_blank or not base.is_blank:
                sides.agree(one_cell(at))
        if (styles := (base.style, trunk.style, draft.style)) not in self._styles:
            self._styles[styles] = merge_styles(sides, *styles)
        style, clashing = self._styles[styles]
        if clashing:
            self._style_clashes[styles].append(at)
        if at in sides.decided:
            style = self._showing(style, sides.decided[at])
        return content if content.style == style else content._replace(style=style)

    def _blocks(self, cells: list[Host]) -> list[tuple[int, Area, list[Host]]]:
        by_sheet = defaultdict(list)
        for at in cells:
            sheet = self._sides.lined_up(at.sheet)
            by_sheet[at.sheet].append((sheet.rows.position(at.row) or 0, sheet.columns.position(at.column) or 0, at))
        return [
            (id, area, [at for _, _, at in group]) for id, placed in by_sheet.items() for area, group in blocks(placed)
        ]

    def _settle_contents(self, sheet: int, area: Area, cells: list[Host]) -> None:
        sides, first = self._sides, cells[0]
        values: list[Any] = [[side.plain(at) for at in cells] for side in sides.all]
        paster = next((side for side in (sides.trunk, sides.draft) if first in side.pasted_over), None)
        if len(cells) > 1:
            message = f"Trunk and the draft wrote different things in {len(cells):,} cells of {{where}}."
            shown = [each[:_SHOWN_VALUES] for each in values]
            resolution = sides.decide(
                (first, digest(values)), "value", (sheet, sides.lined_up(sheet).box(area)), message, shown
            )
        else:
            values = [each[0] for each in values]
            words = [side.shown(first) for side in sides.all]
            # A format may round the difference away.
            base, trunk, draft = words if len(set(words)) == 3 else map(quoted, values)
            message = f"{{where}} was {base}. Trunk made it {trunk}, and the draft made it {draft}."
            if sides.is_guessed(first):
                message += " That row came from an updated file, and may not be the same record any more."
            if paster and paster.cell(first).is_blank:
                writer = sides.draft if paster is sides.trunk else sides.trunk
                message = (
                    f"{paster.words.capitalize()} moved cells from {{where}} onto a cell where {writer.words} wrote "
                    f"{quoted(writer.plain(first))}. Keeping that puts it where the moved cell was."
                )
            kind = "formula" if any(side.cell(first).formula for side in (sides.trunk, sides.draft)) else "value"
            resolution = sides.decide(first, kind, one_cell(first), message, values, "value")
        for at in cells:
            self._merged[at] = self._resolved(at, resolution)._replace(
                style=self._showing(self._merged[at].style, resolution)
            )

    def _resolved(self, at: Host, resolution: Resolution) -> Cell:
        if resolution.take != "value":
            return self._sides.winner(resolution)[0].cell(at)
        typed, book = resolution.value, self._sides.result
        if isinstance(typed, str) and typed[1:] and typed.startswith("="):
            formula = bind_typed(typed, book, at)
            return Cell(formula=Formula(formula, dynamic=calc.needs_array(book, book.sheet_by_id(at.sheet), formula)))
        return Cell(to_value(read_typed(typed)[0] if isinstance(typed, str) else typed, book.date1904)[0])

    def _showing(self, style: int, resolution: Resolution) -> int:
        """A typed date or percentage gives its format to a cell that has none."""
        styles = self._sides.result.styles
        if not isinstance(resolution.value, str) or "number_format" in styles.get(style):
            return style
        plain, code = read_typed(resolution.value)
        return styles.changed(style, {"number_format": code or to_value(plain, self._sides.result.date1904)[1]})

    def _settle_styles(self, styles: tuple[int, int, int], sheet: int, area: Area, cells: list[Host]) -> None:
        sides, book = self._sides, self._sides.result
        drafted = self._styles[styles][1]
        values = [describe_style(book, {name: book.styles.get(id).get(name) for name in drafted}) for id in styles]
        message = f"Trunk formatted {{where}} with {properties(values[1])}, and the draft with {properties(values[2])}."
        if (
            sides.decide(
                (cells[0], len(cells)), "style", (sheet, sides.lined_up(sheet).box(area)), message, values
            ).take
            == "draft"
        ):
            for at in cells:
                self._merged[at] = self._merged[at]._replace(style=book.styles.changed(self._merged[at].style, drafted))


def merge_styles(sides: Sides, base: int, trunk: int, draft: int) -> tuple[int, Style]:
    """The merged style with trunk's side of any clash, and the draft's side of those."""
    if draft in (base, trunk) or base == trunk:
        return trunk if draft == base else draft, {}
    styles = sides.result.styles
    theirs, ours = (differing(styles.get(base), styles.get(id)) for id in (trunk, draft))
    clashing = {name: value for name, value in ours.items() if theirs.get(name, value) != value}
    return styles.changed(trunk, {name: value for name, value in ours.items() if name not in clashing}), clashing


def _merge_line_formats(sides: Sides) -> None:
    before, after = sides.base.lined_up.snapshot(), sides.draft.lined_up.snapshot()
    for sheet in sides.result.sheets():
        for name in AXIS_NAMES:
            lines, axis = sheet.formats(name), sheet.axis(name)
            clashes: dict[str, list[tuple[int, list[LineFormat], LineFormat]]] = defaultdict(list)
            for id, _, _ in before.changes(after, lines.collection):
                if not (_has_line(sides.draft, sheet.id, name, id) and axis.position(id)):
                    continue
                base, trunk, draft = (side.lined_up.sheet_by_id(sheet.id).formats(name).get(id) for side in sides.all)
                trunk = trunk if _has_line(sides.trunk, sheet.id, name, id) else base
                theirs, ours = differing(base, trunk), differing(base, draft)
                clashing = {
                    key: value for key, value in ours.items() if theirs.get(key, value) != value and key != "style"
                }
                style, drafted = merge_styles(sides, *(format.get("style", 0) for format in (base, trunk, draft)))
                lines.put(id, {**base, **ours, **theirs, "style": style})
                if clashing or drafted:
                    shown = [_describe_line(sides, format, clashing, drafted) for format in (base, trunk, draft)]
                    styled = {"style": sides.result.styles.changed(style, drafted)}
                    clashes[repr(shown)].append((id, shown, clashing | styled))
            for group in clashes.values():
                group.sort(key=lambda entry: axis.position(entry[0]) or 0)
                (first, shown, _), last = group[0], group[-1][0]
                message = (
                    f"Both formatted {{where}}: trunk with {line_properties(shown[1], name)}, "
                    f"and the draft with {line_properties(shown[2], name)}."
                )
                box = (first, 0, last, 0) if name == "rows" else (0, first, 0, last)
                if (
                    sides.decide((sheet.id, first, len(group)), f"{name}-format", (sheet.id, box), message, shown).take
                    == "draft"
                ):
                    for id, _, changes in group:
                        lines.update([id], **changes)


def _describe_line(sides: Sides, format: LineFormat, names: LineFormat, style_names: Style) -> LineFormat:
    style = sides.result.styles.get(format.get("style", 0))
    return {name: format.get(name) for name in names} | describe_style(
        sides.result, {name: style.get(name) for name in style_names}
    )


def _has_line(side: Side, sheet_id: int, name: str, id: int) -> bool:
    sheet = side.own.sheet_by_id(sheet_id)
    return not sheet.deleted and sheet.axis(name).position(id) is not None
