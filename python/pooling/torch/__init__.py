"""Runs PyTorch's own pooling ops here, in eager mode. Importing this defines `torch.ops.pooling`.

`enable` replaces the kernels at the bottom of PyTorch's dispatcher. Autograd, `vmap`, autocast and
tensor subclasses all act above that, and so remain PyTorch's.
"""

import warnings
from typing import Any

import torch
from torch.autograd.forward_ad import unpack_dual

from .aten import DEVICE_KEYS, OPS, AtenOp
from .kernels import make_compiler
from .ops import Settings, register, run_plan
from .runner import get_runner

__all__ = ["disable", "enable", "is_enabled"]

_IDENTITY = "func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> { return %x : tensor<1xf32> }"

# PyTorch withdraws a library's kernels when the library is freed.
_overrides: list[torch.library.Library] = []


def _run(op: AtenOp, device_key: str, keys: torch.DispatchKeySet, *values: Any) -> Any:
    # At this depth only the profiler can see another op, so other calls spare the dispatch.
    if torch._C._autograd._profiler_enabled() and Settings.runner.find_plan(op, values):
        return op.twin(*values)
    return run_plan(op, device_key, keys, *values)


def _run_without_indices(
    op: AtenOp, device_key: str, keys: torch.DispatchKeySet, *values: Any
) -> Any:
    """Takes a max pool before PyTorch asks for its indices, unless something may need them."""
    x, autograd_key = values[0], f"Autograd{device_key}"
    below = keys.remove(getattr(torch.DispatchKey, autograd_key))
    if (
        below.highestPriorityTypeId() == getattr(torch.DispatchKey, device_key)
        and not (x.requires_grad and torch.is_grad_enabled())
        and unpack_dual(x).tangent is None
    ):
        return _run(op, device_key, below, *values)
    return op.kernels[autograd_key].call_boxed(keys, *values)


def _override_kernels() -> torch.library.Library:
    library = torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for op in OPS.values():
            # On a GPU, PyTorch spells this one with `max_pool2d_with_indices`, and has its strides.
            for key in ("CPU",) if op.name == "max_pool1d" else DEVICE_KEYS:
                if op.is_composite:
                    register(library, op.name, f"Autograd{key}", _run_without_indices, op, key)
                register(library, op.name, key, _run, op, key)
    return library


def enable(*, only_if_faster: bool = True, **options: Any) -> None:
    """Makes PyTorch's pools and their gradients run here, on every thread, until `disable`.

    Small tensors stay with PyTorch unless `only_if_faster` is False. `options` are those of
    `pooling.compile`, whose `target` is for tensors on the CPU.
    """
    if options:
        # Later, a bad value would look like a pool that does not compile, and go unnoticed.
        make_compiler(options)(_IDENTITY, torch.device("cpu"))
    Settings.runner = get_runner(bool(only_if_faster), **options)
    if not _overrides:
        _overrides.append(_override_kernels())


def disable() -> None:
    """Gives the pools back to PyTorch."""
    _overrides.clear()
    Settings.runner = get_runner(True)


def is_enabled() -> bool:
    return bool(_overrides)
