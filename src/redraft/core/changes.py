"""What a diff reports."""

from typing import Any

from msgspec import Struct

Place = dict[str, Any]
"""Where the Web app points: `{"sheet": name, "range": "B2:D9"}`, or `{"id": node id}` plus `"page"` where known."""


class Notice(Struct, omit_defaults=True):
    """A warning. `message` is a whole sentence for someone who has never used Git."""

    code: str
    message: str
    place: Place | None = None


class Change(Struct, omit_defaults=True):
    """One edit, or a block of like edits that reads as one line (`count` says how many).

    `id` is the same in every process and whatever else changed, so that a reviewer can skip it.
    `before` and `after` are plain JSON values. `place` points into the new state, `base_place` into the old.
    `words` is for text: (`"same"`, `"deleted"` or `"inserted"`, text) in reading order.
    For one cell, `shown` is how it displayed before and after, and `label` the headings of its row and column.
    """

    id: str
    kind: str
    location: str
    before: Any
    after: Any
    summary: str
    place: Place | None = None
    base_place: Place | None = None
    count: int = 1
    words: list[tuple[str, str]] | None = None
    shown: tuple[str, str] | None = None
    label: str | None = None


class Diff(Struct):
    """Edits, apart from what merely followed from them. `recalculated` may be cut short; its count is whole."""

    changes: list[Change]
    recalculated: list[Change] = []
    recalculated_count: int = 0
