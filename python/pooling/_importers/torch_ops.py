"""Translates single ATen ops. Each converter takes the op's arguments by their schema names."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from .._native import Error
from . import pool_ops, tensor_ops
from .ir import FLOATS, Index, Size, Tensor, at_least, element_named, product
from .pool_ops import Pool
from .windows import Adaptive, Fractional, Global, Sliding


class Arguments(dict[str, Any]):
    """An op's arguments. Captured tensors are NumPy arrays."""

    # Whether the channels have been moved behind the spatial axes of each tensor.
    has_channels_last = False

    def tensor(self, name: str = "self") -> Tensor:
        return tensor_ops.as_tensor(self[name])

    def per_axis(self, name: str, rank: int, default: Sequence[int] = ()) -> list[int]:
        """A list in which one value may stand for all, and none for `default`."""
        value = self.get(name, default)
        is_one = isinstance(value, int | torch.SymInt)
        values: list[Any] = [value] if is_one else list(value or default)
        if any(isinstance(item, Index) for item in values):
            raise Error(f"{name} must not depend on a dynamic size")
        return values * rank if len(values) == 1 else values

    def spatial_axes(self, rank: int) -> range:
        x = self.tensor()
        if x.rank - rank not in (1, 2):
            raise Error(f"expected an input of rank {rank + 1} or {rank + 2}, but got {x.type}")
        end = x.rank - self.has_channels_last
        return range(end - rank, end)


def element_of(dtype: torch.dtype) -> str:
    return element_named(str(dtype).removeprefix("torch.").removeprefix("q"))


def sliding_window(rank: int, arguments: Arguments) -> Sliding:
    kernel = arguments.per_axis("kernel_size", rank)
    padding = arguments.per_axis("padding", rank, [0])
    return Sliding(
        kernel,
        arguments.per_axis("stride", rank, kernel),
        arguments.per_axis("dilation", rank, [1]),
        padding,
        padding,
        arguments["ceil_mode"],
    )


def _sliding_pool(name: str, rank: int, arguments: Arguments) -> Pool:
    x, window = arguments.tensor(), sliding_window(rank, arguments)
    if (divisor := arguments.get("divisor_override")) is not None:
        if divisor == 0:
            raise Error("divisor_override must not be 0")
        options = f"divisor<constant, value = {divisor}>"
    else:
        counts_pads = arguments.get("count_include_pad") and any(window.low)
        options = "divisor<padded>" if counts_pads else ""
    return Pool(name, x, arguments.spatial_axes(rank), window, options)


def _global_pool(name: str, arguments: Arguments) -> Pool:
    x = arguments.tensor()
    if arguments.get("dtype") is not None:
        raise Error(f"the argument dtype={arguments['dtype']} is not supported")
    axes = sorted(map(x.normalize_axis, arguments.get("dim") or range(x.rank)))
    return Pool(name, x, axes, Global())


def lp_pool(p: float, rank: int, arguments: Arguments) -> Tensor:
    """Takes the arguments of the pool with which PyTorch spells it, or at rank 0 the reduction."""
    name = "lp" if math.isfinite(p) else "max" if p > 0 else "min"
    pool = _sliding_pool(name, rank, arguments) if rank else _global_pool(name, arguments)
    if math.isfinite(p):
        options = f"{pool_ops.power_option(p)} {pool.options or 'divisor<valid>'} scaled"
    elif pool.input.element in FLOATS:
        options = "abs"
    else:
        raise Error(f"cannot take the magnitudes of {pool.input.type}")
    y = replace(pool, options=options).output
    return y if arguments.get("keepdim", True) else tensor_ops.squeeze(y, pool.axes)


def _adaptive_pool(name: str, rank: int, arguments: Arguments) -> Pool:
    """A backward op gives the output's size by its gradient. None leaves an axis unpooled."""
    x = arguments.tensor()
    axes = arguments.spatial_axes(rank)
    if "grad_output" in arguments:
        arguments["output_size"] = list(map(arguments.tensor("grad_output").size, axes))
    elif None in arguments["output_size"]:
        sizes = zip(axes, arguments["output_size"], strict=True)
        pooled = {axis: size for axis, size in sizes if size is not None}
        if not pooled:
            return Pool(name, x, axes[-1:], Sliding.identity())
        arguments["output_size"] = list(pooled.values())
        return Pool(name, x, list(pooled), Adaptive(arguments.per_axis("output_size", len(pooled))))
    return Pool(name, x, axes, Adaptive(arguments.per_axis("output_size", rank)))


