"""A sheet's charts, pictures and pivot tables."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from redraft.ooxml.charts import model
from redraft.ooxml.images import attached_image
from redraft.units.sheet.edits import guards
from redraft.units.sheet.facade.drawings import Chart, ChartSources, Image
from redraft.units.sheet.facade.object_base import pick
from redraft.units.sheet.facade.pivots import PivotTable
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.objects import chart_data, charts, drawings, pivots

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range

_CHART_SIZE = 480.0, 288.0


class SheetDrawings(ChartSources):
    def add_chart(
        self,
        kind: str,
        data: str | Range,
        at: str | Range | None = None,
        *,
        title: str | None = None,
        categories: str | Range | None = None,
        series_in: str | None = None,
        stacked: bool | str = False,
        lines: Sequence[str] = (),
        secondary: Sequence[str] = (),
        colors: Sequence[str] = (),
        legend: str | None = "auto",
        data_labels: bool = False,
        category_title: str | None = None,
        value_title: str | None = None,
        number_format: str | None = None,
        width: float | None = None,
        height: float | None = None,
        name: str | None = None,
    ) -> Chart:
        """Add a column, bar, line, area, pie, doughnut or scatter chart of some cells, which may be on another sheet.

        `data` is a range or table, or several such as `A3:A9,G3:G9`. Its header row names the series, its first
        column holds the categories (or x values), and other columns of text are skipped; `series_in="rows"` turns
        that around. `at` is the top left cell, or the cells to cover; by default it goes right of the data.
        `stacked` is True or `"percent"`. For a combined chart, `lines` names the series to draw as lines, and
        `secondary` those on a second axis.

        Also: graph, plot, visualize, bar chart, pie chart, line chart, combo chart

        >>> sheet = workbook.sheet("Budget")
        >>> sheet.add_chart("column", "A3:F9", "A12", title="Spending by quarter", stacked=True)
        <Chart 'Chart 1'>
        >>> sheet.add_chart("column", "A3:A9,G3:H9", secondary=["Share"]).series()[1]["kind"]
        'line'
        """
        blocks = self._blocks(data)
        if stacked not in (True, False, "percent"):
            raise guards.invalid(f"stacked is {stacked!r}.", 'Give True, False or "percent".')
        chart = model.Chart(
            kind=guards.choice(kind, "kind", model.KINDS),
            series=chart_data.read_series(blocks, kind, series_in, self._cells(categories)),
            title=title and guards.label(title, "The title"),
            stacked=stacked,
            legend=legend,
            data_labels=bool(data_labels),
            category_title=category_title,
            value_title=value_title,
            number_format=number_format and guards.label(number_format, "number_format"),
        )
        space = charts.build(chart, lines, secondary, colors)
        size = _CHART_SIZE[0] if width is None else width, _CHART_SIZE[1] if height is None else height
        row = blocks[0][1].top if blocks[0][0] is self._sheet else 1
        anchor = drawings.add_chart_frame(self._sheet, space, *self._place(at, row, size), name)
        return Chart(self._session, anchor, drawings.charts_in(anchor)[0])

    def charts(self) -> list[Chart]:
        """The sheet's charts, from the back to the front.

        Also: list graphs

        >>> workbook.sheet("Budget").charts()
        []
        """
        anchors = self._sheet.features("anchor")
        return [Chart(self._session, anchor, chart) for anchor in anchors for chart in drawings.charts_in(anchor)]

    def chart(self, name: int | str) -> Chart:
        """Get a chart by its name, its title, or its position counting from 1.

        >>> added = workbook.sheet("Budget").add_chart("line", "A3:F9", title="Spending")
        >>> workbook.sheet("Budget").chart("Spending")
        <Chart 'Chart 1'>
        """
        titled = {chart: (chart.name, charts.describe_chart(chart._chart).get("title")) for chart in self.charts()}
        return pick("chart", name, titled)

    def add_image(
        self,
        image: str | bytes,
        at: str | Range | None = None,
        *,
        width: float | None = None,
        height: float | None = None,
        alt_text: str | None = None,
        name: str | None = None,
    ) -> Image:
        """Add a picture: a file that was given with `--attach`, by its name, or its bytes. Sizes are in points.

        `at` is its top left cell, or the cells to fit it into. A side that is not given keeps the proportions.

        Also: insert a logo, photo, picture

        >>> workbook.sheet("Budget").add_image("logo.png", "H1", height=28, alt_text="Logo")
        <Image 'Picture 1'>
        """
        found = attached_image(self._session.context.attachments, image)
        size = found.sized(*(side if side is None else drawings.length(side) for side in (width, height)))
        corner, room = self._place(at, 1, size)
        scale = min(room[0] / size[0], room[1] / size[1])
        description = alt_text and guards.label(alt_text, "alt_text", 2000)
        added = Image(
            self._session, drawings.add_picture(self._sheet, found, corner, (size[0] * scale, size[1] * scale), name)
        )
        if description:
            added.set_alt_text(description)
        return added

    def images(self) -> list[Image]:
        """The sheet's pictures, from the back to the front.

        >>> workbook.sheet("Budget").images()
        []
        """
        return [Image(self._session, anchor) for anchor in drawings.pictures(self._sheet)]

    def add_pivot_table(
        self,
        source: str | Range,
        at: str | Range = "A1",
        *,
        rows: str | Sequence[str],
        values: str | Sequence[str | Sequence[str]] | Mapping[str, str],
        columns: str | Sequence[str] = (),
        filters: Sequence[str] | Mapping[str, Any] = (),
        name: str | None = None,
        style: str | None = "Light16",
    ) -> PivotTable:
        """Add a pivot table to this sheet, with its results in the cells. `source` is a table, or a range with headers.

        Fields go by their headers. `values` are summed, or counted if they are not numbers; a dict, or pairs, choose
        sum, count, average, min, max, product, countNums, stdDev, stdDevp, var or varp. `filters` go above the table,
        and a dict says which value or values each keeps.

        Also: summarize, group by, cross-tab, aggregate

        >>> sheet = workbook.add_sheet("By owner")
        >>> pivot = sheet.add_pivot_table("Budget!A3:H9", rows="Owner", values={"Q1": "sum", "Year": "max"})
        >>> pivot.range().get_values()[:2]
        [['Owner', 'Sum of Q1', 'Max of Year'], ['Amara Obi', 37500, 153000]]
        """
        self._session.calculated()
        sheet, corner = self._find(at, self._sheet)
        plan = pivots.Plan.of(rows, columns, values, filters, name, style)
        pivot = PivotTable(self._session, pivots.add_pivot_table(sheet, corner, *self._data(source, self._sheet), plan))
        pivot._note_source()
        return pivot

    def pivot_tables(self) -> list[PivotTable]:
        """The sheet's pivot tables.

        >>> workbook.sheet("Budget").pivot_tables()
        []
        """
        return [PivotTable(self._session, pivot) for pivot in self._sheet.features("pivotTable")]

    def _place(self, at: str | Range | None, row: int, size: tuple[float, float]) -> tuple[Area, tuple[float, float]]:
        """Where a drawing starts, and how much room it has."""
        size = drawings.length(size[0]), drawings.length(size[1])
        if at is None:
            return drawings.free_place(self._sheet, row, size), size
        sheet, area = self._find(at, self._sheet)
        if sheet is not self._sheet:
            raise guards.invalid("`at` is on another sheet.", "Call this method on that sheet.")
        return area, drawings.size_of(sheet, area) if area.size > 1 else size
