"""Between the formula that people type and the one that a file stores."""

import re
from functools import lru_cache

from redraft.units.sheet.formula.functions import FUNCTIONS, find_function, plain_name, words
from redraft.units.sheet.formula.lexer import Kind, Token, tokenize
from redraft.units.sheet.formula.structured import parse_structured
from redraft.units.sheet.formula.syntax import Form, Node, malformed, parse

_LONGEST_FORMULA = 8192
_LONGEST_TEXT = 255
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TAKING_FUNCTIONS = {"BYCOL", "BYROW", "GROUPBY", "MAKEARRAY", "MAP", "PIVOTBY", "REDUCE", "SCAN"}
_NAMED_LIKE_WORDS = words("ADDRESS DATE DAY DAYS INDEX MONTH N PRICE RATE T TYPE VALUE YEAR")


@lru_cache(maxsize=1024)
def to_stored(typed: str, table: str = "") -> str:
    """Checks a typed formula and adds its prefixes. `table` is the one that holds the cell, for `[@Price]`.

    It refuses what would make Excel call the file damaged.
    """
    text = typed.strip().removeprefix("=").strip()
    tokens = tokenize(text)
    if len(text) > _LONGEST_FORMULA:
        raise malformed(tokens, f"is longer than Excel's {_LONGEST_FORMULA} characters", "Split it over several cells.")
    if _NOT_IN_XML.search(text):
        raise malformed(tokens, "holds a control character", "Write it with CHAR().")
    writer = _Prefixer(tokens, table)
    writer.visit(parse(tokens))
    return "".join(writer.pieces)


def to_typed(stored: str) -> str:
    """With its `=`, and without prefixes."""
    if "_xl" not in stored and "[" not in stored:
        return "=" + stored
    tokens = tokenize(stored)
    pieces = [_typed_piece(token) for token in tokens]
    closing = _closing_brackets(tokens)
    for index, token in enumerate(tokens):
        if token.kind is Kind.FUNCTION and pieces[index] in ("SINGLE", "ANCHORARRAY") and index + 1 in closing:
            first, last = index + 2, closing[index + 1]
            first += tokens[first].kind is Kind.SHEET
            is_operand = first + 1 == last or (
                tokens[first].kind is Kind.FUNCTION and closing.get(first + 1) == last - 1
            )
            if pieces[index] == "SINGLE":
                pieces[index] = "@"
                if is_operand:
                    pieces[index + 1] = pieces[last] = ""
            elif is_operand:
                pieces[index], pieces[index + 1], pieces[last] = "", "", "#"
    return "=" + "".join(pieces)


def _typed_piece(token: Token) -> str:
    if token.kind is Kind.STRUCTURED:
        return parse_structured(token.text).typed()
    if token.kind is Kind.NAME and token.text.startswith("_xlop."):
        return f"[{plain_name(token.text)}]"
    return plain_name(token.text) if token.kind in (Kind.FUNCTION, Kind.NAME) else token.text


def _closing_brackets(tokens: list[Token]) -> dict[int, int]:
    closing, opened = {}, []
    for index, token in enumerate(tokens):
        if token.text == "(":
            opened.append(index)
        elif token.text == ")" and opened:
            closing[opened.pop()] = index
    return closing


