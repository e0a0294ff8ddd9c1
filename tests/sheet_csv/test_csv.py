import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft.core.errors import RedraftError
from redraft.core.pages import Pages
from redraft.units.protocol import Destination, Source
from tests.support.drawn import SHEET, built, of_rows

TABLE = [["name", "amount"], ["台北", 1234.5], ["Oslo", -7]]


def read(data, suffix=".csv", **options):
    data = data if isinstance(data, bytes) else data.encode()
    return SHEET.read(Source(data=data, name="Data", suffix=suffix, **options), Pages())


def grid(snapshot, key="values"):
    return SHEET.inspectors["range"](snapshot, "Data")[key]


def column(*fields, **options):
    snapshot, notices = read("\n".join(f"x;{field}" for field in ("heading", *fields)), **options)
    return [row[1] for row in grid(snapshot)[1:]], [notice.code for notice in notices]


def written(snapshot, suffix=".csv", **options):
    return SHEET.write(snapshot, Destination(suffix=suffix, **options))


@pytest.mark.parametrize(
    "data",
    [
        "name,amount\n台北,1234.5\nOslo,-7\n",
        'name,amount\r\n"台北","1,234.50"\r\nOslo,(7)\r\n\r\n',
        "name;amount\r台北;1.234,5\rOslo;−7",
        "name\tamount\n台北\t1 234,5\nOslo\t-7",
        "name, amount\n台北, １２３４．５\nOslo, -7",
        "sep=|\nname|amount\n台北|$1,234.50\nOslo|-$7.00",
        "name,amount\n台北,1234.5\nOslo,-7".encode("utf-8-sig"),
        "name\tamount\n台北\t1234.5\nOslo\t-7".encode("utf-16"),
    ],
)
def test_spellings_of_one_table(data):
    assert grid(read(data)[0]) == TABLE


def test_a_title_and_blank_rows_keep_their_places():
    snapshot, _ = read("Sales, by town\n\nname;amount\n台北;1234,5\n\nOslo;-7")
    assert grid(snapshot) == [["Sales, by town", None], [None, None], *TABLE[:2], [None, None], TABLE[2]]


def test_one_column_with_decimal_commas_is_not_split():
    assert grid(read("amount\n1,5\n22,25\n")[0]) == [["amount"], [1.5], [22.25]]


@pytest.mark.parametrize(
    "field", ["00123", "1234567890123456", "=1+1", "+886212345678", "12E3", "192.168.100.200", "1.2.3", "3-4", "1/2"]
)
def test_what_only_looks_like_a_value_stays_text(field):
    assert column(field) == ([field], [])


def test_numbers_show_as_they_were_written():
    fields = ["4.50", "12.5%", "€1,200", "123456789012345", "0.30000000000000004"]
    snapshot, _ = read("\t".join(fields), ".tsv")
    assert grid(snapshot) == [[4.5, 0.125, 1200, 123456789012345, 0.30000000000000004]]
    assert grid(snapshot, "display")[0][:4] == fields[:4]


def test_a_number_that_reads_two_ways_stays_text_until_another_settles_it():
    assert column("1.234", "5") == (["1.234", 5], ["ambiguous-number"])
    assert column("1.234", "5,5") == ([1234, 5.5], [])


def test_a_date_that_reads_two_ways_stays_text_until_something_settles_it():
    assert column("01/02/2026") == (["01/02/2026"], ["ambiguous-date"])
    assert column("01/02/2026", date_order="mdy") == (["2026-01-02"], [])
    assert column("01/02/2026", "25/02/2026") == (["2026-02-01", "2026-02-25"], [])
    assert column("25/02/2026", "02/25/2026") == (["25/02/2026", "02/25/2026"], ["ambiguous-date"])


def test_clear_dates_need_no_order():
    fields = "2026-03-01", "1 Mar 2026", "March 1, 2026", "2026年3月1日", "2026/3/1 2:30 PM", "14:30"
    assert column(*fields) == ([*["2026-03-01"] * 4, "2026-03-01T14:30:00", "14:30:00"], [])


