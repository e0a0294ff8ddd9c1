"""How a sheet prints."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from redraft.ooxml import xml
from redraft.units.sheet.edits import guards
from redraft.units.sheet.edits.names import find_name
from redraft.units.sheet.formula.address import MAX_COLUMNS, MAX_ROWS, Area, match_area, split_sheet
from redraft.units.sheet.formula.references import FIXED, WHOLE_COLUMNS, WHOLE_ROWS, Reference, split
from redraft.units.sheet.markup import child_in_order, is_true, make, set_attribute
from redraft.units.sheet.objects.common import absolute, add, detach, stated
from redraft.units.sheet.places import range_text
from redraft.units.sheet.text import decode_text, encode_text
from redraft.units.sheet.worksheet import Worksheet

PAPERS = {"letter": 1, "tabloid": 3, "legal": 5, "A3": 8, "A4": 9, "A5": 11, "B4": 12, "B5": 13}

_AREA, _TITLES = "_xlnm.Print_Area", "_xlnm.Print_Titles"
_SIDES = ("left", "right", "top", "bottom")
_USUAL_MARGINS = {"left": 0.7, "right": 0.7, "top": 0.75, "bottom": 0.75, "header": 0.3, "footer": 0.3}
_FIELDS = {"{page}": "&P", "{pages}": "&N", "{date}": "&D", "{time}": "&T", "{sheet}": "&A", "{file}": "&F"}
_BANDS = ("oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter")
_CODE = re.compile(r'&(?:"[^"]*"|K.{6}|\d+|.)', re.DOTALL)
_POINTS_IN_INCH = 72
_MOST_BREAKS = 1023


def set_page_setup(sheet: Worksheet, options: Mapping[str, Any]) -> None:
    """`options` are those of the Facade's method that were given."""
    if options.keys() - {"orientation", "paper", "margins", "header", "footer"}:
        guards.check_grid(sheet)
    _set_page(sheet, options)
    if "margins" in options:
        _set_margins(sheet, options["margins"])
    for option, attribute in (("center", "horizontalCentered"), ("gridlines", "gridLines")):
        if option in options:
            set_attribute(element := _setting(sheet, "printOptions"), attribute, bool(options[option]) or None)
            sheet.put_setting("printOptions", element if element.attrib else None)
    for option, tag in (("header", "oddHeader"), ("footer", "oddFooter")):
        if option in options:
            band = child_in_order(element := _setting(sheet, "headerFooter"), tag, _BANDS)
            band.text = _band_text(options[option])
            if not band.text:
                detach(band)
            sheet.put_setting("headerFooter", element if len(element) else None)
    if "print_area" in options:
        areas = [_area(text) for text in str(options["print_area"]).split(",") if text]
        _set_name(sheet, _AREA, [absolute(sheet, area, _flags(area)) for area in areas])
    if options.keys() & {"title_rows", "title_columns"}:
        titles = {**describe_page_setup(sheet), **options}
        texts = (str(titles.get(name, "")) for name in ("title_columns", "title_rows"))
        areas = [_area(text if ":" in text else f"{text}:{text}") for text in texts if text]
        if any(_flags(area) == FIXED for area in areas):
            raise guards.invalid("Titles are whole rows or columns.", 'Write title_rows="1:3" or title_columns="A".')
        _set_name(sheet, _TITLES, [absolute(sheet, area, _flags(area)) for area in areas])


def set_page_breaks(sheet: Worksheet, kind: str, positions: Sequence[int]) -> None:
    """`kind` is rowBreaks or colBreaks. A page starts at each position."""
    guards.check_grid(sheet)
    most, across = (MAX_ROWS, MAX_COLUMNS) if kind == "rowBreaks" else (MAX_COLUMNS, MAX_ROWS)
    starts = sorted({guards.whole_number(position, "A page's start", 2, most) for position in positions})
    guards.whole_number(len(starts), "The number of page breaks", 0, _MOST_BREAKS)
    element = make(kind, count=len(starts), manualBreakCount=len(starts))
    for start in starts:
        add(element, "brk", id=start - 1, max=across - 1, man=True)
    sheet.put_setting(kind, element if starts else None)


def describe_page_setup(sheet: Worksheet) -> dict[str, Any]:
    page, flags, bands = (_setting(sheet, kind) for kind in ("pageSetup", "printOptions", "headerFooter"))
    fit = _setting(sheet, "sheetPr").find("{*}pageSetUpPr")
    is_fitted, margins = fit is not None and is_true(fit.get("fitToPage")), sheet.setting("pageMargins")
    titles = {
        "title_rows" if area.width == MAX_COLUMNS else "title_columns": range_text(area)
        for area in _named(sheet, _TITLES)
    }
    facts = {
        "orientation": page.get("orientation"),
        "paper": next((name for name, code in PAPERS.items() if str(code) == page.get("paperSize")), None),
        "pages_wide": int(page.get("fitToWidth", 1)) if is_fitted else None,
        "pages_tall": int(page.get("fitToHeight", 1)) if is_fitted else None,
        "scale": None if is_fitted or page.get("scale", "100") == "100" else int(page.get("scale", 100)),
        "margins": None
        if margins is None
        else {side: round(float(margins.get(side, 0)) * _POINTS_IN_INCH, 1) for side in _SIDES},
        "print_area": ",".join(map(range_text, _named(sheet, _AREA))),
        **titles,
        "header": _band_words(bands.findtext("{*}oddHeader")),
        "footer": _band_words(bands.findtext("{*}oddFooter")),
        "center": is_true(flags.get("horizontalCentered")) or None,
        "gridlines": is_true(flags.get("gridLines")) or None,
        "row_breaks": [int(each.get("id", 0)) + 1 for each in _setting(sheet, "rowBreaks")],
        "column_breaks": [int(each.get("id", 0)) + 1 for each in _setting(sheet, "colBreaks")],
    }
    return stated(facts)


