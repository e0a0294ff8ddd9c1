"""The Unit types. Each loads on first use, and nothing above this package branches on which one it has."""

from importlib import import_module
from typing import TYPE_CHECKING

from redraft.core.errors import RedraftError

if TYPE_CHECKING:
    from redraft.units.protocol import UnitType

SUFFIXES = {
    "sheet": (".xlsx", ".xlsm", ".csv", ".tsv"),
    "doc": (".docx",),
    "slide": (".pptx",),
}
"""Type name -> the files that it reads and writes, the usual one first."""


def check_type(name: str) -> str:
    if name not in SUFFIXES:
        raise RedraftError("usage", f"There is no Unit type {name!r}.", f"Use one of: {', '.join(SUFFIXES)}.")
    return name


def unit_type(name: str) -> UnitType:
    found: UnitType = import_module(f"redraft.units.{check_type(name)}.unit").UNIT
    return found


def type_for_suffix(suffix: str) -> str:
    for name, suffixes in SUFFIXES.items():
        if suffix in suffixes:
            return name
    known = ", ".join(suffix for suffixes in SUFFIXES.values() for suffix in suffixes)
    what = "is a legacy Office format" if suffix in (".xls", ".doc", ".ppt") else "is not a format that Redraft reads"
    raise RedraftError(
        "invalid-file", f"{suffix or 'A file with no extension'} {what}.", f"Save it as one of: {known}."
    )
