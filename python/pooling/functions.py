"""Pools of NumPy, PyTorch and other DLPack arrays, each compiled on its first use."""

from collections.abc import Sequence
from typing import Any, Literal

from ._plans import run

_Sizes = int | Sequence[int]
_Padding = Literal["same"] | int | Sequence[int | Sequence[int]]
_Border = Literal["edge", "reflect", "wrap"] | None


def max_pool(
    x: Any,
    kernel: _Sizes,
    *,
    stride: _Sizes | None = None,
    padding: _Padding = 0,
    dilation: _Sizes = 1,
    border: _Border = None,
    axes: _Sizes | None = None,
    ceil_mode: bool = False,
    nan: Literal["propagate", "ignore"] = "propagate",
    return_indices: bool = False,
) -> Any:
    """The greatest element of each window.

    `kernel`, `stride` and `dilation` are one number, or one for each of `axes`. By default `axes`
    are the last `len(kernel)`, and `stride` is `kernel`. `padding` is "same", a number, or for each
    axis a number or a pair. `ceil_mode` keeps a last window that overhangs the padding. Padding
    has no value, unless `border` fills it as the mode of `numpy.pad` with that name does.

    A window that holds a NaN gives NaN, unless `nan` is "ignore". `return_indices` also returns
    where each result lies, as a row-major position over the pooled axes.
    """
    return run(
        "max",
        x,
        (axes, kernel, stride, padding, dilation, border, ceil_mode),
        (nan, return_indices),
    )


def min_pool(
    x: Any,
    kernel: _Sizes,
    *,
    stride: _Sizes | None = None,
    padding: _Padding = 0,
    dilation: _Sizes = 1,
    border: _Border = None,
    axes: _Sizes | None = None,
    ceil_mode: bool = False,
    nan: Literal["propagate", "ignore"] = "propagate",
    return_indices: bool = False,
) -> Any:
    """The least element of each window. The arguments are those of `max_pool`."""
    return run(
        "min",
        x,
        (axes, kernel, stride, padding, dilation, border, ceil_mode),
        (nan, return_indices),
    )


def avg_pool(
    x: Any,
    kernel: _Sizes,
    *,
    stride: _Sizes | None = None,
    padding: _Padding = 0,
    dilation: _Sizes = 1,
    border: _Border = None,
    axes: _Sizes | None = None,
    ceil_mode: bool = False,
    divisor: Literal["valid", "padded", "kernel"] | int = "valid",
) -> Any:
    """The mean of each window. See `max_pool` for the windows.

    `divisor` counts the window's elements that are in the array ("valid"), in the array or its
    padding ("padded"), or anywhere ("kernel"), or is a number. Integers round halves to even.
    """
    return run("avg", x, (axes, kernel, stride, padding, dilation, border, ceil_mode), (divisor,))


def sum_pool(
    x: Any,
    kernel: _Sizes,
    *,
    stride: _Sizes | None = None,
    padding: _Padding = 0,
    dilation: _Sizes = 1,
    border: _Border = None,
    axes: _Sizes | None = None,
    ceil_mode: bool = False,
) -> Any:
    """The sum of each window, which for integers is an int32. See `max_pool` for the windows."""
    return run("sum", x, (axes, kernel, stride, padding, dilation, border, ceil_mode), ())


def lp_pool(
    x: Any,
    kernel: _Sizes,
    *,
    stride: _Sizes | None = None,
    padding: _Padding = 0,
    dilation: _Sizes = 1,
    border: _Border = None,
    axes: _Sizes | None = None,
    ceil_mode: bool = False,
    p: float = 2,
) -> Any:
    """The norm `sum(abs(x) ** p) ** (1 / p)` of each window. See `max_pool` for the windows."""
    return run("lp", x, (axes, kernel, stride, padding, dilation, border, ceil_mode), (p,))
