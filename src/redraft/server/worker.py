"""A worker process: runs one job at a time for the server that started it, and ends when that server does."""

import gc
import os
import signal
import sys
import traceback
from contextlib import suppress

from redraft.core.errors import RedraftError
from redraft.server import wire
from redraft.store import open_store
from redraft.store.contract import Store
from redraft.units import unit_type


def answer(message: bytes, store: Store) -> bytes:
    try:
        type_name, job, args, kwargs = wire.decode(message, store.pages)
        return wire.encode(job(unit_type(type_name), *args, **kwargs))
    except RedraftError as error:
        return wire.encode(error)
    except MemoryError:
        return wire.encode(RedraftError("too-large", "There is not enough memory for this.", "Work on less at a time."))
    except RecursionError:
        return wire.encode(RedraftError("too-large", "The content is nested too deeply.", "Simplify it in Office."))
    except Exception as error:
        # The exception's text may quote a document, and logs hold no content.
        print(*traceback.format_tb(error.__traceback__), type(error).__name__, sep="", file=sys.stderr, flush=True)
        return wire.encode(RedraftError.internal(error))


def main() -> None:
    # Ctrl-C is the server's to handle, and whatever a library prints must stay out of the replies.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # Jobs build millions of small objects with few cycles; the default thresholds scan them again and again.
    gc.set_threshold(100_000, 20, 20)
    with suppress(EOFError, BrokenPipeError):
        store = open_store(wire.receive(requests).decode())
        while True:
            wire.send(replies, answer(wire.receive(requests), store))


if __name__ == "__main__":
    main()
