"""Several actors edit one workbook with unique tokens, and update, merge, revert and skip in any order.

REDRAFT_HISTORIES sets how many histories run.
"""

import os
import re
from contextlib import suppress
from functools import cache
from itertools import combinations, count
from random import Random

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from redraft.core.errors import RedraftError
from redraft.units.sheet.formula.address import Area, parse_area
from redraft.units.sheet.unit import UNIT
from tests.support import sheets
from tests.support.sheets import merged

ACTORS = ("trunk", "first", "second")
RANDOM = st.integers(0, 2**32).map(Random)
DRAFT = st.sampled_from(ACTORS[1:])


@cache
def start():
    def build(book, sheet):
        for row in range(5):
            sheet.write_row(row, 0, [f"k{(row * 3 + column) * 7 % 15}" for column in range(3)])
            sheet.write_formula(row, 3, f"=LEN(A{row + 1})")
        book.add_worksheet("Other").write_formula("A1", "=COUNTA(Data!A1:C5)")

    return sheets.read(sheets.written_by_xlsxwriter(build))


def contents(snapshot):
    """Each sheet's name, formulas and constants."""
    found = []
    for sheet in sheets.workbook(snapshot).sheets():
        used = sheet.used_range()
        rows = zip(used.get_formulas(), used.get_values(), strict=True)
        cells = [[formula or value for formula, value in zip(*row, strict=True)] for row in rows]
        found.append((sheet.name, used.address, cells, sheet.merged_ranges(), sheet.notes()))
    return found


def tokens(snapshot):
    found = re.findall(r"\bk\d+\b", repr([contents(snapshot), sheets.workbook(snapshot).names()]))
    assert len(found) == len(set(found)), "a token was duplicated"
    return set(found)


def make_edit(book, draw, token):
    sheet, other = (draw.choice([book.sheet(1), draw.choice(book.sheets())]) for _ in range(2))
    row, column, line = draw.randint(1, 7), draw.randint(1, 4), draw.randint(1, 6)
    area = sheet.range(str(Area(row, column, row + draw.randint(0, 2), column + draw.randint(0, 1))))
    cell, target = sheet.cell(row, column), other.cell(draw.randint(1, 8), draw.randint(1, 5))

    def write_over(cells):
        cells.set_values([[token() for _ in range(cells.column_count)] for _ in range(cells.row_count)])

    edits = [
        *[lambda: cell.set_value(token())] * 4,
        lambda: write_over(area),
        lambda: cell.set_formula(f"=IF(COUNTA('{other.name}'!{target.address}),\"{token()}\")"),
        lambda: sheet.append_rows([[token(), token()] for _ in range(draw.randint(1, 2))]),
        area.clear,
        lambda: area.set_style(**draw.choice([{"bold": True}, {"fill": "red"}, {"fill": "blue"}])),
        lambda: sheet.insert_rows(line, draw.randint(1, 2)),
        lambda: sheet.insert_rows(line).resize(1, 1).set_value(token()),
        lambda: sheet.delete_rows(line, draw.randint(1, 2)),
        lambda: sheet.insert_columns(column).resize(1, 1).set_value(token()),
        lambda: sheet.delete_columns(column),
        *[lambda: sheet.range(draw.choice(["A1:D5", "A1:D7", "A2:B6"])).sort(draw.randint(1, 2), draw.random() < 0.5)]
        * 2,
        lambda: area.move_to(target),
        lambda: area.copy_to(target, "formats"),
        lambda: (area.clear(), area.merge()),
        area.unmerge,
        lambda: sheet.set_column_width(column, draw.choice([60, 90])),
        lambda: sheet.freeze_panes(draw.randint(0, 2)),
        lambda: book.define_name(draw.choice(["Rate", "Limit"]), f'="{token()}"'),
        lambda: book.add_sheet(draw.choice(["New", "Extra"])).cell(1, 1).set_value(token()),
        lambda: sheet.rename(draw.choice(["New", "Renamed"])),
        lambda: sheet.move_to(draw.randint(1, 2)),
        lambda: (write_over((copy := sheet.duplicate()).used_range()), copy.range("A:Z").remove_notes()),
        draw.choice([sheet.delete, sheet.set_hidden]),
        lambda: cell.set_note(token()),
        lambda: draw.choice([cell.set_link, area.set_link])("https://example.com/") if cell.get_value() else None,
        lambda: draw.choice([lambda: area.set_dropdown(["yes", "no"]), area.add_data_bars, area.remove_notes])(),
        lambda: sheet.add_chart("column", "C1:D4"),
        lambda: sheet.range(draw.choice(["A1:C5", "B3:C6"])).add_table(),
        lambda: [table.append_rows([[token()]]) for table in sheet.tables()],
    ]
    draw.choice(edits)()


