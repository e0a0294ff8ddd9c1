"""The font of a shape's style, which the engine takes only from a list style."""

import re

EMPTY_LIST_STYLE = "<a:lstStyle/>"
_STYLE_FONT = re.compile(r'<a:fontRef idx="(major|minor)"')


def list_style_for(style: str) -> str | None:
    """One that gives every level the theme font that this markup refers to, if it refers to any."""
    if not (found := _STYLE_FONT.search(style)):
        return None
    font = f'<a:defRPr><a:latin typeface="+{"mj" if found[1] == "major" else "mn"}-lt"/></a:defRPr>'
    levels = "".join(f"<a:lvl{level}pPr>{font}</a:lvl{level}pPr>" for level in range(1, 10))
    return f"<a:lstStyle>{levels}</a:lstStyle>"
