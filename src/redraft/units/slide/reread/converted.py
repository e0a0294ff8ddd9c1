"""Restates a slide that came back from a program such as LibreOffice, which spells everything its own way.

Such a file numbers and names shapes anew, writes out what they used to inherit, and turns some into other kinds. So
each shape that is found again starts from what we had, and takes from the file only what is seen to differ.
"""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from redraft.core import richtext
from redraft.core.snapshot import Snapshot
from redraft.core.tree import Node, Seed
from redraft.core.words import differing
from redraft.render.scene import Rect
from redraft.units.slide import charts, geometry, tables, writing
from redraft.units.slide.deck import ALT_TEXT, NUMBER, PLACEHOLDER, SHAPES, Deck, fresh_number, seeds_digest
from redraft.units.slide.drawing import Drawer
from redraft.units.slide.export.shapes import written_props
from redraft.units.slide.export.timing import with_current_timing
from redraft.units.slide.fitting import FIT
from redraft.units.slide.flat import Props, under, whole
from redraft.units.slide.links import tokens_in
from redraft.units.slide.origin import FOOTERS, family
from redraft.units.slide.paragraphs import FIELD
from redraft.units.slide.reread import looks, marks
from redraft.units.slide.reread.pairing import pair_lines, pair_shapes

_LINE = ("spPr/ln/fill", "spPr/ln/@w", "spPr/ln/dash")
_SAME_PLACE = 1.0
"""Points. Lengths come back rounded to other units."""


class Converter:
    def __init__(self, base: Snapshot, file: Snapshot) -> None:
        self._base, self._file = Drawer(base), Drawer(file)

    def restate(self, base: Deck, slide: int, file: Deck, file_slide: int) -> None:
        """Rewrites a slide of `file`."""
        was, seen = looks.Looks(self._base, slide), looks.Looks(self._file, file_slide)
        restating = _Restating(base, file, was, seen)
        restating.shapes(slide, file_slide)
        restating.restyle(slide)
        props = under(file.props(file_slide), "@xmlns") | with_current_timing(base, slide)
        if "cSld/bg" in file.props(file_slide) and looks.differ(was.background(), seen.background()):
            props["cSld/bg"] = file.props(file_slide)["cSld/bg"]
        if base.is_hidden(slide) != file.is_hidden(file_slide):
            props["@show"] = str(int(base.is_hidden(slide)))
        file.update(file_slide, props=props)
        file.update(notes := file.notes(file_slide), props=base.props(base.notes(slide)))
        restating.text(base.notes(slide), notes)

    def adopt(self, file: Deck, slide: int) -> Node:
        """A new slide goes onto our layout of the same name, or else one that has its placeholders."""
        marks = [(shape, mark) for shape in file.shapes(slide) if (mark := file.placeholder(shape))]
        wanted, layouts = _roles([mark[0] for _, mark in marks]), self._base.deck.origin.layouts
        named = (each for each in layouts if each.name == file.props(slide)["_layout"])
        fitting = (each for each in layouts if _roles([slot.type for slot in each.slots]) == wanted)
        layout = next(named, None) or next(fitting, None) or next(iter(layouts), None)
        free = list(layout.slots) if layout else []
        for shape, mark in marks:
            slot = next((each for each in free if family(each.type) == family(mark[0])), None)
            free = [each for each in free if each is not slot]
            box = geometry.placed(file.kind(shape), geometry.box(file, shape))
            file.set_props(shape, box | {PLACEHOLDER: slot and slot.mark})
        return replace(
            file.peek(slide),
            props=file.props(slide) | {"_number": fresh_number(), "_layout": layout.name if layout else ""},
        )


