"""The document Unit type."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from redraft.core import tree_diff, tree_merge
from redraft.core.changes import Diff, Notice, Place
from redraft.core.errors import RedraftError
from redraft.core.merge import Arbiter
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.core.tree import NODES, Seed
from redraft.ooxml.package import Package
from redraft.render.picture import Picture
from redraft.units.doc import inspect, lint, notes, places, toc, tracked
from redraft.units.doc.builtin_styles import blank_package
from redraft.units.doc.dialect import DIALECT
from redraft.units.doc.facade.container import Cell, Note, Story
from redraft.units.doc.facade.document import Document
from redraft.units.doc.facade.paragraph import Paragraph
from redraft.units.doc.facade.section import Section
from redraft.units.doc.facade.table import Table
from redraft.units.doc.read import read_package
from redraft.units.doc.sample import SAMPLE
from redraft.units.doc.session import DocumentSession
from redraft.units.doc.write import Writer, stories_of
from redraft.units.protocol import Context, Destination, Finding, Scope, Source, UnitType
from redraft.units.proxy import Proxy
lazy from redraft.units.doc.layout import view
lazy from redraft.units.doc.reread import reread


class DocumentType:
    """Layout and alignment are imported where they are used, so that an edit starts without them."""

    noun = "document"
    facade_classes: Sequence[type[Proxy]] = (Document, Paragraph, Table, Cell, Section, Story, Note)
    sample = SAMPLE
    inspectors: Mapping[str, Callable[..., dict[str, Any]]] = inspect.INSPECTORS

    def create(self, pages: Pages) -> Snapshot:
        return read_package(blank_package(), pages)

    def read(self, source: Source, pages: Pages) -> tuple[Snapshot, list[Notice]]:
        package = Package.unzip(source.data)
        tree = DIALECT.tree(read_package(package, pages))
        if b"TOC" in package.read(package.main_part).replace(b"\0", b""):
            toc.note_current(tree)
        return tree.snapshot(), []

    def reread(self, source: Source, base: Snapshot) -> tuple[Snapshot, list[Notice]]:
        return reread(Package.unzip(source.data), base)

    def write(self, snapshot: Snapshot, destination: Destination) -> tuple[bytes, list[Notice]]:
        tree, notices = DIALECT.tree(snapshot), list[Notice]()
        if destination.tracked_from is None:
            body, *others = stories_of(tree)
        else:
            (body, *others), notices = tracked.stories(destination.tracked_from, snapshot, destination.author)
        if toc.is_outdated(tree):
            body = Seed(body.node, toc.marked(body.children))
            message = "The table of contents is out of date, so Word will offer to update it when the file opens."
            notices.append(Notice("outdated-contents", f"{message} document.update_table_of_contents() does it here."))
        return Writer(snapshot).write([body, *others]).zip(), notices

    def open(self, snapshot: Snapshot, context: Context) -> DocumentSession:
        return DocumentSession(snapshot, context)

    def is_derived(self, collection: str) -> bool:
        return False

    def settle(self, before: Snapshot, edited: Snapshot) -> Snapshot:
        return edited

    def diff(self, base: Snapshot, draft: Snapshot, recalculated_limit: int) -> Diff:
        return Diff(tree_diff.diff(DIALECT, base, draft))

    def without(self, base: Snapshot, draft: Snapshot, change_ids: Collection[str]) -> Snapshot:
        added = {id for id, old, _ in base.changes(draft, NODES) if old is None}
        return notes.mend(tree_diff.without(DIALECT, base, draft, change_ids), [base, draft], added)[0]

    def merge(
        self, base: Snapshot, trunk: Snapshot, draft: Snapshot, arbiter: Arbiter, reads: Sequence[Any] = ()
    ) -> Snapshot:
        merged = tree_merge.merge(DIALECT, base, trunk, draft, arbiter, reads)
        if arbiter.conflicts:
            merged, notices = notes.mend(merged, [trunk, draft])
            arbiter.warnings += notices
        arbiter.warnings += notes.rival_bookmarks(base, trunk, draft)
        return merged

    def draw(self, snapshot: Snapshot, scope: Scope) -> list[Picture]:
        return view.draw(snapshot, scope)

    def lint(self, snapshot: Snapshot, scope: Scope) -> list[Finding]:
        return lint.lint(snapshot, scope)

    def view(self, snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
        return view.page(snapshot, query["page"]) if "page" in query else view.outline(snapshot, query)

    def anchor(self, snapshot: Snapshot, location: str | Place) -> Any:
        tree = DIALECT.tree(snapshot)
        id = places.resolve(tree, location) if isinstance(location, str) else location.get("id")
        if not isinstance(id, int) or not id or id not in tree:
            raise RedraftError("not-found", "That place is not in the document.", 'Name one such as "paragraph 3".')
        return id

    def locate(self, snapshot: Snapshot, anchor: Any) -> tuple[str, Place] | None:
        tree = DIALECT.tree(snapshot)
        if anchor not in tree:
            # A paragraph that was joined to another lives on in that one.
            anchor = next((id for id, node in tree.load_all() if anchor in node.kin), None)
        return None if anchor is None else (places.location(tree, anchor), DIALECT.place(tree, anchor))


UNIT: UnitType = DocumentType()
