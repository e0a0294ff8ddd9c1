"""What a program such as LibreOffice writes on a paragraph only where it is set: levels, links and some formats."""

from itertools import groupby

from redraft.core.richtext import Format
from redraft.core.tree import Node
from redraft.units.slide import formats, writing
from redraft.units.slide.deck import Deck
from redraft.units.slide.flat import whole
from redraft.units.slide.paragraphs import FIELD, LINK

_LEVEL = "pPr/@lvl"
_KEYS = {"link": LINK, "strikethrough": "@strike", "script": "@baseline", "highlight": "highlight"}


def take(base: Deck, file: Deck, paragraph: int, theirs: Node) -> None:
    """Gives a paragraph that is spelled our way the marks in which the file's, with the same words, differs."""
    ours = file.node(paragraph)
    if not ours.plain.strip() or ours.plain.rstrip() != theirs.plain.rstrip():
        return
    # Only a bulleted paragraph is sure to come back with its level.
    level, is_listed = whole(theirs.props.get(_LEVEL)), theirs.props.get("pPr/bullet", "<a:buNone/>") != "<a:buNone/>"
    if whole(ours.props.get(_LEVEL)) != level and level in range(9) and (level or is_listed):
        file.set_props(paragraph, formats.paragraph_changes(ours.props, False, level=level + 1))
    at, characters = 0, ([span.format for span in node.text or () for _ in span.text] for node in (ours, theirs))
    for (was, now), group in groupby(zip(*characters, strict=False)):
        end, before, after = at + len(list(group)), _marks(base, was), _marks(file, now)
        changes = {key: now.get(key) for name, key in _KEYS.items() if before[name] != after[name]}
        if ours.plain[at:end].strip() and FIELD not in was | now and changes:
            writing.restyle(file, paragraph, changes, at, end)
        at = end


def _marks(deck: Deck, format: Format) -> dict[str, object]:
    shown = formats.describe(deck, format, _KEYS.values())
    # Only a web address comes back as it went, give or take its last slash.
    link = shown["link"].rstrip("/") if (shown["link"] or "").startswith(("http", "mailto:")) else None
    script = shown["script"] not in (None, "normal") and shown["script"]
    return {"link": link, "script": script} | {name: bool(shown[name]) for name in ("strikethrough", "highlight")}
