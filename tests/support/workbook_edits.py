"""Random scripts that between them call every method of the workbook Facade that edits.

In a script, `k()` is a new word for a cell and `m()` one for an object. `s` is a sheet, `cell` and `area` are on it,
and `to` is a cell on any sheet. Whatever copies cells is followed by `over`, which keeps the words unique.
"""

from redraft.units.sheet.formula.address import Area
from tests.support.pictures import small_png

CELLS = [
    *["cell.set_value(k())"] * 4,
    "over(area)",
    "cell.enter([[k()]])",
    """cell.set_formula(f"=IF(COUNTA('{{to.sheet.name}}'!{{to.address}}),\\"{{k()}}\\")")""",
    """cell.set_formula(f'=IF(ISERROR(Rate),"{{k()}}")')""",
    """area.set_array_formula(f'=LEN("{{k()}}")+ROW()')""",
    "s.append_rows([[k(), k()] for _ in range({few})])",
    "over(s.range('E1:E3'))",
    "area.clear('contents' if {coin} else 'all')",
    "s.replace(cell.get_value() if cell.get_value() and not cell.get_formula() else 'none', k(), whole_cell=True)",
    "over(area.copy_to(to))",
    "area.fill_down() if {coin} else area.fill_right(); over(area)",
    "area.trim(); area.convert_text(); workbook.recalculate()",
    "cell.set_value(f'{{k()}}/{{k()}}'); cell.split_text('/')",
]
STRUCTURE = [
    "s.insert_rows({line}, {few})",
    "s.insert_rows({line}).resize(1, 1).set_value(k())",
    "s.delete_rows({line}, {few})",
    "s.insert_columns({column}).resize(1, 1).set_value(k())",
    "s.delete_columns({column})",
    *["s.range({block!r}).sort({few}, {coin})"] * 2,
    "s.range({block!r}).remove_duplicates([1]) if {coin} else s.range({block!r}).remove_blank_rows()",
    "area.move_to(to)",
    "area.move_to(cell.offset(0, {few}))",
    "workbook.add_sheet('New' if {coin} else 'Extra').cell(1, 1).set_value(k())",
    "s.rename('New' if {coin} else 'Renamed')",
    "s.move_to({few})",
    "s.delete() if {coin} else s.set_hidden()",
    "copied(s.duplicate())",
]
FORMATS = [
    "area.set_style(fill='red' if {coin} else 'blue', bold={few} == 1)",
    "area.set_border('outside'); area.copy_to(to, 'formats')",
    "s.range('B:B' if {coin} else '2:2').set_style(italic=True)",
    "(area.clear(), area.merge()) if {few} == 1 else area.unmerge()",
    "s.set_column_width({column}, 60 * {few}) if {coin} else s.set_row_height({line}, 20 * {few})",
    "s.set_rows_hidden({line}) if {coin} else s.set_columns_hidden({column})",
    "s.autofit_columns({column}) if {coin} else s.autofit_rows({line})",
    "s.freeze_panes({few}) if {coin} else s.set_gridlines(False)",
    "s.protect() if {line} == 1 else (s.unprotect(), workbook.unprotect())",
    "s.set_page_setup(footer=m(), title_rows={few}) if {coin} else s.set_page_breaks([{line} + 1])",
]
OBJECTS = [
    "workbook.define_name('Rate' if {coin} else 'Limit', f'=\"{{m()}}\"')",
    "workbook.rename_name('Rate', 'Tax') if {coin} else workbook.delete_name('Rate')",
    "cell.set_note(m()) if {line} > 2 else area.remove_notes()",
    "cell.set_link('https://example.com/', k(), m()) if {line} > 2 else area.remove_links()",
    "cell.set_dropdown([m(), 'no']) if {coin} else cell.set_validation('whole', '>', 0, error=m())",
    "area.clear_validation(); area.clear_conditional_formats(); area.clear_sparklines()",
    "cell.add_conditional_format('=', m(), bold=True)",
    "[area.add_data_bars, area.add_color_scale, area.add_icon_set][{line} % 3]()",
    "cell.set_sparklines('Facts!B2:B3')",
    "s.add_chart('column', 'Facts!A1:B3', 'H2', title=m()) if {coin} else s.add_image(PICTURE, 'H9', alt_text=m())",
    "[c.set_title(m()) if {coin} else c.set_axis_titles(m()) for c in s.charts()]",
    "[(c.set_legend('top'), c.set_data_labels(), c.set_axis_range(0, 9)) for c in s.charts()]",
    "[c.set_data('Facts!A1:B2') if {coin} else (c.add_series('Facts!B1:B3'), c.remove_series(1)) for c in s.charts()]",
    "[(d.move_to(cell), d.resize(90), d.rename('Figure')) if {coin} else d.delete() for d in s.charts() + s.images()]",
    "[image.set_alt_text(m()) for image in s.images()]",
    "s.add_pivot_table('Facts!A1:B3', 'K12', rows='kind', values='size')",
    "[pivot.refresh() if {coin} else pivot.delete() for pivot in s.pivot_tables()]",
    "s.range({block!r}).add_filter() if {coin} else s.range({block!r}).filter({few}, 'contains', '{few}')",
    "s.reapply_filters() if {coin} else s.clear_filters(True)",
    *["s.range({block!r}).add_table()"] * 2,
    "[t.append_rows([[k()]]) if {coin} else t.add_column(k(), '=1+1') for t in s.tables()]",
    "[t.set_totals() if {coin} else t.remove_totals() for t in s.tables()]",
    "[t.sort(1, False) if {coin} else t.filter(1, 'contains', '1') for t in s.tables()]",
    "[t.rename('Stock') if {coin} else t.set_style('Light1') for t in s.tables()]",
    "[t.resize(t.range().resize(3, 2)) if {coin} else t.delete() for t in s.tables()]",
]
EDITS = [*CELLS, *STRUCTURE * 2, *FORMATS, *OBJECTS]
PICTURE = small_png()


