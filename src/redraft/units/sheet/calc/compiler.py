"""Turns a formula into a Program: names and tables become references, and implicit intersection becomes explicit."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from redraft.core.errors import RedraftError
from redraft.units.sheet.calc.program import Call, Code, Placed, Program, Shape, Slot, Use, listed, whole_number
from redraft.units.sheet.calc.quirks import corrected
from redraft.units.sheet.calc.scope import Scope
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.bound import Bound, unpack
from redraft.units.sheet.formula.functions import GIVING_ARRAYS, Function, find_function, plain_name, words
from redraft.units.sheet.formula.lexer import Kind, Token, tokenize
from redraft.units.sheet.formula.references import FIXED_COLUMNS, FIXED_ROWS, NO_AREA, WHOLE_COLUMNS, WHOLE_ROWS, split
from redraft.units.sheet.formula.structured import THIS_ROW, Structured, parse_structured
from redraft.units.sheet.formula.syntax import Form, Node, parse

Skeleton = tuple[str | Shape, ...]

_VOLATILE = words("NOW TODAY RAND RANDARRAY RANDBETWEEN")
_POSITIONAL = words("ROW COLUMN OFFSET INDIRECT CELL SHEET SHEETS FORMULATEXT SINGLE")
_BEYOND_THE_FILE = words(
    """COPILOT CUBEKPIMEMBER CUBEMEMBER CUBEMEMBERPROPERTY CUBERANKEDMEMBER CUBESET CUBESETCOUNT CUBEVALUE
    DETECTLANGUAGE GETPIVOTDATA IMAGE INFO PHONETIC PY RTD STOCKHISTORY TRANSLATE WEBSERVICE"""
)
_CELL_FACTS = words('"address" "col" "contents" "row" "type"')
_USE_OF_FIRST = {
    **dict.fromkeys(words("ROW COLUMN ROWS COLUMNS OFFSET AREAS ISREF SHEET SHEETS"), Use.SHAPE),
    "SINGLE": Use.CROSSING,
}
_LATE = {"ANCHORARRAY": Use.SPILL, "ISFORMULA": Use.IS_FORMULA, "FORMULATEXT": Use.FORMULA_TEXT}
_IGNORING_BLANKS = words("SUM COUNT COUNTA AVERAGE MIN MAX MEDIAN PRODUCT SUBTOTAL")
_GIVING_REFERENCES = words("INDEX OFFSET INDIRECT XLOOKUP")
_PAIRING_ROWS = words("FILTER SORTBY UNIQUE")
_KEEPING_SIZE = (GIVING_ARRAYS | {"ROW"}) - {"OFFSET", "ANCHORARRAY"}
_MOST_NAME_USES = 5_000


class Want(Enum):
    VALUE = auto()
    RANGE = auto()


class _Source(NamedTuple):
    """A formula or a name's definition. The text of a reference token is its number in `references`."""

    tokens: list[Token]
    references: list[tuple[int | Placed, Shape]]
    inside: frozenset[tuple[int, str]] = frozenset()


def skeleton_of(bound: Bound) -> Skeleton:
    return tuple(part if isinstance(part, str) else Shape.of(part) for part in unpack(bound))


@lru_cache(maxsize=1024)
def has_names(skeleton: Skeleton) -> bool:
    """Whether its meaning may depend on the workbook's names and tables."""
    tokens = (token for part in skeleton if isinstance(part, str) for token in tokenize(part))
    named = (Kind.NAME, Kind.STRUCTURED, Kind.FUNCTION)
    return any(kind in named and not (kind is Kind.FUNCTION and find_function(text)) for kind, text in tokens)


