"""Formulas that use a name or a table which the other side renamed or deleted."""

from redraft.units.sheet.cells import IdBox
from redraft.units.sheet.compare import changed_features, has_cell, owner_of
from redraft.units.sheet.describe import describe_feature
from redraft.units.sheet.features import Feature
from redraft.units.sheet.formula import rewrite
from redraft.units.sheet.formula.bound import Bound
from redraft.units.sheet.formula.grid import Host
from redraft.units.sheet.kinds import KINDS
from redraft.units.sheet.merge.features import where_is
from redraft.units.sheet.merge.sides import Side, Sides, one_cell
from redraft.units.sheet.rewriting import rewrite_cells, rewrite_features
from redraft.units.sheet.table_columns import table_name


def follow_names(sides: Sides) -> None:
    for side, other in sides.pairs:
        for old, new in list(changed_features(sides.base.lined_up, side.lined_up)):
            if (
                old
                and old.kind in ("definedName", "table")
                and (name := table_name(old))
                and not _is_in_use(sides, name)
            ):
                kept = owner_of(sides.result, old.owner.id).stored_features(old.kind).get(old.id)
                users = [at for at, formula in sides.formulas_written(other) if _uses(formula, name)]
                users = [at for at in users if has_cell(sides.result, at)]
                if kept and old.kind == "definedName":
                    _follow_rename(sides, users, name, table_name(kept))
                elif not new and not kept and (uses := _described_uses(sides, other, users, name)):
                    _settle_deletion(sides, side, other, old, uses)


def _described_uses(sides: Sides, user: Side, cells: list[Host], name: str) -> list[tuple[tuple[int, IdBox], str]]:
    found = [(one_cell(at), f"wrote {user.shown(at)} in {{where}}") for at in cells[:1]]
    for feature, formula in sides.feature_formulas_written(user):
        if _uses(formula, name):
            found.append(
                (where_is(sides, feature), f"used it in the {KINDS[feature.kind].noun} {describe_feature(feature)}")
            )
    return found


def _is_in_use(sides: Sides, name: str) -> bool:
    named = (feature for kind in ("definedName", "table") for feature in sides.result.all_features(kind))
    return any(table_name(feature).casefold() == name.casefold() for feature in named)


def _uses(formula: Bound, name: str) -> bool:
    return rewrite.rename(formula, name, f"{name}_") != formula


def _follow_rename(sides: Sides, users: list[Host], old: str, new: str) -> None:
    def renamed(formula: Bound, host: Host) -> Bound:
        return rewrite.rename(formula, old, new)

    rewrite_cells(sides.result, users, renamed)
    rewrite_features(sides.result, renamed)


def _settle_deletion(
    sides: Sides, deleter: Side, user: Side, old: Feature, uses: list[tuple[tuple[int, IdBox], str]]
) -> None:
    noun, (where, act) = KINDS[old.kind].noun, uses[0]
    message = f"{deleter.words.capitalize()} deleted the {noun} {table_name(old)}, and {user.words} {act}."
    values = [None if side is deleter else describe_feature(old) for side in sides.all]
    resolution = sides.decide((old.id, uses), noun, where, message, values)
    if sides.winner(resolution)[0] is user:
        owner_of(sides.result, old.owner.id).put_feature(old.kind, old.id, old.record)
