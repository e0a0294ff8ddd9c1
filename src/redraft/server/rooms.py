"""WebSocket rooms: one for each target and Unit, and a lobby. They carry notices and presence; edits go by HTTP."""

import asyncio
import secrets
import time
from collections import defaultdict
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

_REFUSED, _TOO_SLOW = 4403, 4429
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
    outbox: asyncio.Queue[tuple[Event, str]] = field(default_factory=asyncio.Queue)
    overrun: bool = False
    recheck: asyncio.Event = field(default_factory=asyncio.Event)

    def offer(self, event: Event, text: str) -> None:
        """Never waits: a guest who falls behind is sent away, and catches up by reconnecting."""
        if self.outbox.qsize() < limits.ROOM_BACKLOG_MESSAGES:
            self.outbox.put_nowait((event, text))
        else:
            self.overrun = True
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
        if event.type in _ACCESS_EVENTS:
            for guest in set[_Guest]().union(*self._guests.values()):
                guest.recheck.set()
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
        on_trunk = event.worktree is None and event.type not in _PRESENCE_EVENTS
        return [line_of(event.worktree, event.unit), *([LOBBY] if on_trunk else [])]

    def _answer_roll_call(self, event: Event, guests: list[_Guest]) -> None:
        """Each server process tells a newcomer who is in the room on its side, in messages small enough for NOTIFY."""
        others = [guest.event("presence") for guest in guests if guest.id != event.detail["guest"]]
        for present in others:
            present.detail["to"] = event.detail["guest"]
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
        tasks = [asyncio.create_task(part(socket, guest)) for part in (self._send, self._receive, self._supervise)]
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
            await asyncio.wait_for(socket.close(_TOO_SLOW if guest.overrun else _REFUSED if failed else 1000), 1)
        return None

    async def _send(self, socket: WebSocket, guest: _Guest) -> None:
        revision = await self._service.in_thread(guest.head)
        await socket.send_json({"type": "welcome", "guest": guest.id, "revision": revision})
        if guest.unit:
            self._publish(guest.event("roll-call"), guest.event("presence"))
        while True:
            event, text = await guest.outbox.get()
            if guest.unit or await self._service.in_thread(partial(guest.may_hear, event)):
                await socket.send_text(text)

    async def _receive(self, socket: WebSocket, guest: _Guest) -> None:
        """A guest's one message is `{"selection": any JSON}`."""
        with suppress(WebSocketDisconnect):
            while len(text := await socket.receive_text()) <= limits.ROOM_MESSAGE_BYTES:
                started = time.monotonic()
                guest.selection = msgspec.json.decode(text, type=dict[str, Any]).get("selection")
                if guest.unit:
                    self._publish(guest.event("presence"))
                await asyncio.sleep(started + 1 / limits.ROOM_MESSAGES_PER_SECOND - time.monotonic())

    async def _supervise(self, socket: WebSocket, guest: _Guest) -> None:
        """Ends when the guest falls behind, and raises when they lose access."""
        while not guest.overrun:
            with suppress(TimeoutError):
                await asyncio.wait_for(guest.recheck.wait(), _RECHECK_SECONDS)
            guest.recheck.clear()
            await self._service.in_thread(guest.head)
