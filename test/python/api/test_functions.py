"""The plain functions, held to PyTorch and SciPy."""

import math
import re
import tracemalloc

import ml_dtypes
import numpy as np
import pytest
import torch
from scipy import ndimage
from torch.nn import functional

import pooling
from geometry import between, chance, pick
from harness import FLOATS, as_tuple, assert_close, make_data
from pooling import _plans

INTEGERS = [np.uint8, np.int8, np.int16, np.uint16, np.int32, np.uint32]
X = np.arange(24, dtype=np.float32).reshape(4, 6)


class Foreign:
    """An array of some other library, which has only DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


def in_any_layout(rng, x):
    """`x` with its axes in a random order in memory, sometimes with gaps, from any library."""
    order = rng.permutation(x.ndim)
    stored = np.ascontiguousarray(x.transpose(order))
    if chance(rng, 0.2):
        stored = np.repeat(stored, 2, axis=-1)[..., ::2]
    x = stored.transpose(np.argsort(order))
    if x.dtype == ml_dtypes.bfloat16:
        return x
    return pick(rng, np.asarray, np.asarray, torch.from_numpy, Foreign)(x)


def check_sums(result, expected, dtype):
    """The data has one sign, so the tolerance is relative."""
    tolerance = 1e-14 if dtype == np.float64 else 2e-6 + float(ml_dtypes.finfo(dtype).eps) / 2
    assert_close("the result", result, expected, tolerance * np.abs(expected))


class TorchCase:
    """Pools of a PyTorch tensor N, C, spatial, whose axes we are given in any order."""

    def __init__(self, rng, dtype, fills, *, pads=True, dilated=False):
        self.rng, rank = rng, between(rng, 1, 3)
        self.kernel = [between(rng, 1, 4) for _ in range(rank)]
        self.window = {
            "stride": [between(rng, 1, 3) for _ in range(rank)],
            "padding": [between(rng, 0, k // 2) * pads for k in self.kernel],
            "dilation": [between(rng, 1, 2) if dilated else 1 for _ in range(rank)],
        }
        self.ceil_mode = chance(rng, 0.5)
        spatial = [between(rng, 2 * k, 2 * k + 60 // rank) for k in self.kernel]
        shape = (between(rng, 1, 3), pick(rng, 1, 3, 20), *spatial)
        self.x = make_data(rng, pick(rng, *fills), shape, dtype)
        self.wide = torch.from_numpy(self.x.astype(np.float64))

    def theirs(self, name):
        return getattr(functional, f"{name}_pool{len(self.kernel)}d")

    def ours(self, function, **keywords):
        rank = len(self.kernel)
        # Indices count over the pooled axes in the array's order, so those keep theirs.
        places = sorted(self.rng.choice(rank + 2, rank, replace=False))
        x = np.moveaxis(self.x, range(2, rank + 2), places)
        listed = self.rng.permutation(rank)
        kernel, axes = (np.array(values)[listed] for values in (self.kernel, places))
        keywords |= {name: [values[i] for i in listed] for name, values in self.window.items()}
        x = in_any_layout(self.rng, x)
        results = as_tuple(function(x, kernel, axes=axes, ceil_mode=self.ceil_mode, **keywords))
        assert isinstance(results[0], torch.Tensor if torch.is_tensor(x) else np.ndarray)
        return [np.moveaxis(np.asarray(y), places, range(2, rank + 2)) for y in results]


def test_extremes_match_pytorch(rare_seed):
    rng = np.random.default_rng([0, rare_seed])
    dtype = pick(rng, *FLOATS, *FLOATS, *INTEGERS)
    case = TorchCase(rng, dtype, ["random", "ties", "nan"], dilated=True)
    function, sign = pick(rng, (pooling.max_pool, 1), (pooling.min_pool, -1))
    values, indices = case.theirs("max")(
        sign * case.wide, case.kernel, **case.window, ceil_mode=case.ceil_mode, return_indices=True
    )
    results = case.ours(function, return_indices=chance(rng, 0.6))
    assert results[0].dtype == dtype
    np.testing.assert_array_equal(results[0].astype(np.float64), sign * values.numpy(), strict=True)
    for ours in results[1:]:
        np.testing.assert_array_equal(ours, indices.numpy(), strict=True)


def test_sums_match_pytorch(rare_seed):
    rng = np.random.default_rng([1, rare_seed])
    kind = ("avg", "avg", "sum", "lp")[rare_seed % 4]
    dtype = pick(rng, *FLOATS, *{"avg": INTEGERS[::2], "sum": INTEGERS[:4], "lp": []}[kind])
    case = TorchCase(rng, dtype, ["positive", "negative"], pads=kind != "lp")

    def average(x, **keywords):
        # PyTorch has no `divisor_override` in one dimension.
        extra = [1] * (len(case.kernel) == 1)
        pool = case.theirs("avg") if not extra else functional.avg_pool2d
        stride, padding = case.window["stride"] + extra, case.window["padding"] + [0] * len(extra)
        x = x.reshape(*x.shape, *extra)
        y = pool(x, case.kernel + extra, stride, padding, case.ceil_mode, **keywords)
        return (y[..., 0] if extra else y).numpy()

    if kind == "lp":
        p = pick(rng, 1, 2, 3, 1.5)
        (result,) = case.ours(pooling.lp_pool, p=p)
        expected = average(case.wide.abs() ** p, divisor_override=1) ** (1 / p)
    elif kind == "sum":
        (result,) = case.ours(pooling.sum_pool)
        expected = average(case.wide, divisor_override=1)
    else:
        divisor = pick(rng, "valid", "padded", "kernel", 100)
        (result,) = case.ours(pooling.avg_pool, divisor=divisor)
        override = {"kernel": math.prod(case.kernel), 100: 100}.get(divisor)
        expected = average(
            case.wide, count_include_pad=divisor == "padded", divisor_override=override
        )
    assert result.shape == expected.shape
    assert result.dtype == (np.int32 if kind == "sum" and dtype in INTEGERS else dtype)
    if dtype in INTEGERS:
        np.testing.assert_array_equal(result, np.rint(expected))
    else:
        check_sums(result, expected, dtype)


def test_filters_match_scipy(rare_seed):
    rng = np.random.default_rng([2, rare_seed])
    ndim = between(rng, 1, 5)
    shape = [between(rng, 4, 4 + round(20_000 ** (1 / ndim))) for _ in range(ndim)]
    axes = rng.permutation(ndim)[: between(rng, 1, min(ndim, 3))].tolist()
    size = [between(rng, 1, min(shape[axis], 40 // len(axes) ** 2)) for axis in axes]
    window = {"stride": 1, "axes": axes, "padding": [(k // 2, (k - 1) // 2) for k in size]}
    if rare_seed % 3 == 0:
        dtype = pick(rng, np.float32, np.float64)
        x = make_data(rng, "positive", shape, dtype)
        result = pooling.avg_pool(in_any_layout(rng, x), size, divisor="kernel", **window)
        # SciPy keeps a running sum, which needs the wider type.
        expected = ndimage.uniform_filter(x.astype(np.float64), size, mode="constant", axes=axes)
        np.testing.assert_allclose(result, expected, rtol=2e-6 if dtype == np.float32 else 1e-12)
        return
    x = make_data(rng, "random", shape, pick(rng, np.float32, np.float64, np.uint8, np.int16))
    ours, theirs = pick(
        rng, (pooling.max_pool, ndimage.maximum_filter), (pooling.min_pool, ndimage.minimum_filter)
    )
    result = np.asarray(ours(in_any_layout(rng, x), size, **window))
    np.testing.assert_array_equal(result, theirs(x, size, axes=axes), strict=True)


SCIPY_MODES = {"edge": "nearest", "reflect": "mirror", "wrap": "wrap"}
FILTERS = {
    pooling.max_pool: ndimage.maximum_filter,
    pooling.min_pool: ndimage.minimum_filter,
    pooling.avg_pool: ndimage.uniform_filter,
    pooling.sum_pool: lambda x, size, **mode: (
        ndimage.uniform_filter(x, size, **mode) * np.prod(size)
    ),
    pooling.lp_pool: lambda x, size, **mode: FILTERS[pooling.sum_pool](x * x, size, **mode) ** 0.5,
}


def test_borders_match_scipy(rare_seed):
    rng = np.random.default_rng([3, rare_seed])
    ndim, border = between(rng, 1, 3), list(SCIPY_MODES)[rare_seed % 3]
    shape = [between(rng, 3, 3 + round(5_000 ** (1 / ndim))) for _ in range(ndim)]
    axes = rng.permutation(ndim)[: between(rng, 1, 2)].tolist()
    size = [between(rng, 2, min(2 * shape[axis] - 1, 36 // len(axes) ** 2)) for axis in axes]
    padding = [(k // 2, (k - 1) // 2) for k in size]
    ours, theirs = list(FILTERS.items())[rare_seed % len(FILTERS)]
    x = make_data(rng, "positive", shape, pick(rng, np.float32, np.float64))
    result = ours(in_any_layout(rng, x), size, stride=1, padding=padding, border=border, axes=axes)
    expected = theirs(x.astype(np.float64), size, mode=SCIPY_MODES[border], axes=axes)
    if ours in (pooling.max_pool, pooling.min_pool):
        np.testing.assert_array_equal(result, expected)
    else:
        # SciPy keeps a running sum.
        np.testing.assert_allclose(result, expected, rtol=2e-6 if x.dtype == np.float32 else 1e-12)


@pytest.mark.parametrize(
    ("border", "mode"), [("edge", "replicate"), ("reflect", "reflect"), ("wrap", "circular")]
)
def test_border_matches_pytorch(border, mode):
    image = torch.randint(0, 256, (1, 3, 40, 70)).to(memory_format=torch.channels_last)
    expected = functional.avg_pool2d(functional.pad(image.double(), (1, 2, 3, 0), mode), 4, 2)
    window = {"stride": 2, "padding": [(3, 0), (1, 2)], "border": border}
    assert pooling.avg_pool(image.byte(), (4, 4), **window).equal(expected.round().byte())


def test_real_sizes():
    rng = np.random.default_rng(0)
    image = rng.random((1080, 1920), np.float32) + 100
    window = {"stride": 1, "padding": "same"}
    np.testing.assert_array_equal(
        pooling.max_pool(image, (15, 15), **window), ndimage.maximum_filter(image, 15)
    )
    expected = ndimage.uniform_filter(image.astype(np.float64), 5, mode="constant")
    check_sums(pooling.avg_pool(image, (5, 5), divisor="padded", **window), expected, np.float32)

    series = rng.standard_normal(1_000_000).cumsum()
    series[rng.random(series.shape) < 0.3] = np.nan
    series[5000:6000] = np.nan
    filled = np.nan_to_num(series, nan=-np.inf)
    expected = ndimage.maximum_filter1d(filled, 101, mode="nearest", origin=50)
    rolling = pooling.max_pool(series, 101, stride=1, padding=[(100, 0)], nan="ignore")
    np.testing.assert_array_equal(rolling, np.where(np.isinf(expected), np.nan, expected))


def test_defaults_and_spellings():
    assert pooling.max_pool(X, 3).tolist() == X[:, 2::3].tolist()
    assert pooling.min_pool(X, 2, axes=range(2)).tolist() == X[::2, ::2].tolist()
    assert pooling.sum_pool(X[0], [4], padding="same", ceil_mode=True).tolist() == [3, 12]
    assert pooling.sum_pool(X[0], 2, stride=1, padding="same").tolist() == [1, 3, 5, 7, 9, 5]
    assert pooling.lp_pool(-X[0], np.int64(3), p=math.inf).tolist() == [2, 5]
    assert pooling.lp_pool(-X[0, 3:5], 2).tolist() == [5]
    assert pooling.max_pool(X[:0], 3).shape == (0, 2)
    assert pooling.max_pool(X[::-1].astype(">f4"), 6).tolist() == [[23], [17], [11], [5]]
    assert pooling.max_pool(np.ones((2,) * 12 + (1,) * 12, np.int8), 2, axes=11).size == 2**11


def test_foreign_array_of_bfloat16():
    class LikeJax(Foreign):
        dtype = np.dtype(ml_dtypes.bfloat16)

        def __array__(self, dtype=None, copy=None):
            return X.astype(self.dtype)

    tensor = torch.from_numpy(X).bfloat16()
    assert pooling.max_pool(LikeJax(tensor), 3).tolist() == X[:, 2::3].tolist()
    with pytest.raises(pooling.Error, match="NumPy cannot view this Foreign"):
        pooling.max_pool(Foreign(tensor), 3)
    assert pooling.max_pool(tensor, 3).tolist() == X[:, 2::3].tolist()


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (2, 1, 0)])
def test_any_dense_order_is_read_in_place_and_kept(order):
    x = np.ones((64, 64, 64), np.float32).transpose(order)
    pooling.max_pool(x, (8, 8))
    tracemalloc.start()
    y = pooling.max_pool(x, (8, 8))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert y.nbytes <= peak < x.nbytes / 8
    assert np.argsort(y.strides).tolist() == np.argsort(x.strides).tolist()


def test_many_sizes_share_kernels_and_the_caches_are_bounded(monkeypatch):
    sources = []

    def compile_and_note(source, target):
        sources.append(source)
        return pooling.compile(source, target="reference")

    monkeypatch.setattr(_plans, "compile", compile_and_note)
    caches = _plans._plan, _plans._compile, _plans._specialized_shapes
    for function, count in ((pooling.min_pool, 5), (pooling.sum_pool, 1)):
        sources.clear()
        for size in range(20, 40):
            assert function(np.ones((size - 18, size)), 1).shape == (size - 18, size)
        assert len(sources) == count
    for kernel in range(1, 300):
        assert pooling.max_pool(np.arange(300.0), kernel)[0] == kernel - 1
    assert max(cache.cache_info().currsize for cache in caches) <= 256
    for cache in caches:
        cache.cache_clear()


REFUSALS = {
    "x must be a NumPy or DLPack array, but is a list": lambda: pooling.max_pool([1, 2], 2),
    "holds bool; convert it to uint8": lambda: pooling.max_pool(X > 0, 2),
    "but the array holds int64": lambda: pooling.max_pool(torch.arange(4), 2),
    "bfloat16, but the array holds uint8": lambda: pooling.lp_pool(X.astype(np.uint8), 2),
    "a sum of 2 int32 values may not fit": lambda: pooling.sum_pool(X.astype(np.int32), 2),
    "has masked elements": lambda: pooling.max_pool(np.ma.masked_less(X, 1).T, 2),
    "requires a gradient": lambda: pooling.max_pool(torch.ones(4, 6, requires_grad=True).T, 2),
    "sparse or nested": lambda: pooling.max_pool(torch.ones(4).to_sparse(), 2),
    "rank 2 does not have the axes [-3, -2, -1]": lambda: pooling.max_pool(X, (1, 1, 1)),
    "axes [1, -1] repeat": lambda: pooling.max_pool(X, 1, axes=(1, -1)),
    "at least one axis": lambda: pooling.max_pool(X, ()),
    "kernel takes whole numbers, but got 1.5": lambda: pooling.max_pool(X, 1.5),
    "kernel must fit in 64 bits": lambda: pooling.max_pool(X, 2**70),
    "the stride must be at least 1, but got [0]": lambda: pooling.max_pool(X, 2, stride=0),
    "padding must have one entry for each of 1 axes": lambda: pooling.max_pool(
        X, 2, padding=(1, 0)
    ),
    "a number or a pair for each axis": lambda: pooling.max_pool(X, 2, padding=[(1, 1, 1)]),
    "one of 'same', but is 'full'": lambda: pooling.max_pool(X, 2, padding="full"),
    "along axis 0, a window of extent 5 does not fit": lambda: pooling.max_pool(X, (5, 1)),
    "cannot pool axis 1, which is empty": lambda: pooling.max_pool(X[:, :0], 1),
    "border must be one of": lambda: pooling.max_pool(X, 2, border="nearest"),
    "along axis 1, the border 'reflect' cannot extend a size of 6 by 6": lambda: pooling.sum_pool(
        X, 12, stride=1, padding="same", border="reflect"
    ),
    "no padding for the divisor": lambda: pooling.avg_pool(X, 2, border="edge", divisor="padded"),
    "nan must be one of": lambda: pooling.max_pool(X, 2, nan="omit"),
    "divisor must not be 0": lambda: pooling.avg_pool(X, 2, divisor=0),
    "p must be a positive number, but is nan": lambda: pooling.lp_pool(X, 2, p=math.nan),
    "expected numbers or a name, but got {}": lambda: pooling.max_pool(X, {}),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises(pooling.Error, match=re.escape(message)):
        REFUSALS[message]()
