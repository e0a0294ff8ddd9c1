"""Whether a node that came back in a file was edited, or only saved again."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.richtext import Format, RichText, Span, updated
from redraft.core.tree import ROOT, Node, Tree
from redraft.units.doc import atoms, formats, inline, inspect, markup, sections
from redraft.units.doc.dialect import DocumentDialect
from redraft.units.doc.styles import styles_of

if TYPE_CHECKING:
    from redraft.units.doc.reread.translate import Translator

_NOISE = re.compile(
    r'<w:(?:lang|noProof|rsid|cnfStyle|webHidden)\b[^>]*/>|(?<=<wp:docPr) id="[^"]*"'
    r'|(?:(?<=<w:ins)|(?<=<w:del)|(?<=Change)|(?<=<w:moveTo)|(?<=<w:moveFrom)) w:id="\d+"|<w:id [^>]*/>'
    r'| (?:xmlns:\w+|xml:space|w:rsid\w*|w:hint|w:history|w:dirty|w14:\w+Id|wp14:\w+Id)="[^"]*"'
)
_EMPTY = re.compile(r"<w:(rPr|pPr|rFonts)(?:/>|></w:\1>)")
_UNSEEN_ATOM = re.compile(
    "<w:proofErr|<w:r><w:lastRenderedPageBreak|<w:bookmarkEnd|<w:bookmarkStart [^>]*_GoBack"
).match
_FONT = ("w:b", "w:i", "w:u", "w:strike", "w:sz", "w:color", "w:highlight", "w:vertAlign")
_OBJECTS = {"footnote": "footnote", "endnote": "endnote", "picture": "picture", "chart": "chart"}
_DEFAULTS = {"size": 10.0, "align": "left", "color": "#000000", "highlight": "none", "fill": "#FFFFFF"}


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


class Rewritten(Faithful):
    """For a program that writes all formatting in its own way: only what looks different is an edit."""

    def __init__(self, translator: "Translator") -> None:
        self._file_styles = styles_of(translator.file)
        self._own_ids = {new: own for own, new in translator.style_ids.items()}

    def _edited(self, base: Tree, id: int, old: Node, file: Tree, file_id: int, new: Node) -> Node | None:
        props, text = old.props, old.text
        if old.kind == "paragraph":
            props = self._paragraph_props(base, old, new)
            text = self._text(base, id, replace(old, props=props), new)
        elif old.kind == "section":
            props = _section(old.props, new.props)
        elif old.kind == "cell":
            props = updated(
                props, {key: new.props.get(key) for key in ("span", "w:vMerge") if _shape(old, key) != _shape(new, key)}
            )
            # It copies a table style's shading into the cells, so only a cell's own can be compared.
            if "w:shd" in props and self._look(props, ["w:shd"]) != self._look(new.props, ["w:shd"]):
                props = updated(props, {"w:shd": new.props.get("w:shd")})
        return None if (props, text) == (old.props, old.text) else Node(old.kind, props, text)

    def _own(self, props: Mapping[str, Any]) -> dict[str, Any]:
        """Properties with the file's style ids again."""
        ids = {key: markup.attribute(props.get(key)) or "" for key in ("w:pStyle", "w:rStyle") if key in props}
        return {**props, **{key: markup.tag(key[2:], self._own_ids.get(id, id)) for key, id in ids.items()}}

    def _look(self, props: Mapping[str, Any], keys: Any) -> dict[str, Any]:
        shown = formats.describe(self._file_styles, {key: props[key] for key in keys if key in props})
        return {key: value for key, value in shown.items() if value and value != _DEFAULTS.get(key)}

    def _paragraph_props(self, base: Tree, old: Node, new: Node) -> dict[str, Any]:
        styles, props = styles_of(base), old.props
        was, now = (styles.name(markup.attribute(each.props.get("w:pStyle"))) for each in (old, new))
        if was != now and now not in ("Frame Contents", "Frame contents", "Normal1", "LO-normal") and styles.named(was):
            props = updated(props, {"w:pStyle": new.props.get("w:pStyle")})
        theirs = self._file_styles.layout(self._own(new.props))
        if self._look(styles.layout(props), ["w:jc"]) != self._look(theirs, ["w:jc"]) and "w:bidi" not in props:
            props = updated(props, {"w:jc": theirs.get("w:jc") or markup.tag("jc", "left")})
        lists = [listed and listed[1:] for listed in (styles.list_of(base, each) for each in (props, new.props))]
        if lists[0] != lists[1]:
            props = updated(props, {"w:numPr": new.props.get("w:numPr")})
        if inline.SECTION in props and inline.SECTION in new.props:
            props = props | {inline.SECTION: _section(props[inline.SECTION], new.props[inline.SECTION])}
        return props

    def _text(self, base: Tree, id: int, old: Node, new: Node) -> list[Span]:
        before, after = old.text or [], new.text or []
        if _objects(before) != _objects(after):
            return after
        text = richtext.set_text(before, richtext.plain(after), inline.inherit)
        styles, at = styles_of(base), 0
        for span in (span for span in after if span.text):
            theirs = self._file_styles.font(self._own(new.props), self._own(span.format))

            def restyled(format: Format, theirs: Format = theirs, span: Span = span) -> Format:
                ours = styles.font(old.props, format)
                tabled = inspect.font_from_styles(base, id, format, styles) | format
                looks = ((key, self._look(theirs, [key])) for key in _FONT)
                differing = [
                    key for key, look in looks if look not in (self._look(ours, [key]), self._look(tabled, [key]))
                ]
                format = updated(
                    format, {key: theirs.get(key) or _switched_off(key, ours, format) for key in differing}
                )
                return _relinked(format, span.format)

            if span.text.strip():
                text = richtext.restyle(text, at, at + len(span.text), restyled)
            at += len(span.text)
        return text


