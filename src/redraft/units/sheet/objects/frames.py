"""Rows of plain values as a pandas DataFrame, and back. Redraft does not depend on pandas."""

from collections.abc import Sequence
from datetime import date, datetime, time
from types import ModuleType
from typing import TYPE_CHECKING, Any

from redraft.core.errors import RedraftError
from redraft.units.sheet.edits import guards
from redraft.units.sheet.edits.values import Plain

if TYPE_CHECKING:
    from pandas import DataFrame


def to_frame(rows: Sequence[Sequence[Plain]], names: list[str] | None) -> DataFrame:
    frame: DataFrame = _pandas().DataFrame([list(map(_with_time, row)) for row in rows], columns=names)
    return frame


def to_rows(frame: DataFrame, header: bool, index: bool | None) -> list[list[Any]]:
    pandas = _pandas()
    if not isinstance(frame, pandas.DataFrame):
        raise guards.invalid(f"That is a {type(frame).__name__}, not a DataFrame.", "Use set_values for lists of rows.")
    if index is None:
        index = any(name is not None for name in frame.index.names) or frame.index.dtype.kind not in "iu"
    names = [name or None for name in frame.index.names] * index
    names += [" ".join(filter(None, map(str, name))) if isinstance(name, tuple) else name for name in frame.columns]
    series = [frame.index.get_level_values(level).to_series() for level in range(frame.index.nlevels * index)]
    series += [frame.iloc[:, at] for at in range(frame.shape[1])]
    columns = [_cells([None if gap else each for each, gap in zip(s.tolist(), s.isna(), strict=True)]) for s in series]
    rows = [_cells(names)] * header + list(map(list, zip(*columns, strict=True)))
    if not rows or not names:
        raise guards.invalid("The DataFrame is empty.", "Use clear() to empty cells.")
    return rows


def _pandas() -> ModuleType:
    try:
        import pandas
    except ImportError:
        raise RedraftError("unsupported", "pandas is not installed.", "Run `pip install pandas`.") from None
    return pandas


def _with_time(value: Plain) -> Plain:
    """pandas makes a column of dates only from datetimes."""
    return datetime.combine(value, time()) if type(value) is date else value


def _cells(values: list[Any]) -> list[Any]:
    """A column whose moments are all at midnight holds dates. Periods and intervals become their text."""
    pandas = _pandas()
    are_days = all(value.time() == time() for value in values if isinstance(value, datetime))

    def cell(value: Any) -> Any:
        if isinstance(value, datetime):
            return value.date() if are_days else value
        if isinstance(value, pandas.Period | pandas.Interval):
            return str(value)
        return value.item() if pandas.api.types.is_bool(value) and not isinstance(value, bool) else value

    return list(map(cell, values))
