"""A chart as plain values."""

from collections.abc import Sequence

from msgspec import Struct

CONTENT_TYPE = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
KINDS = ("column", "bar", "line", "area", "pie", "doughnut", "scatter")
LEGEND_POSITIONS = {"bottom": "b", "right": "r", "top": "t", "left": "l"}

Value = float | str | None


class Data(Struct):
    """Cells: their `reference`, such as `Data!$B$2:$B$9` (None for literals), and the values cached from them."""

    values: Sequence[Value]
    reference: str | None = None
    number_format: str = "General"


class Series(Struct, kw_only=True):
    """`categories` are a scatter chart's x values. `kind` is None for the chart's own; `secondary` is its axis."""

    name: Data
    values: Data
    categories: Data | None = None
    kind: str | None = None
    secondary: bool = False
    color: str | None = None

    @property
    def label(self) -> str:
        return " ".join(str(each) for each in self.name.values if each is not None)


class Chart(Struct, kw_only=True):
    """`kind` is one of KINDS, or for a chart that was read also radar, bubble, stock, surface or ofPie.

    `stacked` may be `"percent"`. `legend` is a key of LEGEND_POSITIONS. `number_format` is that of the value axis.
    """

    kind: str
    series: list[Series]
    title: str | None = None
    stacked: bool | str = False
    legend: str | None = "bottom"
    data_labels: bool = False
    category_title: str | None = None
    value_title: str | None = None
    number_format: str | None = None
    font_size: float = 10
