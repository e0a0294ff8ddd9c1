"""Whether a node that came back in a file was edited, or only saved again."""

import re
from typing import Any

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.richtext import RichText, Span, updated
from redraft.core.tree import ROOT, Node, Tree
from redraft.units.doc import markup
from redraft.units.doc.dialect import DocumentDialect

_NOISE = re.compile(
    r'<w:(?:lang|noProof|rsid|cnfStyle|webHidden)\b[^>]*/>|(?<=<wp:docPr) id="[^"]*"'
    r'|(?:(?<=<w:ins)|(?<=<w:del)|(?<=Change)|(?<=<w:moveTo)|(?<=<w:moveFrom)) w:id="[^"]*"|<w:id [^>]*/>'
    r"|(?<!<w:t>)(?<!preserve\">)(?<=>)\s+(?=<)"
    r'| (?:xmlns:\w+|xml:space|w:rsid\w*|w:hint|w:history|w:dirty|w14:\w+Id|wp14:\w+Id)="[^"]*"'
)
_EMPTY = re.compile(r"<w:(rPr|pPr|rFonts)(?:/>|></w:\1>)")
_UNSEEN_ATOM = re.compile(
    "<w:proofErr|<w:r><w:lastRenderedPageBreak|<w:bookmarkEnd|<w:bookmarkStart [^>]*_GoBack"
).match


def essence(value: Any) -> Any:
    """Markup, or properties, without what a program adds or renumbers on saving."""
    if isinstance(value, dict):
        pairs = ((key, essence(each)) for key, each in value.items() if key != markup.ATTRIBUTES)
        return {key: each for key, each in pairs if each not in ("", None)}
    if isinstance(value, list):
        return [essence(each) for each in value]
    return _EMPTY.sub("", _NOISE.sub("", value)) if isinstance(value, str) else value


class Faithful(DocumentDialect):
    """For a program such as Word, which writes back what it read: any difference is an edit."""

    def reconcile(self, base: Tree, id: int, file: Tree, file_id: int) -> Node | None:
        if (raw := base.peek(id).raw) is not None and raw == file.peek(file_id).raw and not base.peek(id).props:
            return None
        old, new = base.node(id), file.node(file_id)
        if old.parent == ROOT:
            return _with_namespaces(old, new)
        if old.kind == "cell":
            new = replace(new, props=updated(new.props, {"column": old.props.get("column")}))
        elif old.kind == "column":
            new = replace(new, props=new.props | {"key": old.props["key"]})
        return self._edited(base, id, old, file, file_id, new)

    def _edited(self, base: Tree, id: int, old: Node, file: Tree, file_id: int, new: Node) -> Node | None:
        if essence(old.props) == essence(new.props) and _seen(old.text or []) == _seen(new.text or []):
            return None
        # What only differs in spelling stays as it was, so that it neither shows as a change nor meets a draft's.
        props = {
            key: old.props[key] if essence(old.props.get(key)) == essence(each) and key in old.props else each
            for key, each in new.props.items()
        }
        props = {key: each for key, each in old.props.items() if not essence({key: each})} | props
        spelling = {repr(essence(span.format)): span.format for span in old.text or [] if span.text}
        spelling |= {repr(span.format): span.format for span in old.text or []}
        known = {essence(span.atom): span.atom for span in old.text or []}
        spans = (
            replace(
                span,
                format=spelling.get(repr(span.format)) or spelling.get(repr(essence(span.format)), span.format),
                atom=known.get(essence(span.atom), span.atom),
            )
            for span in new.text or []
        )
        return Node(old.kind, props, None if new.text is None else richtext.tidy(spans))


def _seen(text: RichText) -> list[Span]:
    spans = (span for span in text if not _UNSEEN_ATOM(span.atom or ""))
    return richtext.tidy(Span(span.text, essence(span.format), essence(span.atom)) for span in spans)


def _with_namespaces(old: Node, new: Node) -> Node | None:
    """A story must declare the prefixes that the file's markup uses."""
    own, theirs = old.props.get(markup.ATTRIBUTES, {}), new.props.get(markup.ATTRIBUTES, {})
    merged = {key: value for key, value in theirs.items() if key.startswith("xmlns:")} | own
    if ignorable := dict.fromkeys(f"{own.get('mc:Ignorable', '')} {theirs.get('mc:Ignorable', '')}".split()):
        merged["mc:Ignorable"] = " ".join(ignorable)
    return None if merged == own else replace(old, props=old.props | {markup.ATTRIBUTES: merged})
