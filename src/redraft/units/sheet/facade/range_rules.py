"""Rules on a block of cells: validation and conditional formats."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from redraft.units.sheet.facade.base import RangeBase
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.objects import conditional_formats, validations
from redraft.units.sheet.objects.common import FORMAT_KINDS, VALIDATION_KINDS, absolute, on_cells

if TYPE_CHECKING:
    from redraft.units.sheet.facade.range import Range


class RangeRules(RangeBase):
    def set_dropdown(
        self,
        choices: Sequence[str | float] | str | Range,
        *,
        prompt: str | None = None,
        error: str | None = None,
        allow_blank: bool = True,
        strict: bool = True,
    ) -> None:
        """Offer a list to pick from: the `choices` themselves, the cells that hold them, or a formula with its `=`.

        `prompt` shows when a cell is selected, and `error` for other input, which `strict=False` lets through.

        Also: data validation list, drop-down, pick list, allowed values

        >>> workbook.range("Budget!I4:I9").set_dropdown(["Approved", "On hold"])
        >>> workbook.range("Summary!B7").set_dropdown("Budget!A4:A9")
        >>> workbook.range("Summary!B7").get_validation()["choices"]
        '=Budget!$A$4:$A$9'
        """
        options = {"prompt": prompt, "error": error, "allow_blank": allow_blank, "strict": strict}
        if isinstance(choices, list | tuple):
            source: Sequence[object] | str = choices
        elif isinstance(choices, str) and (choices.startswith("=") or "[" in choices):
            source = "=" + choices.removeprefix("=")
        else:
            sheet, area = self._find(choices, self._sheet)  # type: ignore[arg-type]
            validations.check_one_line(area)
            source = "=" + absolute(None if sheet is self._sheet else sheet, area)
        validations.set_dropdown(self._sheet, self._area, source, options)

    def set_validation(
        self,
        kind: str,
        condition: str | None = None,
        *values: Any,
        prompt: str | None = None,
        error: str | None = None,
        allow_blank: bool = True,
        strict: bool = True,
    ) -> None:
        """Limit what people can type in Excel. It replaces the cells' earlier rule, and does not check scripts.

        `kind` is whole, decimal, date, time or length, with a `condition` of =, <>, >, >=, <, <=, between or
        not between, and its values. `formula` takes a formula for the first cell, and `any` only a `prompt`.

        Also: data validation, restrict input, allow only numbers, input message

        >>> workbook.range("Budget!C4:F9").set_validation("whole", "between", 0, 500000, error="Whole dollars only")
        >>> workbook.range("Budget!A4:A9").set_validation("formula", "=COUNTIF($A$4:$A$9,A4)=1")
        """
        options = {"prompt": prompt, "error": error, "allow_blank": allow_blank, "strict": strict}
        validations.set_validation(self._sheet, self._area, kind, condition, values, options)

    def get_validation(self) -> dict[str, Any] | None:
        """Read the validation rule of the first cell, or None.

        >>> workbook.range("Budget!C4:F9").set_validation("decimal", ">=", 0)
        >>> workbook.range("Budget!D5").get_validation()
        {'range': 'C4:F9', 'kind': 'decimal', 'condition': '>=', 'values': [0]}
        """
        rules = on_cells(self._sheet, VALIDATION_KINDS, Area(*self._area[:2] * 2))
        return validations.describe_validation(rules[0]) if rules else None

    def clear_validation(self) -> None:
        """Remove validation and dropdowns from these cells. Other cells of the same rule keep it.

        >>> workbook.range("Budget!C4:C9").set_validation("decimal", ">=", 0)
        >>> workbook.range("Budget!C4:C5").clear_validation()
        >>> workbook.sheet("Budget").validations()[0]["range"]
        'C6:C9'
        """
        validations.clear_validation(self._sheet, self._area)

    def add_conditional_format(
        self,
        condition: str,
        *values: Any,
        fill: str | None = None,
        color: str | None = None,
        bold: bool | None = None,
        italic: bool | None = None,
        underline: bool | None = None,
        strike: bool | None = None,
        number_format: str | None = None,
        stop: bool = False,
    ) -> None:
        """Format the cells that meet a condition; with no format given, in red. Earlier rules win over this one.

        `condition` is a formula for the first cell, such as `=$G4>500000`, or =, <>, >, >=, <, <=, between,
        not between, contains, not contains, begins with, ends with, blank, not blank, error, not error, duplicate,
        unique, top, bottom, top percent, bottom percent, above average or below average. A value may be a formula.
        With `stop`, later rules skip the cells that meet it.

        Also: conditional formatting, highlight cells greater than, highlight duplicates, top 10, colour rows by formula

        >>> workbook.range("Budget!C4:F9").add_conditional_format(">", 100000, fill="#FFEB9C", bold=True)
        >>> workbook.range("Budget!A4:H9").add_conditional_format("=$H4>0.2", color="#1F3A5F")
        """
        look = {name: value for name, value in locals().items() if name not in ("self", "condition", "values", "stop")}
        conditional_formats.add_rule(self._sheet, self._area, condition, values, look, stop)

    def add_color_scale(
        self, colors: Sequence[str] = ("#F8696B", "#FFEB84", "#63BE7B"), points: Sequence[Any] | None = None
    ) -> None:
        """Shade the cells by their values, with two or three colours from low to high.

        `points` says where each colour lies: a number, a share such as `"30%"`, or None for the usual place.

        Also: heat map, conditional formatting gradient

        >>> workbook.range("Budget!C4:F9").add_color_scale(["#FFFFFF", "#5B9BD5"])
        """
        conditional_formats.add_color_scale(self._sheet, self._area, colors, points)

    def add_data_bars(
        self, color: str = "#638EC6", minimum: Any = None, maximum: Any = None, show_values: bool = True
    ) -> None:
        """Draw a bar in each cell, as long as its value is large.

        Also: progress bar, in-cell bar, conditional formatting

        >>> workbook.range("Budget!H4:H9").add_data_bars(minimum=0, maximum=1)
        """
        conditional_formats.add_data_bars(self._sheet, self._area, color, (minimum, maximum), show_values)

    def add_icon_set(
        self,
        icons: str = "3TrafficLights1",
        thresholds: Sequence[Any] | None = None,
        reverse: bool = False,
        show_values: bool = True,
    ) -> None:
        """Mark each cell with an icon. `icons` is Excel's name, such as 3Arrows, 3Flags, 4Rating or 5Quarters.

        `thresholds` are where the second and later icons begin: numbers, or shares such as `"30%"`.

        Also: traffic lights, arrows, status icons, conditional formatting

        >>> workbook.range("Budget!H4:H9").add_icon_set("3Arrows", [0.1, 0.25])
        """
        conditional_formats.add_icon_set(self._sheet, self._area, icons, thresholds, reverse, show_values)

    def get_conditional_formats(self) -> list[dict[str, Any]]:
        """Read the conditional formats that touch these cells, the strongest first.

        >>> workbook.range("Budget!C4:F9").add_conditional_format("top", 3, bold=True)
        >>> workbook.range("Budget!C4").get_conditional_formats()
        [{'range': 'C4:F9', 'condition': 'top', 'values': [3], 'bold': True, 'priority': 1}]
        """
        return conditional_formats.describe_all(on_cells(self._sheet, FORMAT_KINDS, self._area))

    def clear_conditional_formats(self) -> None:
        """Remove all conditional formats from these cells. Other cells of the same rules keep them.

        Also: delete highlight rules

        >>> workbook.range("Budget!C4:F9").add_data_bars()
        >>> workbook.range("Budget!A:H").clear_conditional_formats()
        >>> workbook.sheet("Budget").conditional_formats()
        []
        """
        conditional_formats.clear_rules(self._sheet, self._area)
