"""Which sheets, rows and columns the result has. Deleting one that the other side has used is a conflict."""

from collections import defaultdict
from typing import Any

from redraft.core.axis import Axis, merge_axes
from redraft.core.ids import digest
from redraft.core.merge import merge_fields
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import IdBox
from redraft.units.sheet.compare import AXIS_NAMES, changed_features, has_line_style
from redraft.units.sheet.describe import describe_feature, some_values
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import Link, linked_sheets, unpack
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.lexer import Kind, tokenize
from redraft.units.sheet.formula.references import NO_AREA
from redraft.units.sheet.formula.structured import parse_structured
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.merge.sides import WHOLE_SHEET, Side, Sides
from redraft.units.sheet.objects.table_references import tables_by_name
from redraft.units.sheet.places import band
from redraft.units.sheet.worksheet import Worksheet

_SHEET_ACTS = {"name": "renamed it “{}”", "order": "moved it to position {}", "state": "made it {}"}


def merge_structure(sides: Sides) -> None:
    for sheet in sides.base.lined_up.all_sheets():
        base, trunk, draft = (side.own.sheet_by_id(sheet.id) for side in sides.all)
        axes = {name: _merged_axis(name, base, trunk, draft) for name in AXIS_NAMES}
        sides.result.put_sheet(sheet.id, _sheet_record(sides, sheet.id)).put_axes(**axes)
    before = Book(sides.result.snapshot())
    for deleter, user in sides.pairs:
        _keep_what_is_used(sides, before, deleter, user)


def _merged_axis(name: str, base: Worksheet, trunk: Worksheet, draft: Worksheet) -> Axis:
    old, theirs, ours = (sheet.axis(name) for sheet in (base, trunk, draft))
    if old.record == theirs.record == ours.record:
        return theirs
    if base.deleted and trunk.deleted != draft.deleted:
        # The sheet is as the side that brings it back has it. The other's edits to it went when it was deleted.
        return theirs.including(ours) if draft.deleted else ours.including(theirs)
    return merge_axes(old, theirs, ours)


def _sheet_record(sides: Sides, id: int) -> dict[str, Any]:
    base, trunk, draft = (side.own.sheet_by_id(id) for side in sides.all)
    is_deleted = trunk.deleted if base.deleted == draft.deleted else draft.deleted
    living = [sheet for sheet in (trunk, draft) if not sheet.deleted]
    if len(living) < 2 or not base.name:
        record = dict(living[0].record if living else sides.result.sheet_by_id(id).record)
        if not base.name and not trunk.name:
            record["order"] = _after_trunks_new_sheets(sides, record["order"])
        return record | {"deleted": is_deleted or None}

    def clash(path: tuple[Any, ...], *records: Any) -> Any:
        sheets = (base, trunk, draft)
        values = (
            [sum(other.rank <= sheet.rank for other in sheet.book.sheets()) for sheet in sheets]
            if path[0] == "order"
            else records
        )
        acts = [_SHEET_ACTS[path[0]].format(value) for value in values]
        message = f"Both changed the sheet “{base.name}”: trunk {acts[1]}, and the draft {acts[2]}."
        return records[1 + (sides.decide((id, path), "sheet", (id, WHOLE_SHEET), message, values).take == "draft")]

    return dict(merge_fields(base.record, trunk.record, draft.record, clash))


def _after_trunks_new_sheets(sides: Sides, order: float) -> float:
    base_end, trunk_end = (max(sheet.rank[0] for sheet in side.own.sheets()) for side in (sides.base, sides.trunk))
    return order + trunk_end - base_end if order > base_end and trunk_end > base_end else order


