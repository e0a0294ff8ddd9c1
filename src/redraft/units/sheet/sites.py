"""Where a feature's XML refers to cells, and how each such site is bound to ids and shown in today's addresses.

Binding empties each site and returns slot -> bound value. A slot's name starts with its type, such as `formula`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from redraft.core.axis import Axis
from redraft.ooxml import xml
from redraft.units.sheet.boxes import UNMOVED, to_area, to_box
from redraft.units.sheet.formula import bound
from redraft.units.sheet.formula.address import Area, cell_name, match_area, parse_cell, quote_sheet, split_sheet
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.references import split
from redraft.units.sheet.markup import link_id, whole

if TYPE_CHECKING:
    from redraft.units.sheet.features import FeatureOwner

_XM_SQREF = "{http://schemas.microsoft.com/office/excel/2006/main}sqref"
_TEXT_FORMULAS = {"f", "nf", "formula", "formula1", "formula2", "sqref", "definedName", "calculatedColumnFormula"}
_TEXT_FORMULAS |= {"totalsRowFormula", "FmlaLink", "FmlaRange", "FmlaTxbx"}
_ATTRIBUTE_SITES: dict[str, dict[str, str]] = {
    **{
        tag: {"sqref": "areas"} for tag in ("conditionalFormatting", "dataValidation", "protectedRange", "ignoredError")
    },
    **{tag: {"ref": "areas"} for tag in ("mergeCell", "comment", "threadedComment", "table", "location")},
    **{tag: {"ref": "areas"} for tag in ("autoFilter", "sortState", "sortCondition")},
    **{tag: {"r": "areas"} for tag in ("cellWatch", "inputCells")},
    **{tag: {"ref": "source"} for tag in ("worksheetSource", "dataRef", "rangeSet")},
    "hyperlink": {"ref": "areas", "location": "formula"},
    "cfvo": {"val": "formula"},
    "sp": {"textlink": "formula"},
    "formControlPr": dict.fromkeys(("fmlaLink", "fmlaRange", "fmlaGroup", "fmlaTxbx"), "formula"),
    "controlPr": dict.fromkeys(("linkedCell", "listFillRange"), "formula"),
    "filterColumn": {"colId": "filter"},
}
_POINTS = {"row": "row", "col": "column"}
_VML_SITES = {"Row": "noteRow", "Column": "noteColumn", "Anchor": "corners"}
_EMPTY_IS_INVALID = {"sparklines", "cellWatches", "sortState", "scenario", "rowBreaks", "colBreaks"}


class Site(NamedTuple):
    """`attribute` is None for the element's text."""

    type: str
    element: xml.Element
    attribute: str | None = None

    @property
    def text(self) -> str:
        return (self.element.get(self.attribute) if self.attribute else self.element.text) or ""

    def write(self, text: object) -> None:
        if self.attribute:
            self.element.set(self.attribute, str(text))
        elif self.type != "tableColumn":
            self.element.text = str(text) or None


def sites_of(root: xml.Element) -> dict[str, Site]:
    seen: Counter[str] = Counter()
    found = {}
    for element in root.iter("{*}*"):
        for site in _sites_in(element):
            found[f"{site.type}:{seen[site.type]}"] = site
            seen[site.type] += 1
    return found


def areas_of(root: xml.Element) -> list[Area]:
    """The cells that shown XML is on."""
    found = [site for site in sites_of(root).values() if site.type == "areas"]
    if note := [site for site in sites_of(root).values() if site.type.startswith("note")]:
        at = {site.type: whole(site.text) + 1 for site in note}
        return [Area(*(at.get("noteRow", 1), at.get("noteColumn", 1)) * 2)]
    own = [site for site in found if site.element is root] or found
    return [area for site in own for word in site.text.split() if (area := match_area(word))]


