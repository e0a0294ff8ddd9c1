"""Replies as short, readable text."""

import json
import time
lazy from typing import Any

from redraft.cli.layout import indent, outline, table
lazy from redraft.cli.command import Reply

_RECALCULATED_SHOWN = 20


def _lines(*lines: object) -> str:
    return "\n".join(str(line) for line in lines if line)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _warnings(reply: Reply) -> str:
    return _lines(*(f"warning ({each['code']}): {each['message']}" for each in reply.get("warnings", ())))


def _more(shown: int, total: int, how: str) -> str:
    return f"Showing {shown:,} of {total:,}; {how}." if shown < total else ""


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def imported(reply: Reply) -> str:
    unit = reply.get("unit")
    made = f"{unit['id']}  {unit['name']} ({unit['type']}), revision {unit['revision']}" if unit else ""
    return _lines(made or f"Now at revision {reply['revision']}.", _warnings(reply))


def exported(reply: Reply) -> str:
    return _lines(f"Wrote revision {reply['revision']} to {reply['path']}", _warnings(reply))


def units(reply: Reply) -> str:
    rows = ([each["id"], each["type"], f"revision {each['revision']}", each["name"]] for each in reply["units"])
    return table(rows) or "No Units."


def inspected(reply: Reply) -> str:
    """An outline. With `headings`, each grid in it is labelled, and leaves out its empty rows and columns."""
    if not isinstance(headings := reply.get("headings"), dict):
        return outline(reply)
    hidden = ("headings", "values") if "display" in reply else ("headings",)
    shown = {key: each for key, each in reply.items() if key not in hidden}
    grids = [key for key, each in shown.items() if isinstance(each, list) and each and isinstance(each[0], list)]
    return outline(shown | {key: _labelled(shown[key], headings) for key in grids})


def _labelled(grid: list[list[Any]], headings: Reply) -> list[list[Any]]:
    used = sorted({index for row in grid for index, cell in enumerate(row) if cell not in (None, "")})
    rows = [
        [number, *(row[index] for index in used if index < len(row))]
        for number, row in enumerate(grid, headings["first_row"])
        if any(cell not in (None, "") for cell in row)
    ]
    return rows and [["", *(headings["columns"][index] for index in used)], *rows]


def executed(reply: Reply) -> str:
    committed = reply["status"] == "confirmed"
    return _lines(
        reply["output"].rstrip("\n"),
        reply["value"] is not None and f"value: {_json(reply['value'])}",
        _warnings(reply),
        f"Committed revision {reply['revision']}."
        if committed
        else f"Nothing to commit; at revision {reply['revision']}.",
    )


def images(reply: Reply) -> str:
    return _lines(
        *(
            _lines(
                f"{each['path']}  {each['width']}x{each['height']}",
                *(f"  not drawn: {what}" for what in each["undrawn"]),
            )
            for each in reply["images"]
        )
    )


def _finding(finding: Reply) -> str:
    new = " (new)" if finding["introduced"] else ""
    return f"{finding['location']}: {finding['rule']}{new}: {finding['message']} {finding['fix']}"


def findings(reply: Reply) -> str:
    more = _more(len(reply["findings"]), reply["total"], "narrow it with --pages")
    return _lines(*map(_finding, reply["findings"]), more) or "No findings."


def _changes(changes: list[Reply]) -> str:
    return table([each["id"], each["location"], each["summary"]] for each in changes)


def _recalculated(reply: Reply) -> str:
    shown = reply["recalculated"][:_RECALCULATED_SHOWN]
    rows = table([each["location"], f"{_json(each['before'])} -> {_json(each['after'])}"] for each in shown)
    more = _more(len(shown), reply["recalculated_count"], "--json has more")
    return _lines("Recalculated:", indent(_lines(rows, more))) if shown else ""


def diff(reply: Reply) -> str:
    more = _more(len(reply["changes"]), reply["total"], "page on with --offset")
    return _lines(_changes(reply["changes"]) or "No changes.", more, _recalculated(reply))


def history(reply: Reply) -> str:
    rows = (
        [
            each["revision"],
            _when(each["time"]),
            each["author"],
            each["approver"] and f"through {each['worktree']}, approved by {each['approver']}",
            each["message"],
        ]
        for each in reply["revisions"]
    )
    return _lines(table(rows), reply["more"] and f"Older ones: --before {reply['revisions'][-1]['revision']}")


