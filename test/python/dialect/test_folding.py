"""Pools of constants fold to the bits that the interpreter computes from arguments."""

import numpy as np
import pytest

from geometry import chance, pick
from harness import run, run_tool
from random_pools import Function, Value, draw_dtype, draw_pool, draw_shape, tensor_type

CASES = 60


class Constants(Function):
    """A function that holds its inputs as constants."""

    def argument(self, array):
        kind = tensor_type(array.shape, array.dtype)
        is_splat = array.tobytes() == array.flat[0].tobytes() * array.size
        data = (array.flat[0] if is_splat else array).tobytes()
        [name] = self.emit(f'arith.constant dense<"0x{data.hex()}"> : {kind}')
        return Value(name, list(array.shape), array.dtype)


def draw(seed, builder, splat):
    """Returns a random function and its inputs. One seed gives the same data to either builder."""
    rng = np.random.default_rng(seed)
    function = builder(np.random.default_rng(0), dynamic=0)
    kind = pick(rng, "max", "min", "avg", "avg", "sum", "lp")
    shape, axes = draw_shape(rng, 20_000 if splat else 400)
    dtype = draw_dtype(rng, kind)
    pool = draw_pool(rng, kind, shape, axes, dtype)
    data = pool.draw_input(rng, shape, dtype)
    if splat:
        data[...] = data.flat[0]
    elif kind in ("max", "min") and chance(rng, 0.5):
        pool.add_indices(rng, len(shape))
    return function.returning(pool.apply(function, function.argument(data))), function.inputs


@pytest.mark.parametrize("splat", [False, True], ids=["small", "splat"])
def test_folded_values(splat):
    sources = "// -----\n".join(draw(seed, Constants, splat)[0] for seed in range(CASES))
    passes = "--split-input-file", "--pooling-infer-shapes", "--sccp"
    outputs = run_tool("pooling-opt", sources, *passes).split("// -----\n")
    folded = {seed: text for seed, text in enumerate(outputs) if "pooling." not in text}
    assert len(folded) > CASES // 3
    for seed, text in folded.items():
        source, inputs = draw(seed, Function, splat)
        results = zip(run(text, [], "reference"), run(source, inputs, "reference"), strict=True)
        for result, expected in results:
            assert result.shape == expected.shape, source
            assert result.tobytes() == expected.tobytes(), source
