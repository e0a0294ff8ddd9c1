"""Finds what is wrong with the result though each side was right, and reports only that."""

from collections.abc import Hashable, Iterator
from itertools import product

from redraft.core.snapshot import Snapshot
from redraft.units.sheet import calc
from redraft.units.sheet.book import Book
from redraft.units.sheet.cells import Cell
from redraft.units.sheet.compare import changed_features, owner_of, same_content
from redraft.units.sheet.describe import describe_feature, quoted
from redraft.units.sheet.edits.contents import host_at
from redraft.units.sheet.edits.sheets import spare_name
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula.address import Area
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.merge.features import where_is
from redraft.units.sheet.merge.sides import WHOLE_SHEET, Side, Sides, one_cell
from redraft.units.sheet.objects.common import numbered
from redraft.units.sheet.table_columns import data_rows, table_name
from redraft.units.sheet.worksheet import Worksheet

_TAKING_ROOM = ("mergeCell", "table", "pivotTable")
_ONE_TO_A_CELL = ("comment", "hyperlink", "dataValidation")

Changed = tuple[Feature | None, Feature]
"""A feature in the base, and as the result has it."""


def validate(sides: Sides) -> None:
    _check_sheet_names(sides)
    _check_some_sheet_shows(sides)
    changed = {side: list(_changed_by(sides, side)) for side in (sides.trunk, sides.draft)}
    _check_rival_features(sides, changed)
    for side, other in sides.pairs:
        _check_arrays(sides, side, other, changed[other])
    for side, other in sides.pairs:
        _check_covered_cells(sides, side, other, changed[side])
        _check_headers(sides, side, other, changed[side])
    _check_tables_have_data(sides)
    _name_pivots_apart(changed[sides.draft])


def break_cycles(sides: Sides, trunk: Snapshot, draft: Snapshot, merged: Snapshot) -> bool:
    """Takes back one side's formulas from each circular reference that both took part in. True if there was one."""
    found = False
    for cycle in calc.cycles(merged):
        cells = sorted(Host(*cell) for cell in cycle)
        written = {side: [at for at in cells if sides.wrote(side, at)] for side in (sides.trunk, sides.draft)}
        known = ({Host(*cell) for cell in old} for snapshot in (trunk, draft) for old in calc.cycles(snapshot))
        if not all(written.values()) or any(old >= set(cells) for old in known):
            continue
        first = written[sides.draft][0]
        values = [sides.base.plain(first), sides.trunk.plain(written[sides.trunk][0]), sides.draft.plain(first)]
        message = (
            f"The draft's {quoted(values[2])} in {{where}} and trunk's {quoted(values[1])} in "
            f"{sides.trunk.name_of(written[sides.trunk][0])} would make a circular reference."
        )
        winner, loser = sides.winner(sides.decide(list(written.values()), "cycle", one_cell(first), message, values))
        for at in written[loser]:
            _put_content(sides.result, at, winner.cell(at))
        found = True
    return found


def _check_sheet_names(sides: Sides) -> None:
    book = sides.result
    for sheet in list(book.sheets()):
        twins = [other for other in book.sheets() if other.name.casefold() == sheet.name.casefold()]
        if len(twins) > 1:
            twins.sort(key=lambda twin: sides.trunk_names.get(twin.id) != twin.name)
            spare = spare_name(book, sheet.name)
            message = f"Trunk and the draft each have a sheet named “{sheet.name}”. "
            message += f"The one that you take keeps the name, and the other becomes “{spare}”."
            values = [None, twins[0].name, twins[1].name]
            resolution = sides.decide(
                [twin.id for twin in twins], "sheet", (twins[0].id, WHOLE_SHEET), message, values, "both"
            )
            loser = twins[resolution.take != "draft"]
            book.put_sheet(loser.id, loser.record | {"name": spare})


def _check_some_sheet_shows(sides: Sides) -> None:
    if all(sheet.hidden for sheet in sides.result.sheets()):
        shown = [[sheet for sheet in side.own.sheets() if not sheet.hidden] for side in sides.all]
        message = "Between them, trunk and the draft deleted or hid every sheet, and a workbook must show one."
        resolution = sides.decide(
            (), "sheet", (0, WHOLE_SHEET), message, [[sheet.name for sheet in each] for each in shown]
        )
        for sheet in shown[1 + (resolution.take == "draft")]:
            taken = sides.result.find_sheet(sheet.name)
            name = sheet.name if taken is None or taken.id == sheet.id else spare_name(sides.result, sheet.name)
            sides.result.put_sheet(sheet.id, sheet.record | {"name": name})


def _changed_by(sides: Sides, side: Side) -> Iterator[Changed]:
    for old, new in changed_features(sides.base.lined_up, side.lined_up):
        if new and not (new.owner.id and sides.result.sheet_by_id(new.owner.id).deleted):
            kept = owner_of(sides.result, new.owner.id).stored_features(new.kind).get(new.id)
            if kept and kept.shown is not None:
                yield old, kept


