"""Every operation, by every role, on trunk and in a Worktree. A new operation fails here until it has a rule."""

import pytest

from redraft.client.connection import TRUNK
from redraft.core.errors import RedraftError
from redraft.server.operations import OPERATIONS
from redraft.server.table import OnTarget, OnUnit, OnWorktree
from tests.support.team import Team
from tests.support.workspace import refusal

# `stranger` is an agent, but not the Worktree's author.
EVERYONE = {"viewer", "stranger", "agent", "editor", "owner"}
AGENTS = EVERYONE - {"viewer"}
AUTHOR = {"agent", "editor", "owner"}
EDITORS = {"editor", "owner"}
OWNER = {"owner"}
CSV = {"file_name": "a.csv", "data": b"a\n1\n"}

# Operation -> (who may on trunk or the workspace, who may in a Worktree, a request).
RULES = {
    **dict.fromkeys(
        [
            *("whoami", "describe", "sign-in-link", "lobby-ticket", "room-ticket", "list-worktrees", "list-units"),
            *("show-worktree", "inspect", "screenshot", "lint", "view", "diff", "history", "export", "preview"),
            *("snapshot", "list-comments"),
        ],
        (EVERYONE, EVERYONE, {}),
    ),
    **dict.fromkeys(["api-find", "api-show"], (EVERYONE, None, {"words": ["Range"]})),
    "wait": (None, EVERYONE, {"seconds": 0}),
    "pages": (EVERYONE, EVERYONE, {"hashes": []}),
    "changesets": (EVERYONE, EVERYONE, {"since": 1}),
    "add-comment": (EVERYONE, EVERYONE, {"text": "Hm"}),
    "answer-comment": (EVERYONE, None, {"thread": "{thread}", "text": "Yes"}),
    "create-worktree": (AGENTS, None, {}),
    "import-file": (AGENTS, AUTHOR, CSV),
    "create-unit": (None, AUTHOR, {"type": "sheet", "name": "New"}),
    **dict.fromkeys(["add-unit", "remove-unit"], (None, AUTHOR, {"unit": "{unit}"})),
    **dict.fromkeys(["ready", "reopen", "discard", "update"], (None, AUTHOR, {})),
    "resolve": (None, AUTHOR, {"conflict": "none", "take": "draft"}),
    "execute": (EDITORS, AUTHOR, {"code": "1"}),
    "edit": (EDITORS, AUTHOR, {"base_revision": 1, "calls": []}),
    "undo": (EDITORS, AUTHOR, {"revision": 999}),
    "submit": (EDITORS, AUTHOR, {"base_revision": 1, "writes": b"\x80"}),
    "import-update": (EDITORS, AUTHOR, {"file_name": "a.xlsx", "data": b"broken"}),
    **dict.fromkeys(["merge", "revert"], (None, EDITORS, {})),
    "demo": (EDITORS, None, {}),
    "create-token": (OWNER, None, {"name": "spare"}),
    "revoke-token": (OWNER, None, {"id": "none"}),
    "access": (OWNER, None, {"unit": "{unit}"}),
    **dict.fromkeys(["list-tokens", "audit"], (OWNER, None, {})),
}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    root = tmp_path_factory.mktemp("team")
    with Team(root, str(root / "store.db")) as running:
        running.enrol("stranger", "agent")
        yield running


def attempt(team, who, name, unit, target):
    """The code of the refusal, or None."""
    request = OPERATIONS[name].request
    thread = name == "answer-comment" and team.owner.call("add-comment", {"text": "?"}, TRUNK, unit)["thread"]["id"]
    fields = {key: {"{unit}": unit, "{thread}": thread}.get(str(value), value) for key, value in RULES[name][2].items()}
    where = target if issubclass(request, OnTarget | OnWorktree) else None
    try:
        team.connection(who).call(name, fields, where, unit if issubclass(request, OnUnit) else None)
    except RedraftError as error:
        assert error.code not in ("internal", "usage", "unauthenticated"), error
        return error.code
    return None


def test_every_operation_has_a_rule():
    assert RULES.keys() == OPERATIONS.keys()


@pytest.mark.parametrize("name", RULES)
def test_only_the_right_roles_get_through(team, name):
    unit, (on_trunk, in_worktree, _) = team.add_prices(), RULES[name]
    request = OPERATIONS[name].request
    if not issubclass(request, OnWorktree):
        assert {who for who in EVERYONE if attempt(team, who, name, unit, TRUNK) != "forbidden"} == on_trunk
    if issubclass(request, OnTarget | OnWorktree):
        allowed = {who for who in EVERYONE if attempt(team, who, name, unit, team.draft(unit)) != "forbidden"}
        assert allowed == in_worktree


def test_a_limited_unit_does_not_exist_for_others(team):
    draft = team.draft(unit := team.add_prices())
    team.owner.call("add-comment", {"text": "Private"}, TRUNK, unit)
    team.owner.call("access", {"unit": unit, "only": {"agent": "editor", "editor": "viewer"}})
    for name, operation in OPERATIONS.items():
        if operation.role == "editor":
            continue
        if issubclass(operation.request, OnUnit) or name == "answer-comment":
            assert attempt(team, "stranger", name, unit, TRUNK) == "not-found", name
        if issubclass(operation.request, OnTarget | OnWorktree):
            assert attempt(team, "stranger", name, unit, draft) == "not-found", name
    listings = [("list-units", None, TRUNK), ("list-worktrees",), ("list-comments", None, TRUNK)]
    assert [unit in str(team.viewer.call(*listing)) for listing in listings] == [False] * 3
    assert [unit in str(team.agent.call(*listing)) for listing in listings] == [True] * 3
    team.set(unit, draft, "B2", 5)
    team.ready(draft)
    # A grant lowers a role, and never raises one.
    assert [refusal(who.call, "merge", None, draft).code for who in (team.agent, team.editor)] == ["forbidden"] * 2
