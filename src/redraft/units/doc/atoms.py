"""What a paragraph holds besides text: pictures, fields, bookmarks and the anchors of notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from redraft.core import richtext
from redraft.core.richtext import Span
from redraft.core.tree import ROOT, Node, Tree
from redraft.ooxml import fragments
from redraft.units.doc import inline, markup, places
from redraft.units.doc.markup import EMU_PER_POINT
from redraft.units.doc.tidying import REFERENCE

PAGE_BREAK = inline.run_atom('<w:br w:type="page"/>')
_DRAWING_NAMESPACES = {
    False: "http://schemas.openxmlformats.org/drawingml/2006",
    True: "http://purl.oclc.org/ooxml/drawingml",
}
_NAMES = {
    "\x01box:": "text box",
    "/chart": "chart",
    "/diagram": "diagram",
    "<w:object": "embedded object",
    "<pic:pic": "picture",
    "<v:imagedata": "picture",
    "<w:drawing": "drawing",
    "<w:pict": "drawing",
    "<m:oMath": "equation",
    "<w:del ": "tracked deletion",
    'w:type="page"': "page break",
    'w:type="column"': "column break",
    "<w:footnoteReference": "footnote",
    "<w:endnoteReference": "endnote",
    "<w:instrText": "field",
    "<w:fldSimple": "field",
    "<w:sym ": "symbol",
    'w:name="_': None,
    "<w:bookmarkStart": "bookmark",
}
_RANGE = re.compile(r'<w:(bookmark|commentRange|perm|moveFromRange|moveToRange)(Start|End) [^>]*?w:id="([^"]*)"')
FIELD_EDGE = re.compile(r'<w:r><w:fldChar [^>]*?w:fldCharType="(\w+)"')
_INSTRUCTION = re.compile(r'w:fldCharType="(\w+)"|<w:instrText[^>]*>([^<]*)|<w:fldSimple [^>]*?w:instr="([^"]*)"')
_CROSS_REFERENCE = re.compile(r'(?:REF|PAGEREF|NOTEREF)\s+"?([^\s"\\]+)|HYPERLINK\s+\\l\s+"([^"]+)', re.IGNORECASE)
_EXTENT = re.compile(r'(<(?:wp:extent|a:ext) cx=")(\d+)(" cy=")(\d+)')


def describe(atom: str) -> str | None:
    return next((name for mark, name in _NAMES.items() if mark in atom), None)


def markup_of(node: Node) -> str:
    """A node's own markup, to search."""
    if node.raw is None and node.kind == "paragraph":
        return inline.write_paragraph(node.props, node.text or [])
    return node.raw or node.props.get("markup", "")


def marks_of(node: Node) -> str:
    """Markup that has a node's atoms. For an edited paragraph it is far cheaper than `markup_of`."""
    return node.raw or "".join(span.atom or "" for span in node.text or ()) or node.props.get("markup", "")


def instructions(text: str) -> Iterator[str]:
    """The codes of the fields that start in some markup."""
    open_codes: list[str | None] = []
    for edge, code, simple in _INSTRUCTION.findall(text):
        if simple:
            yield fragments.unescaped(simple).strip()
        elif edge == "begin":
            open_codes.append("")
        elif open_codes and open_codes[-1] is not None and code:
            open_codes[-1] += fragments.unescaped(code)
        elif open_codes and edge:
            if (finished := open_codes.pop()) is not None:
                yield finished.strip()
            open_codes += [None] * (edge == "separate")


def bookmarks(tree: Tree) -> set[str]:
    """In lower case, as Word matches them."""
    return {name.lower() for _, node in tree.load_all() for name in bookmarks_in(node)}


def bookmarks_in(node: Node) -> dict[str, str]:
    """Name -> id, for those that start in a node."""
    starts = fragments.find_all(text, "w:bookmarkStart") if "<w:bookmarkStart" in (text := marks_of(node)) else ()
    return {markup.attribute(start, "name") or "": markup.attribute(start, "id") or "" for start in starts}


def referred_bookmarks(node: Node) -> list[str]:
    """The targets of a paragraph's cross-references and links within the document."""
    if "nstr" not in (text := markup_of(node)) and "w:anchor" not in text:
        return []
    names = [found[1] or found[2] for code in instructions(text) if (found := _CROSS_REFERENCE.match(code))]
    links = map(fragments.attributes, fragments.find_all(text, "w:hyperlink"))
    return names + [link.get("w:anchor", "") for link in links if "r:id" not in link]


def bookmarked(text: Iterable[Span], name: str) -> list[Span]:
    id = markup.token("bookmark")
    return [
        inline.atom(markup.tag("bookmarkStart", id=id, name=name)),
        *text,
        inline.atom(markup.tag("bookmarkEnd", id=id)),
    ]


def bookmark_home(tree: Tree, name: str) -> int | None:
    """The paragraph in which a bookmark starts. One that starts between paragraphs marks the next."""
    if tree.facts.get("bookmarks", (-1,))[0] != tree.writes:
        tree.load_all()
        homes, waiting = dict[str, int](), list[str]()
        for id in tree.walk():
            waiting += bookmarks_in(tree.peek(id))
            while waiting and tree.kind(id) == "paragraph":
                homes.setdefault(waiting.pop().lower(), id)
        tree.facts["bookmarks"] = tree.writes, homes
    home: int | None = tree.facts["bookmarks"][1].get(name.lower())
    return home