def samples_of(x: Tensor, rank: int, samples: Tensor | NDArray[Any]) -> Tensor:
    """PyTorch's samples may have spare batch items, and in two dimensions put width first."""
    batch = x.size(0) if x.rank == rank + 2 else 1
    if isinstance(samples, np.ndarray):
        values = samples[:batch] if isinstance(batch, int) else samples
        values = values[..., ::-1] if rank == 2 else values
        result = tensor_ops.constant(values.astype("f8" if values.itemsize == 8 else "f4"))
    else:
        result, sizes = samples, [batch, samples.size(1)]
        if rank == 2:
            columns = [tensor_ops.extract_slice(samples, [0, 0, i], [*sizes, 1]) for i in (1, 0)]
            result = tensor_ops.concat(columns, axis=2)
        elif isinstance(batch, int) and samples.shape[0] != batch:
            result = tensor_ops.extract_slice(samples, [0, 0, 0], [*sizes, rank])
        if result.element in ("f16", "bf16"):
            result = tensor_ops.widen_to_f32(result)
    return result if x.rank == rank + 2 else tensor_ops.squeeze(result, [0])


def _fractional_pool(name: str, rank: int, arguments: Arguments) -> Pool:
    x = arguments.tensor()
    window = Fractional(*(arguments.per_axis(key, rank) for key in ("output_size", "kernel_size")))
    pool = Pool(name, x, arguments.spatial_axes(rank), window)
    if "random_samples" not in arguments:
        return pool
    return replace(pool, samples=samples_of(x, rank, arguments["random_samples"]))


_PoolBuilder = Callable[[Arguments], Pool]


def _values(build: _PoolBuilder, arguments: Arguments) -> Tensor:
    y = build(arguments).output
    return (
        pool_ops.requantize(y, y.quantization, y.quantization, y.element) if y.quantization else y
    )


def _indexed(build: _PoolBuilder, rank: int, arguments: Arguments) -> Pool:
    pool = build(arguments)
    return replace(pool, index_space=arguments.spatial_axes(rank))


def _max_backward(build: _PoolBuilder, rank: int, arguments: Arguments) -> Tensor:
    pool = _indexed(build, rank, arguments)
    indices = arguments.tensor("indices") if "indices" in arguments else pool.results[1]
    return pool_ops.gradient(pool, arguments.tensor("grad_output"), indices)


def _avg_backward(build: _PoolBuilder, arguments: Arguments) -> Tensor:
    return pool_ops.gradient(build(arguments), arguments.tensor("grad_output"))


def _unpool(rank: int, arguments: Arguments) -> Tensor:
    x = arguments.tensor()
    axes = arguments.spatial_axes(rank)
    return pool_ops.unpool(x, arguments.tensor("indices"), axes, arguments["output_size"], axes)


def _reduction(name: str, arguments: Arguments) -> Tensor:
    pool = _global_pool(name, arguments)
    y = _values(lambda _: pool, arguments)
    return y if arguments.get("keepdim") else tensor_ops.squeeze(y, pool.axes)


def _clamp(arguments: Arguments, low: float = -math.inf, high: float = math.inf) -> Tensor:
    bounds = [
        next((arguments[key] for key in keys if arguments.get(key) is not None), default)
        for keys, default in ((("min", "min_val"), low), (("max", "max_val"), high))
    ]
    if not all(isinstance(bound, int | float) for bound in bounds):
        raise Error("the bounds must be Python numbers")
    return pool_ops.clamp(arguments.tensor(), *bounds)


def _permute(arguments: Arguments) -> Tensor:
    x = arguments.tensor()
    return tensor_ops.transpose(x, [x.normalize_axis(axis) for axis in arguments["dims"]])


def _transpose(arguments: Arguments) -> Tensor:
    x = arguments.tensor()
    a, b = x.normalize_axis(arguments["dim0"]), x.normalize_axis(arguments["dim1"])
    return tensor_ops.transpose(x, [{a: b, b: a}.get(axis, axis) for axis in range(x.rank)])


