"""Which font file stands for a family: bundled ones first, then those installed, then a look-alike."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as hb

BUNDLED_FOLDER = Path(__file__).with_name("vendor")


class FontFile(NamedTuple):
    """`number` picks a face of a collection. `bold` and `italic` say what the file is, not what was asked for."""

    path: Path
    family: str
    bold: bool = False
    italic: bool = False
    number: int = 0


CHINESE = FontFile(BUNDLED_FOLDER / "NotoSansTC-Regular.otf", "Noto Sans TC")
BUNDLED_FALLBACKS = (
    CHINESE,
    FontFile(BUNDLED_FOLDER / "DroidSansFallbackFull.ttf", "Droid Sans Fallback"),
    FontFile(BUNDLED_FOLDER / "DejaVuSans.ttf", "DejaVu Sans"),
    FontFile(BUNDLED_FOLDER / "NotoEmoji_400Regular.ttf", "Noto Emoji"),
)

_SAME_METRICS = {
    "Carlito": ("calibri",),
    "Caladea": ("cambria",),
    "Liberation Sans": ("arial", "helvetica", "arimo"),
    "Liberation Serif": ("times new roman", "times", "tinos"),
    "Liberation Mono": ("courier new", "courier", "cousine"),
}
_BUNDLED_FAMILY = {name: family for family, names in _SAME_METRICS.items() for name in (family.lower(), *names)}
_LOOK_ALIKES = {
    "Liberation Mono": "mono|courier|consol|menlo|typewriter| code",
    "Carlito": "calibri|candara|corbel|narrow|condensed|gill|tw cen|^$",
    "Liberation Sans": "sans|gothic",
    "Caladea": "cambria|constantia|georgia|bookman|schoolbook|rockwell",
    "Liberation Serif": "serif|times|roman|garamond|palatino|antiqua|basker|bodoni|century|ming|sun|mincho|明|宋",
}
_STYLE_NAMES = {(False, False): "Regular", (True, False): "Bold", (False, True): "Italic", (True, True): "BoldItalic"}
_FONT_SUFFIXES = (".ttf", ".otf", ".ttc")


@cache
def font_file(family: str, bold: bool = False, italic: bool = False) -> FontFile:
    """The file that draws a family. Its `family` tells which one stood in."""
    name = family.strip().lower()
    if name in _BUNDLED_FAMILY:
        return _bundled(_BUNDLED_FAMILY[name], bold, italic)
    if files := _installed().get(name):
        return max(files, key=lambda file: (file.italic == italic, file.bold == bold))
    for fallback in BUNDLED_FALLBACKS:
        if fallback.family.lower() == name:
            return fallback
    similar = (family for family, pattern in _LOOK_ALIKES.items() if re.search(pattern, name))
    return _bundled(next(similar, "Liberation Sans"), bold, italic)


def is_substituted(family: str) -> bool:
    """Whether a look-alike with other widths draws it."""
    name = family.strip().lower()
    return name not in _BUNDLED_FAMILY and name not in _installed()


def fallback_files(bold: bool, italic: bool) -> Iterator[FontFile]:
    """Where to look for a character that a font lacks, best first. Installed fonts are listed only if reached."""
    yield _bundled("Liberation Sans", bold, italic)
    yield from BUNDLED_FALLBACKS
    files = dict.fromkeys(file for files in _installed().values() for file in files)
    yield from sorted(files, key=lambda file: (file.italic != italic, file.bold != bold))


def open_face(path: Path, number: int = 0) -> hb.Face:
    return hb.Face(hb.Blob.from_file_path(str(path)), number)


def _bundled(family: str, bold: bool, italic: bool) -> FontFile:
    name = f"{family.replace(' ', '')}-{_STYLE_NAMES[bold, italic]}.ttf"
    return FontFile(BUNDLED_FOLDER / name, family, bold, italic)


def _font_folders() -> list[Path]:
    if (chosen := os.environ.get("REDRAFT_FONT_PATH")) is not None:
        return [Path(folder) for folder in chosen.split(os.pathsep) if folder]
    folders = ["/usr/share/fonts", "/usr/local/share/fonts", "~/.fonts", "~/.local/share/fonts"]
    folders += ["/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"]
    folders += ["C:/Windows/Fonts", "~/AppData/Local/Microsoft/Windows/Fonts"]
    return [Path(folder).expanduser() for folder in folders]


@cache
def _installed() -> dict[str, list[FontFile]]:
    """Installed outline fonts by each of their family names, in lower case and in every language."""
    found: dict[str, list[FontFile]] = {}
    paths = (path for folder in _font_folders() for path in sorted(folder.rglob("*")))
    for path in paths:
        if path.suffix.lower() in _FONT_SUFFIXES and os.access(path, os.R_OK) and path.is_file():
            for number in range(open_face(path).count):
                for name, file in _describe(path, number):
                    found.setdefault(name, []).append(file)
    return found


def _describe(path: Path, number: int) -> Iterator[tuple[str, FontFile]]:
    face = open_face(path, number)
    tables = set(face.table_tags)
    # Colour fonts have no plain outlines, and Apple's last-resort font claims every character.
    if not tables & {"glyf", "CFF ", "CFF2"} or tables & {"sbix", "CBDT"} or "LastResort" in path.name:
        return
    font = hb.Font(face)
    bold = font.get_style_value(hb.StyleTag.WEIGHT) >= 600
    italic = bool(font.get_style_value(hb.StyleTag.ITALIC) or font.get_style_value(hb.StyleTag.SLANT_ANGLE))
    family = face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or path.stem
    languages = [entry.language for entry in face.list_names() if entry.name_id == hb.OTNameIdPredefined.FONT_FAMILY]
    for name in {family, *(face.get_name(hb.OTNameIdPredefined.FONT_FAMILY, language) for language in languages)}:
        if name:
            yield name.lower(), FontFile(path, family, bold, italic, number)
