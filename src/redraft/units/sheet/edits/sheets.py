"""Adds, copies, renames, moves, hides and deletes sheets."""

import re
from collections.abc import Iterable
from itertools import count
from typing import Any
from uuid import UUID, uuid5

from redraft.core.errors import RedraftError
from redraft.core.ids import fresh_id
from redraft.ooxml.package import Package
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.edits import guards
from redraft.units.sheet.features import Feature, Link
from redraft.units.sheet.formula import rewrite
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.markup import dump, load, set_attribute
from redraft.units.sheet.table_columns import spare_table_name, table_name
from redraft.units.sheet.worksheet import Worksheet

LONGEST_NAME = 31
_NOT_IN_NAMES = set("\\/?*[]:\t\r\n")
_NOT_COPIED = {"controls": "form controls", "oleObjects": "embedded objects"}
_SLICER = re.compile(rb"<\w+:(?:time)?slicer ")
_GUID = re.compile(rb'(?:(?<= id=")|(?<=parentId=")|(?<=tc=))\{[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){4}[0-9A-Fa-f]{8}\}')
_SHARED_BY_COPIES = ("image", "hyperlink", "pivotCacheDefinition")


def add_sheet(book: Book, name: str, position: int | None = None) -> Worksheet:
    guards.check_structure_allowed(book)
    return book.put_sheet(fresh_id(), {"name": _checked_name(book, name), "order": _order(book.sheets(), position)})


def rename_sheet(sheet: Worksheet, name: str) -> None:
    _change(sheet, name=_checked_name(sheet.book, name, sheet))


def move_sheet(sheet: Worksheet, position: int) -> None:
    sheets = sheet.book.sheets()
    if guards.whole_number(position, "position", 1, len(sheets)) != sheets.index(sheet) + 1:
        _change(sheet, order=_order([other for other in sheets if other is not sheet], position))


def hide_sheet(sheet: Worksheet, hidden: bool) -> None:
    if hidden:
        _check_not_last(sheet, "hidden")
    _change(sheet, state=sheet.record.get("state", "hidden") if hidden else None)


def delete_sheet(sheet: Worksheet) -> None:
    _check_not_last(sheet, "deleted")
    _change(sheet, deleted=True)


def spare_name(book: Book, name: str) -> str:
    """`Data (2)`, or the first such name that is free."""
    name = re.sub(r" \(\d+\)$", "", name)
    names = (name[: LONGEST_NAME - len(suffix)] + suffix for suffix in map(" ({})".format, count(2)))
    return next(name for name in names if book.find_sheet(name) is None)


def copy_sheet(source: Worksheet, name: str | None) -> tuple[Worksheet, list[str]]:
    """The copy follows its original, and shares its row and column ids. Also returns what could not be copied."""
    book = source.book
    if not source.is_grid:
        raise RedraftError("unsupported", "A chart sheet cannot be copied.", "Add a chart to a worksheet instead.")
    sheet = add_sheet(book, spare_name(book, source.name) if name is None else name, book.sheets().index(source) + 2)
    sheet.put_axes(source.rows, source.columns)
    sheet.row_formats.copy(source.row_formats, source.rows, MAX_ROWS)
    sheet.column_formats.copy(source.column_formats, source.columns, MAX_COLUMNS)
    copier = _Copier(source, sheet)
    for _, row_id, cells in source.scan_rows():
        sheet.put_cells(row_id, {id: copier.cell(cell, row_id, id) for id, cell in cells.items()})
    left_out: dict[str, None] = {}
    for kind in source.feature_kinds():
        for feature in source.features(kind) if KINDS[kind].home != "part" or KINDS[kind].attached else ():
            if (noun := _why_not_copied(feature)) is None:
                copier.feature(feature)
            elif noun:
                left_out[noun] = None
    return sheet, list(left_out)


def _why_not_copied(feature: Feature) -> str | None:
    """What to call a feature that stays behind: empty for a mere piece of one, and None if it is copied."""
    markup = feature.record["xml"]
    if feature.kind == "anchor" and _SLICER.search(markup):
        return "slicers"
    is_control = b'ObjectType="Note"' not in markup if feature.kind == "shape" else b"compatExt " in markup
    return _NOT_COPIED.get(feature.kind, "" if is_control else None)


