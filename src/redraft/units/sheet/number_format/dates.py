"""Dates and times from serial numbers, with Excel's 29 February 1900."""

import datetime
import math
from functools import lru_cache

from redraft.units.sheet.number_format import locales
from redraft.units.sheet.number_format.codes import Section, Token, sections

_LAST_SERIAL = 2_958_465
_DAYS_TO_1904 = 1462
_EPOCH = datetime.date(1899, 12, 30).toordinal()
_SYSTEM_FORMATS = {0xF800: "dddd, mmmm d, yyyy", 0xF400: "h:mm:ss AM/PM"}
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def format_date(serial: float, section: Section, date1904: bool) -> str | None:
    """None if the number is past the calendar's end."""
    if section.locale in _SYSTEM_FORMATS:
        section = sections(_SYSTEM_FORMATS[section.locale])[0]
    if serial + _DAYS_TO_1904 * date1904 >= _LAST_SERIAL + 1:
        return None
    tokens, places = _resolved(section.tokens)
    total, ticks = divmod(math.floor(serial * 86400 * 10**places + 0.5), 10**places)
    days, clock = divmod(total, 86400)
    days = min(days + _DAYS_TO_1904 * date1904, _LAST_SERIAL)
    twelve_hours = any(token.kind == "noon" for token in tokens)
    pieces = []
    for kind, text in tokens:
        piece = text
        if kind == "elapsed":
            piece = f"{total // _SECONDS[text[0]]:0{len(text)}}"
        elif kind == "clock":
            count = clock // _SECONDS[text[0]] % 60
            piece = f"{(count % 12 or 12) if twelve_hours and text[0] == 'h' else count:0{min(len(text), 2)}}"
        elif kind == "ticks":
            piece = f".{ticks:0{places}}"[: len(text)]
        elif kind == "noon":
            piece = locales.noon_names(text, section.locale)[clock >= 43200]
        elif kind == "date":
            piece = _calendar(days, text, section.locale)
        if section.numerals and kind in ("date", "clock"):
            piece = locales.east_asian_numerals(piece, section.numerals, section.locale, text[0] != "y")
        pieces.append(piece)
    return "".join(pieces)


@lru_cache(maxsize=1024)
def _resolved(tokens: tuple[Token, ...]) -> tuple[tuple[Token, ...], int]:
    """Tells minutes from months, and finds the decimals of a second."""
    fields = [token.text[0] for token in tokens if token.kind in ("date", "elapsed")]
    elapsed = {token.text[0] for token in tokens if token.kind == "elapsed"}
    resolved: list[Token] = []
    seen = 0
    for kind, text in tokens:
        if kind == "date":
            follows_clock = fields[max(seen - 1, 0)] == "h" or fields[:seen] == ["s"]
            if text[0] in "hs" or (text in ("m", "mm") and (follows_clock or fields[seen + 1 : seen + 2] == ["s"])):
                kind = "elapsed" if text[0] in elapsed else "clock"
        seen += kind in ("date", "clock", "elapsed")
        if kind == "digit" and text == "0" and resolved and resolved[-1].kind in (".", "ticks"):
            resolved[-1] = Token("ticks", resolved[-1].text + text)
        else:
            resolved.append(Token(kind, text))
    places = max((len(token.text) - 1 for token in resolved if token.kind == "ticks"), default=0)
    return tuple(resolved), min(places, 3)


def _calendar(days: int, code: str, locale: int) -> str:
    if days in (0, 60):
        year, month, day = (1900, 2, 29) if days else (1900, 1, 0)
    else:
        date = datetime.date.fromordinal(_EPOCH + days + (days < 60))
        year, month, day = date.year, date.month, date.day
    letter, letters = code[0], len(code)
    if letter in "yb":
        year += 543 * (letter == "b")
        return str(year) if letters > 2 else f"{year % 100:02}"
    if letter in "eg":
        year, names = locales.era((year, month, day), locale)
        return f"{year:0{min(letters, 2)}}" if letter == "e" else names[min(letters, 3) - 1]
    if letters <= 2:
        return f"{month if letter == 'm' else day:0{letters}}"
    if letter == "m":
        return locales.month_name(month, letters, locale)
    return locales.day_name((days - 1) % 7, code, locale)
