"""Cell styles by value.

A style id is an index into the file's `cellXfs`, or else the hash of (such an index, the properties that differ from
it), kept in the `styles` collection. Two drafts that make the same style make the same id, and export numbers them.
Differential styles (`dxf`) are kept the same way, as XML.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from redraft.core.ids import FIRST_FRESH_ID, digest
from redraft.core.snapshot import Editor
from redraft.ooxml import xml
from redraft.units.sheet.markup import decimal, dump, is_true, load, whole
lazy from redraft.units.sheet.number_format import BUILTIN_FORMATS

STYLES = "styles"

Style = Mapping[str, Any]
"""Property -> value, without those at their default. A colour is the attributes of its element, as the file has them.

font_name, font_size, font_color, font_scheme, bold, italic, strike, underline ("single", ...), script;
fill_pattern ("solid", ...), fill, fill_background, gradient (XML);
border_left, border_right, border_top, border_bottom, border_diagonal: [line style, colour or None];
diagonal_up, diagonal_down; horizontal, vertical, wrap, shrink, indent, rotation, reading_order;
number_format (the code; absent for General); unlocked, formula_hidden.
"""

FONT_FLAGS = {"bold": "b", "italic": "i", "strike": "strike"}
FONT_TEXTS = {"font_name": "name", "font_scheme": "scheme", "script": "vertAlign"}
SIDES = ("left", "right", "top", "bottom", "diagonal")
ALIGNMENTS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "horizontal": ("horizontal", str),
    "vertical": ("vertical", str),
    "wrap": ("wrapText", is_true),
    "shrink": ("shrinkToFit", is_true),
    "indent": ("indent", whole),
    "rotation": ("textRotation", whole),
    "reading_order": ("readingOrder", whole),
}
_DEFAULTS = {
    "horizontal": "general",
    "vertical": "bottom",
    "underline": "none",
    "script": "baseline",
    "font_scheme": "none",
    "fill_pattern": "none",
    "number_format": "General",
}
_LARGEST_FONT = 409.0
_OTHER_SIDE_NAMES = {"left": "start", "right": "end"}


class Styles:
    def __init__(self, editor: Editor, part: bytes | None) -> None:
        self._editor = editor
        self._part = part
        self._resolved: dict[int, Style] = {}
        self._changed: dict[tuple[int, str], int] = {}

    @cached_property
    def root(self) -> xml.Element:
        """The imported style sheet."""
        return xml.parse(self._part or b"<styleSheet/>", "the style sheet")

    @cached_property
    def indexed_colors(self) -> list[str]:
        """The file's own palette as ARGB, if it has one."""
        return [color.get("rgb", "") for color in self.root.iterfind("{*}colors/{*}indexedColors/{*}rgbColor")]

    def get(self, id: int) -> Style:
        if (style := self._resolved.get(id)) is None:
            base, changes = self.parts(id)
            style = self._resolved[id] = _without_defaults({**self.get(base), **changes}) if changes else self._read(id)
        return style

    def parts(self, id: int) -> tuple[int, Style]:
        """The imported style that this one builds on, and what differs; None removes a property."""
        base, changes = (id, {}) if id < FIRST_FRESH_ID else self._editor.get(STYLES, id)
        return base, changes

    def changed(self, id: int, changes: Style) -> int:
        """The id of a style that is `id` with other properties."""
        key = id, repr(changes)
        if key not in self._changed:
            base = self.parts(id)[0]
            differences = differing(self.get(base), _without_defaults({**self.get(id), **changes}))
            self._changed[key] = self._intern([base, differences]) if differences else base
        return self._changed[key]

    def differential(self, id: int) -> xml.Element | None:
        """The `<dxf>` that a `dxfId` names."""
        if id >= FIRST_FRESH_ID:
            return load(markup) if (markup := self._editor.get(STYLES, id)) else None
        return self.entry("dxfs", id)

    def add_differential(self, element: xml.Element) -> int:
        """The `dxfId` for a new `<dxf>`."""
        return self._intern(dump(element))

    def entry(self, table: str, index: int | str | None) -> xml.Element | None:
        entries, text = self._tables.get(table, []), str(index or 0)
        return entries[int(text)] if text.isdecimal() and int(text) < len(entries) else None

    @cached_property
    def number_formats(self) -> dict[int, str]:
        """Id -> code, built-in ones included."""
        own = {whole(entry.get("numFmtId")): entry.get("formatCode", "") for entry in self._tables.get("numFmts", [])}
        return {**BUILTIN_FORMATS, **own}

    @cached_property
    def _tables(self) -> dict[str, list[xml.Element]]:
        return {xml.local_name(table): list(table.iterchildren("{*}*")) for table in self.root}

    def _intern(self, record: Any) -> int:
        id = FIRST_FRESH_ID + int(digest(record)[:12], 16)
        self._editor.put(STYLES, id, record)
        return id

    def _read(self, index: int) -> Style:
        if (xf := self.entry("cellXfs", index)) is None:
            return {}
        style = {"number_format": self.number_formats.get(whole(xf.get("numFmtId")))}
        for table, attribute in (("fonts", "fontId"), ("fills", "fillId"), ("borders", "borderId")):
            if (entry := self.entry(table, xf.get(attribute))) is not None:
                style |= read_properties(entry)
        for child in xf:
            style |= read_properties(child)
        return _without_defaults(style)


