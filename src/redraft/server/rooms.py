"""WebSocket rooms: one for each target and Unit, and a lobby. They carry notices and presence; edits go by HTTP."""

import asyncio
import secrets
import time
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import msgspec
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from redraft.collab import credentials, targets, trunk, worktrees
from redraft.collab.credentials import Credential
from redraft.collab.records import TRUNK, Unit, line_of
from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.server.access import Identity
from redraft.server.operations.workspace import LOBBY
from redraft.server.service import Service
from redraft.server.table import ServerCall
from redraft.store.contract import Event

_REFUSED, _BEHIND = 4403, 4429
_RECHECK_SECONDS = 30
_ACCESS_EVENTS = ("credential-ended", "access-changed")
_PRESENCE_EVENTS = ("presence", "left", "roll-call")


@dataclass(eq=False)
class _Guest:
    ticket: Credential
    call: ServerCall
    worktree: str | None
    unit: str | None
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    selection: Any = None
    notices: deque[tuple[Event, str]] = field(default_factory=deque)
    presence: dict[str, str] = field(default_factory=dict)
    audible: dict[str | None, bool] = field(default_factory=dict)
    is_behind: bool = False
    has_mail: asyncio.Event = field(default_factory=asyncio.Event)
    recheck: asyncio.Event = field(default_factory=asyncio.Event)

    def offer(self, event: Event, text: str) -> None:
        """Never waits. Of each other guest only the newest presence is kept, so a busy room crowds out no notice."""
        if event.type in _PRESENCE_EVENTS:
            self.presence[event.detail["guest"]] = text
        else:
            self.notices.append((event, text))
        if max(len(self.notices), len(self.presence)) > limits.ROOM_BACKLOG_MESSAGES:
            self.send_away()
        self.has_mail.set()

    def send_away(self) -> None:
        """The guest catches up by reconnecting: the welcome gives the newest revision."""
        self.is_behind = True
        self.recheck.set()

    def event(self, type: str) -> Event:
        detail = {"guest": self.id, "role": self.call.actor.role, "selection": self.selection}
        return Event(type=type, actor=self.call.actor.name, worktree=self.worktree, unit=self.unit, detail=detail)

    def head(self) -> int | None:
        """The room's newest revision. Raises if the guest may not, or may no longer, be in it."""
        if not credentials.is_live(self.call.store, msgspec.structs.replace(self.ticket, expires=float("inf"))):
            raise RedraftError("unauthenticated", "The credential has ended.")
        return targets.resolve(self.call, self.worktree, self.unit).head.number if self.unit else None

    def may_hear(self, event: Event) -> bool:
        """For the lobby, whose events are about every Unit and Worktree."""
        with suppress(RedraftError):
            if event.worktree:
                return bool(worktrees.find(self.call, event.worktree))
            unit = self.call.load(Unit, event.unit or "")
            return trunk.is_readable(self.call, msgspec.structs.replace(unit, on_trunk=True))
        return False


