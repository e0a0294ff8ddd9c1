"""A result is Excel's, or says that it is in doubt."""

import pytest

from redraft.units.sheet.unit import UNIT
from tests.support.sheets import edit, export, parts, read, written_by_xlsxwriter


@pytest.fixture(scope="module")
def stored():
    """B1's stored result is stale, C1's is right, and D1 calls a macro."""

    def build(book, sheet):
        book.calc_on_load = False
        sheet.write("A1", 2)
        for cell, formula, result in (("B1", "=A1*2", 5), ("C1", "=A1*3", 6), ("D1", "=MyMacro(A1)", 9)):
            sheet.write_formula(cell, formula, None, result)

    return read(written_by_xlsxwriter(build))


def inspected(snapshot, address):
    return UNIT.inspectors["range"](snapshot, address)


def test_results_that_no_edit_reaches_keep_the_stored_value(stored):
    assert inspected(edit(stored, "s.range('F1').set_value(1)"), "A1:D1")["values"] == [[2, 5, 6, 9]]


def test_a_result_that_cannot_be_repeated_or_calculated_says_so_and_is_left_to_excel(stored):
    edited = edit(stored, "s.range('A1').set_value(10)")
    found = inspected(edited, "A1:D1")
    assert found["values"] == [[10, 20, 30, 9]]
    assert found["status"] == {"B1": "unverified", "D1": "not-recalculated"}
    assert b"fullCalcOnLoad" not in parts(export(stored))["xl/workbook.xml"]
    assert b'fullCalcOnLoad="1"' in parts(export(edited))["xl/workbook.xml"]


def test_a_formula_that_needs_its_own_result_is_circular(stored):
    assert inspected(edit(stored, "s.range('F1').set_formula('=F1+1')"), "F1")["status"] == {"F1": "circular"}