def _set_page(sheet: Worksheet, options: Mapping[str, Any]) -> None:
    page, fits = _setting(sheet, "pageSetup"), options.keys() & {"pages_wide", "pages_tall"}
    if fits and "scale" in options:
        raise guards.invalid("A sheet is scaled or fitted to pages, not both.", "Leave out scale.")
    if "orientation" in options:
        page.set("orientation", guards.choice(options["orientation"], "orientation", ("portrait", "landscape")))
    if "paper" in options:
        paper = next((name for name in PAPERS if name.lower() == str(options["paper"]).lower()), options["paper"])
        set_attribute(page, "paperSize", PAPERS[guards.choice(paper, "paper", PAPERS)])
    if "scale" in options:
        set_attribute(page, "scale", guards.whole_number(options["scale"], "scale", 10, 400))
    for option, attribute in (("pages_wide", "fitToWidth"), ("pages_tall", "fitToHeight")) if fits else ():
        set_attribute(page, attribute, guards.whole_number(options.get(option, 0), option, 0, 32_767))
    if page.attrib:
        sheet.put_setting("pageSetup", page)
    properties = _setting(sheet, "sheetPr")
    if fits or ("scale" in options and properties.find("{*}pageSetUpPr") is not None):
        set_attribute(child_in_order(properties, "pageSetUpPr", ()), "fitToPage", bool(fits) or None)
        sheet.put_setting("sheetPr", properties)


def _set_margins(sheet: Worksheet, margins: object) -> None:
    element = make("pageMargins", **_USUAL_MARGINS | dict(_setting(sheet, "pageMargins").items()))
    for side, points in (margins if isinstance(margins, dict) else dict.fromkeys(_SIDES, margins)).items():
        inches = guards.number(points, "A margin in points", 0, 720) / _POINTS_IN_INCH
        element.set(guards.choice(side, "The side", _USUAL_MARGINS), f"{inches:.6g}")
    sheet.put_setting("pageMargins", element)


def _setting(sheet: Worksheet, kind: str) -> xml.Element:
    return next((feature.element() for feature in sheet.features(kind)), make(kind))


def _band_text(text: object) -> str:
    """One text is centred; three go left, centre and right."""
    sections = dict(zip("LCR", text, strict=True)) if isinstance(text, list | tuple) and len(text) == 3 else {"C": text}
    coded = ""
    for side, section in sections.items():
        plain = section and guards.label(section, "A header or footer").replace("&", "&&")
        coded += (
            f"&{side}" + re.sub(r"\{\w+\}", lambda field: _FIELDS.get(field[0], field[0]), str(plain)) if plain else ""
        )
    return coded and encode_text(guards.label(coded, "A header or footer, with its codes,"))


def _band_words(coded: str | None) -> str | list[str] | None:
    words = {code: field for field, code in _FIELDS.items()} | {"&&": "&", "&L": "\0L", "&C": "\0C", "&R": "\0R"}
    plain = "C" + _CODE.sub(lambda code: words.get(code[0], ""), decode_text(coded or ""))
    sections = {section[0]: section[1:] for section in plain.split("\0") if section[1:]}
    return sections.get("C") if sections.keys() <= {"C"} else [sections.get(side, "") for side in "LCR"]


def _area(text: str) -> Area:
    if (area := match_area(split_sheet(text)[1])) is None:
        raise guards.invalid(f"{text!r} is not a range.", 'Write it like "A1:H40", "1:3" or "A:B".')
    return area


def _flags(area: Area) -> int:
    return FIXED | (WHOLE_ROWS if area.width == MAX_COLUMNS else WHOLE_COLUMNS if area.height == MAX_ROWS else 0)


def _named(sheet: Worksheet, name: str) -> list[Area]:
    parts = split(found.element().text or "") if (found := find_name(sheet, name)) else ()
    return [part.area for part in parts if isinstance(part, Reference) and part.top]


def _set_name(sheet: Worksheet, name: str, references: list[str]) -> None:
    element, old = make("definedName", name=name), find_name(sheet, name)
    element.text = ",".join(references)
    if old:
        old.update(element) if references else old.delete()
    elif references:
        sheet.add_feature("definedName", element)
