"""Who a request comes from, and whether a foreign page sent it."""

import hmac
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.requests import HTTPConnection

from redraft.collab import credentials
from redraft.collab.records import Actor
from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.store.contract import Store

Authenticate = Callable[[HTTPConnection], Actor | None]
"""An application's own sign-in. None passes the request on to Redraft's tokens and sessions."""


@dataclass(frozen=True)
class Identity:
    """`credential` is the id of the stored credential, if it was one."""

    actor: Actor
    credential: str | None = None


@dataclass(frozen=True)
class Gate:
    """`hosts` lists the host names that the server answers to; None leaves that to the application around it."""

    store: Store
    authenticate: Authenticate | None = None
    hosts: Collection[str] | None = None

    @property
    def cookie(self) -> str:
        # Browsers do not keep cookies apart by port, and several workspaces may be open at once.
        return f"redraft_{digest(self.store.address)[:8]}"

    def check_source(self, connection: HTTPConnection) -> None:
        """Refuses DNS rebinding, and requests that another site makes with the user's cookie."""
        host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
        if self.hosts is not None and connection.url.hostname not in self.hosts:
            raise RedraftError("forbidden", f"This server does not answer to {host!r}.", "Use the address it printed.")
        if origin is not None and origin.partition("://")[2] != host:
            raise RedraftError("forbidden", "Requests from other sites are refused.", "Open Redraft's own page.")

    def identify(self, connection: HTTPConnection) -> Identity:
        if self.authenticate and (actor := self.authenticate(connection)):
            return Identity(actor)
        if token := bearer_token(connection):
            found = credentials.verify(self.store, token, "token")
        else:
            found = credentials.verify(self.store, connection.cookies.get(self.cookie, ""), "session")
        if found is None:
            hint = "Run `redraft open` to sign in, or set REDRAFT_TOKEN to a token that is still valid."
            raise RedraftError("unauthenticated", "This needs a valid token or sign-in.", hint)
        return Identity(found.actor, found.id)


def bearer_token(connection: HTTPConnection) -> str:
    scheme, _, token = connection.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def fixed_tokens(actors: Mapping[str, Actor]) -> Authenticate:
    def authenticate(connection: HTTPConnection) -> Actor | None:
        given = bearer_token(connection).encode()
        return next((actor for token, actor in actors.items() if hmac.compare_digest(token.encode(), given)), None)

    return authenticate


def base_url(connection: HTTPConnection) -> str:
    """Where the application is mounted, as the caller reaches it."""
    url = urlsplit(str(connection.base_url))
    return f"{url.scheme.replace('ws', 'http', 1)}://{url.netloc}{connection.scope.get('root_path', '')}"
