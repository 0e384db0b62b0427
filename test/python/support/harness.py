"""Runs compiled code between guard pages and compares it with an oracle."""

import ctypes
import math
import mmap
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np

import pooling
from instruction_sets import EMULATORS, X86, compile_for_x86

ROOT = Path(__file__).parents[3]
BUILD = Path(pooling.__file__).parents[2]
SANITIZED = hasattr(ctypes.CDLL(None), "__asan_init")
FLOATS = [np.float32, np.float64, np.float16, ml_dtypes.bfloat16]

_mprotect = ctypes.CDLL(None, use_errno=True).mprotect
_mprotect.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int]
_PROT_NONE = 0


def guarded(array, *, at_end, writable=True):
    """A copy of `array` that ends, or starts, where any access faults."""
    page = mmap.PAGESIZE
    size = -(-array.nbytes // page) * page
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    start = page + (size - array.nbytes if at_end else 0)
    copy = memory[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    protections = [(0, page, _PROT_NONE), (page + size, page, _PROT_NONE)]
    if not writable:
        protections.append((page, size, mmap.PROT_READ))
    for offset, length, protection in protections:
        if _mprotect(memory.ctypes.data + offset, length, protection) != 0:
            raise OSError(ctypes.get_errno(), "mprotect failed")
    return copy


def as_tuple(results):
    return tuple(results) if isinstance(results, tuple | list) else (results,)


def run_guarded(function, inputs):
    """Calls `function` with its buffers against guard pages, at one end and then the other.

    The outputs start out with different bytes each time, so that equal results also show
    that every element is written, and that alignment changes no bit.
    """
    results = as_tuple(function(*inputs))
    for at_end, fill in ((True, 0xA5), (False, 0x3C)):
        stale = [np.full(r.nbytes, fill, np.uint8).view(r.dtype).reshape(r.shape) for r in results]
        outputs = tuple(guarded(array, at_end=at_end) for array in stale)
        function(*(guarded(x, at_end=at_end, writable=False) for x in inputs), out=outputs)
        for output, result in zip(outputs, results, strict=True):
            assert output.tobytes() == result.tobytes(), "a second call gave other bits"
    return results


def run(source, inputs, target, threads=None):
    """Compiles and runs `source`. The emulators and the interpreter check bounds themselves."""
    if target in EMULATORS:
        return EMULATORS[target]().run(source, inputs)
    if target in X86:
        return run_guarded(compile_for_x86(source, target, threads), inputs)
    executable = pooling.compile(source, target=target, threads=threads)
    return run_guarded(executable, inputs) if target == "cpu" else as_tuple(executable(*inputs))


def run_tool(tool, source, *options):
    """Returns what one of the built tools prints for `source`."""
    command = [BUILD / "bin" / tool, "-", *options]
    result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    assert result.returncode == 0, f"{result.stderr}\nin:\n{source}"
    return result.stdout


def run_python(*arguments, status=0, **variables):
    """Runs a new Python that imports what this one does, and checks how it exits."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | variables
    command = [sys.executable, *arguments]
    process = subprocess.run(
        command, env=environment, capture_output=True, text=True, check=False, timeout=1800
    )
    assert process.returncode == status, process.stdout + process.stderr
    return process


def one_op(op, operands, *results):
    """A function of one pooling op. Types are given as `2x?xf32`."""
    parameters = ", ".join(f"%x{i}: tensor<{t}>" for i, t in enumerate(operands))
    inputs, outputs = (", ".join(f"tensor<{t}>" for t in types) for types in (operands, results))
    return f"""func.func @main({parameters}) -> ({outputs}) {{
      %y:{len(results)} = pooling.{op} : {inputs} -> {outputs}
      return {", ".join(f"%y#{i}" for i in range(len(results)))} : {outputs}
    }}"""


def count_kernels_and_temporaries(source):
    text = run_tool("pooling-compile", source, "--target=cuda", "--emit=kernel")
    return len(re.findall(r"gpu\.launch|scf\.parallel", text)), text.count("memref.view")


def make_data(rng, fill, shape, dtype):
    """Test data. `fill` is random, positive, negative, ties, nan or infinite."""
    if np.issubdtype(dtype, np.integer):
        limits = np.iinfo(dtype)
        ranges = {"ties": (0, 1), "negative": (limits.min, limits.min + 3)}
        low, high = ranges.get(fill, (limits.min, limits.max))
        return rng.integers(low, high, shape, dtype, endpoint=True)
    if fill in ("positive", "negative"):
        data = rng.uniform(0.5, 1.5, shape) * (1 if fill == "positive" else -1)
    elif fill == "ties":
        data = rng.integers(0, 2, shape)
    else:
        data = rng.standard_normal(shape)
    if fill == "nan":
        data[rng.random(shape) < rng.choice([0.01, 0.25])] = np.nan
    if fill == "infinite":
        data[rng.random(shape) < rng.choice([0.01, 0.9])] = -np.inf
    return data.astype(dtype)


def sum_tolerance(expected, magnitude, terms, dtype, accumulator=None):
    """How far a reordered sum of `terms` values may be from `expected`.

    `magnitude` is the result for the absolute values. Rounding errors in the accumulator
    grow as the root of their number, and one rounding to `dtype` follows.
    """
    accumulator = accumulator or (np.float64 if dtype == np.float64 else np.float32)
    result = ml_dtypes.finfo(dtype)
    drift = (4 + 2 * math.sqrt(terms)) * float(ml_dtypes.finfo(accumulator).eps)
    bound = drift * np.abs(magnitude) + float(result.eps) * np.abs(expected)
    return np.where(np.isfinite(bound), bound, 0) + float(result.smallest_subnormal)


def assert_close(name, result, expected, tolerance=None):
    """Any NaN equals any other, and the two zeros are equal."""
    with np.errstate(invalid="ignore"):
        got, want = result.astype(np.float64), expected.astype(np.float64)
        is_right = (got == want) | (np.isnan(got) & np.isnan(want))
        if tolerance is not None:
            is_right |= np.abs(got - want) <= tolerance
    if not is_right.all():
        first = tuple(map(int, np.argwhere(~is_right)[0]))
        raise AssertionError(
            f"{name} has {(~is_right).sum()} of {is_right.size} wrong;"
            f" at {first} it is {got[first]}, not {want[first]}"
        )


@dataclass
class Case:
    """A function, its inputs and the right results.

    Results match exactly, unless `tolerance` bounds the error of each element of the first.
    That one may be expected in a wider type than its own, which is that of the first input.
    """

    source: str
    inputs: list
    expected: list
    tolerance: np.ndarray | None = None

    def check(self, targets, threads=None):
        for target in targets:
            try:
                self.compare(run(self.source, self.inputs, target, threads))
            except (AssertionError, pooling.Error) as error:
                shapes = [x.shape for x in self.inputs]
                error.add_note(f"on target {target}, with inputs {shapes}, of:\n{self.source}")
                raise

    def compare(self, results):
        assert [r.shape for r in results] == [e.shape for e in self.expected]
        for i, (result, expected) in enumerate(zip(results, self.expected, strict=True)):
            is_exact = i > 0 or self.tolerance is None
            assert result.dtype == (expected if is_exact else self.inputs[0]).dtype
            assert_close(f"result {i}", result, expected, None if is_exact else self.tolerance)