class Rooms:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._guests: defaultdict[str, set[_Guest]] = defaultdict(set)
        self._loop: asyncio.AbstractEventLoop | None = None
        service.store.subscribe(self._hear)

    def routes(self) -> list[WebSocketRoute]:
        scopes = "", "/trunk/units/{unit}", "/worktrees/{worktree}/units/{unit}"
        return [WebSocketRoute(f"/api{scope}/room", self._serve) for scope in scopes]

    def _hear(self, event: Event) -> None:
        if self._loop and self._guests:
            self._loop.call_soon_threadsafe(self._deliver, event)

    def _deliver(self, event: Event) -> None:
        if event.type in (*_ACCESS_EVENTS, "events-missed"):
            for guest in set[_Guest]().union(*self._guests.values()):
                guest.audible.clear()
                guest.recheck.set()
                if event.type == "events-missed":
                    guest.send_away()
            return
        guests = [guest for room in self._rooms_for(event) for guest in self._guests.get(room, ())]
        if event.type == "roll-call":
            self._answer_roll_call(event, guests)
            return
        text = msgspec.json.encode(event).decode()
        for guest in guests:
            if event.detail.get("guest") != guest.id and event.detail.get("to") in (None, guest.id):
                guest.offer(event, text)

    def _rooms_for(self, event: Event) -> list[str]:
        if event.type == "exported" or not (event.unit or event.worktree):
            return []
        if event.unit is None:
            return [LOBBY, *(room for room in self._guests if room.startswith(f"{event.worktree}/"))]
        stays_in_room = event.type in (*_PRESENCE_EVENTS, "comment")
        return [line_of(event.worktree, event.unit), *([] if stays_in_room else [LOBBY])]

    def _answer_roll_call(self, event: Event, guests: list[_Guest]) -> None:
        """Each server process tells a newcomer who is in the room on its side, in messages small enough for NOTIFY."""
        newcomer = next((guest for guest in guests if guest.id == event.detail["guest"]), None)
        others = [guest.event("presence") for guest in guests if guest is not newcomer]
        for present in others:
            present.detail["to"] = event.detail["guest"]
            if newcomer:
                newcomer.offer(present, msgspec.json.encode(present).decode())
        if not newcomer:
            self._publish(*others)

    def _publish(self, *events: Event) -> None:
        def publish() -> None:
            with suppress(RedraftError):
                for event in events:
                    self._service.store.publish(event)

        self._service.in_order(publish)

    async def _serve(self, socket: WebSocket) -> None:
        self._loop = asyncio.get_running_loop()
        worktree, unit = socket.path_params.get("worktree"), socket.path_params.get("unit")
        room = line_of(worktree, unit) if unit else LOBBY
        secret = socket.query_params.get("ticket", "")
        ticket = await self._service.in_thread(lambda: credentials.redeem(self._service.store, secret, "room"))
        if ticket is None or ticket.room != room or worktree == TRUNK:
            return await socket.close(_REFUSED)
        guest = _Guest(ticket, self._service.call_by(Identity(ticket.actor)), worktree, unit)
        await socket.accept()
        # Joining comes before reading the head, so that no revision falls between the two.
        self._guests[room].add(guest)
        parts = self._send(socket, guest), self._receive(socket, guest), self._supervise(guest)
        tasks = [asyncio.create_task(part) for part in parts]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            failed = any(task.exception() for task in done)
        finally:
            for task in tasks:
                task.cancel()
            self._guests[room].discard(guest)
            if not self._guests[room]:
                del self._guests[room]
            if unit:
                self._publish(guest.event("left"))
        with suppress(RuntimeError, WebSocketDisconnect, TimeoutError):
            await asyncio.wait_for(socket.close(_BEHIND if guest.is_behind else _REFUSED if failed else 1000), 1)
        return None

    async def _send(self, socket: WebSocket, guest: _Guest) -> None:
        revision = await self._service.in_thread(guest.head)
        await socket.send_json({"type": "welcome", "guest": guest.id, "revision": revision})
        if guest.unit:
            self._publish(guest.event("roll-call"), guest.event("presence"))
        while await guest.has_mail.wait():
            if guest.notices:
                event, text = guest.notices.popleft()
                if guest.unit or await self._is_audible(guest, event):
                    await socket.send_text(text)
            elif guest.presence:
                await socket.send_text(guest.presence.pop(next(iter(guest.presence))))
            else:
                guest.has_mail.clear()

    async def _is_audible(self, guest: _Guest, event: Event) -> bool:
        """A revision changes nobody's access, so a run of them costs each guest one look at the store."""
        subject = event.worktree or event.unit
        if event.type == "revision" and guest.audible.get(subject):
            return True
        guest.audible[subject] = audible = await self._service.in_thread(partial(guest.may_hear, event))
        return audible

    async def _receive(self, socket: WebSocket, guest: _Guest) -> None:
        """A guest's one message is `{"selection": any JSON}`."""
        with suppress(WebSocketDisconnect):
            while len(text := await socket.receive_text()) <= limits.ROOM_MESSAGE_BYTES:
                started = time.monotonic()
                guest.selection = msgspec.json.decode(text, type=dict[str, Any]).get("selection")
                if guest.unit:
                    self._publish(guest.event("presence"))
                await asyncio.sleep(started + 1 / limits.ROOM_MESSAGES_PER_SECOND - time.monotonic())

    async def _supervise(self, guest: _Guest) -> None:
        """Ends when the guest falls behind, and raises when they lose access."""
        while not guest.is_behind:
            with suppress(TimeoutError):
                await asyncio.wait_for(guest.recheck.wait(), _RECHECK_SECONDS)
            guest.recheck.clear()
            guest.audible.clear()
            await self._service.in_thread(guest.head)
