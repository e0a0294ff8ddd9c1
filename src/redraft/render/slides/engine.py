"""The one module that calls betteroffice-pptx."""

import html
import io
import re
import struct
import zipfile
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import betteroffice_pptx
import msgspec
from msgspec.structs import replace

from redraft.core.errors import RedraftError
from redraft.core.limits import MEGABYTE
from redraft.render.font_files import FontFile, font_file
from redraft.render.slides.adapting import adapted, with_bullets_beside_text
from redraft.render.slides.display import DisplayList

_TYPEFACE = re.compile(rb':(?:latin|buFont) [^>]*?typeface="([^"+][^"]*)"')
_DEFAULT_FAMILY = "Arial"
_MOST_FAMILIES = 40
_LARGEST_FONT = 3 * MEGABYTE
_decode = msgspec.json.Decoder(DisplayList).decode


class Layout(NamedTuple):
    """A slide, with the family behind each `font_id` and the picture behind each `asset_id`."""

    display: DisplayList
    families: Mapping[int, str]
    assets: Mapping[str, bytes]


def lay_out(parts: Mapping[str, bytes]) -> list[Layout]:
    """Each slide of a package."""
    parts = {name: adapted(content) if name.endswith(".xml") else content for name, content in parts.items()}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    try:
        deck = betteroffice_pptx.Presentation.open(buffer.getvalue())
        families = {}
        for asked, bold, italic in product(_families(parts.values()), (False, True), (False, True)):
            family = asked if _is_loadable(font_file(asked, bold, italic)) else _DEFAULT_FAMILY
            data = _with_square_gaps(font_file(family, bold, italic))
            families[deck.register_font(asked, data, bold=bold, italic=italic)] = family
        displays = [_decode(deck.render_slide(index).json) for index in range(deck.slide_count)]
    except (betteroffice_pptx.PptxError, msgspec.ValidationError) as error:
        hint = "It can still be edited and exported."
        raise RedraftError("unsupported", f"The slide cannot be laid out: {error}.", hint) from None
    displays = [replace(each, primitives=[*map(with_bullets_beside_text, each.primitives)]) for each in displays]
    return [Layout(display, families, _assets(display, parts)) for display in displays]


def _families(parts: Iterable[bytes]) -> list[str]:
    names = (name for content in parts if b"<" in content[:4] for name in _TYPEFACE.findall(content))
    found = dict.fromkeys(html.unescape(name.decode()).strip() for name in dict.fromkeys(names))
    return [_DEFAULT_FAMILY, *(name for name in found if name and name != _DEFAULT_FAMILY)][:_MOST_FAMILIES]


def _is_loadable(file: FontFile) -> bool:
    """Collections are not read, and a font for Chinese is slow to copy; its characters are drawn as gaps are."""
    return file.path.suffix.lower() != ".ttc" and file.path.stat().st_size < _LARGEST_FONT


@lru_cache(maxsize=64)
def _with_square_gaps(file: FontFile) -> bytes:
    """The font, with its glyph for missing characters one em wide.

    The engine has no fallback. This way it leaves the right room for Chinese, Japanese, Korean and emoji
    wherever they occur, and the painter fills the gaps from other fonts.
    """
    data = bytearray(file.path.read_bytes())
    (count,) = struct.unpack_from(">H", data, 4)
    tables = {tag: start for tag, _, start, _ in struct.iter_unpack(">4sIII", data[12 : 12 + 16 * count])}
    units_per_em = data[tables[b"head"] + 18 :][:2]
    data[tables[b"hmtx"] : tables[b"hmtx"] + 2] = units_per_em
    return bytes(data)


def _assets(display: DisplayList, parts: Mapping[str, bytes]) -> dict[str, bytes]:
    names = (each.asset_id for primitive in display.primitives for each in primitive.flattened())
    return {name: parts[name] for name in names if name is not None and name in parts}
