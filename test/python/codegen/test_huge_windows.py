"""Threads share a few huge windows, and give the same bits as one thread."""

import re

import numpy as np
import pytest

import pooling
from harness import Case, assert_close, one_op, run, run_tool


def test_a_global_mean_on_any_number_of_threads():
    source = one_op("avg %x0 axes [2, 3] global", ["1x3x3000x3000xf32"], "1x3x1x1xf32")
    tasks = re.search(
        r"affine.parallel .* to \((.*)\)", run_tool("pooling-compile", source, "--emit=tiled")
    )
    assert np.prod([int(count) for count in tasks[1].split(",")]) >= 64
    x = np.random.default_rng(0).random((1, 3, 3000, 3000), np.float32)
    # The worst case of a running sum: a 1, and then terms that it rounds away.
    x[0, 2] = 0.99 * 2.0**-24
    x[0, 2, 0, 0] = 1
    means = [pooling.compile(source, threads=threads)(x) for threads in (1, 2, 5)]
    assert len({mean.tobytes() for mean in means}) == 1
    expected = x.mean((2, 3), np.float64, keepdims=True)
    assert_close("mean", means[0], expected, 2e-6 * expected)


@pytest.mark.parametrize(
    ("op", "operand", "results"),
    [
        ("min %x0 axes [0, 1] global indices<[0, 1]>", "601x499xf32", ["1x1xf32", "1x1xi64"]),
        ("avg %x0 axes [0, 1] global", "97x50x64xui8", ["1x1x64xui8"]),
        (
            "max %x0 axes [0] sliding<kernel = [32000], stride = [16000], low = [9000]> abs",
            "40000x16xf32",
            ["2x16xf32"],
        ),
    ],
)
def test_like_the_interpreter(op, operand, results, compiled_targets):
    source = one_op(op, [operand], *results)
    assert "pooling.half" in run_tool("pooling-compile", source, "--emit=linalg")
    *shape, element = operand.split("x")
    x = np.random.default_rng(0).integers(0, 256, [int(size) for size in shape])
    inputs = [x.astype({"f32": np.float32, "ui8": np.uint8}[element])]
    Case(source, inputs, list(run(source, inputs, "reference"))).check(compiled_targets, threads=2)