class _Prefixer:
    """Rewrites `pieces`, the text of each token, so that spacing stays as it was typed."""

    def __init__(self, tokens: list[Token], table: str) -> None:
        self._tokens = tokens
        self._table = table
        self.pieces = [token.text for token in tokens]

    def visit(self, node: Node, variables: frozenset[str] = frozenset()) -> None:
        wrapped = []
        waiting = [node]
        while waiting:
            node = waiting.pop()
            if node.form is Form.LEAF:
                self.pieces[node.end - 1] = self._leaf(node, variables)
            elif node.form is Form.CALL and self._tokens[node.start].kind is not Kind.SHEET:
                self._call(node, variables)
            else:
                waiting += node.children
                wrapped += [node] * (node.token.text in ("@", "#"))
        for node in reversed(wrapped):
            self._wrap(node)

    def _wrap(self, node: Node) -> None:
        first, last = node.start, node.end - 1
        if node.token.text == "#":
            if node.children[0].token.kind not in (Kind.REFERENCE, Kind.NAME, Kind.FUNCTION, Kind.ERROR):
                raise malformed(self._tokens, "has a # that follows no cell", "Write a spill range like A1#.")
            self.pieces[first], self.pieces[last] = "_xlfn.ANCHORARRAY(" + self.pieces[first], ")"
        elif node.children[0].form is Form.GROUP:
            self.pieces[first] = "_xlfn.SINGLE"
        else:
            self.pieces[first] = "_xlfn.SINGLE("
            self.pieces[last] += ")"

    def _leaf(self, node: Node, variables: frozenset[str]) -> str:
        kind, text = node.token
        if kind is Kind.NAME and node.end - node.start == 1 and plain_name(text).upper() in variables:
            return "_xlpm." + plain_name(text)
        if kind is Kind.ERROR or (kind is Kind.NAME and text.upper() in ("TRUE", "FALSE")):
            return text.upper()
        if kind is Kind.TEXT and len(text[1:-1].replace('""', '"')) > _LONGEST_TEXT:
            raise malformed(self._tokens, f"has text of over {_LONGEST_TEXT} characters", "Join shorter ones with &.")
        if kind is Kind.STRUCTURED:
            reference = parse_structured(text)
            if not (table := reference.table or self._table):
                raise malformed(self._tokens, f"has {text} outside a table", f"Name the table: Sales{text}.")
            return reference._replace(table=table).stored()
        return text

    def _call(self, node: Node, variables: frozenset[str]) -> None:
        name, arguments = plain_name(node.token.text), list(node.children)
        function = find_function(name)
        if name.upper() in variables and function is None:
            self.pieces[node.start] = "_xlpm." + name
        elif function:
            self.pieces[node.start] = function.stored_name
            self._check_count(function.name, len(arguments))
            if function.name in ("LET", "LAMBDA"):
                self._declare(function.name, arguments, variables)
                return
            if function.name in _TAKING_FUNCTIONS:
                self._mark_functions(arguments[1:], variables)
        for argument in arguments:
            if not self.pieces[argument.start].startswith("_xleta."):
                self.visit(argument, variables)

    def _check_count(self, name: str, count: int) -> None:
        function = FUNCTIONS[name]
        if not function.required <= count <= function.most:
            least, most = function.required, function.most
            wanted = f"{least}" if least == most else f"at least {least}" if count < least else f"at most {most}"
            raise malformed(self._tokens, f"gives {name} {count} argument{'s' * (count != 1)}", f"It takes {wanted}.")
        if function.repeating == 2 and (count - function.required) % 2:
            raise malformed(self._tokens, f"gives {name} half of a pair of arguments", "Complete the last pair.")

    def _declare(self, function: str, arguments: list[Node], variables: frozenset[str]) -> None:
        *declarations, body = arguments
        if function == "LET" and len(declarations) % 2:
            raise malformed(self._tokens, "has a LET with no result", "Write LET(name, value, ..., result).")
        for index in range(0, len(declarations), 2 if function == "LET" else 1):
            declared = declarations[index]
            kind, text = declared.token
            optional = function == "LAMBDA" and text.startswith(("[", "_xlop."))
            if declared.form is not Form.LEAF or not (kind is Kind.NAME or optional):
                shown = "".join(token.text for token in self._tokens[declared.start : declared.end])
                raise malformed(self._tokens, f"uses {shown!r} as a name in {function}", "Pick a word, such as total.")
            if function == "LET":
                self.visit(declarations[index + 1], variables)
            name = plain_name(text.strip("[]"))
            self.pieces[declared.start] = ("_xlop." if optional else "_xlpm.") + name
            variables |= {name.upper()}
        self.visit(body, variables)

    def _mark_functions(self, arguments: list[Node], variables: frozenset[str]) -> None:
        """A function that is passed by its name, as in `BYROW(A1:C9, SUM)`, has a prefix of its own."""
        for argument in arguments:
            name = plain_name(argument.token.text).upper()
            is_word = argument.token.kind is Kind.NAME and argument.form is Form.LEAF
            if is_word and name in FUNCTIONS and name not in {"TRUE", "FALSE", *variables, *_NAMED_LIKE_WORDS}:
                self.pieces[argument.start] = "_xleta." + name
