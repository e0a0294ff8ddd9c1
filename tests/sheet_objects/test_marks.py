import pytest

from tests.support.orders import orders, refused
from tests.support.sheets import changes, edit, merged, read, values, workbook
from tests.support.workbook_faults import checked_export, opened


def test_notes_keep_their_text_and_follow_their_cells():
    code = (
        's.range("B2").set_note("x"); s.range("B2").set_note(" <b> & 台\\nx"); s.range("XFD1").set_note("edge", "Mei")'
    )
    sheet = opened(checked_export(edit(orders(), code + "; s.insert_rows(1)")))["Data"]
    assert (sheet["B3"].comment.text, sheet["B3"].comment.author) == (" <b> & 台\nx", "Tester")
    assert sheet["XFD2"].comment.author == "Mei"


def test_a_note_joins_imported_ones_and_the_last_takes_its_parts_along():
    imported = read(checked_export(edit(orders(), 's.range("B2").set_note("one")')))
    more = read(checked_export(edit(imported, 's.range("A1").set_note("two")')))
    assert [note["text"] for note in workbook(more).sheet(1).notes()] == ["two", "one"]
    assert b"vmlDrawing" not in checked_export(edit(more, 's.range("A:B").remove_notes()'))


def test_two_notes_on_one_cell_conflict():
    trunk, draft = (edit(orders(), f's.range("B2").set_note("{text}")') for text in ("ours", "theirs"))
    assert len(merged(orders(), trunk, draft)[1].unresolved()) == 1
    assert opened(checked_export(merged(orders(), trunk, draft, "draft")[0]))["Data"]["B2"].comment.text == "theirs"


def test_links_lead_out_and_in():
    code = 's.range("G1").set_link("https://example.com/a b?q=100%&r=%20"); s.range("B2").set_link("Report!B2")\n'
    made = edit(orders(), code + 'workbook.sheet(2).insert_rows(1); workbook.sheet(2).rename("Q 3")')
    sheet = opened(checked_export(made))["Data"]
    assert sheet["G1"].hyperlink.target == "https://example.com/a%20b?q=100%25&r=%20"
    assert (sheet["B2"].hyperlink.location, sheet["B2"].value, sheet["B2"].font.u) == ("'Q 3'!B3", "East", "single")


def test_a_removed_link_leaves_its_text_and_the_rest_of_its_range():
    made = edit(orders(), 's.range("B2:B4").set_link("mailto:a@example.com"); s.range("B3").remove_links()')
    sheet = workbook(read(checked_export(made))).sheet(1)
    assert [link["range"] for link in sheet.links()] == ["B2", "B4"]
    assert (values(made, "B3"), "underline" in sheet.range("B3").get_style()) == ([["West"]], False)


@pytest.mark.parametrize("target", ["javascript:alert(1)", "file:///tmp/a.exe", "\\\\host\\share", "www.example.com"])
def test_a_link_leads_only_to_the_web_or_the_workbook(target):
    assert "https://" in refused(orders(), f's.range("A1").set_link({target!r})')


def test_sparklines_follow_their_rows():
    made = edit(orders(), 's.range("G2:G4").set_sparklines("D2:E4", "win loss"); s.delete_rows(3); s.insert_rows(1)')
    assert workbook(read(checked_export(made))).sheet(1).sparklines() == [
        {"cell": "G3", "kind": "win loss", "data": "Data!D3:E3"},
        {"cell": "G4", "kind": "win loss", "data": "Data!D4:E4"},
    ]
    assert "does not fit" in refused(orders(), 's.range("G2:G4").set_sparklines("D2:E6")')


def test_frozen_panes_are_exported_in_schema_order():
    assert opened(checked_export(edit(orders(), "s.freeze_panes(1)")))["Data"].freeze_panes == "A2"


def test_page_setup_comes_back_from_its_file():
    setup = {"orientation": "landscape", "paper": "A4", "pages_wide": 1, "pages_tall": 0, "print_area": "A1:E6,G1:G2"}
    setup |= {"title_rows": "1:2", "title_columns": "A:A", "header": ["R&D", "", "{date}"], "footer": "{page}/{pages}"}
    setup |= {"margins": {"left": 36, "right": 36, "top": 18, "bottom": 18}, "center": True}
    made = edit(orders(), f"s.set_page_setup(**{setup!r}); s.set_page_breaks([4], ['C'])")
    found = workbook(read(data := checked_export(made))).sheet(1).get_page_setup()
    assert found == {**setup, "row_breaks": [4], "column_breaks": [3]}
    sheet = opened(data)["Data"]
    assert (sheet.sheet_properties.pageSetUpPr.fitToPage, sheet.print_title_rows) == (True, "$1:$2")
    assert "Added the print area: Data!A1:E6,Data!G1:G2" in [change.summary for change in changes(orders(), made)]
    cleared = workbook(edit(made, 's.set_page_setup(print_area="", header="", scale=80)')).sheet(1).get_page_setup()
    assert (cleared.keys() & {"print_area", "header", "pages_wide"}, cleared["scale"]) == (set(), 80)
