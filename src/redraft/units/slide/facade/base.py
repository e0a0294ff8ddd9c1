"""What every proxy of a deck stands on."""

from typing import Any

from redraft.core.errors import RedraftError
from redraft.units.proxy import Proxy
from redraft.units.slide import objects, writing
from redraft.units.slide.deck import Deck
from redraft.units.slide.dialect import location
from redraft.units.slide.session import DeckSession
lazy from redraft.units.slide.facade import chart, picture, table
lazy from redraft.units.slide.facade.shape import Group, Shape


class DeckProxy(Proxy):
    def __init__(self, session: DeckSession) -> None:
        self._session = session

    @property
    def _deck(self) -> Deck:
        return self._session.tree

    def _shape(self, id: int) -> Shape:
        classes = {"chart": chart.Chart, "picture": picture.Picture, "table": table.Table, "group": Group}
        return classes.get(self._deck.kind(id), Shape)(self._session, id)

    def _replace(self, top: int, old: str, new: str) -> int:
        if old == "":
            raise RedraftError("invalid-argument", "The text to find is empty.", "Pass the words to replace.")
        count = writing.replace_text(self._deck, top, old, new)
        for shape in self._deck.walk(top):
            if self._deck.kind(shape) in ("chart", "object") and old in objects.inner_text(self._deck, shape):
                how = (
                    "Use its set_title or set_data." if self._deck.kind(shape) == "chart" else "Edit it in PowerPoint."
                )
                self._session.warn("not-replaced", shape, f"The text was not replaced inside {{}}. {how}")
        return count


class NodeProxy(DeckProxy):
    def __init__(self, session: DeckSession, id: int) -> None:
        super().__init__(session)
        self._node_id = id

    def __repr__(self) -> str:
        where = location(self._deck, self._node_id) if self._node_id in self._deck else "deleted"
        return f"<{type(self).__name__} {where}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NodeProxy) and other._node_id == self._node_id

    def __hash__(self) -> int:
        return self._node_id

    @property
    def _id(self) -> int:
        if self._node_id not in self._deck:
            raise RedraftError(
                "not-found", f"That {type(self).__name__.lower()} has been deleted.", "Look it up again."
            )
        return self._node_id

    @property
    def _props(self) -> dict[str, Any]:
        return self._deck.props(self._id)

    def _set(self, changes: dict[str, Any]) -> None:
        self._deck.set_props(self._id, changes)


def nth(ids: list[int], position: object, noun: str) -> int:
    if type(position) is not int or not 1 <= position <= len(ids):
        raise RedraftError(
            "not-found", f"There is no {noun} {position!r}.", f"They count from 1, and there are {len(ids)}."
        )
    return ids[position - 1]
