"""Sizes, indices and samples that no verifier can see are refused when a function is called."""

import numpy as np
import pytest

import pooling
from harness import one_op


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
    "index into nothing": (GATHER, [ones(0), np.int32([0])], "out of range"),
}


@pytest.mark.parametrize(("source", "inputs", "message"), BAD_INPUTS.values(), ids=BAD_INPUTS)
def test_bad_input_is_refused(source, inputs, message, target):
    executable = pooling.compile(source, target=target)
    with pytest.raises(pooling.Error, match=message):
        executable(*inputs)
