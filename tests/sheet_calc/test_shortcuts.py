"""Long columns of lookups and totals are answered from indexes. That must never change a result."""

import random

import pytest

from redraft.units.sheet.calc import writer
from tests.support.sheets import column, edit, read, written_by_xlsxwriter

ROWS = 260
KEYS = [*range(-2, 9), 2.5, "3", " 4", "east", "East", "WEST", "é", "É", "e*", "a~b", "1/5/2024", 45296, "", True, None]
CRITERIA = [*KEYS, ">2", "<=3", ">=2.5", "<>east", "<>3", "<>", "=", "=3", "=west", ">e", "*st", "#N/A", "true", "<0"]
FORMULAS = [
    *("VLOOKUP(E1,A:B,2,FALSE)", "VLOOKUP(E1,A:C,3,0)&ISBLANK(VLOOKUP(E1,A:C,3,0))", "SUM(VLOOKUP(E1,A:C,3,0))"),
    *("VLOOKUP(E1,A:B,3,0)", "VLOOKUP(E1,$A$1:$C$260,MOD(ROW(),3)+1,0)", "VLOOKUP(B1,D:E,2)", "VLOOKUP(E1&E2,A:B,2,0)"),
    *("MATCH(E1,A:A,0)", "MATCH(E1,$A$3:$A$250,0)", "MATCH(E1,D:D)", "XMATCH(E1,A:A)", "INDEX(C:C,MATCH(E1,A:A,0))"),
    *("XLOOKUP(E1,A:A,C:C)", 'XLOOKUP(E1,A:A,B:B,"none")', "SUM(XLOOKUP(E1,A:A,B:C))", "XLOOKUP(E1,A:A,B:B,0,0,-1)"),
    *("COUNTIF(A:A,F1)", "SUMIF(A:A,F1,B:B)", "SUMIF(A:A,F1,C:C)", "AVERAGEIF(A:A,F1,B:B)", "SUMIF(B:B,F1)"),
    *("COUNTIF($A$1:$A$300,F1)", "COUNTIFS(A:A,F1,C:C,F2)", "SUMIFS(B:B,A:A,F1,C:C,F2)", "COUNTIF(A$1:A1,A1)"),
    *('SUMIFS(B:B,A:A,E1,D:D,">="&B1,D:D,"<"&B2)', 'COUNTIFS(D:D,">"&B1,B:B,"<="&B2)', "SUMIFS(B$1:B1,A$1:A1,F1)"),
    *('AVERAGEIFS(B:B,A:A,E1,B:B,"<>3")', "MAXIFS(B:B,A:A,F1)", 'MINIFS(B:B,A:A,E1,D:D,">9")', "MAXIFS(C:C,A:A,E1)"),
    *("SUM(B$1:B1)", "AVERAGE(A$1:A1)", "MAX(A$1:A1)", "MIN(C$1:C1)", "COUNT(A$1:A1)", "COUNTA(C$1:C1)", "SUM(C$1:C1)"),
    *("RANK(B1,B:B)", "RANK.EQ(E1,A:A,1)", "B1/SUM(B:B)", "B1-MEDIAN($B$1:$B$260)", "LARGE(B:B,ROW())"),
    *("SUMPRODUCT(($A$1:$A$260=E1)*$D$1:$D$260)", "SUMPRODUCT(--($A$1:$A$260=E1),$B$1:$B$260)"),
    *("SUMPRODUCT(--(A:A=E1),--(B:B>B1),D:D)", "SUMPRODUCT((A:A=E1)*(E:E<>E2))", "SUMPRODUCT((A:A=E1)*(E:E>=B1)*B:B)"),
    *(
        "SUMPRODUCT((A:A=E1)*E:E)",
        "SUMPRODUCT((A:A=E1)*1,E:E)",
        "SUMPRODUCT((A:A=E1),B:B)",
        "SUMPRODUCT(--(A:A=E1),C:C)",
    ),
    *("SUMPRODUCT((MOD(D$1:D$260,7)=D1)*B$1:B$260*D$1:D$260)", "SUMPRODUCT((A$1:A$260=E1)*B$1:B$260+1)"),
    *("SUMPRODUCT((A$1:A$260=E1)*(B$1:B$260>D$1:D$260))", "SUMPRODUCT((A$1:A$260=E1)*B$1:B$250)"),
    *("SUMPRODUCT(--(A$1:A$260=E1),B$1:B$260-D$1:D$260)", "SUMPRODUCT((A:A=E1)*B:B*B1)", "SUMPRODUCT(-(A:A=E1),B:B)"),
]


@pytest.fixture(scope="module")
def untidy():
    """A has keys, B amounts, C anything, D ascending numbers, E keys to look for, and F criteria."""
    draw = random.Random(4)

    def build(book, sheet):
        for row in range(ROWS):
            amount = draw.choice([draw.randint(1, 90), draw.randint(1, 9000) / 100, 3, None])
            cells = [draw.choice(KEYS), amount, draw.choice(KEYS), row // 3, draw.choice(KEYS), draw.choice(CRITERIA)]
            for place, value in enumerate(cells):
                (sheet.write_string if isinstance(value, str) else sheet.write)(row, place, value)

    return edit(read(written_by_xlsxwriter(build)), "s.range('C240').set_formula('=1/0')")


def rounded(values):
    return [float(f"{value:.12g}") if type(value) in (int, float) else repr(value) for value in values]


@pytest.mark.parametrize("formula", FORMULAS)
def test_an_index_gives_what_the_engine_gives(untidy, formula, monkeypatch):
    script = f"s.range('H1:H{ROWS}').set_formula({'=' + formula!r})"
    indexed = column(edit(untidy, script), f"H1:H{ROWS}")
    monkeypatch.setattr(writer, "_FEWEST_ROWS", 10**7)
    plain = column(edit(untidy, script), f"H1:H{ROWS}")
    assert rounded(indexed) == rounded(plain)


@pytest.mark.parametrize("formula", ["SUMIF(A:A,A1,B:B)", "AVERAGEIF(A:A,A1,B:B)", "SUMPRODUCT((A:A=A1)*B:B)"])
def test_an_index_rounds_as_the_engine_does(formula, monkeypatch):
    def build(book, sheet):
        for row in range(ROWS):
            sheet.write_row(row, 0, [row % 2 + 1, 0.1])

    tenths, script = read(written_by_xlsxwriter(build)), f"s.range('H1:H{ROWS}').set_formula({'=' + formula!r})"
    indexed = column(edit(tenths, script), f"H1:H{ROWS}")
    monkeypatch.setattr(writer, "_FEWEST_ROWS", 10**7)
    assert indexed == column(edit(tenths, script), f"H1:H{ROWS}")
