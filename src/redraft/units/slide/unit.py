"""The deck Unit type. What only some commands need is imported when they run."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from redraft.core import tree_diff
from redraft.core.changes import Diff, Notice, Place
from redraft.core.errors import RedraftError
from redraft.core.merge import Arbiter
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.ooxml.package import Package
from redraft.render.picture import Picture
from redraft.units.protocol import Context, Destination, Finding, Scope, Source, UnitType
from redraft.units.proxy import Proxy
from redraft.units.slide import merging, theme
from redraft.units.slide.blank import blank_package
from redraft.units.slide.deck import Deck
from redraft.units.slide.dialect import DIALECT, location, place
from redraft.units.slide.export.presentation import write_package
from redraft.units.slide.facade.chart import Chart
from redraft.units.slide.facade.picture import Picture as PictureShape
from redraft.units.slide.facade.presentation import Presentation
from redraft.units.slide.facade.shape import Group, Shape
from redraft.units.slide.facade.slide import Slide
from redraft.units.slide.facade.table import Cell, Table
from redraft.units.slide.facade.text import Paragraph
from redraft.units.slide.inspect import INSPECTORS
from redraft.units.slide.read import read_package
from redraft.units.slide.sample import SAMPLE
from redraft.units.slide.session import DeckSession
lazy from redraft.units.slide.drawing import Drawer
lazy from redraft.units.slide.lint import lint
lazy from redraft.units.slide.reread import reread
lazy from redraft.units.slide.view import anchor, view


class SlideUnit:
    noun = "presentation"
    sample = SAMPLE
    facade_classes: Sequence[type[Proxy]] = (
        Presentation,
        Slide,
        Shape,
        Paragraph,
        Table,
        Cell,
        Chart,
        PictureShape,
        Group,
    )
    inspectors: Mapping[str, Callable[..., dict[str, Any]]] = INSPECTORS

    def create(self, pages: Pages) -> Snapshot:
        return read_package(blank_package(), pages)

    def read(self, source: Source, pages: Pages) -> tuple[Snapshot, list[Notice]]:
        return read_package(Package.unzip(source.data), pages), []

    def reread(self, source: Source, base: Snapshot) -> tuple[Snapshot, list[Notice]]:
        return reread(Package.unzip(source.data), base)

    def write(self, snapshot: Snapshot, destination: Destination) -> tuple[bytes, list[Notice]]:
        if destination.tracked_from is not None:
            raise RedraftError("unsupported", "A deck has no tracked changes.", "Use `redraft diff` to list the edits.")
        return write_package(Deck(snapshot)).zip(), []

    def open(self, snapshot: Snapshot, context: Context) -> DeckSession:
        return DeckSession(DIALECT, snapshot, context)

    def is_derived(self, collection: str) -> bool:
        return False

    def settle(self, before: Snapshot, edited: Snapshot) -> Snapshot:
        return edited

    def diff(self, base: Snapshot, draft: Snapshot, recalculated_limit: int) -> Diff:
        changes = tree_diff.diff(DIALECT, base, draft)
        theme.add_values(changes, base, draft)
        return Diff(changes)

    def without(self, base: Snapshot, draft: Snapshot, change_ids: Collection[str]) -> Snapshot:
        return merging.without(base, draft, change_ids)

    def merge(
        self, base: Snapshot, trunk: Snapshot, draft: Snapshot, arbiter: Arbiter, reads: Sequence[Any] = ()
    ) -> Snapshot:
        return merging.merge(base, trunk, draft, arbiter, reads)

    def draw(self, snapshot: Snapshot, scope: Scope) -> list[Picture]:
        drawer = Drawer(snapshot)
        return [drawer.picture(slide) for slide in drawer.chosen(scope)]

    def lint(self, snapshot: Snapshot, scope: Scope) -> list[Finding]:
        return lint(snapshot, scope)

    def view(self, snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
        return view(snapshot, query)

    def anchor(self, snapshot: Snapshot, location: str | Place) -> Any:
        """A node's id."""
        return anchor(Deck(snapshot), location)

    def locate(self, snapshot: Snapshot, anchor: Any) -> tuple[str, Place] | None:
        deck = Deck(snapshot)
        return (location(deck, anchor), place(deck, anchor)) if anchor in deck else None


UNIT: UnitType = SlideUnit()
