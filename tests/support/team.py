"""`redraft serve` processes on one database, with tokens for their users."""

import json
import subprocess
import sys
import time

import psutil

from redraft.client.connection import RemoteConnection
from redraft.core.errors import RedraftError
from tests.support.workspace import Workspace

REDRAFT = [sys.executable, "-m", "redraft"]


def administer(database, *words):
    return json.loads(subprocess.check_output([*REDRAFT, *map(str, words), "--database", database, "--json"]))


class Server:
    def __init__(self, database, log, port=0):
        self.log = log
        with log.open("w") as stream:
            self.process = subprocess.Popen(
                [*REDRAFT, "serve", "--database", database, "--port", str(port)], stderr=stream
            )
        while not log.read_text().endswith("\n"):
            assert self.process.poll() is None, log.read_text()
            time.sleep(0.01)
        self.port = json.loads(log.read_text().splitlines()[0])["port"]
        self.url = f"http://127.0.0.1:{self.port}"

    def workers(self):
        return psutil.Process(self.process.pid).children()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)


class Team(Workspace):
    """A Workspace whose connections hold tokens, and reach the first of `servers`."""

    def __init__(self, root, database, servers=1):
        super().__init__(root)
        self.database = database
        self.servers = [Server(database, self.path(".log")) for _ in range(servers)]
        self.tokens = {"owner": administer(database, "token", "create", "owner", "--role", "owner")["token"]}
        self.owner = self.connection("owner")
        self.agent, self.editor, self.viewer = (self.enrol(role, role) for role in ("agent", "editor", "viewer"))

    def __exit__(self, *_):
        for server in self.servers:
            server.stop()

    def enrol(self, name, role, **fields):
        self.tokens[name] = self.owner.call("create-token", {"name": name, "role": role, **fields})["token"]
        return self.connection(name)

    def connection(self, name, server=0):
        return RemoteConnection(self.servers[server].url, self.tokens[name])

    def restart(self, index):
        """Kills a server outright, and starts another on its port."""
        self.servers[index].kill()
        self.servers[index] = Server(self.database, self.path(".log"), self.servers[index].port)


def persistently(connection, *request):
    """Sends a request, with its key, until it is answered."""
    for _ in range(100):
        try:
            return connection.call(*request)
        except RedraftError as error:
            if error.code != "unavailable":
                raise
            time.sleep(0.1)
    raise AssertionError("The server never came back")
