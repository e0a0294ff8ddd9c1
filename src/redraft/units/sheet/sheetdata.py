"""Splits a worksheet's part into rows and the rest without parsing the rows, and joins them again."""

import re
from collections.abc import Iterable
from itertools import pairwise, starmap
from typing import NamedTuple

from lxml import etree

from redraft.ooxml import xml
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, cell_name, match_area
from redraft.units.sheet.markup import dump

_SHEET_DATA = re.compile(rb"<((?:[\w.-]+:)?)sheetData\s*(/?)>")
# It starts at the "w" of "<row": a search stops at every occurrence of the first letter, and "<" is everywhere.
_ROW_START = re.compile(rb'w(?<=<row)(?: r="(\d+)"([^>/]*))?')
_ODD_CELL = re.compile(rb'<c(?! r="[A-Z]{1,3}[0-9]+")[\s>/]')
_ENCODING = re.compile(rb"""(?:\xef\xbb\xbf)?(?:<\?xml(?![^>]*encoding=["'](?!(?i:utf-8)))|\s*<(?![?\x00]))""")
_UNPREFIXED_TAG = re.compile(rb"<(/?)(?=[A-Za-z]+[\s/>])")
_OWN_NAMESPACE = re.compile(rb' xmlns(?::[\w.-]+)?="[^"]*"')


class SplitSheet(NamedTuple):
    """`rows` places each in `body`, and `attributes` ends its start tag. `exact` if joining them gives the part."""

    skeleton: bytes
    rows: dict[int, slice]
    attributes: list[bytes]
    body: bytes
    exact: bool


def split_sheet_part(data: bytes, name: str) -> SplitSheet:
    if _ENCODING.match(data) and (split := _split(data)):
        return split
    if split := _split(_normalised(data, name)):
        return split._replace(exact=False)
    raise xml.damaged(f"the rows of {name} cannot be read")


def join_sheet_part(skeleton: bytes, rows: Iterable[bytes]) -> bytes:
    if not (opening := _SHEET_DATA.search(skeleton)) or not (body := b"".join(rows)):
        return skeleton
    prefix, head, tail = opening[1], skeleton[: opening.end()], skeleton[opening.end() :]
    if opening[2]:
        head, tail = skeleton[: opening.start()] + b"<%bsheetData>" % prefix, b"</%bsheetData>%b" % (prefix, tail)
    return b"".join((head, _UNPREFIXED_TAG.sub(rb"<\1" + prefix, body) if prefix else body, tail))


def without_prefix(content: bytes, prefix: bytes) -> bytes:
    return content.replace(b"<" + prefix, b"<").replace(b"</" + prefix, b"</") if prefix else content


def _split(data: bytes) -> SplitSheet | None:
    """None unless every row and cell starts with its address, and the rows ascend."""
    opening = _SHEET_DATA.search(data)
    if not opening or opening[2]:
        return None if not opening and b"sheetData" in data else SplitSheet(data, {}, [], b"", True)
    prefix = opening[1]
    if (end := data.rfind(b"</%bsheetData>" % prefix)) < 0:
        return None
    body = without_prefix(data[opening.end() : end], prefix)
    if _ODD_CELL.search(body) or any(mark in body and b"<" + mark in body for mark in (b"!", b"?")):
        return None
    numbers, attributes, edges = [], [], []
    for start in _ROW_START.finditer(body):
        if not start[1]:
            return None
        numbers.append(int(start[1]))
        attributes.append(start[2])
        edges.append(start.start() - len("<ro"))
    edges.append(len(body))
    rows = dict(zip(numbers, starmap(slice, pairwise(edges)), strict=True))
    if (space := body[: edges[0]]).strip() or list(rows) != sorted(numbers):
        return None
    if numbers and not 1 <= numbers[0] <= numbers[-1] <= MAX_ROWS:
        raise xml.damaged("a row lies outside the grid")
    skeleton = data[: opening.end()] + data[end:]
    return SplitSheet(skeleton, rows, attributes, body, not (space or prefix))


def _normalised(data: bytes, name: str) -> bytes:
    """The part in UTF-8, with rows and cells in order and each address first."""
    root = xml.parse(data, name)
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    if (sheet_data := root.find("{*}sheetData")) is None:
        return xml.serialize(root)
    rows: dict[int, xml.Element] = {}
    number = 0
    for row in sheet_data.findall("{*}row"):
        number = int(text) if (text := row.get("r", "")).isdecimal() else number + 1
        _address_cells(row, number)
        if rows.setdefault(number, row) is not row:
            rows[number].extend(row)
            _address_cells(rows[number], number)
    prefix = f"{sheet_data.prefix}:".encode() if sheet_data.prefix else b""
    pieces = [without_prefix(_without_known_namespaces(dump(rows[at]), root), prefix) for at in sorted(rows)]
    sheet_data.clear(keep_tail=True)
    return join_sheet_part(xml.serialize(root), pieces)


def _without_known_namespaces(row: bytes, root: xml.Element) -> bytes:
    known = {f' xmlns{f":{prefix}" if prefix else ""}="{uri}"'.encode() for prefix, uri in root.nsmap.items()}
    start, mark, rest = row.partition(b">")
    return _OWN_NAMESPACE.sub(lambda match: b"" if match[0] in known else match[0], start) + mark + rest


def _address_cells(row: xml.Element, number: int) -> None:
    _put_address_first(row, str(number))
    cells: dict[int, xml.Element] = {}
    column = 0
    for cell in row.findall("{*}c"):
        column = area.left if (area := match_area(cell.get("r", ""))) else column + 1
        if column > MAX_COLUMNS:
            raise xml.damaged("a cell lies outside the grid")
        _put_address_first(cell, cell_name(number, column))
        cells[column] = cell
        row.remove(cell)
    row[:0] = [cells[column] for column in sorted(cells)]


def _put_address_first(element: xml.Element, address: str) -> None:
    others = {name: value for name, value in element.items() if name != "r"}
    element.attrib.clear()
    element.attrib.update({"r": address, **others})
