"""A paragraph's markup to and from properties and rich text.

A format has the children of `w:rPr` by tag, and under `within` the start of each element around the run: a link,
a content control, someone's tracked insertion. An atom is an element, inside a bare `w:r` if it belongs in a run.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from redraft.core import richtext
from redraft.core.richtext import Format, RichText, Span
from redraft.ooxml import fragments
from redraft.units.doc import markup

WITHIN = "within"
SECTION = "w:sectPr"

_WRAPPERS = {"w:hyperlink", "w:ins", "w:moveTo", "w:smartTag", "w:sdt", "w:fldSimple", "w:customXml", "w:dir", "w:bdo"}
_HEADS = {"w:sdtPr", "w:sdtEndPr", "w:smartTagPr", "w:customXmlPr", "w:fldData"}
_ELEMENTS = {"\t": "<w:tab/>", "\n": "<w:br/>", "\u2011": "<w:noBreakHyphen/>", "\u00ad": "<w:softHyphen/>"}
_CHARACTERS = {element: character for character, element in _ELEMENTS.items()}
_CHARACTERS |= {"<w:cr/>": "\n", '<w:br w:type="textWrapping"/>': "\n"}
_TEXT = re.compile(f"<w:t(?: [^>]*)?(?<!/)>([^<]*)|({'|'.join(_CHARACTERS)})")
_HIDES_TEXT = re.compile(
    "<(?:w:del|w:moveFrom|w:ruby|w:pict|w:drawing|w:object|m:oMath|m:oMathPara|mc:\\w+)[ >]"
).search
_CLOSES = re.compile(r'(?:<w:r>)?<w:(?:\w+End |\w+Reference |\w+Ref/|fldChar [^>]*w:fldCharType="end")').match
_NOT_FOR_NEW_TEXT = ("<w:ins", "<w:moveTo")
_NOT_EXTENDED = ("<w:hyperlink", "<w:fldSimple")


def read_paragraph(fragment: str) -> tuple[dict[str, Any], list[Span]]:
    props, children = markup.own_attributes(fragment), fragments.children(fragment)
    for child in children:
        if fragments.name(child) == "w:pPr":
            props |= markup.properties_of(child)
    if SECTION in props:
        props[SECTION] = markup.read_section(props[SECTION])
    return props, richtext.tidy(_spans([child for child in children if fragments.name(child) != "w:pPr"], []))


def gist(fragment: str) -> str:
    """The plain text, without the cost of reading formats."""
    if _HIDES_TEXT(fragment):
        return richtext.plain(read_paragraph(fragment)[1])
    found = _TEXT.findall(fragment)
    if not any(element for _, element in found):
        return _read("".join([text for text, _ in found]))
    return "".join(_CHARACTERS[element] if element else _read(text) for text, element in found)


def write_paragraph(props: Mapping[str, Any], text: RichText) -> str:
    if SECTION in props:
        props = {**props, SECTION: markup.write_section(props[SECTION])}
    pieces = [markup.opening("w:p", props), markup.properties("w:pPr", props)]
    around: list[str] = []
    for span in [*text, Span("", atom="")]:
        within = span.format.get(WITHIN, [])
        shared = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(around, within, strict=False))))
        pieces += [*map(closing, reversed(around[shared:])), *within[shared:], _span_markup(span)]
        around = within
    return "".join([*pieces, "</w:p>"])


def closing(head: str) -> str:
    name = fragments.name(head)
    return "</w:sdtContent></w:sdt>" if name == "w:sdt" else f"</{name}>"


def unwrap(fragment: str) -> tuple[str, list[str]]:
    """A wrapper's markup up to its content, and the elements of that content."""
    children = fragments.children(fragment)
    heads = [child for child in children if fragments.name(child) in _HEADS]
    head = fragments.start_tag(fragment).removesuffix(">").removesuffix("/") + ">" + "".join(heads)
    content = [child for child in children if fragments.name(child) not in _HEADS]
    if fragments.name(fragment) == "w:sdt":
        return head + "<w:sdtContent>", [each for child in content for each in fragments.children(child)]
    return head, content


