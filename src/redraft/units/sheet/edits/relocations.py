"""Sort, and cut and paste. Both read values or dependents, so the book must be settled."""

from collections.abc import Sequence

from redraft.units.sheet import calc, hooks
from redraft.units.sheet.cells import Error, Value
from redraft.units.sheet.edits import guards
from redraft.units.sheet.formula import rewrite
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.moves import Move, log_move, permute
from redraft.units.sheet.rewriting import rewrite_cells, rewrite_features
from redraft.units.sheet.table_columns import data_rows, table_name
from redraft.units.sheet.worksheet import Worksheet

_GO_WITH_THEIR_CELL = ("comment", "threadedComment", "hyperlink")


def sort_rows(sheet: Worksheet, area: Area, keys: Sequence[tuple[int, bool]]) -> None:
    """`keys` are (offset of a column, ascending). Ties keep their order, blanks go last, hidden rows stay."""
    check_sortable(sheet, area)
    values = dict(zip(sheet.rows.ids(area.top, area.bottom), sheet.values(area), strict=True))
    slots = [id for id in values if not sheet.row_formats.get(id).get("hidden")]
    order = slots
    for offset, ascending in reversed(keys):
        filled = [id for id in order if values[id][offset] is not None]
        filled.sort(key=lambda id: _sort_key(values[id][offset]), reverse=not ascending)
        order = filled + [id for id in order if values[id][offset] is None]
    reorder_rows(sheet, area, slots, order)


def check_sortable(sheet: Worksheet, area: Area) -> None:
    guards.check_size(area)
    guards.check_allowed(sheet, "sort")
    guards.check_writable(sheet, area)
    blocks = [*sheet.merged_areas(), *sheet.array_areas(), *calc.spill_areas(sheet)]
    if tall := next((block for block in blocks if block.overlap(area) and block.size > 1), None):
        raise guards.invalid(f"{tall} is merged, or one array, and cannot be sorted.", "Unmerge it, or leave it out.")
    for table in sheet.features("table"):
        if (part := table.areas()[0].overlap(area)) and not data_rows(table).covers(part):
            message = f"{area} takes in the header or totals of the table {table_name(table)}."
            raise guards.invalid(message, f"Sort only its data, {data_rows(table)}.")


def reorder_rows(sheet: Worksheet, area: Area, slots: list[int], order: list[int]) -> None:
    """Within the columns of `area`, the rows with the ids in `order` take the places of those in `slots`."""
    if order != slots:
        move = Move.sort(sheet.id, dict(zip(order, slots, strict=True)), sheet.columns.ids(area.left, area.right))
        permute(sheet.book, move)
        log_move(sheet.book, move)


def cut_and_paste(source: Worksheet, area: Area, sheet: Worksheet, target: Area) -> None:
    """References to the moved cells follow them, and those to cells that were pasted over become `#REF!`."""
    book = sheet.book
    for each, block in ((source, area), (sheet, target)):
        guards.check_size(block)
        guards.check_writable(each, block)
        guards.check_whole_merges(each, block)
    if (source, area) == (sheet, target):
        return
    _check_tables(source, area, sheet, target)
    cut = rewrite.Cut(source.id, area, sheet.id, target.top - area.top, target.left - area.left)
    move = Move(True, source.id, *_ids(source, area), sheet.id, *_ids(sheet, target))

    def followed(formula: Bound, host: Host, new_host: Host | None = None) -> Bound:
        return rewrite.follow_cut(formula, book, host, cut, new_host)

    readers = {*calc.dependents(book, source, area), *calc.dependents(book, sheet, target)}
    rewrite_cells(book, sorted(Host(*cell) for cell in readers if not move.takes(Host(*cell))), followed)
    rewrite_features(book, followed)
    covered = set(move.pasted_over())
    for cell in covered:
        sheet.put_cells(cell.row, {cell.column: None})
    for kind in (*_GO_WITH_THEIR_CELL, "shape", "mergeCell"):
        for feature in sheet.features(kind):
            spots = feature.areas()
            if spots and target.covers(spots[0]) and not (source is sheet and area.covers(spots[0])):
                feature.delete()
    permute(book, move, followed)
    for cell in map(move.place, covered):
        source.put_cells(cell.row, {cell.column: None})
    log_move(book, move)
    hooks.after_write(source, area)
    hooks.after_write(sheet, target)


def _check_tables(source: Worksheet, area: Area, sheet: Worksheet, target: Area) -> None:
    for owner, block in ((source, area), (sheet, target)):
        for table in owner.features("table"):
            whole = table.areas()[0]
            goes_along = owner is source and area.covers(whole)
            is_hit = (
                owner is sheet and block is target and any(area.covers(t.areas()[0]) for t in source.features("table"))
            )
            if (part := whole.overlap(block)) and not goes_along and (is_hit or not data_rows(table).covers(part)):
                message = f"That would break up the table {table_name(table)}."
                raise guards.invalid(message, f"Move all of {whole}, or only cells of its data.")


def _ids(sheet: Worksheet, area: Area) -> tuple[list[int], list[int]]:
    return sheet.rows.ids(area.top, area.bottom), sheet.columns.ids(area.left, area.right)


def _sort_key(value: Value) -> tuple[int, float, str]:
    """Numbers, then text without regard to case, then FALSE and TRUE, then errors."""
    if isinstance(value, str):
        return 1, 0, value.casefold()
    if isinstance(value, Error) or value is None:
        return 3, 0, ""
    return 2 if isinstance(value, bool) else 0, value, ""