def compile_formula(skeleton: Skeleton, scope: Scope, sheet: int, *, array: bool, filtered: bool) -> Program:
    """`array` says that ranges are not intersected. `filtered` says that hidden rows were hidden by a filter."""
    source = _Source([], [])
    for part in skeleton:
        if isinstance(part, str):
            source.tokens.extend(tokenize(part))
        else:
            _add_reference(source, len(source.references), part)
    compiler = _Compiler(scope, sheet, filtered)
    try:
        if compiler.emit(parse(source.tokens), source, Want.VALUE, array):
            compiler.program.needs_array = True
    except RedraftError, RecursionError:
        return Program(obstacle="#NAME?")
    return compiler.program


def compile_name(key: tuple[int, str], scope: Scope) -> Program:
    compiler = _Compiler(scope, key[0], filtered=False)
    try:
        source = compiler.definition(key, frozenset())
        compiler.emit(parse(source.tokens), source, Want.RANGE, array=True)
    except RedraftError, RecursionError:
        return Program(obstacle="#NAME?")
    return compiler.program


def _add_reference(source: _Source, reference: int | Placed, shape: Shape) -> None:
    source.tokens.append(Token(Kind.REFERENCE if shape.has_area else Kind.SHEET, str(len(source.references))))
    source.references.append((reference, shape))


