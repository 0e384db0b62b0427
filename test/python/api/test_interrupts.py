"""Ctrl-C ends a compilation."""

import ctypes
import signal
import subprocess
import time

import numpy as np
import pytest

import pooling
from harness import BUILD, one_op

POOL = one_op("max %x0 axes [1, 2] sliding<kernel = [5, 5]>", ["?x?x?x?xf32"], "?x?x?x?xf32")
# Compiling this to the end would pass the tests' time limit.
ENDLESS = "".join(POOL.replace("@main", f"@pool{number}") for number in range(4000))


def test_python_raises_and_goes_on():
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    started = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)
    try:
        with pytest.raises(KeyboardInterrupt):
            pooling.compile(ENDLESS)
    finally:
        signal.signal(signal.SIGVTALRM, previous)
    assert time.process_time() - started < 30, "the signal waited for the compiler"
    halve = one_op("max %x0 axes [0] sliding<kernel = [2], stride = [2]>", ["4xf32"], "2xf32")
    assert pooling.compile(halve)(np.float32([1, 4, 3, 2])).tolist() == [4, 3]


@pytest.mark.parametrize("target", ["cpu", "cuda-emulator"])
def test_the_c_api_stops_wherever_it_is_told_to(target):
    library = ctypes.CDLL(BUILD / "lib/libPooling.so")
    library.poolingLastError.restype = ctypes.c_char_p
    source = one_op("max %x0 axes [0] sliding<kernel = [2]>", ["4xf32"], "3xf32").encode()
    options = (ctypes.c_char_p * 2)(f"target={target}".encode(), None)

    def compile_until(last):
        """Returns the status, and how often the hook was asked."""
        calls, executable = [], ctypes.c_void_p()
        hook = ctypes.CFUNCTYPE(ctypes.c_int32)(lambda: calls.append(0) or len(calls) == last)
        status = library.poolingCompileInterruptibly(
            source,
            ctypes.c_size_t(len(source)),
            options,
            hook,
            None,
            None,
            ctypes.byref(executable),
        )
        assert bool(executable) == (status == 0)
        library.poolingDestroy(executable)
        return status, len(calls)

    status, count = compile_until(None)
    assert status == 0
    # The early calls come from MLIR's passes, and the late ones from LLVM's.
    for last in [*range(1, count, count // 8), count]:
        assert compile_until(last) == (3, last)
        assert library.poolingLastError() == b"the compilation was interrupted"
    assert compile_until(None) == (0, count)


def test_a_tool_ends_and_leaves_no_file(tmp_path):
    command = [BUILD / "bin/pooling-compile", "-", "-o", tmp_path / "pools.o"]
    # A shell ignores the signal in its background jobs, and the tool would inherit that.
    with subprocess.Popen(["env", "--default-signal=INT", *command], stdin=subprocess.PIPE) as tool:
        # This is more than a pipe holds, so the tool is running afterwards.
        tool.stdin.write(ENDLESS.encode())
        tool.stdin.close()
        tool.send_signal(signal.SIGINT)
        assert tool.wait() == -signal.SIGINT
    assert list(tmp_path.iterdir()) == []
