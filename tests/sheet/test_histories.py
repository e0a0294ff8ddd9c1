"""Several actors edit one workbook with unique tokens, and update, merge, revert and skip in any order.

REDRAFT_HISTORIES sets how many histories run.
"""

import os
import re
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations, count
from random import Random

from hypothesis import HealthCheck, Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from redraft.core.changeset import apply_writes, encode_writes
from redraft.core.errors import RedraftError
from redraft.core.merge import Arbiter, Resolution
from redraft.core.pages import Pages
from redraft.core.snapshot import Snapshot
from redraft.ooxml.package import Package
from redraft.units.protocol import Context
from redraft.units.sheet import hooks
from redraft.units.sheet.book import Book
from redraft.units.sheet.markup import dump
from redraft.units.sheet.merge.sides import with_shared_sheets
from redraft.units.sheet.read import read_package
from redraft.units.sheet.table_columns import column_names, data_rows
from redraft.units.sheet.unit import UNIT
from tests.support import sheets
from tests.support.workbook_edits import random_script, run_script

ACTORS = ("trunk", "first", "second")
SEED = st.integers(0, 2**32)
DRAFT = st.sampled_from(ACTORS[1:])
TAKE = st.sampled_from(["draft", "trunk", "both"])


@cache
def imported():
    def build(book, sheet):
        for row in range(5):
            sheet.write_row(row, 0, [f"k{(row * 3 + column) * 7 % 15}z" for column in range(3)])
            sheet.write_formula(row, 3, f"=LEN(A{row + 1})")
        book.add_worksheet("Other").write_formula("A1", "=COUNTA(Data!A1:C5)")
        facts = book.add_worksheet("Facts")
        for row, values in enumerate([["kind", "size"], ["a", 1], ["b", 2]]):
            facts.write_row(row, 0, values)
        book.define_name("Rate", '="m99z"')

    return sheets.read(sheets.written_by_xlsxwriter(build))


def start():
    """With pages of its own, so that a long run does not keep every history's."""
    (pages := Pages()).unsaved.update(imported().pages.unsaved)
    return Snapshot(pages, imported().root)


@lru_cache(maxsize=64)
def contents(snapshot):
    """The formula or constant of each cell, by address, and the words in objects."""
    book, cells, words = Book(snapshot), [], []
    for owner in (book, *book.sheets()):
        features = (feature for kind in owner.feature_kinds() for feature in owner.features(kind))
        framed = {link.target for frame in owner.features("anchor") for link in frame.links.values()}
        features = (feature for feature in features if feature.kind != "chart" or feature.part in framed)
        words += [word for each in features for word in set(re.findall(r"m\d+z", dump(each.shown).decode()))]
    for sheet in book.sheets():
        filled = sheet.stored_array_results(dynamic_only=False)
        for row, column, cell in sheet.cells(results=False):
            ids = sheet.rows.id_at(row), sheet.columns.id_at(column)
            if not cell.is_blank and ids not in filled:
                cells.append((sheet.name, row, column, sheet.formula_text(cell, *ids) or cell.value))
    return [sheet.name for sheet in book.sheets()], cells, sorted(words)


def tokens(snapshot):
    _, cells, words = contents(snapshot)
    found = [*words, *(token for *_, held in cells for token in re.findall(r"(?<!\[)k\d+z", str(held)))]
    assert len(found) == len(set(found)), "a token was duplicated"
    return set(found)


