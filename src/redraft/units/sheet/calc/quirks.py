"""Rewrites the calls that the engine would answer unlike Excel."""

from redraft.units.sheet.calc.program import Call, Code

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
_READING_EACH = {
    "SUBTOTAL",
    "SUMIF",
    "SUMIFS",
    "COUNTIF",
    "COUNTIFS",
    "AVERAGEIF",
    "AVERAGEIFS",
    "COUNTBLANK",
    "N",
    "T",
}
_ROUNDING = ("CEILING", "FLOOR", "ISO.CEILING")
_PAIRING = {"SUMX2MY2", "SUMX2PY2", "SUMXMY2"}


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
    call = call._replace(arguments=arguments, stored_name="CEILING" if name == "ECMA.CEILING" else call.stored_name)
    return _lifted(call) if name in _READING_EACH else call


def _lifted(call: Call) -> Call:
    """OFFSET and INDIRECT give one reference for each element of an array, and the call one result for each."""
    arrays: list[Code] = []

    def parameter(code: Code) -> Code:
        arrays.append(code)
        return [f"_xlpm.each_{len(arrays)}_"]

    def lifted(code: Code) -> Code:
        if len(code) != 1 or not isinstance(inner := code[0], Call) or inner.name not in ("OFFSET", "INDIRECT"):
            return code
        pairs = zip(inner.arguments, inner.several, strict=True)
        return [inner._replace(arguments=[parameter(part) if several else part for part, several in pairs])]

    return call._replace(arguments=list(map(lifted, call.arguments)), arrays=tuple(arrays))
