from datetime import date

import pytest

from redraft.core.errors import RedraftError
from tests.support.sheets import read, workbook, written_by_xlsxwriter


def book_of(rows, **options):
    def fill(book, sheet):
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)

    return workbook(read(written_by_xlsxwriter(fill, **options)))


def test_trimming_keeps_line_breaks_and_codes():
    cells = book_of([[" a \xa0b\t", "x\ny ", " 007", "   ", 5, "fine"]]).range("A1:F1")
    assert cells.trim() == 4
    assert cells.get_values() == [["a b", "x\ny", "007", None, 5, "fine"]]


def test_text_becomes_values_that_formulas_count():
    book = book_of([["1.234,50 €", "25.02.2026", "007"], ["2", "01.03.2026", "n/a"], ["=SUM(A1:A2)"]])
    assert book.range("A:C").convert_text() == 4
    assert book.range("A1:C3").get_values() == [
        [1234.5, date(2026, 2, 25), "007"],
        [2, date(2026, 3, 1), "n/a"],
        [1236.5, None, None],
    ]


def test_what_is_in_doubt_stays_text_until_it_is_settled():
    cells = book_of([["1.234", "01/02/2026"]]).range("A1:B1")
    assert cells.convert_text() == 0
    assert cells.convert_text(decimal_mark="comma", date_order="mdy") == 2
    assert cells.get_values() == [[1234, date(2026, 1, 2)]]


def test_dates_follow_a_1904_workbook():
    cell = book_of([["2026-03-01"]], date_1904=True).range("A1")
    cell.convert_text()
    assert cell.get_value() == date(2026, 3, 1)


def test_splitting_never_writes_over_a_cell():
    book = book_of([["Ann  van Lee", None, "kept"], ["Kim"]])
    with pytest.raises(RedraftError, match="C1 is in use"):
        book.range("A1:A2").split_text(" ")
    assert book.range("A1:A2").split_text(" ", 2).get_values() == [["Ann", "van Lee"], ["Kim", None]]


def test_only_wholly_blank_rows_go_and_totals_follow():
    book = book_of([[1], [], [], [None, "note"], [2], [], ["=SUM(A1:A6)"]])
    assert book.range("A:A").remove_blank_rows() == 3
    assert (book.range("A4").get_formula(), book.range("A4").get_value()) == ("=SUM(A1:A3)", 3)
