"""What the proxies of tables, charts, pictures and pivot tables stand on."""

from collections.abc import Mapping

from redraft.core.errors import RedraftError
from redraft.units.sheet.edits import guards
from redraft.units.sheet.facade.base import SheetBase
from redraft.units.sheet.features import Feature
from redraft.units.sheet.session import SheetSession


class ObjectBase(SheetBase):
    def __init__(self, session: SheetSession, feature: Feature) -> None:
        super().__init__(session, feature.owner.id)
        self._key = feature.kind, feature.id

    @property
    def _feature(self) -> Feature:
        return self._living(*self._key)

    def _living(self, kind: str, id: int) -> Feature:
        feature = self._sheet.stored_features(kind).get(id)
        if feature is None or feature.shown is None:
            raise RedraftError("not-found", f"That {type(self).__name__} has been deleted.", "Get or add another.")
        return feature


def pick[T](noun: str, wanted: int | str, names: Mapping[T, tuple[str | None, ...]]) -> T:
    """One of several objects, by its position or by any of its names."""
    if names and not isinstance(wanted, str):
        return list(names)[guards.whole_number(wanted, f"The {noun}", 1, len(names)) - 1]
    for each, own in names.items():
        if str(wanted).casefold() in (name.casefold() for name in own if name):
            return each
    hint = f"There are: {', '.join(repr(own[0]) for own in names.values())}." if names else "There is none at all."
    raise RedraftError("not-found", f"There is no {noun} {wanted!r}.", hint)