def _movedim(arguments: Arguments) -> Tensor:
    x = arguments.tensor()
    labelled = np.empty(range(x.rank))  # The size of each axis is its number.
    moved = np.moveaxis(labelled, arguments["source"], arguments["destination"])
    return tensor_ops.transpose(x, moved.shape)


def _squeeze(arguments: Arguments) -> Tensor:
    x = arguments.tensor()
    axes = arguments.per_axis("dim", 1, range(x.rank))
    return tensor_ops.squeeze(x, [axis for axis in axes if x.shape[axis] in (1, None)])


def _flatten(arguments: Arguments) -> Tensor:
    x = arguments.tensor()
    first, last = x.normalize_axis(arguments["start_dim"]), x.normalize_axis(arguments["end_dim"])
    groups = [[axis] for axis in range(x.rank)]
    groups[first : last + 1] = [list(range(first, last + 1))]
    return tensor_ops.collapse(x, groups)


def _reshape(arguments: Arguments) -> Tensor:
    x = arguments.tensor()
    sizes: list[Size] = list(arguments["size" if "size" in arguments else "shape"])
    if -1 in sizes:
        known = product(size for size in sizes if size != -1)
        sizes[sizes.index(-1)] = product(x.sizes()) // at_least(known, 1)
    return tensor_ops.reshape(x, sizes)


Converter = Callable[[Arguments], Tensor | NDArray[Any] | Pool | Size]


def _pool_converters(rank: int) -> dict[str, Converter]:
    """A converter that returns a `Pool` is of an op with two results."""
    max_, avg = partial(_sliding_pool, "max", rank), partial(_sliding_pool, "avg", rank)
    adaptive_max = partial(_adaptive_pool, "max", rank)
    adaptive_avg = partial(_adaptive_pool, "avg", rank)
    fractional_max = partial(_fractional_pool, "max", rank)
    pool = f"pool{rank}d"
    return {
        f"max_{pool}": partial(_values, max_),
        f"max_{pool}_backward": partial(_max_backward, max_, rank),
        f"max_{pool}_with_indices": partial(_indexed, max_, rank),
        f"max_{pool}_with_indices_backward": partial(_max_backward, max_, rank),
        f"avg_{pool}": partial(_values, avg),
        f"avg_{pool}_backward": partial(_avg_backward, avg),
        f"adaptive_max_{pool}": partial(_indexed, adaptive_max, rank),
        f"adaptive_max_{pool}_backward": partial(_max_backward, adaptive_max, rank),
        f"adaptive_avg_{pool}": partial(_values, adaptive_avg),
        f"_adaptive_avg_{pool}": partial(_values, adaptive_avg),
        f"_adaptive_avg_{pool}_backward": partial(_avg_backward, adaptive_avg),
        f"fractional_max_{pool}": partial(_indexed, fractional_max, rank),
        f"fractional_max_{pool}_backward": partial(_max_backward, fractional_max, rank),
        f"max_un{pool}": partial(_unpool, rank),
    }


CLAMPS: dict[str, Converter] = {
    **dict.fromkeys(["clamp", "clamp_max", "clamp_min", "clip", "hardtanh"], _clamp),
    "relu": partial(_clamp, low=0),
    "relu6": partial(_clamp, low=0, high=6),
}

CONVERTERS: dict[str, Converter] = {
    **_pool_converters(1),
    **_pool_converters(2),
    **_pool_converters(3),
    **CLAMPS,
    **{f"{name}_": converter for name, converter in CLAMPS.items()},
    **dict.fromkeys(
        ["alias", "clone", "contiguous", "detach", "detach_", "lift_fresh_copy"],
        lambda arguments: arguments["self"],
    ),
    "amax": partial(_reduction, "max"),
    "amin": partial(_reduction, "min"),
    "flatten": _flatten,
    "mean": partial(_reduction, "avg"),
    "movedim": _movedim,
    "permute": _permute,
    "reshape": _reshape,
    "squeeze": _squeeze,
    "sym_size": lambda arguments: arguments.tensor().size(arguments["dim"]),
    "transpose": _transpose,
    "unsqueeze": lambda arguments: tensor_ops.unsqueeze(arguments.tensor(), [arguments["dim"]]),
    "view": _reshape,
}
