import pytest

from tests.support.orders import order_table, orders, refused
from tests.support.sheets import changes, edit, merged, read, workbook
from tests.support.workbook_faults import checked_export, opened


def after_export(snapshot):
    return workbook(read(checked_export(snapshot))).sheet(1)


@pytest.mark.parametrize(
    ("call", "facts"),
    [
        ("set_dropdown(['a \"b\"', '=c', 3])", {"kind": "list", "choices": ['a "b"', "=c", "3"]}),
        ("set_dropdown('Report!A1:A3')", {"kind": "list", "choices": "=Report!$A$1:$A$3"}),
        ("set_dropdown('Orders[item]')", {"kind": "list", "choices": "=$C$2:$C$6"}),
        (
            "set_validation('whole', 'between', 1, '=$D$2')",
            {"kind": "whole", "condition": "between", "values": [1, "=$D$2"]},
        ),
        ("set_validation('date', '<', date(2027, 1, 2))", {"kind": "date", "condition": "<", "values": ["2027-01-02"]}),
        (
            "set_validation('formula', '=H2>0', strict=False)",
            {"kind": "formula", "condition": "=H2>0", "strict": False},
        ),
        ("set_validation('any', prompt='One\\ntwo')", {"kind": "any", "prompt": "One\ntwo"}),
    ],
)
def test_a_validation_comes_back_from_its_file(call, facts):
    made = edit(order_table(), f'from datetime import date\ns.range("H2:H5").{call}')
    assert after_export(made).validations() == [{"range": "H2:H5", **facts}]


def test_a_new_validation_takes_its_cells_from_the_old_one():
    code = 's.range("D2:E6").set_validation("formula", "=D2>C2"); s.range("D2:E3").set_dropdown(["1"])'
    old, new = after_export(edit(orders(), code)).validations()
    assert (old["range"], old["condition"], new["range"]) == ("D4:E6", "=D4>C4", "D2:E3")


@pytest.mark.parametrize(
    ("condition", "values", "type", "formulas"),
    [
        (">", [3], "cellIs", ["3"]),
        ("=", ['say "x"'], "cellIs", ['"say ""x"""']),
        ("not between", [1, "=$E$2"], "cellIs", ["1", "$E$2"]),
        ("contains", ["a"], "containsText", ['NOT(ISERROR(SEARCH("a",D2)))']),
        ("ends with", ["a"], "endsWith", ['RIGHT(D2,LEN("a"))="a"']),
        ("blank", [], "containsBlanks", ["LEN(TRIM(D2))=0"]),
        ("duplicate", [], "duplicateValues", []),
        ("bottom percent", [20], "top10", []),
        ("above average", [], "aboveAverage", []),
        ("below average", [], "aboveAverage", []),
        ("=XOR($E2>2)", [], "expression", ["_xlfn.XOR($E2>2)"]),
    ],
)
def test_a_conditional_format_comes_back_from_its_file(condition, values, type, formulas):
    made = edit(
        orders(), f's.range("D2:D6").add_conditional_format({condition!r}, *{values!r}, fill="#FFEB9C", bold=True)'
    )
    [facts] = after_export(made).conditional_formats()
    assert (facts["condition"], facts.get("values", []), facts["fill"], facts["bold"]) == (
        condition,
        values,
        "#FFEB9C",
        True,
    )
    [rule] = opened(checked_export(made))["Data"].conditional_formatting["D2:D6"]
    assert (rule.type, list(rule.formula), rule.dxf.fill.bgColor.rgb) == (type, formulas, "FFFFEB9C")


def test_scales_bars_and_icons_come_back_in_order_and_are_one_change_each():
    code = 'r = s.range("D2:D6"); r.add_color_scale(["red", "#FFF"], [0, "90%"]); r.add_data_bars(maximum=10)\n'
    made = edit(orders(), code + 'r.add_icon_set("3Arrows", [2, 5])')
    assert [{**rule, "range": 0} for rule in after_export(made).conditional_formats()] == [
        {"range": 0, "condition": "color scale", "values": [0, "90%"], "colors": ["#FF0000", "#FFFFFF"], "priority": 1},
        {"range": 0, "condition": "data bars", "values": [None, 10], "colors": ["#638EC6"], "priority": 2},
        {"range": 0, "condition": "icon set", "values": [2, 5], "icons": "3Arrows", "priority": 3},
    ]
    assert [change.kind for change in changes(orders(), made)] == ["conditional-format-added"] * 3
    assert changes(orders(), edit(made, 's.range("A:E").clear_conditional_formats()')) == []


def test_a_rule_gets_addresses_for_a_tables_columns():
    made = edit(order_table(), 's.range("A2:F6").add_conditional_format("=Orders[@qty]=MAX(Orders[qty])")')
    assert after_export(made).conditional_formats()[0]["condition"] == "=$D2=MAX($D$2:$D$6)"


def test_rules_of_both_sides_are_kept_and_follow_an_insert():
    trunk = edit(orders(), 's.insert_rows(3); s.range("E2:E7").add_data_bars()')
    draft = edit(orders(), 's.range("D2:D6").add_conditional_format("=D2>$D$6", fill="red")')
    result, arbiter = merged(orders(), trunk, draft)
    rules = {(rule["range"], rule["condition"]) for rule in after_export(result).conditional_formats()}
    assert (rules, arbiter.unresolved()) == ({("E2:E7", "data bars"), ("D2:D7", "=D2>$D$7")}, [])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('set_dropdown(["a,b"])', "Write the choices in cells"),
        ('set_dropdown("A1:B2")', "one row or one column"),
        ('set_validation("whole", ">", "5")', "text"),
        ('set_validation("whole")', "between"),
        ('add_conditional_format("greater", 1)', ">="),
        ('add_conditional_format("=SUM(")', "SUM("),
        ('add_conditional_format(">", 1, fill="reddish")', "#DDEBF7"),
        ('add_icon_set("3Arrows", [1])', "2 thresholds"),
        ('add_data_bars(maximum="=D2")', "relative"),
    ],
)
def test_refusals_name_the_cause(call, words):
    assert words in refused(orders(), f's.range("D2:D6").{call}')
