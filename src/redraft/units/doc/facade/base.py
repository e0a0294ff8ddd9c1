"""What every document proxy has."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from redraft.core.errors import RedraftError
from redraft.core.richtext import checked_text
from redraft.core.tree import Tree
from redraft.units.arguments import invalid
from redraft.units.doc import places
from redraft.units.proxy import Proxy

if TYPE_CHECKING:
    from redraft.units.doc.session import DocumentSession


class Part(Proxy):
    def __init__(self, session: DocumentSession, id: int) -> None:
        self._session, self._node = session, id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and (type(self), self._node) == (type(other), other._node)

    def __hash__(self) -> int:
        return hash(self._node)

    def __repr__(self) -> str:
        return f"<{places.location(self._tree, self._node) if self._node in self._tree else 'deleted'}>"

    @property
    def _tree(self) -> Tree:
        return self._session.tree

    @property
    def _id(self) -> int:
        if self._node not in self._tree:
            raise RedraftError(
                "not-found", f"That {type(self).__name__.lower()} has been deleted.", "Look it up again."
            )
        return self._node

    def _block(self, other: object) -> int:
        if not isinstance(other, Part) or self._tree.kind(other._id) not in ("paragraph", "table"):
            raise invalid(f"Expected a paragraph or a table, not {other!r}.", "Pass one such as document.paragraph(3).")
        return other._id


def listed(name: str, values: object) -> Sequence[object]:
    if not isinstance(values, list | tuple):
        raise invalid(f"{name} must be a list, not {type(values).__name__}.", "Put it in square brackets.")
    return values


def cell_texts(rows: object) -> list[list[str]]:
    return [
        [checked_text("" if each is None else str(each)) for each in listed("A row", row)]
        for row in listed("rows", rows)
    ]
