"""Timers and tables."""

import gc
import statistics
import time
from contextlib import contextmanager


def race(*contestants, seconds=0.4):
    """The median time of each callable. They take turns, so that a busy moment hits them alike."""
    times = [[] for _ in contestants]
    for contestant in contestants:
        contestant()
    deadline = time.perf_counter() + seconds
    while len(times[0]) < 3 or time.perf_counter() < deadline:
        for contestant, taken in zip(contestants, times, strict=True):
            start = time.perf_counter()
            contestant()
            taken.append(time.perf_counter() - start)
    return [statistics.median(taken) for taken in times]


@contextmanager
def collecting_as_the_app_does():
    """Both hosts and the command collect garbage seldom, and none has the peers' modules to walk."""
    before = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(20_000)
    yield
    gc.set_threshold(*before)


def duration(seconds):
    if seconds >= 1:
        return f"{seconds:.2f} s"
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.0f} µs"


def percentile(times, share):
    return sorted(times)[min(len(times) - 1, int(share * len(times)))]


def table(title, *headings):
    print(f"\n## {title}\n")
    row(*headings)
    row(*["---"] * len(headings))


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
