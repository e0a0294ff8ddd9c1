"""Jobs for `Call.compute`. Each runs in a worker, and takes the Unit's type first."""

import inspect as signatures
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from redraft.core.changes import Diff, Notice, Place
from redraft.core.changeset import encode_writes
from redraft.core.errors import RedraftError
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.units.protocol import Destination, Finding, Scope, Source, UnitType
lazy from redraft.ooxml.xml import damaged


def create(kind: UnitType) -> Snapshot:
    return kind.create(Pages())


def read(kind: UnitType, source: Source) -> tuple[Snapshot, list[Notice]]:
    with _blaming_the_file():
        return kind.read(source, Pages())


def reread(kind: UnitType, source: Source, base: Snapshot) -> tuple[Snapshot, list[Notice]]:
    with _blaming_the_file():
        return kind.reread(source, base)


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    """Readers take a file's numbers and references as the format defines them, and fail on those that are not."""
    try:
        yield
    except (ValueError, LookupError, OverflowError) as error:
        raise damaged(f"it holds a value that its format does not allow ({str(error)[:100]})") from error


def write(kind: UnitType, snapshot: Snapshot, destination: Destination) -> tuple[bytes, list[Notice]]:
    return kind.write(snapshot, destination)


def inspect(kind: UnitType, snapshot: Snapshot, subject: str | None, words: Sequence[str]) -> dict[str, Any]:
    subject = subject or kind.noun
    if subject not in kind.inspectors:
        hint = f"Inspect one of: {', '.join(kind.inspectors)}."
        raise RedraftError("usage", f"A {kind.noun} has no {subject!r} to inspect.", hint)
    signature = signatures.signature(inspector := kind.inspectors[subject])
    try:
        signature.bind(snapshot, *words)
    except TypeError:
        wanted = " ".join(name.upper() for name in list(signature.parameters)[1:])
        raise RedraftError("usage", f"Wrong words for {subject}.", f"Write `inspect {subject} {wanted}`.") from None
    return inspector(snapshot, *words)


def diff(kind: UnitType, base: Snapshot, draft: Snapshot, recalculated_limit: int) -> Diff:
    return Diff([]) if base.root == draft.root else kind.diff(base, draft, recalculated_limit)


def lint(kind: UnitType, snapshot: Snapshot, scope: Scope, base: Snapshot | None) -> list[Finding]:
    """With a `base`, each finding says whether it is new since then, and the new ones come first."""
    findings = kind.lint(snapshot, scope)
    if base is None or not findings:
        return findings
    new = {each.key: each for each in introduced(kind, base, snapshot) if not scope.pages or each.page in scope.pages}
    return [*new.values(), *(replace(each, introduced=False) for each in findings if each.key not in new)]


def introduced(kind: UnitType, base: Snapshot, draft: Snapshot) -> list[Finding]:
    """The findings that `base` does not have. Only what differs is looked at."""
    if base.root == draft.root or not (findings := kind.lint(draft, Scope(changed_since=base))):
        return []
    known = {finding.key for finding in kind.lint(base, Scope(changed_since=draft))}
    return [replace(finding, introduced=True) for finding in findings if finding.key not in known]


def count_changes(kind: UnitType, base: Snapshot, draft: Snapshot) -> int:
    return sum(change.count for change in diff(kind, base, draft, 0).changes)


def view(kind: UnitType, snapshot: Snapshot, query: Mapping[str, Any]) -> dict[str, Any]:
    return kind.view(snapshot, query)


def anchor(kind: UnitType, snapshot: Snapshot, at: str | Place) -> tuple[Any, str]:
    """The anchor, and its location in words."""
    made = kind.anchor(snapshot, at)
    found = kind.locate(snapshot, made)
    return made, found[0] if found else ""


def locate(kind: UnitType, snapshot: Snapshot, anchors: Sequence[Any]) -> list[tuple[str, Place] | None]:
    return [None if each is None else kind.locate(snapshot, each) for each in anchors]


def writes_between(kind: UnitType, states: Sequence[Snapshot]) -> list[bytes]:
    return [encode_writes(before, after, kind.is_derived) for before, after in pairwise(states)]
