"""Workbooks in this process: build, run scripts, compare, merge and export them without a server."""

import io
import posixpath
import re
import zipfile

import openpyxl
import xlsxwriter
from lxml import etree

from redraft.core.merge import Arbiter, Resolution
from redraft.core.pages import Pages
from redraft.units.protocol import Context, Destination, Source
from redraft.units.sheet.book import Book
from redraft.units.sheet.unit import UNIT


def read(data, suffix=".xlsx"):
    return UNIT.read(Source(data=data, name="book", suffix=suffix), Pages())[0]


def written_by_xlsxwriter(build, **options):
    """The bytes of a workbook whose first sheet is `Data`, after `build(book, sheet)`."""
    with xlsxwriter.Workbook(buffer := io.BytesIO(), options) as book:
        build(book, book.add_worksheet("Data"))
    return buffer.getvalue()


def saved(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def sales():
    """Sheet `Data` has item, qty, price and amount in A2:D5 and their total, 300, in G1. Notes!A1 reads that."""
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Data"
    sheet.append(["item", "qty", "price", "amount", None, "total", "=SUM(D2:D5)"])
    for row, item in enumerate(["pen", "ink", "紙", "cap"], 2):
        sheet.append([item, row - 1, (row - 1) * 10, f"=B{row}*C{row}"])
    book.create_sheet("Notes")["A1"] = "=Data!G1"
    return read(saved(book))


def session_after(snapshot, code):
    """`s` is the first sheet."""
    session = UNIT.open(snapshot, Context(author="Tester"))
    exec(code, {"workbook": session.facade, "s": session.facade.sheet(1)})
    return session


def edit(snapshot, code):
    return session_after(snapshot, code).snapshot()


def workbook(snapshot):
    return UNIT.open(snapshot, Context()).facade


def values(snapshot, address):
    return _range(snapshot, address).get_values()


def formulas(snapshot, address):
    return _range(snapshot, address).get_formulas()


def column(snapshot, address):
    return [row[0] for row in values(snapshot, address)]


def everything(snapshot):
    """What a person sees in a workbook, by address: inputs, results, formats and objects."""
    book, found = Book(snapshot), {}
    for sheet, proxy in zip(book.sheets(), workbook(snapshot).sheets(), strict=True):
        found[sheet.name] = len(found), sheet.hidden
        for row, column, cell in sheet.cells():
            if not cell.is_blank:
                formula = sheet.formula_text(cell, sheet.rows.id_at(row), sheet.columns.id_at(column))
                found[sheet.name, row, column] = formula, cell.value, book.styles.get(cell.style)
        for name in ("rows", "columns"):
            found[sheet.name, name] = sheet.formats(name).runs(sheet.axis(name))
        for kind in ("merged_ranges", "notes", "links", "validations", "conditional_formats", "sparklines", "filters"):
            found[sheet.name, kind] = getattr(proxy, kind)()
        found[sheet.name, "objects"] = [each.describe() for each in (*proxy.tables(), *proxy.charts(), *proxy.images())]
    return found | {"names": workbook(snapshot).names()}


def changes(base, draft):
    return UNIT.diff(base, draft, 100).changes


def merged(base, trunk, draft, take=None, reads=()):
    """(result, arbiter). With `take`, every conflict is resolved so: a Resolution, or the name of a side."""
    resolutions = {}
    while True:
        result = UNIT.merge(base, trunk, draft, arbiter := Arbiter(resolutions), reads)
        if take is None or not arbiter.unresolved():
            return result, arbiter
        resolutions[arbiter.unresolved()[0].id] = Resolution(take) if isinstance(take, str) else take


def export(snapshot, suffix=".xlsx"):
    return UNIT.write(snapshot, Destination(suffix=suffix))[0]


def exported(snapshot, **options):
    """The export, as openpyxl reads it."""
    return openpyxl.load_workbook(io.BytesIO(export(snapshot)), **options)


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return {name: package.read(name) for name in package.namelist()}


def defects(package):
    """Links to missing parts, parts that nothing links to or that have no type, and ids that lead nowhere."""
    types = package["[Content_Types].xml"].decode()
    linked, found = {"[Content_Types].xml"}, []
    for name, data in package.items():
        folder, file = posixpath.split(name)
        if file.endswith(".rels"):
            links = (link for link in etree.fromstring(data) if link.get("TargetMode") != "External")
            linked |= {
                name,
                *(posixpath.normpath(posixpath.join("/", folder, "..", link.get("Target")))[1:] for link in links),
            }
        elif file.endswith((".xml", ".vml")):
            etree.fromstring(data)
            known = package.get(f"{folder}/_rels/{file}.rels", b"")
            found += [f"{name} lacks {id}" for id in re.findall(rb' r:(?:id|embed)=("[^"]+")', data) if id not in known]
        if f'"/{name}"' not in types and f'Extension="{name.rpartition(".")[2]}"' not in types:
            found.append(f"{name} has no type")
    named = linked | set(re.findall(r'PartName="/([^"]*)"', types))
    return found + sorted(named - package.keys()) + sorted(package.keys() - linked)


def zipped(contents):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as package:
        for name, content in contents.items():
            package.writestr(name, content)
    return buffer.getvalue()


def _range(snapshot, address):
    return workbook(snapshot).sheet(1).range(address)
