"""Numbers as they are written in text files: either decimal mark, grouping, percent signs and currencies."""

import math
import re
from collections.abc import Iterable

_CURRENCY = r"(?:NT|US|HK|R|A|C)?\$|[€£¥￥₹₩]"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−])?(?P<before>(?:{_CURRENCY})\s?)?(?P<inner>[-−(])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’ \u00a0\u202f]*[0-9])?)(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    rf"(?P<close>\))?(?P<after>\s?(?:%|{_CURRENCY}))?(?P<end>[-)])?"
)
_PHONE_DIGITS = 7
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－＋％／：", "0123456789.,-+%/:")


def _layout(mark: str, group: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?P<group>[{group}'’ \u00a0\u202f])\d{{3}}(?:(?P=group)\d{{3}})*"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    return re.compile(rf"(?P<whole>0|[1-9]\d*|{thousands}{lakhs}|)(?:[{mark}](?P<decimals>\d+))?")


_LAYOUTS = {".": _layout(".", ","), ",": _layout(",", ".")}


def bare(field: str) -> str:
    """Without the spaces around it, and with ordinary digits."""
    return field.strip() if field.isascii() else field.strip().translate(_FULL_WIDTH)


def decimal_marks(fields: Iterable[str]) -> set[str]:
    """The marks that some field proves: `1,5` and `1.234,56` prove a comma, but `1,234` proves nothing."""
    found = set()
    for field in fields:
        if ("." in field and "." not in found) or ("," in field):
            digits = match["digits"] if (match := _NUMBER.fullmatch(field)) else "x"
            fitting = [mark for mark, layout in _LAYOUTS.items() if layout.fullmatch(digits)]
            # 192.168.100.200 is an address, and proves nothing either.
            if len(fitting) == 1 and fitting[0] in digits:
                found.add(fitting[0])
    return found


def read_number(field: str, mark: str) -> tuple[float, str] | None:
    """The value and a number format that shows it as written. Codes and ids that only look like numbers give None."""
    if not (match := _NUMBER.fullmatch(field)) or not (parts := _LAYOUTS[mark].fullmatch(match["digits"])):
        return None
    signs = "".join(match[name] or "" for name in ("open", "sign", "inner", "close", "end"))
    whole, decimals, exponent = re.sub(r"\D", "", parts["whole"]), parts["decimals"] or "", match["exponent"] or ""
    before, after, grouped = match["before"] or "", match["after"] or "", whole != parts["whole"]
    plain = f"{whole or 0}.{decimals}".rstrip(".")
    if signs not in ("", "+", "-", "−", "()") or (before and after):
        return None
    if not (decimals or before or after):
        is_phone = len(whole) >= _PHONE_DIGITS and signs == "+"
        is_address = parts["whole"].count(".") == 3 and all(int(part) < 256 for part in parts["whole"].split("."))
        if is_phone or is_address or (match["end"] == "-" and not grouped):
            return None
    value = float(plain + exponent)
    # More digits than Excel keeps are an id, unless a program printed a float in full.
    too_long = len(whole) > 15 or len((whole + decimals).strip("0")) > 15
    if not math.isfinite(value) or (too_long and not (decimals and repr(float(plain)) == plain)):
        return None
    if after.endswith("%"):
        value = float(f"{plain}e{int(exponent[1:] or 0) - 2}")
    code = "General"
    if not exponent and (before or after or grouped or decimals.endswith("0") or signs == "()" or len(whole) > 11):
        code = ("#,##0" if grouped else "0") + f".{'0' * min(len(decimals), 30)}".rstrip(".")
        code = _quoted(before) + code + (after if after.endswith("%") else _quoted(after))
        code = f"{code}_);\\({code}\\)" if signs == "()" else code
    return (value if signs in ("", "+") else -value), code


def _quoted(text: str) -> str:
    return text and f'"{text}"'
