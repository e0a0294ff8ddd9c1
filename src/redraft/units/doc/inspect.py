"""What `redraft inspect` tells of a document."""

import re
from collections.abc import Callable
from itertools import islice
from typing import Any

from redraft.core.errors import RedraftError
from redraft.core.richtext import Format
from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Tree
from redraft.core.words import count_words, excerpt
from redraft.ooxml import fragments
from redraft.units.doc import atoms, formats, inline, markup, notes, places, sections, tables, toc
from redraft.units.doc.dialect import DIALECT, link_in
from redraft.units.doc.styles import Styles, styles_of

_LISTED = 100
_PAGE = 200
_UNSEEN_FORMATS = ("w:lang", "w:noProof", "w:rPrChange", "w:webHidden")


def document(snapshot: Snapshot) -> dict[str, Any]:
    tree = DIALECT.tree(snapshot)
    body, headings = places.story(tree, "body"), toc.headings(tree)
    found = places.members(tree, body, "table")
    deepest = max(n for n in range(1, 10) if n == 1 or sum(level <= n for _, level in headings) <= _LISTED)
    outline = [(id, level) for id, level in headings if level <= deepest][:_LISTED]
    others = [
        id for id in [*tree.children(ROOT, "header", "footer"), *notes.every_note(tree)] if tree.plain(id).strip()
    ]
    index = _index(tree, 1, _LISTED)
    reply = {
        "paragraph_count": len(places.members(tree, body, "paragraph")),
        "word_count": count_words(tree.plain(body)),
        "sections": [sections.describe(sections.settings(tree, id)) for id in sections.holders(tree)[:_LISTED]],
        "outline": [{"paragraph": places.number(tree, id), "level": n, "text": _short(tree, id)} for id, n in outline],
        "paragraphs": index["paragraphs"],
        "tables": [_table_summary(tree, id) for id in found[:_LISTED]],
        "other_text": [{"location": places.location(tree, id), "text": _short(tree, id)} for id in others[:_LISTED]],
    }
    totals: dict[str, tuple[list[Any], list[Any]]] = {
        "headings": (outline, headings),
        "tables": (found[:_LISTED], found),
        "notes": (others[:_LISTED], others),
    }
    more = [
        f"{len(shown)} of {len(every)} {name} are shown." for name, (shown, every) in totals.items() if shown != every
    ]
    more += [index["more"]] if "more" in index else []
    return reply | ({"more": " ".join(more)} if more else {})


def paragraphs(snapshot: Snapshot, span: str = "1") -> dict[str, Any]:
    """The whole text of some paragraphs: `101-200`, or from one on."""
    first, _, last = span.partition("-")
    start = _number(first)
    return _index(DIALECT.tree(snapshot), start, min(_PAGE, _number(last) - start + 1) if last else _PAGE, whole=True)


def paragraph(snapshot: Snapshot, number: str) -> dict[str, Any]:
    """`number` may also be a location, such as `table 1, row 2, cell 1`."""
    tree = DIALECT.tree(snapshot)
    id = places.resolve(tree, f"paragraph {number}" if number.lstrip("-").isdigit() else number)
    id = id if tree.kind(id) == "paragraph" else places.pick(places.paragraphs_under(tree, id), 1, "paragraph")
    layout = formats.own_layout(styles_of(tree), tree.node(id).props)
    about = {"location": places.location(tree, id), "text": tree.peek(id).plain, **_role(tree, id)}
    return about | {"layout": layout, "runs": runs(tree, id)}


def table(snapshot: Snapshot, number: str, first_row: str = "1") -> dict[str, Any]:
    tree = DIALECT.tree(snapshot)
    id = places.pick(places.members(tree, places.story(tree, "body"), "table"), _number(number), "table")
    start, summary = _number(first_row) - 1, _table_summary(tree, id)
    reply = summary | {"widths": tables.widths(tree, id), "cells": table_values(tree, id, slice(start, start + _PAGE))}
    reply["headings"] = {"first_row": start + 1, "columns": [str(n + 1) for n in range(summary["columns"])]}
    if start + _PAGE < summary["rows"]:
        reply["more"] = f"See `inspect table {number} {start + _PAGE + 1}` for more rows."
    return reply


def search(snapshot: Snapshot, *words: str) -> dict[str, Any]:
    """The paragraphs that hold some words, in any case, with those of tables, headers, notes and comments."""
    if not (wanted := " ".join(words).strip()):
        raise RedraftError("usage", "There is nothing to search for.", "Give some words: `inspect search total due`.")
    tree, find = DIALECT.tree(snapshot), re.compile(re.escape(wanted), re.IGNORECASE).search
    hits = [(id, found) for id in places.paragraphs_under(tree, ROOT) if (found := find(tree.peek(id).plain))]
    matches = [{"location": places.location(tree, id), "text": _around(found)} for id, found in hits[:_LISTED]]
    more = {"more": f"{_LISTED} of {len(hits)} paragraphs are shown."} if len(hits) > _LISTED else {}
    return {"count": len(hits), "matches": matches} | more


INSPECTORS: dict[str, Callable[..., dict[str, Any]]] = {
    each.__name__: each for each in (document, paragraphs, paragraph, table, search)
}


