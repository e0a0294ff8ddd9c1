"""What holds on every screen: language, accessibility, size, and text that stays text."""

import gzip
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from redraft.client.connection import TRUNK
from redraft.server.pages import WEB

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
SCRIPTS = sorted(WEB.rglob("*.js"))


def test_every_text_has_its_chinese():
    used = {
        text for path in SCRIPTS if "vendor" not in path.parts for text in re.findall(r'\bt\(\s*"([^"]+)"', read(path))
    }
    chinese = dict(re.findall(r'^  "?(.+?)"?:\s+"(.*)",$', read(WEB / "lib" / "chinese.js"), re.MULTILINE))
    assert chinese.keys() == used
    for english, translated in chinese.items():
        assert set(re.findall(r"\{\w+\}", english)) == set(re.findall(r"\{\w+\}", translated)), english


def read(path):
    return path.read_text(encoding="utf-8")


def test_the_script_is_under_200_kb_compressed():
    assert sum(len(gzip.compress(path.read_bytes())) for path in SCRIPTS) < 200_000


def test_a_chinese_browser_gets_changes_conflicts_and_refusals_in_chinese(team, prices, visit):
    unit, draft = prices
    team.execute(unit, draft, "s = workbook.sheet('Data'); s.range('B2').set_value(5); s.insert_rows(4)")
    team.set(unit, TRUNK, "B2", 7)
    team.ready(draft)
    viewer = visit(team.viewer, f"worktrees/{draft}", locale="zh-TW")
    for text in ("等待審閱", "這需要「編輯者」角色，您目前是「檢視者」。", "主線和草稿在這裡填了不同的值。"):
        expect(viewer.text(text)).to_be_visible()
    viewer.tab("變更").click()
    expect(viewer.text("新增列")).to_be_visible()
    for family in ("Bundled Chinese", "Bundled Carlito"):
        assert viewer.page.evaluate(f"async () => (await document.fonts.load('9px {family}', 'a列')).length") == 1


def test_text_from_files_and_people_is_never_markup(team, visit):
    markup = "<img src=x onerror=alert(1)><a href='javascript:alert(1)'>x</a>"
    unit = team.add_prices()
    draft = team.draft(unit, name=markup)
    team.set(unit, draft, "A2", markup)
    team.agent.call("add-comment", {"text": markup, "at": "Data!A2"}, draft, unit)
    team.ready(draft, markup)
    mei = visit(team.mei, f"worktrees/{draft}")
    mei.expect_cell("A2", markup)
    expect(mei.page.locator(".change ins").first).to_have_text(markup)
    mei.tab("Comments").click()
    expect(mei.page.get_by_text(markup, exact=True)).to_have_count(3)
    expect(mei.page.locator("img[src=x], a[href^=javascript]")).to_have_count(0)


@pytest.mark.parametrize("options", [{}, {"color_scheme": "dark", "viewport": {"width": 768, "height": 1024}}])
def test_no_screen_has_a_serious_accessibility_fault_or_spills_sideways(team, visit, options):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm install`")
    draft = team.mei.call("demo")["url"].rpartition("/")[2]
    units = team.mei.call("show-worktree", {}, draft)["worktree"]["units"]
    team.execute(units[0]["id"], TRUNK, "workbook.sheet('Budget').range('C4:F9').clear()")
    team.mei.call("add-comment", {"text": "Why?", "at": "Budget!B4"}, draft, units[0]["id"])
    mei = visit(team.mei, **options)
    mei.page.evaluate(read(AXE))

    def check(sign_that_it_has_loaded):
        expect(mei.page.locator(sign_that_it_has_loaded).first).to_be_visible()
        found = mei.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]] == []
        assert mei.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    check(".worktree .badge.danger")
    mei.page.locator(f"a[href$={draft}]").click()
    check(".conflict .choice")
    mei.tab("Comments").click()
    check(".thread")
    mei.tab("Compare").click()
    for unit in reversed(units):
        mei.tab(unit["name"]).click()
        mei.tab("Changes").click()
        check(".workbench:has(.change) .pane + .pane img")
    mei.button("Edit").click()
    check("dialog")
    mei.confirm("Reopen and edit")
    for unit in units:
        mei.tab(unit["name"]).click()
        check(".viewer:has(.format-bar) .pane img")
    mei.page.evaluate("id => location.hash = `#/units/${id}`", units[0]["id"])
    check(".revision")
    mei.button("Sign out").click()
    expect(mei.text("Sign in to Redraft")).to_be_visible()
    mei.page.evaluate(read(AXE))
    check(".signin")
