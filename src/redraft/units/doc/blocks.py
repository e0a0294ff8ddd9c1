"""Block-level markup to and from the tree.

Each part with text is a story under the root: `body`, `header`, `footer`, `footnotes`, `endnotes` or `comments`.
Below are `paragraph` (with any `textbox` under it), `table` > `column` and `row` > `cell`, `control` (a content
control around blocks), `footnote`, `endnote`, `comment`, the body's last `section`, and `other` for whatever is only
carried along. A container's `raw` is its markup up to its content. Properties are elements by tag, as in `inline`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from redraft.core.tree import Node, Seed
from redraft.ooxml import fragments
from redraft.units.doc import inline, markup

NOTES = ("footnote", "endnote", "comment")
_TAGS = {"table": "w:tbl", "row": "w:tr", "cell": "w:tc", **{kind: f"w:{kind}" for kind in NOTES}}
_KINDS = {tag: kind for kind, tag in _TAGS.items()}
_PROPERTIES = {"table": "w:tblPr", "row": "w:trPr", "cell": "w:tcPr"}
_IS_HEAD = re.compile("<w:(?:tblPr|tblPrEx|trPr|tcPr)[ />]").match
_MARK_DELETED = re.compile("<w:rPr>(?:<w:ins [^>]*/>)?<w:(?:del|moveFrom) [^>]*/>").search
_LAST_BLOCK = ("</w:p>", "<w:p/>", "</w:sdt>", "</w:customXml>")


def read_blocks(elements: Iterable[str]) -> list[Seed]:
    return [_read(element) for element in elements]


def write_blocks(seeds: Iterable[Seed]) -> str:
    return "".join(map(_write, seeds))


def thaw(node: Node) -> Node:
    raw = node.raw or ""
    if node.kind == "paragraph":
        props, text = inline.read_paragraph(raw)
        return replace(node, props=props, text=text)
    if node.kind == "section":
        return replace(node, props=markup.read_section(raw))
    if node.kind not in _TAGS:
        return replace(node, props={"markup": raw})
    props = markup.own_attributes(raw)
    for child in fragments.split(raw[len(fragments.start_tag(raw)) :]):
        props |= {"exceptions": child} if fragments.name(child) == "w:tblPrEx" else markup.properties_of(child)
    if (span := markup.integer(props.pop("w:gridSpan", None))) > 1:
        props["span"] = span
    return replace(node, props=props | node.props)


def _read(element: str) -> Seed:
    if (name := fragments.name(element)) == "w:p":
        return _read_paragraph(element)
    if name in ("w:sdt", "w:customXml"):
        head, content = inline.unwrap(element)
        return Seed(Node("control", raw=head), read_blocks(content))
    if name == "w:sectPr":
        return Seed(Node("section", raw=element))
    # Separators are notes with a type, and hold nothing to edit.
    if name not in _KINDS or (_KINDS[name] in NOTES and markup.attribute(element, "type") not in (None, "normal")):
        return Seed(Node("other", raw=element))
    kind, children = _KINDS[name], fragments.children(element)
    heads = "".join([child for child in children if _IS_HEAD(child)])
    if kind == "row" and "<w:del " in heads:
        return Seed(Node("other", raw=element))
    node = Node(kind, raw=fragments.start_tag(element).removesuffix(">").removesuffix("/") + ">" + heads)
    content = [child for child in children if not _IS_HEAD(child)]
    if kind == "table":
        return _read_table(node, content)
    seeds = read_blocks(content)
    if kind == "row":
        seeds, _ = _with_columns(seeds, markup.integer(fragments.find(heads, "w:gridBefore")))
    return Seed(node, seeds)


def _read_paragraph(element: str) -> Seed:
    boxes = []
    found = fragments.find_all(element, "w:txbxContent") if "<w:txbxContent" in element else []
    # A drawing repeats its text for older programs. Both copies are one node, so they stay alike.
    for number, box in enumerate(dict.fromkeys(found)):
        element = element.replace(box, markup.token("box", number))
        boxes.append(Seed(Node("textbox", {"key": str(number)}), read_blocks(fragments.children(box))))
    gist = inline.gist(element)
    deleted = not gist and not boxes and "<w:sectPr" not in element and _MARK_DELETED(element)
    return Seed(Node("other" if deleted else "paragraph", raw=element, gist=gist), boxes)


def _read_table(node: Node, content: list[str]) -> Seed:
    grid = [each for child in content if fragments.name(child) == "w:tblGrid" for each in fragments.children(child)]
    widths = [each for each in grid if fragments.name(each) == "w:gridCol"]
    rows = read_blocks(child for child in content if fragments.name(child) != "w:tblGrid")
    if changes := "".join(each for each in grid if fragments.name(each) != "w:gridCol"):
        node = replace(node, props={"grid": changes})
    sized = ({} if width == "<w:gridCol/>" else {"width": width} for width in widths)
    columns = [Seed(Node("column", {"key": key, **size})) for key, size in enumerate(sized)]
    # Some programs write no grid, or too short a one.
    needed = max((cell.props["column"] + 1 for cell in _cells(rows)), default=0)
    columns += [Seed(Node("column", {"key": key})) for key in range(len(columns), needed)]
    return Seed(node, [*columns, *rows])


def _cells(seeds: Iterable[Seed]) -> Iterator[Node]:
    for seed in seeds:
        if seed.node.kind in ("row", "control"):
            yield from _cells(seed.children)
        elif seed.node.kind == "cell" and "column" in seed.node.props:
            yield seed.node


def _with_columns(seeds: Sequence[Seed], column: int) -> tuple[list[Seed], int]:
    numbered = []
    for node, children in seeds:
        if node.kind == "cell":
            numbered.append(Seed(replace(node, props={"column": column}), children))
            column += min(max(1, markup.integer(fragments.find(node.raw, "w:gridSpan"))), 64)
        elif node.kind == "control":
            inner, column = _with_columns(children, column)
            numbered.append(Seed(node, inner))
        else:
            numbered.append(Seed(node, children))
    return numbered, column


def _write(seed: Seed) -> str:
    node, children = seed
    if node.kind == "paragraph":
        text = node.raw or inline.write_paragraph(node.props, node.text or [])
        for box in children:
            content = f"<w:txbxContent>{_with_last_paragraph(box.children)}</w:txbxContent>"
            text = text.replace(markup.token("box", box.node.props["key"]), content)
        return text
    if node.kind == "section":
        return markup.write_section(node.props) if node.raw is None else node.raw
    if node.kind not in _TAGS:
        head = node.props["markup"] if node.raw is None else node.raw
        return head + write_blocks(children) + inline.closing(head) if node.kind == "control" else head
    if node.kind == "table":
        columns = [child.node.props for child in children if child.node.kind == "column"]
        grid = "".join(column.get("width", "<w:gridCol/>") for column in columns) + node.props.get("grid", "")
        rows = write_blocks(child for child in children if child.node.kind != "column")
        content = f"<w:tblGrid>{grid}</w:tblGrid>{rows}" if "</w:tr>" in rows else ""
    else:
        content = write_blocks(children) if node.kind == "row" else _with_last_paragraph(children)
    # Word refuses a table with no row, or a row with no cell.
    return f"{node.raw or _head(node)}{content}</{_TAGS[node.kind]}>" if content else ""


def _with_last_paragraph(seeds: Sequence[Seed]) -> str:
    """Word wants a cell, a note or a text box to end with a paragraph."""
    if seeds and seeds[-1].node.kind == "paragraph":
        return write_blocks(seeds)
    marks = len(list(takewhile(lambda seed: seed.node.kind == "other", reversed(seeds))))
    blocks, trailing = write_blocks(seeds[: len(seeds) - marks]), write_blocks(seeds[len(seeds) - marks :])
    closed = blocks.endswith(_LAST_BLOCK) or blocks.endswith("/>") or "</w:p>" in trailing
    return blocks + trailing + ("" if closed else "<w:p/>")


def _head(node: Node) -> str:
    props = node.props
    head: str = markup.opening(_TAGS[node.kind], props) + props.get("exceptions", "")
    if "span" in props:
        props = props | {"w:gridSpan": markup.tag("gridSpan", props["span"])}
    if node.kind in _PROPERTIES:
        head += markup.properties(_PROPERTIES[node.kind], props) or "<w:tblPr/>" * (node.kind == "table")
    return head
