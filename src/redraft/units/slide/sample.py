"""The deck that `redraft demo` and the Facade's examples use."""

from redraft.units.protocol import Sample

_BUILD = """
slide = presentation.add_slide("Title Slide", title="Quarterly business review")
slide.placeholder("subtitle").set_text(["Fourth quarter results and next year's plan", "第四季營運成果與明年計畫"])
slide.set_notes("Ten minutes, then questions.")

slide = presentation.add_slide("Title and Content", title="A strong finish to the year")
body = slide.placeholder("body")
body.set_text([
    "Revenue grew 18% to $4.6M, ahead of plan",
    "Renewals held at 94%",
    "The Taipei office signed its first 40 customers",
    "台北辦公室已簽下首批四十家客戶",
    "Support now answers within two hours",
])
body.paragraph(4).set_paragraph_format(level=2)
body.resize(width=600)
cards = [("$4.6M", "revenue", "text2"), ("94%", "renewals", "accent1"), ("40", "new customers in Taiwan", "accent2")]
for index, (figure, label, fill) in enumerate(cards):
    top = 120 + index * 122
    card = slide.add_shape("rounded_rectangle", 680, top, 232, 108, text=figure + "\\n" + label, fill=fill)
    card.paragraph(1).set_format(font_size=40, bold=True)

slide = presentation.add_slide("Content with Caption", title="Revenue rose in every quarter")
revenue = {"Last year": [3.0, 3.3, 3.5, 3.9], "This year": [3.6, 3.9, 4.2, 4.6]}
quarters = ["Q1", "Q2", "Q3", "Q4"]
colors = {"Last year": "#B4C2D4", "This year": "#2563A8"}
slide.add_chart("column", quarters, revenue, data_labels=True, number_format='$0.0"M"', colors=colors)
caption = slide.placeholder("body")
caption.set_text(["$16.3M for the year", "Every quarter was up about a fifth on last year.", "全年營收逐季成長。"])
caption.paragraph(1).set_format(font_size=26, bold=True, color="accent1")
caption.set_text_layout(vertical_align="middle")

slide = presentation.add_slide("Title Only", title="Asia is growing fastest")
table = slide.add_table([
    ["Region", "Revenue", "Plan", "Growth"],
    ["Americas 美洲", "$2.1M", "$2.0M", "+12%"],
    ["Europe 歐洲", "$1.4M", "$1.5M", "+9%"],
    ["Asia 亞洲", "$1.1M", "$0.8M", "+49%"],
    ["Total", "$4.6M", "$4.3M", "+18%"],
], height=330, left=55, width=850, font_size=22)
table.set_options(total_row=True)
table.cell(4, 4).set_format(bold=True, color="accent2")

slide = presentation.add_slide("Title Only", title="Next year, in three steps")
steps = [
    ("Spring", "Double the Taipei sales team", "擴編業務團隊"),
    ("Summer", "Launch the partner programme", "推出合作夥伴計畫"),
    ("Autumn", "Open a support desk in Tokyo", "設立東京客服據點"),
]
boxes = [
    slide.add_shape("rounded_rectangle", 55 + index * 304, 170, 248, 220, text="\\n".join(step), fill="background2")
    for index, step in enumerate(steps)
]
for box in boxes:
    box.set_text_layout(margin=24)
    box.set_format(font_size=22)
    box.set_paragraph_format(space_after=8)
    box.paragraph(1).set_format(font_size=30, bold=True, color="accent1")
slide.add_connector(boxes[0], boxes[1])
slide.add_connector(boxes[1], boxes[2])

slide = presentation.add_slide("Section Header", title="Questions")
slide.placeholder("body").set_text("歡迎提問")
presentation.set_footer(slide_numbers=True)
"""

_EDIT = """
highlights = presentation.slide(2)
highlights.replace("94%", "95%")
highlights.placeholder("body").append_paragraph("Security becomes a team of its own")
presentation.slide(5).replace("擴編業務團隊", "擴編台北業務團隊")
slide = presentation.add_slide("Title and Content", title="Where next year's budget goes", position=6)
teams = ["Engineering", "Sales", "Marketing", "Support", "Operations", "People", "Security"]
slide.add_chart("bar", teams, {"Budget": [762, 470, 237, 173, 153, 95.5, 70]}, data_labels=True, number_format='$0"k"')
"""

SAMPLE = Sample(
    name="Business review",
    build=_BUILD,
    edit=_EDIT,
    summary="Updated the renewal rate and added a slide on the new budget.",
)
