"""Splits formula text into tokens. It never fails, and the tokens' texts add up to the input."""

import re
from enum import Enum
from typing import NamedTuple

from redraft.units.sheet.formula.address import COLUMN, ROW


class Kind(Enum):
    TEXT = "text"
    SHEET = "sheet"
    """What comes before a reference or name, with its `!`: `Data!`, `'Jan:Dec'!`, `[1]Data!` or `#REF!`."""
    ERROR = "error"
    REFERENCE = "reference"
    NUMBER = "number"
    STRUCTURED = "structured"
    FUNCTION = "function"
    """A name that `(` follows."""
    NAME = "name"
    SPACE = "space"
    SYMBOL = "symbol"
    UNKNOWN = "unknown"


class Token(NamedTuple):
    kind: Kind
    text: str


ERROR_CODES = (
    *("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A", "#GETTING_DATA", "#SPILL!", "#CONNECT!"),
    *("#BLOCKED!", "#UNKNOWN!", "#FIELD!", "#CALC!", "#BUSY!", "#PYTHON!", "#EXTERNAL!", "#TIMEOUT!"),
)

# Excel takes nearly any character beyond ASCII in a name, but curly quotes are far likelier a typing slip.
_WIDE = r"\u00a1-\u2017\u201e-\u2fff\u3001-\U0010ffff"
_LETTER = rf"[A-Za-z0-9_.\\?{_WIDE}]"
NAME = rf"[A-Za-z_\\{_WIDE}]{_LETTER}*+"
_CELL = rf"\$?{COLUMN}\$?{ROW}"
_END = rf"(?!{_LETTER}|[(\[!])"
_BRACKETS = r"\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*+\])*+\]"
_PATTERNS = {
    Kind.TEXT: r'"(?:[^"]|"")*+"',
    Kind.SHEET: (
        rf"'(?:[^']|'')++'!|(?!{_CELL}:)(?:\[[^\[\]]+\])?{_LETTER}++(?::{_LETTER}++)?!|\[[^\[\]]+\]!"
        r"|\#REF!(?=[$\w#])"
    ),
    Kind.ERROR: "(?i:" + "|".join(map(re.escape, ERROR_CODES)) + ")",
    Kind.REFERENCE: rf"(?:{_CELL}(?::{_CELL})?|\$?{COLUMN}:\$?{COLUMN}|\$?{ROW}:\$?{ROW}){_END}",
    Kind.NUMBER: r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
    Kind.STRUCTURED: rf"(?:{NAME})?{_BRACKETS}",
    Kind.FUNCTION: rf"{NAME}(?=\()",
    Kind.NAME: NAME,
    Kind.SPACE: r"\s+",
    Kind.SYMBOL: r"<=|>=|<>|[-+*/^&=<>%:,;(){}@#]",
    Kind.UNKNOWN: ".",
}
_TOKEN = re.compile("|".join(f"({pattern})" for pattern in _PATTERNS.values()), re.DOTALL)
_KINDS = (Kind.UNKNOWN, *_PATTERNS)


def tokenize(text: str) -> list[Token]:
    """The tokens of a formula without its leading `=`."""
    return [Token(_KINDS[match.lastindex or 0], match[0]) for match in _TOKEN.finditer(text)]
