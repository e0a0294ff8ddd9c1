"""After any edits, the results are those that calculating the exported file from nothing gives."""

import os
import random
import re

import pytest

from redraft.core.errors import RedraftError
from redraft.units.sheet import calc
from redraft.units.sheet.calc.graph import GRAPHS
from redraft.units.sheet.calc.mirror import MIRRORS
from tests.support.sheets import edit, export, parts, read, workbook, written_by_xlsxwriter, zipped

HISTORIES = int(os.environ.get("REDRAFT_HISTORIES", "25"))
FORMULAS = [
    *("{cell}+{cell}", "{cell}*2", "{cell}&{cell}", "IF({cell}>3,{cell},{cell})", "SUM({area})", "COUNTA({area})"),
    *("COUNTBLANK({area})", "SUM({column})", "MAX({column},{cell})", "SUM($A$1:{cell})", "SUM({row})", "ROWS({area})"),
    *("ROW()*10+COLUMN()", "ROW({cell})", "INDEX({area},2,1)", "IFERROR(MATCH({cell},{column},0),-1)"),
    *("SUMIF({column},{cell},{column})", "COUNTIF({column},{cell})", "IFERROR(VLOOKUP({cell},$A:$C,2,FALSE),0)"),
    *("SUBTOTAL(109,{area})", "SUBTOTAL(9,{column})", "SUMPRODUCT(--({area}>2))", "SUM(--ISNUMBER({area}))"),
    *("Rate*{cell}", "SUM(Block)", "LET(x,{cell},x&x)", "Twice({cell})", "ISFORMULA({cell})", "SUM(Data:More!A2)"),
    *("OFFSET({cell},1,0)", 'INDIRECT("Data!B3")', "SUM({cell}:INDEX({area},2,1))", 'TEXT({cell},"0.0")'),
]
SPILLING = ["SEQUENCE(MOD(N({cell}),4)+1)", "{area}", "SORT({area})", "TRANSPOSE({area})"]


def build(book, sheet):
    more = book.add_worksheet("More")
    book.add_worksheet("Spills")
    book.define_name("Rate", "=Data!$B$2")
    book.define_name("Block", "=Data!$A$1:$B$4")
    book.define_name("Twice", "=_xlfn.LAMBDA(_xlpm.x,_xlpm.x*2+Data!$A$1)")
    for row in range(8):
        sheet.write_row(row, 0, [row, row * 3 % 5, "ab"[row % 2]])
        sheet.write_formula(row, 3, f"=A{row + 1}+B{row + 1}")
        sheet.write_formula(row, 4, f"=D{row + 1}+E{row}" if row else "=D1")
        more.write_formula(row, 1, f"=SUM(Data!$D$1:D{row + 1})")


def random_edit(draw):
    def cell():
        return f"{draw.choice('ABCDEF')}{draw.randint(1, 9)}"

    def area():
        return f"{cell()}:{cell()}"

    def filled(template, sheets):
        makers = {"cell": cell, "area": area, "column": lambda: "{0}:{0}".format(draw.choice("ABDE"))}
        makers["row"] = lambda: "{0}:{0}".format(draw.randint(1, 9))
        return re.sub(r"(:?)\{(\w+)\}", lambda slot: (slot[1] or draw.choice(sheets)) + makers[slot[2]](), template)

    # Most formulas read an earlier sheet, so that loops do not swamp the rest.
    name = draw.choice(["Data", "More", "More"])
    sheet, line, top = f"workbook.sheet({name!r})", draw.randint(1, 7), draw.randint(1, 6)
    formula = filled(draw.choice(FORMULAS), ["Data!"] * 4 + [""])
    spill = f"{draw.choice('AH')}{draw.choice([1, 21])}"
    value = draw.choice([None, 1, 2, 3, 4.5, 7, "a", "b", True])
    return draw.choice(
        [
            *[f"{sheet}.range({cell()!r}).set_value({value!r})"] * 4,
            *[f"{sheet}.range({cell()!r}).set_formula({formula!r})"] * 3,
            *[f"{sheet}.range('{(column := draw.choice('CDEF'))}{top}:{column}{top + 3}').set_formula({formula!r})"]
            * 3,
            *[f"workbook.range('Spills!{spill}').set_formula({filled(draw.choice(SPILLING), ['Data!', 'More!'])!r})"]
            * 2,
            f"workbook.range('Spills!{draw.choice('ABH')}{draw.randint(1, 3)}').set_value({value!r})",
            f"workbook.range('Spills!P{line}').set_formula({draw.choice([f'SUM({spill}#)', 'SUM(A1:N3)', 'A2'])!r})",
            f"{sheet}.{draw.choice(['insert', 'delete'])}_rows({line}, {draw.randint(1, 2)})",
            f"{sheet}.{draw.choice(['insert', 'delete'])}_columns({line})",
            f"workbook.sheet('Spills').{draw.choice(['insert_rows', 'delete_rows', 'insert_columns'])}({line})",
            f"{sheet}.range({area()!r}).clear()",
            f"{sheet}.range('A1:F8').sort({draw.randint(1, 3)})",
            f"{sheet}.range({area()!r}).{draw.choice(['move_to', 'copy_to'])}({cell()!r})",
            f"{sheet}.set_rows_hidden({line}, {draw.random() < 0.7})",
            f"workbook.define_name('Rate', '=Data!${draw.choice('AB')}${line}')",
            f"{sheet}.move_to({draw.randint(1, 2)})",
        ]
    )


def calculated_afresh(snapshot):
    contents = parts(export(snapshot))
    for name in contents:
        contents[name] = re.sub(rb"(</f>|<f [^>]*/>)<v>[^<]*</v>", rb"\1", contents[name])
        contents[name] = re.sub(rb'(<c [^>]*) t="\w+"([^>]*><f)', rb"\1\2", contents[name])
    return read(zipped(contents))


def results(snapshot):
    return {
        (sheet.name, row, column): value
        for sheet in workbook(snapshot).sheets()
        for row, values in enumerate(sheet.range("A1:Z45").get_values(), 1)
        for column, value in enumerate(values, 1)
        if value is not None
    }


def differences(ours, fresh):
    cells = sorted(ours.keys() | fresh.keys())
    return [
        (cell, ours.get(cell), fresh.get(cell)) for cell in cells if ours.get(cell) != pytest.approx(fresh.get(cell))
    ]


@pytest.mark.parametrize("seed", range(HISTORIES))
def test_incremental_results_equal_a_fresh_calculation(seed):
    draw = random.Random(seed)
    states = [(read(written_by_xlsxwriter(build)), [])]
    for _ in range(14):
        # Going back to an earlier state is what another draft, or a failed script, does to the resident engine.
        snapshot, history = draw.choice(states) if draw.random() < 0.15 else states[-1]
        script = "\n".join(random_edit(draw) for _ in range(draw.randint(1, 3)))
        try:
            states.append((edit(snapshot, script), [*history, script]))
        except RedraftError as error:
            assert error.code != "internal"
    for snapshot, history in states[2::3]:
        GRAPHS.clear()
        MIRRORS.clear()
        fresh = calculated_afresh(snapshot)
        if not (calc.needs_full_calculation(snapshot) or calc.needs_full_calculation(fresh)):
            assert not differences(results(snapshot), results(fresh)), "\n--\n".join(history)
