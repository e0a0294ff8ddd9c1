"""The report that the demo and the Facade's examples use."""

from redraft.units.protocol import Sample

SAMPLE = Sample(
    name="Quarterly review",
    build="""
document.append_heading("Quarterly business review", 0)
document.append_paragraph("Third quarter · 第三季營運報告", style="Subtitle")
document.append_heading("Summary")
summary = document.append_paragraph(
    "Revenue grew 5% on the quarter, led by renewals. Costs held steady, and the hiring plan is unchanged. "
    "We expect to close the year slightly ahead of budget."
)
summary.set_format("5%", bold=True).add_footnote("Unaudited figures.", after="renewals.")
document.append_paragraph("第三季營收成長百分之五，成本維持不變。北區表現最佳，全年可望略高於預算。")
document.append_heading("Highlights", 2)
document.append_list([
    "The Taipei office opened two weeks early.",
    "Nine in ten customers renewed, up from eight.",
    "Support now answers within four hours.",
])
document.append_heading("Results by region")
document.append_table([
    ["Region", "Revenue", "Growth"],
    ["North", "1,240", "7%"],
    ["South", "860", "3%"],
    ["East", "1,015", "4%"],
])
document.append_paragraph("Revenue in thousands of dollars.", style="Caption")
document.append_heading("Next steps")
document.append_list(["Agree the fourth-quarter forecast.", "Renew the two largest supplier contracts."], "number")
document.footer().append_paragraph("Page ").append_page_number().set_layout(align="right")
""",
    edit="""
document.paragraph(4).replace("5%", "8%")
document.replace("slightly ahead", "well ahead")
document.replace("百分之五", "百分之八")
document.replace("略高於", "明顯高於")
document.table(1).set_values([["1,105", "13%"]], row=4, column=2)
document.paragraph(9).insert_after("The east signed its largest contract to date.")
""",
    summary="Updated the report for the east's new contract: growth is now 8%.",
)
