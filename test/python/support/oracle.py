"""What the interpreter makes of random ops, and how far a compiled sum may be from that."""

import math
from dataclasses import replace

import numpy as np

from harness import run, sum_tolerance
from random_pools import Function


def interpret(source, inputs):
    return list(run(source, inputs, "reference"))


def evaluate(build, arrays):
    """Interprets the ops that `build(function, *operands)` adds, on `arrays`."""
    function = Function(np.random.default_rng(0), dynamic=1)
    source = function.returning(build(function, *map(function.argument, arrays)))
    return interpret(source, function.inputs)


def power_error(pool):
    """How much the powers and the root of an Lp pool may magnify a rounding error."""
    return 4 * max(abs(pool.power), 1 / abs(pool.power)) if pool.kind == "lp" else 1


def pool_tolerance(pool, x, expected):
    unclamped = {key: text for key, text in pool.attributes.items() if key != "clamp"}
    [magnitude] = evaluate(replace(pool, attributes=unclamped).apply, [np.abs(x)])
    # A wide accumulator does not make up for terms that are computed in f32.
    accumulator = None if pool.accumulator == np.float64 else pool.accumulator
    return sum_tolerance(
        expected.astype(np.float64),
        magnitude.astype(np.float64) * power_error(pool),
        pool.window.most_taps,
        x.dtype,
        accumulator,
    )


def gradient_tolerance(pool, operands, expected):
    """`operands` are the gradient of the pool's result, its input, and what it saved."""
    [magnitude] = evaluate(pool.apply_gradient, [np.abs(array) for array in operands])
    return sum_tolerance(
        expected.astype(np.float64),
        magnitude.astype(np.float64) * power_error(pool),
        math.prod(operands[0].shape[dim] for dim in pool.axes),
        expected.dtype,
    )
