"""What `redraft inspect` tells about a workbook."""

from collections.abc import Callable, Mapping
from typing import Any

from redraft.units.sheet.inspect.cells import inspect_range
from redraft.units.sheet.inspect.overview import inspect_names, inspect_workbook, inspect_worksheet
from redraft.units.sheet.inspect.search import inspect_search
from redraft.units.sheet.inspect.tracing import inspect_dependents, inspect_precedents

INSPECTORS: Mapping[str, Callable[..., dict[str, Any]]] = {
    "workbook": inspect_workbook,
    "worksheet": inspect_worksheet,
    "range": inspect_range,
    "names": inspect_names,
    "search": inspect_search,
    "precedents": inspect_precedents,
    "dependents": inspect_dependents,
}
