"""The formats of whole rows or columns: size, hidden state, outline level and style."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from redraft.core.axis import Axis
from redraft.core.snapshot import Editor
from redraft.units.sheet.markup import is_true, whole

LineFormat = Mapping[str, Any]
"""size (points for a row, characters for a column), custom (the size was chosen, not fitted), hidden, style, level,
collapsed, and any other attribute under its own name. A property at its default is absent."""

ROW_ATTRIBUTES = {"size": "ht", "custom": "customHeight", "style": "s", "level": "outlineLevel"}
COLUMN_ATTRIBUTES = {"size": "width", "custom": "customWidth", "style": "style", "level": "outlineLevel"}
_NOT_FORMATS = {"r", "spans", "min", "max", "customFormat"}
_NUMBERS: dict[str, Callable[[str], Any]] = {"size": float, "style": whole, "level": whole}


def read_format(attributes: Mapping[str, str], names: Mapping[str, str]) -> LineFormat:
    renamed = {attribute: name for name, attribute in names.items()}
    found = {renamed.get(name, name): text for name, text in attributes.items() if name not in _NOT_FORMATS and text}
    if names is ROW_ATTRIBUTES and not is_true(attributes.get("customFormat")):
        found.pop("style", None)
    values = {name: _NUMBERS.get(name, is_true)(text) for name, text in sorted(found.items())}
    return {name: value for name, value in values.items() if value or name == "size"}


def format_attributes(format: LineFormat, names: Mapping[str, str]) -> dict[str, str]:
    """`style` must be a number of the exported file already."""
    attributes = {names.get(name, name): f"{value:.17g}" for name, value in format.items()}
    return attributes | ({"customFormat": "1"} if names is ROW_ATTRIBUTES and "style" in format else {})


class Lines:
    """The imported formats are runs of [first id, last id, format]; an edit overrides the format of one id."""

    def __init__(self, editor: Editor, collection: str) -> None:
        self._editor = editor
        self.collection = collection

    def get(self, id: int) -> LineFormat:
        return self.edits[id] if id in self.edits else self.imported(id) if self._runs else {}

    def imported(self, id: int) -> LineFormat:
        index = bisect_right(self._firsts, id) - 1
        return self._runs[index][2] if index >= 0 and id <= self._runs[index][1] else {}

    def put(self, id: int, format: LineFormat) -> None:
        format = {name: value for name, value in sorted(format.items()) if value or (name == "size" and value == 0)}
        if format == self.imported(id):
            self.edits.pop(id, None)
        else:
            self.edits[id] = format
        self._editor.put(self.collection, id, self.edits.get(id))

    def update(self, ids: Iterable[int], **changes: Any) -> None:
        for id in ids:
            self.put(id, {**self.get(id), **changes})

    def copy(self, source: Lines, axis: Axis, limit: int) -> None:
        for first, last, format in source.runs(axis):
            for id in axis.ids(first, min(last, limit)):
                self.put(id, format)

    def runs(self, axis: Axis) -> list[tuple[int, int, LineFormat]]:
        """(first position, last position, format) for all that have one, in order."""
        found = [(*span, format) for ids, format in self._stretches() for span in _spans(axis, ids) if format]
        joined: list[tuple[int, int, LineFormat]] = []
        for first, last, format in sorted(found, key=lambda run: run[0]):
            if joined and joined[-1][1] + 1 == first and joined[-1][2] == format:
                first = joined.pop()[0]
            joined.append((first, last, format))
        return joined

    @cached_property
    def edits(self) -> dict[int, LineFormat]:
        return dict(self._editor.snapshot().items(self.collection))

    def _stretches(self) -> Iterator[tuple[range, LineFormat]]:
        edited = sorted(self.edits)
        for first, last, format in self._runs:
            for id in edited[bisect_right(edited, first - 1) : bisect_right(edited, last)]:
                yield range(first, id), format
                first = id + 1
            yield range(first, last + 1), format
        for id in edited:
            yield range(id, id + 1), self.edits[id]

    @cached_property
    def _runs(self) -> list[tuple[int, int, LineFormat]]:
        return list(self._editor.get(f"imported/{self.collection}", "runs", []))

    @cached_property
    def _firsts(self) -> list[int]:
        return [run[0] for run in self._runs]


def _spans(axis: Axis, ids: range) -> list[tuple[int, int]]:
    if len(ids) != 1:
        return axis.spans_of(ids)
    return [(position, position)] if (position := axis.position(ids.start)) else []
