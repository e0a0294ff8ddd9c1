"""The Web app's files, and signing in to it."""

import json
import mimetypes
import re
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from urllib.parse import parse_qs

from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.staticfiles import StaticFiles

from redraft.collab import credentials
from redraft.core.errors import RedraftError
from redraft.core.ids import digest
from redraft.render.font_files import BUNDLED_FOLDER
from redraft.server.access import base_url
from redraft.server.api import read_body
from redraft.server.service import Service
from redraft.store.contract import Batch

WEB = Path(__file__).parent.parent / "web"

# The Windows registry may call it text/plain, and browsers then refuse to run the app.
mimetypes.add_type("text/javascript", ".js")

_POLICY = "content-security-policy"
_HEADERS = {
    _POLICY: (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; "
        "font-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}
_KEPT = {"cache-control": "private, max-age=31536000, immutable"}
_EDITION = re.compile(r"[0-9a-f]{16}/")


def _edition_and_index() -> tuple[str, Response]:
    """The app's addresses name its content, so a browser keeps the files. It fetches all modules at once, too."""
    files = sorted(path for path in WEB.rglob("*") if path.suffix in (".js", ".css", ".svg"))
    edition = f"{digest([path.read_bytes() for path in files])}/"
    modules = (path.relative_to(WEB).as_posix() for path in files if path.suffix == ".js")
    links = "".join(f'<link rel="modulepreload" href="static/{module}" />' for module in modules)
    # Preact's hooks import it by name. An import map has to be inline, so the policy allows this one by its hash.
    names = json.dumps({"imports": {"preact": f"./static/{edition}vendor/preact.js"}})
    allowed = f"script-src 'self' 'sha256-{b64encode(sha256(names.encode()).digest()).decode()}'"
    index = (WEB / "index.html").read_text(encoding="utf-8").replace("</head>", f"{links}</head>")
    index = index.replace("<title>", f'<script type="importmap">{names}</script><title>')
    headers = _HEADERS | {_POLICY: _HEADERS[_POLICY].replace("script-src 'self'", allowed)}
    return edition, HTMLResponse(index.replace('="static/', f'="static/{edition}'), headers=headers)


class Pages:
    """Only the sign-in page and what it loads, under `static/public/`, need no credential."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._gate = service.gate
        self._files, self._fonts = StaticFiles(directory=WEB), StaticFiles(directory=BUNDLED_FOLDER)
        self._edition = ""

    def routes(self) -> list[Route]:
        return [
            Route("/", self._index),
            Route("/static/{path:path}", self._static, middleware=[Middleware(GZipMiddleware, compresslevel=6)]),
            Route("/signin", self._sign_in, methods=["GET", "POST"]),
            Route("/signout", self._sign_out, methods=["POST"]),
        ]

    async def _index(self, request: Request) -> Response:
        try:
            await self._service.in_thread(lambda: self._gate.identify(request))
        except RedraftError as error:
            if error.code != "unauthenticated":
                raise
            return FileResponse(WEB / "public" / "signin.html", 401, _HEADERS)
        self._edition, index = await self._service.in_thread(_edition_and_index)
        return index

    async def _static(self, request: Request) -> Response:
        edition = found[0] if (found := _EDITION.match(request.path_params["path"])) else ""
        path = request.path_params["path"].removeprefix(edition)
        if not path.startswith("public/") or ".." in path:
            await self._service.in_thread(lambda: self._gate.identify(request))
        files = self._fonts if path.startswith("fonts/") else self._files
        response = await files.get_response(path.removeprefix("fonts/"), request.scope)
        response.headers.update(_HEADERS | _KEPT if edition and edition == self._edition else _HEADERS)
        return response

    async def _sign_in(self, request: Request) -> Response:
        """Trades a link's ticket, or a token from the sign-in form, for a cookie."""
        form = parse_qs((await read_body(request, 4096)).decode(errors="replace"))
        token, ticket = form.get("token", [""])[0].strip(), request.query_params.get("ticket", "")
        secret = await self._service.in_thread(lambda: self._start_session(token, ticket))
        home = base_url(request)
        response = RedirectResponse(f"{home}/" if secret else f"{home}/?refused", 303, _HEADERS)
        if secret:
            path, secure = request.scope.get("root_path") or "/", home.startswith("https")
            seconds = credentials.SESSION_SECONDS
            response.set_cookie(self._gate.cookie, secret, seconds, path=path, secure=secure, httponly=True)
        return response

    async def _sign_out(self, request: Request) -> Response:
        secret = request.cookies.get(self._gate.cookie, "")
        await self._service.in_thread(lambda: self._end_session(secret))
        return RedirectResponse(f"{base_url(request)}/", 303, _HEADERS)

    def _start_session(self, token: str, ticket: str) -> str | None:
        store = self._service.store
        shown = credentials.verify(store, token, "token") if token else credentials.redeem(store, ticket, "sign-in")
        if shown is None:
            return None
        parent = shown.id if token else shown.parent
        return credentials.issue(store, "session", shown.actor, credentials.SESSION_SECONDS, parent)[0]

    def _end_session(self, secret: str) -> None:
        if session := credentials.verify(self._service.store, secret, "session"):
            self._service.store.commit(Batch(deleted=[session], events=[credentials.ended(session)]))
