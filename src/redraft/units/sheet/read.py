"""Reads a workbook's package into a snapshot that is not settled yet."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import count
from typing import Any

from redraft.core.errors import RedraftError
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.ooxml import xml
from redraft.ooxml.package import Package, Relationship
from redraft.units.sheet import homes
from redraft.units.sheet.book import ORIGIN, ORIGINALS, SHEETS, STRINGS
from redraft.units.sheet.features import SINGLE_ID
from redraft.units.sheet.formula.address import MAX_COLUMNS, match_area
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.lines import COLUMN_ATTRIBUTES, ROW_ATTRIBUTES, LineFormat, read_format
from redraft.units.sheet.markup import dump, is_true, link_id
from redraft.units.sheet.rawrows import CELL, FILLED, attributes_of, column_of
from redraft.units.sheet.sheetdata import SplitSheet, split_sheet_part, without_prefix
from redraft.units.sheet.text import unescape

_STRING = re.compile(rb"<si(?:\s[^>/]*)?(?:/>|>(.*?)</si>)", re.DOTALL)
_STRING_TABLE = re.compile(rb"<((?:[\w.-]+:)?)sst[\s>/]")
_SHARED_FIRST = re.compile(rb"""<f( [^>]*?\bt=["']shared["'][^>/]*)>([^<]+)</f>""")
_ARRAY = re.compile(rb"""<f [^>]*?\bt=["'](?:array|dataTable)["'][^>]*>""")
_CELL_ADDRESS = re.compile(rb'<c r="([A-Z]+)(\d+)"')
_FILLED_CELL = rb'<c r="(?!(?:%b)[0-9])([A-Z]+)[0-9]+"[^>/]*>(?!</c>)'
_MOST_SEARCHES = 12


def read_package(package: Package, pages: Pages) -> Snapshot:
    try:
        return _Reader(package, pages).read()
    except ValueError as error:
        raise xml.damaged(f"it holds a value that makes no sense ({error})") from None


class _Reader:
    def __init__(self, package: Package, pages: Pages) -> None:
        self._package = package
        self._editor = Snapshot(pages).edit()
        self._ids = count(1)
        self._features: dict[str, dict[int, dict[str, Any]]] = defaultdict(dict)
        self._parts_seen: set[str] = set()

    def read(self) -> Snapshot:
        package, editor, main = self._package, self._editor, self._package.main_part
        root = package.parse(main) if main.lower().endswith(".xml") else None
        if root is None or xml.local_name(root) != "workbook":
            hint = "Save it from Excel as .xlsx, or give it the extension of what it is."
            raise RedraftError("invalid-file", "The file is an Office file, but not an .xlsx workbook.", hint)
        links = {link.id: link for link in package.relationships(main)}
        entries = root.findall("{*}sheets/{*}sheet")
        if not entries:
            raise xml.damaged("it has no sheet")
        if len({entry.get("name", "").casefold() for entry in entries}) < len(entries):
            raise xml.damaged("two of its sheets have the same name")
        for id, entry in enumerate(entries, 1):
            state = {} if entry.get("state", "visible") == "visible" else {"state": entry.get("state")}
            editor.put(SHEETS, id, {"name": entry.get("name", ""), "order": id, **state})
            facts = self._read_sheet(id, links.get(link_id(entry) or ""))
            editor.put(ORIGIN, id, {"name": entry.get("name", ""), **state, **facts})
        self._read_features(0, "workbook", main, root, len(entries))
        self._read_strings(package.related(main, "sharedStrings"))
        properties = root.find("{*}workbookPr")
        date1904 = properties is not None and is_true(properties.get("date1904"))
        facts = {"styles": package.related(main, "styles"), "theme": package.related(main, "theme")}
        editor.put(ORIGIN, 0, {"part": main, "date1904": date1904, "strict": package.strict, **facts})
        for collection, records in self._features.items():
            editor.put_all(collection, records.items())
        package.store(editor)
        snapshot = editor.snapshot()
        for collection in self._features:
            editor.adopt(f"imported/{collection}", snapshot, collection)
        return editor.snapshot()

    def _read_sheet(self, id: int, link: Relationship | None) -> dict[str, Any]:
        if link is None:
            return {"part": None, "grid": False}
        package, part = self._package, link.target
        split = split_sheet_part(data := package.read(part), part)
        if not split.exact:
            self._editor.put(ORIGINALS, part, data)
        package.write(part, split.skeleton)
        root = package.parse(part)
        self._editor.put_all(f"raw/{id}", ((row, split.body[place]) for row, place in split.rows.items()))
        self._editor.put_all(f"shared/{id}", _shared_formulas(split.body).items())
        self._editor.put(f"imported/row-formats/{id}", "runs", _row_formats(split) or None)
        self._editor.put(f"imported/column-formats/{id}", "runs", _column_formats(root) or None)
        self._read_features(id, "sheet", part, root)
        for home in homes.SIDE_HOMES:
            name = homes.side_part(package, part, root, home)
            if name and (side_root := homes.parse_side_part(package, name)) is not None:
                self._read_features(id, home, name, side_root)
        for attached in package.relationships(part):
            if attached.kind in KINDS and KINDS[attached.kind].attached:
                self._read_part(id, attached)
        first, last = (
            next((row for row in order if FILLED.search(split.body[split.rows[row]])), 0)
            for order in (split.rows, reversed(split.rows))
        )
        return {
            "part": part,
            "grid": root.find("{*}sheetData") is not None,
            "last_row": next(reversed(split.rows), 0),
            "rows": [first, last] if first else None,
            "arrays": _array_places(split.body),
            "columns": _filled_columns(split.body),
        }

    def _read_features(self, owner: int, home: str, part: str, root: xml.Element, sheets: int = 0) -> None:
        links = {link.id: link for link in self._package.relationships(part)}
        authors = [author.text or "" for author in root.iterfind("{*}authors/{*}author")]
        for name, kind in homes.kinds_in(home).items():
            for order, element in enumerate(homes.elements_of(root, kind), not kind.single):
                holder = owner
                if name == "comment":
                    index = int(element.attrib.pop("authorId", "0"))
                    element.set("author", authors[index] if index < len(authors) else "")
                elif name == "definedName" and int(element.get("localSheetId", sheets)) < sheets:
                    holder = int(element.attrib.pop("localSheetId")) + 1
                used = (holding.get(attribute, "") for holding, attribute in homes.link_attributes(element))
                self._add(holder, name, element, [links[id] for id in used if id in links], {"order": order})

    def _read_part(self, owner: int, link: Relationship) -> None:
        if link.external or link.target in self._parts_seen or link.target not in self._package:
            return
        self._parts_seen.add(link.target)
        if (root := homes.parse_side_part(self._package, link.target)) is not None:
            facts = {"order": len(self._parts_seen), "part": link.target}
            holder = 0 if link.kind == "pivotCacheDefinition" else owner
            self._add(holder, link.kind, root, self._package.relationships(link.target), facts)

    def _add(
        self, owner: int, kind: str, element: xml.Element, links: list[Relationship], facts: dict[str, Any]
    ) -> None:
        record = {**facts, "xml": dump(element)}
        if links:
            record["links"] = {link.id: list(link[1:]) for link in links}
        id = SINGLE_ID if KINDS[kind].single else next(self._ids)
        self._features[f"features/{owner}/{kind}"][id] = dict(sorted(record.items()))
        for link in links:
            if link.kind in KINDS and KINDS[link.kind].home == "part":
                self._read_part(owner, link)

    def _read_strings(self, part: str | None) -> None:
        if part is None:
            return
        data = self._package.read(part)
        if not (table := _STRING_TABLE.search(data)):
            table = _STRING_TABLE.search(data := dump(xml.parse(data, part)))
        items = _STRING.findall(without_prefix(data, table[1] if table else b""))
        self._editor.put_all(STRINGS, enumerate(items))


def _shared_formulas(body: bytes) -> dict[int, list[Any]]:
    """Index -> [row, column, text, last row]."""
    found: dict[int, list[Any]] = {}
    for formula in _SHARED_FIRST.finditer(body) if b"shared" in body else ():
        attributes = attributes_of(formula[1])
        if cell := _CELL_ADDRESS.match(body, body.rfind(b'<c r="', 0, formula.start())):
            area, row = match_area(attributes.get("ref", "")), int(cell[2])
            record = [row, column_of(cell[1]), unescape(formula[2]), area.bottom if area else row]
            found.setdefault(int(attributes.get("si", "0")), record)
    return dict(sorted(found.items()))


def _array_places(body: bytes) -> list[list[int]]:
    """[row, column] of the first cell of each block that Ctrl+Shift+Enter or a data table fills."""
    formulas = _ARRAY.finditer(body) if b" ref=" in body else ()
    cells = (_CELL_ADDRESS.match(body, body.rfind(b'<c r="', 0, formula.start())) for formula in formulas)
    return [[int(cell[2]), column_of(cell[1])] for cell in cells if cell]


def _filled_columns(body: bytes) -> list[int]:
    """Searching on for a column that is new is far cheaper than listing every cell, unless that keeps happening."""
    known, start = {b"-"}, 0
    for _ in range(_MOST_SEARCHES):
        if not (found := re.compile(_FILLED_CELL % b"|".join(sorted(known))).search(body, start)):
            break
        start = max(body.find(b"</row>", found.start()), found.end())
        known |= {letters for letters, _, content in CELL.findall(body, found.start(), start) if content} | {found[1]}
    else:
        known.update(re.compile(_FILLED_CELL % b"-").findall(body, start))
    return sorted(map(column_of, known - {b"-"}))


@lru_cache(maxsize=4096)
def _row_format(attributes: bytes) -> LineFormat:
    return read_format(attributes_of(attributes), ROW_ATTRIBUTES)


def _row_formats(split: SplitSheet) -> list[list[Any]]:
    runs: list[list[Any]] = []
    for number, format in zip(split.rows, map(_row_format, split.attributes), strict=True):
        if format and runs and runs[-1][1] + 1 == number and runs[-1][2] == format:
            runs[-1][1] = number
        elif format:
            runs.append([number, number, format])
    return runs


def _column_formats(root: xml.Element) -> list[list[Any]]:
    runs: list[list[Any]] = []
    for column in sorted(root.iterfind("{*}cols/{*}col"), key=lambda column: int(column.get("min", 1))):
        first = max(int(column.get("min", 1)), runs[-1][1] + 1 if runs else 1)
        attributes = {str(name): str(value) for name, value in column.items() if "}" not in str(name)}
        if first <= (last := min(int(column.get("max", first)), MAX_COLUMNS)):
            runs.append([first, last, read_format(attributes, COLUMN_ATTRIBUTES)])
    return runs
