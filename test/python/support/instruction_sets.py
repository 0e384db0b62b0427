"""Targets of the tests that hold the CPU's code to one instruction set."""

import contextlib
import functools
import io
import itertools
import math
import os
import re
import subprocess
import tempfile
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

import pooling

POOLING_COMPILE = Path(pooling.__file__).parents[2] / "bin" / "pooling-compile"
RUNNER = Path(__file__).with_name("runner")
C_COMPILER = ["clang-22", "-O2", f"-I{Path(__file__).parents[3] / 'include'}"]

# LLVM's name for each, and the flag in /proc/cpuinfo that it needs.
X86 = {
    "avx512": ("x86-64-v4", "avx512vl"),
    "avx2": ("x86-64-v3", "avx2"),
    "sse2": ("x86-64", "sse2"),
}
AARCH64 = "aarch64-linux-gnu"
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
    """Runs AArch64 code in one process of qemu-user, for as long as that survives."""

    def __init__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._runner = Path(self._folder.name) / "runner"
        self._numbers = itertools.count()
        self._process = None
        sources = RUNNER / "runner.c", RUNNER / "linux.c"
        # The kernels take `pow` and the like from the runner's libraries.
        flags = [f"--target={AARCH64}", "-fuse-ld=lld", "-Wl,--no-as-needed", "-lm", "-lgcc_s"]
        subprocess.run([*C_COMPILER, *sources, *flags, "-o", self._runner], check=True)

    def run(self, source, inputs):
        library = self._runner.with_name(f"{next(self._numbers)}.so")
        code = library.with_name("kernel.o")
        emit(source, f"--triple={AARCH64}", "-o", code)
        subprocess.run(["ld.lld-22", "-shared", code, "-o", library], check=True)
        self._process = self._process or subprocess.Popen(
            ["qemu-aarch64", "-cpu", "cortex-a53", "-L", f"/usr/{AARCH64}", self._runner],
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


class Bochs:
    """Runs AVX-512 code on an emulated PC, which boots for each call and has no C library."""

    CPU, MODEL = "x86-64-v4", "corei7_skylake_x"
    # As in bochs.ld.
    REQUEST_OFFSET = 0x200000
    SETTINGS = f"""
        cpu: model={MODEL}, reset_on_triple_fault=0
        megs: 64
        romimage: file=rom, address=0xffff0000
        optramimage1: file=image, address=0x100000
        port_e9_hack: enabled=1
        display_library: term
        sound: driver=dummy
        plugin_ctrl: speaker=0
        panic: action=fatal
    """

    def __init__(self):
        self._folder = tempfile.TemporaryDirectory()
        self._path = Path(self._folder.name)
        (self._path / "settings").write_text(self.SETTINGS)
        # Debian's build starts in its debugger.
        (self._path / "commands").write_text("continue\nquit\n")
        flags = ["-ffreestanding", "-fno-pic", "-fno-stack-protector", "-c"]
        self._run(
            *C_COMPILER, *flags, *(RUNNER / name for name in ("runner.c", "bochs.c", "boot.S"))
        )
        self._run(*C_COMPILER, *flags, "-DROM", RUNNER / "boot.S", "-o", "rom.o")
        self._run("llvm-objcopy-22", "--output-target=binary", "rom.o", "rom")
        self._helpers = self._run(*C_COMPILER, "-print-libgcc-file-name").stdout.strip()

    def _run(self, *command, check=True):
        environment = os.environ | {"TERM": "dumb"}
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "timeout": 300}
        return subprocess.run(command, cwd=self._path, env=environment, check=check, **options)

    def _compile(self, source):
        options = f"--cpu={self.CPU}", "--symbol=runnerModule", "-o", self._path / "kernel.o"
        emit(source, *options)
        # Bochs 2.7 faults on a gather whose indices are in one of the upper 16 registers.
        listing = self._run("llvm-objdump-22", "--disassemble", "kernel.o").stdout
        if re.search(rb"gather.*\(.*mm(1[6-9]|[23]\d).*\)", listing):
            emit(source, *options, "--features=+prefer-no-gather")

    def run(self, source, inputs):
        self._compile(source)
        objects = "boot.o", "bochs.o", "runner.o", "kernel.o", self._helpers
        flags = "--script", RUNNER / "bochs.ld", "--oformat=binary", "-o", "program"
        link = self._run("ld.lld-22", *objects, *flags, check=False)
        if re.search(rb"undefined symbol: powf?\n", link.stderr):
            pytest.skip("a bare PC has no pow")
        assert link.returncode == 0, link.stderr.decode()
        program = (self._path / "program").read_bytes().ljust(self.REQUEST_OFFSET, b"\0")
        (self._path / "image").write_bytes(program + _encode_request(inputs))
        process = self._run("bochs", "-q", "-f", "settings", "-rc", "commands", check=False)
        with contextlib.suppress(EOFError):
            if b"shutdown requested" in process.stderr.lower():
                return _decode_reply(io.BytesIO(process.stdout.partition(b"\nreply\n")[2]))
        raise AssertionError(f"the PC stopped early:\n{process.stderr.decode()[-3000:]}")


# Each is set up on its first use.
EMULATORS = {"neon": functools.cache(Qemu), "avx512-bochs": functools.cache(Bochs)}
