"""Faults that a viewer would see, judged from the ink of the laid-out glyphs."""

from redraft.core.errors import RedraftError
from redraft.core.snapshot import Snapshot
from redraft.core.tree import CHILDREN, NODES, ROOT
from redraft.units.protocol import Finding, Scope
from redraft.units.slide.drawing import Drawer
from redraft.units.slide.lint import layout, legibility, shapes
from redraft.units.slide.lint.stage import Stage

_RULES = (
    layout.off_page,
    layout.escapes,
    layout.overlaps,
    layout.hidden,
    legibility.low_contrast,
    legibility.tiny,
    legibility.broken_words,
    legibility.missing_glyphs,
    shapes.empty_placeholders,
    shapes.stretched_images,
    shapes.charts_off_page,
)


def lint(snapshot: Snapshot, scope: Scope) -> list[Finding]:
    drawer = Drawer(snapshot)
    slides = drawer.chosen(scope)
    if scope.changed_since and Drawer(scope.changed_since).design == drawer.design:
        changed = _changed_slides(drawer, scope.changed_since, snapshot)
        slides = [slide for slide in slides if slide in changed]
    findings: dict[str, Finding] = {}
    for slide in slides:
        for finding in _judge(drawer, slide):
            findings.setdefault(finding.key, finding)
    return list(findings.values())


def _changed_slides(drawer: Drawer, before: Snapshot, after: Snapshot) -> set[int]:
    ids = (id for collection in (NODES, CHILDREN) for id, _, _ in before.changes(after, collection))
    return {drawer.deck.slide_of(id) for id in ids if id != ROOT and id in drawer.deck}


def _judge(drawer: Drawer, slide: int) -> list[Finding]:
    try:
        stage = Stage(drawer.deck, slide, drawer.laid_out(slide))
    except RedraftError as error:
        page = drawer.deck.page(slide)
        unchecked = Finding(
            key=f"not-checked {slide}",
            rule="not-checked",
            message=error.message,
            location=f"slide {page}",
            page=page,
            evidence={},
            fix="Look at this slide in PowerPoint.",
            place={"id": slide, "page": page},
        )
        return [unchecked]
    return [finding for rule in _RULES for finding in rule(stage)]
