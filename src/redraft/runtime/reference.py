"""`api find` and `api show`: the Facade's own signatures and docstrings, searchable by task."""

import difflib
import inspect
import math
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, partial
from types import UnionType

from msgspec import Struct

from redraft.core.errors import RedraftError
from redraft.units import SUFFIXES, unit_type

_FILLER = frozenset(
    [
        "a",
        "an",
        "the",
        "to",
        "of",
        "in",
        "on",
        "at",
        "for",
        "and",
        "or",
        "with",
        "by",
        "from",
        "how",
        "do",
        "i",
        "it",
        "its",
        "is",
        "this",
        "that",
        "my",
        "into",
    ]
)
_ALSO = re.compile(r"^Also: (.+?)(?:\n\n|\Z)", re.MULTILINE | re.DOTALL)
_MODULE_PATH = re.compile(r"\b(?:collections\.abc|typing|datetime|redraft[\w.]*)\.(?=\w)")


class Entry(Struct, omit_defaults=True):
    """A class, method or property. `type` is the Unit type; `doc` is left out of search results."""

    name: str
    type: str
    signature: str
    summary: str
    doc: str = ""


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


@cache
def entries(type: str, inherited: bool = False) -> list[Entry]:
    """Without `inherited`, what one Facade class has from another is listed under that other alone."""
    classes = unit_type(type).facade_classes
    bases = {kind: [base for base in kind.__mro__[1:] if base in classes and not inherited] for kind in classes}
    return [entry for kind in classes for entry in _class_entries(type, kind, bases[kind])]


def _class_entries(type: str, kind: type, bases: Sequence[type]) -> Iterator[Entry]:
    def entry(name: str, signature: str, doc: str) -> Entry:
        return Entry(name, type, signature, " ".join(doc.partition("\n\n")[0].split()), doc)

    listing = "\n".join(signature_of(kind, name) for name in members(kind))
    yield entry(kind.__name__, f"class {kind.__name__}", f"{inspect.getdoc(kind)}\n\n{listing}")
    for name, member in members(kind).items():
        if not any(members(base).get(name) is member for base in bases):
            yield entry(f"{kind.__name__}.{name}", signature_of(kind, name), inspect.getdoc(member) or "")


def _all_entries(type: str | None, inherited: bool = False) -> list[Entry]:
    return [entry for each in ([type] if type else SUFFIXES) for entry in entries(each, inherited)]


@cache
def _index(type: str | None) -> list[tuple[Entry, dict[str, float], list[set[str]]]]:
    return [(entry, _weights(entry), _phrases(entry)) for entry in _all_entries(type)]


def show(names: Sequence[str], type: str | None = None) -> list[Entry]:
    """Takes `Range.set_values`, a class, or a bare method name. Unit types may share a name, and then all are shown."""
    known, shown = _all_entries(type), []
    for name in names:
        wanted = name.lower().removesuffix("()")
        found = [entry for entry in _all_entries(type, inherited=True) if entry.name.lower() == wanted]
        found = found or [entry for entry in known if entry.name.lower().endswith(f".{wanted}")]
        if not found:
            close = difflib.get_close_matches(name, {entry.name for entry in known})
            hint = f"Did you mean {' or '.join(close)}?" if close else "Search by task with `redraft api find WORDS`."
            raise RedraftError("not-found", f"The Facade has no {name!r}.", hint)
        shown += found
    return shown


def find(words: Sequence[str], type: str | None = None, limit: int = 8) -> list[Entry]:
    """Ranks by the rarity of each word and by where it stands: in the name, the task words, or the prose."""
    query = _stems(" ".join(words))
    indexed = _index(type)
    holders = Counter(stem for _, weights, _ in indexed for stem in weights)

    def score(weights: dict[str, float], phrases: list[set[str]]) -> float:
        hits = {stem: weights[stem] * math.log(1 + len(indexed) / holders[stem]) for stem in query & weights.keys()}
        likeness = max(len(query & phrase) / len(query | phrase) for phrase in phrases) if hits else 0
        return sum(hits.values()) * len(hits) * (1 + likeness)

    ranked = sorted(
        ((score(weights, phrases), entry) for entry, weights, phrases in indexed), key=lambda each: -each[0]
    )
    return [
        Entry(entry.name, entry.type, entry.signature, entry.summary)
        for points, entry in ranked[:limit]
        if points > ranked[0][0] / 10
    ]


def _phrases(entry: Entry) -> list[set[str]]:
    """Whole ways of naming the task."""
    also = _ALSO.search(entry.doc)
    names = [entry.name, entry.name.rpartition(".")[2]]
    return [_stems(phrase) for phrase in names + (also[1].split(",") if also else [])]


def _weights(entry: Entry) -> dict[str, float]:
    owner, _, name = entry.name.rpartition(".")
    prose = f"{entry.signature} {entry.doc.partition('>>>')[0]}" if owner else ""
    fields = [
        (0.5, _stems(prose)),
        (1.5, _stems(f"{entry.summary} {owner} {entry.type} {unit_type(entry.type).noun}")),
        (2.5, set().union(*_phrases(entry)[2:])),
        (3.0 if owner else 2.0, _stems(name)),
    ]
    return {stem: weight for weight, stems in fields for stem in stems}


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower().replace("colour", "color"))
    return {re.sub(r"(?<=\w{3})(ing|ed|es|(?<!s)s|e)$", "", word) for word in words if word not in _FILLER}
