"""Takes over the formats that a person changed, and not the ways in which another program spells the same ones."""

import re
from typing import Any

from redraft.units.sheet.book import Book
from redraft.units.sheet.styles import Style

_FORMAT_SPELLING = re.compile(r'[\\"]|\[\$-[^\]]*\]')
_CONDITION = re.compile(r"\[[<>]=?0\]")
_FALLBACK_FONTS = ("DejaVu Sans", "Noto Sans CJK SC")
_STAND_INS = (("centerContinuous", "center"), ("singleAccounting", "single"), ("doubleAccounting", "double"))
_COLOR_NOISE = 3
_COLORS = {"font_color": "#000000", "fill": "#FFFFFF", "fill_background": "#FFFFFF"}


class StyleReader:
    """`is_same_program` if the file was saved by Excel or the program that made the original: all counts."""

    def __init__(self, book: Book, saved: Book) -> None:
        self._book, self._saved = book, saved
        self._taken: dict[tuple[int, int, tuple[str, ...]], int] = {}
        self.is_same_program = _program(saved) in (_program(book), "xl") and _program(saved) is not None

    def take(self, old: int, new: int, unreliable: tuple[str, ...] = ()) -> int:
        """The id in the book of its style `old`, with what is really different in the file's style `new`.

        Properties whose names start with one of `unreliable` stay as they are.
        """
        if (key := (old, new, unreliable)) not in self._taken:
            before, after = self._book.styles.get(old), self._saved.styles.get(new)
            was, now = _meaning(self._book, before), _meaning(self._saved, after)
            names = [name for name in {**was, **now} if not is_alike(was.get(name), now.get(name))]
            if not self.is_same_program:
                names = [name for name in names if not name.startswith(unreliable) and not _is_lost(name, was, now)]
            names += ["fill_pattern", "fill"] * any(name.startswith("fill") for name in names)
            names += ["font_scheme"] * ("font_name" in names)
            self._taken[key] = self._book.styles.changed(old, {name: self._own(after.get(name)) for name in names})
        return self._taken[key]

    def _own(self, value: Any) -> Any:
        """A colour that the book's theme or palette would show differently becomes plain RGB."""
        if isinstance(value, list):
            return list(map(self._own, value))
        if isinstance(value, dict) and (color := self._saved.colors.resolve(value)) != self._book.colors.resolve(value):
            return {"rgb": f"FF{color[1:]}"}
        return value


def _is_lost(name: str, was: dict[str, Any], now: dict[str, Any]) -> bool:
    """Whether a difference is only what another program puts for something that it lacks."""
    if name.startswith("fill"):
        return was.get("fill_pattern") not in (None, "solid") and now.get("fill_pattern") == "solid"
    if name == "number_format":
        return _CONDITION.sub("", was.get(name) or "") == now.get(name)
    if name in ("font_name", "font_size") and name not in was:
        return True
    return (name == "font_name" and now.get(name) in _FALLBACK_FONTS) or (was.get(name), now.get(name)) in _STAND_INS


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
    meant["number_format"] = _FORMAT_SPELLING.sub("", style.get("number_format", "General")).lower()
    if style.get("indent") and "horizontal" not in style:
        meant["horizontal"] = "left"
    return meant


def is_alike(left: Any, right: Any) -> bool:
    if isinstance(left, tuple) and isinstance(right, tuple):
        return all(map(is_alike, left, right, strict=False))
    if all(isinstance(value, str) and re.fullmatch("#[0-9A-F]{6}", value) for value in (left, right)):
        return all(
            abs(a - b) <= _COLOR_NOISE for a, b in zip(bytes.fromhex(left[1:]), bytes.fromhex(right[1:]), strict=True)
        )
    return bool(left == right)
