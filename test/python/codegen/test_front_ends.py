"""The pools of torch-mlir and StableHLO get vector code, and keep their exact results."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import front_ends
import stock
from harness import count_kernels_and_temporaries, run, run_tool

ARGMAX = [
    "%keep = arith.cmpf oge, %best0, %tap0 : f32",
    "%value = arith.select %keep, %best0, %tap0 : f32",
    "%index = arith.select %keep, %best1, %tap1 : i32",
    "linalg.yield %value, %index : f32, i32",
]


def draw(shape, *special):
    """Few different values, so that most windows have ties."""
    values = np.array([*range(-4, 5), *special], np.float32)
    return np.random.default_rng(0).choice(values, shape)


def run_everywhere(source, inputs, like, targets):
    """Yields the results of each target, and of the guest pipeline before stock tools."""
    # This also fails on a remark that a reduction gets plain loops.
    on_gpu = stock.codegen(source, "target=cuda")
    assert "gpu.launch" in on_gpu
    assert "tensor.extract" not in on_gpu
    assert "tensor.pad" not in on_gpu
    assert '"reduction"' not in run_tool("pooling-compile", source, "--emit=affine")
    yield stock.run(stock.codegen(source), inputs, like)
    for target in targets:
        yield run(source, inputs, target)


def adaptive_windows(shape, size):
    first = len(shape) - len(size)
    for output in np.ndindex(*size):
        bounds = zip(output, shape[first:], size, strict=True)
        yield (
            (..., *output),
            (..., *(slice(o * n // m, -(-(o + 1) * n // m)) for o, n, m in bounds)),
        )


ADAPTIVE = [
    ((2, 3, 11, 37), (4, 17), ()),
    ((1, 2, 1, 5, 4), (2, 1, 7), ()),
    ((2, 3, 9, 20), (4, 9), (0, 2, 3)),
]


@pytest.mark.parametrize(("shape", "size", "dynamic"), ADAPTIVE)
def test_adaptive_average(shape, size, dynamic, compiled_targets):
    x = draw(shape)
    x.flat[[3, -1]] = np.nan, np.inf
    expected = np.empty((*shape[: -len(size)], *size), np.float32)
    for output, window in adaptive_windows(shape, size):
        expected[output] = x[window].mean(axis=tuple(range(-len(size), 0)))
    source = front_ends.torch_adaptive("avg", shape, size, dynamic)
    for (result,) in run_everywhere(source, [x], [expected], compiled_targets):
        assert_allclose(result, expected, rtol=2e-7)


@pytest.mark.parametrize(("shape", "size", "dynamic"), ADAPTIVE)
def test_adaptive_maximum_takes_the_first_and_skips_nan(shape, size, dynamic, compiled_targets):
    x = draw(shape, np.nan, -np.inf)
    batch, plane = shape[: -len(size)], shape[-len(size) :]
    numbers = np.arange(np.prod(plane)).reshape(plane)
    values, indices = (np.empty((*batch, *size), dtype) for dtype in (np.float32, np.int64))
    for output, window in adaptive_windows(shape, size):
        taps = np.fmax(x[window], -np.inf).reshape(*batch, -1)
        values[output] = taps.max(-1)
        indices[output] = numbers[window].ravel()[taps.argmax(-1)]
    source = front_ends.torch_adaptive("max", shape, size, dynamic)
    # The IR leaves an index undefined if no tap exceeds the start value.
    defined = values > -np.inf
    for results in run_everywhere(source, [x], [values, indices], compiled_targets):
        assert_array_equal(results[0], values)
        assert_array_equal(results[1][defined], indices[defined])


def list_taps(x, window, stride, low, high, pad, dilation=None):
    """Appends a dimension that holds the taps of each window in row-major order."""
    dilation = dilation or [1] * x.ndim
    padded = np.pad(x, list(zip(low, high, strict=True)), constant_values=pad)
    spans = [(k - 1) * d + 1 for k, d in zip(window, dilation, strict=True)]
    taps = sliding_window_view(padded, spans)[tuple(np.s_[::s] for s in [*stride, *dilation])]
    return taps.reshape(*taps.shape[: x.ndim], -1)


@pytest.mark.parametrize(
    ("shape", "kernel", "stride", "padding", "dilation", "dynamic"),
    [
        ((2, 3, 9, 37), (3, 3), (2, 2), (1, 1), (1, 1), ()),
        ((1, 1, 5, 21), (1, 2), (1, 1), (0, 1), (1, 3), ()),
        ((2, 3, 3, 19), (3, 2), (1, 2), (0, 0), (1, 1), (0, 1)),
    ],
)
def test_second_pass_for_indices(
    shape, kernel, stride, padding, dilation, dynamic, compiled_targets
):
    x = draw(shape, np.nan, -np.inf)
    x[..., :3, :3] = -np.inf
    window, step, pads = (1, 1, *kernel), (1, 1, *stride), (0, 0, *padding)
    taps = list_taps(x, window, step, pads, pads, -np.inf, (1, 1, *dilation))
    rows, columns = (np.arange(-p, n + p) for n, p in zip(shape[2:], padding, strict=True))
    numbers = np.add.outer(rows * shape[3], columns)
    numbers = list_taps(numbers, kernel, stride, (0, 0), (0, 0), 0, dilation)
    values = taps.max(-1)
    # As in the IR, padding can win, and a window with a NaN keeps -1.
    indices = np.full(values.shape, -1)
    for tap in range(taps.shape[-1]):
        wins = (indices == -1) & (taps[..., tap] == values)
        indices = np.where(wins, numbers[..., tap], indices)
    source = front_ends.torch_max_with_indices(shape, kernel, stride, padding, dilation, dynamic)
    for results in run_everywhere(source, [x], [values, indices], compiled_targets):
        assert_array_equal(results[0], values)
        assert_array_equal(results[1], indices)


NCHW = (2, 3, 9, 37), (1, 1, 3, 3), (1, 1, 2, 2), (0, 0, 1, 1), (0, 0, 1, 2)
NHWC = (1, 6, 7, 20), (1, 2, 3, 1), (1, 2, 1, 1), (0, 0, 2, 0), (0, 1, 1, 0)
UNPADDED = (3, 43), (1, 4), (1, 2), (0, 0), (0, 0)


@pytest.mark.parametrize(
    ("origin", "geometry"),
    [("iota", NCHW), ("argument", NCHW), ("argument", NHWC), ("argument", UNPADDED)],
)
def test_variadic_reduce_window(origin, geometry, compiled_targets):
    shape, *windows = geometry
    x = draw(shape, np.nan)
    labels = np.arange(x.size, dtype=np.int32).reshape(shape)
    if origin == "argument":
        labels = 7 - 3 * labels
    seeds = [np.array(1, np.float32), np.array(-5, np.int32)]
    taps, names = (list_taps(t, *windows, s) for t, s in zip((x, labels), seeds, strict=True))
    values, indices = (np.full(taps.shape[:-1], seed) for seed in seeds)
    for tap in range(taps.shape[-1]):
        keep = values >= taps[..., tap]
        values = np.where(keep, values, taps[..., tap])
        indices = np.where(keep, indices, names[..., tap])
    source = front_ends.reduce_window([("f32", "argument"), ("i32", origin)], *geometry, ARGMAX)
    inputs = [x, labels, *seeds] if origin == "argument" else [x, *seeds]
    assert count_kernels_and_temporaries(source) == (1, 0)
    for results in run_everywhere(source, inputs, [values, indices], compiled_targets):
        assert_array_equal(results[0], values)
        assert_array_equal(results[1], indices)


@pytest.mark.parametrize(
    ("op", "fold", "geometry"),
    [
        ("maximumf", np.max, NCHW),
        ("addf", np.sum, NHWC),
        ("addf", np.sum, ((2, 40, 40), (1, 13, 13), (1, 1, 1), (0, 0, 0), (0, 0, 0))),
    ],
)
def test_seed_and_pad_from_a_tensor(op, fold, geometry, compiled_targets):
    shape, *windows = geometry
    x, seed = draw(shape), np.array(3, np.float32)
    expected = fold(list_taps(x, *windows, seed), axis=-1, initial=seed)
    body = [f"%next = arith.{op} %best0, %tap0 : f32", "linalg.yield %next : f32"]
    source = front_ends.reduce_window([("f32", "argument")], *geometry, body)
    assert count_kernels_and_temporaries(source)[1] == 0
    for (result,) in run_everywhere(source, [x, seed], [expected], compiled_targets):
        assert_array_equal(result, expected)