def differing(before: Style, after: Style) -> dict[str, Any]:
    """What turns one style into another, in a fixed order."""
    return {name: after.get(name) for name in sorted({*before, *after}) if before.get(name) != after.get(name)}


def read_properties(element: xml.Element) -> dict[str, Any]:
    """What a `font`, `rPr`, `fill`, `border`, `alignment`, `protection` or `numFmt` element states."""
    match xml.local_name(element):
        case "font" | "rPr":
            return _read_font(element)
        case "fill":
            return _read_fill(element)
        case "border":
            return _read_border(element)
        case "alignment":
            present = ((name, element.get(attribute), read) for name, (attribute, read) in ALIGNMENTS.items())
            return {name: read(text) for name, text, read in present if text}
        case "protection":
            return {
                "unlocked": not is_true(element.get("locked", "1")),
                "formula_hidden": is_true(element.get("hidden")),
            }
        case "numFmt":
            return {"number_format": element.get("formatCode")}
    return {}


def _read_font(font: xml.Element) -> dict[str, Any]:
    values = {xml.local_name(child): child.get("val") for child in font}
    if "rFont" in values:
        values["name"] = values["rFont"]
    found: dict[str, Any] = {name: is_true(values[tag] or "1") for name, tag in FONT_FLAGS.items() if tag in values}
    found |= {name: values[tag] for name, tag in FONT_TEXTS.items() if tag in values}
    if "u" in values:
        found["underline"] = values["u"] or "single"
    if size := decimal(values.get("sz")):
        found["font_size"] = min(size, _LARGEST_FONT)
    if color := _color(font.find("{*}color")):
        found["font_color"] = color
    return found


def _read_fill(fill: xml.Element) -> dict[str, Any]:
    if (gradient := fill.find("{*}gradientFill")) is not None:
        return {"gradient": dump(gradient)}
    if (pattern := fill.find("{*}patternFill")) is None:
        return {}
    colors = {"fill": _color(pattern.find("{*}fgColor")), "fill_background": _color(pattern.find("{*}bgColor"))}
    return {name: value for name, value in {"fill_pattern": pattern.get("patternType"), **colors}.items() if value}


def _read_border(border: xml.Element) -> dict[str, Any]:
    lines = {xml.local_name(line): line for line in border}
    found: dict[str, Any] = {}
    for side in SIDES:
        line = lines.get(side, lines.get(_OTHER_SIDE_NAMES.get(side, side)))
        if line is not None and line.get("style", "none") != "none":
            found[f"border_{side}"] = [line.get("style"), _color(line.find("{*}color"))]
    diagonals = {"diagonal_up": "diagonalUp", "diagonal_down": "diagonalDown"}
    return found | {name: True for name, attribute in diagonals.items() if is_true(border.get(attribute))}


def _color(element: xml.Element | None) -> dict[str, str] | None:
    return None if element is None else {str(name): str(value) for name, value in sorted(element.items())}


def _without_defaults(style: Style) -> Style:
    return {name: value for name, value in style.items() if value and value != _DEFAULTS.get(name)}
