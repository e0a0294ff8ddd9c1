import socket
import threading
from contextlib import closing

import pytest
from starlette.applications import Starlette
from starlette.routing import Mount

import redraft
from redraft.client.connection import RemoteConnection
from redraft.server.access import fixed_tokens
from redraft.server.http_server import http_server
from tests.support.browser import Visitor, chromium
from tests.support.team import Team


@pytest.fixture(scope="package")
def team(tmp_path_factory):
    """A server with an agent, a viewer, and two editors, `mei` and `omar`."""
    root = tmp_path_factory.mktemp("web")
    with Team(root, str(root / "store.db")) as served:
        served.mei, served.omar = served.enrol("mei", "editor"), served.enrol("omar", "editor")
        yield served


@pytest.fixture(scope="package")
def mounted(tmp_path_factory):
    """(connection, store) of a server in this process, under the prefix /office."""
    store = redraft.open_store(tmp_path_factory.mktemp("mounted") / "store.db")
    app = redraft.create_app(store=store, authenticate=fixed_tokens({"secret": redraft.Actor("mei", "owner")}))
    server, listener = http_server(Starlette(routes=[Mount("/office", app)])), socket.create_server(("127.0.0.1", 0))
    (thread := threading.Thread(target=server.run, args=([listener],))).start()
    with closing(store), closing(app):
        yield RemoteConnection(f"http://127.0.0.1:{listener.getsockname()[1]}/office", "secret"), store
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens a route in a new browser. An uncaught error in any of them fails the test."""
    visitors = []

    def open_page(connection, route="", **options):
        visitors.append(Visitor(browser, connection, route, **options))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.context.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def prices(team):
    """(Unit, Worktree): the price list, in a new draft."""
    unit = team.add_prices()
    return unit, team.draft(unit, name=f"Prices {unit}")
