"""Oclgrind interprets a phone's kernels, and checks each access, barrier and call of the API."""

import pickle
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest

from batches import merge
from harness import SANITIZED, assert_close, one_op, run, run_tool

pytestmark = pytest.mark.skipif(
    not shutil.which("oclgrind") or SANITIZED, reason="needs Oclgrind, preloaded first"
)

# It gets a module and the inputs of each function, and answers with their results.
RUNNER = """
import pickle, sys, pooling
source, inputs = pickle.load(sys.stdin.buffer)
assert pooling.opencl_devices()[0].platform == "Oclgrind"
module = pooling.compile(source, target="opencl")
pickle.dump([module[f"main_{i}"](*arrays) for i, arrays in enumerate(inputs)], sys.stdout.buffer)
"""
TYPES = {"f32": np.float32, "f16": np.float16, "ui8": np.uint8, "i32": np.int32}
STEM = "sliding<kernel = [3, 3], stride = [2, 2], padding = same_end>"


def same(kernel):
    return f"sliding<kernel = [{kernel}, {kernel}], padding = same_end>"


# Whole bodies, on tensors of the type `!t`.
CHAIN = f"""
    %eroded = pooling.min %x axes [1, 2] {same(3)} : !t -> !t
    %opened = pooling.max %eroded axes [1, 2] {same(3)} : !t -> !t
    %y = arith.subf %x, %opened : !t"""
SIBLINGS = f"""
    %least = pooling.min %x axes [1, 2] {same(3)} : !t -> !t
    %most = pooling.max %x axes [1, 2] {same(5)} : !t -> !t
    %y = arith.subf %most, %least : !t"""

# The op, its operands and results, and what the scheduled module must hold.
KINDS = {
    "channels": (f"max %x0 axes [1, 2] {STEM}", "1x7x7x16xf16", "1x4x4x16xf16", "lanes = 8"),
    "bytes": (f"avg %x0 axes [1, 2] {STEM}", "1x7x7x16xui8", "1x4x4x16xui8", "lanes = 16"),
    "rows": (f"avg %x0 axes [1, 2] {STEM}", "2x9x16xf32", "2x5x8xf32", "lanes = 2, unroll = 2"),
    "dynamic": (f"max %x0 axes [1, 2] {STEM}", "?x?x?xf32", "?x?x?xf32", "unroll = 2"),
    "tables": ("avg %x0 axes [1, 2] adaptive<size = [3, 4]>", "2x7x9xf32", "2x3x4xf32", "cuda"),
    "indices": (
        f"max %x0 axes [1, 2] {STEM} indices<[1, 2]>",
        "1x7x7x4xf32",
        "1x4x4x4xf32 1x4x4x4xi32",
        "lanes = 4",
    ),
    "gradient": (
        f"avg_grad %x0, %x1 axes [1, 2] {STEM}",
        "1x4x4x4xf32 1x7x7x4xf32",
        "1x7x7x4xf32",
        "lanes = 4",
    ),
    "unpool": (
        "unpool %x0, %x1 axes [1] indices<[1]>",
        "2x9xf32 2x9xi32",
        "2x18xf32",
        "atomic_rmw",
    ),
    "border": (
        "avg %x0 axes [1, 2] sliding<kernel = [3, 3], padding = same_end, border = reflect>",
        "1x5x6x4xf32",
        "1x5x6x4xf32",
        "lanes = 4",
    ),
    "huge window": ("max %x0 axes [1, 2] global", "1x512x512xf32", "1x1x1xf32", "(?s)cuda.*cuda"),
    "chain": (CHAIN, "2x70x130xf32", "2x70x130xf32", r"group<0"),
    "siblings": (SIBLINGS, "1x12x12x8xf32", "1x12x12x8xf32", r"group<0"),
    "team": ("avg %x0 axes [1] global", "3x49xf32", "3x1xf32", "split = 8>"),
    "team in rounds": ("max %x0 axes [1] global", "2x2048xf32", "2x1xf32", "taps.*split = 128>"),
    "spread team": ("sum %x0 axes [1] global", "1x90x12xf32", "1x1x12xf32", "split_stride"),
    "planes": (f"avg %x0 axes [1, 2] {same(3)}", "8x5x7xf32", "8x5x7xf32", "planes = true>"),
    "sweeps": (f"max %x0 axes [1, 2] {same(7)}", "1x9x11x8xf32", "1x9x11x8xf32", r"\], two_passes"),
    "sweeps of planes": (
        f"sum %x0 axes [1, 2] {same(7)}",
        "4x9x11xf32",
        "4x9x11xf32",
        "copy_planes = true, two_passes",
    ),
}


def write(kind):
    op, operands, results, _ = KINDS[kind]
    if "!t" in op:
        source = f"func.func @main(%x: !t) -> !t {{ {op}\n return %y : !t }}"
        return source.replace("!t", f"tensor<{operands}>")
    return one_op(op, operands.split(), *results.split())


def make_inputs(kind):
    """Small whole numbers, whose sums are exact in any order."""
    rng = np.random.default_rng(0)
    types = (operand.replace("?", "7").split("x") for operand in KINDS[kind][1].split())
    # A gradient divides each term by 4, 6 or 9.
    scale = 36 if kind == "gradient" else 1
    return [scale * rng.integers(0, 18, [*map(int, shape)]).astype(TYPES[t]) for *shape, t in types]


def lower(source, stage):
    return run_tool("pooling-compile", source, "--target=opencl", "--chips=mali", f"--emit={stage}")


def grind(source, inputs, log):
    """Returns the results of each function, and what Oclgrind reported."""
    command = ["oclgrind", "--data-races", "--check-api", "--log", log, sys.executable]
    process = subprocess.run(
        [*command, "-c", RUNNER],
        input=pickle.dumps((source, inputs)),
        capture_output=True,
        check=False,
    )
    assert process.returncode == 0, process.stderr.decode()
    return pickle.loads(process.stdout), log.read_text() + process.stderr.decode()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_chosen(kind):
    assert re.search(KINDS[kind][-1], lower(write(kind), "scheduled"))


def test_no_kind_has_a_report(tmp_path):
    """Oclgrind does not promise exact division, so this also runs the step that corrects it."""
    source = lower(merge(map(write, KINDS)), "outlined")
    results, report = grind(source, list(map(make_inputs, KINDS)), tmp_path / "log")
    assert report == ""
    for kind, outputs in zip(KINDS, results, strict=True):
        expected = run(write(kind), make_inputs(kind), "reference")
        for pair in zip(
            outputs if isinstance(outputs, tuple) else [outputs], expected, strict=True
        ):
            assert_close(kind, *pair)


@pytest.mark.parametrize("kind", ["team", "sweeps"])
def test_a_removed_barrier_is_reported(kind, tmp_path):
    source, count = re.subn(r"gpu\.barrier", "", lower(merge([write(kind)]), "outlined"), count=1)
    assert count == 1
    _, report = grind(source, [make_inputs(kind)], tmp_path / "log")
    assert re.search("data race at local memory", report)