class _Compiler:
    """Each `emit`, and `_narrowed`, says whether the node may give several values."""

    def __init__(self, scope: Scope, sheet: int, filtered: bool) -> None:
        self._scope, self._sheet, self._filtered = scope, sheet, filtered
        self.program = Program()
        self._out = self.program.code
        self._last_shape = Shape(False, False)
        self._name_uses = 0
        self._trims = False

    def emit(self, node: Node, source: _Source, want: Want, array: bool, use: Use = Use.VALUES) -> bool:
        form, token, children = node.form, node.token, node.children
        if form is Form.LEAF:
            return self._leaf(node, source, want, array, use)
        if form is Form.CALL:
            return self._call(node, source, want, array)
        if form is Form.ARRAY:
            self._out += (token.text for token in source.tokens[node.start : node.end])
            return True
        if form is Form.GROUP:
            self._out.append("(")
            several = self.emit(children[0], source, want, array, use)
            self._out.append(")")
            return several
        if form is Form.APPLY:
            self.emit(children[0], source, Want.RANGE, array=True)
            self._free_arguments(children[1:], source)
            return True
        if form is Form.INFIX and token.text in ":, ":
            return self._combination(node, source, want, array)
        return form is not Form.MISSING and self._operation(node, source, array)

    def definition(self, key: tuple[int, str], inside: frozenset[tuple[int, str]]) -> _Source:
        source = _Source([], [], inside | {key})
        for part in split(self._scope.names[key]):
            if isinstance(part, str):
                source.tokens.extend(tokenize(part))
                continue
            sheets = part.sheets if isinstance(part.sheets, str) else self._sheet_ids(part.sheets)
            flags = part.flags | FIXED_ROWS * bool(part.flags & WHOLE_COLUMNS)
            flags |= FIXED_COLUMNS * bool(part.flags & WHOLE_ROWS)
            tall = part.top != part.bottom or flags & FIXED_ROWS not in (0, FIXED_ROWS)
            wide = part.left != part.right or flags & FIXED_COLUMNS not in (0, FIXED_COLUMNS)
            placed = Placed(() if isinstance(sheets, str) else sheets, part.area, flags)
            _add_reference(source, placed, Shape(tall, wide, sheets, not flags & NO_AREA))
        return source

    def _sheet_ids(self, names: tuple[str, ...]) -> tuple[int, ...]:
        if not names:
            return (self._sheet,)
        first, last = self._scope.book.find_sheet(names[0]), self._scope.book.find_sheet(names[-1])
        return tuple(sheet.id for sheet in self._scope.book.sheets_between(first.id, last.id)) if first and last else ()

    def _operation(self, node: Node, source: _Source, array: bool) -> bool:
        """A long sum nests to the left, so that side is walked without recursion."""
        if node.form is not Form.INFIX:
            self._out += [node.token.text] * (node.form is Form.PREFIX)
            several = self.emit(node.children[0], source, Want.VALUE, array)
            self._out += [node.token.text] * (node.form is Form.POSTFIX)
            return several
        chain = []
        while node.form is Form.INFIX and node.token.text not in ":, ":
            chain.append(node)
            node = node.children[0]
        several = self.emit(node, source, Want.VALUE, array)
        for step in reversed(chain):
            self._out.append(step.token.text)
            several |= self.emit(step.children[1], source, Want.VALUE, array)
        return several

    def _combination(self, node: Node, source: _Source, want: Want, array: bool) -> bool:
        start, first_slot = len(self._out), len(self.program.slots)
        self.emit(node.children[0], source, Want.RANGE, array)
        self._out.append(node.token.text)
        self.emit(node.children[1], source, Want.RANGE, array)
        if node.token.text == ":":
            self.program.hulls.append(list(range(first_slot, len(self.program.slots))))
        return self._narrowed(start, want, array)

    def _narrowed(self, start: int, want: Want, array: bool, several: bool = True) -> bool:
        """Makes one value of the range that was written from `start` on, where an old formula does so."""
        if want is not Want.VALUE or array:
            return several
        self._out.insert(start, "_xlfn.SINGLE(")
        self._out.append(")")
        self.program.needs_array |= several
        self.program.is_positional |= several
        return False

    def _leaf(self, node: Node, source: _Source, want: Want, array: bool, use: Use) -> bool:
        kind, text = node.token
        if kind is Kind.REFERENCE:
            return self._slot(*source.references[int(text)], want, array, use)
        sheet = self._sheet_before(node, source)
        if kind is Kind.STRUCTURED:
            return self._structured(parse_structured(text), want, array, use)
        if kind is not Kind.NAME or text.upper() in ("TRUE", "FALSE") or text.startswith("_xlpm."):
            self._out.append(text)
            return text.startswith("_xlpm.")
        if text.startswith(("_xlop.", "_xleta.")):
            self._out.append(f"[_xlpm.{plain_name(text)}]" if text.startswith("_xlop.") else plain_name(text))
        elif key := self._scope.find_name(text, sheet):
            return self._name(key, source, want, array, use)
        elif text.lower() in self._scope.tables:
            return self._structured(Structured(text, (), ()), want, array, use)
        else:
            self._out.append(text)
        return False

    def _sheet_before(self, node: Node, source: _Source) -> int:
        """The sheet in which to look up a name."""
        if (prefix := source.tokens[node.start]).kind is not Kind.SHEET:
            return self._sheet
        sheets = source.references[int(prefix.text)][1].sheets
        if isinstance(sheets, str) and sheets not in ("[0]!", "#REF!"):
            self.program.obstacle = "#REF!"
        return 0 if isinstance(sheets, str) or not sheets else sheets[0]

    def _slot(self, reference: int | Placed, shape: Shape, want: Want, array: bool, use: Use) -> bool:
        program, start, several = self.program, len(self._out), shape.tall or shape.wide
        if isinstance(shape.sheets, str):
            program.obstacle = program.obstacle if shape.sheets == "#REF!" else "#REF!"
            self._out.append("#REF!")
            return False
        self._out.append(len(program.slots))
        self._last_shape = shape
        program.is_positional |= len(shape.sheets) > 1
        if isinstance(reference, Placed) and not reference.rows:
            program.is_positional |= reference.flags & (FIXED_ROWS | FIXED_COLUMNS) != FIXED_ROWS | FIXED_COLUMNS
        if several and not self._narrowed(start, want, array):
            use, several = Use.CROSSING, False
        program.slots.append(Slot(reference, use))
        if self._trims and several:
            program.trimmed.add(len(program.slots) - 1)
        return several

    def _structured(self, reference: Structured, want: Want, array: bool, use: Use) -> bool:
        own = [table for table in self._scope.tables.values() if table.sheet == self._sheet]
        table = (
            self._scope.tables.get(reference.table.lower()) if reference.table else own[0] if len(own) == 1 else None
        )
        if table is None or (area := reference.area(table)) is None:
            self._out.append("#REF!")
            return False
        placed = Placed((table.sheet,), area)
        if THIS_ROW in reference.items:
            placed = Placed((table.sheet,), area._replace(top=1, bottom=1), FIXED_COLUMNS, (area.top, area.bottom))
            self.program.is_positional |= table.sheet != self._sheet
        return self._slot(placed, Shape(placed.area.height > 1, area.width > 1), want, array, use)

    def _name(self, key: tuple[int, str], source: _Source, want: Want, array: bool, use: Use) -> bool:
        if key in source.inside:
            self.program.needs_names = True
            self._out.append(key[1])
            return False
        self._name_uses += 1
        if self._name_uses > _MOST_NAME_USES:
            raise RecursionError
        definition = self.definition(key, source.inside)
        tree = parse(definition.tokens)
        if tree.form is Form.LEAF:
            return self.emit(tree, definition, want, array, use)
        start = len(self._out)
        self._out.append("(")
        # A name's own formula is always worked out as an array.
        several = self.emit(tree, definition, Want.RANGE, array=True)
        self._out.append(")")
        return several and self._narrowed(start, want, array)

    def _call(self, node: Node, source: _Source, want: Want, array: bool) -> bool:
        text, program, start = node.token.text, self.program, len(self._out)
        sheet = self._sheet_before(node, source)
        function = None if text.startswith("_xlpm.") else find_function(text)
        if function is None:
            self._own_function(text, sheet, source)
            self._free_arguments(node.children, source)
            return not program.obstacle
        name = function.name
        if name == "CELL" and len(node.children) == 2 and node.children[0].token.text.lower() == '"width"':
            return self._late(node.children[1:], source, Use.WIDTH, want, array)
        self._note(name, node.children)
        if name in _LATE:
            return self._late(node.children, source, _LATE[name], want, array)
        call, shapes = self._arguments(node.children, source, function, want, array)
        self._out.append(call)
        if name == "SINGLE":
            return False
        several = any(call.several) or bool(call.arrays) or name in GIVING_ARRAYS
        several |= _picks_several(name, node.children, shapes)
        if name in _GIVING_REFERENCES or (name in ("ROW", "COLUMN") and several):
            return self._narrowed(start, want if name in _GIVING_REFERENCES else Want.VALUE, array, several)
        return several

    def _own_function(self, text: str, sheet: int, source: _Source) -> None:
        """A LAMBDA that has a name stays in the engine, where it can call itself. What it reads is noted here."""
        if key := self._scope.find_name(text, sheet):
            start = len(self._out)
            self._name(key, source, Want.RANGE, array=True, use=Use.VALUES)
            del self._out[start:]
            self.program.needs_names = True
        elif not text.startswith("_xlpm."):
            self.program.obstacle = "#NAME?"
        self._out.append(text)

    def _note(self, name: str, arguments: Sequence[Node]) -> None:
        program = self.program
        program.is_volatile |= name in _VOLATILE
        program.is_positional |= name in _POSITIONAL
        program.skips_hidden |= name in ("SUBTOTAL", "AGGREGATE")
        program.roams |= name in ("OFFSET", "INDIRECT")
        program.roams_anywhere |= name == "INDIRECT"
        program.needs_names |= name == "INDIRECT"
        is_about_looks = name == "CELL" and (len(arguments) < 2 or arguments[0].token.text.lower() not in _CELL_FACTS)
        if name in _BEYOND_THE_FILE or is_about_looks:
            program.obstacle = "#N/A"

    def _late(self, arguments: Sequence[Node], source: _Source, use: Use, want: Want, array: bool) -> bool:
        start = len(self._out)
        several = [self.emit(child, source, Want.RANGE, array, use) for child in arguments]
        if self._out[start:] != ["#REF!"] and self._out[start:] != [len(self.program.slots) - 1]:
            self.program.obstacle = self.program.obstacle or "#N/A"
        return self._narrowed(start, want, array) if use is Use.SPILL else use is not Use.WIDTH and any(several)

    def _apart(self, node: Node, source: _Source, want: Want, array: bool, use: Use = Use.VALUES) -> tuple[Code, bool]:
        start = len(self._out)
        several = self.emit(node, source, want, array, use)
        code, self._out[start:] = self._out[start:], []
        return code, several

    def _free_arguments(self, arguments: Sequence[Node], source: _Source) -> None:
        codes = [self._apart(argument, source, Want.RANGE, array=True)[0] for argument in arguments]
        self._out += ["(", *listed(codes), ")"]

    def _arguments(
        self, arguments: Sequence[Node], source: _Source, function: Function, want: Want, array: bool
    ) -> tuple[Call, list[Shape | None]]:
        """Also gives the shape of each argument that is just a reference."""
        name, first_slot = function.name, len(self.program.slots)
        codes, several, shapes = list[Code](), list[bool](), list[Shape | None]()
        inherited, starts_trimming = self._trims, _pairs_arrays(name, arguments)
        for index, argument in enumerate(arguments):
            kind, use = function.parameter(index), _USE_OF_FIRST.get(name) if index == 0 else None
            use = use or (Use.FILLED if name in _IGNORING_BLANKS else Use.VALUES)
            wanted = Want.VALUE if kind == "v" else want if kind == "p" else Want.RANGE
            keeps_size = kind in "vp" or name in _KEEPING_SIZE or (name == "INDEX" and _omits_index(arguments))
            self._trims = starts_trimming or (inherited and keeps_size)
            code, found = self._apart(argument, source, wanted, array or kind == "a", use)
            codes.append(code)
            several.append(found and (kind in "vp" or name in ("ROW", "COLUMN")))
            shapes.append(self._last_shape if len(code) == 1 and isinstance(code[0], int) else None)
        self._trims = inherited
        if name in ("SUMIF", "AVERAGEIF") and len(shapes) == 3 and shapes[0] and shapes[2]:
            self.program.resized[len(self.program.slots) - 1] = first_slot
        if name == "VLOOKUP" and len(codes) > 2 and isinstance(table := codes[1][0], int) and shapes[1]:
            self.program.picked.update({table: number} if (number := whole_number(codes[2])) else {})
        if name == "COLUMN" and not codes:
            # An array may be evaluated away from its cell, so the formula's own column is spelled out.
            self.program.slots.append(Slot(Placed((self._sheet,), Area(1, 1, 1, 1), FIXED_ROWS), Use.SHAPE))
            codes, several = [[first_slot]], [False]
        return corrected(Call(name, function.stored_name, codes, tuple(several)), filtered=self._filtered), shapes


