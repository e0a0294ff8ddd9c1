"""The Facade as its own signatures and docstrings describe it."""

import inspect
from annotationlib import Format
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple


class Described(NamedTuple):
    """A class, or a member of one, which is `inherited` if another Facade class defines it."""

    name: str
    signature: str
    doc: str
    inherited: bool = False


def describe(classes: Sequence[type]) -> Iterator[Described]:
    for kind in classes:
        signatures = {name: signature_of(kind, name) for name in members(kind)}
        listing = "\n".join(signatures.values())
        yield Described(kind.__name__, f"class {kind.__name__}", f"{inspect.getdoc(kind)}\n\n{listing}")
        bases = [base for base in kind.__mro__[1:] if base in classes]
        for name, member in members(kind).items():
            inherited = any(members(base).get(name) is member for base in bases)
            yield Described(f"{kind.__name__}.{name}", signatures[name], inspect.getdoc(member) or "", inherited)


def members_of(proxy: object) -> dict[str, object]:
    kind: type = type(proxy)
    return members(kind)


@cache
def members(kind: type) -> dict[str, object]:
    """The public methods and properties of a Facade class."""
    found = inspect.getmembers(kind, lambda member: inspect.isfunction(member) or isinstance(member, property))
    return {name: member for name, member in found if not name.startswith("_")}


def signature_of(kind: type, name: str) -> str:
    member = members(kind)[name]
    function = member.fget if isinstance(member, property) else member
    assert callable(function)
    signature = inspect.signature(function, annotation_format=Format.STRING)
    parameters = [each.replace(annotation=_Written(each.annotation)) for each in signature.parameters.values()]
    returns = _Written(signature.return_annotation)
    if isinstance(member, property):
        return f"{name}: {returns}"
    return name + str(signature.replace(parameters=parameters[1:], return_annotation=returns))


class _Written(str):
    """An annotation's text, which a signature then shows without quotes."""

    def __repr__(self) -> str:
        return str(self)
