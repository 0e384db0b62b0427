"""Targets of the tests that hold the CPU's code to one instruction set."""

import functools
import itertools
import math
import re
import subprocess
import tempfile
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import pooling

POOLING_COMPILE = Path(pooling.__file__).parents[2] / "bin" / "pooling-compile"
RUNNER = Path(__file__).with_name("runner.c")
C_COMPILER = ["clang-22", "-O2", f"-I{Path(__file__).parents[3] / 'include'}"]

# LLVM's name for each, and the flag in /proc/cpuinfo that it needs.
X86 = {
    "avx512": ("x86-64-v4", "avx512vl"),
    "avx2": ("x86-64-v3", "avx2"),
    "sse2": ("x86-64", "sse2"),
}
AARCH64 = "aarch64-linux-gnu"
RISCV = "riscv64-linux-gnu"
# Each has features or tuning that take LLVM's back end where the baselines do not.
X86_MODELS = ["znver2", "znver4", "znver5", "alderlake", "icelake-server", "graniterapids"]
AARCH64_MODELS = ["neoverse-n1", "neoverse-v2"]
MODELS = [[f"--cpu={cpu}"] for cpu in X86_MODELS]
MODELS += [[f"--triple={AARCH64}", f"--cpu={cpu}"] for cpu in AARCH64_MODELS]
# By `PoolingElementType`.
ELEMENTS = [np.float64, np.float32, np.float16, ml_dtypes.bfloat16]
ELEMENTS += [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]


def host_has(name):
    return bool(re.search(rf"^flags.* {X86[name][1]}\b", Path("/proc/cpuinfo").read_text(), re.M))


def emit(source, *options):
    """Returns what `pooling-compile` writes. The time limit only turns a hang into a failure."""
    command = [POOLING_COMPILE, "-", *options]
    process = subprocess.run(
        command, input=source.encode(), capture_output=True, check=False, timeout=600
    )
    if process.returncode == 1:
        raise pooling.Error(process.stderr.decode())
    assert process.returncode == 0, process.stderr.decode()
    return process.stdout


def compile_for_x86(source, name, threads):
    """Without AVX-512, its code is only compiled, and its schedules run in narrower vectors."""
    cpu, _ = X86[name]
    if host_has(name):
        return pooling.compile(source, cpu=cpu, threads=threads)
    if name != "avx512":
        pytest.skip(f"this CPU lacks {name}")
    scheduled = emit(source, f"--cpu={cpu}", "--emit=scheduled").decode()
    executable = pooling.compile(scheduled, threads=threads)
    emit(scheduled, f"--cpu={cpu}", "--emit=object")
    return executable


def _encode_request(inputs):
    sizes = np.int64([size for x in inputs for size in x.shape])
    return b"".join(array.tobytes() for array in (sizes, *inputs))


def _decode_reply(stream):
    def read(shape, dtype):
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if len(data := stream.read(size)) < size:
            raise EOFError
        return np.frombuffer(data, dtype).reshape(shape)

    def number():
        return int(read((), np.int64))

    if status := number():
        raise pooling.Error(f"the call gave the status {status}")
    types = [(ELEMENTS[number()], read((number(),), np.int64)) for _ in range(number())]
    first, second = (tuple(read(shape, dtype) for dtype, shape in types) for _ in range(2))
    for one, other in zip(first, second, strict=True):
        assert one.tobytes() == other.tobytes(), "a second call gave other bits"
    return first


class Qemu:
    """Runs code for `triple` in one process of qemu-user, for as long as that survives."""

    def __init__(self, triple, cpu):
        self._triple = triple
        self._qemu = [f"qemu-{triple.split('-')[0]}", "-cpu", cpu, "-L", f"/usr/{triple}"]
        self._folder = tempfile.TemporaryDirectory()
        self._runner = Path(self._folder.name) / "runner"
        self._numbers = itertools.count()
        self._process = None
        # The kernels take `pow` and the like from the runner's libraries.
        flags = [f"--target={triple}", "-fuse-ld=lld", "-Wl,--no-as-needed", "-lm", "-lgcc_s"]
        subprocess.run([*C_COMPILER, RUNNER, *flags, "-o", self._runner], check=True)

    def run(self, source, inputs):
        library = self._runner.with_name(f"{next(self._numbers)}.so")
        code = library.with_name("kernel.o")
        emit(source, f"--triple={self._triple}", "-o", code)
        subprocess.run(["ld.lld-22", "-shared", code, "-o", library], check=True)
        self._process = self._process or subprocess.Popen(
            [*self._qemu, self._runner],
            cwd=self._folder.name,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        try:
            self._process.stdin.write(f"{library}\n".encode() + _encode_request(inputs))
            self._process.stdin.flush()
            return _decode_reply(self._process.stdout)
        except (BrokenPipeError, EOFError):
            status, self._process = self._process.wait(), None
            raise AssertionError(f"the runner ended with the status {status}") from None
        finally:
            library.unlink()


# Each is set up on its first use.
EMULATORS = {
    "neon": functools.cache(lambda: Qemu(AARCH64, "cortex-a53")),
    "rv64gc": functools.cache(lambda: Qemu(RISCV, "sifive-u54")),
}
