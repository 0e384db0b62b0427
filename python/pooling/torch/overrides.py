"""The kernels that take the place of PyTorch's own.

They lie at the bottom of the dispatcher. Autograd, `vmap`, autocast and tensor subclasses all act
above that, and so remain PyTorch's.
"""

import warnings
from functools import cache
from typing import Any

import torch
from torch import DispatchKey, DispatchKeySet
from torch.autograd.forward_ad import unpack_dual

from .aten import AUTOGRAD_KEYS, DEVICE_KEYS, OPS, AtenOp
from .coverage import can_be_faster
from .ops import Settings, register, run_plan


def _run(op: AtenOp, device_key: str, keys: DispatchKeySet, *values: Any) -> Any:
    # At this depth only the profiler can see another op, so other calls spare the dispatch.
    if torch._C._autograd._profiler_enabled() and Settings.runner.find_plan(op, values):
        with torch._C.DisableTorchFunction():
            return op.twin(*values)
    return run_plan(op, device_key, keys, *values)


@cache
def _find_device_key(op: AtenOp, raw_keys: int) -> str | None:
    """None if a subclass, a mode, a transform or another kind of tensor has a say in the call."""
    keys = DispatchKeySet.from_raw_repr(raw_keys)
    for key in (DispatchKey.AutogradFunctionality, DispatchKey.BackendSelect):
        keys = keys.remove(key)
    name: str = keys.highestPriorityTypeId().name
    # On a GPU, PyTorch's 1-D pool has the strides of the 2-D pool that it calls.
    return name if name in (("CPU",) if op.rank == 1 else DEVICE_KEYS) else None


def _run_at_autograd(op: AtenOp, own_key: str, keys: DispatchKeySet, *values: Any) -> Any:
    x = values[0]
    if (
        not (x.requires_grad and torch.is_grad_enabled())
        and (device_key := _find_device_key(op, keys.raw_repr()))
        and unpack_dual(x).tangent is None
    ):
        return _run(op, device_key, keys, *values)
    return op.kernels[own_key].call_boxed(keys, *values)


def _run_in_inference_mode(op: AtenOp, keys: DispatchKeySet, *values: Any) -> Any:
    if device_key := _find_device_key(op, keys.raw_repr()):
        return _run(op, device_key, keys, *values)
    return op.overload.redispatch(keys.remove(DispatchKey.BackendSelect), *values)


def _override_composite(library: torch.library.Library, op: AtenOp) -> None:
    """Takes a max pool before PyTorch asks for its indices, unless something may need them."""
    for key in AUTOGRAD_KEYS:
        register(library, op.name, key, _run_at_autograd, op, key)
    # If this op had a kernel for a device, `torch.export` would no longer decompose it.
    register(library, op.name, "BackendSelect", _run_in_inference_mode, op)


def override_kernels(only_if_faster: bool) -> torch.library.Library:
    """PyTorch goes back to its own kernels when the result is freed."""
    library = torch.library.Library("aten", "IMPL")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "(?s).*Overriding a previously registered kernel")
        for op in OPS.values():
            if op.is_composite:
                _override_composite(library, op)
                continue
            for key in DEVICE_KEYS:
                if can_be_faster(op, key) or not only_if_faster:
                    register(library, op.name, key, _run, op, key)
    return library


def forget_dispatch_decisions() -> None:
    """Tracing remembers which keys have kernels, and finds no gradient at one that has gone."""
    for op in OPS.values():
        op.overload._dispatch_cache.clear()