class _Restating:
    def __init__(self, base: Deck, file: Deck, old_looks: looks.Looks, new_looks: looks.Looks) -> None:
        self._base, self._file, self._old_looks, self._new_looks = base, file, old_looks, new_looks
        self._boxes: dict[int, Rect] = {}
        self._worded: list[tuple[int, int, bool]] = []
        """Each shape with text, here and in the file, and whether its text shrinks to fit."""
        self._retyped: dict[int, Sequence[Seed]] = {}
        self._undrawn_bullets: set[int] = set()

    def shapes(self, parent: int, file_parent: int) -> None:
        base, file = self._base, self._file
        olds, news = base.shapes(parent), file.shapes(file_parent)
        pairs = pair_shapes(base, olds, file, news)
        self._boxes |= {new: geometry.box(file, new) for new in news}
        for new in news:
            if new in pairs:
                self._shape(pairs[new], new)
            elif file.is_empty_placeholder(new) or (file.placeholder(new) or "-")[0] in FOOTERS:
                file.delete(new)
            else:
                box = geometry.placed(file.kind(new), geometry.to_local(base, parent, self._boxes[new]))
                file.set_props(new, box | {PLACEHOLDER: None})
                for each in (new, *file.all_shapes(new)):
                    file.set_props(each, {NUMBER: str(fresh_number())})
        # What such a program does not write at all was not deleted by anyone. Footers it always writes last.
        places = {old: new for new, old in pairs.items()}
        for at, old in enumerate(olds):
            is_footer = (base.placeholder(old) or "-")[0] in FOOTERS
            is_lost = base.kind(old) == "object" and ("_markup" in base.props(old) or base.kind(parent) == "group")
            if old not in places and (base.is_empty_placeholder(old) or is_lost or is_footer):
                places[old] = file.add(file_parent, self._as_written(old))
            elif not is_footer:
                continue
            file.move(places[old], file_parent)
            earlier = next((places[each] for each in reversed(olds[:at]) if each in places), None)
            index = file.index(earlier) + 1 if earlier else len(file.children(file_parent, "notes"))
            file.move(places[old], file_parent, index)

    def text(self, old: int, new: int) -> None:
        base, file = self._base, self._file
        olds, news = base.children(old, "paragraph"), file.children(new, "paragraph")
        before, after = [_typed(base, each) for each in olds], [_typed(file, each) for each in news]
        edited = {at for hunk in differing(before, after) for at in range(hunk.new_start, hunk.new_end)}
        known = dict(zip(before, (base.peek(each).plain for each in olds), strict=True))
        lines = [file.peek(each).plain if at in edited else known[after[at]] for at, each in enumerate(news)]
        theirs = [*map(file.node, news)]
        _set_children(file, new, [*map(base.seed, olds)])
        if "\n".join(before).strip() != "\n".join(after).strip():
            writing.set_text(file, new, "\n".join(line.replace("\n", "\v") for line in lines))
        for paragraph, model in zip(file.children(new), theirs, strict=False):
            marks.take(base, file, paragraph, model)
            if "buBlip" in model.props.get("pPr/bullet", ""):
                self._undrawn_bullets.add(paragraph)
        if seeds_digest(*(seeds := file.seed(new).children)) != seeds_digest(*base.seed(old).children):
            self._retyped[old] = seeds

    def restyle(self, slide: int) -> None:
        """Compares the file's text with how the same words would look in our formats."""
        file, retyped = self._file, Deck(self._base.snapshot())
        for holder, seeds in self._retyped.items():
            _set_children(retyped, holder, seeds)
        ours = looks.Looks(Drawer(retyped.snapshot()), slide) if self._retyped else self._old_looks
        for old, new, is_scaled in self._worded:
            before, after = ours.wordings(old), self._new_looks.wordings(new)
            bullets = ours.bullets(old), self._new_looks.bullets(new)
            for paragraph in [each for each in file.walk(new) if file.kind(each) == "paragraph"]:
                if (text := file.peek(paragraph).plain).strip() and text in before and text in after:
                    looks.restyle(file, paragraph, before[text], after[text], with_size=not is_scaled)
                    if paragraph not in self._undrawn_bullets:
                        looks.rebullet(file, paragraph, *(each.get(text, "") for each in bullets))

    def _shape(self, old: int, new: int) -> None:
        base, file, kind = self._base, self._file, self._base.kind(old)
        same_kind = kind if kind == file.kind(new) else None
        changes = self._box_changes(old, new) if same_kind != "group" else {}
        if same_kind == "group":
            self.shapes(old, new)
        elif same_kind == "table":
            self._table(old, new)
        elif same_kind == "shape":
            self.text(old, new)
            fills = self._old_looks.fill(old), self._new_looks.fill(new)
            if "spPr/fill" in file.props(new) and looks.differ(*fills) and not file.is_empty_placeholder(new):
                changes["spPr/fill"] = file.props(new)["spPr/fill"]
        else:
            _set_children(file, new, self._as_written(old).children)
        if same_kind == "picture" and _image(file, new) not in (None, _image(base, old)) and _is_bitmap(base, old):
            changes |= {key: file.props(new).get(key) for key in ("blipFill/blip", "blipFill/srcRect")}
        if same_kind == "chart":
            # A title that was not written, but shown from a series' name, comes back written.
            is_titled = charts.has_part(base, base.props(old)) and charts.describe(base, base.props(old))["title"]
            changes |= charts.edits_between(
                base, base.props(old), file, file.props(new), ("data", "title")[: 1 + bool(is_titled)]
            )
        if same_kind in ("shape", "table"):
            fits = file.props(new).get(FIT, "") + base.props(old).get(FIT, "")
            self._worded.append((old, new, "normAutofit" in fits))
        if same_kind in ("shape", "connector") and not base.placeholder(old):
            changes |= self._line_changes(old, new)
        described = file.props(new).get(ALT_TEXT, "")
        if same_kind and described.split() not in ([], base.props(old).get(ALT_TEXT, "").split()):
            changes[ALT_TEXT] = described
        file.put(new, Node(kind, richtext.updated(written_props(base, old), changes), parent=file.parent(new)))

    def _line_changes(self, old: int, new: int) -> Props:
        """A width that the style gave comes back unwritten."""
        was, now, theirs = self._old_looks.line(old), self._new_looks.line(new), self._file.props(new)
        sides = zip(_LINE, was, now, strict=True) if was and now else ()
        changes = {key: theirs.get(key) for key, one, other in sides if looks.differ(one, other)}
        return {key: value for key, value in changes.items() if key != "spPr/ln/@w" or whole(value)}

    def _box_changes(self, old: int, new: int) -> Props:
        base, file, kind = self._base, self._file, self._base.kind(old)
        was, box = geometry.box(base, old), self._boxes[new]
        local = geometry.placed(kind, geometry.to_local(base, base.parent(old), box))
        moved, resized = _is_apart(was[:2], box[:2]), _is_apart(was[2:], box[2:])
        if kind != file.kind(new) or kind in ("connector", "object") or geometry.rotation(base, old):
            # These come back turned another way or trimmed to their ink, so only a plain move can be told.
            moved, resized = moved and not resized, False
        elif kind == "table" or "spAutoFit" in file.props(new).get(FIT, "") + base.props(old).get(FIT, ""):
            # These come back at the size that the other program's fonts give them.
            moved = not _is_anchored(was, box)
            resized = (
                kind != "table"
                and abs(was.width - box.width) > _SAME_PLACE
                and file.props(new).get("txBody/bodyPr/@wrap") != "none"
            )
        elif geometry.rotation(file, new) and not moved and base.kind(base.parent(old)) == "slide":
            key = geometry.transform_path(kind) + "@rot"
            is_flipped = any("@flip" in each for each in base.props(old))
            return {} if resized or is_flipped else {key: file.props(new)[key]}
        return {key: value for key, value in local.items() if (moved if key.endswith("off") else resized)}

    def _table(self, old: int, new: int) -> None:
        """Rows and columns that are new keep the file's formats."""
        base, file = self._base, self._file
        before, after = tables.values(base, old), tables.values(file, new)
        rows = pair_lines(before, after)
        columns = pair_lines(*(list(zip(*side, strict=True)) for side in (before, after)))
        for at, was in rows.items():
            file.update(file.children(new, "row")[at], props=base.props(base.children(old, "row")[was]))
        for at, was in columns.items():
            ours, column = base.props(base.children(old, "column")[was]), file.children(new, "column")[at]
            theirs = file.props(column)
            is_resized = abs(whole(ours.get("@w")) - whole(theirs.get("@w"))) > geometry.EMU * _SAME_PLACE
            file.update(column, props=ours | {key: theirs[key] for key in ("key", "@w")[: 1 + is_resized]})
        old_cells, new_cells = tables.grid(base, old), tables.grid(file, new)
        for row, column in product(rows, columns):
            if (model := old_cells[rows[row]][columns[column]]) and (cell := new_cells[row][column]):
                own = {key: file.props(cell).get(key) for key in ("column", "@hMerge", "@vMerge")}
                file.update(cell, props=richtext.updated(base.props(model), own))
                if tables.is_covered(file, cell):
                    _set_children(file, cell, base.seed(model).children)
                else:
                    self.text(model, cell)

    def _as_written(self, id: int) -> Seed:
        node = self._base.peek(id)
        node = replace(node, props=written_props(self._base, id)) if node.kind in SHAPES else node
        return Seed(node, [*map(self._as_written, self._base.children(id))])


