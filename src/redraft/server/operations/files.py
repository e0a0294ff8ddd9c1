"""Units in and out."""

from pathlib import PureWindowsPath
from typing import Annotated, Literal

from msgspec import Meta, Struct

from redraft.collab import files, trunk, worktrees
from redraft.collab.records import Unit, id_of
from redraft.collab.targets import Target
from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.server.replies import UnitInfo, unit_info
from redraft.server.table import Key, Name, Number, OnTarget, OnUnit, OnWorktree, ServerCall, Text, operation
from redraft.units.protocol import Destination, Source

FilePlace = Annotated[Text, Meta(description="Where the caller keeps the file. It tells which export comes back.")]
DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]


class UnitList(Struct):
    units: list[UnitInfo]


@operation("viewer")
def list_units(call: ServerCall, request: OnTarget) -> UnitList:
    """List the Units on trunk, or in a Worktree."""
    if request.worktree is None:
        return UnitList([unit_info(call, None, unit) for unit in trunk.list_units(call)])
    worktree = worktrees.find(call, request.worktree)
    return UnitList([unit_info(call, worktree.id, call.load(Unit, id)) for id in worktree.present()])


class UnitReply(Struct):
    unit: UnitInfo
    warnings: list[Notice]


class CreateUnit(OnWorktree, kw_only=True):
    type: Name
    name: Name
    key: Key | None = None


@operation("agent")
def create_unit(call: ServerCall, request: CreateUnit) -> UnitReply:
    """Make a blank Unit in a draft. Trunk does not see it until the merge."""
    return _unit_reply(files.create(call, request.worktree, request.type, request.name, request.key), [])


class ImportFile(OnTarget, kw_only=True):
    """The Unit is named after the file, unless `name` is given."""

    file_name: Name
    data: bytes
    name: Name | None = None
    encoding: Name | None = None
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    key: Key | None = None


@operation("agent")
def import_file(call: ServerCall, request: ImportFile) -> UnitReply:
    """Make a new Unit from a file."""
    source = _source(request)
    return _unit_reply(*files.import_new(call, request.worktree, request.name or source.name, source, request.key))


class ImportUpdate(OnUnit, kw_only=True):
    """`base` is the revision that the file was exported from, where that cannot be told from its content."""

    file_name: Name
    data: bytes
    base: Number | None = None
    place: FilePlace = ""
    encoding: Name | None = None
    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    key: Key | None = None


class Updated(Struct):
    revision: int
    warnings: list[Notice]


@operation("agent")
def import_update(call: ServerCall, request: ImportUpdate) -> Updated:
    """Commit the edits made in an exported file as the Unit's next revision, keeping newer work."""
    source = _source(request)
    revision, warnings = files.import_update(
        call, request.worktree, request.unit, source, request.base, request.place, request.key
    )
    return Updated(revision.number, warnings)


class Export(OnUnit, kw_only=True):
    """`suffix` picks the format, such as `.csv`; `sheet` what a CSV holds. `tracked` marks a draft's changes."""

    suffix: str | None = None
    revision: Number | None = None
    sheet: Name | None = None
    tracked: bool = False
    place: FilePlace = ""


class Exported(Struct):
    data: bytes
    file_name: str
    revision: int
    warnings: list[Notice]


@operation("viewer")
def export(call: ServerCall, request: Export) -> Exported:
    """Write a revision of a Unit as a file."""
    target = request.target(call)
    suffix = target.unit.suffix if request.suffix is None else request.suffix.lower()
    destination = Destination(suffix=suffix, sheet=request.sheet)
    if request.tracked:
        if not target.worktree or not target.member:
            raise RedraftError("usage", "Only a draft has changes to track.", "Name a Worktree with --worktree.")
        destination.tracked_from, destination.author = call.snapshot(target.member.base_root), target.worktree.author
    data, revision, warnings = files.export(target, request.revision, destination, request.place)
    return Exported(data, target.unit.name.removesuffix(suffix) + suffix, revision.number, warnings)


def _source(request: ImportFile | ImportUpdate) -> Source:
    # A Windows path splits at both kinds of slash.
    path = PureWindowsPath(request.file_name)
    return Source(
        data=request.data,
        name=path.stem,
        suffix=path.suffix.lower(),
        encoding=request.encoding,
        date_order=request.date_order,
        decimal_mark=request.decimal_mark,
    )


def _unit_reply(target: Target, warnings: list[Notice]) -> UnitReply:
    return UnitReply(unit_info(target.call, id_of(target.worktree), target.unit), warnings)
