"""Objects in a few words, for diffs and conflicts."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from redraft.units.sheet.boxes import around_all
from redraft.units.sheet.features import Feature
from redraft.units.sheet.objects import charts, drawings, filters, links, pivots, printing, sparklines, tables
from redraft.units.sheet.objects.common import FORMAT_KINDS, VALIDATION_KINDS, cells_text, sheet_of
from redraft.units.sheet.objects.conditional_formats import describe_rules
from redraft.units.sheet.objects.validations import describe_validation
from redraft.units.sheet.text import decode_text

Facts = Mapping[str, Any]

_LISTED = 8
_PRINT_FACTS = {
    "pageSetup": ("orientation", "paper", "pages_wide", "pages_tall", "scale"),
    "pageMargins": ("margins",),
    "printOptions": ("center", "gridlines"),
    "headerFooter": ("header", "footer"),
    "rowBreaks": ("row_breaks",),
    "colBreaks": ("column_breaks",),
}
_PRINT_NAMES = {"_xlnm.Print_Area": "print area", "_xlnm.Print_Titles": "print titles"}
_BARE = ("name", "range", "cell", "kind", "condition", "text", "target")


def words_for(feature: Feature) -> str | None:
    """None for a kind that is not one of ours."""
    facts = _facts(feature)
    return None if facts is None else "; ".join(map(_phrase, facts)).replace("\n", " ")


def change_words(old: Feature, new: Feature) -> str | None:
    """Only what differs, to follow a noun: ` Sales: range A1:C4 → A1:C9`."""
    before, after = _facts(old), _facts(new)
    if not before or not after or len(before) != 1 or len(after) != 1:
        return None
    changes = [
        _change(name.replace("_", " "), before[0].get(name), after[0].get(name))
        for name in {**before[0], **after[0]}
        if before[0].get(name) != after[0].get(name)
    ]
    subject = before[0].get("name") or before[0].get("title")
    return f"{f' {subject}' if subject else ''}: {'; '.join(changes)}" if changes else None


def noun_for(feature: Feature) -> str | None:
    """Where the kind's own noun, such as `drawing`, says too little."""
    if feature.kind == "definedName":
        return _PRINT_NAMES.get(feature.attribute("name"))
    if feature.kind != "anchor" or feature.shown is None:
        return None
    is_chart = any(link.kind in drawings.CHART_KINDS for link in feature.links.values())
    return "chart" if is_chart else "picture" if feature.shown.find("{*}pic") is not None else None


def partners(feature: Feature) -> list[Hashable]:
    """Features that share one of these keys are one thing to a person, and change together."""
    sheet, root = feature.owner.id, feature.element()
    if feature.kind in FORMAT_KINDS:
        ids = (rule.get("id") or rule.findtext("{*}extLst/{*}ext/{*}id") for rule in root.iter("{*}cfRule"))
        return [(sheet, id) for id in ids if id]
    if feature.kind == "autoFilter" or root.get("name") == filters.DATABASE or root.get("filterMode"):
        return [(sheet, "filter")]
    if feature.kind == "pageSetup" or root.find("{*}pageSetUpPr") is not None:
        return [(sheet, "page")]
    if feature.kind == "pivotTable":
        return [link.target for link in feature.links.values()]
    return [feature.part] if feature.kind == "pivotCacheDefinition" else []


def _facts(feature: Feature) -> list[Facts] | None:
    if feature.kind in FORMAT_KINDS:
        return [{**rule, "priority": None} for rule in describe_rules(feature)] or None
    if feature.kind in _PRINT_FACTS:
        setup = printing.describe_page_setup(sheet_of(feature))
        return [{name: setup.get(name) or None for name in _PRINT_FACTS[feature.kind]}]
    if feature.kind == "definedName" and feature.attribute("name") in _PRINT_NAMES:
        return [{"range": (feature.element().text or "").replace("$", "")}]
    return [describe(feature)] if (describe := _DESCRIBERS.get(feature.kind)) else None


def _phrase(facts: Facts) -> str:
    words: list[str] = []
    for name, value in facts.items():
        label = name.replace("_", " ")
        if name == "values" and "condition" in facts:
            words[-1] += " " + " and ".join(map(_text, value))
        elif value is not None:
            words.append(_text(value) if name in _BARE else label if value is True else f"{label} {_text(value)}")
    return ", ".join(words)


def _change(label: str, before: Any, after: Any) -> str:
    if isinstance(before, list) and isinstance(after, list) and label not in ("values", "colors"):
        before, after = [each for each in before if each not in after], [each for each in after if each not in before]
    if before and after:
        return f"{label} {_text(before)} → {_text(after)}"
    if after or after == 0:
        return label if after is True else f"{label} {_text(after)}"
    return f"no {label}" if before is True else f"without {label} {_text(before)}"


def _text(value: Any) -> str:
    if isinstance(value, dict):
        value = [f"{name}: {_text(each)}" if each is not None else name for name, each in value.items()]
    if isinstance(value, list):
        return f"({', '.join(map(_text, value[:_LISTED]))}{', …' * (len(value) > _LISTED)})"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _chart(chart: Feature) -> Facts:
    facts = charts.describe_chart(chart)
    series = [
        " ".join(_text(each[key]) for key in ("name", "values") if key in each) for each in facts.get("series", ())
    ]
    categories = next((each["categories"] for each in facts.get("series", ()) if "categories" in each), None)
    title = facts.get("title") and f"“{facts['title']}”"
    if others := [each["kind"] for each in facts.get("series", ()) if "kind" in each]:
        facts["kind"] = " and ".join(dict.fromkeys([facts["kind"], *others]))
    return {"kind": facts.get("kind"), "title": title, "series": series or None, "categories": categories} | {
        name: value for name, value in facts.items() if name not in ("title", "series")
    }


def _frame(anchor: Feature) -> Facts:
    facts = drawings.describe_frame(anchor)
    size = f"{facts['width']:g} × {facts['height']:g} points" if "width" in facts else None
    return {"name": facts.get("name"), "cell": facts.get("cell"), "size": size, "alt_text": facts.get("alt_text")}


def _note(note: Feature) -> Facts:
    text = decode_text("".join(part.text or "" for part in note.element().iter("{*}t")))
    return {"cell": cells_text(note), "text": f"“{text}”", "by": note.attribute("author") or None}


def _pivot(pivot: Feature) -> Facts:
    facts = pivots.describe_pivot(pivot)
    return facts | {"values": [f"{function} of {field}" for field, function in facts.get("values", ())]}


def _sparklines(group: Feature) -> Facts:
    lines = sparklines.describe_sparklines(group)
    return {
        "kind": lines[0]["kind"] if lines else None,
        "range": str(around_all(group.areas())) if lines else None,
        "data": [each["data"] for each in lines],
    }


_DESCRIBERS: dict[str, Callable[[Feature], Facts]] = {
    **dict.fromkeys(VALIDATION_KINDS, describe_validation),
    **dict.fromkeys(drawings.CHART_KINDS, _chart),
    "table": tables.describe_table,
    "autoFilter": lambda feature: {name: value or None for name, value in filters.describe_filter(feature).items()},
    "hyperlink": links.describe_link,
    "anchor": _frame,
    "comment": _note,
    "pivotTable": _pivot,
    "sparklineGroup": _sparklines,
}