def test_another_encoding_has_to_be_named():
    data = "name,amount\n台北,1234.5\nOslo,-7".encode("big5")
    assert grid(read(data, encoding="big5")[0]) == TABLE
    with pytest.raises(RedraftError, match="--encoding"):
        read(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [("", "empty"), ('a,b\n1,"open\n2,3', "line 2"), (b"PK\x03\x04", "workbook"), ("a" * 40_000, "Row 1")],
)
def test_a_bad_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(RedraftError, match=cause):
        read(data)


def test_a_quote_is_plain_text_in_tab_separated_values():
    assert grid(read('"Big" Joe\t5" pipe', ".tsv")[0]) == [['"Big" Joe', '5" pipe']]


def test_an_imported_file_opens_elsewhere_with_its_types():
    data, _ = written(read("007,4.5,2026-03-01,TRUE,=A1")[0], ".xlsx")
    cells = openpyxl.load_workbook(io.BytesIO(data)).active[1]
    assert [cell.value for cell in cells] == ["007", 4.5, datetime.datetime(2026, 3, 1), True, "=A1"]
    assert cells[-1].data_type == "s"


def test_export_keeps_digits_and_guards_text():
    def build(book, sheet):
        sheet.write("A2", 1234.5678, book.add_format({"num_format": "$#,##0"}))
        sheet.write("B2", 42, book.add_format({"num_format": "00000"}))
        sheet.write("C2", datetime.date(2026, 3, 1), book.add_format({"num_format": "d/m/yy"}))
        sheet.write_row("D2", ["=0.1+0.2", -3, "@SUM(A1)", "-"])
        sheet.write_string("H2", "=1+1")

    data, notices = written(built(build))
    assert data == b",,,,,,,\r\n1234.5678,00042,2026-03-01,0.3,-3,'@SUM(A1),-,'=1+1\r\n"
    assert [notice.code for notice in notices] == ["guarded-text"]


def test_export_says_which_sheets_it_left_out():
    snapshot = built(lambda book, sheet: [sheet.write("A1", 1), book.add_worksheet("More").write_row("A1", [2, 3])])
    assert "More" in written(snapshot)[1][0].message
    assert written(snapshot, ".tsv", sheet="More") == (b"2\t3\r\n", [])


FIELDS = st.text("a台'=+@,;\"\n ", min_size=1, max_size=6).filter(lambda text: text[0] != "=") | st.integers(-999, 999)


@settings(max_examples=40)
@given(st.lists(st.lists(FIELDS, min_size=3, max_size=3), max_size=4))
def test_an_export_comes_back_unchanged(rows):
    rows = [["a", "b", "c"], *rows]
    data, _ = written(of_rows(rows))
    assert grid(read(data)[0]) == rows
    fields = [field for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for field in row]
    assert not any(field.strip()[:1] in ("=", "+", "@") and len(field.strip()) > 1 for field in fields)


def test_an_option_settles_the_decimal_mark():
    assert column("1.234", "2.500") == (["1.234", "2.500"], ["ambiguous-number"])
    assert "--decimal-mark" in read("a;b\nx;1.234")[1][0].message
    assert column("1.234", "2.500", decimal_mark="comma") == ([1234, 2500], [])
    assert column("1.234", "2.500", decimal_mark="point") == ([1.234, 2.5], [])
    assert column("1.234", "2.5", decimal_mark="comma") == ([1234, "2.5"], ["ambiguous-number"])


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
@pytest.mark.parametrize("rows", [[["tags"], ["a;b"], ["c;d"]], [["a,b"], ["c,d"]], [["a;b", "c"], ["d;e", "f"]]])
def test_text_with_another_delimiter_comes_back_whole(rows, suffix):
    assert grid(read(written(of_rows(rows), suffix)[0], suffix)[0]) == rows


@pytest.mark.parametrize(("file", "sheet"), [("history", "Sheet1"), ("a[1]\ufffe", "a 1"), ("😀" * 20, "😀" * 15)])
def test_the_sheet_gets_a_name_that_excel_takes(file, sheet):
    snapshot, _ = SHEET.read(Source(data=b"a,b", name=file, suffix=".csv"), Pages())
    assert SHEET.inspectors["worksheet"](snapshot)["name"] == sheet
