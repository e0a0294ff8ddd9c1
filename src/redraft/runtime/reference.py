"""The Facade as its own signatures and docstrings describe it."""

import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cache, partial
from types import UnionType
from typing import NamedTuple

_MODULE_PATH = re.compile(r"\b(?:collections\.abc|typing|datetime|redraft[\w.]*)\.(?=\w)")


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
    signature = inspect.signature(function)
    written = partial(_Written, _aliases(function.__module__))
    parameters = [each.replace(annotation=written(each.annotation)) for each in signature.parameters.values()]
    returns = written(signature.return_annotation)
    if isinstance(member, property):
        return f"{name}: {returns}"
    return name + str(signature.replace(parameters=parameters[1:], return_annotation=returns))


@cache
def _aliases(module: str) -> dict[str, str]:
    """What each long union is called in a module, such as `Value`."""
    unions = {name: each for name, each in vars(sys.modules[module]).items() if isinstance(each, UnionType)}
    return {str(union): name for name, union in unions.items() if len(union.__args__) > 4}


class _Written:
    """An annotation the way its author wrote it: no module paths, and no quotes around forward references."""

    def __init__(self, aliases: dict[str, str], annotation: object) -> None:
        text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
        for union, alias in aliases.items():
            text = text.replace(union, alias)
        self._text = _MODULE_PATH.sub("", re.sub(r"ForwardRef\('(.*?)'\)|(?<=list\[)'(\w+)'", r"\1\2", text))

    def __repr__(self) -> str:
        return self._text
