"""Numbers the styles that were made since the import, and adds them to the style sheet."""

from copy import deepcopy

from redraft.core.ids import FIRST_FRESH_ID
from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.units.sheet.blank import STYLE_SHEET
from redraft.units.sheet.book import Book
from redraft.units.sheet.markup import CONTENT_TYPE, child_in_order, dump, in_dialect, load, set_attribute, whole
from redraft.units.sheet.styles import ALIGNMENTS, FONT_FLAGS, FONT_TEXTS, SIDES, Style

_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs", "tableStyles")
_ORDER_OF_TABLES = (*_ORDER, "colors", "extLst")
_FONT_ORDER = ("b", "i", "strike", "condense", "extend", "outline", "shadow", "u", "vertAlign", "sz", "color", "name")
_ORDER_IN_FONT = (*_FONT_ORDER, "family", "charset", "scheme")
_ORDER_IN_XF = ("alignment", "protection", "extLst")
_FONT_TAGS = {**FONT_FLAGS, **FONT_TEXTS, "underline": "u", "font_size": "sz", "font_color": "color"}
_FIRST_CUSTOM_FORMAT = 164
# The meaning of the other built-in formats depends on the reader's region.
_FIXED_FORMATS: tuple[int, ...] = (*range(5), *range(9, 23), *range(37, 41), *range(45, 50))


class StyleWriter:
    def __init__(self, book: Book, package: Package) -> None:
        self._book = book
        self._package = package
        self._root: xml.Element | None = None
        self._numbers: dict[int, int] = {}
        self._known: dict[str, dict[bytes, int]] = {}

    def number(self, style: int) -> int:
        if style < FIRST_FRESH_ID:
            return style
        if style not in self._numbers:
            self._numbers[style] = self._add("cellXfs", self._xf(style))
        return self._numbers[style]

    def differential_number(self, id: int) -> int:
        if id < FIRST_FRESH_ID or (element := self._book.styles.differential(id)) is None:
            return id
        element = load(in_dialect(dump(element), self._book.origin["strict"]))
        for format in element.iterfind("{*}numFmt"):
            format.set("numFmtId", str(self.format_id(format.get("formatCode"))))
        return self._add("dxfs", element)

    def finish(self) -> None:
        if self._root is None:
            return
        part = self._book.origin["styles"]
        if part is None:
            part = "xl/styles.xml"
            self._package.relate(self._book.origin["part"], "styles", part)
        self._package.write(part, self._root, CONTENT_TYPE.format("styles"))

    def _table(self, name: str) -> xml.Element:
        if self._root is None:
            has_styles = self._book.styles.entry("cellXfs", 0) is not None
            blank = in_dialect(STYLE_SHEET, self._book.origin["strict"])
            self._root = deepcopy(self._book.styles.root) if has_styles else load(blank)
        return child_in_order(self._root, name, _ORDER_OF_TABLES)

    def _entry(self, table: str, index: str | int | None) -> xml.Element:
        """A copy of an entry, or an empty one."""
        holder = self._table(table)
        entries = list(holder.iterchildren("{*}*"))
        if (at := whole(str(index))) < len(entries) and xml.local_name(entry := entries[at]) != "AlternateContent":
            return deepcopy(entry)
        holder.remove(entry := xml.add_child(holder, "xf" if table == "cellXfs" else table[:-1]))
        return entry

    def _add(self, name: str, entry: xml.Element) -> int:
        table = self._table(name)
        if name not in self._known:
            self._known[name] = {dump(known): index for index, known in enumerate(table.iterchildren("{*}*"))}
        table.append(entry)
        count = len(table.findall("{*}*"))
        if (index := self._known[name].setdefault(dump(entry), count - 1)) == count - 1:
            table.set("count", str(count))
        else:
            table.remove(entry)
        return index

    def _xf(self, id: int) -> xml.Element:
        base, changes = self._book.styles.parts(id)
        style, xf = self._book.styles.get(id), self._entry("cellXfs", base)
        if changes.keys() & _FONT_TAGS.keys():
            font = self._entry("fonts", xf.get("fontId"))
            write_font(font, changes)
            _apply(xf, "Font", fontId=self._add("fonts", font))
        if any(name.startswith(("fill", "gradient")) for name in changes):
            fill = self._entry("fills", 0)
            write_fill(fill, style, self._book.origin["strict"])
            _apply(xf, "Fill", fillId=self._add("fills", fill))
        if any(name.startswith(("border", "diagonal")) for name in changes):
            border = self._entry("borders", 0)
            write_border(border, style)
            _apply(xf, "Border", borderId=self._add("borders", border))
        if "number_format" in changes:
            _apply(xf, "NumberFormat", numFmtId=self.format_id(style.get("number_format")))
        if changes.keys() & ALIGNMENTS.keys():
            alignment = child_in_order(xf, "alignment", _ORDER_IN_XF)
            _apply(xf, "Alignment")
            for name, (attribute, _) in ALIGNMENTS.items():
                set_attribute(alignment, attribute, style.get(name))
        if changes.keys() & {"unlocked", "formula_hidden"}:
            protection = child_in_order(xf, "protection", _ORDER_IN_XF)
            set_attribute(protection, "locked", not style.get("unlocked"))
            set_attribute(protection, "hidden", style.get("formula_hidden"))
            _apply(xf, "Protection")
        return xf

    def format_id(self, code: str | None) -> int:
        formats = self._book.styles.number_formats
        for id in _FIXED_FORMATS:
            if formats.get(id) == (code or "General"):
                return id
        table = self._table("numFmts")
        ids = {entry.get("formatCode"): whole(entry.get("numFmtId")) for entry in table.iterfind("{*}numFmt")}
        if code not in ids:
            taken = (whole(entry.get("numFmtId")) for entry in table.getroottree().iter("{*}numFmt"))
            ids[code] = max(_FIRST_CUSTOM_FORMAT - 1, *taken, 0) + 1
            xml.add_child(table, "numFmt", {"numFmtId": str(ids[code]), "formatCode": code or ""})
            table.set("count", str(len(table)))
        return ids[code]


def write_font(font: xml.Element, changes: Style) -> None:
    for name, value in changes.items():
        if tag := _FONT_TAGS.get(name):
            child = child_in_order(font, tag, _ORDER_IN_FONT)
            child.attrib.clear()
            if not value:
                font.remove(child)
            elif name == "font_color":
                child.attrib.update(value)
            elif name not in FONT_FLAGS:
                child.set("val", f"{value:g}" if name == "font_size" else value)


def write_fill(fill: xml.Element, style: Style, strict: bool = False) -> None:
    fill.clear()
    if gradient := style.get("gradient"):
        fill.append(load(in_dialect(gradient, strict)))
        return
    pattern = xml.add_child(fill, "patternFill", {"patternType": style.get("fill_pattern", "none")})
    for name, tag in (("fill", "fgColor"), ("fill_background", "bgColor")):
        if name in style:
            xml.add_child(pattern, tag, style[name])


def write_border(border: xml.Element, style: Style) -> None:
    border.clear()
    set_attribute(border, "diagonalUp", style.get("diagonal_up"))
    set_attribute(border, "diagonalDown", style.get("diagonal_down"))
    for side in SIDES:
        line_style, color = style.get(f"border_{side}") or (None, None)
        line = xml.add_child(border, side, {"style": line_style} if line_style else None)
        if color:
            xml.add_child(line, "color", color)


def _apply(xf: xml.Element, what: str, **indexes: int) -> None:
    for name, value in {**indexes, f"apply{what}": 1}.items():
        xf.set(name, str(value))
