"""Frozen panes, gridlines and protection."""

from redraft.ooxml import xml
from redraft.units.sheet.features import SINGLE_ID
from redraft.units.sheet.formula.address import cell_name
from redraft.units.sheet.markup import is_true, load, make, set_attribute
from redraft.units.sheet.worksheet import Worksheet


def freeze(sheet: Worksheet, rows: int, columns: int) -> None:
    if (rows, columns) == sheet.frozen():
        return
    views, view = _view(sheet)
    for child in [*view.iterfind("{*}pane"), *view.iterfind("{*}selection")]:
        view.remove(child)
    set_attribute(view, "topLeftCell", None)
    if rows or columns:
        active = "bottomRight" if rows and columns else "bottomLeft" if rows else "topRight"
        splits = {name: str(count) for name, count in (("xSplit", columns), ("ySplit", rows)) if count}
        facts = {"topLeftCell": cell_name(rows + 1, columns + 1), "activePane": active, "state": "frozen"}
        view.insert(0, xml.add_child(view, "pane", splits | facts))
        view.insert(1, xml.add_child(view, "selection", {"pane": active}))
    sheet.put_setting("sheetViews", views)


def show_gridlines(sheet: Worksheet, visible: bool) -> None:
    views, view = _view(sheet)
    if is_true(view.get("showGridLines", "1")) != visible:
        set_attribute(view, "showGridLines", None if visible else False)
        sheet.put_setting("sheetViews", views)


def protect(sheet: Worksheet) -> None:
    """Protection that the file came with comes back as it was, password included."""
    if sheet.protected:
        return
    imported = sheet.book.editor.get(f"imported/{sheet.feature_collection('sheetProtection')}", SINGLE_ID)
    if imported and is_true(load(imported["xml"]).get("sheet")):
        sheet.put_feature("sheetProtection", SINGLE_ID, imported)
    else:
        sheet.put_setting("sheetProtection", make("sheetProtection", sheet=True, objects=True, scenarios=True))


def unprotect(sheet: Worksheet) -> None:
    if sheet.protected:
        sheet.put_setting("sheetProtection", None)


def _view(sheet: Worksheet) -> tuple[xml.Element, xml.Element]:
    """A copy of the sheet's views, and the first of them."""
    views = next((feature.element() for feature in sheet.features("sheetViews")), make("sheetViews"))
    view = views.find("{*}sheetView")
    return views, xml.add_child(views, "sheetView", {"workbookViewId": "0"}) if view is None else view
