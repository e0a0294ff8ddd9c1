"""Whether a node was edited in a program that writes all formatting in its own way."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.richtext import Format, Span, updated
from redraft.core.tree import Node, Tree
from redraft.units.doc import atoms, formats, inline, inspect, markup, places, sections
from redraft.units.doc.reread import wording
from redraft.units.doc.reread.reconcile import Faithful
from redraft.units.doc.reread.translate import Translator
from redraft.units.doc.styles import styles_of

_FONT = ("w:b", "w:i", "w:u", "w:strike", "w:sz", "w:color", "w:highlight", "w:vertAlign")
_RESTYLED = ("<w:sdt", "<w:hyperlink")
"""It gives the text of a content control, and of a link within the document, a look of its own."""
_OWN_STYLES = ("Frame Contents", "Frame contents", "Normal1", "LO-normal")
_DEFAULTS = {"size": 10.0, "align": "left", "color": "#000000", "highlight": "none", "fill": "#FFFFFF"}


class Rewritten(Faithful):
    """Only what looks different is an edit."""

    def __init__(self, translator: Translator) -> None:
        self._whole, self._file, self._file_styles = translator.base, translator.file, styles_of(translator.file)
        self.same_sections = len(sections.holders(translator.base)) == len(sections.holders(translator.file))
        self.page_breaks_came = wording.page_breaks(translator.file) - wording.page_breaks(translator.base)
        self._own_ids = {new: own for own, new in translator.style_ids.items()}

    def _edited(self, base: Tree, id: int, old: Node, file: Tree, file_id: int, new: Node) -> Node | None:
        props, text = old.props, old.text
        if old.kind == "paragraph":
            in_comment = base.kind(places.story_of(base, id)) == "comments"
            props = props if in_comment else self._paragraph_props(base, old, new)
            text = self._text(
                base, id, replace(old, props=props), new, self._typed(base, id, file, file_id), in_comment
            )
        elif old.kind == "cell":
            props = updated(
                props, {key: new.props.get(key) for key in ("span", "w:vMerge") if _shape(old, key) != _shape(new, key)}
            )
            # It copies a table style's shading into the cells, so only a cell's own can be compared.
            if "w:shd" in props and self._look(props, ["w:shd"]) != self._look(new.props, ["w:shd"]):
                props = updated(props, {"w:shd": new.props.get("w:shd")})
        return None if (props, text) == (old.props, old.text) else Node(old.kind, props, text)

    def _typed(self, base: Tree, id: int, file: Tree, file_id: int) -> str:
        """A paragraph's new text, with the old results of the fields that were only worked out again."""
        old, new = base.node(id), file.node(file_id)
        if old.plain == new.plain or any(map(self._was_edited, atoms.referred_bookmarks(old))):
            return new.plain
        # A field next to a text box may come back inside it.
        if wording.line(old) == wording.line(new) and wording.strayed(base, id, file, file_id):
            return old.plain
        return wording.as_typed(old.text or [], new.text or [])

    def _was_edited(self, bookmark: str) -> bool:
        old, new = (
            (id := atoms.bookmark_home(tree, bookmark)) and tree.peek(id).plain for tree in (self._whole, self._file)
        )
        return old != new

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
        if was != now and now not in _OWN_STYLES and styles.named(was) and old.plain.strip():
            props = updated(props, {"w:pStyle": new.props.get("w:pStyle")})
        theirs = self._file_styles.layout(self._own(new.props))
        aligned = self._look(styles.layout(props), ["w:jc"]) != self._look(theirs, ["w:jc"])
        if aligned and "w:bidi" not in props and old.plain.strip():
            props = updated(props, {"w:jc": theirs.get("w:jc") or markup.tag("jc", "left")})
        lists = [listed and listed[1:] for listed in (styles.list_of(base, each) for each in (props, new.props))]
        if lists[0] != lists[1] and old.plain.strip():
            props = updated(props, {"w:numPr": new.props.get("w:numPr")})
        if not self.same_sections and (inline.SECTION in props) != (inline.SECTION in new.props):
            props = updated(props, {inline.SECTION: new.props.get(inline.SECTION)})
        return props

    def _text(self, base: Tree, id: int, old: Node, new: Node, typed: str, in_comment: bool) -> list[Span]:
        before, after = old.text or [], new.text or []
        was, now = (wording.objects(node, with_breaks=self.page_breaks_came != 0) for node in (old, new))
        if not in_comment and was != now:
            return after
        text = richtext.set_text(before, typed, inline.inherit)
        in_control = any(self._whole.kind(each) == "control" for each in self._whole.ancestors(id))
        if in_comment or in_control or richtext.plain(text) != new.plain:
            return text
        styles, at = styles_of(base), 0
        for span in (span for span in after if span.text):
            theirs = self._file_styles.font(self._own(new.props), self._own(span.format))

            def restyled(format: Format, theirs: Format = theirs, span: Span = span) -> Format:
                if any(head.startswith(_RESTYLED) and "r:id" not in head for head in format.get(inline.WITHIN, [])):
                    return format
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
    # Two links of the base may lead to one address, and the file can name either.
    if targets[0] == targets[1] or not (markup.TOKEN.search("".join(new)) or (old and not new)):
        return format
    others = [head for head in format.get(inline.WITHIN, []) if head not in old]
    return updated(format, {inline.WITHIN: [*others, *new] or None})


def _shape(cell: Node, key: str) -> object:
    value = cell.props.get(key)
    return value if key == "span" or value is None else markup.attribute(value) == "restart"


def section_changes(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    was, now = sections.page_of(old), sections.page_of(new)
    moved = {name for name in was._fields if abs(getattr(was, name) - getattr(now, name)) > 1}
    changes = {"w:pgSz": new.get("w:pgSz")} if moved & {"width", "height"} and "w:pgSz" in old else {}
    changes |= {"w:pgMar": new.get("w:pgMar")} if moved & {"left", "right"} and "w:pgMar" in old else {}
    added = {key: value for key, value in new.items() if " " in key and key not in old and markup.TOKEN.search(value)}
    if any(key.endswith("first") for key in added) and "w:titlePg" in new:
        added["w:titlePg"] = new["w:titlePg"]
    return changes | added
