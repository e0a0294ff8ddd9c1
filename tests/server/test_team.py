"""Two server processes on one PostgreSQL database."""

import json
import time
import urllib.request
from contextlib import closing

import psycopg
import pytest
from websockets import ConnectionClosed
from websockets.sync.client import connect

from redraft.client.connection import TRUNK
from tests.support.team import Team
from tests.support.workspace import refusal


@pytest.fixture(scope="module")
def team(tmp_path_factory, cluster):
    with Team(tmp_path_factory.mktemp("team"), cluster.database(), servers=2) as running:
        yield running


def room(connection, target, unit):
    return connect(connection.call("room-ticket", None, target, unit)["url"], proxy=None)


def hear(socket, type):
    while (message := json.loads(socket.recv(20)))["type"] != type:
        pass
    return message


def test_revisions_presence_and_states_cross_between_processes(team):
    draft = team.draft(unit := team.add_prices())
    with room(team.connection("viewer", 1), draft, unit) as far:
        hear(far, "welcome")
        with room(team.editor, draft, unit) as near:
            assert (hear(near, "presence")["actor"], hear(far, "presence")["actor"]) == ("viewer", "editor")
        team.set(unit, draft, "B2", 5)
        assert hear(far, "revision")["detail"]["revision"] == 2
        team.ready(draft)
        assert hear(far, "worktree-ready")["detail"]["state"] == "ready"


def test_revoking_a_token_closes_its_sockets_on_every_process(team):
    unit = team.add_prices()
    team.enrol("leaver", "editor")
    with room(leaver := team.connection("leaver", 1), TRUNK, unit) as socket:
        hear(socket, "welcome")
        [token] = [each for each in team.owner.call("list-tokens")["tokens"] if each["name"] == "leaver"]
        team.owner.call("revoke-token", {"id": token["id"]})
        with pytest.raises(ConnectionClosed):
            hear(socket, "never")
    assert refusal(leaver.call, "whoami").code == "unauthenticated"


def test_a_token_expires(team):
    brief = team.enrol("brief", "viewer", days=1e-9)
    time.sleep(0.01)
    assert refusal(brief.call, "whoami").code == "unauthenticated"


def test_the_audit_trail_says_who_merged(team):
    team.set(unit := team.add_prices(), draft := team.draft(), "B2", 5)
    team.ready(draft)
    team.editor.call("merge", None, draft)
    events = [entry["event"] for entry in team.owner.call("audit", {"limit": 2})["entries"]]
    assert [(each["type"], each["actor"], each["worktree"] or each["unit"]) for each in events] == [
        ("worktree-merged", "editor", draft),
        ("revision", "editor", unit),
    ]


def test_neither_the_log_nor_the_database_holds_a_token_and_the_log_no_content(team):
    unit, draft = team.add_prices(), team.draft(name="Project Zebra")
    refusal(team.execute, unit, draft, "workbook.sheet('Zebra')")
    team.agent.call("show-worktree", None, "Project Zebra")
    log = team.servers[0].log.read_text()
    assert {"operation": "execute", "outcome": "script-error"}.items() <= json.loads(log.splitlines()[-2]).items()
    assert "Zebra" not in log
    with closing(psycopg.connect(team.database)) as connection:
        stored = str(connection.execute("SELECT body FROM documents UNION SELECT body FROM events").fetchall())
    assert not any(token in log + stored for token in team.tokens.values())


def test_probes_need_no_credential(team):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for probe in ("healthz", "readyz"):
        assert json.load(opener.open(f"{team.servers[1].url}/{probe}")) == {"status": "ok"}
