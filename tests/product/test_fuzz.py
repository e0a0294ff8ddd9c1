"""A damaged file gives a Unit or a coded error, and a Unit that came of one can still be looked at and exported."""

import os
import random
import re
from contextlib import suppress
from functools import cache

import pytest

from redraft.collab import content
from redraft.core.errors import RedraftError
from redraft.ooxml import archive
from redraft.runtime import jobs
from redraft.units import SUFFIXES, unit_type
from redraft.units.protocol import Destination, Scope, Source

MUTATIONS = int(os.environ.get("REDRAFT_MUTATIONS", "60"))
ODD_VALUES = [
    b"",
    b"0",
    b"-1",
    b"1.5",
    b"x",
    b"99999999999999999999",
    b"NaN",
    b"A0",
    b"XFE1048577",
    b"../../x",
    b"rId99",
]
PIECES = [rb'(?<==")[^"]*', rb"(?<=>)[^<>]+", rb' [\w:]+="[^"]*"', rb"<[\w:]+[^<>]*/>", rb"(?s)<([\w:]+)[ >].*?</\1>"]


@cache
def sample_parts(type):
    kind = unit_type(type)
    edited = jobs.edit_sample(kind, jobs.build_sample(kind), "agent").content
    return archive.unpack(kind.write(edited, Destination(suffix=SUFFIXES[type][0]))[0])


def mutated(parts, chance):
    """Changes one value, or drops or doubles one attribute, element or part, or damages the zip itself."""
    parts = dict(parts)
    names = sorted(parts)
    [name] = chance.choices(names, [min(len(parts[each]), 4000) for each in names])
    style = chance.randrange(len(PIECES) + 1)
    if style < len(PIECES) and (found := list(re.finditer(PIECES[style], parts[name][200:]))):
        start, end = (200 + offset for offset in chance.choice(found).span())
        new = chance.choice(ODD_VALUES if style < 2 else [b"", parts[name][start:end] * 2])
        parts[name] = parts[name][:start] + new + parts[name][end:]
    elif chance.random() < 0.7:
        del parts[name]
    else:
        data = bytearray(archive.pack(parts.items()))
        data[chance.randrange(len(data))] ^= 0xFF
        return bytes(data)
    return archive.pack(parts.items())


@pytest.mark.parametrize("type", SUFFIXES)
def test_a_mutated_file_never_crashes(type):
    kind, suffix, opened = unit_type(type), SUFFIXES[type][0], 0
    for seed in range(MUTATIONS):
        source = Source(data=mutated(sample_parts(type), random.Random(seed)), name=f"seed {seed}", suffix=suffix)
        with suppress(RedraftError):
            snapshot, _ = content.read(kind, source)
            opened += 1
            content.inspect(kind, snapshot, None, ())
            kind.write(snapshot, Destination(suffix=suffix))
            kind.draw(snapshot, Scope(pages=[1]))
    assert MUTATIONS / 4 < opened < MUTATIONS
