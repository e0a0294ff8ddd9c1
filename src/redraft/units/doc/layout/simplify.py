"""A paragraph as the engine is given it: only what shows, in a link that tells which paragraph it is."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from redraft.core.richtext import Span, tidy, updated
from redraft.core.tree import Node
from redraft.ooxml import fragments
from redraft.units.doc import atoms, editing, inline, markup
from redraft.units.doc.layout import drawings
from redraft.units.doc.layout.stand_ins import SQUARE_FAMILY
from redraft.units.doc.markup import tag

_WIDE = "\u1100-\u115f\u2460-\u24ff\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff60\uffe0-\uffe6"
_WIDE += "\u2600-\u27bf\U0001f000-\U000323af"
_SYMBOLS = "\u2190-\u245f\u2500-\u25ff\u27c0-\u2bff"
# The engine picks one font for a whole run, so what the run's own font may lack gets a run to itself.
_SCRIPTS = re.compile(f"([{_WIDE}]+)|[{_SYMBOLS}]+|[^{_WIDE}{_SYMBOLS}]+")
_SQUARE = tag("rFonts", ascii=SQUARE_FAMILY, hAnsi=SQUARE_FAMILY, eastAsia=SQUARE_FAMILY, cs=SQUARE_FAMILY)
_LIVE_FIELD = re.compile(r"\s*(PAGE|NUMPAGES|SECTIONPAGES)\b", re.IGNORECASE).match
_SHOWN = re.compile(
    r"(?:<w:r>)?<(w:(br|sym|ptab|ruby|\w+noteRef\w*|\w*eparator|pgNum|drawing|pict|object)|m:oMath\w*|\w+:AlternateContent)\b"
)
_UNSEEN = dict.fromkeys((inline.WITHIN, markup.ATTRIBUTES, "w:rPrChange", "w:pPrChange", "w:noProof", "w:webHidden"))


class Asset(NamedTuple):
    """Something that the painter puts in place of a marker. `link` is the relationship that has it, if any."""

    paragraph: int
    name: str
    link: str


class Simple(NamedTuple):
    """`assets` are keyed by the relationship ids that the markup has for their markers."""

    markup: str
    assets: dict[str, Asset]


def simplify(id: int, node: Node, total_pages: int | None) -> Simple:
    """With `total_pages`, that stands for the field that counts them."""
    assets: dict[str, Asset] = {}

    def marker(name: str, link: str) -> str:
        assets[key := f"m{id}x{len(assets)}"] = Asset(id, name, link)
        return key

    link = [f'<w:hyperlink r:id="p{id}">']
    spans: list[Span] = []
    for span, live in _with_total(_visible(node.text or []), total_pages):
        format = updated(span.format, _UNSEEN)
        if span.atom is not None:
            spans.append(Span("", format, drawings.with_markers(span.atom, marker)))
            continue
        for piece in _SCRIPTS.finditer(span.text):
            own = format | {"w:rFonts": _SQUARE} if piece[1] else format
            spans.append(Span(piece[0], own if live else own | {inline.WITHIN: link}))
    if not spans:
        spans.append(Span(" ", editing.mark_format(node.props) | {inline.WITHIN: link}))
    props: dict[str, Any] = updated(node.props, _UNSEEN | editing.with_mark(editing.mark_format(node.props)))
    return Simple(inline.write_paragraph(props, tidy(spans)), assets)


def _with_total(spans: Iterator[tuple[Span, bool]], total: int | None) -> Iterator[tuple[Span, bool]]:
    field: list[Span] = []
    for span, live in spans:
        if not live or total is None:
            yield span, live
            continue
        field.append(span)
        if atoms.field_edge(span) == "end":
            counts = "NUMPAGES" in "".join(map(atoms.field_code, field))
            yield from [(Span(str(total), field[-2].format), False)] if counts else ((each, True) for each in field)
            field = []


def _visible(text: list[Span]) -> Iterator[tuple[Span, bool]]:
    """What shows, and whether it belongs to a field that counts pages. Other fields keep their stored results."""
    held: list[Span] = []
    code: str | None = None
    live = False
    for span in text:
        edge = atoms.field_edge(span)
        simple = next((head for head in span.format.get(inline.WITHIN, []) if head.startswith("<w:fldSimple")), None)
        if edge == "begin":
            held, code = [span], ""
            if box := fragments.find(span.atom, "w:checkBox"):
                state = fragments.find(box, "w:checked") or fragments.find(box, "w:default")
                yield Span("☒" if markup.is_on(state) else "☐", span.format), False
        elif edge:
            if code is not None and (live := bool(_LIVE_FIELD(code))):
                yield from ((each, True) for each in held)
            yield from [(span, True)] * live
            code, live = None, live and edge != "end"
        elif code is not None:
            held.append(span)
            code += atoms.field_code(span)
        elif span.text and _LIVE_FIELD(instruction := markup.attribute(simple, "instr") or ""):
            yield from ((each, True) for each in inline.field(instruction, span.text, span.format))
        elif span.text or _SHOWN.match(span.atom or ""):
            yield span, live
