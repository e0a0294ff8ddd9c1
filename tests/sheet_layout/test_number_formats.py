import pytest
from hypothesis import given
from hypothesis import strategies as st

from redraft.units.sheet.number_format import display, format_value, is_date_format

ACCOUNTING = '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'
NOON = 46082.5  # Sunday 1 March 2026


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (1 / 3, "General", "0.333333333"),
        (0.1 + 0.2, "General", "0.3"),
        (987654321012, "General", "9.87654E+11"),
        (0.00000123456789, "General", "1.23457E-06"),
        (True, "0.00", "TRUE"),
        (1.005, "0.00", "1.01"),
        (2.5, "0", "3"),
        (-0.004, "0.00", "0.00"),
        (-1234567.891, "#,##0.00", "-1,234,567.89"),
        (2_450_000, '0.0,,"M"', "2.5M"),
        (0.0725, "0.0%", "7.3%"),
        (7, "0.##", "7."),
        (42, "00000", "00042"),
        (2125550100, "(000) 000-0000", "(212) 555-0100"),
        (-5, ACCOUNTING, " $(5.00)"),
        (0, ACCOUNTING, " $-   "),
        ("n/a", ACCOUNTING, " n/a "),
        (9.5, "#,##0.00 [$€-407]", "9.50 €"),
        (99999, "0.0E+00", "1.0E+05"),
        (47000, "##0.0E+0", "47.0E+3"),
        (2.75, "# ?/?", "2 3/4"),
        (0.4, "?/8", "3/8"),
        (0.5, '#" and "#/#', "1/2"),
        (2.5, '#" and "# / #', "2 and 1 / 2"),
        (4, "# ?/?", "4    "),
        (12, "?,???", "   12"),
        (61 / 86400, "ss:mm", "01:01"),
        (1500, '[>=1000]0.0,"k";0', "1.5k"),
        (15, '[>=1000]0.0,"k";0', "15"),
        (3, ";;;", ""),
        (NOON, "dddd d mmmm yyyy", "Sunday 1 March 2026"),
        (NOON + 59.6 / 86400, "h:mm AM/PM", "12:01 PM"),
        (NOON + 59.4 / 86400, "m/d h:mm", "3/1 12:00"),
        (1.75, "[h]:mm", "42:00"),
        (61.25 / 86400, "mm:ss.00", "01:01.25"),
        (60, "yyyy-mm-dd", "1900-02-29"),
        (NOON, '[$-404]e"年"m"月"d"日" aaaa', "115年3月1日 星期日"),
        (NOON, '[$-411]ggge"年"', "令和8年"),
        (NOON, "[$-407]mmmm", "März"),
        (10203, "[DBNum2][$-404]General", "壹萬零貳佰零參"),
        (-1, "yyyy", "########"),
        (1e9, "yyyy", "########"),
    ],
)
def test_shows_as_in_excel(value, code, shown):
    assert display(value, code) == shown


def test_the_1904_system_starts_later():
    assert display(0, "yyyy-mm-dd", date1904=True) == "1904-01-01"


def test_a_section_brings_its_colour():
    assert [format_value(value, "0;[Red]0").color for value in (1, -1)] == [None, 10]


def test_letters_in_quotes_and_brackets_make_no_date():
    codes = ['0 "days"', "[Red]0.0E+00", "0\\m", "[h]", "mmm-yy"]
    assert list(map(is_date_format, codes)) == [False, False, False, True, True]


@given(st.floats(allow_nan=False, allow_infinity=False), st.text('0#?.,%/ E+-;@"\\_*[]<=1ymdhsg$', max_size=12))
def test_any_code_shows_any_number(value, code):
    assert isinstance(display(value, code), str)


@given(st.integers(-(10**12), 10**12))
def test_cents_agree_with_exact_arithmetic(cents):
    whole, part = divmod(abs(cents), 100)
    assert display(cents / 100, "#,##0.00") == f"{'-' * (cents < 0)}{whole:,}.{part:02}"
