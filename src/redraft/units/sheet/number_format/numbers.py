"""Digits for decimal, scientific, fraction and General formats. Values here are never negative."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from redraft.units.sheet.number_format.codes import FILL, PAD, Token

Tokens = tuple[Token, ...]

_EXACT = Context(prec=700, rounding=ROUND_HALF_UP)
_UNUSED_DIGIT = {"0": "0", "?": f"{PAD}0", "#": ""}


class _Pattern(NamedTuple):
    whole: Tokens
    decimals: Tokens | None
    exponent: Tokens | None
    places: int
    power: int
    grouped: bool


def general(value: float, width: int = 11) -> str:
    """The most exact spelling in `width` characters, or empty if there is none."""
    if value == int(value) and value < 10.0**width:
        return str(int(value))
    exact = _decimal(value)
    size = exact.adjusted()
    plain = f"{_rounded(exact, max(0, width - max(size, 0) - 2)).normalize(_EXACT):f}" if size < width else ""
    if plain and len(plain) <= width and (size >= -4 or Decimal(plain) == exact or width < 6):
        return plain
    for places in range(min(5, max(0, width - 6)), -1, -1):
        rounded = _rounded(exact, places - size).normalize(_EXACT)
        text = f"{rounded.scaleb(-rounded.adjusted()):f}E{rounded.adjusted():+03d}"
        if len(text) <= width:
            return text
    return ""


def format_number(value: float, tokens: Tokens) -> tuple[str, bool]:
    """The text, and whether it shows anything but zero."""
    if (slash := _fraction_slash(tokens)) is not None:
        return _fraction(value * 100 ** _count(tokens, "%"), tokens[:slash], tokens[slash + 1 :])
    pattern = _pattern(tokens)
    exact, tail = _decimal(value).scaleb(pattern.power), ""
    if pattern.exponent is not None:
        exact, tail = _scientific(exact, pattern, pattern.exponent)
    exact = _rounded(exact, pattern.places)
    whole, _, decimals = f"{exact:f}".partition(".")
    text = _whole(whole.lstrip("0"), pattern.whole, pattern.grouped)
    if pattern.decimals is not None:
        text += "." + _decimals(decimals.rstrip("0"), pattern.decimals)
    return text + tail, bool(exact if _count(tokens, "digit") else value)


def _decimal(value: float) -> Decimal:
    # Excel keeps 15 digits, so 1.005 rounds up although its binary value lies just under.
    return Decimal(f"{value:.15g}")


def _rounded(value: Decimal, places: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(-places), context=_EXACT)


def _count(tokens: Sequence[Token], kind: str) -> int:
    return sum(token.kind == kind for token in tokens)


def _split(tokens: Tokens, kind: str) -> tuple[Tokens, Tokens | None]:
    at = next((index for index, token in enumerate(tokens) if token.kind == kind), None)
    return (tokens, None) if at is None else (tokens[:at], tokens[at:])


@lru_cache(maxsize=1024)
def _pattern(tokens: Tokens) -> _Pattern:
    mantissa, exponent = _split(tokens, "exponent")
    kept: list[Token] = []
    power, grouped = 2 * _count(tokens, "%"), False
    for index, token in enumerate(mantissa):
        if token.kind != "," or not kept or kept[-1].kind not in ("digit", "."):
            kept.append(token)
        elif next((later.kind for later in mantissa[index:] if later.kind != ","), "") == "digit":
            grouped |= not _count(kept, ".")
        else:
            power -= 3
    whole, decimals = _split(tuple(kept), ".")
    if decimals and _count(decimals, "digit") and not _count(whole, "digit"):
        whole += (Token("digit", "#"),)
    places = min(_count(decimals or (), "digit"), 300)
    return _Pattern(whole, decimals and decimals[1:], exponent, places, power, grouped)


def _whole(digits: str, tokens: Tokens, grouped: bool = False) -> str:
    """Fills placeholders from the right; the leftmost takes all that remains."""
    left = _count(tokens, "digit")
    if not left:
        return _spelled(tokens)
    pieces: list[str] = []
    written = 0
    for token in reversed(tokens):
        if token.kind != "digit":
            pieces.append(token.text)
            continue
        left -= 1
        taken, digits = (digits[-1:], digits[:-1]) if left else (digits, "")
        if not taken and token.text != "0":
            has_comma = grouped and token.text == "?" and written and written % 3 == 0
            pieces.append(_UNUSED_DIGIT[token.text] + (f"{PAD}," if has_comma else ""))
            written += token.text == "?"
            continue
        for digit in reversed(taken or "0"):
            pieces.append(f"{digit}," if grouped and written and written % 3 == 0 else digit)
            written += 1
    return "".join(reversed(pieces))


def _decimals(digits: str, tokens: Tokens) -> str:
    remaining = iter(digits)
    return "".join(next(remaining, _UNUSED_DIGIT[text]) if kind == "digit" else text for kind, text in tokens)


def _scientific(value: Decimal, pattern: _Pattern, tokens: Tokens) -> tuple[Decimal, str]:
    step = max(1, _count(pattern.whole, "digit"))
    power = value.adjusted() // step * step if value else 0
    if _rounded(value.scaleb(-power), pattern.places) >= 10**step:
        power += step
    letter, plus = tokens[0].text[0], tokens[0].text[1]
    sign = "-" if power < 0 else plus.strip("-")
    return value.scaleb(-power), letter + sign + _whole(str(abs(power)), tokens[1:])


def _is_figure(token: Token) -> bool:
    return token.kind == "digit" or (token.kind == "literal" and token.text in tuple("123456789"))


@lru_cache(maxsize=1024)
def _fraction_slash(tokens: Tokens) -> int | None:
    slashes = (index for index, token in enumerate(tokens) if token.kind == "/")
    return next((at for at in slashes if _count(tokens[:at], "digit") and any(map(_is_figure, tokens[at:]))), None)


def _fraction(value: float, before: Tokens, after: Tokens) -> tuple[str, bool]:
    end = _after_last_digit(before)
    start = next((index + 1 for index in reversed(range(end)) if before[index].kind != "digit"), 0)
    first = next(index for index, token in enumerate(after) if _is_figure(token))
    last = next((index for index in range(first, len(after)) if not _is_figure(after[index])), len(after))
    gap = _after_last_digit(before[:start])
    lead, upper, lower = _pattern(before[:gap]), before[start:end], after[first:last]
    separator, slash = _spelled(before[gap:start]), f"{_spelled(before[end:])}/{_spelled(after[:first])}"
    fixed = int(_spelled(lower)) if _spelled(lower).isdigit() else 0
    numerator, denominator = _ratio(value, fixed, 10 ** min(len(lower), 7) - 1)
    whole, numerator = divmod(numerator, denominator) if gap else (0, numerator)
    marks = "".join(token.text for token in lead.whole if token.kind == "digit")
    is_bare = bool(gap) and not numerator and "0" not in _spelled(upper)
    digits = str(whole) if whole or is_bare or (not numerator and "?" in marks) else ""
    text = _whole(digits, lead.whole, lead.grouped)
    # What is left out still takes up its room if the format lines digits up with `?`.
    if is_bare:
        is_aligned = "?" in marks + _spelled(upper + lower)
        text += _blank(separator + "0" * len(upper) + slash + "0" * len(lower)) * is_aligned
    else:
        if gap and not digits and "0" not in marks:
            separator = _blank(separator) * ("?" in marks + _spelled(upper))
        unused = "" if fixed else "".join(_UNUSED_DIGIT.get(token.text, "") for token in lower[len(str(denominator)) :])
        below = f"{unused}{denominator}" if "0" in _spelled(lower) else f"{denominator}{unused}"
        text += separator + _whole(str(numerator), upper) + slash + below
    return text + _spelled(after[last:]), bool(whole or numerator)


def _after_last_digit(tokens: Tokens) -> int:
    return max((index + 1 for index, token in enumerate(tokens) if token.kind == "digit"), default=0)


def _spelled(tokens: Tokens) -> str:
    return "".join(token.text for token in tokens)


def _blank(text: str) -> str:
    return "".join(PAD + character for character in text if character not in (PAD, FILL))


def _ratio(value: float, fixed: int, largest: int) -> tuple[int, int]:
    """Excel takes the last convergent of the continued fraction that fits, which is not always the closest."""
    if value >= 1e15:
        return int(value), 1
    if fixed:
        return math.floor(value * fixed + 0.5), fixed
    previous, best = (1, 0), (math.floor(value), 1)
    rest = value - best[0]
    while rest > 1e-9:
        term = math.floor(1 / rest)
        following = term * best[0] + previous[0], term * best[1] + previous[1]
        if following[1] > largest:
            break
        previous, best, rest = best, following, 1 / rest - term
    return best