class Histories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.heads = dict.fromkeys(ACTORS, start())
        self.bases = dict.fromkeys(ACTORS[1:], self.heads["trunk"])
        self.merges = []
        self.numbers = count(100)

    @initialize(seed=SEED)
    def prepare(self, seed):
        """Objects that all three start from, and then edits to each."""
        draw = Random(seed)
        self.edit("trunk", [random_script(draw) for _ in range(draw.randint(0, 3))])
        self.heads = dict.fromkeys(ACTORS, self.heads["trunk"])
        self.bases = dict.fromkeys(ACTORS[1:], self.heads["trunk"])
        self.everybody_edits(seed + 1)

    @rule(seed=SEED)
    def everybody_edits(self, seed):
        draw = Random(seed)
        for actor in ACTORS:
            self.edit(actor, [random_script(draw) for _ in range(draw.randint(1, 2))])

    @rule(actor=DRAFT, take=TAKE)
    def update(self, actor, take):
        self.heads[actor] = checked_merge(self.bases[actor], self.heads["trunk"], self.heads[actor], take)
        self.bases[actor] = self.heads["trunk"]

    @rule(actor=DRAFT, take=TAKE)
    def merge(self, actor, take):
        before = self.heads["trunk"]
        after = checked_merge(self.bases[actor], before, self.heads[actor], take)
        self.heads["trunk"] = self.heads[actor] = self.bases[actor] = after
        self.merges.append((after, before))

    @precondition(lambda self: self.merges)
    @rule(take=TAKE)
    def revert(self, take):
        after, before = self.merges.pop()
        self.heads["trunk"] = checked_merge(after, self.heads["trunk"], before, take)

    @rule(actor=DRAFT, seed=SEED)
    def skip(self, actor, seed):
        base, draft, draw = self.bases[actor], self.heads[actor], Random(seed)
        ids = [change.id for change in UNIT.diff(base, draft, 0).changes]
        assert len(ids) == len(set(ids))
        assert tokens(UNIT.without(base, draft, ids)) == tokens(base)
        self.heads[actor] = UNIT.without(base, draft, [id for id in ids if draw.random() < 0.3])

    def teardown(self):
        self.merge("first", "draft")
        self.merge("second", "trunk")
        assert_replica_converges(start(), self.heads["trunk"])
        assert_sound(self.heads["trunk"])

    def edit(self, actor, scripts):
        for script in scripts:
            session = UNIT.open(self.heads[actor], Context(author=actor))
            with suppress(RedraftError):
                run_script(session.facade, script, self.numbers)
                self.heads[actor] = session.snapshot()
                note(f"{actor}: {script}")


def checked_merge(base, trunk, draft, take):
    old, theirs, ours = map(tokens, (with_shared_sheets(base, trunk, draft), trunk, draft))
    preview = UNIT.merge(base, trunk, draft, arbiter := Arbiter())
    UNIT.merge(base, draft, trunk, swapped := Arbiter())
    assert bool(arbiter.conflicts) == bool(swapped.conflicts), "only one direction has a conflict"
    assert contents(UNIT.merge(base, base, draft, Arbiter())) == contents(draft), "an unchanged side is not neutral"
    assert UNIT.merge(base, trunk, base, Arbiter()).root == trunk.root, "an unchanged side is not neutral"
    resolutions = {}
    while waiting := arbiter.unresolved():
        resolutions |= {each.id: Resolution(take if take in each.choices else "draft") for each in waiting}
        preview = UNIT.merge(base, trunk, draft, arbiter := Arbiter(resolutions))
    assert UNIT.merge(base, trunk, draft, Arbiter(resolutions)).root == preview.root, "a preview is not what merges"
    if resolutions:
        assert tokens(preview) >= ((theirs if take == "trunk" else ours) - old) | (theirs & ours)
    else:
        assert tokens(preview) == (theirs & ours) | ((theirs | ours) - old)
    return preview


def assert_replica_converges(replica, snapshot):
    """One that is sent the inputs of a whole history calculates the same results."""
    writes = encode_writes(replica, snapshot, UNIT.is_derived)
    replica = UNIT.settle(replica, apply_writes(replica, writes, UNIT.is_derived))
    ours, theirs = (
        [[(*at, cell.value) for *at, cell in sheet.cells() if not cell.is_blank] for sheet in Book(each).sheets()]
        for each in (replica, snapshot)
    )
    assert ours == theirs


def assert_sound(snapshot):
    data, book = sheets.export(snapshot), Book(snapshot)
    assert sheets.defects(sheets.parts(data)) == []
    assert contents(read_package(Package.unzip(data), Pages())) == contents(hooks.for_export(snapshot))
    assert len({sheet.name.casefold() for sheet in book.sheets()}) == len(book.sheets())
    for sheet in book.sheets():
        objects = [each.areas()[0] for kind in ("table", "pivotTable") for each in sheet.features(kind)]
        blocks = [*sheet.merged_areas(), *objects, *(area for area in sheet.array_areas() if area.size > 1)]
        assert not any(left.overlap(right) for left, right in combinations(blocks, 2))
        for table in sheet.features("table"):
            header = table.areas()[0]._replace(bottom=table.areas()[0].top)
            assert (sheet.values(header), data_rows(table).height > 0) == ([column_names(table.shown)], True)


TestHistories = Histories.TestCase
TestHistories.settings = settings(
    max_examples=int(os.environ.get("REDRAFT_HISTORIES", "60")),
    stateful_step_count=5,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
