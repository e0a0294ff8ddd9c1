"""The review app in real Chromium, driven as a person would."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.programs import require

PATIENCE_MILLISECONDS = 45_000
"""Far more than anything takes, so that a busy machine fails no test."""
expect.set_options(timeout=PATIENCE_MILLISECONDS)

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_UNTIL_LEVEL = """async ([selector, patience]) => {
    for (const start = Date.now(); ; await new Promise(done => setTimeout(done, 50))) {
        const tops = [...document.querySelectorAll(selector)].map(each => each.getBoundingClientRect().top);
        if (tops.length === 2 && Math.abs(tops[0] - tops[1]) < 2) return;
        if (Date.now() - start > patience) throw new Error(`Not level: ${tops}`);
    }
}"""


@contextmanager
def chromium():
    path = require("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_QUIET)


class Visitor:
    """A signed-in browser of its own. `faults` collects uncaught errors and breaches of the page's security policy."""

    def __init__(self, browser, connection, route="", **options):
        defaults = {"viewport": {"width": 1360, "height": 860}, "locale": "en-US", "reduced_motion": "reduce"}
        self.context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], **defaults | options)
        self.page, self.faults = self.context.new_page(), []
        self.page.set_default_timeout(PATIENCE_MILLISECONDS)
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", lambda note: "Security Policy" in note.text and self.faults.append(note.text))
        self.keys = self.page.keyboard
        self.page.goto(f"{connection.call('sign-in-link')['url']}#/{route}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tab(self, name):
        return self.page.get_by_role("tab", name=re.compile(f"^{re.escape(name)}")).first

    def text(self, text):
        return self.page.get_by_text(text).first

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def confirm(self, action, message=None):
        if message:
            self.dialog.get_by_role("textbox").fill(message)
        button = self.dialog.get_by_role("button", name=action, exact=True)
        button.click()
        expect(self.dialog).to_have_count(0)

    def decide(self, action, message=None):
        self.button(action).click()
        self.confirm(action, message)

    def edit(self):
        self.button("Edit").click()
        expect(self.page.locator(".format-bar")).to_be_visible()

    def saved(self):
        expect(self.page.get_by_text("Saved", exact=True)).to_be_visible()

    def go(self, address):
        self.page.get_by_label("Go to cell").fill(address)
        self.keys.press("Enter")

    def expect_cell(self, address, shown_in_formula_bar):
        self.go(address)
        expect(self.page.get_by_label("Formula bar")).to_have_value(shown_in_formula_bar)

    def enter(self, address, text):
        self.go(address)
        self.keys.type(text)
        self.keys.press("Enter")

    def retype(self, text):
        """Replaces all of the open paragraph or shape, and saves it."""
        self.keys.press("Control+a")
        self.keys.type(text)
        self.keys.press("Escape")

    def lose_replies(self, operation, times):
        """The server gets and answers the request, but the browser never hears."""

        def lose(route):
            route.fetch()
            route.abort()

        self.page.route(f"**/{operation}", lose, times=times)

    def box(self, text):
        """The paragraph or shape with this text, in the last pane."""
        return self.page.locator(".pane").last.get_by_role("button", name=text).first

    def expect_level(self, selector):
        """Waits until the two elements are equally far down."""
        self.page.evaluate(_UNTIL_LEVEL, [selector, PATIENCE_MILLISECONDS])

    def compose(self, steps, result):
        """Types as a Chinese input method does. The Enter that picks the candidate is the input method's own."""
        session = self.context.new_cdp_session(self.page)
        for text in steps:
            session.send("Input.imeSetComposition", {"text": text, "selectionStart": 1, "selectionEnd": 1})
        session.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
        session.send("Input.insertText", {"text": result})
