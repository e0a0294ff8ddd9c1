"""A deck, open for Facade calls."""

from redraft.core.changes import Notice
from redraft.units.proxy import Proxy
from redraft.units.slide.deck import Deck
from redraft.units.slide.dialect import location, place
from redraft.units.tree.session import TreeSession
lazy from redraft.units.slide.facade.presentation import Presentation


class DeckSession(TreeSession):
    tree: Deck

    @property
    def facade(self) -> Proxy:
        return Presentation(self)

    def warn(self, code: str, id: int, message: str) -> None:
        """`message` has `{}` for the node's location."""
        notice = Notice(code, message.replace("{}", location(self.tree, id), 1), place(self.tree, id))
        if notice not in self.warnings:
            self.warnings.append(notice)
