"""The cell metadata that tells Excel a formula is a dynamic array, not one entered with Ctrl+Shift+Enter."""

from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.units.sheet.markup import CONTENT_TYPE, MAIN, child_in_order, in_dialect, insert_in_order, load

_NAME = "XLDAPR"
_ORDER = (
    "metadataTypes",
    "metadataStrings",
    "mdxMetadata",
    "futureMetadata",
    "cellMetadata",
    "valueMetadata",
    "extLst",
)
_FLAGS = "copy pasteAll pasteValues merge splitFirst rowColShift clearFormats clearComments assign coerce cellMeta"
_PROPERTIES = (
    f'<futureMetadata xmlns="{MAIN}" name="{_NAME}" count="1"><bk><extLst>'
    '<ext uri="{bdbb8cdc-fa1e-496e-a857-3c3f30c029c3}"><xda:dynamicArrayProperties fDynamic="1" fCollapsed="0"'
    ' xmlns:xda="http://schemas.microsoft.com/office/spreadsheetml/2017/dynamicarray"/>'
    "</ext></extLst></bk></futureMetadata>"
).encode()


def dynamic_array_index(package: Package) -> int:
    """The `cm` of a dynamic array. Adds the metadata if the package has none."""
    main, strict = package.main_part, package.strict
    part = package.related(main, "sheetMetadata")
    root = package.parse(part) if part else load(in_dialect(f'<metadata xmlns="{MAIN}"/>'.encode(), strict))
    types = child_in_order(root, "metadataTypes", _ORDER)
    if _NAME not in (entry.get("name") for entry in types):
        flags = dict.fromkeys(_FLAGS.split(), "1")
        xml.add_child(types, "metadataType", {"name": _NAME, "minSupportedVersion": "120000", **flags})
        types.set("count", str(len(types)))
        insert_in_order(root, load(in_dialect(_PROPERTIES, strict)), _ORDER)
    wanted = {"t": str([entry.get("name") for entry in types].index(_NAME) + 1), "v": "0"}
    blocks = child_in_order(root, "cellMetadata", _ORDER)
    for index, block in enumerate(blocks, 1):
        if [dict(record.items()) for record in block] == [wanted]:
            return index
    xml.add_child(xml.add_child(blocks, "bk"), "rc", wanted)
    blocks.set("count", str(len(blocks)))
    package.write(part := part or "xl/metadata.xml", root, CONTENT_TYPE.format("sheetMetadata"))
    package.relate(main, "sheetMetadata", part)
    return len(blocks)
