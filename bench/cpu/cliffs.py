"""Ordinary pools, each of a kind on which a plain implementation is very slow."""

import torch
from torch.nn import functional

from .cases import Case, Function, Program

_ATEN = torch.ops.aten


def _unpool(shape: tuple[int, ...], kernel: int) -> Program:
    pooled = functional.max_pool2d(torch.randn(shape), kernel, return_indices=True)
    return Program(lambda y, i: functional.max_unpool2d(y, i, (kernel, kernel)), pooled, True)


def _max_gradient(shape: tuple[int, ...], kernel: list[int]) -> Program:
    x, window = torch.randn(shape), (kernel, [1, 1], [0, 0], [1, 1], False)
    y, indices = _ATEN.max_pool2d_with_indices(x, *window)
    backward = _ATEN.max_pool2d_with_indices_backward
    return Program(lambda dy, x, i: backward(dy, x, *window, i), (y, x, indices))


def _avg_gradient() -> Program:
    return Program(
        lambda dy, x: _ATEN.avg_pool2d_backward(dy, x, [7, 7], [7, 7], [0, 0], False, True, None),
        (torch.randn(2, 32, 16, 16), torch.randn(2, 32, 112, 112)),
    ).channels_last()


def _lp(p: float) -> Program:
    x = torch.rand(1, 32, 224, 224)
    return Program(lambda x: functional.lp_pool2d(x, p, 3, 2), (x,)).channels_last()


def _max(function: Function, *shape: int, share_of_nan: float = 0) -> Program:
    x = torch.where(torch.rand(shape) < share_of_nan, torch.nan, torch.randn(shape))
    return Program(function, (x,), is_exact=True)


def _mean(function: Function, *shape: int) -> Program:
    return Program(function, (torch.randn(shape),))


def _fractional() -> Program:
    pool, samples = functional.fractional_max_pool2d, torch.rand(8, 64, 2)
    return _max(lambda x: pool(x, 2, 39, _random_samples=samples), 8, 64, 56, 56)


CLIFFS = [
    Case("unpool-2", lambda: _unpool((2, 32, 112, 112), 2), 3),
    Case("unpool-7", lambda: _unpool((2, 32, 112, 112), 7), 3),
    Case("max-gradient-13", lambda: _max_gradient((2, 32, 112, 112), [13, 13]), 4),
    Case("max-gradient-1000", lambda: _max_gradient((1, 1, 1, 100_000), [1, 1000]), 4),
    Case("avg-gradient-last", _avg_gradient, 2),
    Case(
        "argmax-13",
        lambda: _max(
            lambda x: functional.max_pool2d(x, 13, 1, 6, return_indices=True), 1, 32, 128, 128
        ),
        8,
    ),
    Case("lp-4", lambda: _lp(4), 4),
    Case("lp-1.5", lambda: _lp(1.5), 10),
    Case(
        "rolling-max-with-nan",
        lambda: _max(lambda x: functional.max_pool1d(x, 1000, 1), 1, 1, 10**6, share_of_nan=0.001),
        8,
    ),
    Case(
        "max-13-with-nan",
        lambda: _max(
            lambda x: functional.max_pool2d(x, 13, 1, 6), 1, 32, 112, 112, share_of_nan=0.01
        ),
        6,
    ),
    Case(
        "rolling-mean-20001",
        lambda: _mean(lambda x: functional.avg_pool1d(x, 20_001, 1), 1, 1, 100_000),
        25,
    ),
    Case("fractional", _fractional, 5),
    Case(
        "dynamic-adaptive-max",
        lambda: _max(lambda x: functional.adaptive_max_pool2d(x, 100), 2, 32, 150, 131),
        6,
        is_dynamic=True,
    ),
    Case(
        "dynamic-tiny-planes",
        lambda: _max(lambda x: functional.max_pool2d(x, 2), 64, 512, 4, 4),
        4,
        is_dynamic=True,
    ),
    Case(
        "dynamic-rgb",
        lambda: _mean(lambda x: functional.avg_pool2d(x, 5, 1, 2), 2, 3, 480, 640).channels_last(),
        4,
        is_dynamic=True,
    ),
]
