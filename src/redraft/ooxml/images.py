"""Pictures on their way into a package."""

import hashlib
import io
from collections.abc import Mapping
from typing import NamedTuple

lazy from PIL import Image as Pillow
lazy from PIL import ImageOps

from redraft.core.errors import RedraftError
from redraft.ooxml.package import Package

_OFFICE_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF")
_ORIENTATION = 0x0112
_SCREEN_DPI = 96


class Image(NamedTuple):
    """`width` and `height` are its natural size, in points."""

    data: bytes
    extension: str
    content_type: str
    width: float
    height: float

    @property
    def file_name(self) -> str:
        """The same for the same picture, so that it is stored once and two drafts never clash over a name."""
        return f"image-{hashlib.sha256(self.data).hexdigest()[:16]}.{self.extension}"

    def sized(self, width: float | None, height: float | None) -> tuple[float, float]:
        """The size to show it at. A side that is not given keeps the proportions."""
        if width is None:
            width = self.width if height is None else height * self.width / self.height
        return width, width * self.height / self.width if height is None else height


def read_image(data: bytes, name: str = "The image") -> Image:
    """A WebP picture becomes PNG, and a photo that is stored on its side is turned, as Office does neither."""
    try:
        image = Pillow.open(io.BytesIO(data), formats=(*_OFFICE_FORMATS, "WEBP"))
        kind = {"MPO": "JPEG", "WEBP": "PNG"}.get(image.format or "", image.format or "")
        dpi = [float(each) if each > 1 else _SCREEN_DPI for each in image.info.get("dpi", (0, 0))]
        if image.format == "WEBP" or image.getexif().get(_ORIENTATION, 1) != 1:
            ImageOps.exif_transpose(image, in_place=True)
            image.save(buffer := io.BytesIO(), kind, **({"quality": 95} if kind == "JPEG" else {}))
            data = buffer.getvalue()
    except Pillow.DecompressionBombError:
        raise RedraftError("too-large", f"{name} has too many pixels.", "Scale it down first.") from None
    except OSError, SyntaxError, ValueError:
        message = f"{name} is not a PNG, JPEG, GIF, BMP, TIFF or WebP picture."
        raise RedraftError("invalid-file", message, "Convert it to PNG and attach that.") from None
    return Image(data, kind.lower(), f"image/{kind.lower()}", image.width * 72 / dpi[0], image.height * 72 / dpi[1])


def attached_image(attachments: Mapping[str, bytes], image: str | bytes) -> Image:
    """What a Facade method was given: the name of an attached file, or the bytes of one."""
    if isinstance(image, bytes):
        return read_image(image)
    if not isinstance(image, str) or image not in attachments:
        known = f" Attached: {', '.join(attachments)}." if attachments else ""
        hint = f"Scripts cannot open files: pass it with `execute --attach FILE`, and use its file name.{known}"
        raise RedraftError("not-found", f"No file named {image!r} is attached.", hint)
    return read_image(attachments[image], image)


def add_image_part(package: Package, folder: str, image: Image) -> str:
    """Stores it under a folder such as `word/media`, once, and returns the part's name."""
    if (name := f"{folder}/{image.file_name}") not in package:
        package.write(name, image.data, image.content_type)
    return name
