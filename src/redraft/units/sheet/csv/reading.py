"""A CSV or TSV file as a plain workbook, which is then imported like any other."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.units.protocol import Source
from redraft.units.sheet.blank import STYLE_SHEET, blank_package
from redraft.units.sheet.cells import Error
from redraft.units.sheet.csv.columns import Column, Typed, read_columns
from redraft.units.sheet.csv.table import read_table
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, column_name
from redraft.units.sheet.markup import CONTENT_TYPE, MAIN, make
from redraft.units.sheet.number_format import display
from redraft.units.sheet.text import escape

_CELL_CHARACTERS = 32_767
_FIRST_OWN_FORMAT = 164
_MEASURED_FIELDS = 500
_WIDEST_COLUMN = 60


def read_csv(source: Source) -> tuple[bytes, list[Notice]]:
    """An xlsx file with one sheet, and what had to stay text because it can be read in two ways."""
    rows, delimiter = read_table(source)
    while rows and not any(rows[-1]):
        rows.pop()
    _check_size(rows)
    fields = list(zip_longest(*rows, fillvalue=""))
    # Programs separate with commas only where the decimal mark is a point.
    columns = read_columns(fields, source.decimal_mark, source.date_order, "." if delimiter == "," else None)
    name = _sheet_name(source.name)
    return _workbook(name, rows, columns), list(_notices(name, fields, columns))


def _sheet_name(file_name: str) -> str:
    """Excel allows 31 UTF-16 units, forbids some characters, and keeps `History` for itself."""
    allowed = re.sub(r"[\[\]:*?/\\\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", file_name)
    name = allowed.encode("utf-16-le")[:62].decode("utf-16-le", "ignore").strip("' ")
    return "Sheet1" if name.casefold() in ("", "history") else name


def _check_size(rows: Sequence[Sequence[str]]) -> None:
    width = max(map(len, rows), default=0)
    if len(rows) > MAX_ROWS or width > MAX_COLUMNS:
        raise RedraftError(
            "too-large",
            f"The file has {len(rows):,} rows and {width:,} columns; a sheet holds {MAX_ROWS:,} and {MAX_COLUMNS:,}.",
            "Split it into smaller files.",
        )
    for number, row in enumerate(rows, 1):
        if row and max(map(len, row)) > _CELL_CHARACTERS:
            raise RedraftError(
                "too-large",
                f"Row {number} has a field of more than {_CELL_CHARACTERS:,} characters, which no cell can hold.",
                "Shorten that field, or check the row for a stray quote.",
            )


def _notices(name: str, fields: Sequence[Sequence[str]], columns: Sequence[Column]) -> Iterator[Notice]:
    for index, column in enumerate(columns):
        for doubt in column.doubts():
            cell = f"{column_name(index + 1)}{fields[index].index(doubt.field) + 1}"
            message = doubt.message(cell, f"--{doubt.option.replace('_', '-')}")
            yield Notice(doubt.code, message, {"sheet": name, "range": cell})


def _workbook(name: str, rows: Sequence[Sequence[str]], columns: Sequence[Column]) -> bytes:
    formats, strings = {"General": 0}, dict[str, int]()
    tails = [{field: _cell_tail(typed, formats, strings) for field, typed in each.typed.items()} for each in columns]
    starts = [f'<c r="{column_name(number)}' for number in range(1, len(columns) + 1)]
    data = []
    for number, row in enumerate(rows, 1):
        place = str(number)
        cells = [
            f"{start}{place}{tail[field]}" for start, tail, field in zip(starts, tails, row, strict=False) if field
        ]
        if cells:
            data.append(f'<row r="{place}">{"".join(cells)}</row>')
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{_width(column)}" customWidth="1"/>'
        for number, column in enumerate(columns, 1)
    )
    sheet = f"{widths and f'<cols>{widths}</cols>'}<sheetData>{''.join(data)}</sheetData>"
    items = "".join(f'<si><t xml:space="preserve">{escape(text)}</t></si>' for text in strings)
    package = blank_package()
    main = package.main_part
    workbook = package.parse(main)
    next(workbook.iter("{*}sheet")).set("name", name)
    package.write(main, workbook)
    package.write(package.relationships(main, "worksheet")[0].target, _part("worksheet", sheet))
    package.write(package.relationships(main, "styles")[0].target, _styles(list(formats)[1:]))
    package.write("xl/sharedStrings.xml", _part("sst", items), CONTENT_TYPE.format("sharedStrings"))
    package.relate(main, "sharedStrings", "xl/sharedStrings.xml")
    return package.zip()


def _part(root: str, content: str) -> bytes:
    return (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<{root} xmlns="{MAIN}">{content}</{root}>'.encode()
    )


def _cell_tail(typed: Typed, formats: dict[str, int], strings: dict[str, int]) -> str:
    value, code = typed
    if isinstance(value, str):
        return value and f'" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'
    if isinstance(value, Error):
        return f'" t="e"><v>{value}</v></c>'
    if isinstance(value, bool):
        return f'" t="b"><v>{value:d}</v></c>'
    style = "" if code == "General" else f' s="{formats.setdefault(code, len(formats))}"'
    return f'"{style}><v>{repr(value).removesuffix(".0")}</v></c>'


def _width(column: Column) -> int:
    """Wide enough for every number, and for the text near the top."""
    typed = [(value, code) for value, code in column.typed.values() if not isinstance(value, Error)]
    numbers = [pair for pair in typed if not isinstance(pair[0], str)]
    texts = islice((pair for pair in typed if isinstance(pair[0], str)), _MEASURED_FIELDS)
    extremes = [min(numbers), max(numbers), *numbers[-_MEASURED_FIELDS:]] if numbers else []
    shown = [line for pair in (*texts, *extremes) for line in display(*pair).splitlines()]
    widths = (sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in line) for line in shown)
    return min(max(max(widths, default=0) + 3, 9), _WIDEST_COLUMN)


def _styles(codes: Sequence[str]) -> xml.Element:
    root, formats = xml.parse(STYLE_SHEET), make("numFmts", count=len(codes))
    cells = next(root.iter("{*}cellXfs"))
    for id, code in enumerate(codes, _FIRST_OWN_FORMAT):
        formats.append(make("numFmt", numFmtId=id, formatCode=code))
        cells.append(make("xf", numFmtId=id, fontId=0, fillId=0, borderId=0, xfId=0, applyNumberFormat=1))
    cells.set("count", str(len(cells)))
    if codes:
        root.insert(0, formats)
    return root
