"""Defined names."""

import re

from redraft.core.errors import RedraftError
from redraft.units.sheet.book import Book
from redraft.units.sheet.edits import guards
from redraft.units.sheet.features import Feature, FeatureOwner
from redraft.units.sheet.formula import bound, rewrite
from redraft.units.sheet.formula.address import match_area
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.formula.references import NO_AREA, Reference
from redraft.units.sheet.markup import make
from redraft.units.sheet.rewriting import cells_mentioning, rewrite_cells, rewrite_features
from redraft.units.sheet.table_columns import table_name

_NAME = re.compile(r"(?!(?i:R\d*(C\d*)?|C\d*|TRUE|FALSE)$)(?:[^\W\d]|\\)[\w.\\]*")


def check_name(name: str) -> str:
    """The rule for the names of ranges, and of tables."""
    if not _NAME.fullmatch(guards.label(name, "The name")) or match_area(name):
        hint = "Start with a letter, use only letters, digits, _ and ., and do not make it look like a cell."
        raise guards.invalid(f"Excel does not allow the name {name!r}.", hint)
    return name


def find_name(owner: FeatureOwner, name: str) -> Feature | None:
    names = owner.features("definedName")
    return next((found for found in names if found.attribute("name").casefold() == name.casefold()), None)


def existing_name(owner: FeatureOwner, name: str) -> Feature:
    if (found := find_name(owner, str(name))) is None:
        raise RedraftError("not-found", f"There is no name {name!r} there.", "workbook.names() lists them.")
    return found


def define_name(owner: FeatureOwner, name: str, typed: str) -> None:
    book, host = owner.book, Host(owner.id)
    _check_no_table(book, check_name(name))
    formula = bound.bind_typed(guards.label(typed, "The formula", 8192), book, host)
    parts = bound.resolve(formula, book, host)
    if any(isinstance(part, Reference) and not part.sheets and not part.flags & NO_AREA for part in parts):
        raise guards.invalid(f"{typed} does not say which sheet it means.", "Write it like =Data!$B$2:$B$9.")
    old = find_name(owner, name)
    element = old.element() if old else make("definedName", name=name)
    element.text = bound.stored_text(formula, book, host)
    if old:
        old.update(element)
    else:
        owner.add_feature("definedName", element)


def rename_name(owner: FeatureOwner, old: str, new: str) -> None:
    book, feature = owner.book, existing_name(owner, old)
    _check_no_table(book, check_name(new))
    others = [found for found in book.all_features("definedName") if found is not feature]
    if any(found.attribute("name").casefold() in (old.casefold(), new.casefold()) for found in others):
        message = f"Another name is called {old!r} or {new!r}, so formulas would change their meaning."
        raise RedraftError("already-exists", message, "Choose another name, or delete that one first.")
    element = feature.element()
    element.set("name", new)
    feature.update(element)
    rewrite_cells(book, cells_mentioning(book, old), lambda formula, _: rewrite.rename(formula, old, new))
    rewrite_features(book, lambda formula, _: rewrite.rename(formula, old, new))


def _check_no_table(book: Book, name: str) -> None:
    if any(table_name(table).casefold() == name.casefold() for table in book.all_features("table")):
        raise RedraftError("already-exists", f"A table is named {name!r}.", "Choose another name.")
