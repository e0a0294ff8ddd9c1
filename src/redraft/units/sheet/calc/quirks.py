"""Rewrites the calls that the engine would answer unlike Excel."""

from collections.abc import Sequence

from redraft.units.sheet.calc.program import Call, Code, listed, whole_number
from redraft.units.sheet.formula.functions import words

# Function -> the value of each argument that is left empty, by its place. The engine would take 0.
_DEFAULTS = {
    "ADDRESS": {2: "1", 3: "TRUE"},
    "CEILING.MATH": {1: "1"},
    "FLOOR.MATH": {1: "1"},
    "FIXED": {1: "2"},
    "DOLLAR": {1: "2"},
    "DDB": {4: "2"},
    "VDB": {5: "2"},
    "DB": {4: "12"},
    "WEEKDAY": {1: "1"},
    "WEEKNUM": {1: "1"},
    "SEQUENCE": {0: "1", 1: "1", 2: "1", 3: "1"},
    "RANDARRAY": {0: "1", 1: "1", 3: "1"},
    "TEXTAFTER": {2: "1", 5: "#N/A"},
    "TEXTBEFORE": {2: "1", 5: "#N/A"},
    "TEXTJOIN": {1: "TRUE"},
    "TEXTSPLIT": {5: "#N/A"},
    "WRAPCOLS": {2: "#N/A"},
    "WRAPROWS": {2: "#N/A"},
    "EXPAND": {3: "#N/A"},
}
_READING_EACH = words("SUBTOTAL SUMIF SUMIFS COUNTIF COUNTIFS AVERAGEIF AVERAGEIFS COUNTBLANK N T")
_NO, _YES = ("0", "FALSE", ""), ("1", "TRUE")
_ROUNDING = ("CEILING", "FLOOR", "ISO.CEILING")
_PAIRING = words("SUMX2MY2 SUMX2PY2 SUMXMY2")
_FROM_THE_TOOLPAK = words(
    """ACCRINT ACCRINTM AMORDEGRC AMORLINC COUPDAYBS COUPDAYS COUPDAYSNC COUPNCD COUPNUM COUPPCD DISC DURATION INTRATE
    MDURATION NETWORKDAYS NETWORKDAYS.INTL ODDFPRICE ODDFYIELD ODDLPRICE ODDLYIELD PRICE PRICEDISC PRICEMAT RECEIVED
    SERIESSUM TBILLEQ TBILLPRICE TBILLYIELD WEEKNUM WORKDAY WORKDAY.INTL YIELD YIELDDISC YIELDMAT"""
)
# Function -> the places where Excel takes an array and gives a result for each element, and the engine does not.
_NOT_SPREAD: dict[str, Sequence[int]] = {
    **dict.fromkeys(words("AGGREGATE CODE LENB LOOKUP NPV RANK RANK.AVG RANK.EQ SUBTOTAL"), (0,)),
    **dict.fromkeys(words("HLOOKUP VLOOKUP"), (2,)),
    **dict.fromkeys(words("REGEXREPLACE REGEXTEST Z.TEST ZTEST"), (1,)),
    **dict.fromkeys(_FROM_THE_TOOLPAK, range(8)),
}


def corrected(call: Call, *, filtered: bool) -> Call:
    """`filtered` says that hidden rows were hidden by a filter, which every SUBTOTAL leaves out."""
    name, defaults = call.name, _DEFAULTS.get(call.name, {})
    arguments = [code or [defaults.get(index, "")] for index, code in enumerate(call.arguments)]
    if name == "SUBTOTAL" and filtered and arguments:
        arguments[0] = ["100+MOD(", *arguments[0], ",100)"]
    if name in ("TEXTAFTER", "TEXTBEFORE") and len(arguments) == 6:
        arguments[5] = ["IF(ISBLANK(", *arguments[5], '),"",', *arguments[5], ")"]
    if name.startswith(_ROUNDING) and len(arguments) > 1 and isinstance(arguments[0][0], int):
        # Excel reports text in the number before an error in the step.
        arguments[0] = ["1*(", *arguments[0], ")"]
    if name in _PAIRING:
        arguments = [code if isinstance(code[0], int) else ["_xlfn.VSTACK(", *code, ")"] for code in arguments]
    if name in ("ROW", "COLUMN") and arguments and _inner_call(arguments[0], "INDIRECT"):
        # The engine would number only the first line of it.
        arguments[0] = ["OFFSET(", *arguments[0], ",0,0)"]
    call = call._replace(arguments=arguments, stored_name="CEILING" if name == "ECMA.CEILING" else call.stored_name)
    if name == "SORT" and len(arguments) > 1 and arguments[1] != [""] and not whole_number(arguments[1]):
        return _sorted_by_each(call)
    if name in _READING_EACH and (lifted := _over_references(call)).arrays:
        return lifted
    call = _over_elements(call)
    is_exact = name in ("VLOOKUP", "HLOOKUP") and is_exact_lookup(call)
    return _passing_blanks(call) if is_exact and isinstance(arguments[1][0], int) else call