class _Copier:
    def __init__(self, source: Worksheet, sheet: Worksheet) -> None:
        self._source, self._sheet, self._book = source, sheet, sheet.book
        self._tables: dict[str, str] = {}
        for old in map(table_name, source.features("table")):
            self._tables[old] = spare_table_name([self._book], old, self._tables.values())

    def cell(self, cell: Cell, row: int, column: int) -> Cell:
        if not (formula := cell.formula):
            return self._source.input_cell(row, column, cell)
        source = self._formula(self._source.bound(formula, row, column))
        return cell._replace(formula=formula._replace(source=source, offset=(0, 0)))

    def feature(self, feature: Feature) -> str:
        record, kind = feature.bound(), KINDS[feature.kind]
        is_thread = feature.kind in ("comment", "threadedComment")
        markup = _GUID.sub(self._new_guid, record["xml"]) if is_thread else record["xml"]
        element, id = load(markup), feature.id if kind.single else fresh_id()
        for child in element.iter("{*}*"):
            for attribute in [name for name in map(str, child.attrib) if name.endswith("}uid")]:
                del child.attrib[attribute]
        for view in element.iter("{*}sheetView"):
            set_attribute(view, "tabSelected", None)
        set_attribute(element, "codeName", None)
        if feature.kind == "table":
            element.attrib.update(dict.fromkeys(("name", "displayName"), self._tables[table_name(feature)]))
        copy: dict[str, Any] = record | {"xml": dump(element)}
        copy["refs"] = {
            slot: self._formula(ref) if isinstance(ref, bytes) else ref for slot, ref in record["refs"].items()
        }
        copy["links"] = {name: list(self._link(link)) for name, link in feature.links.items()}
        if kind.home == "part":
            copy["part"] = f"new/{feature.kind}/{id}"
        self._sheet.put_feature(feature.kind, id, copy)
        return str(copy.get("part"))

    def _new_guid(self, old: re.Match[bytes]) -> bytes:
        """A comment's id is unique in the workbook, and its replies and its note name it."""
        return f"{{{uuid5(UUID(old[0].decode()), str(self._sheet.id))}}}".upper().encode()

    def _link(self, link: Link) -> Link:
        if link.external or link.kind in _SHARED_BY_COPIES:
            return link
        if linked := self._source.feature_for_part(link.target):
            return link._replace(target=self.feature(linked))
        return link._replace(target=copy_file(self._book, self._book.package, link.target, _SHARED_BY_COPIES))

    def _formula(self, formula: Bound) -> Bound:
        for old, new in self._tables.items():
            formula = rewrite.rename(formula, old, new)
        return rewrite.replace_sheets(formula, {self._source.id: self._sheet.id})


def copy_file(book: Book, package: Package, name: str, shared: Iterable[str] = (), depth: int = 0) -> str:
    """Adds a part of `package` to the book with all that it links to, except links of the `shared` kinds."""
    if name not in package:
        return name
    links = [
        Link(link.type, link.target, link.external)
        if link.external or link.kind in shared
        else Link(link.type, copy_file(book, package, link.target, shared, depth + 1))
        for link in (package.relationships(name) if depth < 4 else ())
    ]
    ids = [link.id for link in package.relationships(name)]
    stem, _, extension = name.rpartition(".")
    pattern = stem.rstrip("0123456789").replace("{", "").replace("}", "") + "{}." + extension
    return book.add_file(
        pattern, package.read(name), package.content_type(name) or "", dict(zip(ids, links, strict=False))
    )


def _change(sheet: Worksheet, **changes: Any) -> None:
    guards.check_structure_allowed(sheet.book)
    sheet.book.put_sheet(sheet.id, sheet.record | changes)


def _check_not_last(sheet: Worksheet, action: str) -> None:
    if all(other is sheet or other.hidden for other in sheet.book.sheets()):
        raise guards.invalid(f"The only visible sheet cannot be {action}.", "Add or show another sheet first.")


def _checked_name(book: Book, name: str, renamed: Worksheet | None = None) -> str:
    guards.label(name, "The sheet's name", LONGEST_NAME)
    if _NOT_IN_NAMES & set(name) or "'" in (name[0], name[-1]) or name.casefold() == "history":
        hint = "Leave out \\ / ? * [ ] and :, do not start or end it with ', and do not call it History."
        raise guards.invalid(f"Excel does not allow the sheet name {name!r}.", hint)
    if book.find_sheet(name) not in (None, renamed):
        raise RedraftError("already-exists", f"There is a sheet named {name!r} already.", "Choose another name.")
    return name


def _order(others: list[Worksheet], position: int | None) -> float:
    """A number that sorts a sheet at `position` among the others."""
    index = len(others) if position is None else guards.whole_number(position, "position", 1, len(others) + 1) - 1
    if index in (0, len(others)):
        return float(others[-1].rank[0] + 1 if index else others[0].rank[0] - 1)
    low, high = others[index - 1].rank[0], others[index].rank[0]
    if low < (middle := (low + high) / 2) < high:
        return middle
    for sheet in others[index:]:
        sheet.book.put_sheet(sheet.id, sheet.record | {"order": sheet.rank[0] + 2})
    return low + 1
