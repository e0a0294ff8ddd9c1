"""Faults of a document's layout and structure. Pages are laid out only to say where a finding is."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from redraft.core import limits
from redraft.core.snapshot import Snapshot
from redraft.core.tree import ROOT, Tree
from redraft.core.words import excerpt
from redraft.units.doc import atoms, markup, places, sections, tables, toc
from redraft.units.doc.dialect import DIALECT
from redraft.units.protocol import Finding, Scope
lazy from redraft.units.doc.layout.book import spots_of

_SLACK = 12
"""Word lets a table's cell margins hang out of the text, which makes it about this much wider."""
_ERROR_TEXT = re.compile(
    r"Error! (?:Reference source not found|Bookmark not defined)|錯誤! (?:找不到參照來源|尚未定義書籤)"
)
_ALWAYS_THERE = {"_top", ""}


class _Fault(NamedTuple):
    id: int
    rule: str
    message: str
    evidence: dict[str, Any]
    fix: str
    detail: str = ""


def lint(snapshot: Snapshot, scope: Scope) -> list[Finding]:
    tree = DIALECT.tree(snapshot)
    faults = _faults(tree)
    if scope.changed_since is not None:
        known = {(fault.id, fault.rule, fault.detail) for fault in _faults(DIALECT.tree(scope.changed_since))}
        faults = [fault for fault in faults if (fault.id, fault.rule, fault.detail) not in known]
    seen = Counter[str]()
    faults = [f for f in faults if seen.update([f.rule]) or seen[f.rule] <= limits.FINDINGS_PER_RULE]
    if not faults:
        return []

    spots = spots_of(snapshot, [fault.id for fault in faults])
    findings = [
        Finding(
            key=f"{rule}:{id}:{detail}",
            rule=rule,
            message=message,
            location=places.location(tree, id),
            page=spots[id][0],
            evidence=evidence,
            fix=fix,
            place={"id": id, "page": spots[id][0]},
            box=spots[id][1],
        )
        for id, rule, message, evidence, fix, detail in faults
    ]
    return sorted((each for each in findings if scope.pages is None or each.page in scope.pages), key=lambda f: f.page)


def _faults(tree: Tree) -> list[_Fault]:
    return [*_too_wide(tree), *_skipped_levels(tree), *_broken_references(tree)]


def _too_wide(tree: Tree) -> Iterator[_Fault]:
    holders = iter(sections.holders(tree))
    page = sections.page_of(sections.settings(tree, holder := next(holders)))
    for block in places.blocks(tree, places.story(tree, "body")):
        if tree.kind(block) == "table":
            yield from _wide_table(tree, block, page)
        elif "<wp:inline" in atoms.marks_of(tree.peek(block)):
            yield from _wide_image(tree, block, page)
        if block == holder:
            page = sections.page_of(sections.settings(tree, holder := next(holders, holder)))


def _wide_table(tree: Tree, id: int, page: sections.Page) -> Iterator[_Fault]:
    props = tree.node(id).props
    fixed = markup.attribute(props.get("w:tblLayout"), "type") == "fixed"
    width, kind = sum(tables.widths(tree, id)), markup.attribute(props.get("w:tblW"), "type")
    if kind == "dxa" and not fixed:
        width = markup.points(props.get("w:tblW"), "w") or width
    # Word fits any other table to the text, whatever its grid says.
    elif not fixed:
        return
    centred = markup.attribute(props.get("w:jc")) == "center" or "w:tblpPr" in props
    indent = 0 if centred else markup.points(props.get("w:tblInd"), "w")
    if width + max(0, indent) > page.column + _SLACK and (over := _overhang(width + indent, page, centred)):
        message = f"The table is {width:.0f} pt wide where the text is {page.column:.0f} pt, and {over}."
        fix = (
            f"Call set_column_widths() with widths that add up to {page.column:.0f}, or turn the section to landscape."
        )
        yield _Fault(id, "table-too-wide", message, {"width": round(width, 1), "room": round(page.column, 1)}, fix)


def _wide_image(tree: Tree, id: int, page: sections.Page) -> Iterator[_Fault]:
    inline = (span.atom for span in tree.node(id).text or [] if span.atom and "<wp:inline" in span.atom)
    width = max((size[0] for atom in inline if (size := atoms.drawing_size(atom))), default=0)
    if over := _overhang(width, page, False):
        message = f"A picture is {width:.0f} pt wide where the text is {page.column:.0f} pt, and {over}."
        evidence = {"width": round(width, 1), "room": round(page.column, 1)}
        yield _Fault(id, "image-too-wide", message, evidence, f"Call resize_image(width={page.column:.0f}).")


def _overhang(width: float, page: sections.Page, centred: bool) -> str | None:
    """Authors often let things reach a little way into a margin, so only most of the way counts."""
    beyond = (width - page.column) / (2 if centred else 1)
    if beyond > page.right:
        return "runs off the page"
    return "runs far into the margin" if beyond > max(_SLACK, page.right / 2) else None


def _skipped_levels(tree: Tree) -> Iterator[_Fault]:
    previous = None
    for id, level in toc.headings(tree):
        if previous and level > previous + 1:
            message = f"The heading “{excerpt(tree.peek(id).plain)}” is at level {level}, after one at {previous}."
            fix = f'Call set_style("Heading {previous + 1}"), or add the missing heading before it.'
            yield _Fault(id, "skipped-heading-level", message, {"level": level, "previous_level": previous}, fix)
        previous = level


def _broken_references(tree: Tree) -> Iterator[_Fault]:
    known = atoms.bookmarks(tree) | _ALWAYS_THERE
    for id in places.paragraphs_under(tree, ROOT):
        targets = atoms.referred_bookmarks(node := tree.peek(id))
        fix = "Add the bookmark or remove the reference. For contents, call update_table_of_contents()."
        for name in dict.fromkeys(name for name in targets if name.lower() not in known):
            message = f"“{excerpt(node.plain)}” refers to the bookmark {name}, which is not in the document."
            yield _Fault(id, "broken-reference", message, {"bookmark": name}, fix, name)
        if known.issuperset(map(str.lower, targets)) and (found := _ERROR_TEXT.search(node.plain)):
            yield _Fault(id, "broken-reference", f"The text shows “{found[0]}”.", {"text": found[0]}, fix)
