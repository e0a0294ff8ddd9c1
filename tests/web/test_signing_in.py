"""The way into the app, and what a visitor gets without it."""

import re

from playwright.sync_api import expect

from redraft.client.connection import TRUNK


def test_a_link_to_a_review_asks_for_a_token_and_then_goes_on_to_it(team, prices, visit):
    mei = visit(team.mei)
    mei.button("Sign out").click()
    expect(mei.text("Sign in to Redraft")).to_be_visible()
    mei.page.goto(team.agent.call("show-worktree", {}, prices[1])["worktree"]["url"])
    for token in ("wrong", team.tokens["omar"]):
        expect(mei.page.get_by_role("alert")).to_have_count(int(token != "wrong"))
        mei.page.get_by_label("access token").fill(token)
        mei.button("Sign in").click()
    expect(mei.page.get_by_role("heading", name=f"Prices {prices[0]}")).to_be_visible()
    expect(mei.page.locator(".account")).to_contain_text("omar")


def test_a_sign_in_link_works_once_and_strangers_get_only_the_public_files(team, browser):
    link, home = team.mei.call("sign-in-link")["url"], team.servers[0].url
    with browser.new_context() as first, browser.new_context() as second:
        page = first.request.get(link)
        assert (page.status, second.request.get(link).status) == (200, 401)
        assert "default-src 'none'; script-src 'self'" in page.headers["content-security-policy"]
        [cookie] = first.cookies()
        assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
        paths = "public/base.css", "main.js", "public%2F..%2Fmain.js"
        assert [second.request.get(f"{home}/static/{path}").status for path in paths] == [200, 401, 401]
        assert first.request.get(f"{home}/static/..%2Fserver%2Fpages.py").status == 404

        second.add_cookies([cookie])
        first.request.post(f"{home}/signout")
        assert second.request.get(home).status == 401


def test_the_apps_files_are_compressed_and_kept_only_under_the_name_of_their_content(team, browser):
    home = team.servers[0].url
    with browser.new_context() as context:
        script = re.search(
            r'src="(static/\w+/main.js)"', context.request.get(team.mei.call("sign-in-link")["url"]).text()
        )[1]
        current, other = (context.request.get(f"{home}/{path}") for path in (script, f"static/{'0' * 16}/main.js"))
        assert (current.headers["content-encoding"], other.headers["cache-control"]) == ("gzip", "no-cache")
        assert "immutable" in current.headers["cache-control"]
        context.clear_cookies()
        assert context.request.get(f"{home}/{script}").status == 401


def test_the_app_works_under_a_prefix(mounted, visit):
    connection, _ = mounted
    unit = connection.call("import-file", {"file_name": "mounted.csv", "data": b"before\n"}, TRUNK)["unit"]["id"]
    mei = visit(connection, f"units/{unit}")
    mei.expect_cell("A1", "before")
    connection.call("execute", {"code": "workbook.sheets()[0].range('A1').set_value('after')"}, TRUNK, unit)
    mei.expect_cell("A1", "after")
