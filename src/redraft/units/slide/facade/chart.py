"""Native charts."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from redraft.core import limits
from redraft.core.richtext import checked_text
from redraft.ooxml import xml
from redraft.ooxml.charts.markup import is_number
from redraft.units import arguments
from redraft.units.sheet.dates import to_serial
from redraft.units.slide import chart_workbook, charts
from redraft.units.slide.facade.shape import Shape

_MOST_SERIES = 255


class Chart(Shape):
    """A chart whose data people can edit in PowerPoint."""

    def get_data(self) -> dict[str, Any]:
        """Its kind, title, categories, and each series' values by name.

        Also: read a chart, chart values

        >>> presentation.slide(3).charts()[0].get_data()["series"]["This year"]
        [3.6, 3.9, 4.2, 4.6]
        """
        self._session.note_read(self._id)
        chart, series = charts.describe(self._deck, self._props), dict[str, Any]()
        for number, each in enumerate(chart["series"], 1):
            name = each["name"] or f"Series {number}"
            series[f"{name} ({number})" if name in series else name] = each["values"]
        return {"kind": chart["kind"], "title": chart["title"], "categories": chart["categories"], "series": series}

    def set_data(self, categories: Sequence[str | float | date], series: Mapping[str, Sequence[float | None]]) -> None:
        """Give it other categories and series. It keeps its look, and its workbook is made again from them.

        Also: update chart, change chart values, add a series, refresh numbers

        >>> chart = presentation.slide(3).charts()[0]
        >>> chart.set_data(["H1", "H2"], {"Last year": [6.3, 7.4], "This year": [7.5, 8.8]})
        >>> chart.get_data()["categories"]
        ['H1', 'H2']
        """
        data, old = checked_data(categories, series), charts.data_of(charts.chart_root(self._deck, self._props))
        if old is None:
            message = "This chart has bubble sizes, several levels of categories, or other x values for each series."
            raise arguments.invalid(message, "Delete it and add another, or edit its data in PowerPoint.")
        if old[:2] == data[:2]:
            return
        source = charts.source_of(self._deck, charts.chart_link(self._deck, self._props))
        if source and chart_workbook.holds_more_than_values(self._deck.blob(source.blob) if source.blob else b""):
            message = "The workbook behind {} was linked, or had formulas or other sheets. Now it has only values."
            self._session.warn("chart-workbook-replaced", self._id, message)
        keeps_format = old[2] != "General" and all(map(is_number, data[0]))
        self._edit(data=[data[0], data[1], old[2] if keeps_format else data[2]])

    def set_title(self, title: str | None) -> None:
        """Set its title. None removes it.

        >>> presentation.slide(3).charts()[0].set_title("Revenue, $M")
        """
        self._edit(title=checked_text(title or ""))

    def set_axis_titles(self, *, category: str | None = None, value: str | None = None) -> None:
        """Title the category (x) axis and the value (y) axis. Empty text removes a title.

        Also: axis label

        >>> presentation.slide(3).charts()[0].set_axis_titles(value="$M")
        """
        titles = {"category_title": category, "value_title": value}
        self._edit(**{key: checked_text(text) for key, text in titles.items() if text is not None})

    def set_legend(self, position: str | None) -> None:
        """Put its legend at the "bottom", "top", "left" or "right". None hides it.

        >>> presentation.slide(3).charts()[0].set_legend("right")
        """
        self._edit(legend=position or "")

    def set_data_labels(self, shown: bool = True) -> None:
        """Show or hide each point's value; on a pie, its share.

        >>> presentation.slide(3).charts()[0].set_data_labels(False)
        """
        self._edit(data_labels=bool(shown))

    def _edit(self, **values: Any) -> None:
        changes = {f"_chart/{key}": value for key, value in values.items()}
        # Applying the change refuses one that this chart cannot take, and shows one that changes nothing.
        before, after = (charts.chart_root(self._deck, props) for props in (self._props, self._props | changes))
        if xml.serialize(before) != xml.serialize(after):
            self._set(changes)


def checked_data(
    categories: Sequence[str | float | date], series: Mapping[str, Sequence[float | None]]
) -> charts.ChartData:
    example = 'Give them like ["Q1", "Q2"], {"Sales": [3, 4]}.'
    if not isinstance(categories, list | tuple) or not isinstance(series, dict) or not categories or not series:
        raise arguments.invalid("A chart needs a list of categories and a dict of series.", example)
    arguments.whole_number(len(series), "The number of series", 1, _MOST_SERIES)
    arguments.whole_number(len(categories), "The number of categories", 1, limits.CHART_POINTS // len(series) - 1)
    for name, values in series.items():
        if not isinstance(values, list | tuple) or len(values) != len(categories):
            raise arguments.invalid(
                f"The series {name!r} needs one value for each of the {len(categories)} categories.", example
            )
        for value in values:
            if value is not None and not is_number(value):
                raise arguments.invalid(
                    f"The series {name!r} has the value {value!r}.", "Give numbers, or None for a gap."
                )
    columns = [[checked_text(str(name)), list(values)] for name, values in series.items()]
    days = [to_serial(each, date1904=False) for each in categories if isinstance(each, date)]
    if len(days) == len(categories):
        return [days, columns, "yyyy-mm-dd"]
    is_numeric = all(map(is_number, categories))
    return [[each if is_numeric else checked_text(str(each)) for each in categories], columns, "General"]