def _claims(feature: Feature) -> list[tuple[Hashable, Area | None]]:
    """What no other feature may have too: a name, or some cells for one purpose."""
    owner, claims = feature.owner.id, list[tuple[Hashable, Area | None]]()
    if feature.kind == "definedName":
        claims.append(((owner, feature.attribute("name").casefold()), None))
    if feature.kind == "table":
        claims.append(((0, table_name(feature).casefold()), None))
    if feature.kind in (*_TAKING_ROOM, *_ONE_TO_A_CELL):
        purpose = "room" if feature.kind in _TAKING_ROOM else feature.kind
        claims += [((purpose, owner), area) for area in feature.areas()[: 1 if purpose == "room" else None]]
    return claims


def _check_rival_features(sides: Sides, changed: dict[Side, list[Changed]]) -> None:
    claimed = [[(entry, claims) for entry in entries if (claims := _claims(entry[1]))] for entries in changed.values()]
    for (theirs, their_claims), (ours, our_claims) in product(*claimed):
        is_rival = any(
            key == other_key and (area is None or other is None or area.overlap(other))
            for (key, area), (other_key, other) in product(their_claims, our_claims)
        )
        if not is_rival or theirs[1] is ours[1] or not (_is_kept(theirs[1]) and _is_kept(ours[1])):
            continue
        values = [None, describe_feature(theirs[1]), describe_feature(ours[1])]
        if all(theirs[1].bound().get(field) == ours[1].bound().get(field) for field in ("xml", "refs", "links")):
            sides.agree(where_is(sides, ours[1]))
            _take_back(sides, sides.draft, *ours)
            continue
        nouns = [KINDS[feature.kind].noun for _, feature in (theirs, ours)]
        message = f"Trunk's {nouns[0]} ({values[1]}) and the draft's {nouns[1]} ({values[2]}) cannot both be there."
        resolution = sides.decide(
            (theirs[1].id, ours[1].id), nouns[1].replace(" ", "-"), where_is(sides, ours[1]), message, values
        )
        _take_back(sides, sides.winner(resolution)[1], *(theirs if resolution.take == "draft" else ours))


def _arrays_of(sides: Sides, side: Side) -> list[tuple[Worksheet, Area]]:
    """The array formulas of the result that this side wrote."""
    found = ((sheet, area) for sheet in sides.result.sheets() for area in sheet.array_areas())
    firsts = ((host_at(sheet, *area[:2]), sheet, area) for sheet, area in found)
    return [
        (sheet, area)
        for at, sheet, area in firsts
        if sides.wrote(side, at) and same_content(sheet, *at[1:], side.cell(at), sheet.cell_by_id(*at[1:]))
    ]


def _check_arrays(sides: Sides, side: Side, other: Side, changed: list[Changed]) -> None:
    """One side's array formula, where the other put a table, merged cells or another array formula."""
    for sheet, area in _arrays_of(sides, side):
        entries = (entry for entry in changed if entry[1].owner is sheet and entry[1].kind in _TAKING_ROOM)
        rivals: list[tuple[Area, Changed | None]] = [
            (each[1].areas()[0], each) for each in entries if _is_kept(each[1])
        ]
        rivals += [(block, None) for on, block in _arrays_of(sides, other) if on is sheet and block != area]
        for block, entry in (rival for rival in rivals if rival[0].overlap(area)):
            first, noun = host_at(sheet, *area[:2]), KINDS[entry[1].kind].noun if entry else "array formula"
            message = f"{side.words.capitalize()} put one array formula in {{where}}, across {other.words}'s {noun}."
            values = [None, *(side.plain(first) if each is side else str(block) for each in (sides.trunk, sides.draft))]
            resolution = sides.decide((first, block), "formula", (sheet.id, sheet.box(area)), message, values)
            if sides.winner(resolution)[0] is other:
                _put_content(sides.result, first, other.cell(first))
                break
            if entry:
                _take_back(sides, other, *entry)
            else:
                _put_content(sides.result, rival := host_at(sheet, *block[:2]), side.cell(rival))


