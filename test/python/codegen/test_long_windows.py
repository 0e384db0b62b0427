"""Windows many tiles long, whose tiles share their middle in boxes."""

import re

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from geometry import chance, pick
from harness import Case, one_op
from instruction_sets import emit

SCHEDULE = re.compile(r"#pooling_codegen\.schedule<[^>]*>")


def draw_case(rng, kernel, stride, channels):
    """Pools axis 1. Sums of small integers are exact in any order, so one lost tap shows."""
    op, element = pick(rng, ("sum", "f32"), ("sum", "f32"), ("max", "f32"), ("min", "i8"))
    low, high = (int(rng.integers(kernel)) * chance(rng, 0.4) for _ in range(2))
    size = max(kernel - low - high, 1) + pick(rng, 3, 40, kernel // 2, 3 * kernel)
    x = rng.integers(-100, 100, (2, size, *channels)).astype({"f32": "f4", "i8": "i1"}[element])
    if op != "sum":
        # A ramp puts the winners at the ends of windows.
        x[0] = np.sort(x[0], axis=0)
        x[1] = np.sort(x[1], axis=0)[::-1]
    if element == "f32":
        x[1, [0, -1]] = pick(rng, np.nan, np.inf)
    identity = {"sum": 0, "max": -np.inf, "min": 127}[op]
    border = pick(rng, "", "", "", "edge", "reflect", "wrap") * (0 < max(low, high) < size)
    mode = {"mode": border} if border else {"constant_values": identity}
    padded = np.pad(x, [(0, 0), (low, high), *[(0, 0)] * len(channels)], **mode)
    windows = sliding_window_view(padded, kernel, axis=1)[:, ::stride]
    expected = getattr(windows, op)(axis=-1)

    is_dynamic = (rng.random(x.ndim) < 0.6) & chance(rng, 0.4)
    operand, result = (
        "x".join([*np.where(is_dynamic, "?", np.array(array.shape, str)), element])
        for array in (x, expected)
    )
    window = f"kernel = [{kernel}], stride = [{stride}], low = [{low}], high = [{high}]"
    window += f", border = {border}" * bool(border)
    return Case(one_op(f"{op} %x0 axes [1] sliding<{window}>", [operand], result), [x], [expected])


def on_cpus(targets):
    return [target for target in targets if target in ("cpu", "sse2", "avx2", "avx512", "neon")]


def test_random_box(rare_seed, targets):
    rng = np.random.default_rng(rare_seed)
    channels = pick(rng, (), (), (9,), (16,))
    case = draw_case(rng, int(rng.integers(40, 1500)), pick(rng, 1, 1, 2, 3), channels)
    lanes, count = pick(rng, 1, 4, 8), pick(rng, 1, 3, 8, 11, 70)
    tile = (
        [1, pick(rng, 1, 5), lanes * pick(rng, 1, 2)] if channels else [1, lanes * pick(rng, 1, 3)]
    )
    fields = f"tile = {tile}, lanes = {lanes}, box = {[1, count, 1][: len(tile)]}"
    fields += f", task = {[1] * len(tile)}" * chance(rng, 0.5)
    fields += ", defer_nan = true" * ("pooling.max" in case.source and chance(rng, 0.7))
    # The schedule is for the function's own sizes, and not for those of its variants.
    source = case.source.replace(" {", " attributes {pooling.variants = []} {", 1)
    scheduled = emit(source, "--target=cpu", "--emit=scheduled").decode()
    case.source, count = SCHEDULE.subn(f"#pooling_codegen.schedule<cpu, {fields}>", scheduled)
    assert count == 1
    case.check(on_cpus(targets))


@pytest.mark.parametrize(("kernel", "channels"), [(7001, ()), (9000, ()), (1201, (16,))])
def test_chosen_box(kernel, channels, targets):
    rng = np.random.default_rng(kernel)
    while (case := draw_case(rng, kernel, 1, channels)).expected[0].shape[1] < kernel:
        pass
    assert "box = " in emit(case.source, "--target=cpu", "--emit=scheduled").decode()
    case.check(on_cpus(targets))


def test_pixels_that_share_a_set_of_the_cache(rare_seed, targets):
    rng = np.random.default_rng(rare_seed)
    element, dtype = pick(rng, ("f32", "f4"), ("f32", "f4"), ("f16", "f2"), ("i8", "i1"))
    kernel, stride = pick(rng, (3, 1), (5, 1), (5, 2), (9, 1), (13, 1))
    pad = pick(rng, 0, kernel // 2)
    height, width = (kernel - 2 * pad + int(rng.integers(2, 16)) for _ in range(2))
    channels = pick(rng, 2048, 4096) // np.dtype(dtype).itemsize
    x = rng.integers(-9, 9, (1, height, width, channels)).astype(dtype)
    if element != "i8":
        x[0, -1, 0, -1] = np.nan
    op, identity = pick(rng, ("max", -99), ("sum", 0)) if element == "f32" else ("min", 99)
    padded = np.pad(x, [(0, 0), (pad, pad), (pad, pad), (0, 0)], constant_values=identity)
    windows = sliding_window_view(padded, (kernel, kernel), (1, 2))[:, ::stride, ::stride]
    window = f"kernel = {[kernel] * 2}, stride = {[stride] * 2}, low = {[pad] * 2}"
    sizes = pick(rng, "?x?", f"{height}x{width}", f"{height}x{width}")
    source = one_op(
        f"{op} %x0 axes [1, 2] sliding<{window}, high = {[pad] * 2}>",
        [f"1x{sizes}x{channels}x{element}"],
        f"1x?x?x{channels}x{element}",
    )
    Case(source, [x], [getattr(windows, op)(axis=(-2, -1))]).check(on_cpus(targets))
