"""A document as Word saves one, with the things that edits often damage."""

from functools import cache

from tests.support.documents import edited, exported, from_markup, imported

_BY_ANN = 'w:author="Ann" w:date="2020-01-01T00:00:00Z"'


def run(text, look=""):
    return f'<w:r>{look and f"<w:rPr>{look}</w:rPr>"}<w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, look=""):
    return f"<w:p>{look and f'<w:pPr>{look}</w:pPr>'}{''.join(content)}</w:p>"


def field(code, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{edge}"/></w:r>' for edge in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{run(result)}{end}"


def control(id, content, more=""):
    return f'<w:sdt><w:sdtPr><w:id w:val="{id}"/>{more}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>'


def text_box(text):
    shape = '<v:shape xmlns:v="urn:schemas-microsoft-com:vml" style="position:absolute;width:99pt;height:30pt">'
    box = f"<v:textbox><w:txbxContent>{paragraph(run(text))}</w:txbxContent></v:textbox>"
    return f"<w:r><w:pict>{shape}{box}</v:shape></w:pict></w:r>"


@cache
def contract():
    marked = f'<w:bookmarkStart w:id="7" w:name="term"/>{run("thirty days", "<w:b/>")}<w:bookmarkEnd w:id="7"/>'
    revised = f'<w:del w:id="1" {_BY_ANN}><w:r><w:delText>weekly</w:delText></w:r></w:del>'
    revised += f'<w:ins w:id="2" {_BY_ANN}>{run("each and every month")}</w:ins>'
    body = [
        paragraph(run("Terms"), look='<w:pStyle w:val="Heading1"/>'),
        paragraph(run("The Sup"), run("plier ", "<w:i/>"), run("pays within "), marked, run(" of the order.")),
        paragraph(run("Invoices come "), revised, run(".")),
        paragraph(
            run("See "),
            field("REF term", "thirty days"),
            run(" on page "),
            field("PAGEREF term", "9"),
            text_box("Supplier copy"),
        ),
        paragraph(run("Signed by "), control(5, run("Your name"), "<w:showingPlcHdr/>"), run(".")),
        control(6, paragraph(run("The law of Taiwan applies.")) + paragraph(run("Disputes go to court."))),
    ]

    def finish(document):
        document.paragraph(2).add_comment("Too long?", on="pays within")
        document.paragraph(3).add_footnote("The Supplier sends them.")
        document.append_table([["Party", "Fee"], ["Supplier", 100], ["Buyer", 200]])
        document.append_paragraph("End.")
        document.header().set_text("Supplier agreement")

    return imported(exported(edited(from_markup("".join(body)), finish)))
