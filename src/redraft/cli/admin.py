"""Commands for whoever runs a workspace. With `--database` they work on it directly, as its owner."""

import os
lazy from contextlib import closing

lazy import msgspec

from redraft.cli import text
from redraft.cli.command import Invocation, Reply, command, flag, option
from redraft.client.connection import choose_workspace
from redraft.client.files import refuse_overwrite
from redraft.client.workspace import LOCAL_ROLES
from redraft.core.errors import RedraftError
lazy from redraft.collab import upkeep
lazy from redraft.collab.records import Actor
lazy from redraft.server import local, team
lazy from redraft.server.access import Identity
lazy from redraft.server.app import create_app
lazy from redraft.server.direct import DirectConnection
lazy from redraft.store import backups, open_store
lazy from redraft.store.contract import Store

_DATABASE = option("--database", metavar="URL", help="postgresql://..., or in REDRAFT_DATABASE")


def _database(run: Invocation) -> str | None:
    named_otherwise = run.options.workspace or run.options.server
    return run.options.database or (None if named_otherwise else os.environ.get("REDRAFT_DATABASE"))


def _store(run: Invocation) -> closing[Store]:
    if database := _database(run):
        return closing(open_store(database))
    if run.options.server or (os.environ.get("REDRAFT_SERVER") and not run.options.workspace):
        raise RedraftError(
            "usage", "This works on the database, not through a server.", "Give --database or --workspace."
        )
    return closing(open_store(choose_workspace(run.options.workspace).make_folder().database))


def _manage(run: Invocation, operation: str, fields: Reply) -> Reply:
    if not _database(run):
        return run.call(operation, fields)

    with _store(run) as store, closing(create_app(store=store)) as app:
        return DirectConnection(app.service.call_by(Identity(Actor("owner", "owner")))).call(operation, fields)


def _plain(value: object) -> Reply:
    reply: Reply = msgspec.to_builtins(value)
    return reply


@command(
    "serve",
    "run a server in the foreground, for a team",
    _DATABASE,
    option("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)"),
    option("--port", type=int, default=8460, help="default: 8460"),
    option("--name", action="append", default=[], metavar="HOST", help="a host name that people reach it by"),
    option("--proxy", action="append", default=[], metavar="ADDRESS", help="a TLS proxy that is not on this machine"),
)
def serve(run: Invocation) -> None:
    listening = team.Listening(run.options.host, run.options.port, run.options.name, run.options.proxy)
    if database := _database(run):
        return team.serve(database, listening)
    (workspace := choose_workspace(run.options.workspace).make_folder()).stop_server()
    return local.serve(workspace, listening)


@command(
    "token create",
    "make a token for a person or an agent",
    option("name", metavar="NAME"),
    option("--role", dest="token_role", choices=LOCAL_ROLES, default="agent"),
    option("--days", type=float, help="how long it lasts (default: 90)"),
    _DATABASE,
    show=lambda reply: reply["token"],
)
def create_token(run: Invocation) -> Reply:
    return _manage(run, "create-token", run.given("name", "days") | {"role": run.options.token_role})


@command("token list", "list the valid tokens", _DATABASE, show=text.tokens)
def list_tokens(run: Invocation) -> Reply:
    return _manage(run, "list-tokens", {})


@command("token revoke", "end a token at once", option("id", metavar="ID"), _DATABASE, show=text.tokens)
def revoke_token(run: Invocation) -> Reply:
    return _manage(run, "revoke-token", run.given("id"))


@command(
    "access",
    "show or limit who reaches a Unit",
    option("--unit", required=True, metavar="U"),
    option("--only", nargs="*", metavar="NAME=ROLE", help="owners and these, each in at most that role"),
    flag("--everyone", "lift the limit"),
    _DATABASE,
    show=text.access,
)
def access(run: Invocation) -> Reply:
    grants = run.options.only
    only = None if grants is None else {name: role for name, _, role in (grant.rpartition("=") for grant in grants)}
    return _manage(run, "access", run.given("unit", "everyone") | {"only": only})


@command(
    "audit",
    "list who did what, newest first",
    option("--before", type=int, metavar="N"),
    option("--limit", type=int, metavar="N"),
    _DATABASE,
    show=text.audit,
)
def audit(run: Invocation) -> Reply:
    return _manage(run, "audit", run.given("before", "limit"))


@command("gc", "free what discarded drafts held", _DATABASE, show=text.freed)
def collect_garbage(run: Invocation) -> Reply:
    with _store(run) as store:
        return _plain(upkeep.collect_garbage(store))


@command("doctor", "verify that everything stored is whole", _DATABASE, show=text.health)
def doctor(run: Invocation) -> Reply:
    with _store(run) as store:
        health = upkeep.examine(store)
    if health.problems:
        message = f"{len(health.problems)} found: {' '.join(health.problems[:10])}"
        raise RedraftError("damaged", message, "Export what still opens, and restore a backup into a new workspace.")
    return _plain(health)


@command("backup", "copy everything, as of one moment, into a file", option("file", metavar="FILE"), _DATABASE)
def backup(run: Invocation) -> Reply:
    refuse_overwrite(path := os.path.abspath(run.options.file))
    with _store(run) as store:
        backups.back_up(store, path)
    return {"path": path}


@command("restore", "fill an empty workspace or database from a backup", option("file", metavar="FILE"), _DATABASE)
def restore(run: Invocation) -> Reply:
    with _store(run) as store:
        backups.restore(run.options.file, store)
    return {"restored": os.path.abspath(run.options.file)}