def random_script(draw):
    row, column = draw.randint(1, 7), draw.randint(1, 4)
    area = Area(row, column, row + draw.randint(0, 2), column + draw.randint(0, 1))
    sheet, other = (draw.choice([0, 0, draw.randint(0, 3)]) for _ in range(2))
    block = draw.choice(["A1:D5", "A1:C5", "A1:D7", "A2:B6"])
    picks = {"line": draw.randint(1, 6), "few": draw.randint(1, 2), "coin": draw.random() < 0.5}
    return (
        f"s = pick({sheet}); area = s.range('{area}'); cell = area.resize(1, 1); "
        f"to = pick({other}).cell({draw.randint(1, 8)}, {draw.randint(1, 5)})\n"
    ) + draw.choice(EDITS).format(column=column, block=block, **picks)


def run_script(workbook, script, numbers):
    """The sheet `Facts` feeds charts and pivot tables, which repeat their data, so it gets no words."""

    def k():
        return f"k{next(numbers)}z"

    def m():
        return f"m{next(numbers)}z"

    def pick(index):
        listed = [sheet for sheet in workbook.sheets() if sheet.name != "Facts"] or [workbook.add_sheet("Data")]
        return listed[index % len(listed)]

    def over(cells):
        cells.set_values([[k() for _ in range(cells.column_count)] for _ in range(cells.row_count)])

    def copied(sheet):
        everywhere = sheet.range("A1:Z99")
        for drawn in (*sheet.charts(), *sheet.images(), *sheet.pivot_tables()):
            drawn.delete()
        for remove in ("clear", "remove_notes", "remove_links", "clear_validation", "clear_conditional_formats"):
            getattr(everywhere, remove)()
        sheet.set_page_setup(footer=m())
        sheet.cell(1, 1).set_value(k())

    helpers = {"k": k, "m": m, "pick": pick, "over": over, "copied": copied, "PICTURE": PICTURE}
    exec(script, {"workbook": workbook, **helpers})