def is_exact_lookup(call: Call) -> bool | None:
    """False for a search of sorted values; None for any other kind."""
    place = {"VLOOKUP": 3, "HLOOKUP": 3, "MATCH": 2, "XLOOKUP": 4, "XMATCH": 2}[call.name]
    modes = ["".join(map(_words_of, code)).upper() for code in call.arguments[place:]]
    if call.name.startswith("X"):
        return True if modes[:1] in ([], ["0"], [""]) and modes[1:] in ([], ["1"], [""]) else None
    return False if not modes or modes[0] in _YES else True if modes[0] in _NO else None


def _words_of(part: str | int | Call) -> str:
    return part if isinstance(part, str) else part.name if isinstance(part, Call) and not part.arguments else "?"


def _passing_blanks(call: Call) -> Call:
    """The engine would find a blank key, or 0, in a blank cell of the table. Excel finds it only in a 0."""
    key, table, line = call.arguments[:3]
    is_plain = len(key) == 1 and not isinstance(key[0], Call)
    name: Code = key if is_plain else ["_xlpm.key_"]
    zero: Code = ["MATCH(0,INDEX(", *table, ",0,1),0)" if call.name == "VLOOKUP" else ",1,0),0)"]
    at_zero = listed([table, zero, line] if call.name == "VLOOKUP" else [table, line, zero])
    code: Code = ["IF(", *name, "=0,+INDEX(", *at_zero, f"),{call.name}(", *listed([name, table, line]), ",0))"]
    return call._replace(spelling=code if is_plain else ["_xlfn.LET(", *listed([name, key, code]), ")"])


def _inner_call(code: Code, *names: str) -> Call | None:
    return code[0] if len(code) == 1 and isinstance(code[0], Call) and code[0].name in names else None


def _sorted_by_each(call: Call) -> Call:
    """The engine sorts by one key, and keeps ties in order. So several keys are taken in turn, from the last."""
    omitted: Code = [""]
    rows, keys, orders, by_column = [*call.arguments, omitted, omitted][:4]
    count, key, order = "COUNTA(_xlpm.keys_)", "INDEX(_xlpm.keys_,_xlpm.key_)", "_xlpm.orders_"
    turn: Code = [f"_xlfn._xlws.SORT(_xlpm.rows_,{key},INDEX({order},MIN(_xlpm.key_,COUNTA({order}))),"]
    turn += ["FALSE"] if by_column == omitted else by_column
    turns = f",_xlfn.SEQUENCE({count},1,{count},-1),_xlfn.LAMBDA(_xlpm.rows_,_xlpm.key_,"
    body: Code = ["_xlfn.REDUCE(", *rows, turns, *turn, ")))"]
    bindings: list[Code] = [["_xlpm.keys_"], keys, [order], ["1"] if orders == omitted else orders]
    return Call("LET", "_xlfn.LET", [*bindings, body])


def _over_references(call: Call) -> Call:
    """OFFSET and INDIRECT give one reference for each element of an array, and the call one result for each."""
    arrays: list[Code] = []

    def lifted(code: Code) -> Code:
        if not (inner := _inner_call(code, "OFFSET", "INDIRECT")):
            return code
        pairs = zip(inner.arguments, inner.several, strict=True)
        return [inner._replace(arguments=[_element(part, arrays) if several else part for part, several in pairs])]

    arguments = list(map(lifted, call.arguments))
    return call._replace(arguments=arguments, arrays=_broadcast(arrays))


def _over_elements(call: Call) -> Call:
    places = {place for place, several in enumerate(call.several) if several}
    if not places or not places.issubset(_NOT_SPREAD.get(call.name, ())):
        return call
    if call.name in _FROM_THE_TOOLPAK and any(list(map(type, call.arguments[place])) == [int] for place in places):
        # Excel itself refuses a plain range there.
        return call
    arrays: list[Code] = []
    arguments = [_element(code, arrays) if place in places else code for place, code in enumerate(call.arguments)]
    return call._replace(arguments=arguments, arrays=_broadcast(arrays))


def _element(array: Code, arrays: list[Code]) -> Code:
    arrays.append(array)
    return [f"_xlpm.each_{len(arrays)}_"]


def _broadcast(arrays: list[Code]) -> tuple[Code, ...]:
    """MAP pairs elements as they lie, so a row, a column or one value is first stretched to the common size."""
    if len(arrays) < 2:
        return tuple(arrays)
    everywhere: Code = ["1", *(part for code in arrays for part in ("+ISERROR(", *code, ")"))]
    return tuple(["IF(", *listed([everywhere, code]), ")"] for code in arrays)
