"""Charts and pictures, which float over the cells."""

from typing import TYPE_CHECKING, Any

from redraft.ooxml.charts import edit
from redraft.ooxml.charts.model import Data
from redraft.units.sheet.edits import guards
from redraft.units.sheet.facade.base import SheetBase
from redraft.units.sheet.facade.object_base import ObjectBase
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.structured import DATA, HEADERS, parse_structured
from redraft.units.sheet.objects import chart_data, charts, drawings
from redraft.units.sheet.objects.common import data_area
from redraft.units.sheet.objects.table_references import tables_by_name
from redraft.units.sheet.session import SheetSession
from redraft.units.sheet.worksheet import Worksheet

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range


class ChartSources(SheetBase):
    def _data(self, where: str | Range, default: Worksheet, header: bool = True) -> tuple[Worksheet, Area]:
        """A table wins over the sheet that has its name, and `Sales[Qty]` is its column with the header."""
        reference = parse_structured(where if where.endswith("]") else f"{where}[]") if isinstance(where, str) else None
        if reference and (table := tables_by_name(self._book).get(reference.table.lower())):
            rows = reference.items or ((HEADERS, DATA) if header else (DATA,))
            if area := reference._replace(items=rows).area(table):
                return self._book.sheet_by_id(table.sheet), area
        return self._find(where, default)

    def _blocks(self, data: str | Range) -> list[tuple[Worksheet, Area]]:
        """`A3:A9,G3:G9` is two blocks, and the second is on the sheet of the first."""
        self._session.calculated()
        blocks: list[tuple[Worksheet, Area]] = []
        for each in chart_data.split_list(data) if isinstance(data, str) else [data]:
            blocks.append(self._data(each, blocks[-1][0] if blocks else self._sheet))
        return blocks

    def _cells(self, data: str | Range | None) -> Data | None:
        if data is None:
            return None
        sheet, area = self._data(data, self._sheet, header=False)
        return chart_data.cells_data(sheet, data_area(sheet, area))


class Drawing(ObjectBase):
    @property
    def _chart(self) -> Feature | None:
        return None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    @property
    def name(self) -> str:
        """Its name on the sheet.

        >>> workbook.sheet("Budget").add_chart("column", "A3:F9").name
        'Chart 1'
        """
        return drawings.name_of(self._feature, self._chart)

    def rename(self, name: str) -> None:
        """Give it another name.

        >>> workbook.sheet("Budget").add_image("logo.png").rename("Logo")
        """
        drawings.set_properties(self._feature, self._chart, name=guards.label(name, "The name"))

    def set_alt_text(self, text: str) -> None:
        """Describe it for people who cannot see it.

        Also: accessibility, description

        >>> workbook.sheet("Budget").add_image("logo.png").set_alt_text("The company's logo")
        """
        drawings.set_properties(self._feature, self._chart, descr=text)

    def move_to(self, at: str | Range) -> None:
        """Put its top left corner on a cell of its sheet. Given several cells, it covers them.

        Also: position, place

        >>> chart = workbook.sheet("Budget").add_chart("column", "A3:F9")
        >>> chart.move_to("A12:H28")
        >>> chart.describe()["range"]
        'A12:H28'
        """
        sheet, area = self._find(at, self._sheet)
        if sheet is not self._sheet:
            raise guards.invalid("A drawing stays on its sheet.", "Add another on that sheet, and delete this one.")
        drawings.place(self._feature, area, *(drawings.size_of(sheet, area) if area.size > 1 else ()))

    def resize(self, width: float | None = None, height: float | None = None) -> None:
        """Set its size in points. A side that is not given keeps the proportions.

        >>> chart = workbook.sheet("Budget").add_chart("column", "A3:F9", width=400, height=200)
        >>> chart.resize(600)
        >>> chart.describe()["height"]
        300.0
        """
        drawings.place(self._feature, None, width, height)

    def delete(self) -> None:
        """Remove it from the sheet.

        >>> workbook.sheet("Budget").add_chart("column", "A3:F9").delete()
        >>> workbook.sheet("Budget").charts()
        []
        """
        drawings.delete(self._feature, self._chart)


class Image(Drawing):
    """A picture on a sheet, from `sheet.add_image(...)` or `sheet.images()`."""

    def describe(self) -> dict[str, Any]:
        """Its name, alternative text, first cell, the range that it covers, and its size in points.

        >>> workbook.sheet("Budget").add_image("logo.png", "J2", width=90).describe()["cell"]
        'J2'
        """
        return drawings.describe_frame(self._feature)


