"""The budget that `redraft demo` and the Facade's examples use."""

from redraft.units.protocol import Sample

_BUILD = """
sheet = workbook.sheets()[0]
sheet.rename("Budget")
sheet.range("A1").set_value("Operating budget")
sheet.range("A2").set_value("By department and quarter, in US dollars")
sheet.range("A3").set_values([
    ["Department", "Owner", "Q1", "Q2", "Q3", "Q4", "Year", "Share"],
    ["Engineering", "Mei Lin", 182000, 188000, 194000, 198000],
    ["Sales", "Omar Haddad", 96000, 104000, 112000, 131000],
    ["Marketing", "Sofia Rossi", 54000, 61000, 58000, 72000],
    ["Support", "Kenji Mori", 41000, 42000, 44000, 46000],
    ["Operations", "Amara Obi", 37500, 37500, 39000, 39000],
    ["People", "Lucas Meyer", 22000, 24500, 23000, 26000],
    ["Total"],
])
sheet.range("G4:G9").set_formula("=SUM(C4:F4)")
sheet.range("H4:H9").set_formula("=G4/$G$10")
sheet.range("C10:H10").set_formula("=SUM(C4:C9)")
sheet.range("A1").set_style(bold=True, font_size=18, color="#1F3A5F")
sheet.range("A2").set_style(color="#667085")
sheet.range("A3:H3").set_style(bold=True, color="#FFFFFF", fill="#1F3A5F")
sheet.range("C3:H3").set_style(align="right")
sheet.range("A3:H10").set_style(vertical_align="center")
sheet.range("B4:B9").set_style(color="#667085")
sheet.range("C4:G10").set_style(number_format="#,##0")
sheet.range("H4:H10").set_style(number_format="0.0%")
sheet.range("G4:G9").set_style(bold=True)
sheet.range("A4:H9").set_border("horizontal", color="#E4E7EC")
sheet.range("A10:H10").set_style(bold=True, fill="#E8EEF7")
sheet.range("A10:H10").set_border("top", color="#1F3A5F")
sheet.set_column_width("A:B", characters=17)
sheet.set_column_width("C:H", characters=12)
sheet.set_row_height(1, 30)
sheet.set_row_height("2:10", 21)
sheet.freeze_panes(rows=3)
sheet.set_gridlines(False)

summary = workbook.add_sheet("Summary")
summary.range("A1").set_value("Against the approved budget")
summary.range("A3").set_values([["Planned"], ["Approved", 2000000], ["Left to spend"]])
workbook.define_name("Approved", "Summary!B4")
summary.range("B3").set_formula("=Budget!G10")
summary.range("B5").set_formula("=Approved-B3")
summary.range("A1").set_style(bold=True, font_size=14, color="#1F3A5F")
summary.range("B3:B5").set_style(number_format="#,##0;[Red]-#,##0")
summary.range("A5:B5").set_style(bold=True, fill="#E8EEF7")
summary.set_column_width("A:B", characters=18)
summary.set_gridlines(False)
"""

_EDIT = """
sheet = workbook.sheet("Budget")
sheet.range("E5:F5").set_values([[124000, 146000]])
sheet.range("F6").set_value(64000)
sheet.insert_rows(9)
sheet.range("A9").set_values([["Security", "Noor Aziz", 0, 18000, 26000, 26000]])
sheet.range("G8:H9").fill_down()
"""

SAMPLE = Sample(
    name="Operating budget",
    build=_BUILD,
    edit=_EDIT,
    summary="Raised Sales for the second half, trimmed Marketing in Q4 and added a Security line. Still within budget.",
)
