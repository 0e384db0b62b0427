"""Times calls in turns, so that a drift in the machine's speed touches all of them alike."""

import os
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path

ROUNDS = 9
TURN_SECONDS = 0.015
# A slow call sits out the rounds after the third, once it has had this long.
CALL_BUDGET_SECONDS = 0.3
LEAST_ROUNDS = 3
# Longer than the kernel's tick, at which it adds up the time of other threads.
NAP_SECONDS = 0.005
MOST_NAPS = 100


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


def _take_turn(call: Callable[[], object]) -> list[float]:
    """Returns the seconds of each call of one turn."""
    samples = []
    now = time.perf_counter()
    deadline = now + TURN_SECONDS
    while now < deadline:
        start = time.perf_counter()
        call()
        now = time.perf_counter()
        samples.append(now - start)
    return samples


def measure(calls: Mapping[str, Callable[[], object]], rounds: int = ROUNDS) -> dict[str, float]:
    """Returns the median seconds of each call, with warm caches."""
    medians: dict[str, list[float]] = {name: [] for name in calls}
    spent = dict.fromkeys(calls, 0.0)
    for finished_rounds in range(rounds):
        for name, call in calls.items():
            if finished_rounds < LEAST_ROUNDS or spent[name] < CALL_BUDGET_SECONDS:
                _wait_for_idle_threads()
                samples = _take_turn(call)
                spent[name] += sum(samples)
                # The first call fills the caches and wakes the threads.
                medians[name].append(statistics.median(samples[1:] or samples))
    return {name: statistics.median(values) for name, values in medians.items()}
