"""A small list of orders, for the tests of tables, filters, charts and pivot tables."""

from datetime import date
from functools import cache

from redraft.core.errors import RedraftError
from tests.support.sheets import edit, read, written_by_xlsxwriter

HEADER = ["day", "region", "item", "qty", "price"]
ROWS = [
    [date(2026, 1, 5), "East", "pen", 4, 2.5],
    [date(2026, 1, 5), "West", "ink", 1, 10],
    [date(2026, 2, 9), "East", "ink", 3, 10],
    [date(2026, 2, 9), "east", "紙", 8, 1],
    [date(2026, 3, 2), None, "pen*", 2, 2.5],
]


@cache
def orders():
    """Sheet `Data` has HEADER and ROWS in A1:E6. Sheet `Report` is empty."""

    def build(book, sheet):
        sheet.write_row(0, 0, HEADER)
        for number, row in enumerate(ROWS, 1):
            sheet.write_row(number, 0, row)
        book.add_worksheet("Report")

    return read(written_by_xlsxwriter(build, default_date_format="yyyy-mm-dd"))


@cache
def order_table():
    """The same as the table `Orders`, with a calculated column `amount` in F."""
    return edit(orders(), 's.range("A1:E6").add_table("Orders").add_column("amount", "=[@qty]*[@price]")')


def refused(snapshot, code):
    """The message and hint with which a script is refused."""
    try:
        edit(snapshot, code)
    except RedraftError as error:
        return str(error)
    raise AssertionError(f"{code} was not refused")