def bind(root: xml.Element, owner: FeatureOwner, imported: bool, keep_text: bool = False) -> dict[str, Any]:
    sites, sheet = sites_of(root), owner.book.sheet_by_id(owner.id)
    rows, columns = (UNMOVED, UNMOVED) if imported else (sheet.rows, sheet.columns)
    bind_formula = bound.bind_imported if imported else bound.bind
    refs: dict[str, Any] = {}
    for slot, site in sites.items():
        if site.type == "formula":
            refs[slot] = bind_formula(site.text, owner.book, Host(owner.id))
        elif site.type == "source":
            text = f"{quote_sheet(site.element.get('sheet') or '')}!{site.text}"
            refs[slot] = bind_formula(text, owner.book, Host(owner.id))
        else:
            refs[slot] = _bind_place(site, rows, columns)
    for site in () if keep_text else sites.values():
        site.write("")
        if site.type == "source":
            site.element.set("sheet", "?")
    return refs


def show(root: xml.Element, refs: Mapping[str, Any] | None, owner: FeatureOwner) -> xml.Element | None:
    """Fills in today's addresses, and drops what was on deleted cells. Without `refs`, the XML is as imported."""
    sheet = owner.book.sheet_by_id(owner.id)
    refs = bind(root, owner, imported=True, keep_text=True) if refs is None else refs
    for slot, site in sites_of(root).items():
        if site.type in ("formula", "source"):
            _show_formula(site, refs[slot], owner)
        elif (text := _show_place(site, refs[slot], sheet.rows, sheet.columns)) is not None:
            site.write(text)
        elif not _drop(site, root):
            return None
    for pane in root.iter("{*}pane"):
        _keep_scroll_past_split(pane)
    return root


def _sites_in(element: xml.Element) -> Iterator[Site]:
    tag = xml.local_name(element)
    if tag in _ATTRIBUTE_SITES:
        for attribute, type in _ATTRIBUTE_SITES[tag].items():
            if attribute in element.attrib and (type != "source" or (element.get("sheet") and not link_id(element))):
                yield Site(type, element, attribute)
    elif element.tag == _XM_SQREF:
        yield Site("areas", element)
    elif tag in _TEXT_FORMULAS and not len(element):
        yield Site("formula", element)
    elif tag in _POINTS and _name_above(element) in ("from", "to") and _edit_as(element) != "absolute":
        yield Site(_POINTS[tag], element)
    elif tag in _VML_SITES and _name_above(element) == "ClientData":
        yield Site(_VML_SITES[tag], element)
    elif tag == "tableColumn":
        yield Site(tag, element)
    elif tag == "brk" and "id" in element.attrib:
        yield Site("rowBreak" if _name_above(element) == "rowBreaks" else "columnBreak", element, "id")
    elif tag == "pane" and element.get("state", "").startswith("frozen"):
        splits = {"ySplit": "rowCount", "xSplit": "columnCount"}
        yield from (Site(type, element, attribute) for attribute, type in splits.items() if attribute in element.attrib)


def _bind_place(site: Site, rows: Axis, columns: Axis) -> Any:
    axis = rows if "row" in site.type.lower() else columns
    match site.type:
        case "areas":
            return [list(to_box(area, rows, columns)) for word in site.text.split() if (area := match_area(word))]
        case "tableColumn":
            index = len(list(site.element.itersiblings("{*}tableColumn", preceding=True)))
            return columns.id_at(_left_edge(site.element) + index)
        case "filter":
            return columns.id_at(_left_edge(site.element) + whole(site.text))
        case "corners":
            numbers = [whole(word) for word in site.text.split(",")]
            return [columns.id_at(numbers[0] + 1), rows.id_at(numbers[2] + 1), numbers] if len(numbers) == 8 else []
        case "row" | "column" if (start := _fixed_start(site)) is not None:
            return [whole(site.text) - start]
        case "row" | "column" | "noteRow" | "noteColumn":
            return axis.id_at(whole(site.text) + 1)
    return whole(site.text) and axis.id_at(whole(site.text))


