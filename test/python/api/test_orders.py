"""Executables on arrays that are dense, but not row-major."""

import itertools

import numpy as np
import pytest
import torch
from torch.nn import functional

import pooling
from harness import guarded, make_data, one_op, run_tool
from random_pools import tensor_type

STEM = "sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>"
ANY = "?x?x?x?"
MAXIMA = one_op(f"max %x0 axes [2, 3] {STEM}", ["2x20x31x33xf32"], "2x20x16x17xf32")
ARGMAX = one_op(
    f"max %x0 axes [1, 2] {STEM} indices<[1, 2]>", ["9x31x33xf32"], "9x16x17xf32", "9x16x17xi64"
)


def channels_last(x):
    return x.to(memory_format=torch.channels_last)


def in_order(x, order):
    """The values of `x` against a guard page, with `order[0]` outermost in memory."""
    return guarded(x.transpose(order).copy(), at_end=True).transpose(np.argsort(order))


def test_channels_last_is_read_in_place_and_results_are_row_major():
    x = channels_last(torch.randn(2, 20, 31, 33))
    executable = pooling.compile(MAXIMA)
    y = executable(x)
    assert y.is_contiguous()
    assert torch.equal(y, functional.max_pool2d(x, 3, 2, 1))
    # The overlap would go unseen in a copy.
    inside = x.permute(0, 2, 3, 1).view(-1)[: y.numel()].view(y.shape)
    with pytest.raises(pooling.Error, match="output 0 overlaps input 0"):
        executable(x, out=inside)

    out = channels_last(torch.zeros_like(y))
    assert executable(x, out=out) is out
    assert torch.equal(out, y)
    with pytest.raises(pooling.Error, match="2x20x16x17xf32>, but is a tensor<2x20x17x16x"):
        executable(x, out=channels_last(torch.zeros(2, 20, 17, 16)))
    with pytest.raises(pooling.Error, match="output 0 must be dense, row-major"):
        executable(x.contiguous(), out=out)


def test_ties_go_to_the_same_taps_in_every_order():
    x = make_data(np.random.default_rng(0), "ties", (9, 31, 33), np.float32)
    executable = pooling.compile(ARGMAX)
    expected = pooling.compile(ARGMAX, target="reference")(x)
    for order in itertools.permutations(range(3)):
        np.testing.assert_equal(executable(in_order(x, order)), expected)


def test_dynamic_sizes_and_their_errors():
    window = "sliding<kernel = [1, 3]>"
    source = one_op(f"min %x0 axes [2, 3] {window}", [f"{ANY}xi32"], f"{ANY}xi32")
    executable, reference = (pooling.compile(source, target=t) for t in ("cpu", "reference"))
    rng = np.random.default_rng(0)
    for shape in [(1, 40, 1, 300), (3, 3, 40, 41), (2, 17, 21, 19)]:
        x = make_data(rng, "random", shape, np.int32)
        np.testing.assert_equal(executable(in_order(x, (0, 2, 3, 1))), reference(x))
    with pytest.raises(pooling.Error, match="larger than the padded axis 3"):
        executable(in_order(np.zeros((9, 40, 40, 2), np.int32), (0, 2, 3, 1)))


def test_only_the_called_function_matters():
    source = MAXIMA.replace("@main", "@first") + ARGMAX.replace("@main", "@second")
    x = np.random.default_rng(0).standard_normal((9, 31, 33), np.float32)
    second = pooling.compile(source)["second"]
    np.testing.assert_equal(second(in_order(x, (1, 2, 0))), second(x))


@pytest.mark.parametrize("stage", ["linalg", "scheduled", "kernel"])
def test_a_lowered_source_takes_any_order(stage):
    x = channels_last(torch.randn(2, 20, 31, 33))
    executable = pooling.compile(run_tool("pooling-compile", MAXIMA, f"--emit={stage}"))
    assert torch.equal(executable(x), functional.max_pool2d(x, 3, 2, 1))


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ("1:", "there is no function '1' in a module of 1"),
        ("0:0,1,2", "the order '0,1,2' does not list each dimension"),
        ("0:0,1,2,2", "does not list each dimension"),
        ("0::0,1,2,4", "does not list each dimension"),
        ("0:0,1,2,x", "does not list each dimension"),
        ("0:::0", "has more orders than @main has tensors"),
    ],
)
def test_bad_orders_are_refused(orders, message):
    with pytest.raises(pooling.Error, match=message):
        pooling._native.Executable(MAXIMA.encode(), [f"orders={orders}"], 0, None)


@pytest.mark.parametrize("dtype", [np.uint8, np.float16, np.float32, np.int64])
def test_transposes_of_any_size(dtype):
    any_size = tensor_type([None] * 3, np.dtype(dtype))
    source = f"func.func @main(%x: {any_size}) -> {any_size} {{ return %x : {any_size} }}"
    executable = pooling.compile(source, threads=2)
    rng = np.random.default_rng(0)
    for shape in [(2, 131, 127), (1, 16, 2049), (3, 700, 17), (2, 3, 6000), (130, 16, 16)]:
        x = make_data(rng, "random", shape, dtype)
        for order in [(0, 2, 1), (2, 1, 0)]:
            out = guarded(np.zeros_like(x), at_end=True)
            assert executable(in_order(x, order), out=out).tobytes() == x.tobytes()
