"""Three-way merging of fields, and the conflicts that come of it."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from msgspec import Struct

from redraft.core.changes import Notice, Place
from redraft.core.ids import digest
from redraft.core.snapshot import Record, same

Take = Literal["draft", "trunk", "both", "value"]


class Resolution(Struct, omit_defaults=True):
    """A person's decision. With `take="value"`, `value` is what they typed."""

    take: Take
    value: Any = None


class Conflict(Struct, kw_only=True):
    """Something that both sides changed. `base`, `trunk` and `draft` are plain JSON values.

    `kind` is `"text"` where `both` keeps the words of both sides; live editing then takes that by itself.
    """

    id: str = ""
    kind: str
    location: str
    message: str
    base: Any
    trunk: Any
    draft: Any
    choices: tuple[Take, ...] = ("draft", "trunk")
    place: Place | None = None
    resolution: Resolution | None = None
    trunk_author: str = ""
    draft_author: str = ""


class Arbiter:
    """Collects what one merge has to tell, and answers its conflicts from the resolutions made so far."""

    def __init__(self, resolutions: Mapping[str, Resolution] | None = None, keep_all_text: bool = False) -> None:
        self._resolutions = resolutions or {}
        self._keep_all_text = keep_all_text
        self.conflicts: dict[str, Conflict] = {}
        self.warnings: list[Notice] = []
        self.agreed: list[str] = []

    def decide(self, key: object, conflict: Conflict) -> Resolution:
        """Notes a conflict and returns what to do: trunk's side stands in while nobody has decided.

        `key` names the field by stable ids. With the three values it makes the conflict's id,
        so a resolution lapses when one of them changes.
        """
        conflict.id = digest(key, conflict.base, conflict.trunk, conflict.draft)
        conflict.resolution = self._resolutions.get(conflict.id)
        if self._keep_all_text and conflict.kind == "text":
            conflict.resolution = Resolution("both")
        self.conflicts[conflict.id] = conflict
        return conflict.resolution or Resolution("trunk")

    def warn(self, notice: Notice) -> None:
        self.warnings.append(notice)

    def agree(self, location: str) -> None:
        """Lists a place where both sides made the same change."""
        self.agreed.append(location)

    def unresolved(self) -> list[Conflict]:
        return [conflict for conflict in self.conflicts.values() if conflict.resolution is None]


Clash = Callable[[tuple[Any, ...], Record, Record, Record], Record]


def merge_fields(base: Record, trunk: Record, draft: Record, clash: Clash, path: tuple[Any, ...] = ()) -> Record:
    """Merges nested dicts key by key, with None for absent. `clash(path, base, trunk, draft)` settles the rest."""
    if same(base, draft) or same(trunk, draft):
        return trunk
    if same(base, trunk):
        return draft
    if not (isinstance(trunk, dict) and isinstance(draft, dict) and isinstance(base, dict | None)):
        return clash(path, base, trunk, draft)
    base = base or {}
    merged = {
        key: merge_fields(base.get(key), trunk.get(key), draft.get(key), clash, (*path, key))
        for key in {**base, **trunk, **draft}
    }
    return {key: value for key, value in merged.items() if value is not None}
