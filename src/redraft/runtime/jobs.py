"""The Runtime as jobs for a worker. The server commits what they hand back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from redraft.collab import pipeline
from redraft.collab.targets import Edit
from redraft.core.changes import Notice
from redraft.core.errors import RedraftError
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.runtime import reference
from redraft.runtime.lookup import Entry
from redraft.runtime.runtime import Head, Mode, Runtime, Submission
from redraft.units.protocol import Context, UnitType
from redraft.units.proxy import Proxy


class Step(Struct, forbid_unknown_fields=True):
    """One Facade call, made on the result of the step before it."""

    method: str
    args: list[Any] = []
    kwargs: dict[str, Any] = {}


@dataclass
class _Held:
    """A backend of one fixed revision, which holds on to what is submitted."""

    kind: UnitType
    content: Snapshot
    reads: Sequence[Any] = ()

    def head(self) -> Head:
        return Head(0, self.content)

    def submit(self, submission: Submission) -> tuple[Head, list[Notice]]:
        self.content, self.reads = submission.content, submission.reads
        return Head(1, self.content), []


def execute(kind: UnitType, head: Snapshot, code: str, mode: Mode, seconds: float, context: Context) -> Edit:
    runtime = Runtime(backend := _Held(kind, head), context)
    evaluation = runtime.execute(code, mode, seconds)
    receipt = {"value": evaluation.value, "output": evaluation.output, "warnings": runtime.commit().warnings}
    return Edit(backend.content, backend.reads, receipt)


def apply_steps(kind: UnitType, base: Snapshot, head: Snapshot, chains: Sequence[Sequence[Step]], author: str) -> Edit:
    """Makes a person's edits on the revision that they were looking at, then carries them to the head."""
    runtime = Runtime(backend := _Held(kind, base), Context(author=author))
    for chain in chains:
        subject = runtime.facade
        for step in chain:
            subject = _take_step(subject, step)
    warnings = runtime.commit().warnings
    content, _ = pipeline.rebase(kind, pipeline.Sides(base, head, backend.content), keep_all_text=True)
    return Edit(content, (), {"warnings": warnings})


def _take_step(subject: object, step: Step) -> object:
    hint = "`redraft api show CLASS` lists its methods."
    if not isinstance(subject, Proxy) or not callable(reference.members_of(subject).get(step.method)):
        raise RedraftError("invalid-argument", f"{type(subject).__name__} has no method {step.method!r}.", hint)
    try:
        return getattr(subject, step.method)(*step.args, **step.kwargs)
    except (TypeError, ValueError) as error:
        raise RedraftError("invalid-argument", f"{step.method}: {error}.", hint) from error


def build_sample(kind: UnitType) -> Snapshot:
    return execute(kind, kind.create(Pages()), kind.sample.build, "write", 30, Context()).content


def edit_sample(kind: UnitType, head: Snapshot, author: str) -> Edit:
    edit = execute(kind, head, kind.sample.edit, "write", 30, Context(author=author))
    return Edit(edit.content, edit.reads, kind.sample.summary)


def sample_name(kind: UnitType) -> str:
    return kind.sample.name


def look_up(
    kind: UnitType, search: Callable[[Sequence[str], str | None], list[Entry]], words: Sequence[str], type: str | None
) -> list[Entry]:
    return search(words, type)
