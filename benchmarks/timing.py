import statistics
import time


def timed(action, *args, **kwargs):
    started = time.perf_counter()
    action(*args, **kwargs)
    return time.perf_counter() - started


def median_of(runs, action):
    """`action(n)` returns the seconds that count."""
    return statistics.median(action(n) for n in range(runs))


def shown(seconds):
    if seconds is None:
        return ""
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def print_table(title, head, rows):
    lines = [head, ["---"] * len(head), *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)
