"""Hyperlinks, to the Web or to a place in the workbook."""

import re
from typing import Any
from urllib.parse import quote

from redraft.units.sheet.edits import contents, formats, guards
from redraft.units.sheet.edits.names import find_name
from redraft.units.sheet.features import Feature, Link
from redraft.units.sheet.formula.address import GRID, Area
from redraft.units.sheet.markup import link_attribute, make
from redraft.units.sheet.objects.common import cells_text, on_cells, outside, stated
from redraft.units.sheet.scope import address, find_range
from redraft.units.sheet.worksheet import Worksheet

_OUTSIDE = re.compile(r"https?://[^/\s]\S*.*|mailto:.+|tel:.+", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"(?!\$?[A-Za-z]{1,3}\$?\d*:\$?[A-Za-z]{1,3}\$?\d*$)[A-Za-z][\w+.-]*:.*|[\\/].*|www\..*")
_LONGEST_ADDRESS = 2079
_BLUES = ({"theme": "10"}, {"rgb": "FF0563C1"})


def set_link(sheet: Worksheet, area: Area, target: str, text: str | None, tip: str | None) -> None:
    guards.check_allowed(sheet, "insertHyperlinks")
    guards.check_size(area)
    target = guards.label(target, "The link", _LONGEST_ADDRESS).strip()
    element = make("hyperlink", ref=area, tooltip=tip and guards.label(tip, "The tip"))
    links = {}
    if _OUTSIDE.fullmatch(target):
        element.set(link_attribute(False), "link")
        escaped = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", quote(target, safe="%/:?#[]@!$&'()*+,;="))
        links["link"] = Link.of_kind("hyperlink", escaped, external=True)
    elif _OTHER_SCHEME.fullmatch(target):
        hint = 'Start it with https://, http://, mailto: or tel:, or name a place such as "Summary!A1".'
        raise guards.invalid(f"A link cannot lead to {target!r}.", hint)
    else:
        element.set("location", _location(sheet, target.removeprefix("#")))
    if text is not None or sheet.cell(area.top, area.left).is_blank:
        contents.write_values(sheet, area.top, area.left, [[target if text is None else text]])
    _unlink(sheet, area)
    sheet.add_feature("hyperlink", element, links)
    if not sheet.protected:
        formats.restyle(sheet, area, {"font_color": _BLUES[not sheet.book.origin["theme"]], "underline": "single"})


def remove_links(sheet: Worksheet, area: Area) -> None:
    """The text stays, and stops looking like a link."""
    guards.check_allowed(sheet, "insertHyperlinks")
    for cells in _unlink(sheet, area):
        if sheet.style(cells.top, cells.left).get("font_color") in _BLUES and not sheet.protected:
            formats.restyle(sheet, cells, {"font_color": sheet.book.styles.get(0).get("font_color"), "underline": None})


def describe_link(link: Feature) -> dict[str, Any]:
    parts = [*(each.target for each in link.links.values()), link.attribute("location")]
    return stated(
        {"range": cells_text(link), "target": "#".join(filter(None, parts)), "tip": link.attribute("tooltip")}
    )


def _location(sheet: Worksheet, text: str) -> str:
    if find_name(sheet.book, text):
        return text
    found, area = find_range(sheet.book, text, sheet)
    return address(found, Area(1, 1, 1, 1) if area == GRID else area)


def _unlink(sheet: Worksheet, area: Area) -> list[Area]:
    """A link over several cells stays on those outside `area`."""
    freed = []
    for link in on_cells(sheet, ["hyperlink"], area):
        whole, element, targets = link.areas()[0], link.element(), link.links
        link.delete()
        freed.append(whole.overlap(area) or whole)
        for piece in outside(whole, area):
            element.set("ref", str(piece))
            sheet.add_feature("hyperlink", element, targets)
    return freed
