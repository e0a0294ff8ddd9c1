import pytest

from tests.support.workspace import refusal

CELL = "cell = workbook.sheet('Data').range('B2')\n"


@pytest.fixture
def run(workspace):
    """Runs a script in a draft. One that is refused must leave the draft as it was."""
    draft = workspace.draft(unit := workspace.add_prices())

    def execute(code, **fields):
        try:
            return workspace.execute(unit, draft, code, **fields)
        except Exception:
            assert workspace.values(unit, draft, "B2") == [[1]]
            raise

    return execute


def test_a_script_sees_its_own_results_and_returns_plain_values(run):
    code = "import datetime\ncell.set_value(2)\nprint('done')\n"
    reply = run(
        f"{CELL}{code}{{1: workbook.sheet('Data').range('F1').get_value(), 'on': (datetime.date(2026, 3, 1),)}}"
    )
    assert (reply["status"], reply["output"]) == ("confirmed", "done\n")
    assert reply["value"] == {"1": 150, "on": ["2026-03-01"]}
    assert run(f"{CELL}cell.set_value(2)")["status"] == "nothing-to-commit"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("x = (", "SyntaxError"),
        ("workbook.sheet('Missing')", "Missing"),
        ("cell.set_valu(1)", "did you mean set_value"),
        ("cell.adress", "did you mean address"),
        ("cell.get_value", "is a method"),
        ("cell.set_value()", "set_value("),
        ("cell._session", "has no"),
        ("import pandas", "SDK"),
        ("cell.value = 7", "set_value"),
        ("a, (cell).value = '紙', 7", "set_value"),
        ("setattr(cell, 'value', 7)", "set_value"),
    ],
)
def test_a_failure_names_its_line_and_a_way_on(run, line, cause):
    error = refusal(run, f"{CELL}cell.set_value(9)\n{line}")
    assert (error.code, error.message[:7]) == ("script-error", "line 3:")
    assert error.hint
    said, _, quoted = error.message.partition("\n")
    assert cause in said + error.hint
    assert quoted.strip() == line or cause == "SyntaxError"


def test_a_lost_assignment_cannot_be_caught_but_own_objects_take_one(run):
    assert refusal(run, f"{CELL}try:\n    cell.value = 7\nexcept Exception:\n    pass").code == "script-error"
    assert run("class Box:\n    def __init__(self):\n        self.n = 1\nb = Box()\nb.n += 2\nb.n")["value"] == 3


def test_a_script_has_no_files_but_its_attachments(run, tmp_path):
    (own := tmp_path / "own.txt").write_text("private")
    assert "--attach" in refusal(run, f"open({str(own)!r}).read()").hint
    assert run("attachments['a.txt'].decode()", attachments={"a.txt": b"given"})["value"] == "given"


@pytest.mark.parametrize("body", ["pass", "cell.get_value()"])
def test_an_endless_script_times_out(run, body):
    assert refusal(run, f"{CELL}cell.set_value(9)\nwhile True:\n    {body}", seconds=0.3).code == "timeout"


def test_memory_is_limited(run):
    assert refusal(run, "[0] * 10**10").code == "too-large"


def test_read_mode_changes_nothing(run):
    assert refusal(run, f"{CELL}cell.set_value(9)", mode="read").code == "read-only"
