"""What a Unit type provides. Every function is pure: snapshots in, snapshots or plain values out.

A snapshot is *settled* when its derived collections (formula results, indexes) agree with its inputs.
Everything given to a Unit type is settled, and so is everything that it returns, unless said otherwise.
Bad input raises RedraftError.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, Literal, Protocol

from msgspec import Struct

from redraft.core.changes import Diff, Notice, Place
from redraft.core.merge import Arbiter
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.render.picture import Picture
from redraft.units.proxy import Proxy


class Source(Struct, kw_only=True):
    """A file to read. `name` has no extension; `suffix` is in lower case, with its dot."""

    data: bytes
    name: str
    suffix: str
    encoding: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None


class Destination(Struct, kw_only=True):
    """A file to write. `sheet` picks what a one-table format holds. Edits since `tracked_from` are marked."""

    suffix: str
    sheet: str | None = None
    tracked_from: Snapshot | None = None
    author: str = ""


class Scope(Struct, kw_only=True):
    """The part to draw or lint. `pages` count from 1, and a workbook's pages are its sheets. None means the default.

    With `changed_since`, lint may pass over whatever is the same in that snapshot, so that its cost follows the change.
    """

    range: str | None = None
    pages: Sequence[int] | None = None
    changed_since: Snapshot | None = None


class Finding(Struct, kw_only=True):
    """A lint finding. `key` is made of the rule and stable ids, so the same fault has the same key in the base.

    `box` is (left, top, width, height) in the points of that page's default picture.
    """

    key: str
    rule: str
    message: str
    location: str
    page: int
    evidence: dict[str, Any]
    fix: str
    place: Place | None = None
    box: tuple[float, float, float, float] | None = None
    introduced: bool | None = None


class Context(Struct, kw_only=True):
    """What a script gets from outside: who runs it, and the files given with `--attach`, by name."""

    author: str = ""
    attachments: Mapping[str, bytes] = {}


class Sample(Struct, kw_only=True):
    """For `redraft demo` and docstring examples: `build` is a script for a blank Unit, `edit` an agent's change."""

    name: str
    build: str
    edit: str
    summary: str


class Session(Protocol):
    """One Unit, open for Facade calls."""

    @property
    def facade(self) -> Proxy: ...

    @property
    def warnings(self) -> list[Notice]: ...

    def snapshot(self) -> Snapshot:
        """The content with every edit so far; the very same root if nothing changed."""

    def reads(self) -> list[Any]:
        """What the calls so far have read, by stable id, as compact JSON values. `UnitType.merge` gets them back."""

    def load(self, snapshot: Snapshot) -> None:
        """Goes on from other content, as after a pull. Proxies keep working; reads and warnings start afresh."""


class UnitType(Protocol):
    noun: str
    """What scripts call the Facade, and the subject of the overview: `workbook`."""

    facade_classes: Sequence[type[Proxy]]
    sample: Sample

    inspectors: Mapping[str, Callable[..., dict[str, Any]]]
    """Subject -> function(snapshot, *words) giving JSON values. `inspect range A1:B2` passes one word."""

    def create(self, pages: Pages) -> Snapshot:
        """A blank Unit."""

    def read(self, source: Source, pages: Pages) -> tuple[Snapshot, list[Notice]]: ...

    def reread(self, source: Source, base: Snapshot) -> tuple[Snapshot, list[Notice]]:
        """Reads a file that was exported from `base` and edited elsewhere, keeping the ids of all that it still has."""

    def write(self, snapshot: Snapshot, destination: Destination) -> tuple[bytes, list[Notice]]: ...

    def open(self, snapshot: Snapshot, context: Context) -> Session: ...

    def is_derived(self, collection: str) -> bool:
        """Derived collections are left out of changesets, and never merged."""

    def settle(self, before: Snapshot, edited: Snapshot) -> Snapshot:
        """Brings derived collections up to date. `edited` is not settled: it is `before` with other inputs."""

    def diff(self, base: Snapshot, draft: Snapshot, recalculated_limit: int) -> Diff: ...

    def without(self, base: Snapshot, draft: Snapshot, change_ids: Collection[str]) -> Snapshot:
        """`draft` as if those changes of `diff(base, draft)`, and those that depend on them, had not been made."""

    def merge(
        self, base: Snapshot, trunk: Snapshot, draft: Snapshot, arbiter: Arbiter, reads: Sequence[Any] = ()
    ) -> Snapshot:
        """Applies to `trunk` what changed from `base` to `draft`. `reads` are those of the draft's scripts.

        It also serves pull, update, undo and revert. For the last two `draft` is older than `base`.
        """

    def draw(self, snapshot: Snapshot, scope: Scope) -> list[Picture]: ...

    def lint(self, snapshot: Snapshot, scope: Scope) -> list[Finding]: ...

    def view(self, snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
        """What the Web app shows, as JSON values. An empty query gives the outline; others give one piece."""

    def anchor(self, snapshot: Snapshot, location: str | Place) -> Any:
        """A JSON value of stable ids for a comment's place, given as a diff's `location` or `place`."""

    def locate(self, snapshot: Snapshot, anchor: Any) -> tuple[str, Place] | None:
        """Where an anchor is now, or None if its target is gone."""
