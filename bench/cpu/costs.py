"""What a pool costs besides its time on one row: scaling, compiling and calling."""

import ctypes
import functools
import math
import statistics
import time
import timeit
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

import pooling
from workloads import Workload

from . import BUILD, contestants, isa, sources, tools
from .results import Compilation, Scaling
from .timing import measure

# How many times the smaller batch fills the last cache.
CACHE_MULTIPLE = 3
# Virtual machines report the cache of a whole socket, which could ask for too much memory.
MOST_SMALL_BATCH_BYTES = 256 << 20
CALLS_IN_A_TURN = 2000


def _last_cache_bytes() -> int:
    sizes = Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
    return max((int(size.read_text().strip("K\n")) << 10 for size in sizes), default=32 << 20)


def _workspace_bytes(row: Workload) -> int:
    """Asks the C API, as Python allocates the workspace unseen."""
    library = ctypes.CDLL(str(BUILD / "lib" / "libPooling.so"))
    source, executable, workspace = row.mlir().encode(), ctypes.c_void_p(), ctypes.c_int64()
    sizes = ctypes.c_int64 * len(row.shape)
    failed = library.poolingCompile(
        source, ctypes.c_size_t(len(source)), None, ctypes.byref(executable)
    ) or library.poolingGetSizes(
        executable, 0, sizes(*row.stored(row.shape)), sizes(), ctypes.byref(workspace)
    )
    library.poolingDestroy(executable)
    if failed:
        raise RuntimeError(f"cannot size the workspace of {row.label}")
    return workspace.value


def scale_batch(row: Workload, thread_counts: Sequence[int]) -> Iterator[Scaling]:
    """Both batches repeat the row's own, so PyTorch's result for that checks them."""
    least_bytes = min(CACHE_MULTIPLE * _last_cache_bytes(), MOST_SMALL_BATCH_BYTES)
    copies = math.ceil(least_bytes / row.compulsory_bytes)
    small, large = (row.with_batch(row.shape[0] * copies * factor) for factor in (1, 10))
    (x,) = row.make_inputs()
    (expected,) = row.expected_outputs((x,))
    repeated = x.repeat(copies * 10, *[1] * (x.ndim - 1))
    workspace_bytes = _workspace_bytes(small), _workspace_bytes(large)
    for threads in thread_counts:
        torch.set_num_threads(threads)
        entries = {
            name: contestants.ours(Workload.mlir, scaled, (repeated[: scaled.shape[0]],), threads)
            for name, scaled in (("small", small), ("large", large))
        }
        for entry in entries.values():
            (y,) = entry.results()
            row.compare((y[: len(expected)], y[-len(expected) :]), (expected, expected))
        seconds = measure({name: entry.call for name, entry in entries.items()})
        pair = seconds["small"], seconds["large"]
        yield Scaling(row.label, threads, small.shape[0], pair, workspace_bytes)


def time_compilation(row: Workload) -> Compilation:
    source = row.mlir()
    start = time.perf_counter()
    pooling.compile(source, features=isa.features(), cache=False)
    seconds = time.perf_counter() - start
    # The first figure of the second line adds up code and constants.
    sizes = tools.llvm("llvm-size", "-", stdin=tools.emit(source, "object"))
    return Compilation(row.label, seconds, int(sizes.splitlines()[1].split()[0]))


def time_calls() -> dict[str, float]:
    """Times whole calls of a pool with one window."""
    row = Workload("call", "max", (1, 1, 2, 2), "f32", kernel=(2, 2), stride=(2, 2), pad=(0, 0))
    (x,), (y,) = row.make_inputs(), row.make_outputs()
    seconds = {}
    for sizes, source in (("static", row.mlir()), ("dynamic", sources.dynamic(row))):
        executable = pooling.compile(source)
        for library, argument, out in (("NumPy", x.numpy(), y.numpy()), ("PyTorch", x, y)):
            for result, given in (("new result", None), ("`out`", out)):
                call = functools.partial(executable, argument, out=given)
                turns = timeit.repeat(call, number=CALLS_IN_A_TURN, repeat=9)
                name = f"{library}, {result}, {sizes} sizes"
                seconds[name] = statistics.median(turns) / CALLS_IN_A_TURN
    return seconds
