"""`api find` and `api show`: the Facade's reference, searchable by task.

Describing the Facade means importing every Unit type, which takes ten times as long as the rest of the command.
So its catalogue is kept in the user's cache, for as long as the source is unchanged.
"""

import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NotRequired, TypedDict
lazy from difflib import get_close_matches

import platformdirs

from redraft.core.errors import RedraftError
from redraft.units import SUFFIXES, check_type, unit_type
lazy from redraft.runtime import reference

_FILLER = re.compile("a|an|the|to|of|in|on|at|for|and|or|with|by|from|how|do|i|it|its|is|this|that|my|into")
_LONG_SIGNATURE = 160
_ALSO = re.compile(r"^Also: (.+?)(?:\n\n|\Z)", re.MULTILINE | re.DOTALL)


class Entry(TypedDict):
    """A class, method or property. `type` is the Unit type; `doc` is left out of search results."""

    name: str
    type: str
    signature: str
    summary: str
    doc: NotRequired[str]


class _Indexed(TypedDict):
    """`weights` has each stem of the entry. `phrases` are the stems of each whole way of naming its task."""

    entry: Entry
    inherited: bool
    weights: dict[str, float]
    phrases: list[list[str]]


def show(names: Sequence[str], type: str | None = None) -> list[Entry]:
    """Takes `Range.set_values`, a class, or a bare method name. Unit types may share a name, and then all are shown."""
    known, shown = [each["entry"] for each in _of_type(type)], []
    for name in names:
        wanted = name.lower().removesuffix("()")
        found = [each["entry"] for each in _of_type(type, inherited=True) if each["entry"]["name"].lower() == wanted]
        found = found or [entry for entry in known if entry["name"].lower().endswith(f".{wanted}")]
        if not found:
            close = get_close_matches(name, {entry["name"] for entry in known})
            hint = f"Did you mean {' or '.join(close)}?" if close else "Search by task with `redraft api find WORDS`."
            raise RedraftError("not-found", f"The Facade has no {name!r}.", hint)
        shown += found
    return shown


def find(words: Sequence[str], type: str | None = None, limit: int = 8) -> list[Entry]:
    """Ranks by the rarity of each word and by where it stands: in the name, the task words, or the prose."""
    query, indexed = _stems(" ".join(words)), _of_type(type)
    holders = Counter(stem for each in indexed for stem in query & each["weights"].keys())

    def score(each: _Indexed) -> float:
        weights = each["weights"]
        hits = [weights[stem] * math.log(1 + len(indexed) / holders[stem]) for stem in query & weights.keys()]
        if not hits:
            return 0
        likeness = max(len(query.intersection(phrase)) / len(query.union(phrase)) for phrase in each["phrases"])
        return sum(hits) * len(hits) * (1 + likeness)

    ranked = sorted(((score(each), each["entry"].copy()) for each in indexed), key=lambda pair: -pair[0])
    best = [entry for points, entry in ranked[:limit] if points > ranked[0][0] / 10]
    for entry in best:
        del entry["doc"]
        if len(entry["signature"]) > _LONG_SIGNATURE:
            entry["signature"] = _without_types(entry["signature"])
    return best


def _without_types(signature: str) -> str:
    """`api show` has the types and the defaults."""
    name, _, rest = signature.partition("(")
    parameters = re.findall(r"(?:^|, )(\*{0,2}\w+): ", rest)
    return f"{name}({', '.join(parameters)})"


def _of_type(type: str | None, inherited: bool = False) -> list[_Indexed]:
    """Without `inherited`, what one Facade class has from another is listed under that other alone."""
    types = [check_type(type)] if type else SUFFIXES
    return [each for each in _catalogue() if each["entry"]["type"] in types and (inherited or not each["inherited"])]


@cache
def _catalogue() -> list[_Indexed]:
    package = Path(__file__).parents[1]
    sources = [*package.glob("runtime/*.py"), *package.glob("units/*/facade/*.py")]
    stamp = max(source.stat().st_mtime_ns for source in sources)
    path = platformdirs.user_cache_path("redraft") / f"facade-{zlib.crc32(bytes(package)):08x}.json"
    with suppress(OSError, ValueError):
        cached: tuple[int, list[_Indexed]] = json.loads(path.read_bytes())
        if cached[0] == stamp:
            return cached[1]
    catalogue = [each for type in SUFFIXES for each in _index(type)]
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps([stamp, catalogue]))
    return catalogue


def _index(type: str) -> list[_Indexed]:
    indexed = []
    for described in reference.describe(unit_type(type).facade_classes):
        name, doc = described.name, described.doc
        summary, also = " ".join(doc.partition("\n\n")[0].split()), _ALSO.search(doc)
        owner, _, member = name.rpartition(".")
        tasks = [_stems(task) for task in also[1].split(",")] if also else []
        fields = [
            (0.5, _stems(f"{described.signature} {doc.partition('>>>')[0]}" if owner else "")),
            (1.5, _stems(f"{summary} {owner} {type} {unit_type(type).noun}")),
            (2.5, set[str]().union(*tasks)),
            (3.0 if owner else 2.0, _stems(member)),
        ]
        entry = Entry(name=name, type=type, signature=described.signature, summary=summary, doc=doc)
        weights = {stem: weight for weight, stems in fields for stem in stems}
        phrases = [sorted(phrase) for phrase in (_stems(name), _stems(member), *tasks)]
        indexed.append(_Indexed(entry=entry, inherited=described.inherited, weights=weights, phrases=phrases))
    return indexed


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower().replace("colour", "color"))
    return {re.sub(r"(?<=\w{3})(ing|ed|es|(?<!s)s|e)$", "", word) for word in words if not _FILLER.fullmatch(word)}
