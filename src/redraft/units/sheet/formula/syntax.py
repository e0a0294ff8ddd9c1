"""The syntax tree of a formula, and errors that say where one is malformed."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from redraft.core.errors import RedraftError
from redraft.units.sheet.formula.lexer import Kind, Token


class Form(Enum):
    LEAF = "leaf"
    MISSING = "missing"
    """An argument that was left out."""
    CALL = "call"
    APPLY = "apply"
    """A call of a computed function, as in `LAMBDA(x, x)(1)`. The first child is the function."""
    GROUP = "group"
    ARRAY = "array"
    PREFIX = "prefix"
    POSTFIX = "postfix"
    INFIX = "infix"


class Node(NamedTuple):
    """`token` is the leaf, the function's name or the operator. The node spans `tokens[start:end]`."""

    form: Form
    token: Token
    start: int
    end: int
    children: tuple[Node, ...] = ()

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


_POWERS = {"&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5, "%": 6, ",": 8, " ": 10, ":": 11, "#": 12}
_POWERS |= dict.fromkeys(("=", "<", ">", "<=", ">=", "<>"), 1)
_SIGN_POWER, _AT_POWER = 7, 9
_DEEPEST = 200
_END = Token(Kind.UNKNOWN, "")
_INTERSECTION = Token(Kind.SYMBOL, " ")
_REFERENCE_KINDS = (Kind.REFERENCE, Kind.NAME, Kind.STRUCTURED, Kind.FUNCTION, Kind.SHEET, Kind.ERROR)
_HINTS = {
    ";": "Separate arguments with commas, and write decimals with a point.",
    '"': 'Close the text with ", and double any " inside it.',
    "'": "Text goes in double quotes. Single quotes go round a sheet's name: 'My data'!A1.",
    "!": "Quote a sheet's name that has spaces or signs: 'My data'!A1. Unequal is <>.",
    "=": "Compare with =, <>, <= or >=.",
    "“": 'Use straight quotes: ".',
    "": "Finish it, and close every bracket.",
}


def malformed(tokens: list[Token], problem: str, hint: str = "") -> RedraftError:
    text = "".join(token.text for token in tokens)
    shown = text if len(text) <= 120 else text[:120] + "…"
    return RedraftError("invalid-argument", f"The formula ={shown} {problem}.", hint or "Write it as in English Excel.")


def parse(tokens: list[Token]) -> Node:
    parser = _Parser(tokens)
    tree = parser.expression(0, unions=True)
    parser.expect("")
    return tree


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens
        self._next = 0
        self._depth = 0

    def expression(self, least: int, unions: bool) -> Node:
        """Operators that bind tighter than `least`. Where `unions` is false, a comma ends the expression."""
        self._depth += 1
        if self._depth > _DEEPEST:
            raise malformed(self._tokens, "is nested too deeply", "Split it over several cells.")
        left = self._operand(unions)
        while (operator := self._operator(left)) and _POWERS[operator.text] > least:
            if operator.text == "," and not (unions and _may_be_reference(left)):
                break
            if operator is not _INTERSECTION:
                self._next += 1
            if operator.text in "%#":
                left = Node(Form.POSTFIX, operator, left.start, self._next, (left,))
            else:
                right = self.expression(_POWERS[operator.text], unions)
                left = Node(Form.INFIX, operator, left.start, right.end, (left, right))
        self._depth -= 1
        return left

    def expect(self, text: str) -> None:
        if self._peek().text != text:
            raise self._unexpected()
        self._next += 1

    def _peek(self) -> Token:
        while self._next < len(self._tokens) and self._tokens[self._next].kind is Kind.SPACE:
            self._next += 1
        return self._tokens[self._next] if self._next < len(self._tokens) else _END

    def _operator(self, left: Node) -> Token | None:
        token = self._peek()
        if token.kind is Kind.SYMBOL and token.text in _POWERS:
            return token
        starts_reference = token.kind in _REFERENCE_KINDS or token.text == "("
        return _INTERSECTION if self._next > left.end and starts_reference and _may_be_reference(left) else None

    def _operand(self, unions: bool) -> Node:
        token, start = self._peek(), self._next
        if token.kind is Kind.SHEET:
            self._next += 1
            token = self._peek()
            if token.kind not in _REFERENCE_KINDS or token.kind is Kind.SHEET:
                raise self._unexpected()
        if token.kind is Kind.UNKNOWN or (token.kind is Kind.SYMBOL and token.text not in "+-@({"):
            raise self._unexpected()
        self._next += 1
        if token.kind is Kind.FUNCTION:
            arguments = self._arguments()
            return self._applied(Node(Form.CALL, token, start, self._next, arguments))
        if token.kind is not Kind.SYMBOL:
            return Node(Form.LEAF, token, start, self._next)
        if token.text == "(":
            inner = self.expression(0, unions=True)
            self.expect(")")
            return self._applied(Node(Form.GROUP, token, start, self._next, (inner,)))
        if token.text == "{":
            self._constants()
            return Node(Form.ARRAY, token, start, self._next)
        operand = self.expression(_AT_POWER if token.text == "@" else _SIGN_POWER, unions)
        return Node(Form.PREFIX, token, start, operand.end, (operand,))

    def _applied(self, node: Node) -> Node:
        while self._next < len(self._tokens) and self._tokens[self._next].text == "(":
            if node.form is Form.GROUP and node.children[0].form not in (Form.CALL, Form.LEAF):
                raise self._unexpected()
            arguments = self._arguments()
            node = Node(Form.APPLY, node.token, node.start, self._next, (node, *arguments))
        return node

    def _arguments(self) -> tuple[Node, ...]:
        self.expect("(")
        arguments: list[Node] = []
        while arguments or self._peek().text != ")":
            if self._peek().text in (",", ")"):
                arguments.append(Node(Form.MISSING, _END, self._next, self._next))
            else:
                arguments.append(self.expression(0, unions=False))
            if self._peek().text != ",":
                break
            self._next += 1
        self.expect(")")
        return tuple(arguments)

    def _constants(self) -> None:
        widths = [0]
        while True:
            if self._peek().text in ("-", "+"):
                self._next += 1
            token = self._peek()
            if token.kind not in (Kind.NUMBER, Kind.TEXT, Kind.ERROR) and token.text.upper() not in ("TRUE", "FALSE"):
                raise self._unexpected("Only constants go between { and }: {1,2;3,4}.")
            self._next += 1
            widths[-1] += 1
            if self._peek().text not in (",", ";"):
                break
            widths += [0] * (self._peek().text == ";")
            self._next += 1
        self.expect("}")
        if len(set(widths)) > 1:
            raise malformed(self._tokens, "has an array with rows of different lengths", "Make them equally long.")

    def _unexpected(self, hint: str = "") -> RedraftError:
        text = self._peek().text
        place = 2 + sum(len(token.text) for token in self._tokens[: self._next])
        problem = f"has an unexpected {text} at character {place}" if text else "ends too early"
        return malformed(self._tokens, problem, hint or _HINTS.get(text, "Check the operators and brackets there."))


def _may_be_reference(node: Node) -> bool:
    if node.form is Form.GROUP:
        return _may_be_reference(node.children[0])
    return node.token.kind in _REFERENCE_KINDS or node.token.text in (":", ",", " ", "#", "@")
