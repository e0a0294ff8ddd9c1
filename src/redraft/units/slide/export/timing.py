"""Takes out the animations of shapes and paragraphs that are gone, for which PowerPoint would offer a repair."""

from collections.abc import Mapping

from redraft.ooxml import fragments, xml
from redraft.units.slide.flat import whole


def pruned(slide: str, paragraph_counts: Mapping[str, int]) -> str:
    """`paragraph_counts` has the number of each shape on the slide."""
    root = xml.parse(slide)
    named = [
        each for timing in root.iter("{*}timing") for each in timing.iter("{*}*") if each.get("spid", "").isdigit()
    ]
    if not (stale := [each for each in named if _is_stale(each, paragraph_counts)]):
        return slide
    for element in stale:
        holders = (each for each in element.iterancestors() if xml.local_name(each) in ("par", "seq", "audio", "video"))
        _remove(element if xml.local_name(element).startswith("bld") else next(holders, element))
    animated = {each.get("spid") for each in root.iter("{*}spTgt")}
    for build in list(root.iterfind(".//{*}timing/{*}bldLst/*")):
        if build.get("spid") not in animated:
            _remove(build)
    for timing in list(root.iter("{*}timing")):
        if timing.find("{*}tnLst") is None:
            _remove(timing)
    return fragments.canonical(root)


def _is_stale(element: xml.Element, paragraph_counts: Mapping[str, int]) -> bool:
    count = paragraph_counts.get(element.get("spid", ""))
    return count is None or any(whole(each.get("st")) >= count for each in element.iter("{*}pRg"))


def _remove(element: xml.Element) -> None:
    """With the steps of the timeline that held nothing else."""
    if (parent := element.getparent()) is None:
        return
    parent.remove(element)
    if len(parent) or not xml.local_name(parent).endswith("Lst"):
        return
    step = next(parent.iterancestors("{*}par", "{*}seq"), None) if xml.local_name(parent) == "childTnLst" else None
    _remove(parent if step is None else step)
