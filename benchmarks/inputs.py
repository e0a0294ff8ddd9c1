"""Files to time, drawn afresh on each run so that nothing is tuned to them, and what is done to each."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import docx
import pptx
import xlsxwriter

PROSE = "revenue margin forecast region supplier quarter growth contract delivery review budget 營收 成長"


@dataclass
class Case:
    """`edit` and `restructure` give the nth run's script. `library` is the same work in the usual library."""

    name: str
    path: Path
    read: list[str]
    edit: Callable[[int], str]
    restructure: Callable[[int], str]
    picture: dict
    library: dict[str, str]


def sentence(length):
    return " ".join(random.choices(PROSE.split(), k=length)).capitalize() + "."


def workbook(folder, rows):
    """Ten columns, three of them formulas with stored results, and their total on a second sheet."""
    total = 0
    with xlsxwriter.Workbook(path := folder / f"ledger{rows}.xlsx") as book:
        book.calc_on_load = False
        sheet = book.add_worksheet("Data")
        sheet.write_row(0, 0, ["entry", "account", "note", "day", "hours", "rate", "fee", "discount", "net", "paid"])
        for row in range(2, rows + 2):
            hours, rate = random.randint(1, 80), random.randint(2000, 30000) / 100
            fee, discount = hours * rate, hours * rate * 0.1 * (hours > 40)
            sheet.write_row(
                row - 1, 0, [row, f"AC-{random.randrange(500)}", sentence(2), 45000 + row % 700, hours, rate]
            )
            sheet.write_formula(row - 1, 6, f"=E{row}*F{row}", None, fee)
            sheet.write_formula(row - 1, 7, f"=IF(E{row}>40,G{row}*0.1,0)", None, discount)
            sheet.write_formula(row - 1, 8, f"=G{row}-H{row}", None, fee - discount)
            sheet.write(row - 1, 9, random.choice(["yes", "no"]))
            total += fee - discount
        book.add_worksheet("Total").write_formula("A1", f"=SUM(Data!I2:I{rows + 1})", None, total)
    return Case(
        f"workbook, {rows:,} rows",
        path,
        ["range", f"Data!A{rows // 2}:J{rows // 2 + 19}"],
        lambda n: f"workbook.sheet('Data').range('E{random.randint(20, rows)}').set_value({100 + n})",
        lambda n: f"workbook.sheet('Data').insert_rows({random.randint(3, 12)}, 1)",
        {"range": "Data!A1:J40"},
        {
            "load": "import openpyxl; it = openpyxl.load_workbook(path)",
            "edit": "it['Data']['E20'] = 100",
            "restructure": "it['Data'].insert_rows(5)",
        },
    )


def document(folder, pages):
    made = docx.Document()
    for page in range(pages):
        made.add_heading(f"{page + 1}. {sentence(3)}", 1)
        for _ in range(7):
            made.add_paragraph(sentence(48))
    made.save(path := folder / f"report{pages}.docx")
    return Case(
        f"document, {pages * 8:,} paragraphs",
        path,
        ["paragraph", str(pages * 4)],
        lambda n: f"document.paragraph({random.randint(1, pages * 8)}).set_text('Edit {n}. {sentence(40)}')",
        lambda n: f"document.paragraph({random.randint(1, pages * 8)}).insert_after('New {n}.')",
        {"pages": [1]},
        {
            "load": "import docx; it = docx.Document(path)",
            "edit": "it.paragraphs[2].text = 'Edit.'",
            "restructure": "it.paragraphs[2].insert_paragraph_before('New.')",
        },
    )


def deck(folder, slides):
    made = pptx.Presentation()
    for _ in range(slides):
        slide = made.slides.add_slide(made.slide_layouts[1])
        slide.shapes.title.text = sentence(3)
        slide.placeholders[1].text = "\n".join(sentence(5) for _ in range(4))
    made.save(path := folder / f"deck{slides}.pptx")
    return Case(
        f"deck, {slides} slides",
        path,
        ["slide", str(slides // 2)],
        lambda n: f"presentation.slide(1).shapes()[0].set_text('Edit {n}')",
        lambda n: f"presentation.slide({random.randint(2, slides)}).duplicate()",
        {"pages": [1]},
        {
            "load": "import pptx; it = pptx.Presentation(path)",
            "edit": "it.slides[0].shapes.title.text = 'Edit'",
            "restructure": "it.slides.add_slide(it.slide_layouts[1])",
        },
    )
