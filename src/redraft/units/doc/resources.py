"""What new markup refers to by token: links, pictures and list definitions. Export adds those that are still used."""

from typing import Any

from redraft.core.ids import digest
from redraft.core.tree import Tree
from redraft.ooxml.images import Image
from redraft.ooxml.package import Package
from redraft.units.doc import markup

LINKS = "links"
"""Key -> `{"type", "address"}`, or `{"type", "name", "content_type", "data", "links": {id: the same}}` for a part."""

LISTS = "lists"
"""Key -> the content of a `w:abstractNum`."""

STYLES = "styles"
"""Style id -> `{"markup", "name", "shown"}`. It adds to the package's styles or replaces one."""


def store_link(tree: Tree, link: dict[str, Any]) -> str:
    """The token for a relationship. Equal ones share it."""
    tree.editor.put(LINKS, key := digest(link), link)
    return markup.token("link", key)


def web_link(tree: Tree, address: str) -> str:
    return store_link(tree, {"type": "hyperlink", "address": address})


def image_link(tree: Tree, image: Image) -> str:
    name = f"word/media/{image.file_name}"
    return store_link(tree, {"type": "image", "name": name, "content_type": image.content_type, "data": image.data})


def address_of(tree: Tree, package: Package, part: str | None, id: str) -> str | None:
    """Where a link of a story's part leads."""
    if found := markup.TOKEN.fullmatch(id):
        address: str | None = tree.editor.get(LINKS, found[2], {}).get("address")
        return address
    return next((link.target for link in package.relationships(part or "") if link.id == id and link.external), None)
