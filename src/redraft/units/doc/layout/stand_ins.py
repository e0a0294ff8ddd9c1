"""Tiny files that hold a place in the engine's layout for something that we draw ourselves."""

import struct
import zlib
from functools import cache

SQUARE_FAMILY = "Redraft Square"
_EM, _ASCENT, _DESCENT = 1000, 950, 250
_PLANES = ((0x20, 0xD7FF), (0xE000, 0x323AF))


def marker_png(number: int) -> bytes:
    """One pixel, whose colour is the number."""

    def chunk(name: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header, pixel = struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0), zlib.compress(number.to_bytes(4, "big"))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixel) + chunk(b"IEND", b"")


@cache
def square_font() -> bytes:
    """A TrueType font in which every character is blank and one em wide.

    With it the engine leaves the right room for Chinese on any machine, and never copies a large font into a page.
    """
    names = [(1, SQUARE_FAMILY), (2, "Regular"), (4, SQUARE_FAMILY), (6, SQUARE_FAMILY.replace(" ", ""))]
    records, strings = b"", b""
    for id, name in names:
        records += struct.pack(">6H", 3, 1, 0x409, id, 2 * len(name), len(strings))
        strings += name.encode("utf-16-be")
    groups = b"".join(struct.pack(">III", first, last, 1) for first, last in _PLANES)
    tables = {
        b"cmap": struct.pack(">4HIHHIII", 0, 1, 3, 10, 12, 13, 0, 16 + len(groups), 0, len(_PLANES)) + groups,
        b"glyf": bytes(4),
        b"head": struct.pack(">4IHH16x4hHHhhh", 1 << 16, 1 << 16, 0, 0x5F0F3CF5, 0, _EM, 0, 0, _EM, _EM, 0, 8, 2, 0, 0),
        b"hhea": struct.pack(">I3hH22xH", 1 << 16, _ASCENT, -_DESCENT, 0, _EM, 2),
        b"hmtx": struct.pack(">4H", _EM, 0, _EM, 0),
        b"loca": bytes(6),
        b"maxp": struct.pack(">IH26x", 1 << 16, 2),
        b"name": struct.pack(">3H", 0, len(names), 6 + len(records)) + records + strings,
    }
    directory, body = struct.pack(">I4H", 1 << 16, len(tables), 128, 3, 0), b""
    for tag, data in tables.items():
        directory += struct.pack(">4s3I", tag, 0, 12 + 16 * len(tables) + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    return directory + body
