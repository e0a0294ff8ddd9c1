"""The sandbox keeps `obj.attr = x` to itself when `obj` is a Facade object, so the edit would be lost in silence.

Scripts may still assign to their own objects. Each assignment is therefore made to check its target first.
"""

import ast

MARK = "is_facade_object"
REFUSE = "_refuse_assignment"

PRELUDE = f"""
def _own(target, name):
    if hasattr(target, {MARK!r}):
        {REFUSE}(name)
    return target

_builtin_setattr = setattr

def setattr(target, name, value):
    _builtin_setattr(_own(target, name), name, value)
"""


def guarded(code: str) -> str | None:
    """The script with `_own(...)` around each target, on the same lines; None if it assigns to no attribute."""
    nodes = list(ast.walk(ast.parse(code)))
    targets = [node for node in nodes if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load)]
    if not targets and not any(isinstance(node, ast.Name) and node.id == "setattr" for node in nodes):
        return None
    insertions = []
    for target in targets:
        value = target.value
        insertions.append((value.lineno, value.col_offset, "_own(("))
        insertions.append((value.end_lineno or 0, value.end_col_offset or 0, f"), {target.attr!r})"))
    # Columns count UTF-8 bytes.
    lines = code.encode().splitlines(keepends=True)
    for line, column, text in sorted(insertions, reverse=True):
        lines[line - 1] = lines[line - 1][:column] + text.encode() + lines[line - 1][column:]
    return b"".join(lines).decode()
