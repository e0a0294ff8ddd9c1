"""The review app in Chromium: first view, scrolling, live edits, a full room, and the weight of its script."""

import gzip
import json
import statistics
import time
from contextlib import ExitStack

import psutil
from playwright.sync_api import expect
from websockets.sync.client import connect

from benchmarks import inputs
from benchmarks.timing import median_of, print_table, shown
from redraft.server.pages import WEB
from tests.support.browser import Visitor, chromium

ROWS = 100_000
GUESTS = 200
RUNS = 9

_DRAWN = """document.querySelectorAll('.grid').length === 2 && !document.querySelector('.tile:not(:has(img))')
    && document.querySelector('.mark.active') && document.querySelector('.change')"""
_TIME_UNTIL_DRAWN = f"""async () => {{
    const compare = () => [...document.querySelectorAll('[role=tab]')].find(tab => tab.textContent === 'Compare');
    while (!compare()) await new Promise(requestAnimationFrame);
    compare().click();
    while (!({_DRAWN})) await new Promise(requestAnimationFrame);
    return performance.now() / 1000;
}}"""
_SCROLL = """async ([pixels, frames]) => {
    const grid = document.querySelector('.grid'), times = [];
    for (let frame = 0; frame <= frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        grid.scrollTop += pixels;
    }
    return times.slice(1).map((time, index) => (time - times[index]) / 1000);
}"""
_NOTE_KEY = "addEventListener('keydown', () => window.pressed = Date.now(), true)"
_NOTE_DRAWING = """new MutationObserver(() => requestAnimationFrame(() => window.drawn ??= Date.now()))
    .observe(document.querySelector('.grid'), {subtree: true, attributeFilter: ['src']})"""


def run(workspace):
    large = workspace.add(inputs.workbook(workspace.root, ROWS).path)
    small = workspace.add(inputs.workbook(workspace.root, 100).path)
    with chromium() as browser:
        visitor = Visitor(browser, workspace.owner)
        rows = [[f"First view of a {ROWS:,}-row comparison", shown(first_view(workspace, visitor, large))]]
        rows += scrolling(visitor)
        visitor.context.close()
        for unit, count in ((small, 100), (large, ROWS)):
            rows.append([f"Another person's edit drawn, {count:,} rows", shown(live_edit(workspace, browser, unit))])
    rows.append([f"Revisions lost among {GUESTS} guests; last one told after", full_room(workspace, small)])
    weight = sum(len(gzip.compress(path.read_bytes())) for path in WEB.rglob("*.js"))
    print_table(
        "The review app", ["", "measured"], [*rows, ["Script, gzipped file by file", f"{weight / 1000:.0f} KB"]]
    )


def first_view(workspace, visitor, unit):
    """From loading the page to both panes drawn at the first change, for a new draft each time."""

    def once(n):
        draft = workspace.draft(unit)
        edits = [f"workbook.sheet('Data').range('E{row + n}').set_value(99)" for row in range(5000, ROWS, 5000)]
        workspace.execute(unit, draft, "\n".join(edits))
        url = workspace.ready(draft)["url"]
        visitor.page.goto("about:blank")
        visitor.page.goto(url, wait_until="commit")
        return visitor.page.evaluate(_TIME_UNTIL_DRAWN)

    return median_of(RUNS, once)


def scrolling(visitor):
    def megabytes():
        renderers = [each for each in psutil.Process().children(True) if "--type=renderer" in " ".join(each.cmdline())]
        return max(each.memory_info().rss for each in renderers) / 1e6

    frames = visitor.page.evaluate(_SCROLL, [30, 300])
    sizes = []
    for _ in range(3):
        visitor.page.evaluate(_SCROLL, [400, 1200])
        sizes.append(f"{megabytes():.0f}")
    typical, slow = statistics.median(frames), statistics.quantiles(frames, n=20)[-1]
    return [
        ["Frame while scrolling it, median and 95th percentile", f"{shown(typical)}, {shown(slow)}"],
        ["The page's memory after 24,000, 48,000 and 72,000 rows", f"{', '.join(sizes)} MB"],
    ]


def live_edit(workspace, browser, unit):
    """From Enter in one browser to the new picture in another."""
    route = f"worktrees/{workspace.draft(unit)}"
    writer, watcher = Visitor(browser, workspace.owner, route), Visitor(browser, workspace.editor, route)
    writer.edit()
    watcher.expect_cell("E1", "hours")
    writer.page.evaluate(_NOTE_KEY)
    watcher.page.evaluate(_NOTE_DRAWING)

    def once(n):
        writer.go("E2")
        writer.keys.type(str(100 + n))
        time.sleep(1.5)
        watcher.page.evaluate("window.drawn = undefined")
        writer.keys.press("Enter")
        time.sleep(1)
        drawn = watcher.page.wait_for_function("window.drawn").json_value()
        expect(watcher.page.locator(".change ins").first).to_have_text(str(100 + n))
        return (drawn - writer.page.evaluate("window.pressed")) / 1000

    with writer.context, watcher.context:
        return median_of(RUNS, once)


def full_room(workspace, unit):
    draft, lost = workspace.draft(unit), 0
    with ExitStack() as stack:
        urls = (workspace.viewer.call("room-ticket", {}, draft, unit)["url"] for _ in range(GUESTS))
        rooms = [stack.enter_context(connect(url, proxy=None, max_queue=None)) for url in urls]
        time.sleep(5)

        def once(n):
            nonlocal lost
            revision = workspace.set(unit, draft, "A2", -n)["revision"]
            for room in rooms:
                while (event := json.loads(room.recv(30)))["type"] != "revision":
                    pass
                lost += event["detail"]["revision"] != revision
            return time.time() - event["time"]

        delay = median_of(50, once)
    return f"{lost} of {50 * GUESTS:,}; {shown(delay)}"
