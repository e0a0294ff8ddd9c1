"""Takes over the formats that a person changed, and not the ways in which another program spells the same ones."""

import re
from typing import Any

from redraft.units.sheet.book import Book
from redraft.units.sheet.styles import Style

_FORMAT_SPELLING = re.compile(r'[\\"]|\[\$-[^\]]*\]')
_COLOR_NOISE = 3
_COLORS = {"font_color": "#000000", "fill": "#FFFFFF", "fill_background": "#FFFFFF"}


class StyleReader:
    """`is_same_program` if the file was saved by Excel or the program that made the original: all counts."""

    def __init__(self, book: Book, saved: Book) -> None:
        self._book, self._saved = book, saved
        self._taken: dict[tuple[int, int], int] = {}
        self.is_same_program = _program(saved) in (_program(book), "xl") and _program(saved) is not None

    def take(self, old: int, new: int) -> int:
        """The id in the book of its style `old`, with what is really different in the file's style `new`."""
        if (old, new) not in self._taken:
            before, after = self._book.styles.get(old), self._saved.styles.get(new)
            meant = _meaning(self._book, before), _meaning(self._saved, after)
            names = [name for name in {**meant[0], **meant[1]} if not _is_alike(meant[0].get(name), meant[1].get(name))]
            names += ["fill_pattern", "fill"] * any(name.startswith("fill") for name in names)
            names += ["font_scheme"] * ("font_name" in names)
            self._taken[old, new] = self._book.styles.changed(old, {name: self._own(after.get(name)) for name in names})
        return self._taken[old, new]

    def _own(self, value: Any) -> Any:
        """A colour that the book's theme or palette would show differently becomes plain RGB."""
        if isinstance(value, list):
            return list(map(self._own, value))
        if isinstance(value, dict) and (color := self._saved.colors.resolve(value)) != self._book.colors.resolve(value):
            return {"rgb": f"FF{color[1:]}"}
        return value


def _program(book: Book) -> str | None:
    version = book.package.parse(book.origin["part"]).find("{*}fileVersion")
    return None if version is None else version.get("appName")


def _meaning(book: Book, style: Style) -> dict[str, Any]:
    meant = {name: value for name, value in style.items() if name not in ("font_scheme", "reading_order", "gradient")}
    meant |= {name: book.colors.resolve(style.get(name), automatic) for name, automatic in _COLORS.items()}
    meant |= {
        name: (line[0], book.colors.resolve(line[1])) for name, line in style.items() if name.startswith("border_")
    }
    if style.get("fill_pattern") in (None, "solid"):
        meant["fill_background"] = None
    if "fill_pattern" not in style:
        meant["fill"] = None
    if "number_format" in style:
        meant["number_format"] = _FORMAT_SPELLING.sub("", style["number_format"]).lower()
    if style.get("indent") and "horizontal" not in style:
        meant["horizontal"] = "left"
    return meant


def _is_alike(left: Any, right: Any) -> bool:
    if isinstance(left, tuple) and isinstance(right, tuple):
        return all(map(_is_alike, left, right))
    if all(isinstance(value, str) and re.fullmatch("#[0-9A-F]{6}", value) for value in (left, right)):
        return all(
            abs(a - b) <= _COLOR_NOISE for a, b in zip(bytes.fromhex(left[1:]), bytes.fromhex(right[1:]), strict=True)
        )
    return bool(left == right)