class Histories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.heads = dict.fromkeys(ACTORS, start())
        self.bases = dict.fromkeys(ACTORS[1:], start())
        self.merges = []
        self.numbers = count(100)

    @rule(draw=RANDOM)
    def everybody_edits(self, draw):
        for actor in ACTORS:
            for _ in range(draw.randint(0, 3)):
                session = sheets.session_after(self.heads[actor], "")
                with suppress(RedraftError):
                    make_edit(session.facade, draw, lambda: f"k{next(self.numbers)}")
                    self.heads[actor] = session.snapshot()

    @rule(actor=DRAFT, take=st.sampled_from(["draft", "trunk"]))
    def update(self, actor, take):
        self.heads[actor] = checked_merge(self.bases[actor], self.heads["trunk"], self.heads[actor], take)
        self.bases[actor] = self.heads["trunk"]

    @rule(actor=DRAFT, take=st.sampled_from(["draft", "trunk"]))
    def merge(self, actor, take):
        before = self.heads["trunk"]
        after = checked_merge(self.bases[actor], before, self.heads[actor], take)
        self.heads["trunk"] = self.heads[actor] = self.bases[actor] = after
        self.merges.append((after, before))

    @precondition(lambda self: self.merges)
    @rule(take=st.sampled_from(["draft", "trunk"]))
    def revert(self, take):
        after, before = self.merges.pop()
        self.heads["trunk"] = checked_merge(after, self.heads["trunk"], before, take)

    @rule(actor=DRAFT, draw=RANDOM)
    def skip(self, actor, draw):
        base, draft = self.bases[actor], self.heads[actor]
        ids = [change.id for change in sheets.changes(base, draft)]
        assert len(ids) == len(set(ids))
        assert tokens(UNIT.without(base, draft, ids)) == tokens(base)
        assert_sound(UNIT.without(base, draft, [id for id in ids if draw.random() < 0.3]))

    def teardown(self):
        self.merge("first", "draft")
        self.merge("second", "trunk")
        assert_sound(self.heads["trunk"])


def checked_merge(base, trunk, draft, take):
    old, theirs, ours = map(tokens, (base, trunk, draft))
    (result, arbiter), (_, swapped) = merged(base, trunk, draft), merged(base, draft, trunk)
    assert merged(base, trunk, draft)[0].root == result.root, "a preview is not what merges"
    assert bool(arbiter.conflicts) == bool(swapped.conflicts), "only one direction has a conflict"
    assert contents(merged(base, base, draft)[0]) == contents(draft), "an unchanged side is not neutral"
    if not arbiter.conflicts:
        assert tokens(result) == (theirs & ours) | ((theirs | ours) - old)
        return result
    results = {side: merged(base, trunk, draft, side)[0] for side in ("trunk", "draft")}
    assert tokens(results["trunk"]) >= (theirs - old) | (theirs & ours)
    assert tokens(results["draft"]) >= (ours - old) | (theirs & ours)
    return results[take]


def assert_sound(snapshot):
    data = sheets.export(snapshot)
    assert sheets.defects(sheets.parts(data)) == []
    assert contents(sheets.read(data)) == contents(snapshot)
    names = [sheet.name.casefold() for sheet in sheets.workbook(snapshot).sheets()]
    assert len(names) == len(set(names))
    for sheet in sheets.workbook(snapshot).sheets():
        blocks = [parse_area(each) for each in (*sheet.merged_ranges(), *(t.range().address for t in sheet.tables()))]
        assert not any(left.overlap(right) for left, right in combinations(blocks, 2))
        assert all(table.range().get_values()[0] == table.columns() for table in sheet.tables())


TestHistories = Histories.TestCase
TestHistories.settings = settings(
    max_examples=int(os.environ.get("REDRAFT_HISTORIES", "25")),
    stateful_step_count=8,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
