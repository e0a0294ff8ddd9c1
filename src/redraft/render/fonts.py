"""Faces: their measures and outlines, and which one draws each character."""

import base64
import hashlib
import unicodedata
from functools import cache, lru_cache
from itertools import groupby

import uharfbuzz as hb

from redraft.render.font_files import BUNDLED_FALLBACKS, FontFile, fallback_files, font_file, open_face

EM = 1000
"""Glyph outlines and positions are in thousandths of the font size."""

_JOINERS = ("Mn", "Me", "Cf")


class Face:
    """One font file in one style; a style that the file lacks is imitated. Measures are fractions of the size."""

    def __init__(self, file: FontFile, bold: bool, italic: bool) -> None:
        self.file = file
        self.font = hb.Font(open_face(file.path, file.number))
        self.font.scale = EM, EM
        extents = self.font.get_font_extents("ltr")
        self.ascent = (extents.ascender + extents.line_gap) / EM
        self.descent = -extents.descender / EM
        if file in BUNDLED_FALLBACKS:
            # These stand in for fonts with tighter lines, and must not push text out of its row.
            self.ascent, self.descent = 0.95, 0.25
        if bold and not file.bold:
            self.font.synthetic_bold = 0.025, 0.015, True
        if italic and not file.italic:
            self.font.synthetic_slant = 0.2
        # The same glyph has the same id in every picture, so pictures can share a page.
        name = hashlib.sha256(f"{file.path.name}{file.number}{bold}{italic}".encode()).digest()
        self.key = "g" + base64.b32encode(name)[:4].decode()
        self._outlines: dict[int, str] = {}

    def covers(self, text: str) -> bool:
        return all(self.font.get_nominal_glyph(ord(character)) for character in text)

    def outline(self, glyph: int) -> str:
        """SVG path data, with y growing upward. Empty for a space."""
        if glyph not in self._outlines:
            commands: list[str] = []
            self.font.draw_glyph(glyph, _path_writer(), commands)
            self._outlines[glyph] = "".join(commands)
        return self._outlines[glyph]


def find_face(family: str, bold: bool = False, italic: bool = False) -> Face:
    return _face(font_file(family, bold, italic), bold, italic)


def split_by_face(text: str, family: str, bold: bool = False, italic: bool = False) -> list[tuple[str, Face]]:
    """Pieces of `text`, each with a face that has its characters. Those that no face has stay with `family`."""
    primary = find_face(family, bold, italic)
    if primary.covers(text):
        return [(text, primary)]
    faces: list[Face] = []
    for covered, characters in groupby(text, primary.covers):
        piece = "".join(characters)
        # One face for a whole phrase looks better than a patchwork, as with Simplified Chinese.
        whole = primary if covered else _bundled_face_for(piece, bold, italic)
        for character in piece:
            if faces and unicodedata.category(character) in _JOINERS and not covered:
                faces.append(faces[-1])
            else:
                faces.append(whole or _face_for(character, bold, italic) or primary)
    runs = groupby(zip(text, faces, strict=True), lambda pair: pair[1])
    return [("".join(character for character, _ in run), face) for face, run in runs]


def missing_characters(text: str) -> set[str]:
    """The visible characters that no bundled or installed font has."""
    visible = (each for each in set(text) if unicodedata.category(each) not in ("Cc", "Zs", "Zl", "Zp", *_JOINERS))
    return {character for character in visible if _face_for(character, False, False) is None}


def describe_missing(characters: set[str]) -> list[str]:
    """What to add to a picture's `undrawn`."""
    if not characters:
        return []
    named = ", ".join(f"{character} (U+{ord(character):04X})" for character in sorted(characters)[:8])
    more = f" and {len(characters) - 8} more" if len(characters) > 8 else ""
    return [f"Characters that no installed font has: {named}{more}"]


@cache
def _face(file: FontFile, bold: bool, italic: bool) -> Face:
    return Face(file, bold, italic)


def _bundled_face_for(text: str, bold: bool, italic: bool) -> Face | None:
    files = (font_file("Liberation Sans", bold, italic), *BUNDLED_FALLBACKS)
    return next((face for file in files if (face := _face(file, bold, italic)).covers(text)), None)


@lru_cache(maxsize=1 << 16)
def _face_for(character: str, bold: bool, italic: bool) -> Face | None:
    faces = (_face(file, bold, italic) for file in fallback_files(bold, italic))
    return next((face for face in faces if face.covers(character)), None)


@cache
def _path_writer() -> hb.DrawFuncs:
    def command(letter: str) -> object:
        return lambda *points: points[-1].append(letter + " ".join(str(round(each)) for each in points[:-1]))

    writer = hb.DrawFuncs()
    writer.set_move_to_func(command("M"))
    writer.set_line_to_func(command("L"))
    writer.set_quadratic_to_func(command("Q"))
    writer.set_cubic_to_func(command("C"))
    writer.set_close_path_func(command("Z"))
    return writer
