"""The file that a deck came from: its parts by content hash, and what its design offers to slides."""

from msgspec import Struct

ORIGIN = "origin"
"""The collection with the one `Origin` record."""
BLOBS = "blobs"
"""Content hash -> bytes, for the file's parts and for pictures and charts made since. Nothing leaves it."""
LINKS = "links"
"""Token -> `links.Link`. Nothing leaves it either."""

Emu = tuple[int, int, int, int]
"""Left, top, width and height in English Metric Units."""

FOOTERS = ("dt", "ftr", "sldNum", "hdr")
TITLES = ("title", "ctrTitle")


class Slot(Struct, array_like=True):
    """A placeholder that a layout offers. `mark` is its `p:ph` element."""

    type: str
    index: int
    name: str
    mark: str
    box: Emu | None


class Layout(Struct, array_like=True):
    """`name` is unique in the deck. `inherited` are the master's placeholders. `numbered` shows a page number."""

    name: str
    part: str
    slots: list[Slot]
    inherited: list[Slot]
    numbered: bool

    def slot(self, type: str, index: int) -> Slot | None:
        """The one that a slide's placeholder takes its place and look from."""
        alike = [slot for slot in self.slots if family(slot.type) == family(type)]
        by_index = (slot for slot in (*alike, *self.slots) if slot.index == index and (index or slot in alike))
        return next(by_index, None) or next(iter(alike), None) or master_slot(self.inherited, type)


class Original(Struct, array_like=True):
    """A slide as it came in. While its digests hold, export copies its parts."""

    number: int
    part: str
    digest: str
    notes_digest: str


class Origin(Struct, array_like=True):
    """`parts` maps a name to its content hash and type. `design` is its `design_digest`."""

    parts: dict[str, tuple[str, str]]
    slides: list[Original]
    layouts: list[Layout]
    width: int
    height: int
    strict: bool
    design: str

    def layout(self, name: str | None) -> Layout | None:
        return next((layout for layout in self.layouts if layout.name == name), next(iter(self.layouts), None))


def family(type: str) -> str:
    """The master's placeholder type that stands behind a type."""
    return "title" if type in TITLES else type if type in FOOTERS else "body"


def master_slot(slots: list[Slot], type: str) -> Slot | None:
    return next((slot for slot in slots if slot.type == family(type)), None)
