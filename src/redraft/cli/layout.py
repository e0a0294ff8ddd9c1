"""Any JSON value as indented lines and aligned tables."""

import json
lazy from collections.abc import Iterable, Sequence
lazy from typing import Any
lazy from unicodedata import east_asian_width

_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "\ufffd")
_WIDEST_COLUMN = 40


def printable(text: str) -> str:
    """A document's text must not drive the terminal."""
    return text.translate(_CONTROLS)


def inline(value: Any) -> str:
    if isinstance(value, str):
        return value.replace("\n", "\\n")
    if isinstance(value, list):
        return ", ".join(map(inline, value))
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def table(rows: Iterable[Sequence[Any]]) -> str:
    cells = [[inline(value) for value in row] for row in rows]
    widths: dict[int, int] = {}
    for row in cells:
        for index, cell in enumerate(row):
            widths[index] = min(max(widths.get(index, 0), _width(cell)), _WIDEST_COLUMN)
    padded = ((cell + " " * (widths[index] - _width(cell)) for index, cell in enumerate(row)) for row in cells)
    return "\n".join("  ".join(row).rstrip() for row in padded)


def outline(value: Any) -> str:
    """Leaves out what is empty."""
    if isinstance(value, dict):
        filled = {key: each for key, each in value.items() if each not in (None, "", [], {})}
        return "\n".join(
            f"{key}: {inline(each)}" if _is_flat(each) else f"{key}:\n{indent(outline(each))}"
            for key, each in filled.items()
        )
    if _is_flat(value):
        return inline(value)
    if all(isinstance(each, list) for each in value):
        return table(value)
    if all(isinstance(each, dict) and all(map(_is_flat, each.values())) for each in value):
        keys = list({key: None for each in value for key in each if each[key] not in (None, "", [])})
        return table([keys, *([each.get(key) for key in keys] for each in value)])
    return "\n".join(f"- {indent(outline(each))[2:]}" for each in value)


def indent(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.split("\n"))


def _is_flat(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(each, list | dict) for each in value)
    return not isinstance(value, dict)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)

    return sum(1 + (east_asian_width(character) in "WF") for character in text)
