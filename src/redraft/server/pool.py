"""The worker processes. A crash, a runaway job or a heavy import in one never stalls the server."""

import os
import subprocess
import sys
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Concatenate

lazy import psutil

from redraft.collab.records import Unit
from redraft.core import limits
from redraft.core.errors import RedraftError
from redraft.server import wire
from redraft.store.contract import Store
from redraft.units.protocol import UnitType

abandoned: ContextVar[threading.Event] = ContextVar("abandoned")
"""Set when the caller has hung up, so that their job is stopped."""

_WATCH_SECONDS = 0.2
_UNITS_REMEMBERED = 10_000


@dataclass
class _Job:
    started: float
    abandoned: threading.Event | None
    stopped_for: RedraftError | None = None


class _Worker:
    def __init__(self, store_address: str) -> None:
        # -P keeps the current folder, which may hold anything, off the import path.
        command = [sys.executable, "-P", "-m", "redraft.server.worker"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        self.job: _Job | None = None
        wire.send(self._requests, store_address.encode())

    def ask(self, message: bytes) -> bytes:
        wire.send(self._requests, message)
        return wire.receive(self._replies)

    def enforce_limits(self) -> None:
        if (job := self.job) is None or time.monotonic() - job.started < _WATCH_SECONDS:
            return

        hint = "Nothing was changed. Work on less at a time."
        with suppress(psutil.Error):
            if job.abandoned and job.abandoned.is_set():
                job.stopped_for = RedraftError("unavailable", "The caller hung up.")
            elif time.monotonic() - job.started > limits.JOB_SECONDS:
                job.stopped_for = RedraftError("timeout", f"This took more than {limits.JOB_SECONDS} seconds.", hint)
            elif psutil.Process(self.process.pid).memory_info().rss > limits.WORKER_BYTES:
                job.stopped_for = RedraftError("too-large", f"This needs over {limits.WORKER_BYTES >> 20} MB.", hint)
            if job.stopped_for and job is self.job:
                # A script's sandbox would spin on to its own limit.
                sandboxes = psutil.Process(self.process.pid).children()
                self.process.kill()
                for sandbox in sandboxes:
                    sandbox.kill()

    def end(self) -> None:
        self.process.kill()
        with suppress(OSError), self.process:
            pass


class WorkerPool:
    """Starts workers as they are needed. A Unit goes back to the worker that has it loaded, if that one is free."""

    def __init__(self, store: Store, size: int | None = None) -> None:
        self._store = store
        self._size = size or max(3, min(os.cpu_count() or 1, 16))
        self._workers = [_Worker(store.address)]
        self._last_served: OrderedDict[str, _Worker] = OrderedDict()
        self._recent = wire.RecentPages()
        self._freed = threading.Condition()
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def __call__[**P, T](
        self, unit: Unit, job: Callable[Concatenate[UnitType, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        message = wire.encode((unit.type, job, args, kwargs), self._recent)
        worker, running = self._acquire(unit.id)
        try:
            reply = worker.ask(message)
        except EOFError, OSError:
            worker.end()
            crash = RedraftError("unavailable", "A worker stopped unexpectedly.", "Nothing was changed. Try again.")
            raise running.stopped_for or crash from None
        finally:
            with self._freed:
                worker.job = None
                self._freed.notify()
        result: T | RedraftError = wire.decode(reply, self._store.pages, self._recent)
        if isinstance(result, RedraftError):
            raise result
        return result

    def close(self) -> None:
        self._closed.set()
        for worker in self._workers:
            worker.end()

    def _acquire(self, unit_id: str) -> tuple[_Worker, _Job]:
        with self._freed:
            while (worker := self._free_worker(unit_id)) is None:
                self._freed.wait()
            self._last_served[unit_id] = worker
            self._last_served.move_to_end(unit_id)
            if len(self._last_served) > _UNITS_REMEMBERED:
                self._last_served.popitem(last=False)
            worker.job = _Job(time.monotonic(), abandoned.get(None))
            return worker, worker.job

    def _free_worker(self, unit_id: str) -> _Worker | None:
        for dead in [each for each in self._workers if not each.job and each.process.poll() is not None]:
            self._workers.remove(dead)
            dead.end()
        if idle := [worker for worker in self._workers if not worker.job]:
            return next((worker for worker in idle if worker is self._last_served.get(unit_id)), idle[0])
        if len(self._workers) < self._size:
            self._workers.append(_Worker(self._store.address))
            return self._workers[-1]
        return None

    def _watch(self) -> None:
        while not self._closed.wait(_WATCH_SECONDS):
            for worker in list(self._workers):
                worker.enforce_limits()
