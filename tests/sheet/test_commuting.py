"""Two edits that do not collide merge into what making one after the other gives, whichever side made which.

The scripts find their cells by content, so each means the same before and after the other.
"""

from functools import cache

import pytest

from tests.support import sheets
from tests.support.sheets import edit, merged

FINDING = """
[s] = [each for each in workbook.sheets() if each.find("item", whole_cell=True)]
[notes] = [each for each in workbook.sheets() if each.find("memo", whole_cell=True)]
def one(text): return s.find(text, whole_cell=True)[0]
def row(item): return one(item).row
def col(heading): return one(heading).column
def at(item, heading): return s.cell(row(item), col(heading))
def height(): return len([v for [v] in one("item").offset(1).resize(9, 1).get_values() if v])
def width(): return (one("item").resize(1, 9).get_values()[0] + [None]).index(None)
def data(): return one("item").offset(1).resize(height(), width())
def under(heading): return one(heading).offset(1).resize(height(), 1)
def ref(cells): return f"'{s.name}'!{cells.address}"
def fill(first):
    first.set_value("status")
    for item in ("pen", "ink", "pad", "cap"): s.cell(row(item), first.column).set_value(item + "?")
"""

RESHAPING = {
    "insert a row": 's.insert_rows(row("item")); s.insert_rows(row("item"))',
    "insert a column": "s.insert_columns(1)",
    "delete a row": 's.delete_rows(row("junk"))',
    "delete a column": 's.delete_columns(col("spare"))',
    "sort": 'data().sort(col("qty") - col("item") + 1, False)',
    "sort twice": 'data().sort(1); data().sort(col("qty") - col("item") + 1, False)',
    "move the total": 'one("total").resize(1, 2).move_to(one("total").offset(0, 3))',
    "rename the sheet": 's.rename("Q 3")',
    "move the sheet": "s.move_to(2)",
    "rename the name": 'workbook.rename_name(*workbook.names(), "Tax") if len(workbook.names()) == 1 else None',
}
EDITS = {
    "value": 'at("ink", "price").set_value(7)',
    "clear": 'at("ink", "price").clear()',
    "formula": 'at("ink", "amount").set_formula(f"={at(\'ink\', \'qty\').address}*2")',
    "formula elsewhere": 'notes.range("C1").set_formula(f"=SUM({ref(under(\'qty\'))})*{list(workbook.names())[0]}")',
    "format": 'at("ink", "item").resize(1, 3).set_style(fill="red")',
    "column format": 'c = at("ink", "price").address[0]; s.range(f"{c}:{c}").set_style(number_format="0.0")',
    "width": 's.set_column_width(col("price"), 99)',
    "hidden record": 's.set_rows_hidden(row("ink"))',
    "note": 'at("ink", "price").set_note("why?")',
    "link": 'at("ink", "item").set_link("https://example.com/")',
    "dropdown": 'at("ink", "price").set_dropdown(["1", "2"])',
    "column rule": 'under("price").add_conditional_format(">", 15, bold=True)',
    "chart": 'notes.add_chart("column", ref(one("qty").resize(5, 2)), "E2")',
    "column beside": 'fill(one("amount").offset(0, 1))',
    "column inside": 's.insert_columns(col("price")); fill(one("price").offset(0, -1))',
    "column in front": 's.insert_columns(col("item")); fill(one("item").offset(0, -1))',
    "computed column": 'one("amount").offset(0, 1).set_value("tax");'
    ' under("tax").set_formula(f"={under(\'amount\').resize(1, 1).address}/10")',
    "delete a record": 's.delete_rows(row("ink"))',
    "delete a field": 's.delete_columns(col("price"))',
    "new sheet": 'workbook.add_sheet("New").range("A1").set_formula(f"=SUM({ref(under(\'amount\'))})")',
}


@cache
def start():
    def build(book, sheet):
        sheet.write_row("A1", ["spare", None, "item", "qty", "price", "amount"])
        for row, item in enumerate(["pen", "ink", "pad", "cap"], 2):
            sheet.write_row(f"C{row}", [item, row - 1, row * 10, f"=D{row}*E{row}"])
        sheet.write_row("K13", ["total", "=SUM(F2:F5)"])
        sheet.write("K12", "junk")
        book.add_worksheet("Notes").write_row("A1", ["memo", "=Data!L13*Rate"])
        book.define_name("Rate", "=2")

    return sheets.read(sheets.written_by_xlsxwriter(build))


@cache
def after(*scripts):
    return edit(after(*scripts[:-1]), FINDING + scripts[-1]) if scripts else start()


@pytest.mark.parametrize("second", EDITS)
@pytest.mark.parametrize("first", RESHAPING)
def test_a_merge_is_one_edit_after_the_other(first, second):
    first, second = RESHAPING[first], EDITS[second]
    expected = sheets.everything(after(first, second))
    for trunk, draft in ((first, second), (second, first)):
        result, arbiter = merged(start(), after(trunk), after(draft))
        assert (arbiter.conflicts, arbiter.warnings) == ({}, [])
        assert sheets.everything(result) == expected
