"""Indices of windows that share work: the first of equal values wins, and the last NaN."""

import ml_dtypes
import numpy as np
import pytest

import pooling
from harness import make_data, one_op, run_tool
from random_pools import tensor_type

SQUARE = "sliding<kernel = [7, 7], low = [3, 3], high = [3, 3]>"
SMALL = "sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]>"
EMPTY = "sliding<kernel = [6, 6], dilation = [2, 1], low = [0, 7], high = [12, 0]>"
# The shape, the op, the types of values and indices, and the type of keys if it takes them.
CASES = {
    "square": ((2, 23, 37), f"max %x0 axes [1, 2] {SQUARE} indices<[2, 1]>", "f4 i8", "i64"),
    "dynamic": (
        (None, None, 8),
        f"min %x0 axes [0, 1] {SQUARE} nan<ignore> indices<window>",
        "f4 i1",
        "i64",
    ),
    "empty": ((21, 20), f"max %x0 axes [0, 1] {EMPTY} abs indices<window>", "f2 u1", "i32"),
    "long": ((1500,), "min %x0 axes [0] sliding<kernel = [300]> indices<[0]>", "bf16 i4", "i32"),
    "global": ((3, 9, 13), "min %x0 axes [1, 2] global indices<[0, 1, 2]>", "i1 i4", "i32"),
    "adaptive": (
        (2, 31, 50),
        "max %x0 axes [1, 2] adaptive<size = [2, 3]> indices<[1, 2]>",
        "u4 i8",
        "i64",
    ),
    "rows": ((2, 19, 13), f"max %x0 axes [1, 2] {SMALL} indices<window>", "f4 i1", None),
    "doubles": ((11, 9, 8), f"min %x0 axes [0, 1] {SMALL} indices<[1, 0]>", "f8 i8", None),
}


def make_inputs(shape, dtype):
    rng = np.random.default_rng(0)
    yield from (make_data(rng, fill, shape, dtype) for fill in ("random", "ties", "negative"))
    if not np.issubdtype(dtype, np.integer):
        tiny = ml_dtypes.finfo(dtype).smallest_subnormal
        for values in ([0.0, -0.0], [np.nan, -np.nan, 1], [np.inf, -np.inf, tiny, -tiny]):
            yield rng.choice(np.array(values, dtype), shape)
        yield np.where(rng.random(shape) < 0.01, np.nan, rng.random(shape)).astype(dtype)
        yield from (np.full(shape, value, dtype) for value in (np.nan, np.inf, -np.inf))


@pytest.mark.parametrize(("sizes", "op", "types", "keys"), CASES.values(), ids=CASES)
def test_like_the_interpreter(sizes, op, types, keys, compiled_targets):
    dtype, index = (ml_dtypes.bfloat16 if t == "bf16" else np.dtype(t) for t in types.split())
    unknown = [None] * len(sizes)
    operand, *results = (
        tensor_type(shape, np.dtype(t))[len("tensor<") : -1]
        for shape, t in ((sizes, dtype), (unknown, dtype), (unknown, index))
    )
    source = one_op(op, [operand], *results)
    linalg = run_tool("pooling-compile", source, "--emit=linalg")
    assert (f"{-(2 ** (int(keys[1:]) - 1))} : {keys}" if keys else "arith.cmpf uno") in linalg

    reference = pooling.compile(source, target="reference")
    executables = [pooling.compile(source, target=target) for target in compiled_targets]
    for x in make_inputs([size or 21 for size in sizes], dtype):
        values, indices = reference(x)
        is_number = values == values
        for executable in executables:
            got, named = executable(x)
            np.testing.assert_array_equal(named, indices)
            assert got[is_number].tobytes() == values[is_number].tobytes()
            assert np.isnan(got[~is_number].astype(np.float64)).all()
