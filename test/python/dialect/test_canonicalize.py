"""The interpreter gives the same results before and after canonicalisation.

Each family draws functions that one pattern applies to, or only just does not. Canonical
forms keep the valid taps, so results match exactly unless a transpose reorders a sum.
"""

import numpy as np
import pytest

import pooling
from geometry import between, chance, pick
from harness import Case, make_data, run, run_tool
from neighbours import bordered, dynamic_like, elementwise, padded, splat, transpose
from random_pools import (
    Function,
    Window,
    draw_code,
    draw_dtype,
    draw_pool,
    draw_shape,
    is_integer,
    struct,
)

CASES_PER_SEED = 2
KINDS = ["max", "max", "min", "avg", "avg", "sum", "lp"]


def canonicalize(sources):
    passes = "--pooling-infer-shapes", "--canonicalize=test-convergence"
    output = run_tool("pooling-opt", "// -----\n".join(sources), "--split-input-file", *passes)
    return output.split("// -----\n")


def draw_start(rng, kinds=KINDS):
    kind = pick(rng, *kinds)
    return kind, *draw_shape(rng, 400), draw_dtype(rng, kind)


def apply_pool(rng, function, pool, x):
    """Applies `pool`, perhaps with indices, which then are perhaps used."""
    if pool.kind in ("max", "min") and chance(rng, 0.3):
        pool.add_indices(rng, len(x.shape))
    return pool.apply(function, x)[: pick(rng, 1, 2, 2)]


def window(rng, function):
    kind, shape, axes, dtype = draw_start(rng)
    shape = [between(rng, 1, 4) if chance(rng, 0.4) else size for size in shape]
    pool = draw_pool(rng, kind, shape, axes, dtype)
    return apply_pool(rng, function, pool, function.argument(pool.draw_input(rng, shape, dtype)))


def gradient(rng, function):
    kind, shape, axes, _ = draw_start(rng, ["max", "avg", "lp"])
    shape = [between(rng, 1, 4) if chance(rng, 0.4) else size for size in shape]
    pool = draw_pool(rng, kind, shape, axes, np.float32)
    x = function.argument(pool.draw_input(rng, shape, np.float32))
    if kind == "max":
        pool.add_indices(rng, len(shape))
    results = pool.apply(function, x)
    return pool.apply_gradient(function, results[0], x, *pool.saved(results))


def identity(rng, function):
    kind, shape, axes, dtype = draw_start(rng)
    cell = Window("sliding", struct("sliding", kernel=[1] * len(axes)), 1)
    pool = draw_pool(rng, kind, shape, axes, dtype, cell)
    return apply_pool(rng, function, pool, function.argument(pool.draw_input(rng, shape, dtype)))


def pad(rng, function):
    kind, shape, axes, dtype = draw_start(rng)
    low, high = (
        [between(rng, 0, 3) * (dim in axes or chance(rng, 0.03)) for dim in range(len(shape))]
        for _ in range(2)
    )
    if chance(rng, 0.1):
        shape[axes[0]], high[axes[0]] = 0, between(rng, 1, 4)
    pool = draw_pool(rng, kind, np.add(shape, np.add(low, high)).tolist(), axes, dtype)
    if is_integer(dtype):
        least, greatest, others = np.iinfo(dtype).min, np.iinfo(dtype).max, [0]
    else:
        least, greatest, others = -np.inf, np.inf, [0, np.nan]
    neutral = {"max": least, "min": greatest}.get(kind, pool.zero_point)
    value = pick(rng, *[neutral] * 4, least, greatest, *others)
    x = function.argument(pool.draw_input(rng, shape, dtype))
    return apply_pool(rng, function, pool, padded(function, x, low, high, value))


def border(rng, function):
    kind, shape, axes, dtype = draw_start(rng)
    low, high = (
        [between(rng, 0, min(size - 1, 3)) * (dim in axes) for dim, size in enumerate(shape)]
        for _ in range(2)
    )
    sizes = np.add(shape, np.add(low, high)).tolist()
    kernel = [between(rng, 1, min(sizes[dim], 5)) for dim in axes]
    stride, rounding = [between(rng, 1, 3) for _ in axes], pick(rng, "floor", "floor", "ceil")
    text = struct("sliding", kernel=kernel, stride=stride, rounding=rounding)
    unpadded = Window("sliding", text, int(np.prod(kernel)))
    pool = draw_pool(rng, kind, sizes, axes, dtype, pick(rng, unpadded, unpadded, None))
    x = function.argument(pool.draw_input(rng, shape, dtype))
    mode = pick(rng, "edge", "reflect", "wrap")
    return apply_pool(rng, function, pool, bordered(function, x, low, high, mode))


