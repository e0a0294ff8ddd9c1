"""The small workbook that PowerPoint opens when someone edits a chart's data."""

from collections.abc import Sequence
from datetime import date

from redraft.ooxml import fragments, xml
from redraft.ooxml.charts.markup import is_number
from redraft.ooxml.charts.model import Value
from redraft.ooxml.package import Package
from redraft.units.sheet.blank import blank_package
from redraft.units.sheet.dates import from_serial
from redraft.units.sheet.formula.address import cell_name, column_name

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_SHEET = "xl/worksheets/sheet1.xml"


def reference(column: int, row: int, count: int) -> str:
    letters = column_name(column)
    return f"Sheet1!${letters}${row}" + f":${letters}${row + count - 1}" * (count > 1)


def day(value: Value) -> date | Value:
    moment = from_serial(value, date1904=False) if isinstance(value, int | float) else None
    return moment.date() if moment else value


def build(categories: Sequence[Value], series: Sequence[tuple[str, Sequence[Value]]], category_format: str) -> bytes:
    """Categories run down column A, and each series has a column with its name on top."""
    package = blank_package()
    columns = [[None, *categories], *([name, *values] for name, values in series)]
    is_formatted = category_format != "General"
    rows = (
        "".join(
            _cell(row, at, cells[row - 1], is_formatted and at == 1)
            for at, cells in enumerate(columns, 1)
            if row <= len(cells)
        )
        for row in range(1, max(map(len, columns)) + 1)
    )
    data = "".join(f'<row r="{row}">{cells}</row>' for row, cells in enumerate(rows, 1))
    sheet = package.read(_SHEET).decode().replace('<dimension ref="A1"/><sheetData/>', f"<sheetData>{data}</sheetData>")
    package.write(_SHEET, sheet.encode())
    if is_formatted:
        styles = package.parse("xl/styles.xml")
        formats = xml.add_child(styles, "numFmts")
        xml.add_child(formats, "numFmt", {"numFmtId": "164", "formatCode": category_format})
        styles.insert(0, formats)
        for listed in styles.iterfind("{*}cellXfs"):
            listed.set("count", "2")
            xml.add_child(listed, "xf", {"numFmtId": "164", "xfId": "0", "applyNumberFormat": "1"})
        package.write("xl/styles.xml", styles)
    return package.zip()


def holds_more_than_values(data: bytes) -> bool:
    """Whether replacing a chart's workbook loses formulas or other sheets."""
    if not data.startswith(b"PK"):
        return True
    package = Package.unzip(data)
    sheets = [package.read(name) for name in package.names() if name.startswith("xl/worksheets/sheet")]
    return sum(b"<c " in sheet for sheet in sheets) > 1 or any(b"<f>" in sheet or b"<f " in sheet for sheet in sheets)


def _cell(row: int, column: int, value: Value, is_formatted: bool) -> str:
    place = cell_name(row, column)
    if value is None:
        return ""
    if is_number(value):
        return fragments.element("c", {"r": place, "s": 1 if is_formatted else None}, f"<v>{value}</v>")
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{fragments.escaped(str(value))}</t></is></c>'