class Chart(Drawing, ChartSources):
    """A chart on a sheet, from `sheet.add_chart(...)` or `sheet.charts()`. It always shows what its cells hold."""

    def __init__(self, session: SheetSession, anchor: Feature, chart: Feature) -> None:
        super().__init__(session, anchor)
        self._chart_key = chart.kind, chart.id

    @property
    def _chart(self) -> Feature:
        return self._living(*self._chart_key)

    def describe(self) -> dict[str, Any]:
        """Its name, place, size, kind, titles, legend and series.

        >>> workbook.sheet("Budget").add_chart("line", "A3:F9", title="Spending").describe()["title"]
        'Spending'
        """
        self._session.calculated()
        return drawings.describe_frame(self._feature, self._chart) | charts.describe_chart(self._chart)

    def series(self) -> list[dict[str, Any]]:
        """The name of each series, and the cells of its values and categories.

        >>> workbook.sheet("Budget").add_chart("column", "A3:F9").series()[0]
        {'name': 'Q1', 'values': 'Budget!$C$4:$C$9', 'categories': 'Budget!$A$4:$A$9'}
        """
        self._session.calculated()
        return charts.describe_series(self._chart)

    def set_title(self, text: str | None) -> None:
        """Change the chart's title, or remove it with None.

        Also: retitle, chart heading

        >>> workbook.sheet("Budget").add_chart("column", "A3:F9").set_title("Spending by quarter")
        """
        charts.change(self._chart, lambda root: edit.set_title(root, text and guards.label(text, "The title")))

    def set_axis_titles(self, category: str | None = None, value: str | None = None) -> None:
        """Title the category (x) axis and the value (y) axis. Empty text removes a title.

        Also: axis label

        >>> workbook.sheet("Budget").add_chart("column", "A3:F9").set_axis_titles("Department", "US dollars")
        """
        charts.change(self._chart, lambda root: edit.set_axis_titles(root, category, value))

    def set_axis_range(self, minimum: float | None = None, maximum: float | None = None) -> None:
        """Fix the ends of the value axis. None lets Excel choose.

        Also: axis scale, start at zero, y limits

        >>> workbook.sheet("Budget").add_chart("line", "A3:F9").set_axis_range(0, 250000)
        """
        charts.change(self._chart, lambda root: charts.set_axis_range(root, minimum, maximum))

    def set_legend(self, position: str | None) -> None:
        """Put the legend at the bottom, right, top or left; None hides it.

        >>> workbook.sheet("Budget").add_chart("column", "A3:F9").set_legend("right")
        """
        charts.change(self._chart, lambda root: edit.set_legend(root, position))

    def set_data_labels(self, shown: bool = True) -> None:
        """Show each point's value beside it; on a pie, its share.

        >>> workbook.sheet("Budget").add_chart("bar", "A3:A9,G3:G9").set_data_labels()
        """
        charts.change(self._chart, lambda root: edit.set_data_labels(root, shown))

    def set_data(
        self, data: str | Range, *, categories: str | Range | None = None, series_in: str | None = None
    ) -> None:
        """Plot other cells, read as `add_chart` reads them. The series keep their look, by position.

        Also: change a chart's source, extend the range, switch rows and columns

        >>> chart = workbook.sheet("Budget").add_chart("column", "A3:F9")
        >>> chart.set_data("A3:D9")
        >>> [series["name"] for series in chart.series()]
        ['Q1', 'Q2']
        """
        kind = charts.describe_chart(self._chart)["kind"]
        series = chart_data.read_series(self._blocks(data), kind, series_in, self._cells(categories))
        charts.change(self._chart, lambda root: edit.set_series(root, series), data=True)

    def add_series(self, values: str | Range, name: str | None = None, categories: str | Range | None = None) -> None:
        """Plot one more row or column, over the categories of the others. A header in `values` names it.

        >>> chart = workbook.sheet("Budget").add_chart("column", "A3:D9")
        >>> chart.add_series("E3:E9")
        >>> chart.series()[-1]["name"]
        'Q3'
        """
        added = chart_data.read_series(self._blocks(values), "column", None, self._cells(categories))
        for series in added if name is not None else ():
            series.name = Data([guards.label(name, "The name")])
        charts.change(self._chart, lambda root: charts.add_series(root, added), data=True)

    def remove_series(self, series: int | str) -> None:
        """Stop plotting a series, given by its name or position.

        >>> chart = workbook.sheet("Budget").add_chart("column", "A3:F9")
        >>> chart.remove_series("Q4")
        >>> len(chart.series())
        3
        """
        index = charts.series_index(self._chart, series)
        charts.change(self._chart, lambda root: charts.remove_series(root, index), data=True)