def run_atom(element: str, format: Format | None = None) -> Span:
    return atom(f"<w:r>{element}</w:r>", format)


def atom(element: str, format: Format | None = None) -> Span:
    return Span("", format or {}, element, bool(_CLOSES(element)))


def field(instruction: str, result: str, format: Format | None = None) -> list[Span]:
    """A field that shows `result` until Word updates it."""
    return [*field_start(instruction, format), Span(result, format or {}), field_end(format)]


def field_start(instruction: str, format: Format | None = None) -> list[Span]:
    code = f'<w:instrText xml:space="preserve"> {fragments.escaped(instruction)} </w:instrText>'
    begin, separate = (markup.tag("fldChar", fldCharType=kind) for kind in ("begin", "separate"))
    return [run_atom(element, format) for element in (begin, code, separate)]


def field_end(format: Format | None = None) -> Span:
    return run_atom(markup.tag("fldChar", fldCharType="end"), format)


def inherit(replaced: Format | None, before: Format | None, after: Format | None) -> Format:
    """New text is nobody's tracked change, and it is part of a link only inside one, or in place of its text."""
    format = richtext.nearest_format(replaced, before, after)
    within = [head for head in format.get(WITHIN, []) if not head.startswith(_NOT_FOR_NEW_TEXT)]
    changes: Format = {"w:rPrChange": None}
    if replaced is None:
        sides = [side or {} for side in (before, after)]
        ended = [h for h in within if h.startswith(_NOT_EXTENDED) and any(h not in s.get(WITHIN, []) for s in sides)]
        within = [head for head in within if head not in ended]
        if any(head.startswith("<w:hyperlink") for head in ended):
            changes |= dict.fromkeys(("w:rStyle", "w:u", "w:color"))
    return richtext.updated(format, {**changes, WITHIN: within or None})


def _read(text: str) -> str:
    return fragments.unescaped(text).replace("\r", " ").replace("\n", " ")


def _spans(elements: list[str], within: list[str]) -> Iterator[Span]:
    outer: Format = {WITHIN: within} if within else {}
    for element in elements:
        name = fragments.name(element)
        if name == "w:r":
            yield from _run_spans(element, outer)
        elif name in _WRAPPERS and (unwrapped := unwrap(element))[1]:
            head, content = unwrapped
            if name == "w:sdt":
                # An empty atom keeps the control when all its text goes.
                yield Span("", {WITHIN: [*within, head]}, "")
            yield from _spans(content, [*within, head])
        else:
            yield atom(element, outer)


def _run_spans(run: str, outer: Format) -> Iterator[Span]:
    format = outer
    for child in fragments.children(run):
        name = fragments.name(child)
        if name == "w:rPr":
            format = outer | markup.properties_of(child)
        elif name == "w:t":
            yield Span(_read(fragments.inner(child)), format)
        elif child in _CHARACTERS:
            yield Span(_CHARACTERS[child], format)
        else:
            yield run_atom(child, format)


def _span_markup(span: Span) -> str:
    if span.atom is not None and not span.atom.startswith("<w:r>"):
        return span.atom
    deleted = any(head.startswith("<w:del ") for head in span.format.get(WITHIN, []))
    if span.atom is None:
        name = "w:delText" if deleted else "w:t"
        pieces = (piece for piece in re.split(f"([{''.join(_ELEMENTS)}])", span.text) if piece)
        content = "".join(
            _ELEMENTS.get(piece) or f'<{name} xml:space="preserve">{fragments.escaped(piece)}</{name}>'
            for piece in pieces
        )
    else:
        content = fragments.inner(span.atom)
        content = re.sub("(</?)w:instrText", r"\1w:delInstrText", content) if deleted else content
    return f"<w:r>{markup.properties('w:rPr', span.format)}{content}</w:r>"
