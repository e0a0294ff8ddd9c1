"""What has to follow from edits before Word opens the file: references, and data that the text mirrors."""

import re
from collections.abc import Sequence

from lxml import etree

from redraft.core.tree import Node
from redraft.ooxml import fragments, xml
from redraft.ooxml.package import Package
from redraft.units.doc import blocks, inline, markup

REFERENCE = re.compile(r'<w:(footnote|endnote|comment)(?:Reference|RangeStart|RangeEnd) [^>]*?w:id="([^"]*)"[^>]*/>')
_NOTE = re.compile(r'<w:(footnote|endnote|comment) [^>]*?w:id="([^"]*)"')
_EDGE = re.compile(
    r'<w:bookmark\w+ w:id="(?P<bookmark>\x01[^"]*)"[^>]*/>|<w:instrText(?: [^>]*)?(?<!/)>[^<]*</w:instrText>'
    r'|<w:fldChar [^>]*?w:fldCharType="(?P<field>\w+)"[^>]*?(?:/>|>.*?</w:fldChar>)',
    re.DOTALL,
)
_OWN_ID = re.compile(r'(<(?:w:(?:ins|del|moveTo|moveFrom|\w+Change) [^>]*?w:id|wp:docPr id|w:id w:val)=")([^"]*)')
_PROPERTY_STORES = {
    "{6C3C8BC8-F283-45AE-878A-BAB7291924A1}": "core-properties",
    "{6668398D-A668-4E3E-A5EB-62B293D839F1}": "extended-properties",
}


def consistent(stories: Sequence[tuple[Node, str]], changed: Sequence[bool]) -> list[str]:
    """The stories' markup without references to missing notes, and without new notes that nothing refers to."""
    notes = {note for node, text in stories if node.kind[:-1] in blocks.NOTES for note in _NOTE.findall(text)}
    referred = {reference for _, text in stories for reference in REFERENCE.findall(text)}
    edited = {node.kind[:-1] for (node, _), flag in zip(stories, changed, strict=True) if flag}

    def reference(found: re.Match[str]) -> str:
        ours = found[1] in edited or markup.TOKEN.match(found[2])
        return "" if ours and found.groups() not in notes else found[0]

    def wanted(note: str) -> bool:
        found = _NOTE.match(note)
        return not found or found.groups() in referred or not markup.TOKEN.match(found[2])

    texts = [REFERENCE.sub(reference, text) if referred - notes else text for _, text in stories]
    pairs = list(zip(texts, changed, strict=True))
    taken = {_id_key(found) for text, flag in pairs if not flag for found in _OWN_ID.finditer(text)}
    texts = [_with_unique_ids(_with_whole_ranges(text), taken) if flag else text for text, flag in pairs]
    return [
        "".join(filter(wanted, fragments.split(text))) if node.kind[:-1] in blocks.NOTES else text
        for (node, _), text in zip(stories, texts, strict=True)
    ]


def _with_whole_ranges(text: str) -> str:
    """A merge or a skipped change can leave half of a field or of a new bookmark, or two copies of one."""
    unwanted: list[re.Match[str]] = []
    fields: list[list[re.Match[str]]] = []
    halves: dict[str, list[re.Match[str]]] = {}
    for found in _EDGE.finditer(text):
        if found["bookmark"]:
            halves.setdefault(found["bookmark"], []).append(found)
        elif found["field"] == "begin":
            fields.append([found])
        elif not fields:
            unwanted.append(found)
        elif found["field"] == "end":
            fields.pop()
        else:
            fields[-1].append(found)
    unwanted += [found for field in fields for found in field]
    for marks in halves.values():
        start, end = (
            next((each for each in marks if each[0].startswith(f"<w:bookmark{edge}")), None) for edge in ("S", "E")
        )
        unwanted += [each for each in marks if not (start and end and each in (start, end))]
    for found in sorted(unwanted, key=re.Match.start, reverse=True):
        text = text[: found.start()] + text[found.end() :]
    return text


def _id_key(found: re.Match[str]) -> tuple[bool, str]:
    return "w:id=" in found[1], found[2]


def _with_unique_ids(text: str, seen: set[tuple[bool, str]]) -> str:
    """An edit can cut someone's tracked insertion or a content control in two, and a tracked move copies a picture."""

    def unique(found: re.Match[str]) -> str:
        if (key := _id_key(found)) in seen:
            return found[1] + markup.token("copy")
        seen.add(key)
        return found[0]

    return _OWN_ID.sub(unique, text)


def separators(story: str) -> str:
    """What a new part of footnotes or endnotes starts with."""
    kinds = [] if story == "comments" else [(-1, "separator"), (0, "continuationSeparator")]
    return "".join(
        markup.tag(story[:-1], None, f"<w:p><w:r><w:{kind}/></w:r></w:p>", type=kind, id=id) for id, kind in kinds
    )


def forget_deleted_comments(package: Package, comments: str) -> None:
    """Later versions of Word keep threads and ids in other parts, by the comments' paragraph ids."""
    known = set(re.findall(r'paraId="(\w+)"', comments))
    for part in filter(
        None, (package.related(package.main_part, kind) for kind in ("commentsExtended", "commentsIds"))
    ):
        root, dirty = package.parse(part), False
        for entry in list(root):
            for key, value in entry.items():
                if value not in known and key.endswith(("}paraId", "}paraIdParent")):
                    dirty = True
                    if key.endswith("}paraId"):
                        root.remove(entry)
                    else:
                        del entry.attrib[key]
        if dirty:
            package.write(part, root)


def sync_bound_data(package: Package, before: bytes, text: str) -> None:
    """Word fills a bound content control from its data on opening, which would undo an edit to the control."""
    if ":dataBinding " not in text:
        return
    old = _bound_texts(fragments.canonical(xml.parse(before)))
    for binding, values in _bound_texts(text).items():
        fresh = [value for value in values if value not in old.get(binding, values)]
        if fresh and (part := _store(package, markup.attribute(binding, "storeItemID") or "")):
            root = package.parse(part)
            prefixes = dict(
                re.findall(r"""xmlns:(\w+)=['"]([^'"]*)""", markup.attribute(binding, "prefixMappings") or "")
            )
            try:
                found = root.getroottree().xpath(markup.attribute(binding, "xpath") or "", namespaces=prefixes)
            except etree.XPathError:
                continue
            for target in found[:1] if isinstance(found, list) else ():
                if isinstance(target, xml.Element) and not len(target):
                    target.text = fresh[0]
                elif getattr(target, "is_attribute", False):
                    target.getparent().set(target.attrname, fresh[0])
            package.write(part, root)


def _bound_texts(text: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for control in fragments.find_all(text, "w:sdt"):
        head, content = inline.unwrap(control)
        inner = "".join(content)
        if (binding := fragments.find(head, "w:dataBinding")) and "<w:picture" not in head:
            paragraphs = fragments.find_all(inner, "w:p") or [f"<w:p>{inner}</w:p>"]
            found.setdefault(binding, []).append("\n".join(map(inline.gist, paragraphs)))
        for binding, values in _bound_texts(inner).items():
            found.setdefault(binding, []).extend(values)
    return found


def _store(package: Package, id: str) -> str | None:
    if kind := _PROPERTY_STORES.get(id.upper()):
        return package.related("", kind)
    for link in package.relationships(package.main_part, "customXml"):
        about = package.related(link.target, "customXmlProps")
        if about and id.upper().encode() in package.read(about).upper():
            return link.target
    return None
