"""A document built from nothing with every Facade method, as other programs see it."""

import re
import subprocess

import docx

from redraft.units.doc.unit import UNIT
from tests.support.documents import assert_sound
from tests.support.pictures import small_png
from tests.support.programs import convert_with_libreoffice, require
from tests.support.workspace import Workspace

SCRIPT = """
document.define_style("Callout", italic=True, fill="#FFF2CC")
document.section().set_page("Letter", margins=54)
title = document.append_heading("Annual plan", 0)
document.append_heading("Goals").add_bookmark("goals")
goals = document.append_paragraph("Grow sales. Cut waste. 擴大北區市場。")
goals.set_format("Grow", bold=True, color="#C00000").set_format("waste", strike=True).clear_format("waste")
goals.set_link("sales", "https://example.com/?a=1&b=2").set_layout(align="justify", space_after=12)
goals.add_comment("By how much?", on="Grow")
goals.add_footnote("Dropped note").delete()
goals.add_footnote("Draft note", after="waste.").set_text("At constant prices.")
goals.split(12).set_style("Callout")
first, second = document.append_list(["Hire", "\\tTrain"], "number")
second.insert_after("Review").set_list("bullet").move_before(first)
first.insert_before("Obsolete").delete()
joined = document.append_paragraph("See ").append_reference("goals")
joined.insert_after(" for more.")
joined.join_next().append_text(" Thanks.", italic=True).move_after(second).replace("Thanks", "Thank you")
table = document.append_table([["Team", "Spare", "People"], ["Sales", "", 12], ["Gone", "", 0]])
table.delete_rows(3).delete_columns(2).append_rows([["Support", 4]]).insert_rows(2, [["All staff", None]])
table.insert_columns(3).set_values([["Lead"], [None], ["Mei"]], column=3).set_column_widths([200, 100, 100])
table.merge_cells(2, 1, columns=3).set_format(fill="#DDEBF7", vertical_align="center")
table.set_style("Table Grid").insert_paragraph_after("Headcount", style="Caption")
table.cell(4, 3).set_text("Jo")
title.insert_table_after([["Unwanted"]]).move_after(goals).delete()
document.append_image("logo.png", width=40, description="Logo").resize_image(width=80)
document.append_paragraph("No picture").append_image("logo.png").delete_image().append_page_break()
document.header().set_text("Confidential")
document.footer().append_paragraph("Page ").append_page_number().append_text(" of ").append_page_number("pages")
document.append_paragraph("Notes")
document.append_page_break()
document.append_section().set_page(orientation="landscape")
document.append_heading("Budget")
document.insert_table_of_contents(title)
document.at("paragraph 1").set_text("Yearly plan")
[
    document.update_table_of_contents(), document.bookmarks(), "Callout" in document.styles(),
    [each.get_text() for each in document.headings()], [each.get_page()["orientation"] for each in document.sections()],
    [document.comments()[0].get_text(), len(document.footnotes()), document.endnotes(), len(document.tables())],
    [document.table(1).get_values()[1], table.get_column_widths()], len(document.paragraphs()),
    [document.paragraph(1).get_style(), goals.get_layout()["align"], first.get_list(), goals.runs()[0], goals.images()],
    document.find("Mei")[0].location,
]
"""


def test_the_script_calls_every_method():
    methods = {name for each in UNIT.facade_classes for name in dir(each) if callable(getattr(each, name))}
    assert {name for name in methods if not name.startswith("_")} <= set(re.findall(r"\.(\w+)\(", SCRIPT))


def test_other_programs_open_what_it_builds(tmp_path):
    (logo := tmp_path / "logo.png").write_bytes(small_png())
    with Workspace(tmp_path) as workspace:
        draft = ("--worktree", workspace.draft())
        workspace.run("unit", "create", "--type", "doc", "--name", "plan", *draft)
        value = workspace.run("execute", "--unit", "plan", *draft, "--code", SCRIPT, "--attach", logo)["value"]
        workspace.run("export", path := tmp_path / "plan.docx", "--unit", "plan", *draft)
    assert value[:5] == [1, ["goals"], True, ["Goals", "Budget"], ["portrait", "landscape"]]
    assert value[5:7] == [["By how much?", 1, [], 1], [["All staff", None, None], [200, 100, 100]]]
    assert value[8][:3] == ["Title", "justify", {"kind": "number", "level": 1}]
    assert value[9] == "table 1, row 3, cell 3"

    assert_sound(path.read_bytes())
    word = docx.Document(path)
    assert len(word.paragraphs) == value[7]
    assert [(each.text, each.style.name) for each in word.paragraphs[3:10]] == [
        ("Goals", "Heading 1"),
        ("Grow sales. ", "Normal"),
        ("Cut waste. 擴大北區市場。", "Callout"),
        ("Review", "List Paragraph"),
        ("Hire", "List Paragraph"),
        ("Train", "List Paragraph"),
        ("See Goals for more. Thank you.", "Normal"),
    ]
    assert word.paragraphs[4].runs[0].bold
    assert word.paragraphs[4].hyperlinks[0].address == "https://example.com/?a=1&b=2"
    rows = [[cell.text for cell in row.cells] for row in word.tables[0].rows]
    assert rows == [["Team", "People", "Lead"], ["All staff"] * 3, ["Sales", "12", "Mei"], ["Support", "4", "Jo"]]
    assert [shape.width.pt for shape in word.inline_shapes] == [80]
    assert [comment.text for comment in word.comments] == ["By how much?"]
    assert [section.page_width.pt for section in word.sections] == [612, 792]

    pdf = convert_with_libreoffice(path, ".pdf", tmp_path)
    pages = subprocess.check_output([require("pdftotext"), "-layout", pdf, "-"], text=True).split("\f")[:-1]
    for words in ("Yearly plan", r"1\.\s+Hire", r"a\.\s+Train", "At constant prices", r"Sales\s+12\s+Mei"):
        assert re.search(words, pages[0]), words
    assert re.search(rf"Confidential\s+Budget\s+Page {len(pages)} of {len(pages)}", pages[-1])
