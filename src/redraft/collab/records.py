"""What collaboration keeps in the store."""

from typing import Any, Literal

from msgspec import Struct, field

from redraft.core.changes import Notice
from redraft.core.merge import Resolution
from redraft.store.contract import Document
from redraft.units.protocol import Finding

Role = Literal["viewer", "agent", "editor", "owner"]
State = Literal["draft", "ready", "merged", "discarded"]
Result = Literal["merged", "created", "withdrawn", "unchanged"]

TRUNK = "trunk"


def id_of(document: Document | None) -> str | None:
    return document.id if document else None


def line_of(worktree_id: str | None, unit_id: str) -> str:
    return f"{worktree_id or TRUNK}/{unit_id}"


class Actor(Struct, frozen=True):
    """Who is calling."""

    name: str
    role: Role


class Unit(Document, kw_only=True):
    """With `access` set, only owners and those named reach the Unit, in no higher a role than it gives them."""

    kind = "unit"
    name: str
    type: str
    suffix: str
    on_trunk: bool
    access: dict[str, Role] | None = None

    @property
    def label(self) -> str:
        return self.name


class Member(Struct, kw_only=True):
    """A Unit's part in a Worktree. Its draft revisions count on from `first_revision`.

    `base_root` is what the draft is compared with. It is trunk's `base_revision`, unless the draft created the Unit.
    `returned` is when it was last added again after being removed.
    """

    intent: Literal["edit", "create", "withdraw"] = "edit"
    first_revision: int
    base_revision: int
    base_root: str
    removed: bool = False
    returned: float = 0
    resolutions: dict[str, Resolution] = {}
    kept_warnings: list[Notice] = []
    findings: list[Finding] = []
    change_count: int | None = None
    reviewed_revision: int | None = None
    result: Result | None = None
    merged_revision: int | None = None
    merge_key: str | None = None


class Worktree(Document, kw_only=True):
    """`summary` is the author's word at ready; `message` is that of `decided_by`, who last changed the state."""

    kind = "worktree"
    name: str
    author: str
    state: State = "draft"
    members: dict[str, Member] = field(default_factory=dict)
    summary: str = ""
    message: str = ""
    decided_by: str = ""
    reverts: str | None = None
    created: float
    updated: float

    @property
    def label(self) -> str:
        return self.name

    def present(self) -> dict[str, Member]:
        return {id: member for id, member in self.members.items() if not member.removed}

    def unmerged(self) -> dict[str, Member]:
        return {id: member for id, member in self.present().items() if member.result is None}


class Look(Document, kw_only=True):
    """The draft revision of each Unit that one person last saw in one Worktree. `time` is that of their first look."""

    kind = "look"
    revisions: dict[str, int] = field(default_factory=dict)
    time: float = 0


class PreviewedUnit(Struct, kw_only=True):
    """`digest` covers all that the reviewer approves; `root` is the merged result that they were shown."""

    digest: str
    skipped: list[str]
    root: str


class Preview(Document, kw_only=True):
    kind = "preview"
    worktree: str
    units: dict[str, PreviewedUnit]

    @property
    def label(self) -> str:
        return self.worktree


class Origin(Document, kw_only=True):
    """Content that somebody holds as a file, and so may come back through `import --update`.

    `file` is a digest of the machine and path, where those are known.
    """

    kind = "origin"
    unit: str
    worktree: str | None
    revision: int
    root: str
    time: float
    file: str | None = None

    @property
    def label(self) -> str:
        return self.unit


class Comment(Struct):
    author: str
    text: str
    time: float


class Thread(Document, kw_only=True):
    """`anchor` is the Unit type's own value, or None for the Unit as a whole. `location` is where it began."""

    kind = "thread"
    worktree: str | None
    unit: str
    anchor: Any
    location: str
    comments: list[Comment]
    resolved_by: str | None = None

    @property
    def label(self) -> str:
        return self.worktree or TRUNK
