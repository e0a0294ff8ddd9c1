"""The parts of a new workbook."""

from redraft.ooxml.package import RELATIONSHIPS, Package
from redraft.units.sheet.markup import CONTENT_TYPE, MAIN

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'

WORKSHEET = (
    f'{_DECLARATION}<worksheet xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}"><dimension ref="A1"/><sheetData/></worksheet>'
).encode()

STYLE_SHEET = (
    f'{_DECLARATION}<styleSheet xmlns="{MAIN}">'
    '<fonts count="1"><font><sz val="11"/><name val="Calibri"/><family val="2"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
).encode()

_WORKBOOK = (
    f'{_DECLARATION}<workbook xmlns="{MAIN}" xmlns:r="{RELATIONSHIPS}"><bookViews><workbookView/></bookViews>'
    '<sheets><sheet name="Sheet1" sheetId="1" r:id="{}"/></sheets><calcPr calcId="191029"/></workbook>'
)


def blank_package() -> Package:
    package, main, sheet = Package.blank(), "xl/workbook.xml", "xl/worksheets/sheet1.xml"
    package.relate("", "officeDocument", main)
    package.write(sheet, WORKSHEET, CONTENT_TYPE.format("worksheet"))
    link = package.relate(main, "worksheet", sheet)
    package.write(main, _WORKBOOK.format(link).encode(), CONTENT_TYPE.format("sheet.main"))
    package.write("xl/styles.xml", STYLE_SHEET, CONTENT_TYPE.format("styles"))
    package.relate(main, "styles", "xl/styles.xml")
    return package
