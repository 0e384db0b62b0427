"""Seeded random ops, with attributes that no one framework has, against the interpreter.

`--first-seed N --cases 1` repeats the case `test_random_op[N]`.
"""

import math
import re

import numpy as np
import pytest

import pooling
from geometry import between, chance, pick
from harness import FLOATS, Case, make_data, run
from oracle import gradient_tolerance, interpret, pool_tolerance
from random_pools import (
    INDICES,
    Function,
    draw_dtype,
    draw_index_dims,
    draw_pool,
    draw_shape,
    is_integer,
    tensor_type,
    unpool,
)


def draw_function(rng):
    return Function(rng, dynamic=pick(rng, 0, 0, 0, 0.3, 1))


def draw_geometry(rng):
    shape, axes = draw_shape(rng, pick(rng, 4_000, 20_000, 20_000, 100_000))
    unpooled = [dim for dim in range(len(shape)) if dim not in axes]
    if unpooled and chance(rng, 0.02):
        shape[pick(rng, *unpooled)] = 0
    return shape, axes


class SignedCase(Case):
    """A case in which the index of a zero fixes its sign."""

    def compare(self, results):
        super().compare(results)
        zeros = self.expected[0] == 0
        assert results[0][zeros].tobytes() == self.expected[0][zeros].tobytes(), "sign of zero"


def interpreted(function, results):
    source = function.returning(results)
    return Case(source, function.inputs, interpret(source, function.inputs))


def pool_case(rng, pool, x):
    function = draw_function(rng)
    return interpreted(function, pool.apply(function, function.argument(x)))


def forward(rng, kind):
    shape, axes = draw_geometry(rng)
    dtype = draw_dtype(rng, kind)
    pool = draw_pool(rng, kind, shape, axes, dtype)
    selects = kind in ("max", "min")
    if selects and chance(rng, 0.5):
        pool.add_indices(rng, len(shape))
    x = pool.draw_input(rng, shape, dtype)
    case = pool_case(rng, pool, x)
    if "indices" in pool.attributes and "clamp" not in pool.attributes:
        return SignedCase(case.source, case.inputs, case.expected)
    if selects or is_integer(dtype):
        return case
    case.tolerance = pool_tolerance(pool, x, case.expected[0])
    return case


def gradient(rng, kind):
    shape, axes = draw_geometry(rng)
    dtype = pick(rng, np.float32, *FLOATS)
    pool = draw_pool(rng, kind, shape, axes, dtype)
    pool.attributes.pop("clamp", None)
    if kind in ("max", "min"):
        pool.add_indices(rng, len(shape))
    x = pool.draw_input(rng, shape, dtype)
    results = pool_case(rng, pool, x).expected
    grad = make_data(rng, pick(rng, "random", "random", "nan"), results[0].shape, dtype)
    function = draw_function(rng)
    g, x, *saved = map(function.argument, (grad, x, *pool.saved(results)))
    case = interpreted(function, pool.apply_gradient(function, g, x, *saved))
    case.tolerance = gradient_tolerance(pool, case.inputs, case.expected[0])
    return case


def scatter(rng, kind):
    """Unpool or its gradient, with indices that often repeat."""
    shape, axes = draw_geometry(rng)
    small = [between(rng, 1, size + 1) if dim in axes else size for dim, size in enumerate(shape)]
    dims = draw_index_dims(rng, len(shape), axes)
    positions = max(math.prod(shape[dim] for dim in dims), 1)
    indices = rng.integers(0, positions, small).astype(pick(rng, *INDICES))
    attributes = f"axes {axes} indices<{dims}>"
    function = draw_function(rng)
    if kind == "unpool_grad":
        grad = make_data(rng, "nan", shape, pick(rng, *FLOATS))
        operands = [function.argument(grad), function.argument(indices)]
        return interpreted(function, function.op(kind, operands, attributes, [grad.dtype]))

    values = make_data(rng, "nan", small, draw_dtype(rng, kind))
    y, i, like = map(function.argument, (values, indices, np.zeros(shape, values.dtype)))
    return interpreted(function, [unpool(function, y, i, like, axes, attributes)])


FAMILIES = [
    *((forward, kind) for kind in ("max", "avg", "min", "sum", "lp", "max", "avg", "max", "avg")),
    *((gradient, kind) for kind in ("max", "avg", "lp", "min")),
    *((scatter, kind) for kind in ("unpool", "unpool_grad")),
]


def draw_case(seed):
    family, kind = FAMILIES[seed % len(FAMILIES)]
    return family(np.random.default_rng(seed), kind)


def test_random_op(seed, compiled_targets):
    draw_case(seed).check(compiled_targets, threads=1 + seed % 2)


def test_random_op_behind_casts(rare_seed, compiled_targets):
    """The op knows other sizes than the buffers' types do, which code generation looks at."""
    case, rng = draw_case(rare_seed), np.random.default_rng(rare_seed)
    header, body = case.source.split("\n", 1)
    for number, x in enumerate(case.inputs):
        [seen] = re.findall(rf"%arg{number}: (tensor<.*?>)", header)
        given = tensor_type([pick(rng, size, None, None) for size in x.shape], x.dtype)
        header = header.replace(f"%arg{number}: {seen}", f"%given{number}: {given}")
        body = f"  %arg{number} = tensor.cast %given{number} : {given} to {seen}\n{body}"
    case.source = f"{header}\n{body}"
    case.check(compiled_targets)


def test_unpool_of_static_zero_beside_dynamic_size(target):
    source = """
        func.func @main(%y: tensor<?x7x0xf32>, %i: tensor<?x7x0xi32>) -> tensor<?x9x0xf32> {
          %x = pooling.unpool %y, %i axes [1] indices<[1]>
              : tensor<?x7x0xf32>, tensor<?x7x0xi32> -> tensor<?x9x0xf32>
          return %x : tensor<?x9x0xf32>
        }"""
    inputs = [np.zeros((2, 7, 0), np.float32), np.zeros((2, 7, 0), np.int32)]
    Case(source, inputs, [np.zeros((2, 9, 0), np.float32)]).check([target])


@pytest.mark.parametrize("sizes", ["2x2", "?x?"])
def test_padded_copy_whose_size_overflows_is_refused(sizes):
    """Pads this far are beyond the tiler, so plain loops would read a padded copy."""
    far = [2**41, 2**21]
    source = f"""
        func.func @main(%x: tensor<{sizes}xf32>) -> tensor<?x?xf32> {{
          %y = pooling.max %x axes [0, 1] sliding<kernel = [2, 2], dilation = {far}, low = {far}>
              : tensor<{sizes}xf32> -> tensor<?x?xf32>
          return %y : tensor<?x?xf32>
        }}"""
    with pytest.raises(pooling.Error, match=r"over 2\^52 elements"):
        run(source, [np.zeros((2, 2), np.float32)], "cpu")


def test_square_root_of_negative_infinity_is_nan(target):
    """As in PyTorch. C's `pow` gives +inf."""
    source = """
        func.func @main(%x: tensor<2xf32>) -> tensor<1xf32> {
          %y = pooling.lp %x axes [0] global p 0.5 : tensor<2xf32> -> tensor<1xf32>
          return %y : tensor<1xf32>
        }"""
    Case(source, [np.float32([-np.inf, 1])], [np.float32([np.nan])]).check([target])
