"""Sizes, indices and samples that no verifier can see are refused when a function is called."""

import subprocess

import numpy as np
import pytest

import pooling
from harness import BUILD, one_op


def ones(*shape):
    return np.ones(shape, np.float32)


SLIDING = one_op("max %x0 axes [0] sliding<kernel = [3]>", ["?xf32"], "?xf32")
ADAPTIVE = one_op("avg %x0 axes [0] adaptive<size = [3]>", ["?xf32"], "3xf32")
DECLARED = one_op("sum %x0 axes [0] sliding<kernel = [3]>", ["?xf32"], "4xf32")
FRACTIONAL = one_op(
    "max %x0, %x1 axes [1] fractional<size = [3], kernel = [2]>", ["?x?xf32"] * 2, "?x3xf32"
)
GRADIENT = one_op("avg_grad %x0, %x1 axes [0] adaptive<size = [3]>", ["?xf32"] * 2, "?xf32")
UNPOOL = one_op("unpool %x0, %x1 axes [0] indices<[0]>", ["?xf32", "?xi32"], "4xf32")
GATHER = one_op("unpool_grad %x0, %x1 axes [0] indices<[0]>", ["?xf32", "?xi32"], "?xf32")
WINNERS = one_op(
    "select_grad %x0, %x1, %x2 axes [0] global indices<[0]>", ["?xf32", "?xf32", "?xi32"], "?xf32"
)
VAST = one_op(f"max %x0 axes [0] adaptive<size = [{2**62}]>", ["?xf32"], "?xf32")

BAD_INPUTS = {
    "no window fits": (SLIDING, [ones(2)], "axis 0"),
    "empty axis": (ADAPTIVE, [ones(0)], "axis 0.* empty"),
    "other result size": (DECLARED, [ones(9)], "4"),
    "too few cells": (FRACTIONAL, [ones(2, 3), ones(2, 1) / 2], "windows do not fit"),
    "too few samples": (FRACTIONAL, [ones(3, 9), ones(2, 1) / 2], "samples"),
    "sample of 1": (FRACTIONAL, [ones(2, 9), ones(2, 1)], "sample"),
    "NaN sample": (FRACTIONAL, [ones(2, 9), ones(2, 1) * np.nan], "sample"),
    "short gradient": (GRADIENT, [ones(2), ones(9)], "grad"),
    "gradient of nothing": (GRADIENT, [ones(3), ones(0)], "axis 0.* empty"),
    "too few indices": (UNPOOL, [ones(2), np.int32([0])], "indices"),
    "high index": (UNPOOL, [ones(2), np.int32([0, 4])], "out of range"),
    "negative index": (UNPOOL, [ones(2), np.int32([-1, 0])], "out of range"),
    "index past its window": (WINNERS, [ones(1), ones(3), np.int32([3])], "out of range"),
    "overflow": (VAST, [ones(2)], "overflow 64 bits"),
    "index into nothing": (GATHER, [ones(0), np.int32([0])], "out of range"),
}


@pytest.mark.parametrize(("source", "inputs", "message"), BAD_INPUTS.values(), ids=BAD_INPUTS)
def test_bad_input_is_refused(source, inputs, message, target):
    executable = pooling.compile(source, target=target)
    with pytest.raises(pooling.Error, match=message):
        executable(*inputs)


@pytest.mark.parametrize(
    ("element", "dtype", "wrong"),
    [("i32", np.int32, -7), ("ui32", np.uint32, 2**32 - 1), ("i64", np.int64, 2**40)],
)
def test_a_bad_index_is_named(element, dtype, wrong, target):
    executable = pooling.compile(UNPOOL.replace("i32", element), target=target)
    with pytest.raises(pooling.Error, match=rf" {wrong}\b"):
        executable(ones(3), np.array([1, wrong, 2], dtype))


@pytest.mark.parametrize("name", ["no window fits", "high index", "index past its window"])
def test_the_tool_keeps_its_output(name, tmp_path):
    source, inputs, message = BAD_INPUTS[name]
    command = [BUILD / "bin/pooling-run", "-", "--output", "y.npy"]
    for i, array in enumerate(inputs):
        np.save(tmp_path / f"x{i}.npy", array)
        command += ["--input", f"x{i}.npy"]
    (tmp_path / "y.npy").write_text("old")
    process = subprocess.run(
        command, input=source, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert process.returncode == 1
    assert message in process.stderr
    assert (tmp_path / "y.npy").read_text() == "old"
