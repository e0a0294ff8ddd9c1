"""The first screen."""

import io

import openpyxl
from playwright.sync_api import expect


def test_a_worktree_moves_between_the_groups_with_no_reload(team, prices, visit):
    unit, draft = prices
    mei = visit(team.mei)

    def row(group):
        return mei.page.get_by_role("region", name=group).get_by_role("link", name=f"Prices {unit}")

    team.set(unit, draft, "B2", 5)
    expect(row("In progress")).to_contain_text("1 edit")
    team.ready(draft)
    expect(row("Waiting for review")).to_be_visible()
    expect(mei.page.get_by_role("heading", level=2).first).to_contain_text("Waiting for review")
    team.merge(draft)
    expect(row("Finished")).to_contain_text("Merged")


def test_files_are_dropped_in_and_downloaded(team, visit):
    mei = visit(team.mei)
    expect(mei.button("Upload files")).to_be_visible()
    dropped = mei.page.evaluate_handle(
        """() => {
            const transfer = new DataTransfer();
            transfer.items.add(new File(["not a zip"], "broken.xlsx"));
            transfer.items.add(new File(["品名,數量\\n茶,3\\n"], "存貨.csv"));
            return transfer;
        }"""
    )
    mei.page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    expect(mei.page.get_by_role("alert")).to_contain_text("broken.xlsx")
    expect(mei.page.get_by_role("link", name="存貨")).to_be_visible()

    book = openpyxl.Workbook()
    book.active["A1"] = 42
    book.save(path := team.root / "chosen.xlsx")
    mei.page.locator("input[type=file]").set_input_files(path)
    with mei.page.expect_download() as download:
        mei.button("Download chosen").click()
    assert download.value.suggested_filename == "chosen.xlsx"
    assert openpyxl.load_workbook(io.BytesIO(download.value.path().read_bytes())).active["A1"].value == 42
