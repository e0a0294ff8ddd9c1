"""One random call of the Facade, out of all that change a document."""

import re
from contextlib import suppress
from functools import cache

from redraft.core.errors import RedraftError
from tests.support.documents import blank, edited, exported, imported

COLORS = ("#C00000", "#0070C0")


@cache
def start():
    def build(document):
        document.append_heading("tk1z", 2)
        document.append_paragraph("tk2z tk3z tk4z tk5z tk6z").set_format("tk3z", bold=True).add_footnote("tk7z")
        document.append_paragraph("營收tk8z成長，成本tk9z不變。")
        document.append_table([["tk10z", "tk11z"], ["tk12z", "tk13z"]])
        document.append_paragraph("tk14z tk15z tk16z").add_bookmark("last")

    # Imported paragraphs are stored as markup, and edited ones as text: histories should meet both.
    return imported(exported(edited(blank(), build)))


def edit(document, chance, token):
    """A call that the Facade refuses, such as joining the last paragraph, is skipped."""
    tables, kind = document.tables(), chance.random()
    with suppress(RedraftError):
        paragraphs = _holder(document, tables, chance).paragraphs()
        if kind < 0.002:
            _contents(document, chance)
        elif kind < 0.15 or not paragraphs:
            chance.choice(_document_edits(document, chance, token))()
        elif kind < 0.35 and tables:
            chance.choice(_table_edits(document, chance.choice(tables), chance, token))()
        else:
            paragraph = chance.choice(paragraphs)
            edits = _text_edits(paragraph, chance, token) + _paragraph_edits(paragraph, paragraphs, chance, token)
            chance.choice(edits)()


def _holder(document, tables, chance):
    kind = chance.random()
    if kind < 0.2 and tables:
        table = chance.choice(tables)
        return table.cell(chance.randint(1, table.row_count), chance.randint(1, table.column_count))
    return chance.choice([document.footer(), *document.footnotes(), *document.comments()]) if kind > 0.88 else document


def _contents(document, chance):
    """Rare, because it lays out the pages. An entry copies its heading, so only headings without tokens are listed."""
    if not any("tk" in heading.get_text() for heading in document.headings() if heading.heading_level == 1):
        document.append_heading("Annex")
        if not document.update_table_of_contents():
            document.insert_table_of_contents(chance.choice(document.paragraphs()), levels=1)


def _refer(document, chance):
    target = document.append_paragraph("Annex").add_bookmark(name := f"mark{chance.getrandbits(40)}")
    chance.choice([each for each in document.paragraphs() if each != target] or [target]).append_reference(name)


def _text_edits(paragraph, chance, token):
    text = paragraph.get_text()
    word = chance.choice(re.findall(r"tk\d+z", text) or ["none"])
    gap = chance.choice([0, len(text), *(found.start() for found in re.finditer("tk", text))])
    return [
        lambda: paragraph.replace(word, token()),
        lambda: paragraph.replace(word, f"{word} {token()}"),
        lambda: paragraph.replace(word, ""),
        lambda: paragraph.set_text(f"{text[:gap]} {token()} {text[gap:]}"),
        lambda: paragraph.set_text(f"{token()} {token()}"),
        lambda: paragraph.append_text(f" {token()}", italic=True),
        lambda: paragraph.split(gap),
        lambda: paragraph.split(gap).append_text(f" {token()}"),
        lambda: paragraph.join_next(),
        lambda: paragraph.set_format(word, color=chance.choice(COLORS)),
        lambda: paragraph.clear_format(),
        lambda: paragraph.set_link(word, f"https://example.com/{chance.random()}"),
        lambda: paragraph.set_link(word, chance.choice(["#last", None])),
        lambda: paragraph.add_comment(token(), on=word),
        lambda: paragraph.add_footnote(token(), after=word),
        lambda: paragraph.add_bookmark(f"mark{chance.getrandbits(40)}"),
        lambda: chance.choice([paragraph.append_page_break, lambda: paragraph.append_image("logo.png")])(),
        lambda: chance.choice([lambda: paragraph.resize_image(width=chance.randint(9, 99)), paragraph.delete_image])(),
    ]


def _paragraph_edits(paragraph, others, chance, token):
    return [
        lambda: paragraph.insert_after(token()),
        lambda: paragraph.insert_before(token()),
        lambda: paragraph.insert_table_after([[token(), token()]]),
        lambda: paragraph.delete(),
        lambda: paragraph.delete(),
        lambda: paragraph.move_after(chance.choice(others)),
        lambda: paragraph.move_before(chance.choice(others)),
        lambda: paragraph.set_style(chance.choice(["Quote", "Heading 2"])),
        lambda: paragraph.set_layout(align=chance.choice(["center", "right"])),
        lambda: paragraph.set_list(chance.choice(["bullet", "number", None])),
    ]


def _table_edits(document, table, chance, token):
    row, column = chance.randint(1, table.row_count), chance.randint(1, table.column_count)
    return [
        lambda: table.set_values([[token()]], row, column),
        lambda: table.cell(row, column).set_format(fill=chance.choice(COLORS)),
        lambda: table.insert_rows(row, [[token()]]),
        lambda: table.append_rows([[token() for _ in range(table.column_count)]]),
        lambda: table.delete_rows(row),
        lambda: table.insert_columns(column).set_values([[token()]], row, column),
        lambda: table.delete_columns(column),
        lambda: table.merge_cells(row, column, *chance.choice([(1, 2), (2, 1)])),
        lambda: table.set_column_widths([chance.randint(40, 90)] * table.column_count),
        lambda: table.insert_paragraph_after(token()),
        lambda: table.cell(row, column).set_text(f"{token()}\n{token()}"),
        lambda: table.set_style("Table Grid"),
        lambda: table.move_after(chance.choice(document.paragraphs() or [table])),
        lambda: table.delete(),
    ]


def _document_edits(document, chance, token):
    notes = document.footnotes() + document.comments()
    return [
        lambda: document.append_paragraph(token()),
        lambda: document.append_list([token(), token()], "number"),
        lambda: document.footer().append_paragraph(token()).append_page_number(),
        lambda: document.section().set_page(margins=chance.randint(36, 90)),
        lambda: document.append_section(),
        lambda: document.define_style("Normal", size=chance.randint(9, 14)),
        lambda: notes and chance.choice(notes).delete(),
        lambda: notes and chance.choice(notes).set_text(token()),
        lambda: document.replace(chance.choice(re.findall(r"tk\d+z", document.get_text()) or ["none"]), token()),
        lambda: document.append_heading(token(), 2),
        lambda: document.append_table([[token()], [token()]]),
        lambda: chance.choice([document.append_page_break, lambda: document.append_image("logo.png")])(),
        lambda: chance.choice(document.sections()).header(chance.choice(["default", "first"])).set_text(token()),
        lambda: _refer(document, chance),
    ]