def transposes(rng, function):
    kind, shape, axes, dtype = draw_start(rng, ["max", "min", "avg", "sum"])
    pool = draw_pool(rng, kind, shape, axes, dtype)
    permutation = rng.permutation(len(shape)).tolist()
    inverse = np.argsort(permutation).tolist()
    # Sums of zeros and ones are exact in any order.
    data = make_data(
        rng, "ties" if kind in ("avg", "sum") else pick(rng, "ties", "nan"), shape, dtype
    )
    x = function.argument(np.ascontiguousarray(data.transpose(inverse)))
    results = apply_pool(rng, function, pool, transpose(function, x, permutation))
    return [transpose(function, y, inverse) for y in results]


def clamp(rng, function):
    y, *indices = window(rng, function)
    dtype = np.dtype(y.dtype)
    if dtype.kind == "u":
        dtype = np.dtype(dtype.name[1:])
        text = f"builtin.unrealized_conversion_cast {y.name} : {y.type} to"
        y = dynamic_like(function, y, text, dtype)
    for _ in range(between(rng, 1, 3)):
        if is_integer(dtype):
            suffix, bound = pick(rng, "si", "ui"), draw_code(rng, dtype)
        else:
            suffix = pick(rng, "imumf", "imumf", "imumf", "numf")
            bound = pick(rng, -1, 0, 0, 0.3, 6, np.inf, -np.inf, np.nan)
        name = f"arith.{pick(rng, 'max', 'min')}{suffix}"
        y = elementwise(function, name, y, splat(function, y, bound))
    return [y, *indices]


def chain(rng, function):
    kind = pick(rng, "max", "min")
    dtype, rank = draw_dtype(rng, kind), between(rng, 1, 2)
    shape = [between(rng, 28, 50) for _ in range(rank)]
    results = [function.argument(make_data(rng, pick(rng, "random", "nan"), shape, dtype))]
    for _ in range(2):
        axes = pick(rng, list(range(rank)), [between(rng, 0, rank - 1)])
        kernel = [between(rng, 1, 3) for _ in axes]
        text = struct(
            "sliding",
            kernel=kernel,
            stride=[pick(rng, k, k, between(rng, 1, 4)) for k in kernel],
            dilation=[pick(rng, 1, 1, 1, 2) for _ in axes],
            low=[pick(rng, 0, 0, 0, 1, 2) for _ in axes],
            high=[pick(rng, 0, 0, 0, 1, 2) for _ in axes],
            rounding=pick(rng, "floor", "floor", "ceil", "ceil_drop"),
        )
        windows = Window("sliding", text, 9) if chance(rng, 0.9) else Window("global", "global", 1)
        pool = draw_pool(rng, kind, shape, axes, results[0].dtype, windows)
        results = pool.apply(function, results[0])
        if windows.kind == "global":
            break
    return results


def count(word):
    return lambda before, after: after.count(word) < before.count(word)


# Each family, and signs in the text that its patterns have applied.
FAMILIES = {
    window: [count("same_"), count("ceil"), count("adaptive"), count("sliding"), count("indices")],
    gradient: [count("ceil"), count("divisor<padded>")],
    identity: [count("pooling.")],
    pad: [count("tensor.pad")],
    border: [lambda before, after: "border" in after and "border" not in before],
    transposes: [lambda before, after: "transpose" not in after],
    clamp: [lambda before, after: "clamp" in after and "clamp" not in before],
    chain: [count("pooling.")],
}


@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__)
def test_results_do_not_change(family, pytestconfig):
    first = pytestconfig.option.first_seed
    cases = []
    for seed in range(first, first + max(CASES_PER_SEED * pytestconfig.option.cases, 150)):
        rng = np.random.default_rng(seed)
        function = Function(rng, dynamic=pick(rng, 0, 0, 0.3, 1))
        source = function.returning(family(rng, function))
        cases.append(Case(source, function.inputs, run(source, function.inputs, "reference")))

    sources = [case.source for case in cases]
    canonical = canonicalize(sources)
    for case, source in zip(cases, canonical, strict=True):
        try:
            case.compare(run(source, case.inputs, "reference"))
        except (AssertionError, pooling.Error) as error:
            error.add_note(f"with inputs {[x.shape for x in case.inputs]}, of:\n{case.source}")
            error.add_note(f"which became:\n{source}")
            raise
    for applied in FAMILIES[family]:
        assert any(map(applied, sources, canonical))