def bookmarked_text(tree: Tree, name: str) -> str | None:
    """As far as the end of the paragraph in which the bookmark starts."""
    if (id := bookmark_home(tree, name)) is None:
        return None
    own = {each.lower(): number for each, number in bookmarks_in(tree.peek(id)).items()}.get(name.lower())
    spans = tree.node(id).text or []
    ranges = enumerate(_RANGE.match(span.atom or "") for span in spans)
    edges = {found[2]: at for at, found in ranges if found and found.group(1, 3) == ("bookmark", own)}
    return richtext.plain(spans[edges.get("Start", 0) : edges.get("End")])


def note_id(tree: Tree, note: int) -> str:
    id: str = tree.node(note).props.get(markup.ATTRIBUTES, {}).get("w:id", "")
    return id


def notes_in(node: Node) -> list[tuple[str, str]]:
    """(kind, id) of each note and comment whose mark is in a paragraph."""
    return [(found[1], found[2]) for found in REFERENCE.finditer(marks_of(node)) if "Reference " in found[0]]


def referrers(tree: Tree) -> dict[tuple[str, str], int]:
    """(kind, id) of a note -> the paragraph that has its mark."""
    if "referrers" not in tree.memo:
        paragraphs = places.paragraphs_under(tree, ROOT)
        tree.memo["referrers"] = {note: id for id in paragraphs for note in notes_in(tree.peek(id))}
    found: dict[tuple[str, str], int] = tree.memo["referrers"]
    return found


def field_edge(span: Span) -> str | None:
    """`begin`, `separate` or `end`."""
    return found[1] if (found := FIELD_EDGE.match(span.atom or "")) else None


def field_code(span: Span) -> str:
    """Its piece of a field's instruction, if it has one."""
    return fragments.unescaped(fragments.inner(fragments.find(span.atom, "w:instrText") or ""))


def unpaired(spans: Iterable[Span]) -> list[Span]:
    """The atoms that start or end something whose other end lies outside `spans`."""
    atoms = [span for span in spans if span.atom]
    ranges = [_RANGE.match(span.atom or "") for span in atoms]
    ends = Counter((found[1], found[3]) for found in ranges if found)
    kept = {index for index, found in enumerate(ranges) if found and ends[found[1], found[3]] == 1}
    fields: list[list[int]] = [[]]
    for index, span in enumerate(atoms):
        if (edge := field_edge(span)) == "begin":
            fields.append([index])
        elif edge == "end" and len(fields) > 1:
            fields.pop()
        elif edge or (span.atom or "").startswith("<w:r><w:instrText"):
            fields[-1].append(index)
    kept.update(*fields)
    return [Span("", {}, atoms[index].atom, atoms[index].closes) for index in sorted(kept)]


def inline_picture(link: str, width: float, height: float, description: str, strict: bool) -> Span:
    element, base = fragments.element, _DRAWING_NAMESPACES[strict]
    about = element("wp:docPr", {"id": markup.token("drawing"), "name": "Picture", "descr": description or None})
    graphic = element("a:graphic", {"xmlns:a": f"{base}/main"}, picture_data(link, width, height, strict))
    frame = {"xmlns:wp": f"{base}/wordprocessingDrawing", "distT": 0, "distB": 0, "distL": 0, "distR": 0}
    content = element("wp:extent", extent(width, height)) + about + graphic
    return inline.run_atom(element("w:drawing", None, element("wp:inline", frame, content)))


def picture_data(link: str, width: float, height: float, strict: bool) -> str:
    element, namespace = fragments.element, f"{_DRAWING_NAMESPACES[strict]}/picture"
    names = '<pic:nvPicPr><pic:cNvPr id="0" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr>'
    fill = element("a:blip", {"r:embed": link}) + "<a:stretch><a:fillRect/></a:stretch>"
    shape = f'<a:xfrm><a:off x="0" y="0"/>{element("a:ext", extent(width, height))}</a:xfrm>'
    shape += '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'
    parts = names + element("pic:blipFill", None, fill) + element("pic:spPr", None, shape)
    return element("a:graphicData", {"uri": namespace}, element("pic:pic", {"xmlns:pic": namespace}, parts))


def extent(width: float, height: float) -> dict[str, int]:
    return {"cx": round(width * EMU_PER_POINT), "cy": round(height * EMU_PER_POINT)}


def drawing_size(atom: str) -> tuple[float, float] | None:
    found = _EXTENT.search(atom)
    return (int(found[2]) / EMU_PER_POINT, int(found[4]) / EMU_PER_POINT) if found else None


def resized(atom: str, width: float, height: float) -> str:
    """The frame and the outermost shape in it take the size."""
    across, down = extent(width, height).values()
    return _EXTENT.sub(lambda found: f"{found[1]}{across}{found[3]}{down}", atom, count=2)
