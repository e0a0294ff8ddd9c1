"""Zip files in and out, with a reason for each file that is not an Office package."""

import io
import zipfile
import zlib
from collections.abc import Iterable

from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.ooxml.xml import damaged

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ALREADY_PACKED = (".png", ".jpg", ".jpeg", ".gif", ".mp3", ".mp4", ".xlsx", ".docx", ".pptx")


def unpack(data: bytes) -> dict[str, bytes]:
    """Entry name -> content."""
    _refuse_other_formats(data)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            _refuse_unreadable(entries, len(data))
            return {entry.filename.replace("\\", "/"): archive.read(entry) for entry in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError) as error:
        raise damaged(f"it is cut short or corrupt ({error})") from None


def pack(parts: Iterable[tuple[str, bytes]]) -> bytes:
    """The same parts always give the same bytes."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in parts:
            method = zipfile.ZIP_STORED if name.lower().endswith(_ALREADY_PACKED) else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=1)
    return buffer.getvalue()


def _refuse_other_formats(data: bytes) -> None:
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise _protected()
        raise RedraftError(
            "invalid-file",
            "The file is in a legacy Office format (.xls, .doc or .ppt).",
            "Save it from Office as .xlsx, .docx or .pptx and import that.",
        )
    if not data.startswith(b"PK"):
        raise RedraftError(
            "invalid-file",
            "The file is not an Office file: it is not a zip archive." if data else "The file is empty.",
            "Check that its extension matches its content, or save it again from Office.",
        )


def _refuse_unreadable(entries: list[zipfile.ZipInfo], packed: int) -> None:
    hint = "Split it into smaller files."
    if len(entries) > limits.PACKAGE_PARTS:
        raise RedraftError("too-large", f"The file has more than {limits.PACKAGE_PARTS:,} parts.", hint)
    # zipfile stops at each entry's declared size, so the sum bounds what is unpacked.
    allowed = min(max(packed * limits.PACKING_RATIO, limits.UNPACKED_BYTES_AT_ANY_RATIO), limits.UNPACKED_BYTES)
    if sum(entry.file_size for entry in entries) > allowed:
        raise RedraftError("too-large", f"The file unpacks to more than {allowed >> 20:,} MB.", hint)
    if any(entry.flag_bits & 1 for entry in entries):
        raise _protected()


def _protected() -> RedraftError:
    return RedraftError(
        "invalid-file", "The file is password-protected.", "Remove the password in Office, save it and import that."
    )
