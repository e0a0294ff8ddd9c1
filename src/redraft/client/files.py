"""The caller's own files: read for a request, and written from a reply."""

import _socket
import os
import re
from binascii import a2b_base64
lazy from typing import Any

from redraft.core import limits
from redraft.core.errors import RedraftError


def read_file(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size <= limits.FILE_BYTES:
                return file.read()
    except OSError as error:
        code = "not-found" if isinstance(error, FileNotFoundError) else "invalid-file"
        raise RedraftError(code, f"{path} cannot be read: {error.strerror}.", "Check the path.") from None
    raise RedraftError("too-large", f"{path} is over {limits.FILE_BYTES >> 20} MB.", "Split it into smaller files.")


def place_of(path: str) -> str:
    """Tells a file that comes back from where it was written from any other copy."""
    return f"{_socket.gethostname()}:{os.path.realpath(path)}"


def read_attachments(paths: list[str]) -> dict[str, bytes]:
    attachments = {os.path.basename(path): read_file(path) for path in paths}
    if len(attachments) < len(set(paths)):
        raise RedraftError("usage", "Two attachments have the same file name.", "Rename one of them.")
    return attachments


def refuse_overwrite(path: str) -> None:
    if os.path.lexists(path):
        raise RedraftError("already-exists", f"{path} exists.", "Choose another name, or overwrite it with --force.")


def write_file(path: str, content: bytes | str) -> str:
    """Text is a reply's base64. The file appears whole or not at all. Returns its absolute path."""
    path = os.path.abspath(path)
    unfinished = f"{path}.{os.urandom(4).hex()}.part"
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(unfinished, "xb") as file:
            if os.path.isfile(path):
                os.chmod(unfinished, os.stat(path).st_mode & 0o777)
            file.write(a2b_base64(content) if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(unfinished, path)
    except OSError as error:
        message = f"{path} cannot be written: {error.strerror}."
        raise RedraftError("unavailable", message, "Close it in other programs, or choose another place.") from None
    finally:
        if os.path.exists(unfinished):
            os.remove(unfinished)
    return path


def write_images(folder: str, images: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each image of a screenshot with a `path` in place of its `data`."""
    written = []
    for image in images:
        title = re.sub(r"\W+", "-", image["title"]).strip("-")[:60]
        path = write_file(os.path.join(folder, f"{image['page']:02}-{title}.png"), image["data"])
        written.append({"path": path} | {key: value for key, value in image.items() if key != "data"})
    return written