def _show_place(site: Site, ref: Any, rows: Axis, columns: Axis) -> object:
    """None if it was on cells that are gone."""
    axis = rows if "row" in site.type.lower() else columns
    match site.type:
        case "areas":
            areas = [area for box in ref if (area := to_area(box, rows, columns))]
            if areas == [match_area(word) for word in site.text.split()]:
                return site.text or None
            return " ".join(map(str, areas)) or None
        case "tableColumn":
            return columns.position(ref)
        case "filter":
            return (position := columns.position(ref)) and position - _left_edge(site.element)
        case "corners":
            return _show_corners(ref[0], ref[1], ref[2], rows, columns) if ref else site.text
        case "row" | "column":
            return (_fixed_start(site) or 0) + ref[0] if isinstance(ref, list) else (axis.place(ref) or 1) - 1
        case "noteRow" | "noteColumn":
            return (position := axis.position(ref)) and position - 1
        case "rowBreak" | "columnBreak":
            return axis.position(ref)
    return span[1] if ref and (span := axis.span(axis.id_at(1), ref)) else 0


def _show_corners(column_id: int, row_id: int, numbers: list[int], rows: Axis, columns: Axis) -> str:
    across, down = (columns.place(column_id) or 1) - 1 - numbers[0], (rows.place(row_id) or 1) - 1 - numbers[2]
    return ", ".join(str(number + step) for number, step in zip(numbers, (across, 0, down, 0) * 2, strict=True))


def _show_formula(site: Site, ref: bytes, owner: FeatureOwner) -> None:
    parts = bound.resolve(ref, owner.book, Host(owner.id))
    text = "".join(map(str, parts))
    if site.type == "source":
        # A pivot whose source is gone keeps its cache, and Excel says so on refresh.
        name, address = split_sheet(text)
        site.element.set("sheet", name or "#REF")
        site.write(address if match_area(address) else "A1")
    elif not site.text or tuple(parts) != split(site.text):
        site.write(text)


def _drop(site: Site, root: xml.Element) -> bool:
    """Removes what a dead site belongs to. False if that is the whole feature."""
    doomed = site.element
    if site.type.startswith("note"):
        return False
    if doomed.tag == _XM_SQREF:
        doomed = _parent(doomed)
    while doomed is not root and (parent := doomed.getparent()) is not None:
        parent.remove(doomed)
        if "count" in parent.attrib:
            parent.set("count", str(len(parent)))
        if len(parent) or xml.local_name(parent) not in _EMPTY_IS_INVALID:
            return True
        doomed = root if xml.local_name(parent) == "sparklines" else parent
    return doomed is not root


def _keep_scroll_past_split(pane: xml.Element) -> None:
    if pane.get("state", "").startswith("frozen") and match_area(corner := pane.get("topLeftCell", "")):
        row, column = parse_cell(corner)
        least_row, least_column = (whole(pane.get(name, "")) + 1 for name in ("ySplit", "xSplit"))
        pane.set("topLeftCell", cell_name(max(row, least_row), max(column, least_column)))


def _fixed_start(site: Site) -> int | None:
    """For the far corner of a drawing that moves without resizing: where its near corner is."""
    if _name_above(site.element) != "to" or _edit_as(site.element) != "oneCell":
        return None
    return whole(_parent(_parent(site.element)).findtext(f"{{*}}from/{{*}}{xml.local_name(site.element)}") or "")


def _left_edge(element: xml.Element) -> int:
    areas = (match_area(above.get("ref", "")) for above in element.iterancestors())
    return next((area.left for area in areas if area), 1)


def _edit_as(point: xml.Element) -> str | None:
    return _parent(_parent(point)).get("editAs")


def _parent(element: xml.Element) -> xml.Element:
    parent = element.getparent()
    return element if parent is None else parent


def _name_above(element: xml.Element) -> str:
    return xml.local_name(_parent(element))
