"""The pieces of a chart part, as XML text with the prefixes `c` and `a`."""

import math
import re
from html import escape

from redraft.core.errors import RedraftError
from redraft.ooxml.charts.model import Data, Series, Value

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ACCENTS = 6
# After the theme's six accents come the same ones darker, then lighter.
_ROUNDS = ("", '<a:lumMod val="60000"/>', '<a:lumMod val="60000"/><a:lumOff val="40000"/>')
_WHITE_EDGE = '<a:ln w="12700"><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:ln>'
ROUND_KINDS = ("pie", "doughnut", "ofPie")


def quoted(value: object) -> str:
    return escape(_NOT_IN_XML.sub("", str(value)))


def flags(**values: object) -> str:
    return "".join(
        f'<c:{name} val="{int(value) if isinstance(value, bool) else value}"/>' for name, value in values.items()
    )


def muted(share: int) -> str:
    """The text colour, at `share` percent of its strength."""
    tone = f'<a:lumMod val="{share}000"/><a:lumOff val="{100 - share}000"/>'
    return f'<a:solidFill><a:schemeClr val="tx1">{tone}</a:schemeClr></a:solidFill>'


def title(text: str, size: float | None, upright: bool = False) -> str:
    look = 'b="0"' + (f' sz="{round(size * 100)}"' if size else "")
    lines = "".join(
        f"<a:p><a:pPr><a:defRPr {look}/></a:pPr><a:r><a:rPr {look}/><a:t>{quoted(line)}</a:t></a:r></a:p>"
        for line in text.split("\n")
    )
    body = '<a:bodyPr rot="-5400000" vert="horz"/>' if upright else "<a:bodyPr/>"
    return f"<c:title><c:tx><c:rich>{body}<a:lstStyle/>{lines}</c:rich></c:tx>{flags(overlay=False)}</c:title>"


def labels(kind: str, placed: bool = True) -> str:
    is_round = kind in ROUND_KINDS
    position = {"pie": "outEnd", "line": "t", "scatter": "t"}.get(kind)
    shown = flags(
        showLegendKey=False,
        showVal=not is_round,
        showCatName=False,
        showSerName=False,
        showPercent=is_round,
        showBubbleSize=False,
    )
    return f"<c:dLbls>{flags(dLblPos=position) if position and placed else ''}{shown}</c:dLbls>"


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def cache(values: list[Value], numeric: bool, number_format: str) -> str:
    """What goes inside a `numCache`, `strCache` or literal."""
    kept = (
        (index, value) for index, value in enumerate(values) if (is_number(value) if numeric else value is not None)
    )
    points = "".join(f'<c:pt idx="{index}"><c:v>{quoted(value)}</c:v></c:pt>' for index, value in kept)
    code = f"<c:formatCode>{quoted(number_format)}</c:formatCode>" if numeric else ""
    return f"{code}{flags(ptCount=len(values))}{points}"


def data(tag: str, cells: Data) -> str:
    """`tag` is tx, cat, val, xVal or yVal."""
    values = list(cells.values)
    if tag == "tx" and not cells.reference:
        return f"<c:tx><c:v>{quoted(values[0])}</c:v></c:tx>" if values else ""
    numeric = tag in ("val", "yVal") or (tag != "tx" and all(value is None or is_number(value) for value in values))
    kind, inner = "num" if numeric else "str", cache(values, numeric, cells.number_format)
    if not cells.reference:
        return f"<c:{tag}><c:{kind}Lit>{inner}</c:{kind}Lit></c:{tag}>"
    source = f"<c:f>{quoted(cells.reference)}</c:f><c:{kind}Cache>{inner}</c:{kind}Cache>"
    return f"<c:{tag}><c:{kind}Ref>{source}</c:{kind}Ref></c:{tag}>"


def points(series: Series, kind: str) -> str:
    across, up = ("xVal", "yVal") if kind in ("scatter", "bubble") else ("cat", "val")
    return (data(across, series.categories) if series.categories else "") + data(up, series.values)


def slice_look(index: int) -> str:
    look = f"<c:spPr>{fill(None, index)}{_WHITE_EDGE}</c:spPr>"
    return f"<c:dPt>{flags(idx=index, bubble3D=False)}{look}</c:dPt>"


def series(series: Series, kind: str, index: int, with_labels: bool) -> str:
    paint = fill(series.color, index)
    dot = f"<c:marker>{flags(symbol='circle', size=7)}<c:spPr>{paint}<a:ln><a:noFill/></a:ln></c:spPr></c:marker>"
    stroke = f'<c:spPr><a:ln w="28575" cap="rnd">{paint}<a:round/></a:ln></c:spPr>'
    if kind in ROUND_KINDS:
        look = "".join(map(slice_look, range(len(series.values.values))))
    elif kind == "scatter":
        look = f'<c:spPr><a:ln w="19050"><a:noFill/></a:ln></c:spPr>{dot}'
    elif kind in ("line", "radar", "stock"):
        look = f"{stroke}<c:marker>{flags(symbol='none')}</c:marker>"
    else:
        look = f"<c:spPr>{paint}</c:spPr>" + flags(invertIfNegative=False) * (kind in ("column", "bar"))
    return (
        f"<c:ser>{flags(idx=index, order=index)}{data('tx', series.name)}{look}{labels(kind) * with_labels}"
        f"{points(series, kind)}{flags(smooth=False) * (kind in ('line', 'scatter'))}</c:ser>"
    )


def fill(color: str | None, index: int) -> str:
    if color is None:
        tone = _ROUNDS[index // _ACCENTS % len(_ROUNDS)]
        return f'<a:solidFill><a:schemeClr val="accent{index % _ACCENTS + 1}">{tone}</a:schemeClr></a:solidFill>'
    if not re.fullmatch("#?[0-9A-Fa-f]{6}", str(color)):
        raise RedraftError("invalid-argument", f"{color!r} is not a colour.", 'Write it as "#RRGGBB".')
    return f'<a:solidFill><a:srgbClr val="{color.lstrip("#").upper()}"/></a:solidFill>'
