"""Times calls on the device, without the time that Python takes to start them."""

import statistics
import time
from collections.abc import Callable

import torch

CALLS_PER_SAMPLE = 10
SAMPLES = 7
# About 1 ms at first, and 64 ms for a peer that is slow to start.
DELAY_CYCLES = (2_000_000, 16_000_000, 128_000_000)


def measure(call: Callable[[], object], device: str = "cuda") -> float:
    """Returns the median seconds that `call` takes."""
    call()
    if device != "cuda":
        start = time.perf_counter()
        call()
        return time.perf_counter() - start
    return statistics.median(_sample(call) for _ in range(SAMPLES))


def _sample(call: Callable[[], object]) -> float:
    """Queues the calls behind a kernel that waits, so that they run back to back."""
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    for cycles in DELAY_CYCLES:
        torch.cuda._sleep(cycles)
        start.record()
        for _ in range(CALLS_PER_SAMPLE):
            call()
        end.record()
        was_queued_in_time = not start.query()
        end.synchronize()
        if was_queued_in_time:
            return float(start.elapsed_time(end)) / 1e3 / CALLS_PER_SAMPLE
    raise RuntimeError("the call waits for the device, so its launch cost cannot be left out")
