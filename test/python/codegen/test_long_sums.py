"""Float sums at real sizes stay within the specification's bound of their float64 value."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F  # noqa: N812

from harness import assert_close, one_op, run

BOUND = 2e-6


def tensor(shape, is_dynamic=False):
    return "x".join(["?" if is_dynamic else str(size) for size in shape] + ["f32"])


def check(op, inputs, expected, targets, is_dynamic=False):
    operands = [tensor(x.shape, is_dynamic) for x in inputs]
    result = tensor(expected.shape, is_dynamic)
    source = one_op(op, operands, result)
    for target in targets:
        (got,) = run(source, inputs, target)
        assert got.shape == expected.shape
        assert_close(f"{target}: {source}", got, expected, BOUND * np.abs(expected))


def draw(rng, shape):
    """Data of one sign, whose mean is far from zero."""
    scale = np.float32(rng.choice([-1, 1]) * 10 ** rng.uniform(-3, 3))
    if rng.random() < 0.5:
        return np.full(shape, scale)
    return (rng.random(shape, np.float32) + np.float32(0.5)) * scale


def spike(shape, axes):
    """The worst case of a running sum: a 1, and then terms that it rounds away."""
    x = np.full(shape, 0.99 * 2.0**-24, np.float32)
    x[tuple(0 if axis in axes else slice(None) for axis in range(len(shape)))] = 1
    return x


def sum_windows(x, axes, kernel, stride):
    x = x.astype(np.float64)
    for axis in axes:
        totals = np.cumsum(np.insert(np.moveaxis(x, axis, 0), 0, 0, axis=0), 0, np.longdouble)
        x = np.moveaxis((totals[kernel:] - totals[:-kernel])[::stride], 0, axis)
    return x.astype(np.float64)


@pytest.mark.parametrize(
    ("shape", "axes", "value"),
    [((1, 6000, 6000, 3), [1, 2], 1), ((1, 1024, 1024, 32), [1, 2], 0.1),
     ((1, 3, 2160, 3840), [2, 3], 0.1)],
)  # fmt: skip
def test_global_mean_of_a_constant(shape, axes, value, compiled_targets):
    x = np.full(shape, value, np.float32)
    expected = np.full([1 if i in axes else n for i, n in enumerate(shape)], x.flat[0], np.float64)
    check(f"avg %x0 axes {axes} global", [x], expected, compiled_targets)


def test_a_hundred_million_taps():
    x = np.full(10**8, 0.1, np.float32)
    check("avg %x0 axes [0] global", [x], np.float64(x[:1]), ["cpu"])


def test_the_interpreter_does_not_drift_in_a_named_accumulator():
    x = np.full(10**6, 0.1, np.float32)
    check("avg %x0 axes [0] global acc_type f32", [x], np.float64(x[:1]), ["reference"])


@pytest.mark.parametrize("seed", range(12))
def test_seeded_planes(seed, compiled_targets):
    rng = np.random.default_rng(seed)
    height, width = (int(side) for side in np.exp(rng.uniform(np.log(100), np.log(6000), 2)))
    channels = int(np.clip(2 * 10**6 // (height * width), 1, rng.choice([3, 16, 40])))
    is_last, is_dynamic = seed % 2 == 0, seed % 4 >= 2
    axes = [0, 1] if is_last else [1, 2]
    x = draw(rng, (height, width, channels) if is_last else (channels, height, width))
    planes = torch.from_numpy(np.moveaxis(x, 2, 0) if is_last else x).double()
    size = [int(n) for n in rng.integers(1, 8, 2)]
    op, expected = [
        (f"avg %x0 axes {axes} global", planes.mean((1, 2), keepdim=True)),
        (f"avg %x0 axes {axes} adaptive<size = {size}>", F.adaptive_avg_pool2d(planes, size)),
        (f"lp %x0 axes {axes} global p 2.0", planes.norm(dim=(1, 2), keepdim=True)),
    ][seed % 3]
    expected = np.moveaxis(expected.numpy(), 0, 2) if is_last else expected.numpy()
    # The emulator is slow, and its sums depend on the window alone.
    targets = compiled_targets if x.size <= 4 * 10**6 else ["cpu"]
    check(op, [x], expected, targets, is_dynamic)


@pytest.mark.parametrize(
    ("shape", "axes", "kernel", "stride"),
    [
        ((3_000_000,), [0], 20_001, 1),
        ((2_000_000,), [0], 500_000, 250_000),
        ((40_000, 8), [0], 10_001, 1),
        ((2, 600, 600), [1, 2], 201, 1),
        ((300, 300, 3), [0, 1], 101, 1),
        ((1000, 1000, 4), [0, 1], 500, 250),
    ],
)
def test_long_sliding_windows(shape, axes, kernel, stride, compiled_targets):
    x = draw(np.random.default_rng(kernel), shape)
    expected = sum_windows(x, axes, kernel, stride)
    window = f"sliding<kernel = {[kernel] * len(axes)}, stride = {[stride] * len(axes)}>"
    # A GPU's threads share no work between such windows.
    is_cheap = expected.size * kernel ** len(axes) <= 10**7
    check(f"sum %x0 axes {axes} {window}", [x], expected, compiled_targets if is_cheap else ["cpu"])


@pytest.mark.parametrize("is_last", [False, True])
@pytest.mark.parametrize(
    ("rank", "kernel"), [(1, 60), (1, 128), (1, 5000), (2, 16), (2, 70), (3, 9)]
)
def test_the_worst_case_of_a_running_sum(rank, kernel, is_last, compiled_targets):
    plane = [kernel + 7] * rank
    shape, axes = ([*plane, 16], range(rank)) if is_last else ([2, *plane], range(1, rank + 1))
    x = spike(shape, axes)
    op = f"sum %x0 axes {list(axes)} sliding<kernel = {[kernel] * rank}>"
    check(op, [x], sum_windows(x, axes, kernel, 1), compiled_targets)


@pytest.mark.parametrize(("kernel", "stride"), [(1000, 1), (1500, 2)])
def test_gradients_of_long_windows(kernel, stride, compiled_targets):
    x = torch.zeros(1, 4000, dtype=torch.float64, requires_grad=True)
    y = F.avg_pool1d(x, kernel, stride)
    dy = np.full(y.shape, 0.1, np.float32)
    y.backward(torch.from_numpy(dy).double())
    op = f"avg_grad %x0, %x1 axes [1] sliding<kernel = [{kernel}], stride = [{stride}]>"
    check(op, [dy, np.zeros(x.shape, np.float32)], x.grad.numpy(), compiled_targets)


@pytest.mark.parametrize("is_dynamic", [False, True])
def test_infinities_and_overflow_survive_compensation(is_dynamic, compiled_targets):
    x = np.ones((5, 50_000), np.float32)
    x[0, 7], x[1, 7], x[2, [7, 40_000]], x[3] = np.inf, np.nan, [np.inf, -np.inf], 1e35
    expected = np.float64([[np.inf], [np.nan], [np.nan], [np.inf], [50_000]])
    check("sum %x0 axes [1] global", [x], expected, compiled_targets, is_dynamic)
    check("sum %x0 axes [0] global", [x.T.copy()], expected.T, compiled_targets, is_dynamic)