class _Uses:
    """What one side did that needs sheets, rows or columns which `merged` lacks: sheet -> axis or "" -> id -> words."""

    def __init__(self, sides: Sides, merged: Book, user: Side) -> None:
        self._merged, self._user = merged, user
        self.found: dict[tuple[int, str], dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for at in sorted(user.changed):
            if user.has(at) and not self._is_there(at.sheet, at[1:] * 2):
                if sides.wrote(user, at):
                    act = "cleared" if user.cell(at).is_blank else f"wrote {user.shown(at)} in"
                    self._note(at.sheet, at[1:] * 2, f"{act} {user.name_of(at)}")
                elif sides.base.has(at) and _is_restyled(sides.base, user, at):
                    self._note(at.sheet, at[1:] * 2, "formatted cells there")
        for at, formula in sides.formulas_written(user):
            old = sides.base.cell(at).formula
            self._note_references(formula, old and sides.lined_up(at.sheet).bound(old, *at[1:]), at, "")
        self._note_features(sides)
        self._note_structure(sides)

    def _note_features(self, sides: Sides) -> None:
        for before, feature in changed_features(sides.base.lined_up, self._user.lined_up):
            if feature is None or (feature.owner.id and self._user.own.sheet_by_id(feature.owner.id).deleted):
                continue
            owner, words = feature.owner.id, f"set the {KINDS[feature.kind].noun} ({describe_feature(feature)})"
            old = before.bound()["refs"] if before else {}
            self._note(owner, WHOLE_SHEET, words)
            for slot, ref in feature.bound()["refs"].items():
                if isinstance(ref, bytes):
                    self._note_references(ref, old.get(slot), Host(owner), words)
                elif slot == "areas:0" and not any(self._is_there(owner, box) for box in ref):
                    for box in ref:
                        self._note(owner, box, words)

    def _note_structure(self, sides: Sides) -> None:
        for sheet in self._user.own.sheets():
            base, lined_up = sides.base.own.sheet_by_id(sheet.id), self._user.lined_up.sheet_by_id(sheet.id)
            if sheet.name != base.name or any(sheet.axis(name).record != base.axis(name).record for name in AXIS_NAMES):
                self._note(sheet.id, WHOLE_SHEET, "changed its name, rows or columns")
            for name in AXIS_NAMES:
                changes = sides.base.lined_up.snapshot().changes(
                    lined_up.book.snapshot(), sheet.formats(name).collection
                )
                for id, _, _ in changes:
                    self._note(
                        sheet.id, (id, 0, id, 0) if name == "rows" else (0, id, 0, id), "changed its size or format"
                    )
                self._note_revived(lined_up, base, name)
        for move in self._user.moves:
            self._note(move.sheet, WHOLE_SHEET, "sorted cells")

    def _note_revived(self, sheet: Worksheet, base: Worksheet, name: str) -> None:
        """Lines that a revert brings back have cells that nobody wrote just now."""
        stretches = self._user.own.sheet_by_id(sheet.id).axis(name).only_here(base.axis(name))
        spans = (span for ids in stretches if base.axis(name).knows(ids[0]) for span in sheet.axis(name).spans_of(ids))
        for first, last in spans:
            for row, column, cell in sheet.cells(band(first, last, name)):
                if not cell.is_blank:
                    self._note(sheet.id, sheet.box(Area(row, column, row, column)), "brought back cells there")

    def _note_references(self, formula: bytes, old: bytes | None, host: Host, words: str) -> None:
        known = unpack(old) if old else ()
        for text in (part for part in unpack(formula) if isinstance(part, str) and "[" in part and part not in known):
            self._note_table_columns(text, host, words)
        for link in unpack(formula):
            if not isinstance(link, Link) or link in known or len(link.sheets) == 2:
                continue
            (top, bottom), (left, right) = link.row_ids(host.row), link.column_ids(host.column)
            box = WHOLE_SHEET if link.flags & NO_AREA else (top or 0, left or 0, bottom or 0, right or 0)
            for sheet in linked_sheets(link, self._user.own, host):
                if not self._is_there(sheet.id, box):
                    self._note(sheet.id, box, words or self._reference_words(host))

    def _note_table_columns(self, text: str, host: Host, words: str) -> None:
        book = self._user.own
        for reference in (parse_structured(token.text) for token in tokenize(text) if token.kind is Kind.STRUCTURED):
            if (table := tables_by_name(book).get(reference.table.lower())) and (area := reference.area(table)):
                words = words or self._reference_words(host)
                _, left, _, right = book.sheet_by_id(table.sheet).box(area)
                for id in (left, right) if reference.columns else (0,):
                    self._note(table.sheet, (0, id, 0, id), words)

    def _reference_words(self, host: Host) -> str:
        return f"used it in the formula {self._user.shown(host)} in {self._user.name_of(host)}"

    def _is_there(self, sheet_id: int, box: IdBox) -> bool:
        sheet = self._merged.sheet_by_id(sheet_id)
        return not sheet.deleted and sheet.area(box) is not None

    def _note(self, sheet_id: int, box: IdBox, words: str) -> None:
        sheet, own = self._merged.sheet_by_id(sheet_id), self._user.own.sheet_by_id(sheet_id)
        if not sheet_id or own.area(box) is None:
            return
        if sheet.deleted:
            self.found[sheet_id, ""][sheet_id].append(words)
        for name, across in (("rows", (box[0], 0, box[2], 0)), ("columns", (0, box[1], 0, box[3]))):
            for id in {*across} - {0} if sheet.area(across) is None else ():
                self.found[sheet_id, name][id].append(words)


def _is_restyled(base: Side, side: Side, at: Host) -> bool:
    """Formatting a whole column is no edit to each of the rows that cross it."""
    old, new = (each.lined_up.sheet_by_id(at.sheet) for each in (base, side))
    before, after = base.cell(at), side.cell(at)
    return before.style != after.style and not has_line_style(old, new, at.row, at.column, before, after)


def _keep_what_is_used(sides: Sides, merged: Book, deleter: Side, user: Side) -> None:
    pairs = [(sheet, deleter.own.sheet_by_id(sheet.id)) for sheet in sides.base.own.sheets()]
    gone = {
        (old.id, name): old.axis(name).only_here(new.axis(name))
        for old, new in pairs
        for name in AXIS_NAMES
        if not new.deleted
    }
    gone |= {(old.id, ""): [range(old.id, old.id + 1)] for old, new in pairs if new.deleted}
    if not any(gone.values()):
        return
    for (sheet_id, name), uses in _Uses(sides, merged, user).found.items():
        for ids in gone.get((sheet_id, name), ()):
            if words := list(dict.fromkeys(word for id, done in uses.items() if id in ids for word in done)):
                _settle(sides, deleter, user, (sheet_id, name, ids), words)


def _settle(sides: Sides, deleter: Side, user: Side, deleted: tuple[int, str, range], words: list[str]) -> None:
    sheet_id, name, ids = deleted
    box = WHOLE_SHEET if not name else (ids[0], 0, ids[-1], 0) if name == "rows" else (0, ids[0], 0, ids[-1])
    more = f", and {len(words) - 3} more" if len(words) > 3 else ""
    message = f"{deleter.words.capitalize()} deleted {{where}}, and {user.words} {', '.join(words[:3])}{more}."
    values = [None if side is deleter else _contents(side, sheet_id, box) for side in sides.all]
    resolution = sides.decide(
        (sheet_id, name, ids[0], len(ids), digest(words)),
        f"{name or 'sheet'}-deleted",
        (sheet_id, box),
        message,
        values,
    )
    if sides.winner(resolution)[0] is deleter:
        return
    sheet, kept = sides.result.sheet_by_id(sheet_id), user.own.sheet_by_id(sheet_id)
    if not name:
        sides.result.put_sheet(sheet_id, kept.record).put_axes(
            *(kept.axis(each).including(sheet.axis(each)) for each in AXIS_NAMES)
        )
        return
    axis = kept.axis(name)
    living = [range(axis.id_at(first), axis.id_at(last) + 1) for first, last in axis.spans_of(ids)]
    sheet.put_axes(**{name: sheet.axis(name).with_life(living, alive=True)})


def _contents(side: Side, sheet_id: int, box: IdBox) -> Any:
    sheet = side.lined_up.sheet_by_id(sheet_id)
    return some_values(sheet, area) if box != WHOLE_SHEET and (area := sheet.area(box)) else sheet.name
