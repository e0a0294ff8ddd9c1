"""What one running server holds, and how a request gets from the event loop to an operation."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from redraft.collab.policy import Policy
from redraft.server.access import Gate, Identity
from redraft.server.pool import WorkerPool
from redraft.server.table import ServerCall

# Threads mostly wait, for a worker or for a reviewer.
_THREADS = 512


class Service:
    def __init__(self, gate: Gate, policy: Policy, workers: WorkerPool | None = None) -> None:
        self.gate = gate
        self.store = gate.store
        self._policy = policy
        self._workers = workers
        self._workers_lock = threading.Lock()
        self._threads = ThreadPoolExecutor(_THREADS, "redraft")
        self._one_thread = ThreadPoolExecutor(1, "redraft-in-order")

    def call_by(self, identity: Identity, base_url: str = "") -> ServerCall:
        with self._workers_lock:
            self._workers = self._workers or WorkerPool(self.store)
        return ServerCall(identity.actor, self.store, self._policy, self._workers, base_url, identity.credential)

    def in_thread[T](self, work: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._threads, contextvars.copy_context().run, work)

    def in_order(self, work: Callable[[], None]) -> None:
        """Runs `work` in the background, after all that was given here before it."""
        self._one_thread.submit(work)

    def close(self) -> None:
        if self._workers:
            self._workers.close()
