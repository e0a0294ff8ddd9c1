"""A state machine in which several people edit one Unit and merge. Every edit writes tokens that occur nowhere else.

It holds for any Unit type: give `run_histories` a `Subject`. REDRAFT_HISTORIES says how many histories to run.
"""

import os
import random
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from redraft.core.changeset import apply_writes, encode_writes
from redraft.core.merge import Arbiter, Resolution
from redraft.core.snapshot import Snapshot
from redraft.units.protocol import Context, Destination, UnitType
from tests.support.pictures import small_png

_TOKEN = re.compile(r"tk\d+z")
_CONTEXT = Context(author="someone", attachments={"logo.png": small_png()})
_SEEDS = st.integers(0, 1 << 30)
_DRAFTS = st.integers(0, 1)


@dataclass
class Subject:
    """`edit(facade, random, token)` makes one edit; each `token()` is a new word. `text(snapshot)` is all content.

    `text_of_file(data)` checks that an export is sound, and returns its text as an independent reader sees it.
    """

    kind: UnitType
    suffix: str
    start: Callable[[], Snapshot]
    edit: Callable
    text: Callable[[Snapshot], str]
    text_of_file: Callable[[bytes], str]


def run_histories(subject, usual=25, shrink=True):
    options = settings(
        max_examples=int(os.environ.get("REDRAFT_HISTORIES", usual)),
        stateful_step_count=12,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(seed(5)(lambda: _Team(subject)), settings=options)


class _Team(RuleBasedStateMachine):
    def __init__(self, subject):
        super().__init__()
        self.subject, self.kind = subject, subject.kind
        self.trunk = subject.start()
        self.drafts = [(self.trunk, self.trunk)] * 2
        self.merges = []
        self.numbers = count(1000)

    def teardown(self):
        data, _ = self.kind.write(self.trunk, Destination(suffix=self.subject.suffix))
        assert set(_TOKEN.findall(self.subject.text_of_file(data))) == set(self.tokens(self.trunk))

    @rule(seed=_SEEDS)
    def edit_trunk(self, seed):
        self.trunk = self.edited(self.trunk, random.Random(seed))

    @rule(which=_DRAFTS, seed=_SEEDS)
    def edit_draft(self, which, seed):
        base, head = self.drafts[which]
        self.drafts[which] = base, self.edited(head, random.Random(seed))

    @rule(which=_DRAFTS, seed=_SEEDS)
    def edit_both_and_merge(self, which, seed):
        self.edit_draft(which, seed)
        self.edit_trunk(seed + 1)
        before = self.trunk
        self.trunk = self.merged(self.drafts[which][0], before, self.drafts[which][1], random.Random(seed))
        self.merges.append((before, self.trunk))
        self.drafts[which] = self.trunk, self.trunk

    @rule(which=_DRAFTS, seed=_SEEDS)
    def update(self, which, seed):
        base, head = self.drafts[which]
        self.drafts[which] = self.trunk, self.merged(base, self.trunk, head, random.Random(seed))

    @rule(which=_DRAFTS, seed=_SEEDS)
    def skip_changes(self, which, seed):
        base, head = self.drafts[which]
        ids = [change.id for change in self.kind.diff(base, head, 0).changes]
        assert len(set(ids)) == len(ids)
        assert self.tokens(self.kind.without(base, head, ids)) == self.tokens(base)
        rest = self.kind.without(base, head, random.Random(seed).sample(ids, len(ids) // 2))
        assert set(self.tokens(base) & self.tokens(head)) <= set(self.tokens(rest))
        self.drafts[which] = base, rest

    @precondition(lambda self: self.merges)
    @rule(seed=_SEEDS)
    def revert(self, seed):
        chance = random.Random(seed)
        before, after = self.merges.pop(chance.randrange(len(self.merges)))
        self.trunk = self.merged(after, self.trunk, before, chance)

    def tokens(self, snapshot):
        return Counter(_TOKEN.findall(self.subject.text(snapshot)))

    def edited(self, snapshot, chance):
        session = self.kind.open(snapshot, _CONTEXT)
        for _ in range(chance.randint(1, 3)):
            self.subject.edit(session.facade, chance, lambda: f"tk{next(self.numbers)}z")
        result = session.snapshot()
        # A replica that is sent the changeset arrives at the same content.
        writes = encode_writes(snapshot, result, self.kind.is_derived)
        replica = self.kind.settle(snapshot, apply_writes(snapshot, writes, self.kind.is_derived))
        assert not self.kind.diff(result, replica, 0).changes
        return result

    def merged(self, base, trunk, draft, chance):
        merge = self.kind.merge
        for changed in (trunk, draft):
            for sides in ((base, changed), (changed, base)):
                neutral = merge(base, *sides, quiet := Arbiter())
                assert not quiet.conflicts
                assert self.subject.text(neutral) == self.subject.text(changed)
        preview = merge(base, trunk, draft, arbiter := Arbiter())
        merge(base, draft, trunk, mirrored := Arbiter())
        assert bool(arbiter.conflicts) == bool(mirrored.conflicts)
        resolutions = {}
        while waiting := arbiter.unresolved():
            for conflict in waiting:
                resolutions[conflict.id] = Resolution(chance.choice([c for c in conflict.choices if c != "value"]))
            preview = merge(base, trunk, draft, arbiter := Arbiter(resolutions))
        assert merge(base, trunk, draft, Arbiter(resolutions)).root == preview.root
        self.account_for_tokens(base, trunk, draft, preview, arbiter)
        return preview

    def account_for_tokens(self, base, trunk, draft, result, arbiter):
        old, theirs, ours, merged = (set(self.tokens(each)) for each in (base, trunk, draft, result))
        expected = (theirs | ours) - (old - theirs) - (old - ours)
        shown = repr([(each.base, each.trunk, each.draft) for each in arbiter.conflicts.values()])
        shown += repr(arbiter.warnings)
        unexplained = (expected ^ merged) - set(_TOKEN.findall(shown))
        assert not unexplained, f"lost {unexplained - merged}, revived {unexplained & merged}"
