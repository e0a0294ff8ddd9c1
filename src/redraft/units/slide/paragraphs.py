"""An `a:p` as a node, and back. A line break is `\\n`, and a field is text with the format key `_field`."""

import re

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.richtext import Format, Span
from redraft.core.tree import Node
from redraft.ooxml import fragments
from redraft.units.slide.flat import flatten, fold

LINK = "hlinkClick"
FIELD = "_field"
_RUNS = ("a:r", "a:br", "a:fld")
# The spelling checker's notes, which split a sentence into runs and say nothing once it is edited.
_PROOFING = ("@dirty", "@err", "@smtClean")
_CHARACTERS = re.compile(r"<a:t(?: [^>/]*)?>([^<]*)|<a:br[ />]")


def raw_paragraph(markup: str) -> Node:
    if "AlternateContent" in markup or "<a14:m" in markup:
        return Node("paragraph", raw=markup, gist=thaw(Node("paragraph", raw=markup)).plain)
    return Node("paragraph", raw=markup, gist=plain_text(markup))


def plain_text(markup: str) -> str:
    return "".join(
        "\n" if found[1] is None else fragments.unescaped(found[1]) for found in _CHARACTERS.finditer(markup)
    )


def lines_of(markup: str) -> list[str]:
    """The text of each paragraph that has some, in markup that is not held as nodes."""
    return [text for paragraph in fragments.find_all(markup, "a:p") if (text := plain_text(paragraph))]


def thaw(node: Node) -> Node:
    props = flatten(node.raw or "")
    spans = [_span(run) for run in fragments.split(props.pop("runs", ""))]
    return replace(node, props=props, text=richtext.tidy(spans))


def paragraph_markup(node: Node) -> str:
    return node.raw or fold("a:p", {**node.props, "runs": "".join(map(_runs, node.text or ()))})


def inherit(replaced: Format | None, before: Format | None, after: Format | None) -> Format:
    """Typed text is no part of a field, and part of a link only inside it."""
    format = richtext.updated(richtext.nearest_format(replaced, before, after), {FIELD: None})
    if replaced is None and (before or {}).get(LINK) != (after or {}).get(LINK):
        format.pop(LINK, None)
    return format


def resting_format(node: Node) -> Format:
    """The format that text gets when it is typed into an empty paragraph, or one that follows this."""
    if last := next((span for span in reversed(node.text or ()) if span.text), None):
        return richtext.updated(last.format, {FIELD: None, LINK: None})
    return _format(node.props.get("endParaRPr", "").replace("a:endParaRPr", "a:rPr"))


def end_mark(format: Format) -> str:
    return fold("a:rPr", format).replace("a:rPr", "a:endParaRPr")


def _format(properties: str | None) -> Format:
    return {key: value for key, value in flatten(properties).items() if key not in _PROOFING} if properties else {}


def _span(run: str) -> Span:
    tag = fragments.name(run)
    if tag not in _RUNS:
        return Span("", atom=run)
    text, format = plain_text(run), _format(fragments.find(run, "a:rPr"))
    if tag != "a:fld":
        return Span(text, format)
    field = fragments.element(tag, fragments.attributes(run), fragments.find(run, "a:pPr") or "")
    return Span(text, {**format, FIELD: field}) if text else Span("", atom=run)


def _runs(span: Span) -> str:
    if span.atom is not None:
        return span.atom
    look = fold("a:rPr", span.format)
    if field := span.format.get(FIELD):
        content = f"{look}{fragments.inner(field)}<a:t>{fragments.escaped(span.text)}</a:t>"
        return fragments.element("a:fld", fragments.attributes(field), content)
    lines = (line and f"<a:r>{look}<a:t>{fragments.escaped(line)}</a:t></a:r>" for line in span.text.split("\n"))
    return f"<a:br>{look}</a:br>".join(lines)
