"""Runs a plain function: finds the code for an array's type and layout, and keeps it."""

import sys
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from ._importers.ir import Shape
from ._native import Error
from ._requests import Request
from .executable import Executable, compile

_MAX_PLANS = 256
_MAX_EXECUTABLES = 128
# A pool compiles code of its own for this many shapes, and later ones share code.
_MAX_SPECIALIZED_SHAPES = 4
# Code for a dynamic size is several times slower where that size is small, as with 3 channels.
_SMALL_SIZE = 16
# The time to compile grows steeply with the number of dynamic sizes.
_MAX_BATCH_AXES = 3

_SCALARS = {int, bool, str, type(None)}


def _memory_order(request: Request, shape: Sequence[int], strides: Sequence[int]) -> list[int]:
    """The axes from the outermost in memory. Those of size 1 may have any stride, and stay put."""
    axes = [axis for axis, size in enumerate(shape) if size != 1]
    moved = sorted(axes, key=lambda axis: -abs(strides[axis]))
    # The order of the taps decides ties, so indices need the pooled axes in the array's order.
    pooled = [axis for axis in moved if axis in request.axes]
    if 0 in shape or (request.returns_indices and pooled != sorted(pooled)):
        moved = axes
    places = dict(zip(axes, moved, strict=True))
    return [places.get(axis, axis) for axis in range(len(shape))]


@lru_cache(_MAX_PLANS)
def _specialized_shapes(request: Request, order: tuple[int, ...]) -> set[Shape]:
    return set()


def _declared_shape(request: Request, order: Sequence[int], sizes: Sequence[int]) -> Shape:
    """Chooses which of the transposed array's `sizes` are dynamic."""
    # Dynamic outer sizes cost nothing.
    outer = min(max(min(map(order.index, request.axes)), 1), _MAX_BATCH_AXES)
    shape = (*[None] * outer, *sizes[outer:])
    # The bits of a float sum follow its code, which must therefore not depend on earlier calls.
    if request.is_exact:
        known = _specialized_shapes(request, tuple(order))
        if shape in known or len(known) < _MAX_SPECIALIZED_SHAPES:
            known.add(shape)
            return shape
    return tuple(size if size is not None and size <= _SMALL_SIZE else None for size in shape)


@lru_cache(_MAX_EXECUTABLES)
def _compile(source: str, target: str) -> Executable:
    return compile(source, target=target)


@lru_cache(_MAX_PLANS)
def _plan(
    name: str,
    geometry: tuple[Any, ...],
    own: tuple[Any, ...],
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    dtype: Any,
    is_on_gpu: bool,
) -> Callable[[Any], Any]:
    is_numpy = isinstance(dtype, np.dtype)
    dtype_name = dtype.name if is_numpy else str(dtype).removeprefix("torch.")
    request = Request.parse(name, geometry, own, len(shape), dtype_name)
    request.check_sizes(shape)
    order = _memory_order(request, shape, strides)
    declared = _declared_shape(request, order, [shape[axis] for axis in order])
    executable = _compile(request.write(order, declared), "cuda" if is_on_gpu else "cpu")
    if order == sorted(order):
        return executable

    permute: Any = np.ndarray.transpose if is_numpy else sys.modules["torch"].permute
    inverse = [order.index(axis) for axis in range(len(order))]
    if request.returns_indices:
        return lambda x: tuple(permute(y, inverse) for y in executable(permute(x, order)))
    return lambda x: permute(executable(permute(x, order)), inverse)


def _view_with_numpy(x: Any) -> Any:
    if not hasattr(x, "__dlpack__"):
        raise Error(f"x must be a NumPy or DLPack array, but is a {type(x).__name__}")
    # NumPy takes no bfloat16 through DLPack, but the libraries that have it offer their own view.
    if str(getattr(x, "dtype", "")) == "bfloat16" and x.__dlpack_device__()[0] == 1:
        return np.asarray(x)
    try:
        return np.from_dlpack(x)
    except (BufferError, RuntimeError, TypeError) as error:
        raise Error(
            f"NumPy cannot view this {type(x).__name__}, so pass torch.from_dlpack(x): {error}"
        ) from error


def _freeze(value: Any) -> Any:
    """Makes a key of an argument, which may hold lists and arrays."""
    if isinstance(value, tuple | list):
        return tuple([item if type(item) in _SCALARS else _freeze(item) for item in value])
    if hasattr(value, "tolist"):
        return _freeze(value.tolist())
    if not isinstance(value, Hashable):
        raise Error(f"expected numbers or a name, but got {value!r}")
    return value


def run(name: str, x: Any, geometry: tuple[Any, ...], own: tuple[Any, ...]) -> Any:
    """See `Request.parse` for the arguments."""
    if isinstance(x, np.ndarray):
        strides, is_on_gpu = x.strides, False
    elif (torch := sys.modules.get("torch")) and isinstance(x, torch.Tensor):
        if x.layout is not torch.strided or x.is_nested:
            raise Error("x must be a dense tensor, but is sparse or nested")
        strides, is_on_gpu = x.stride(), x.is_cuda
    else:
        return run(name, _view_with_numpy(x), geometry, own)
    try:
        plan = _plan(name, geometry, own, x.shape, strides, x.dtype, is_on_gpu)
    except TypeError:  # Only arguments that cannot be hashed pay for freezing.
        plan = None
    if plan is None:
        plan = _plan(name, _freeze(geometry), _freeze(own), x.shape, strides, x.dtype, is_on_gpu)
    return plan(x)
