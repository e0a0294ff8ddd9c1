import io

from PIL import Image


def small_png(width=40, height=20):
    Image.new("RGB", (width, height), "teal").save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()
