"""Rooms, through real WebSockets."""

import json
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from redraft.client.connection import TRUNK
from redraft.collab import credentials
from redraft.core import limits
from redraft.store.contract import Event


def room_url(connection, target, unit):
    return connection.call("room-ticket", {}, target, unit)["url"]


def enter(url, **options):
    return connect(url, proxy=None, **{"max_queue": None, "open_timeout": 90, "ping_interval": None} | options)


def until(room, type):
    """All that the room says, up to and including the first message of this type."""
    heard = [json.loads(room.recv(90))]
    while heard[-1]["type"] != type:
        heard.append(json.loads(room.recv(90)))
    return heard


def test_a_ticket_opens_its_own_room_once(team, prices):
    unit, draft = prices
    with enter(url := room_url(team.mei, draft, unit)) as room:
        assert until(room, "welcome")[0]["revision"] == 1
    for refused in (url, url.partition("?")[0], room_url(team.mei, draft, unit).replace(f"worktrees/{draft}", "trunk")):
        with pytest.raises(InvalidStatus):
            enter(refused)
    with pytest.raises(InvalidStatus):
        enter(room_url(team.mei, draft, unit), origin="http://127.0.0.1:1")


def test_a_ticket_lapses(mounted, monkeypatch):
    connection, _ = mounted
    monkeypatch.setattr(credentials, "TICKET_SECONDS", -1)
    with pytest.raises(InvalidStatus):
        enter(connection.call("lobby-ticket")["url"])


def test_draft_traffic_never_reaches_trunks_room(team, prices):
    unit, draft = prices
    with enter(room_url(team.mei, TRUNK, unit)) as on_trunk, enter(room_url(team.omar, draft, unit)) as in_draft:
        until(on_trunk, "welcome")
        in_draft.send(json.dumps({"selection": {"sheet": "Data", "range": "B2"}}))
        team.set(unit, draft, "B2", 5)
        team.agent.call("add-comment", {"text": "Why?"}, draft, unit)
        team.ready(draft)
        assert [each["type"] for each in until(in_draft, "worktree-ready")[1:]] == [
            "revision",
            "comment",
            "worktree-ready",
        ]
        team.merge(draft)
        assert [(each["type"], each["worktree"]) for each in until(on_trunk, "revision")] == [("revision", None)]


def test_guests_hear_who_is_there_and_a_returning_one_the_newest_revision(team, prices):
    unit, draft = prices
    with enter(room_url(team.mei, draft, unit)) as mei:
        with enter(room_url(team.agent, draft, unit)) as agent:
            assert until(agent, "presence")[-1]["actor"] == "mei"
            agent.send(json.dumps({"selection": "B2"}))
            while (present := until(mei, "presence")[-1])["detail"]["selection"] is None:
                pass
            assert (present["actor"], present["detail"]["role"], present["detail"]["selection"]) == (
                "agent",
                "agent",
                "B2",
            )
        assert until(mei, "left")[-1]["actor"] == "agent"
    team.set(unit, draft, "B2", 5)
    with enter(room_url(team.mei, draft, unit)) as mei:
        assert until(mei, "welcome")[0]["revision"] == 2


def test_two_hundred_guests_each_hear_every_revision_in_order(team, prices):
    unit, draft = prices
    with ExitStack() as stack:
        rooms = [stack.enter_context(enter(room_url(team.viewer, draft, unit))) for _ in range(200)]
        for room in rooms:
            until(room, "welcome")
        for value in range(10):
            team.set(unit, draft, "H1", value)
        for room in rooms:
            assert [until(room, "revision")[-1]["detail"]["revision"] for _ in range(10)] == list(range(2, 12))


def test_the_lobby_tells_nobody_of_a_unit_that_is_closed_to_them(team, prices):
    unit, draft = prices
    with enter(team.omar.call("lobby-ticket")["url"]) as lobby:
        until(lobby, "welcome")
        team.set(unit, draft, "B2", 5)
        assert until(lobby, "revision")[-1]["worktree"] == draft
        team.owner.call("access", {"unit": unit, "only": {"agent": "agent"}})
        team.set(unit, draft, "B2", 6)
        team.set(unit, TRUNK, "B2", 7)
        other = team.add_prices()
        assert [each["unit"] for each in until(lobby, "revision")] == [other]


def test_a_guest_who_stops_reading_is_sent_away_and_holds_nobody_up(mounted):
    connection, store = mounted
    unit = connection.call("import-file", {"file_name": "slow.csv", "data": b"a\n"}, TRUNK)["unit"]["id"]
    with (
        enter(room_url(connection, TRUNK, unit), max_queue=1) as slow,
        enter(room_url(connection, TRUNK, unit)) as quick,
    ):
        until(quick, "welcome")
        # Enough to fill the system's socket buffers, and then the backlog.
        for number in range(3 * limits.ROOM_BACKLOG_MESSAGES):
            store.publish(Event(type="comment", actor="x" * 20_000, unit=unit, detail={"number": number}))
            assert until(quick, "comment")[-1]["detail"]["number"] == number
        with pytest.raises(ConnectionClosed):
            until(slow, "the end")


def test_guests_are_sent_away_to_catch_up_when_the_store_has_missed_events(mounted):
    connection, store = mounted
    with enter(connection.call("lobby-ticket")["url"]) as lobby:
        until(lobby, "welcome")
        store.publish(Event(type="events-missed", actor=""))
        with pytest.raises(ConnectionClosed, match="4429"):
            lobby.recv(90)
