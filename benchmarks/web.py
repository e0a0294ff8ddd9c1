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

ROWS, PAGES, SLIDES = 100_000, 100, 100
GUESTS = 200
RUNS = 9
CHANGES = 19

_TIME_UNTIL_COMPARED = """async () => {
    const compare = () => [...document.querySelectorAll('[role=tab]')].find(tab => tab.textContent === 'Compare');
    const isDrawn = () => document.querySelectorAll('.pane .mark.active').length === 2
        && document.querySelector('.change') && !document.querySelector(':is(.tile, .page):not(:has(img))');
    const change = () => new Promise(done => new MutationObserver((_, observer) => done(observer.disconnect()))
        .observe(document, {subtree: true, childList: true, attributeFilter: ['class']}));
    while (!compare()) await change();
    compare().click();
    while (!isDrawn()) await change();
    await new Promise(requestAnimationFrame);
    return performance.now() / 1000;
}"""
_SCROLL = """async ([pixels, frames]) => {
    const grid = document.querySelector('.grid'), times = [];
    for (let frame = 0; frame <= frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        grid.scrollTop += pixels;
    }
    return times.slice(1).map((time, index) => (time - times[index]) / 1000);
}"""
_NOTE_KEY = "addEventListener('keydown', () => window.pressed = Date.now(), true)"
# A document shows the new text over its paragraph until the page has been laid out again.
_NOTE_DRAWING = """() => {
    const when = (options, hasHappened) => new Promise(done => new MutationObserver((_, observer) => {
        if (!hasHappened()) return;
        observer.disconnect();
        requestAnimationFrame(() => done(Date.now()));
    }).observe(document.querySelector('.pane'), {subtree: true, ...options}));
    const drawn = when({attributeFilter: ['src']}, () => true);
    const written = when({childList: true}, () => document.querySelector('.text-editor'));
    window.times = Promise.all([Promise.race([written, drawn]), drawn]);
}"""


def run(workspace):
    def added(case):
        return case.name, workspace.add(case.path)

    root = workspace.root
    small, ledger = added(inputs.workbook(root, 100)), added(inputs.workbook(root, ROWS))
    memo, report = added(inputs.document(root, 3)), added(inputs.document(root, PAGES))
    deck = added(inputs.deck(root, SLIDES))
    edits = {
        report: f"document.paragraph({{}} * {PAGES * 8 // CHANGES - 1}).set_text('Edit {{}}')",
        deck: f"presentation.slide({{}} * {SLIDES // CHANGES}).shapes()[0].set_text('Edit {{}}')",
        ledger: f"workbook.sheet('Data').range('E' + str({{}} * {ROWS // CHANGES})).set_value(100 + {{}})",
    }
    typists = [(small, in_cell), (ledger, in_cell), (memo, in_paragraph), (report, in_paragraph), (deck, in_shape)]
    rows = []
    with chromium() as browser:
        visitor = Visitor(browser, workspace.owner)
        for (name, unit), edit in edits.items():
            rows.append([f"First view of a comparison: {name}", shown(first_view(workspace, visitor, unit, edit))])
        cold = first_view(workspace, visitor, ledger[1], edits[ledger], is_cold=True)
        rows.append(["The same, with nothing in the browser's cache", shown(cold)])
        rows += scrolling(visitor)
        visitor.context.close()
        for (name, unit), typist in typists:
            seen, drawn = map(shown, live_edit(workspace, browser, unit, typist))
            rows.append(
                [f"Another person's edit visible: {name}", seen if seen == drawn else f"{seen} (page: {drawn})"]
            )
    rows.append([f"Revisions lost among {GUESTS} guests; last one told after", full_room(workspace, small[1])])
    weight = sum(len(gzip.compress(path.read_bytes())) for path in WEB.rglob("*.js"))
    rows.append(["Script, gzipped file by file", f"{weight / 1000:.0f} KB"])
    print_table("The review app", ["", "measured"], rows)


def first_view(workspace, visitor, unit, edit, is_cold=False):
    """From loading the page to both panes drawn at the first change, for a new draft each time."""

    def once(n):
        draft = workspace.draft(unit)
        workspace.execute(
            unit, draft, "\n".join(edit.format(place, n + RUNS * is_cold) for place in range(1, CHANGES + 1))
        )
        url = workspace.ready(draft)["url"]
        visitor.page.goto("about:blank")
        if is_cold:
            visitor.context.new_cdp_session(visitor.page).send("Network.clearBrowserCache")
        visitor.page.goto(url, wait_until="commit")
        return visitor.page.evaluate(_TIME_UNTIL_COMPARED)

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
        ["Frame while scrolling that workbook, median and 95th percentile", f"{shown(typical)}, {shown(slow)}"],
        ["The page's memory after 24,000, 48,000 and 72,000 rows", f"{', '.join(sizes)} MB"],
    ]


def in_cell(writer, text):
    """Types the text, and returns the key that saves it."""
    writer.go("E2")
    writer.keys.type(text)
    return "Enter"


def in_paragraph(writer, text):
    writer.box("Paragraph 1:").click()
    return _retype(writer, text)


def in_shape(writer, text):
    writer.box("Title").dblclick()
    return _retype(writer, text)


def _retype(writer, text):
    writer.keys.press("Control+a")
    writer.keys.type(text)
    return "Escape"


def live_edit(workspace, browser, unit, typist):
    """From the key that saves, in one browser, to the new text and to the new picture in another."""
    route = f"worktrees/{workspace.draft(unit)}"
    writer, watcher = Visitor(browser, workspace.owner, route), Visitor(browser, workspace.editor, route)
    writer.edit()
    watcher.page.wait_for_selector(".pane img")
    writer.page.evaluate(_NOTE_KEY)

    def once(n):
        key = typist(writer, text := str(100 + n))
        time.sleep(1.5)
        watcher.page.evaluate(_NOTE_DRAWING)
        writer.keys.press(key)
        time.sleep(1)
        expect(watcher.page.locator(".change ins").first).to_contain_text(text)
        pressed = writer.page.evaluate("window.pressed")
        return [(each - pressed) / 1000 for each in watcher.page.evaluate("window.times")]

    with writer.context, watcher.context:
        return map(statistics.median, zip(*map(once, range(RUNS)), strict=True))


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
