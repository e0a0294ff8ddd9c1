"""A running clock on the terminal, for work that takes more than a moment."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def progress(what: str) -> Iterator[None]:
    done, started = threading.Event(), time.monotonic()

    def tick() -> None:
        line = ""
        while not done.wait(1):
            line = f"{what}: {time.monotonic() - started:.0f} s (Ctrl-C stops it)"
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        print(f"\r{' ' * len(line)}\r" if line else "", end="", file=sys.stderr, flush=True)

    (ticker := threading.Thread(target=tick, daemon=True)).start()
    try:
        yield
    finally:
        done.set()
        ticker.join()