def runs(tree: Tree, id: int) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    for span in tree.node(id).text or []:
        if span.atom is not None:
            if name := atoms.describe(span.atom) or ("comment" if "<w:commentReference" in span.atom else None):
                code = atoms.field_code(span).strip()
                found.append({"text": "", "object": name} | ({"code": code} if code else drawing(span.atom)))
            continue
        shown = formats.describe(styles_of(tree), {k: v for k, v in span.format.items() if k not in _UNSEEN_FORMATS})
        shown = {
            key: value for key, value in (shown | {"link": link_in(tree, id, span.format)}).items() if value is not None
        }
        for head in span.format.get(inline.WITHIN, []):
            shown |= {"inserted_by": markup.attribute(head, "author")} if head.startswith("<w:ins") else {}
        if found and found[-1] == {**shown, "text": found[-1]["text"]}:
            found[-1]["text"] += span.text
        else:
            found.append({"text": span.text, **shown})
    return found


def drawing(atom: str) -> dict[str, Any]:
    if (size := atoms.drawing_size(atom)) is None:
        return {}
    description = fragments.attributes(fragments.find(atom, "wp:docPr")).get("descr", "")
    return {"width": round(size[0], 2), "height": round(size[1], 2), "description": description}


def font_from_styles(tree: Tree, id: int, format: Format, styles: Styles) -> Format:
    """What text in a paragraph looks like before its own formats, its character style apart."""
    font = styles.font(tree.node(id).props, {key: format[key] for key in ("w:rStyle",) if key in format})
    row = next((each for each in tree.ancestors(id) if tree.kind(each) == "row"), None)
    if row is None or places.number(tree, row) > 1:
        return font
    props = tree.node(places.container(tree, row)).props
    style = styles.by_id.get(markup.attribute(props.get("w:tblStyle")) or "")
    parts = fragments.find_all(style.markup if style else "", "w:tblStylePr")
    header = next((part for part in parts if markup.attribute(part, "type") == "firstRow"), None)
    shown = markup.attribute(props.get("w:tblLook"), "firstRow") not in ("0", "false")
    return markup.properties_of(fragments.find(header, "w:rPr")) | font if shown else font


def table_values(tree: Tree, id: int, rows: slice = slice(None)) -> list[list[str | None]]:
    values, count = [], len(tree.children(id, "column"))
    for row in places.members(tree, id, "row")[rows]:
        own = {slot.start: slot.id for slot in tables.slots(tree, row) if not tables.continues(tree, slot.id)}
        values.append([places.text_under(tree, own[column]) if column in own else None for column in range(count)])
    return values


def _index(tree: Tree, first: int, count: int, whole: bool = False) -> dict[str, Any]:
    """Unless `whole`, texts are cut short and empty paragraphs left out."""
    ids = places.members(tree, places.story(tree, "body"), "paragraph")
    if whole:
        places.pick(ids, first, "paragraph")
    numbered = (pair for pair in enumerate(ids[first - 1 :], first) if whole or _short(tree, pair[1]))
    entries: list[dict[str, Any]] = [
        {"number": number, **_role(tree, id), "text": tree.peek(id).plain if whole else _short(tree, id)}
        for number, id in islice(numbered, max(0, count))
    ]
    last = entries[-1]["number"] if entries and len(entries) == count else len(ids)
    more = f"Paragraphs {first}-{last} of {len(ids)} are shown; see `inspect paragraphs {last + 1}`."
    return {"paragraphs": entries} | ({"more": more} if last < len(ids) else {})


def _role(tree: Tree, id: int) -> dict[str, Any]:
    listed = (styles := styles_of(tree)).list_at(tree, id)
    return {"style": styles.name(styles.style_of(tree, id))} | (
        {"list": f"{listed[2]} {listed[1] + 1}"} if listed else {}
    )


def _short(tree: Tree, id: int) -> str:
    return excerpt(tree.peek(id).plain or DIALECT.content(tree, id), 100)


def _around(found: re.Match[str]) -> str:
    start = max(0, found.start() - 40)
    return "…" * (start > 0) + excerpt(found.string[start:], len(found[0]) + 100)


def _table_summary(tree: Tree, id: int) -> dict[str, Any]:
    if "blocks" not in tree.memo:
        tree.memo["blocks"] = places.blocks(tree, places.story(tree, "body"))
    earlier = tree.memo["blocks"][: tree.memo["blocks"].index(id)]
    previous = next((each for each in reversed(earlier) if tree.kind(each) == "paragraph"), None)
    first_rows = table_values(tree, id, slice(1))
    return {
        "number": places.number(tree, id),
        "after_paragraph": previous and places.number(tree, previous),
        "rows": len(places.members(tree, id, "row")),
        "columns": len(tree.children(id, "column")),
        "first_row": [excerpt(text, 40) for row in first_rows for text in row if text is not None],
    }


def _number(word: str) -> int:
    if not word.isdecimal() or len(word) > 9 or not int(word):
        raise RedraftError("usage", f"{word!r} is not a position.", "Use a whole number from 1 up.")
    return int(word)
