"""Calls that are answered here, because the engine's answer would differ from Excel's."""

from redraft.units.sheet.calc.groups import Read
from redraft.units.sheet.calc.outcomes import Block, Outcome, first_value, literal
from redraft.units.sheet.calc.program import Call, Code
from redraft.units.sheet.calc.writer import Answers, Helper, Writer
from redraft.units.sheet.cells import Error
from redraft.units.sheet.formula.address import parse_cell, split_sheet
from redraft.units.sheet.number_format import format_value


def _text(writer: Writer, call: Call) -> Answers:
    """A number is formatted as a cell would show it."""
    if len(call.arguments) != 2:
        return None
    date1904 = writer.evaluator.mirror.book.date1904

    def answer(value: Outcome, code: Outcome) -> str | None:
        if isinstance(value, bool) or not isinstance(value, int | float) or not isinstance(code, str) or not code:
            return None
        shown = format_value(value, code, date1904)
        return literal(shown.text if shown.showable else Error("#VALUE!"))

    return list(map(answer, *map(writer.values, call.arguments), strict=False))


def _subtotal(writer: Writer, call: Call) -> Answers:
    """The engine sees hidden rows and nested totals only in a plain reference, so others are worked out first."""
    place = 1 if call.name == "SUBTOTAL" else 2
    if len(call.arguments) != place + 1 or isinstance((code := call.arguments[place])[0], int):
        return None
    if not any(isinstance(part, Call) and part.name in ("OFFSET", "INDIRECT", "INDEX") for part in code):
        return None
    facts: Code = ["ROWS(", *code, ')&" "&COLUMNS(', *code, ')&" "&CELL("address",', *code, ")"]
    heads = writer.texts(call._replace(arguments=[*call.arguments[:place], []], arrays=()).spelled()[:-1])
    sheets = {name: id for id, name in writer.evaluator.sheet_names.items()}

    def text(head: str, found: Outcome) -> str | None:
        if not isinstance(found, str):
            return None
        height, width, address = found.split(" ", 2)
        name, cell = split_sheet(address)
        top, left = parse_cell(cell)
        read = Read(sheets.get(name or "", writer.group.sheet), top, left, top + int(height) - 1, left + int(width) - 1)
        return f"{head}{writer.reference(read)})"

    def answer(row: int, head: str, found: Outcome) -> str | None:
        if not isinstance(found, Block):
            return text(head, found)
        texts = [text(head, address) or "#REF!" for address in found.values]
        results = writer.evaluator.evaluate([(writer.group, row)] * len(texts), texts)
        return literal(found._replace(values=list(map(first_value, results))))

    return list(map(answer, writer.rows, heads, writer.values(call.mapped(facts)), strict=False))


CORRECTIONS: dict[str, Helper] = {"TEXT": _text, "SUBTOTAL": _subtotal, "AGGREGATE": _subtotal}
