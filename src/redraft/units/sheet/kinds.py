"""The kinds of feature, and where in a package each one lives."""

from typing import Literal, NamedTuple

from redraft.units.sheet.markup import CONTENT_TYPE

Home = Literal["workbook", "sheet", "drawing", "comments", "vmlDrawing", "threadedComment", "part"]


class Kind(NamedTuple):
    """`noun` is what people call it. `path` leads from the root of its home to its element.

    A `single` kind has one feature at most for an owner. `extension` is the uri of the `ext` that holds the path.
    A kind whose home is `part` is a whole part, named after `pattern`; if `attached`, its sheet links to it.
    """

    noun: str
    home: Home
    path: tuple[str, ...] = ()
    single: bool = False
    extension: str | None = None
    pattern: str = ""
    content_type: str = ""
    attached: bool = False


def _settings(home: Home, **nouns: str) -> dict[str, Kind]:
    return {tag: Kind(noun, home, (tag,), single=True) for tag, noun in nouns.items()}


def _extension(noun: str, tag: str, uri: str) -> Kind:
    return Kind(noun, "sheet", (f"{tag}s", tag), extension=uri)


def _part(noun: str, pattern: str, content_type: str, attached: bool = False) -> Kind:
    return Kind(noun, "part", pattern=f"xl/{pattern}{{}}.xml", content_type=content_type, attached=attached)


KINDS = {
    "definedName": Kind("name", "workbook", ("definedNames", "definedName")),
    "pivotCache": Kind("pivot source", "workbook", ("pivotCaches", "pivotCache")),
    **_settings("workbook", calcPr="calculation settings", workbookProtection="workbook protection"),
    **_settings(
        "sheet",
        sheetPr="sheet properties",
        sheetViews="view",
        sheetFormatPr="default sizes",
        sheetProtection="protection",
        scenarios="scenarios",
        autoFilter="filter",
        sortState="sort order",
        dataConsolidate="consolidation",
        customSheetViews="custom views",
        printOptions="print options",
        pageMargins="margins",
        pageSetup="page setup",
        headerFooter="header and footer",
        rowBreaks="row page breaks",
        colBreaks="column page breaks",
        cellWatches="watched cells",
        oleObjects="embedded objects",
        controls="controls",
    ),
    "protectedRange": Kind("editable range", "sheet", ("protectedRanges", "protectedRange")),
    "mergeCell": Kind("merged cells", "sheet", ("mergeCells", "mergeCell")),
    "conditionalFormatting": Kind("conditional format", "sheet", ("conditionalFormatting",)),
    "dataValidation": Kind("validation", "sheet", ("dataValidations", "dataValidation")),
    "hyperlink": Kind("link", "sheet", ("hyperlinks", "hyperlink")),
    "ignoredError": Kind("ignored error", "sheet", ("ignoredErrors", "ignoredError")),
    "x14:conditionalFormatting": _extension(
        "conditional format", "conditionalFormatting", "{78C0D931-6437-407d-A8EE-F0AAD7539E65}"
    ),
    "x14:dataValidation": _extension("validation", "dataValidation", "{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"),
    "sparklineGroup": _extension("sparklines", "sparklineGroup", "{05C60535-1F16-4fd2-B633-F4F36F0B64E0}"),
    "anchor": Kind("drawing", "drawing", ("*",)),
    "comment": Kind("note", "comments", ("commentList", "comment")),
    "shape": Kind("note box", "vmlDrawing", ("shape",)),
    "threadedComment": Kind("comment", "threadedComment", ("threadedComment",)),
    "table": _part("table", "tables/table", CONTENT_TYPE.format("table"), attached=True),
    "pivotTable": _part("pivot table", "pivotTables/pivotTable", CONTENT_TYPE.format("pivotTable"), attached=True),
    "pivotCacheDefinition": _part(
        "pivot source", "pivotCache/pivotCacheDefinition", CONTENT_TYPE.format("pivotCacheDefinition")
    ),
    "chart": _part("chart", "charts/chart", "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"),
    "chartEx": _part("chart", "charts/chartEx", "application/vnd.ms-office.chartex+xml"),
    "ctrlProp": _part("control", "ctrlProps/ctrlProp", "application/vnd.ms-excel.controlproperties+xml"),
}
"""A part's kind is also the kind of the relationship that leads to it, and so is a home beside the sheet."""

SHEET_ORDER = """
sheetPr dimension sheetViews sheetFormatPr cols sheetData sheetCalcPr sheetProtection protectedRanges scenarios
autoFilter sortState dataConsolidate customSheetViews mergeCells phoneticPr conditionalFormatting dataValidations
hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks customProperties cellWatches
ignoredErrors smartTags drawing legacyDrawing legacyDrawingHF drawingHF picture oleObjects controls webPublishItems
tableParts extLst
""".split()  # noqa: SIM905

WORKBOOK_ORDER = """
fileVersion fileSharing workbookPr workbookProtection bookViews sheets functionGroups externalReferences definedNames
calcPr oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects
extLst
""".split()  # noqa: SIM905
