"""What a server does: it compiles and calls from many threads, and for a long time."""

import ctypes
import gc
import mmap
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import pooling
from harness import SANITIZED, run_python

THREADS = 12
TARGETS = ("cpu", "cuda-emulator", "reference")
# No CPU can select this instruction, and LLVM would end the process for it.
FATAL = """
llvm.mlir.global @pooling_module(0 : i64) : i64
llvm.func @f() {
  llvm.call_intrinsic "llvm.nvvm.exit"() : () -> ()
  llvm.return
}"""

measures_memory = pytest.mark.skipif(SANITIZED, reason="the sanitizer holds freed memory back")


def sums(kernel, size="?"):
    """Adds up each run of `kernel` values, and passes the sums through the workspace."""
    return f"""
    func.func @main(%x: tensor<{size}xf32>) -> (tensor<?xf32>, tensor<1xf32>) {{
      %y = pooling.sum %x axes [0] sliding<kernel = [{kernel}], stride = [{kernel}]>
          : tensor<{size}xf32> -> tensor<?xf32>
      %z = pooling.max %y axes [0] sliding<kernel = [2]> : tensor<?xf32> -> tensor<?xf32>
      %m = pooling.min %y axes [0] global : tensor<?xf32> -> tensor<1xf32>
      return %z, %m : tensor<?xf32>, tensor<1xf32>
    }}"""


def check_sums(executable, kernel, x):
    y = x[: len(x) // kernel * kernel].reshape(-1, kernel).sum(1)
    maxima, least = executable(x)
    np.testing.assert_array_equal(maxima, np.maximum(y[:-1], y[1:]))
    assert least == y.min()


def compile_and_call_at_once():
    start = threading.Barrier(THREADS, timeout=600)
    shared = []

    def work(thread):
        kernel, target = 2 + thread // len(TARGETS), TARGETS[thread % len(TARGETS)]
        x = np.random.default_rng(thread).integers(0, 99, 40 + thread).astype(np.float32)
        start.wait()
        own = pooling.compile(sums(kernel), target=target, threads=2)
        shared.append((own, kernel))
        with pytest.raises(pooling.Error, match=f"pooling.op{thread}'"):
            pooling.compile(f"pooling.op{thread}")
        with pytest.raises(pooling.Error, match="LLVM cannot compile this: Cannot select"):
            pooling.compile(FATAL)
        for _ in range(3):
            for other in shared.copy():
                check_sums(*other, x)
        if target == "cpu":
            check_sums(own, kernel, np.resize(x, 1 << 20))

    with ThreadPoolExecutor(THREADS) as threads:
        list(threads.map(work, range(THREADS)))


def test_many_threads_compile_and_call_at_once():
    """In a new process, so that they also race to set the compiler up."""
    run_python(__file__)


class HeapStatistics(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = tuple(
        (name, ctypes.c_size_t)
        for name in "arena _1 _2 _3 hblkhd _5 _6 uordblks _8 _9".split()  # noqa: SIM905
    )


def measure_memory():
    # Python's cache of attributes keeps up to 4,096 names alive.
    sys._clear_type_cache()
    gc.collect()
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = HeapStatistics
    heap = mallinfo2()
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
    return {
        "bytes of heap": heap.uordblks + heap.hblkhd,
        "bytes mapped otherwise": mapped - heap.arena - heap.hblkhd,
        "Python objects": sys.getallocatedblocks(),
        "open files": len(list(Path("/proc/self/fd").iterdir())),
    }


def find_growth(step, count, *, warm_up):
    for i in range(warm_up):
        step(i)
    before = measure_memory()
    for i in range(count):
        step(warm_up + i)
    growth = {name: value - before[name] for name, value in measure_memory().items()}
    print(f"growth over {count} steps: {growth}")
    return growth


def assert_no_growth(growth):
    """The allowances are for what the allocators keep at hand, whatever the number of steps."""
    assert growth["bytes of heap"] < 32 << 10
    assert growth["bytes mapped otherwise"] <= 0
    assert growth["Python objects"] < 30
    assert growth["open files"] <= 0


@measures_memory
def test_calls_do_not_grow_memory():
    executable = pooling.compile(sums(2))
    x = np.arange(32, dtype=np.float32)
    out = executable(x)

    def call_four_ways(_):
        executable(x)
        executable(x[::2])
        executable(x, out=out)
        try:
            executable(x[:1])
        except pooling.Error:
            return
        raise AssertionError("the call was not refused")

    assert_no_growth(find_growth(call_four_ways, 100_000 // 4, warm_up=100))


@measures_memory
def test_compiling_and_dropping_does_not_grow_memory(pytestconfig, tmp_path):
    x = np.float32([1, 4, 3, 2])

    def cycle(i):
        source = f"""func.func @f{i}(%x: tensor<4xf32>) -> tensor<1xf32> {{
          %y = pooling.avg %x axes [0] global divisor<constant, value = {i + 1}>
              : tensor<4xf32> -> tensor<1xf32>
          return %y : tensor<1xf32>
        }}"""
        # The second compilation is a hit in the cache.
        for target in ("cpu", "cpu", TARGETS[1] if i % 10 == 0 else TARGETS[2]):
            result = pooling.compile(source, target=target, cache=tmp_path)(x)
            assert result == pytest.approx(10 / (i + 1))

    assert_no_growth(find_growth(cycle, pytestconfig.option.cycles, warm_up=20))


@measures_memory
def test_a_leak_is_noticed():
    kept = []
    growth = find_growth(lambda _: kept.append(pooling.compile(sums(2, 8))), 3, warm_up=1)
    assert growth["bytes of heap"] > 0
    assert growth["bytes mapped otherwise"] > 0


if __name__ == "__main__":
    compile_and_call_at_once()
