"""Formulas that use a name or a table which the other side renamed or deleted."""

from redraft.units.sheet.compare import changed_features, has_cell, owner_of
from redraft.units.sheet.describe import describe_feature, quoted
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula import rewrite
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.merge.sides import Side, Sides, one_cell
from redraft.units.sheet.rewriting import rewrite_cells, rewrite_features
from redraft.units.sheet.table_columns import table_name


def follow_names(sides: Sides) -> None:
    for side, other in sides.pairs:
        for old, new in list(changed_features(sides.base.lined_up, side.lined_up)):
            if old and old.kind in ("definedName", "table") and (name := _name(old)) and not _is_in_use(sides, name):
                kept = owner_of(sides.result, old.owner.id).stored_features(old.kind).get(old.id)
                users = [at for at, formula in sides.formulas_written(other) if _uses(formula, name)]
                users = [at for at in users if has_cell(sides.result, at)]
                if kept and old.kind == "definedName":
                    _follow_rename(sides, users, name, _name(kept))
                elif users and not new and not kept:
                    _settle_deletion(sides, side, other, old, users)


def _name(feature: Feature) -> str:
    return table_name(feature) if feature.kind == "table" else feature.attribute("name")


def _is_in_use(sides: Sides, name: str) -> bool:
    named = (feature for kind in ("definedName", "table") for feature in sides.result.all_features(kind))
    return any(_name(feature).casefold() == name.casefold() for feature in named)


def _uses(formula: Bound, name: str) -> bool:
    return rewrite.rename(formula, name, f"{name}_") != formula


def _follow_rename(sides: Sides, users: list[Host], old: str, new: str) -> None:
    def renamed(formula: Bound, host: Host) -> Bound:
        return rewrite.rename(formula, old, new)

    rewrite_cells(sides.result, users, renamed)
    rewrite_features(sides.result, renamed)


def _settle_deletion(sides: Sides, deleter: Side, user: Side, old: Feature, users: list[Host]) -> None:
    noun, used = KINDS[old.kind].noun, user.plain(users[0])
    message = f"{deleter.words.capitalize()} deleted the {noun} {_name(old)}, and {user.words} wrote {quoted(used)}"
    values = [None if side is deleter else describe_feature(old) for side in sides.all]
    resolution = sides.decide((old.id, users), noun, one_cell(users[0]), message + " in {where}.", values)
    if sides.winner(resolution)[0] is user:
        owner_of(sides.result, old.owner.id).put_feature(old.kind, old.id, old.record)
