"""The base of every Facade object.

Scripts see each public method and property, and `api find` and `api show` are made from their docstrings:

    def append_rows(self, rows: Sequence[Sequence[Value]]) -> "Range":
        '''Add rows under the last used one.

        More detail, if needed.

        Also: add a row, new record, extend

        >>> workbook.sheet("Budget").append_rows([["Legal", 900]]).address
        'A9:B9'
        '''

`Also:` lists other words for the task. Examples are doctests on a fresh copy of the type's sample Unit.
Arguments and results are plain data (numbers, text, bytes, dates, lists, dicts) or other proxies.
"""

from redraft.core.errors import RedraftError


class Proxy:
    """Holds a session and stable ids in private attributes, and no content, so it outlives edits and pulls."""

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise assignment_refused(name)
        super().__setattr__(name, value)


def assignment_refused(name: str) -> RedraftError:
    return RedraftError(
        "script-error",
        f"Assigning to .{name} would change nothing.",
        f"Call a method instead, such as .set_{name}(...); `redraft api find set {name}` lists them.",
    )
