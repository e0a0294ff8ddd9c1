"""Several actors at once, through the real services: previews hold, replicas converge, and no token is lost.

Each Unit type's own proof covers its Facade operations. This one covers what lies between a script and trunk.
"""

import os
import shutil
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from redraft.collab import files
from redraft.collab.policy import Policy
from redraft.collab.records import Actor
from redraft.core.changeset import apply_writes
from redraft.core.errors import RedraftError
from redraft.ooxml import archive
from redraft.runtime import jobs
from redraft.sdk import Client
from redraft.server.direct import DirectConnection
from redraft.server.table import ServerCall
from redraft.store import open_store
from redraft.units import SUFFIXES, unit_type
from redraft.units.protocol import Destination

HISTORIES = int(os.environ.get("REDRAFT_HISTORIES", "12"))

# Each writes a token. The first adds to the Unit; the second overwrites one contested field.
EDITS = {
    "sheet": (
        lambda book, token: book.sheets()[0].append_rows([[token]]),
        lambda book, token: book.sheets()[0].range("A1").set_value(token),
    ),
    "doc": (
        lambda document, token: document.append_paragraph(token),
        lambda document, token: document.paragraph(1).set_text(token),
    ),
    "slide": (
        lambda deck, token: deck.slide(2).add_text_box(token, left=10, top=10, width=90, height=20),
        lambda deck, token: deck.slide(1).shapes()[0].set_text(token),
    ),
}
actors = st.integers(0, 2)


def in_this_process(unit, job, *args):
    return job(unit_type(unit.type), *args)


@cache
def sample(kind):
    return jobs.build_sample(kind)


class Collaboration(RuleBasedStateMachine):
    """Actor 0 edits trunk, and the others a draft each. Every one holds a Runtime that may be out of date."""

    def __init__(self, type):
        super().__init__()
        self.folder, self.kind, self.suffix = Path(tempfile.mkdtemp()), unit_type(type), SUFFIXES[type][0]
        self.store = open_store(self.folder / "store.db")
        calls = [ServerCall(Actor(f"a{n}", "editor"), self.store, Policy(), in_this_process) for n in range(3)]
        self.clients = [Client(DirectConnection(call)) for call in calls]
        self.unit = files.create(calls[0], None, type, "unit", None, sample).unit.id
        self.targets, self.runtimes, self.added = [self.clients[0].trunk, None, None], [None] * 3, [[], [], []]
        self.runtimes[0] = self.targets[0].load(self.unit)
        self.start_draft(1)
        self.start_draft(2)
        self.edits, self.tokens = EDITS[type], (f"tok{number}x" for number in count())

    def start_draft(self, actor):
        self.targets[actor] = self.clients[actor].create_worktree(units=[self.unit])
        self.runtimes[actor] = self.targets[actor].load(self.unit)

    def settle_conflicts(self, worktree, take):
        for conflict in worktree.preview().units[0].conflicts:
            worktree.resolve(conflict.id, take)

    @rule(actor=actors, contested=st.booleans())
    def edit(self, actor, contested):
        runtime, token = self.runtimes[actor], next(self.tokens)
        self.edits[contested](runtime.facade, token)
        try:
            runtime.commit()
        except RedraftError as error:
            assert (error.code, contested) == ("conflict", True)
            runtime.rollback()
        self.added[actor] += [] if contested else [token]

    @rule(actor=actors)
    def pull(self, actor):
        self.runtimes[actor].pull()
        assert self.runtimes[actor].content.root == self.targets[actor].load(self.unit).content.root

    @rule(actor=st.integers(1, 2), take=st.sampled_from(["draft", "trunk"]))
    def update(self, actor, take):
        self.settle_conflicts(self.targets[actor], take)
        self.targets[actor].update()
        assert self.targets[actor].preview().units[0].conflicts == []

    @rule(actor=st.integers(1, 2), take=st.sampled_from(["draft", "trunk"]))
    def merge(self, actor, take):
        (worktree := self.targets[actor]).mark_ready()
        self.settle_conflicts(worktree, take)
        preview, before = worktree.preview(), self.targets[0].history(self.unit).revisions[0].revision
        worktree.merge(preview.preview)
        landed = self.targets[0].diff(self.unit, since=before).changes
        assert [(each.location, each.after) for each in landed] == [
            (each.location, each.after) for each in preview.units[0].landing
        ]
        self.added[0] += self.added[actor]
        self.added[actor] = []
        self.start_draft(actor)

    def teardown(self):
        try:
            self.merge(1, "draft")
            self.merge(2, "trunk")
            trunk = self.targets[0].load(self.unit)
            exported = b"".join(
                archive.unpack(self.kind.write(trunk.content, Destination(suffix=self.suffix))[0]).values()
            )
            assert [token for token in self.added[0] if exported.count(token.encode()) != 1] == []
            replica = sample(self.kind)
            for changeset in trunk.changesets(since=1):
                replica = self.kind.settle(replica, apply_writes(replica, changeset.writes, self.kind.is_derived))
            difference = self.kind.diff(replica, trunk.content, 10)
            assert (difference.changes, difference.recalculated) == ([], [])
        finally:
            self.store.close()
            shutil.rmtree(self.folder)


@pytest.mark.parametrize("type", SUFFIXES)
def test_any_history(type):
    run_state_machine_as_test(
        lambda: Collaboration(type), settings=settings(max_examples=HISTORIES, stateful_step_count=15)
    )
