"""A new chart part, in the theme's colours and fonts."""

from redraft.core.errors import RedraftError
from redraft.ooxml import xml
from redraft.ooxml.charts import edit, markup
from redraft.ooxml.charts.markup import flags
from redraft.ooxml.charts.model import KINDS, Chart, Series
from redraft.ooxml.namespaces import declarations

# Back to front.
_COMBINABLE = ("area", "column", "line")
_NO_LINE = "<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>"


def build_chart(chart: Chart, strict: bool = False, framed: bool = False) -> xml.Element:
    """A `framed` chart has a background and an edge, as one that lies over cells needs."""
    groups = _groups(chart)
    plots = "".join(_plot(chart, kind, secondary, members) for (secondary, kind), members in groups.items())
    sides = () if chart.kind in markup.ROUND_KINDS else sorted({secondary for secondary, _ in groups})
    edge = f'<a:solidFill><a:schemeClr val="bg1"/></a:solidFill><a:ln w="9525">{markup.muted(15)}</a:ln>'
    text = f'<a:defRPr sz="{round(chart.font_size * 100)}">{markup.muted(75)}</a:defRPr>'
    root = xml.parse(
        f"<c:chartSpace {declarations('c', 'a', 'r', strict=strict)}>{flags(date1904=False, roundedCorners=False)}"
        f"<c:chart>{flags(autoTitleDeleted=True)}"
        f"<c:plotArea><c:layout/>{plots}{''.join(_axes(chart, side) for side in sides)}</c:plotArea>"
        f"{flags(plotVisOnly=True, dispBlanksAs='gap')}</c:chart>"
        f"<c:spPr>{edge if framed else '<a:noFill/><a:ln><a:noFill/></a:ln>'}</c:spPr>"
        f'<c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr>{text}</a:pPr><a:endParaRPr lang="en-US"/></a:p></c:txPr>'
        "</c:chartSpace>"
    )
    edit.set_title(root, chart.title)
    edit.set_legend(root, chart.legend)
    if chart.category_title or chart.value_title:
        edit.set_axis_titles(root, chart.category_title, chart.value_title)
    return root


def _groups(chart: Chart) -> dict[tuple[bool, str], list[tuple[int, Series]]]:
    kinds = {chart.kind, *(series.kind for series in chart.series if series.kind)}
    if unknown := kinds - set(KINDS):
        raise _refused(f"There is no chart kind {unknown.pop()!r}.", f"Use one of: {', '.join(KINDS)}.")
    if not chart.series:
        raise _refused("A chart needs at least one series.", "Give it some values.")
    if len(kinds) > 1 and not kinds <= set(_COMBINABLE):
        raise _refused(f"One chart cannot combine {' and '.join(sorted(kinds))}.", "Column, line and area combine.")
    if all(series.secondary for series in chart.series):
        raise _refused("Every series is on the secondary axis.", "Leave at least one on the primary axis.")
    groups: dict[tuple[bool, str], list[tuple[int, Series]]] = {}
    for index, series in enumerate(chart.series):
        secondary = series.secondary and chart.kind not in markup.ROUND_KINDS
        groups.setdefault((secondary, series.kind or chart.kind), []).append((index, series))
    return dict(sorted(groups.items()))


def _plot(chart: Chart, kind: str, secondary: bool, members: list[tuple[int, Series]]) -> str:
    stacked = chart.stacked if kind == chart.kind and not secondary else False
    grouping = "percentStacked" if stacked == "percent" else "stacked" if stacked else "standard"
    tag, before, after = kind, flags(grouping=grouping), flags(marker=True) * (kind == "line")
    if kind in ("column", "bar"):
        tag, after = "bar", flags(gapWidth=60, overlap=100 if stacked else -8)
        before = flags(barDir=kind[:3], grouping=grouping if stacked else "clustered")
    elif kind == "scatter":
        before = flags(scatterStyle="lineMarker")
    if is_round := kind in markup.ROUND_KINDS:
        before, after = "", flags(firstSliceAng=0) + flags(holeSize=58) * (kind == "doughnut")
    else:
        after += flags(axId=1 + 2 * secondary) + flags(axId=2 + 2 * secondary)
    series = "".join(markup.series(each, kind, index, chart.data_labels) for index, each in members)
    return f"<c:{tag}Chart>{before}{flags(varyColors=is_round)}{series}{after}</c:{tag}Chart>"


def _axes(chart: Chart, secondary: bool) -> str:
    across, up, is_bar = 1 + 2 * secondary, 2 + 2 * secondary, chart.kind == "bar"
    grid = f'<c:majorGridlines><c:spPr><a:ln w="9525">{markup.muted(15)}</a:ln></c:spPr></c:majorGridlines>'
    code = None if secondary else chart.number_format or ("0%" if chart.stacked == "percent" else None)
    ticks = flags(majorTickMark="none", minorTickMark="none", tickLblPos="low" if not is_bar else "nextTo")
    # Bars read from the top down, like the rows that they come from.
    category = (
        f"{flags(axId=across)}<c:scaling>{flags(orientation='maxMin' if is_bar else 'minMax')}</c:scaling>"
        f"{flags(delete=secondary, axPos='l' if is_bar else 'b')}{_number_format(None)}{ticks}"
        f'<c:spPr><a:ln w="9525">{markup.muted(35)}</a:ln></c:spPr>{flags(crossAx=up, crosses="autoZero")}'
    )
    between = "midCat" if {series.kind or chart.kind for series in chart.series} <= {"area", "scatter"} else "between"
    value = (
        f"{flags(axId=up)}<c:scaling>{flags(orientation='minMax')}</c:scaling>"
        f"{flags(delete=False, axPos=('bt' if is_bar else 'lr')[secondary])}"
        f"{grid * (not secondary)}{_number_format(code)}"
        f"{flags(majorTickMark='none', minorTickMark='none', tickLblPos='nextTo')}{_NO_LINE}"
        f"{flags(crossAx=across, crosses='max' if secondary != is_bar else 'autoZero', crossBetween=between)}"
    )
    if chart.kind == "scatter":
        return f"<c:valAx>{category}{flags(crossBetween=between)}</c:valAx><c:valAx>{value}</c:valAx>"
    spacing = flags(auto=True, lblAlgn="ctr", lblOffset=100, noMultiLvlLbl=False)
    return f"<c:catAx>{category}{spacing}</c:catAx><c:valAx>{value}</c:valAx>"


def _number_format(code: str | None) -> str:
    return f'<c:numFmt formatCode="{markup.quoted(code or "General")}" sourceLinked="{int(code is None)}"/>'


def _refused(message: str, hint: str) -> RedraftError:
    return RedraftError("invalid-argument", message, hint)
