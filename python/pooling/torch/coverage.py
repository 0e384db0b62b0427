"""Which calls of PyTorch's pools run here. All others go to PyTorch, and so do all bad calls."""

import math
from collections.abc import Sequence
from typing import Any

import torch

from .._importers.torch_ops import Arguments
from .aten import AtenOp
from .plans import Signature

_WIDE_FLOATS = (torch.float32, torch.float64)
_FLOATS = (*_WIDE_FLOATS, torch.float16, torch.bfloat16)
_INTEGERS = (torch.uint8, torch.int8, torch.int16, torch.int32)

# The least number of taps that repays a call from Python when other layers have emptied the caches.
# The GPU's figure is an estimate.
_LEAST_TAPS_SCALAR = 1 << 14
_LEAST_TAPS_VECTOR = 1 << 19
_LEAST_TAPS_GPU = 1 << 23
# PyTorch's CPU kernels are scalar unless at least this many channels are last.
_LEAST_VECTOR_CHANNELS = 8


def _takes_type(op: AtenOp, x: torch.Tensor) -> bool:
    # PyTorch places fractional windows in the input's own precision.
    if op.name.startswith("fractional") or (op.name.startswith("avg_pool3d") and x.is_cpu):
        return x.dtype in _WIDE_FLOATS
    has_integers = op.name.startswith("max_pool") and op.rank > 1 and not op.is_backward
    return x.dtype in _FLOATS or (x.dtype in _INTEGERS and has_integers and x.is_cpu)


def _takes_sliding_window(op: AtenOp, arguments: Arguments, sizes: Sequence[int]) -> bool:
    kernel, padding, dilation = (
        arguments.per_axis(name, op.rank, [default])
        for name, default in (("kernel_size", 0), ("padding", -1), ("dilation", 1))
    )
    stride = arguments.per_axis("stride", op.rank, kernel)
    lengths = set(map(len, (kernel, stride, padding, dilation)))
    if arguments.get("dilation") == [] or lengths != {op.rank} or min(stride) < 1:
        return False
    if op.name.startswith("avg_pool3d") and any(map(int.__gt__, kernel, sizes)):
        return False
    # A step longer than the input can leave a window with no tap, whose index is PyTorch's own.
    return all(
        0 <= pad <= taps // 2 and step <= size
        for taps, pad, step, size in zip(kernel, padding, dilation, sizes, strict=True)
    )


def _takes_fractional_window(op: AtenOp, arguments: Arguments, x: torch.Tensor) -> bool:
    kernel, sizes = arguments["kernel_size"], x.shape[-op.rank :]
    planes = (1, *x.shape[: -op.rank])[-2:]
    # In three dimensions PyTorch wants one position to spare.
    spare = op.rank - 2
    return (
        len(kernel) == op.rank
        and (op.is_backward or arguments["random_samples"].shape == (*planes, op.rank))
        and all(
            taps > 0 and count + taps - 1 + spare <= size
            for taps, count, size in zip(kernel, arguments["output_size"], sizes, strict=True)
        )
    )


def is_covered(op: AtenOp, values: dict[str, Any]) -> bool:
    """Whether PyTorch takes these arguments, as far as the dialect does not check that itself."""
    x, arguments = values["self"], Arguments(values)
    if x.ndim - op.rank not in (1, 2) or x.numel() == 0 or not _takes_type(op, x):
        return False
    for name, value in values.items():
        if isinstance(value, torch.Tensor):
            dtype = torch.int64 if name == "indices" else x.dtype
            if (value.dtype, value.device) != (dtype, x.device) or value.numel() == 0:
                return False
            if name != "random_samples" and value.shape[: -op.rank] != x.shape[: -op.rank]:
                return False
    if (sizes := values.get("output_size")) is not None and (
        len(sizes) != op.rank or min(sizes) < 1
    ):
        return False
    if op.name.startswith("fractional"):
        return _takes_fractional_window(op, arguments, x)
    if op.name == "max_unpool3d":
        return len(values["stride"]) == len(values["padding"]) == 3 and min(values["stride"]) > 0
    return "ceil_mode" not in values or _takes_sliding_window(op, arguments, x.shape[-op.rank :])


def can_be_faster(op: AtenOp, device_key: str) -> bool:
    """On a CPU, PyTorch's other gradients already run at about the speed of memory."""
    return device_key != "CPU" or not op.is_backward or op.name.startswith("avg")


def is_faster_here(signature: Signature) -> bool:
    """`bench/eager.py --pools` shows the outcome of these rules."""
    op, values, pooled_shape = signature.op, signature.values, signature.pooled_shape
    x, windows = values["self"], math.prod(pooled_shape)
    taps = max(x.numel(), windows)
    if "kernel_size" in values and "indices" not in values:
        taps = max(taps, windows * math.prod(Arguments(values).per_axis("kernel_size", op.rank)))
    if x.is_cuda:
        return bool(taps >= _LEAST_TAPS_GPU)
    is_last = not signature.result_layout.is_row_major
    if not can_be_faster(op, "CPU"):
        return False
    if ("unpool" in op.name or "adaptive" in op.name) and (
        is_last or math.prod(pooled_shape[-op.rank :]) == 1
    ):
        return False
    has_vectors = is_last and x.shape[-op.rank - 1] >= _LEAST_VECTOR_CHANNELS
    least = _LEAST_TAPS_VECTOR if has_vectors or op.name == "max_pool1d" else _LEAST_TAPS_SCALAR
    return bool(taps >= least)


def may_be_refused(op: AtenOp, x: torch.Tensor) -> bool:
    """Whether PyTorch may refuse this call, as it does all of its kernels that can vary."""
    can_vary = "unpool" in op.name or (x.is_cuda and op.is_backward)
    return can_vary and torch.are_deterministic_algorithms_enabled()
