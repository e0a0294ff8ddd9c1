"""What a formula gives, and when two results count as the same."""

from math import isclose
from typing import NamedTuple, TypeGuard

from redraft.units.sheet.cells import Error, Value, same_value

Place = tuple[int, int, int]
"""A sheet, a row and a column."""

REFUSED = Error("#UNKNOWN!")
"""What the engine gives for a formula that it cannot read."""

# Differences in the 16th digit come from the order of additions; Excel shows 15.
_NOISE = 4e-15
_AGREEMENT = 1e-9
_STORED_AS_VALUE_ERROR = (Error("#SPILL!"), Error("#CALC!"))


class Block(NamedTuple):
    """A result of several cells, by row."""

    height: int
    width: int
    values: list[Value]

    def stretched(self, height: int, width: int) -> Block:
        """As it fills a block of a fixed size: a single row or column repeats, and what it lacks is #N/A."""

        def at(row: int, column: int) -> Value:
            row, column = row * (self.height > 1), column * (self.width > 1)
            return (
                self.values[row * self.width + column] if row < self.height and column < self.width else Error("#N/A")
            )

        return Block(height, width, [at(row, column) for row in range(height) for column in range(width)])


Outcome = Value | Block


def first_value(outcome: Outcome) -> Value:
    return outcome.values[0] if isinstance(outcome, Block) else outcome


def is_number(outcome: Outcome) -> TypeGuard[float]:
    return type(outcome) is float or type(outcome) is int


def literal(outcome: Outcome) -> str:
    """As a formula writes it. A number that needs more than 15 digits becomes a sum that gives it exactly."""
    if isinstance(outcome, Block):
        texts = [_constant(value) for value in outcome.values]
        rows = (texts[start : start + outcome.width] for start in range(0, len(texts), outcome.width))
        return "{" + ";".join(map(",".join, rows)) + "}"
    text = _constant(outcome)
    if isinstance(outcome, float) and (rest := outcome - float(text)):
        return f"({text}{rest:+.3g})"
    return f"({text})" if text[0] == "-" else text


def _constant(value: Value) -> str:
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    if isinstance(value, float):
        # Like Excel, the engine drops a number's digits after the fifteenth.
        return f"{value or 0:.15g}"
    return str(value).upper() if isinstance(value, bool) else str(value or 0)


def same_outcome(left: Outcome, right: Outcome) -> bool:
    if isinstance(left, Block) and isinstance(right, Block):
        return left[:2] == right[:2] and all(map(same_value, left.values, right.values, strict=False))
    return not isinstance(left, Block) and not isinstance(right, Block) and same_value(left, right)


def is_unchanged(old: Value, new: Value) -> bool:
    return _are_near(old, new, _NOISE, 0)


def is_far(new: object, old: object) -> bool:
    """A quick test that a number or a text is clearly not an old value. False says nothing."""
    if isinstance(new, (float, int)) and isinstance(old, (float, int)):
        return abs(new - old) > 1e-12 * abs(old)
    return new != old


def agrees(ours: Value, stored: Value) -> bool:
    """Whether the engine's result bears out one that a file stored."""
    if ours in _STORED_AS_VALUE_ERROR and stored == Error("#VALUE!"):
        return True
    return _are_near(ours, stored, _AGREEMENT, _AGREEMENT)


def _are_near(left: Value, right: Value, relative: float, absolute: float) -> bool:
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    if isinstance(left, float | int) and isinstance(right, float | int):
        return isclose(left, right, rel_tol=relative, abs_tol=absolute)
    return left == right
