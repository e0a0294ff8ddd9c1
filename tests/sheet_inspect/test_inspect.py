import datetime
import json

import pytest

from redraft.core import limits
from tests.support.drawn import SHEET, built, edited

LAST = 3002


def inspect(snapshot, subject, *words):
    return SHEET.inspectors[subject](snapshot, *words)


@pytest.fixture(scope="module")
def sales():
    def build(book, sheet):
        day = book.add_format({"num_format": "d mmm yyyy"})
        sheet.write("A1", "Sales report")
        sheet.write_row("A2", ["day", "region", "qty", "total"])
        for row in range(3, LAST + 1):
            sheet.write(f"A{row}", datetime.date(2026, 1, 1 + row % 28), day)
            sheet.write_row(f"B{row}", ["台北" if row == 9 else "East", row])
            sheet.write_formula(f"D{row}", f"=C{row}*Rate")
        rates = book.add_worksheet("My rates")
        rates.write_row("A1", [2, "=SUM(Data!C:C)"])
        rates.write_comment("A1", "Agreed in March")
        rates.add_table("D1:E3", {"name": "Bands"})
        rates.data_validation("A1", {"validate": "decimal", "criteria": ">", "value": 0})
        rates.conditional_format("B1", {"type": "cell", "criteria": "<", "value": 0, "format": day})
        chart = book.add_chart({"type": "column"})
        chart.add_series({"values": "=Data!$C$3:$C$9"})
        chart.set_title({"name": "Units"})
        rates.insert_chart("G1", chart)
        book.define_name("Rate", "='My rates'!$A$1")

    return built(build)


def test_the_overview_is_short_and_describes_each_column(sales):
    overview = inspect(sales, "workbook")
    data = overview["sheets"][0]
    assert len(json.dumps(overview)) < 2048
    assert (data["range"], data["header_row"]) == (f"A1:D{LAST}", 2)
    assert [(each["header"], each["type"]) for each in data["columns"]] == [
        ("day", "date"),
        ("region", "text"),
        ("qty", "number"),
        ("total", "number"),
    ]
    assert data["columns"][3]["formulas"] == [f"D3:D{LAST} =C3*Rate"]


def test_the_overview_misses_no_error_or_break_outside_its_sample(sales):
    def edit(sheet):
        sheet.range("C1501").set_value("none")
        sheet.range("D2001").set_value(1)

    data = inspect(edited(sales, edit), "workbook")["sheets"][0]
    assert data["errors"] == {"#VALUE!": "D1501"}
    assert data["columns"][3]["formulas"] == ["D3:D2000 =C3*Rate", f"D2002:D{LAST} =C2002*Rate"]


def test_a_worksheet_lists_what_is_on_it(sales):
    sheet = inspect(sales, "worksheet", "my rates")
    assert sheet["tables"][0]["name"] == "Bands"
    assert [sheet["charts"][0][key] for key in ("kind", "title")] == ["column", "Units"]
    assert sheet["charts"][0]["series"] == [{"values": "Data!$C$3:$C$9"}]
    assert sheet["conditional_formats"] == [
        {"range": "B1", "condition": "<", "values": [0], "number_format": "d mmm yyyy", "priority": 1}
    ]
    assert sheet["validations"][0]["range"] == "A1"
    assert sheet["notes"] == [{"cell": "A1", "text": "Agreed in March"}]


def test_a_range_gives_values_display_and_formulas(sales):
    reply = inspect(sales, "range", "Data!A3:E3")
    assert reply["values"] == [["2026-01-04", "East", 3, 6, None]]
    assert reply["display"] == [["4 Jan 2026", "East", "3", "6", None]]
    assert reply["formulas"] == [[None, None, None, "=C3*Rate", None]]


@pytest.mark.parametrize(
    ("asked", "meant"), [("Rate", "'My rates'!A1"), ("Bands", "'My rates'!D1:E3"), ("Data!B:B", f"Data!B1:B{LAST}")]
)
def test_other_ways_to_name_a_range(sales, asked, meant):
    assert inspect(sales, "range", asked)["range"] == meant


def test_a_large_range_is_paged_with_nothing_lost(sales, monkeypatch):
    monkeypatch.setattr(limits, "CELLS_IN_REPLY", 2000)
    first = inspect(sales, "range", "Data!C:C")
    second = inspect(sales, "range", first["next"])
    assert first["next"] in first["note"]
    assert "next" not in second
    assert (first["values"] + second["values"])[2:] == [[row] for row in range(3, LAST + 1)]


def test_a_range_on_no_sheet_is_on_the_first_visible_one(sales):
    assert SHEET.inspectors["range"](sales, "A1")["range"] == "Data!A1"


@pytest.mark.parametrize(
    ("words", "cells"),
    [
        (["台北"], ["Data!B9"]),
        (["sum("], ["'My rates'!B1"]),
        (["in", "MARCH"], ["'My rates'!A1"]),
        (["6004"], [f"Data!D{LAST}"]),
    ],
)
def test_search(sales, words, cells):
    assert [match["cell"] for match in inspect(sales, "search", *words)["matches"]] == cells


def test_search_says_when_there_is_more(sales):
    reply = inspect(sales, "search", "east")
    assert len(reply["matches"]) == limits.MATCHES_IN_REPLY
    assert "More cells match" in reply["note"]


def test_precedents_follow_names(sales):
    found = inspect(sales, "precedents", "Data!D5")["precedents"]
    assert sorted((each["range"], each["display"]) for each in found) == [("'My rates'!A1", "2"), ("Data!C5", "5")]


def test_dependents_are_grouped(sales):
    assert [each["range"] for each in inspect(sales, "dependents", "Rate")["dependents"]] == [f"Data!D3:D{LAST}"]
    assert [each["range"] for each in inspect(sales, "dependents", "Data!C5")["dependents"]] == [
        "Data!D5",
        "'My rates'!B1",
    ]


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("needle", ["A170"]),
        ("2,000.00", ["B130"]),
        ("0.3", ["C90"]),
        ("25 dec", ["D200"]),
        ("b250*", ["E250"]),
        ("777", ["E251"]),
        ("250", []),
    ],
)
def test_search_misses_nothing_in_the_rows_that_it_skims(text, cells):
    def build(book, sheet):
        money, day = book.add_format({"num_format": "#,##0.00"}), book.add_format({"num_format": "d mmm"})
        for row in range(1, 301):
            sheet.write(f"A{row}", "A Needle" if row == 170 else "hay")
            sheet.write(f"B{row}", 1999.996 if row == 130 else 1, money)
            sheet.write(f"C{row}", 0.29999999999999 if row == 90 else 1)
            sheet.write(f"D{row}", 46381 if row == 200 else 46023, day)
            sheet.write_formula(f"E{row}", f"=B{row}*(777>0)" if row == 251 else f"=B{row}*1", None, 1)
        book.calc_on_load = False

    matches = SHEET.inspectors["search"](built(build), text)["matches"]
    assert [match["cell"].removeprefix("Data!") for match in matches] == cells
