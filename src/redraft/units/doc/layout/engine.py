"""The one module that calls rdocx."""

import base64
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import rdocx
import uharfbuzz as hb
import zstandard

from redraft.core.errors import RedraftError

_SIZE = re.compile(r'viewBox="0 0 ([\d.]+) ([\d.]+)"')
_FONT = re.compile(r"@font-face\{font-family:'([^']*)';src:url\('[^,]*,")
_families: dict[tuple[int, str], str] = {}


class Sheet(NamedTuple):
    """One page: SVG whose text names real families, and has no fonts embedded. `problems` are the engine's words."""

    width: float
    height: float
    packed: bytes
    problems: list[str]

    @property
    def svg(self) -> str:
        return zstandard.decompress(self.packed).decode()


class Engine:
    """It lays out the whole document at the first page asked for, and keeps that."""

    def __init__(self, data: bytes) -> None:
        with _failures():
            self._document = rdocx.Document.from_bytes(data)

    def sheets(self, first: int) -> Iterator[Sheet]:
        """From an index on."""
        while sheet := self._sheet(first):
            yield sheet
            first += 1

    def _sheet(self, index: int) -> Sheet | None:
        with _failures():
            result = self._document.render_page_to_svg(index)
        if result is None:
            return None
        svg, families = result.svg, dict[str, str]()
        start, end = svg.find("<style>"), svg.find("</style>")
        at = start
        while (at := svg.find("@font-face", at, end)) >= 0 and (font := _FONT.match(svg, at)):
            at = svg.index("'", font.end())
            families[font[1]] = _family(svg, font.end(), at)
        svg = svg[:start] + svg[end + len("</style>") :] if start >= 0 else svg
        for alias, family in families.items():
            svg = svg.replace(f'font-family="{alias}"', f'font-family="{family}"')
        width, height = map(float, size.groups()) if (size := _SIZE.search(svg)) else (612, 792)
        return Sheet(
            width,
            height,
            zstandard.compress(svg.encode(), 1),
            list(dict.fromkeys(each.message for each in result.diagnostics)),
        )


def _family(svg: str, start: int, end: int) -> str:
    # A font's first bytes hold the checksums of its tables.
    if (key := (end - start, svg[start : start + 400])) not in _families:
        face = hb.Face(base64.b64decode(svg[start:end]))
        name = face.get_name(hb.OTNameIdPredefined.FONT_FAMILY) or ""
        _families[key] = re.sub('[<>&"]', "", name)
    return _families[key]


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the engine arrives as an exception that is no Exception.
        if not isinstance(error, rdocx.RdocxError | ValueError) and type(error).__name__ != "PanicException":
            raise
        hint = "It can still be inspected, edited and exported."
        raise RedraftError("unsupported", f"The document cannot be laid out: {error}.", hint) from None
