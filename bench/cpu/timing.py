"""Times calls in turns, so that a drift in the machine's speed touches all of them alike."""

import ctypes
import os
import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Pace:
    rounds: int
    turn_seconds: float
    # A slow call sits out the rounds after `least_rounds`, once it has had `budget_seconds`.
    least_rounds: int
    budget_seconds: float


THOROUGH = Pace(9, 0.015, 3, 0.3)
QUICK = Pace(3, 0.004, 1, 0.04)
ONE_TURN = Pace(1, 0.015, 1, 0)

# From malloc.h.
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
# Longer than the kernel's tick, at which it adds up the time of other threads.
NAP_SECONDS = 0.005
MOST_NAPS = 100


def keep_freed_memory() -> None:
    """Spares a contestant that allocates its result the page faults, which come and go."""
    library = ctypes.CDLL(None)
    library.mallopt(M_MMAP_MAX, 0)
    library.mallopt(M_TRIM_THRESHOLD, 1 << 30)


def foreign_seconds() -> float:
    """A clock of the processor time that other processes take."""
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK") - time.process_time()


def _wait_for_idle_threads() -> None:
    """Thread pools spin for a while after their work, which would slow the next one down."""
    for _ in range(MOST_NAPS):
        before = time.process_time()
        time.sleep(NAP_SECONDS)
        if time.process_time() - before < NAP_SECONDS / 5:
            return


def _take_turn(call: Callable[[], object], seconds: float) -> list[float]:
    """Returns the seconds of each call of one turn."""
    samples = []
    now = time.perf_counter()
    deadline = now + seconds
    while now < deadline:
        start = time.perf_counter()
        call()
        now = time.perf_counter()
        samples.append(now - start)
    return samples


def measure(calls: Mapping[str, Callable[[], object]], pace: Pace = THOROUGH) -> dict[str, float]:
    """Returns the median seconds of each call, with warm caches."""
    medians: dict[str, list[float]] = {name: [] for name in calls}
    spent = dict.fromkeys(calls, 0.0)
    for finished_rounds in range(pace.rounds):
        for name, call in calls.items():
            if finished_rounds < pace.least_rounds or spent[name] < pace.budget_seconds:
                _wait_for_idle_threads()
                samples = _take_turn(call, pace.turn_seconds)
                spent[name] += sum(samples)
                # The first call fills the caches and wakes the threads.
                medians[name].append(statistics.median(samples[1:] or samples))
    return {name: statistics.median(values) for name, values in medians.items()}