def _check_covered_cells(sides: Sides, side: Side, other: Side, changed: list[Changed]) -> None:
    """One side merged cells, or spread an array formula over them, and the other wrote in them."""
    covers: list[tuple[int, Area, Changed | None]]
    covers = [(entry[1].owner.id, entry[1].areas()[0], entry) for entry in changed if entry[1].kind == "mergeCell"]
    covers += [(sheet.id, area, None) for sheet, area in _arrays_of(sides, side)]
    for sheet_id, area, entry in covers:
        sheet = sides.result.sheet_by_id(sheet_id)
        filled = (place for *place, cell in sheet.cells(area, results=False) if not cell.is_blank)
        inside = (host_at(sheet, *place) for place in filled if tuple(place) != area[:2])
        # A sort may have brought the value there, too.
        hidden = [
            at for at in inside if not side.has(at) or side.own.sheet_by_id(sheet_id).cell_by_id(*at[1:]).is_blank
        ]
        if not hidden or (entry and not _is_kept(entry[1])):
            continue
        act = "merged {where} into one cell" if entry else "put one array formula in {where}"
        message = f"{side.words.capitalize()} {act}, and {other.words} put {quoted(other.plain(hidden[0]))} inside it."
        values = [None, *(str(area) if each is side else other.plain(hidden[0]) for each in (sides.trunk, sides.draft))]
        resolution = sides.decide(
            hidden, "merged-cells" if entry else "formula", (sheet_id, sheet.box(area)), message, values
        )
        if sides.winner(resolution)[0] is side:
            for at in hidden:
                _put_content(sides.result, at, Cell())
        elif entry:
            _take_back(sides, side, *entry)
        else:
            _put_content(sides.result, first := Host(sheet_id, *sheet.box(area)[:2]), other.cell(first))


def _check_headers(sides: Sides, side: Side, other: Side, changed: list[Changed]) -> None:
    """A table's header holds only text, so a formula that the other side put there would be lost."""
    for old, table in (entry for entry in changed if entry[1].kind == "table" and _is_kept(entry[1])):
        sheet = sides.result.sheet_by_id(table.owner.id)
        header = table.areas()[0]._replace(bottom=data_rows(table).top - 1)
        cells = [host_at(sheet, row, column) for row, column, cell in sheet.cells(header) if cell.formula]
        if not cells:
            continue
        formula = other.plain(cells[0])
        message = f"{side.words.capitalize()} made {{where}} a table's header, and {other.words} put {formula} there."
        values = [None, *(table_name(table) if each is side else formula for each in (sides.trunk, sides.draft))]
        if sides.winner(sides.decide(cells, "table", one_cell(cells[0]), message, values))[0] is other:
            _take_back(sides, side, old, table)
        else:
            for at in cells:
                _put_content(sides.result, at, Cell() if side.cell(at).formula else side.cell(at))


def _check_tables_have_data(sides: Sides) -> None:
    for sheet in sides.result.sheets():
        for table in [table for table in sheet.features("table") if data_rows(table).height < 1]:
            _settle_empty_table(sides, sheet, table)


def _settle_empty_table(sides: Sides, sheet: Worksheet, table: Feature) -> None:
    """Each side deleted some of its rows, or one deleted all of those that the other made into a table."""
    box = table.bound()["refs"]["areas:0"][0]
    areas = {side: side.own.sheet_by_id(sheet.id).area(box) for side in sides.all}
    height = table.areas()[0].height
    taller = {side: area for side, _ in sides.pairs if (area := areas[side]) and area.height > height}
    if not taller:
        return
    message = f"Between them, trunk and the draft deleted every row of the table {table_name(table)}."
    for side, other in sides.pairs:
        if other not in taller:
            message = f"{other.words.capitalize()} deleted every row of {side.words}'s table {table_name(table)}."
    values = [area and str(area) for area in areas.values()]
    winner, loser = sides.winner(sides.decide(table.id, "table", (sheet.id, tuple(box)), message, values))
    if area := taller.get(winner):
        runs = winner.own.sheet_by_id(sheet.id).rows.runs(area.top, area.bottom)
        sheet.put_axes(rows=sheet.rows.with_life([range(first, first + size) for first, size, _ in runs], alive=True))
    else:
        _take_back(sides, loser, winner.lined_up.sheet_by_id(sheet.id).stored_features("table").get(table.id), table)


def _name_pivots_apart(drafted: list[Changed]) -> None:
    """Nothing that a script can make refers to a pivot table by its name, so the draft's just takes the next one."""
    for pivot in (new for old, new in drafted if old is None and new.kind == "pivotTable" and _is_kept(new)):
        taken = [other.attribute("name") for other in pivot.owner.features("pivotTable") if other is not pivot]
        if pivot.attribute("name") in taken:
            element = pivot.element()
            element.set("name", numbered(pivot.attribute("name").rstrip("0123456789"), taken))
            pivot.update(element)


def _is_kept(feature: Feature) -> bool:
    return feature.owner.stored_features(feature.kind).get(feature.id) is feature


def _take_back(sides: Sides, side: Side, old: Feature | None, feature: Feature) -> None:
    if feature.kind == "comment" and old is None:
        drawn = owner_of(side.lined_up, feature.owner.id).stored_features("shape")
        for box in feature.owner.features("shape"):
            if box.areas() == feature.areas() and box.id in drawn:
                box.delete()
    feature.delete()
    feature.owner.put_feature(feature.kind, feature.id, old.record if old else None)


def _put_content(book: Book, at: Host, cell: Cell) -> None:
    sheet = book.sheet_by_id(at.sheet)
    sheet.put_cells(at.row, {at.column: cell._replace(style=sheet.cell_by_id(*at[1:]).style)})