def worktree(reply: Reply) -> str:
    each = reply["worktree"]
    name = "" if each["name"] == each["id"] else f"  {each['name']}"
    rows = (
        [unit["id"], unit["name"], f"revision {unit['revision']} (base {unit['base_revision']})", unit["result"]]
        for unit in each["units"]
    )
    new_findings = [_finding(finding) for unit in each["units"] for finding in unit["findings"]]
    return _lines(
        f"{each['id']}{name}  [{each['state']}]",
        each["units"] and indent(table(rows)),
        each["summary"] and f"Summary: {each['summary']}",
        each["message"] and f"{each['decided_by']} says: {each['message']}",
        *(new_findings if each["state"] == "ready" else ()),
        f"Review: {each['url']}",
    )


def worktrees(reply: Reply) -> str:
    rows = (
        [each["id"], each["state"], each["author"], _when(each["updated"]), each["name"]] for each in reply["worktrees"]
    )
    return _lines(
        table(rows) or "No Worktrees.", _more(len(reply["worktrees"]), reply["total"], "page on with --offset")
    )


def _conflict(conflict: Reply) -> str:
    sides = [
        ["was", _json(conflict["base"])],
        *([f"{side} ({conflict[f'{side}_author']})", _json(conflict[side])] for side in ("trunk", "draft")),
    ]
    taken = conflict["resolution"]
    verdict = f"settled: {taken['take']}" if taken else f"take one of: {', '.join(conflict['choices'])}"
    return _lines(f"conflict {conflict['id']}: {conflict['message']}", indent(_lines(table(sides), verdict)))


def _previewed_unit(unit: Reply) -> str:
    intent = {"create": "Added to trunk as a new Unit.", "withdraw": "Taken off trunk."}.get(unit["intent"])
    body = _lines(
        intent,
        _changes(unit["changes"]),
        unit["skipped"] and _lines("Left out:", indent(_changes(unit["skipped"]))),
        unit["agreed"] and f"The same on trunk already: {', '.join(unit['agreed'])}",
        _recalculated(unit),
        *map(_conflict, unit["conflicts"] + unit["resolved"]),
        _warnings(unit),
    )
    return _lines(f"{unit['name']} ({unit['id']})", indent(body or "No changes."))


def preview(reply: Reply) -> str:
    return _lines(*map(_previewed_unit, reply["units"]), f"Preview: {reply['preview']}")


def merged(reply: Reply) -> str:
    rows = ([each["name"], each["result"], f"trunk revision {each['revision']}"] for each in reply["units"])
    return _lines(table(rows), f"Worktree {reply['worktree']['id']} is {reply['worktree']['state']}.")


def _thread(thread: Reply) -> str:
    notes = (" (no longer there)" if thread["gone"] else "") + (" [resolved]" if thread["resolved_by"] else "")
    said = _lines(*(f"{each['author']}: {each['text']}" for each in thread["comments"]))
    return _lines(f"{thread['id']}  {thread['unit']}  {thread['location']}{notes}", indent(said))


def threads(reply: Reply) -> str:
    return _lines(*map(_thread, [reply["thread"]] if "thread" in reply else reply["threads"])) or "No threads."


def verdict(reply: Reply) -> str:
    return _lines(f"Decision: {reply['decision']}", reply["message"], *map(_thread, reply["threads"]))


def link(reply: Reply) -> str:
    return f"This link signs you in, once, within ten minutes:\n{reply['url']}"


def _match(match: Reply) -> str:
    owner, dot, _ = match["name"].rpartition(".")
    return _lines(f"{owner}{dot}{match['signature']}  [{match['type']}]", indent(match.get("doc") or match["summary"]))


def matches(reply: Reply) -> str:
    return _lines(*map(_match, reply["matches"])) or "Nothing found. Try other words."


def tokens(reply: Reply) -> str:
    rows = ([each["id"], each["name"], each["role"], f"until {_when(each['expires'])}"] for each in reply["tokens"])
    return table(rows) or "No tokens."


def access(reply: Reply) -> str:
    return (
        "Everyone."
        if reply["only"] is None
        else _lines("Owners, and:", indent(table(reply["only"].items()) or "nobody"))
    )


def audit(reply: Reply) -> str:
    events = ((each["sequence"], each["event"]) for each in reply["entries"])
    shown = "actor", "type", "worktree", "unit"
    return table([at, _when(event["time"]), *map(event.get, shown), event["detail"] or ""] for at, event in events)


def freed(reply: Reply) -> str:
    return f"Freed {reply['bytes']:,} bytes in {reply['pages']:,} pages."


def health(reply: Reply) -> str:
    counts = ", ".join(f"{reply[name]:,} {name}" for name in ("units", "worktrees", "revisions", "pages"))
    return f"All is whole: {counts}."
