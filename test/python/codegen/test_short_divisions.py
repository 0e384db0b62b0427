"""Averages of integers and of f16, which a CPU computes without dividing."""

import numpy as np
import pytest

import pooling
from harness import Case, one_op

ROUNDINGS = {
    "half_even": np.rint,
    "half_away": lambda exact: np.trunc(exact + np.copysign(0.5, exact)),
    "half_up": lambda exact: np.floor(exact + 0.5),
    "floor": np.floor,
    "trunc": np.trunc,
}


def make_ramps(dtype, taps):
    """Columns of `taps` bytes that have every sum from the least to the greatest."""
    sums = np.arange(255 * taps + 1)
    return ((sums + np.arange(taps)[:, None]) // taps + np.iinfo(dtype).min).astype(dtype)


@pytest.mark.parametrize(
    ("element", "taps", "rounding"),
    [
        *(("i8", taps, rounding) for rounding in ROUNDINGS for taps in (6, 9)),
        ("i8", 252, "half_even"),
        ("ui8", 127, "trunc"),
        ("i8", 255, "half_even"),
        ("ui8", 128, "half_even"),
        ("ui8", 257, "half_up"),
        ("ui8", 258, "half_up"),
    ],
)
@pytest.mark.parametrize("is_padded", [False, True])
def test_every_sum_of_bytes(element, taps, rounding, is_padded):
    x = make_ramps(np.int8 if element == "i8" else np.uint8, taps)
    # The pad gives two windows, with different counts.
    window = f"sliding<kernel = [{taps}], low = [{int(is_padded)}]>"
    op = f"avg %x0 axes [0] {window} rescale<rounding = {rounding}>"
    y = pooling.compile(one_op(op, [f"{taps}x{x.shape[1]}x{element}"], f"?x?x{element}"))(x)

    counts = np.array([[taps - 1], [taps]])
    exact = np.stack([x[:-1].sum(0), x.sum(0)]) / counts
    np.testing.assert_array_equal(y, ROUNDINGS[rounding](exact)[-len(y) :])


@pytest.mark.parametrize("taps", [300, 301])
@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_sums_that_an_f32_cannot_divide(rounding, taps, compiled_targets):
    least, most = -(2**15) * taps, (2**15 - 1) * taps
    sums = np.concatenate(
        [np.arange(2 * taps) + start for start in (least, -taps, most - 2 * taps)]
    )
    x = ((sums + np.arange(taps)[:, None]) // taps).astype(np.int16)
    op = f"avg %x0 axes [0] global rescale<rounding = {rounding}>"
    source = one_op(op, [f"{taps}x{len(sums)}xi16"], "1x?xi16")
    expected = ROUNDINGS[rounding](sums / taps).astype(np.int16)
    Case(source, [x], [expected[None]]).check(compiled_targets)


@pytest.mark.parametrize("divisor", [3, 9, 10, 49, 65535])
def test_f16_averages_have_the_bits_of_a_division(divisor):
    every = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    x = np.stack([np.tile(every, 2), np.concatenate([every, np.roll(every, 3001)])])
    op = f"avg %x0 axes [0] sliding<kernel = [2]> divisor<constant, value = {divisor}>"
    y = pooling.compile(one_op(op, [f"2x{x.shape[1]}xf16"], "?x?xf16"))(x)[0]
    with np.errstate(invalid="ignore"):
        sums = x[0].astype(np.float32) + x[1]
        np.testing.assert_array_equal(y, (sums / np.float32(divisor)).astype(np.float16))