def _switched_off(key: str, font: Format, own: Format) -> str | None:
    off = {"w:u": "none", "w:color": "auto", "w:highlight": "none", "w:vertAlign": "baseline", "w:sz": 20}
    return None if key in own or key not in font else markup.tag(key[2:], off.get(key, 0))


def _relinked(format: Format, theirs: Format) -> Format:
    """Takes the file's link where it has one that leads elsewhere. It turns fields into links, so those stay."""
    old, new = (
        [head for head in each.get(inline.WITHIN, []) if head.startswith("<w:hyperlink r:id")]
        for each in (format, theirs)
    )
    targets = [[re.findall('r:id="([^"]*)', head) for head in heads] for heads in (old, new)]
    if targets[0] == targets[1] or not (old or markup.TOKEN.search("".join(new))):
        return format
    others = [head for head in format.get(inline.WITHIN, []) if head not in old]
    return updated(format, {inline.WITHIN: [*others, *new] or None})


def _shape(cell: Node, key: str) -> object:
    value = cell.props.get(key)
    return value if key == "span" or value is None else markup.attribute(value) == "restart"


def _section(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    was, now = sections.page_of(old), sections.page_of(new)
    moved = {name for name in was._fields if abs(getattr(was, name) - getattr(now, name)) > 1}
    changes = {"w:pgSz": new.get("w:pgSz")} if moved & {"width", "height"} and "w:pgSz" in old else {}
    changes |= {"w:pgMar": new.get("w:pgMar")} if moved & {"left", "right"} and "w:pgMar" in old else {}
    added = {key: value for key, value in new.items() if " " in key and key not in old and markup.TOKEN.search(value)}
    return updated(old, changes | added)


def _objects(text: RichText) -> Counter[str]:
    names = (
        "comment" if "<w:commentReference" in span.atom else _OBJECTS.get(atoms.describe(span.atom) or "")
        for span in text
        if span.atom
    )
    return Counter(name for name in names if name)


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
