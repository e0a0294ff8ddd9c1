"""Format codes into sections of tokens."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

# Both are Unicode noncharacters, and each applies to the character after it.
PAD = "\ufdd0"
"""Leaves a gap as wide as that character."""
FILL = "\ufdd1"
"""Repeats that character to fill the cell."""

BUILTIN_FORMATS = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: '"$"#,##0_);\\("$"#,##0\\)',
    6: '"$"#,##0_);[Red]\\("$"#,##0\\)',
    7: '"$"#,##0.00_);\\("$"#,##0.00\\)',
    8: '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)',
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: "m/d/yyyy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: "m/d/yyyy h:mm",
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)',
    42: '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* \\(#,##0.00\\);_(* "-"??_);_(@_)',
    44: '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
    # These depend on the East Asian edition of Excel, which a file does not name. Each is the commonest reading.
    **dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"'),
    30: "m/d/yy",
    31: 'yyyy"年"m"月"d"日"',
    32: 'h"時"mm"分"',
    33: 'h"時"mm"分"ss"秒"',
    **dict.fromkeys((34, 55), '上午/下午h"時"mm"分"'),
    **dict.fromkeys((35, 56), '上午/下午h"時"mm"分"ss"秒"'),
}

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|\\(?P<escaped>.?)|_(?P<pad>.)|\*(?P<fill>.)|\[(?P<elapsed>h+|m+|s+)\]|\[(?P<bracket>[^\]]*)\]'
    r"|(?P<general>general|G/通用格式|G/標準)|(?P<noon>am/pm|a/p|上午/下午)|(?P<exponent>e[+-])|(?P<calendar>b[12])"
    r"|(?P<date>y+|m+|d+|h+|s+|e+|g+|b+|a{3,})|(?P<digit>[0#?])|(?P<symbol>[.,%/@;])|(?P<literal>.)",
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*", re.IGNORECASE)
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_COLOR_NAMES = ("black", "white", "red", "green", "blue", "yellow", "magenta", "cyan")


class Token(NamedTuple):
    """`kind` is a group name of the pattern above, or the symbol itself."""

    kind: str
    text: str


class Section(NamedTuple):
    """`color` is an index into the workbook's palette. `locale` is a Windows locale id; `numerals` is n of DBNum n."""

    tokens: tuple[Token, ...]
    kind: Literal["number", "date", "general", "text"]
    color: int | None = None
    condition: tuple[str, float] | None = None
    locale: int = 0
    numerals: int = 0


@lru_cache(maxsize=1024)
def sections(code: str) -> tuple[Section, ...]:
    parts: list[list[Token]] = [[]]
    for match in _TOKEN.finditer(code or "General"):
        kind = match.lastgroup or "literal"
        if match[0] == ";":
            parts.append([])
        else:
            parts[-1].append(_token(kind, match[kind]))
    return tuple(map(_section, parts))


def _token(kind: str, text: str) -> Token:
    if kind in ("quoted", "escaped", "pad", "fill"):
        return Token("literal", {"pad": PAD, "fill": FILL}.get(kind, "") + text)
    return Token(text if kind == "symbol" else kind, text.lower() if kind in ("date", "elapsed") else text)


def _section(tokens: list[Token]) -> Section:
    section = Section((), "number")
    shown = []
    for token in tokens:
        if token.kind == "bracket":
            section, currency = _read_bracket(section, token.text)
            shown += [Token("literal", currency)] if currency else []
        elif token.kind != "calendar":
            shown.append(token)
    kinds = {token.kind for token in shown}
    if kinds & {"date", "elapsed", "noon"}:
        section = section._replace(kind="date")
    elif "general" in kinds:
        section = section._replace(kind="general")
    elif "@" in kinds:
        section = section._replace(kind="text")
    return section._replace(tokens=tuple(shown))


def _read_bracket(section: Section, text: str) -> tuple[Section, str]:
    """The section with what the bracket sets, and the currency symbol that it shows."""
    lower = text.lower()
    if text.startswith("$"):
        currency, _, locale = text[1:].partition("-")
        known = {"x-sysdate": "F800", "x-systime": "F400", "zh-tw": "404", "zh-cn": "804", "ja-jp": "411"}
        locale = known.get(locale.lower().partition(",")[0].removesuffix("-x-gannen"), locale)
        return section._replace(locale=int(locale, 16) if re.fullmatch("[0-9A-Fa-f]+", locale) else 0), currency
    if lower in _COLOR_NAMES:
        return section._replace(color=8 + _COLOR_NAMES.index(lower)), ""
    if match := re.fullmatch(r"color\s*(\d+)", lower):
        return section._replace(color=7 + int(match[1])), ""
    if match := re.fullmatch(r"dbnum([123])", lower):
        return section._replace(numerals=int(match[1])), ""
    if match := _CONDITION.fullmatch(text):
        return section._replace(condition=(match[1], float(match[2]))), ""
    return section, ""
