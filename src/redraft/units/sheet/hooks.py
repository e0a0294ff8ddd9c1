"""The moments at which a kind of feature takes part in the backbone's work. Each function calls those that do."""

from redraft.ooxml import xml
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.table_columns import add_missing_columns
from redraft.units.sheet.worksheet import Worksheet


def after_write(sheet: Worksheet, area: Area) -> None:
    """Values or formulas in `area` were written or cleared. It runs for every such call, so it must be cheap."""


def after_structure(sheet: Worksheet) -> None:
    """Rows or columns were inserted or deleted, or a merge changed the sheet. The result may not depend on chance."""
    add_missing_columns(sheet)


def before_export(feature: Feature, element: xml.Element) -> None:
    """`element` is about to be written for `feature`, and may be changed. Every whole part comes by here."""