def _set_children(deck: Deck, parent: int, seeds: Sequence[Seed]) -> None:
    for child in deck.children(parent):
        deck.delete(child)
    for seed in seeds:
        deck.add(parent, seed)


def _roles(types: list[str]) -> list[str]:
    return sorted(family(type) for type in types if type not in FOOTERS)


def _typed(deck: Deck, paragraph: int) -> str:
    """Its text without what fields show, or the spaces at its end."""
    return "".join(span.text for span in deck.node(paragraph).text or () if FIELD not in span.format).rstrip()


def _image(deck: Deck, picture: int) -> str | None:
    links = filter(None, map(deck.link, tokens_in(deck.props(picture).get("blipFill/blip", ""))))
    return next((link.blob for link in links), None)


def _is_bitmap(deck: Deck, picture: int) -> bool:
    """Whether it is a plain PNG or JPEG, which comes back byte for byte. Others are converted."""
    blip = deck.props(picture).get("blipFill/blip", "")
    is_plain = blip.count("<a:") == blip.count("<a:ext") + 1 and "nv/nvPr/media" not in deck.props(picture)
    return is_plain and deck.blob(_image(deck, picture) or "").startswith((b"\x89PNG", b"\xff\xd8"))


def _is_apart(one: Sequence[float], other: Sequence[float]) -> bool:
    return any(abs(a - b) > _SAME_PLACE for a, b in zip(one, other, strict=True))


def _is_anchored(was: Rect, box: Rect) -> bool:
    """Whether an edge or the middle stayed, both across and down."""
    marks = [
        ((each.left, each.left + each.width / 2, each.right), (each.top, each.top + each.height / 2, each.bottom))
        for each in (was, box)
    ]
    return all(
        any(abs(a - b) <= _SAME_PLACE for a, b in zip(old, new, strict=True)) for old, new in zip(*marks, strict=True)
    )
