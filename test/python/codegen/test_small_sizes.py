"""Variants for small dynamic sizes, and taps from tables without gathers."""

import ml_dtypes
import numpy as np
import pytest

import pooling
from harness import as_tuple, assert_close, make_data, one_op, run_guarded, run_tool, sum_tolerance
from random_pools import tensor_type

PADDED = "sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]>"
STRIDED = "sliding<kernel = [3, 2], stride = [2, 2], low = [1, 0], high = [1, 1]>"
MATRIX = "tensor<?x?xf32>"
PLANES = [(2, 67, 2, 2), (1, 70, 4, 4), (2, 3, 7, 7), (1, 3, 5, 9), (2, 2, 9, 31), (1, 2, 40, 34)]
PLANES += [(1, 5, 3, 16)]
PIXELS = [(2, h, w, c) for h, w in [(2, 3), (5, 53)] for c in range(1, 6)]
ROWS = [(3, 7, w) for w in (9, 37, 55, 71, 74, 75, 120, 147, 148, 149, 400)]
# The op, the types of its operand and indices, and shapes on both sides of each bound.
DYNAMIC = {
    "planes": (f"max %x0 axes [2, 3] {STRIDED}", "f4", PLANES),
    "counted planes": (f"avg %x0 axes [2, 3] {PADDED}", "f2", PLANES),
    "planes of bytes": (f"min %x0 axes [2, 3] {STRIDED} indices<[2, 3]>", "u1 i4", PLANES),
    "pixels": (f"avg %x0 axes [1, 2] {PADDED}", "f4", PIXELS),
    "strided pixels": (f"max %x0 axes [1, 2] {STRIDED}", "u1", PIXELS),
    "adaptive": ("max %x0 axes [1, 2] adaptive<size = [3, 37]>", "f4", ROWS),
    "adaptive sums": ("avg %x0 axes [1, 2] adaptive<size = [4, 37]>", "f8", ROWS),
    "adaptive bytes": ("min %x0 axes [1, 2] adaptive<size = [7, 37]>", "i1", ROWS),
    "adaptive indices": ("max %x0 axes [2] adaptive<size = [37]> indices<[2]>", "f2 i8", ROWS),
}


def write(op, operands, index=None):
    """`operands` are pairs of a shape and a type."""
    shape, dtype = operands[0]
    results = [([None] * len(shape), t) for t in (dtype, index) if t]
    types = [tensor_type(s, np.dtype(t))[len("tensor<") : -1] for s, t in operands + results]
    return one_op(op, types[: len(operands)], *types[len(operands) :])


def compare(source, executable, inputs):
    reference = pooling.compile(source, target="reference")
    expected = as_tuple(reference(*inputs))
    tolerance = None
    if "pooling.avg" in source:
        magnitude = reference(np.abs(inputs[0]), *inputs[1:]).astype(np.float64)
        tolerance = sum_tolerance(expected[0].astype(np.float64), magnitude, 32, inputs[0].dtype)
    for result, right in zip(run_guarded(executable, inputs), expected, strict=True):
        assert_close(f"the result for {inputs[0].shape}", result, right, tolerance)


@pytest.mark.parametrize(("op", "types", "shapes"), DYNAMIC.values(), ids=DYNAMIC)
def test_each_variant_is_like_the_interpreter(op, types, shapes):
    dtype, *index = map(np.dtype, types.split())
    source = write(op, [([None] * len(shapes[0]), dtype)], *index)
    scheduled = run_tool("pooling-compile", source, "--emit=scheduled")
    assert "@main.variant" in scheduled
    executable = pooling.compile(scheduled)
    assert executable.functions == ("main",)
    rng = np.random.default_rng(0)
    for shape in shapes:
        compare(source, executable, [make_data(rng, "ties" if index else "nan", shape, dtype)])


def test_a_refusal_is_that_of_the_function_itself():
    source = write("max %x0 axes [1] sliding<kernel = [3]>", [([None] * 3, np.float32)])
    with pytest.raises(pooling.Error, match="the window is larger than the padded axis 1"):
        pooling.compile(source)(np.zeros((1, 2, 3), np.float32))
    assert "variant" not in run_tool("pooling-compile", source, "--emit=header").lower()


@pytest.mark.parametrize(
    "then",
    [
        f"pooling.max %y axes [1] sliding<kernel = [5]> : {MATRIX} -> {MATRIX}",
        f"tensor.extract_slice %y[0, 2] [%one, %one] [1, 3] : {MATRIX} to {MATRIX}",
    ],
)
def test_later_ops_may_need_more_channels_than_a_variant_has(then):
    source = f"""func.func @main(%x: {MATRIX}) -> {MATRIX} {{
      %one = arith.constant 1 : index
      %y = pooling.max %x axes [0] sliding<kernel = [2]> : {MATRIX} -> {MATRIX}
      %z = {then}
      return %z : {MATRIX}
    }}"""
    executable = pooling.compile(source)
    compare(source, executable, [np.arange(24, dtype=np.float32).reshape(3, 8)])
    with pytest.raises(pooling.Error):
        executable(np.zeros((3, 1), np.float32))


@pytest.mark.parametrize("axes", [[1, 2], [0, 1]], ids=["first", "last"])
@pytest.mark.parametrize(
    ("window", "types", "is_static"),
    [
        ("kernel = [2, 2]", "f4", True),
        ("kernel = [2, 3]", "f4 i8", False),
        ("placement = disjoint", "bf16", True),
        ("kernel = [3, 2]", "u1", False),
    ],
)
def test_fractional_windows(window, types, is_static, axes):
    dtype, *index = (ml_dtypes.bfloat16 if t == "bf16" else np.dtype(t) for t in types.split())
    op = f"max %x0, %x1 axes {axes} fractional<size = [5, 35], {window}>"
    op += f" indices<{axes}>" if index else ""
    planes = [(9, 50)] if is_static else [(7, 37), (9, 50), (8, 71), (9, 140), (7, 400)]
    shapes = [(37, *plane) if axes[0] else (*plane, 37) for plane in planes]
    declared = shapes[0] if is_static else [None] * 3
    source = write(op, [(declared, dtype), ((37, 2), np.float32)], *index)
    executable = pooling.compile(source)
    rng = np.random.default_rng(0)
    for shape in shapes:
        x = make_data(rng, "ties" if index else "nan", shape, dtype)
        compare(source, executable, [x, rng.random((37, 2), np.float32)])
