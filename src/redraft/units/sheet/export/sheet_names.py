"""The few places outside any formula where a file names a sheet: pivot charts, and the parameters of queries."""

from lxml import etree

from redraft.ooxml import xml
from redraft.ooxml.package import Package
from redraft.units.sheet.book import Book
from redraft.units.sheet.formula.address import unquote_sheet
from redraft.units.sheet.formula.bound import bind_imported, stored_text
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.markup import dump


def follow_pivot_source(book: Book, chart: xml.Element) -> None:
    """A pivot chart names its table as `[File.xlsx]Sheet!Table`. Without that table it becomes a plain chart."""
    if (stated := chart.find("{*}pivotSource/{*}name")) is None:
        return
    place, _, table = (stated.text or "").rpartition("!")
    file, bracket, name = unquote_sheet(place).rpartition("]")
    known = [sheet for sheet in (book.imported_sheet(name), book.find_sheet(name)) if sheet]
    living = (sheet for sheet in known if not sheet.deleted)
    holder = next(
        (on for on in living for pivot in on.features("pivotTable") if pivot.attribute("name") == table), None
    )
    if holder and holder.name != name:
        stated.text = f"{file}{bracket}{holder.name}!{table}"
    elif not holder and any(_had_pivot_tables(book, sheet.feature_collection("pivotTable")) for sheet in known):
        etree.strip_elements(chart, "{*}pivotSource", "{*}pivotFmts", with_tail=False)


def follow_query_parameters(book: Book, package: Package) -> None:
    if book.pristine or not (part := package.related(package.main_part, "connections")):
        return
    before = dump(root := package.parse(part))
    for parameter in root.iterfind(".//{*}parameter[@cell]"):
        parameter.set("cell", stored_text(bind_imported(parameter.get("cell", ""), book, Host(0)), book, Host(0)))
    if dump(root) != before:
        package.write(part, root)


def _had_pivot_tables(book: Book, collection: str) -> bool:
    """A chart that came with a source that leads nowhere is left as it is."""
    now, imported = map(book.snapshot().fingerprint, (collection, f"imported/{collection}"))
    return imported is not None and (now != imported or not book.pristine)