def _pairs_arrays(name: str, arguments: Sequence[Node]) -> bool:
    """Whether the engine would cut one whole column to its used rows here, and not another, so that they mismatch."""
    if name == "LET":
        calls = (node for argument in arguments for node in argument.walk() if node.form is Form.CALL)
        return any(plain_name(call.token.text).upper() in (*_PAIRING_ROWS, "XLOOKUP") for call in calls)
    return name in _PAIRING_ROWS or (name == "XLOOKUP" and any(node.form is not Form.LEAF for node in arguments[1:3]))


def _omits_index(arguments: Sequence[Node]) -> bool:
    omitted = [index for index in arguments[1:3] if index.form is Form.MISSING or index.token.text == "0"]
    return any(index.token.kind is not Kind.REFERENCE for index in omitted)


def _picks_several(name: str, arguments: Sequence[Node], shapes: list[Shape | None]) -> bool:
    """Whether INDEX or XLOOKUP is written so as to give a whole row or column."""
    if name == "INDEX" and shapes:
        is_block = shapes[0] is None or (shapes[0].tall and shapes[0].wide)
        return _omits_index(arguments) or (is_block and len(arguments) == 2)
    return name == "XLOOKUP" and len(shapes) > 2 and (shapes[2] is None or (shapes[2].tall and shapes[2].wide))
