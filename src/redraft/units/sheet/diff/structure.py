"""Changes to sheets, to rows and columns, and the moves of cells."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import Any

from rapidfuzz.distance import LCSseq

from redraft.core.changes import Change
from redraft.core.ids import digest
from redraft.units.sheet.book import Book
from redraft.units.sheet.compare import AXIS_NAMES, changed_cells, has_line_style, plain_content
from redraft.units.sheet.describe import line_properties, some_values
from redraft.units.sheet.diff.comparison import Comparison, Edit
from redraft.units.sheet.edits.formats import describe_style
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.lines import LineFormat
from redraft.units.sheet.moves import Move
from redraft.units.sheet.places import band, line_words, location_of, place_of
from redraft.units.sheet.styles import differing
from redraft.units.sheet.worksheet import Worksheet


def sheet_edits(states: Comparison) -> Iterator[Edit]:
    base, draft = states.base, states.draft
    kept = [
        [sheet.id for sheet in one.sheets() if not other.sheet_by_id(sheet.id).deleted]
        for one, other in ((base, draft), (draft, base))
    ]
    reordered = {kept[0][step.src_pos] for step in LCSseq.editops(*kept) if step.tag == "delete"}
    for id in dict.fromkeys(sheet.id for book in (draft, base) for sheet in book.sheets()):
        old, new = base.sheet_by_id(id), draft.sheet_by_id(id)
        edit = partial(_sheet_edit, old, new)
        if old.deleted:
            yield edit("added", None, new.name, f"Added the sheet “{new.name}”", deleted=True)
        elif new.deleted:
            yield edit("deleted", old.name, None, f"Deleted the sheet “{old.name}”", **old.record, deleted=None)
        else:
            if old.name != new.name:
                yield edit("renamed", old.name, new.name, f"Renamed “{old.name}” to “{new.name}”", name=old.name)
            if old.hidden != new.hidden:
                words = f"{'Hid' if new.hidden else 'Showed'} the sheet “{new.name}”"
                states_of = ["hidden" if sheet.hidden else "visible" for sheet in (old, new)]
                yield edit(
                    "hidden" if new.hidden else "shown",
                    states_of[0],
                    states_of[1],
                    words,
                    state=old.record.get("state"),
                )
            if reordered and old.rank != new.rank and (id in reordered or not _any_moved(states, reordered)):
                before, after = base.sheets().index(old) + 1, draft.sheets().index(new) + 1
                yield edit("moved", before, after, f"Moved “{new.name}” to position {after}", order=old.rank[0])


def _any_moved(states: Comparison, ids: set[int]) -> bool:
    return all(states.base.sheet_by_id(id).rank != states.draft.sheet_by_id(id).rank for id in ids)


def _sheet_edit(
    old: Worksheet, new: Worksheet, verb: str, before: Any, after: Any, summary: str, **undone: Any
) -> Edit:
    def undo(book: Book) -> None:
        book.put_sheet(old.id, book.sheet_by_id(old.id).record | undone)

    place, base_place = (None if sheet.deleted else place_of(sheet) for sheet in (new, old))
    name = old.name if new.deleted else new.name
    return Edit(
        Change(digest("sheet", verb, old.id), f"sheet-{verb}", name, before, after, summary, place, base_place), undo
    )


def line_edits(old: Worksheet, new: Worksheet) -> Iterator[Edit]:
    for name in AXIS_NAMES:
        for verb, sheet, other in (("deleted", old, new), ("added", new, old)) if not old.deleted else ():
            stretches = sheet.axis(name).only_here(other.axis(name))
            for first, last, ids in _adjacent(sheet, name, stretches):
                yield _line_edit(sheet, name, verb, first, last, ids)
        yield from _format_edits(old, new, name)


def _adjacent(sheet: Worksheet, name: str, stretches: list[range]) -> list[tuple[int, int, list[range]]]:
    axis, joined = sheet.axis(name), list[tuple[int, int, list[range]]]()
    for first, last in sorted(span for ids in stretches for span in axis.spans_of(ids)):
        ids = [range(axis.id_at(first), axis.id_at(last) + 1)]
        if joined and joined[-1][1] + 1 == first:
            first, _, earlier = joined.pop()
            ids = earlier + ids
        joined.append((first, last, ids))
    return joined


def _line_edit(sheet: Worksheet, name: str, verb: str, first: int, last: int, ids: list[range]) -> Edit:
    def undo(book: Book) -> None:
        target = book.sheet_by_id(sheet.id)
        target.put_axes(**{name: target.axis(name).including(sheet.axis(name)).with_life(ids, alive=verb == "deleted")})

    area, words = band(first, last, name), line_words(first, last, name)
    change = Change(
        digest(name, verb, sheet.id, ids[0].start), f"{name}-{verb}", location_of(sheet, area), None, None, ""
    )
    change.count = last - first + 1
    if verb == "added":
        change.summary, change.place = f"Inserted {words}", place_of(sheet, area)
    else:
        change.summary, change.base_place = f"Deleted {words}", place_of(sheet, area)
        change.before = some_values(sheet, area) or None
    return Edit(change, undo)


def _format_edits(old: Worksheet, new: Worksheet, name: str) -> Iterator[Edit]:
    axis, old_formats, new_formats = new.axis(name), old.formats(name), new.formats(name)
    found = []
    for id, _, _ in old.book.snapshot().changes(new.book.snapshot(), new_formats.collection):
        if position := axis.position(id):
            before, after = old_formats.get(id), new_formats.get(id)
            if not old.deleted and old.axis(name).position(id) is None and position > 1:
                # A new line takes its neighbour's format, which may have been changed since.
                models = [formats.get(axis.id_at(position - 1)) for formats in (new_formats, old_formats)]
                before = {key: value for model in models for key, value in model.items() if after.get(key) == value}
            if changed := describe_line_change(old.book, new.book, before, after):
                found.append((position, id, changed))
    found.sort(key=lambda entry: entry[0])
    for _, group in groupby(enumerate(found), key=lambda pair: (pair[1][0] - pair[0], pair[1][2][1])):
        run = [entry for _, entry in group]
        (first, id, (before, after)), last = run[0], run[-1][0]
        area, summary = band(first, last, name), _format_words(line_words(first, last, name), name, after)
        base_area = old.area(new.box(area))
        base_place = place_of(old, base_area) if base_area and not old.deleted else None
        change = Change(
            digest(name, "format", new.id, id), f"{name}-format", location_of(new, area), before, after, summary
        )
        change.place, change.base_place, change.count = place_of(new, area), base_place, len(run)
        yield Edit(change, partial(_restore_formats, old, new, name, [id for _, id, _ in run]))


def _format_words(lines: str, name: str, changes: dict[str, Any]) -> str:
    if changes.keys() == {"hidden"}:
        return f"{'Hid' if changes['hidden'] else 'Showed'} {lines}"
    if changes.keys() == {"size"} and changes["size"]:
        return f"Gave {lines} a {line_properties(changes, name)}"
    return f"Formatted {lines}: {line_properties(changes, name)}"


def describe_line_change(
    old: Book, new: Book, before: LineFormat, after: LineFormat
) -> tuple[dict[str, Any], dict[str, Any]] | None:
    def described(book: Book, one: LineFormat, other_book: Book, other: LineFormat) -> dict[str, Any]:
        changes = {name: value for name, value in differing(other, one).items() if name not in ("style", "custom")}
        styles = differing(other_book.styles.get(other.get("style", 0)), book.styles.get(one.get("style", 0)))
        return changes | describe_style(book, styles)

    pair = described(old, before, new, after), described(new, after, old, before)
    return pair if pair[1] else None


def _restore_formats(old: Worksheet, new: Worksheet, name: str, ids: list[int], book: Book) -> None:
    sheet, chosen = book.sheet_by_id(old.id), set(ids)
    for id in ids:
        sheet.formats(name).put(id, old.formats(name).get(id))
    for at in changed_cells(old.book, new.book):
        if at.sheet == old.id and (at.row if name == "rows" else at.column) in chosen:
            before, after = old.cell_by_id(*at[1:]), new.cell_by_id(*at[1:])
            if has_line_style(old, new, at.row, at.column, before, after):
                sheet.put_cells(at.row, {at.column: sheet.cell_by_id(*at[1:])._replace(style=before.style)})


def move_changes(states: Comparison) -> list[Change]:
    """One for each of the draft's moves, in their order."""
    changes, seen = [], list[str]()
    for move, replaced in zip(states.moves, states.pasted_over, strict=True):
        seen.append(name := digest(move))
        source, target = (_moved_area(states, each) for each in (move, move.inverse()))
        sheet = states.aligned.sheet_by_id(move.sheet)
        lost = [plain_content(sheet, *cell[1:], old) for cell, old in replaced.items() if not old.is_blank]
        before, after = location_of(*source), location_of(*target)
        kind, summary = (
            ("range-moved", f"Moved {before} to {after}") if move.is_cut else ("range-sorted", f"Sorted {after}")
        )
        summary += f", over {len(lost)} filled cell{'s' * (len(lost) > 1)}" if lost else ""
        id = digest("move", name, seen.count(name))
        was, now = (before, after) if move.is_cut else (None, None)
        changes.append(Change(id, kind, after, was, now, summary, place_of(*target), place_of(*source), len(move.rows)))
    return changes


def _moved_area(states: Comparison, move: Move) -> tuple[Worksheet, Area]:
    def spanned(sheet: Worksheet) -> Area | None:
        rows, columns = (
            [at for id in getattr(move, name) if (at := sheet.axis(name).position(id))] for name in AXIS_NAMES
        )
        return (
            Area(min(rows), min(columns), max(rows), max(columns)) if rows and columns and not sheet.deleted else None
        )

    sheets = (book.sheet_by_id(move.sheet) for book in (states.draft, states.aligned))
    return next((sheet, area) for sheet in sheets if (area := spanned(sheet)))
