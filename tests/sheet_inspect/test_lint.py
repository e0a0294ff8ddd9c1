import pytest

from redraft.units.protocol import Scope
from tests.support.drawn import SHEET, built, edited, of_rows

SALES = [["item", "qty", "price", "total"], *([f"i{row}", row, 2, f"=B{row}*C{row}"] for row in range(2, 8))]
TOTAL = ["sum", "=SUM(B2:B7)", None, "=SUM(D2:D7)"]
LONG = "A sentence that is far too long for one cell"


def found(snapshot, **scope):
    return [(finding.rule, finding.location.removeprefix("Data!")) for finding in SHEET.lint(snapshot, Scope(**scope))]


@pytest.fixture(scope="module")
def sales():
    return of_rows([*SALES, TOTAL])


def test_a_sound_sheet_has_no_findings(sales):
    assert found(sales) == []


@pytest.mark.parametrize(
    ("cell", "value", "finding"),
    [
        ("D4", 8, ("constant-among-formulas", "D4")),
        ("D7", 14, ("constant-among-formulas", "D7")),
        ("C3", "2", ("number-as-text", "C3")),
        ("F2", "=B2*2", ("formula-as-text", "F2")),
        ("A3", LONG, ("text-clipped", "A3")),
    ],
)
def test_a_slip_is_found_by_both_whole_and_partial_lint(sales, cell, value, finding):
    draft = edited(sales, lambda sheet: sheet.range(cell).set_value(value))
    assert found(draft) == found(draft, changed_since=sales) == [finding]


def test_errors_down_a_column_make_one_finding():
    assert found(of_rows([["=1/0"], ["=1/0"], ["=1/0"], ["=NA()"]])) == [("formula-error", "A1:A3")]


def test_a_row_inserted_just_over_a_total_is_missed(sales):
    def insert(sheet):
        sheet.insert_rows(8, 1)
        sheet.range("B8").set_value(5)

    [finding] = SHEET.lint(edited(sales, insert), Scope(changed_since=sales))
    assert (finding.rule, finding.location, finding.evidence["missed"]) == ("total-misses-cells", "Data!B9", ["B8"])


def test_an_appended_row_is_missed_by_a_total_far_away():
    base = of_rows([["qty", None, "=SUM(A2:A30)"], *([row] for row in range(2, 31))])
    draft = edited(base, lambda sheet: sheet.append_rows([[4]]))
    assert found(draft, changed_since=base) == [("total-misses-cells", "C1")]


@pytest.mark.parametrize(
    "rows",
    [
        [[1, "=SUM($A$1:A1)"], [2, "=SUM($A$1:A2)"], [3, "=SUM($A$1:A3)"], [4, "=SUM($A$1:A4)"]],
        [[2026], [1], [2], ["=SUM(A2:A3)"]],
        [["x", "=SUM(A2:A3)", "=SUM(A4:A5)"], [1], [2], [3], [4]],
        [[5, 100], [1, "=B1+A2"], [2, "=B2+A3"], [3, "=B3+A4"]],
        [["00123", "=====", "= net"], [LONG]],
    ],
    ids=["running total", "year heading", "quarters", "opening balance", "codes and remarks"],
)
def test_usual_layouts_are_left_alone(rows):
    def build(book, sheet):
        for row, values in enumerate(rows):
            for column, value in enumerate(values):
                (sheet.write_string if value in ("=====", "= net") else sheet.write)(row, column, value)

    assert found(built(build)) == []


def test_hashes_go_when_the_column_is_autofitted():
    snapshot = built(lambda book, sheet: sheet.write("A1", 123456789, book.add_format({"num_format": "#,##0.00"})))
    assert found(snapshot) == [("number-shows-hashes", "A1")]
    assert found(edited(snapshot, lambda sheet: sheet.autofit_columns())) == []


def test_wrapped_text_is_clipped_only_by_a_chosen_height():
    def build(book, sheet):
        sheet.write_column("A1", [LONG, LONG], book.add_format({"text_wrap": True}))
        sheet.set_row(1, 20)

    assert found(built(build)) == [("text-clipped", "A2")]


def test_a_fault_keeps_its_key_when_it_moves():
    base = of_rows([["=1/0"]])
    moved = edited(base, lambda sheet: sheet.insert_rows(1, 2))
    [before], [after] = (SHEET.lint(each, Scope()) for each in (base, moved))
    assert (after.key, after.location, after.box[1] - before.box[1]) == (before.key, "Data!A3", 30)


def test_single_faults_are_found_deep_in_a_long_sheet():
    def build(book, sheet):
        day, share = (book.add_format({"num_format": code}) for code in ("m/d/yyyy", "0.000%"))
        sheet.set_column("C:C", 8.5)
        sheet.set_column("D:D", 6.5)
        for row in range(1, 701):
            sheet.write(f"A{row}", LONG if row == 100 else "pen")
            sheet.write(f"B{row}", "12" if row == 200 else 12)
            sheet.write(f"C{row}", 46381 if row == 300 else 46023, day)
            sheet.write(f"D{row}", 0.55 if row == 400 else 0.05, share)
            sheet.write(f"E{row}", 24 if row == 500 else f"=B{row}*2")

    assert set(found(built(build))) == {
        ("text-clipped", "A100"),
        ("number-as-text", "B200"),
        ("number-shows-hashes", "C300"),
        ("number-shows-hashes", "D400"),
        ("constant-among-formulas", "E500"),
    }


def test_a_column_of_clipped_text_says_where_measuring_stopped():
    [finding] = SHEET.lint(of_rows([[LONG, 1]] * 1200), Scope())
    assert "not measured past row 1,000" in finding.fix


def test_a_chart_that_hides_cells_or_another_chart(sales):
    def add(*places):
        return edited(sales, lambda sheet: [sheet.add_chart("column", "A1:B7", at) for at in places])

    assert found(add("F1", "F22")) == []
    assert found(add("F1", "G5"), changed_since=sales) == [("drawings-overlap", "G5")]
    assert found(add("C7"), changed_since=sales) == [("drawing-covers-cells", "C7")]
