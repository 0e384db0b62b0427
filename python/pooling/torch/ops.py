"""Defines `torch.ops.pooling`: a twin of each of PyTorch's pooling ops, with the same schema."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import torch
from torch.autograd.forward_ad import unpack_dual

from .._native import Error
from .aten import DEVICE_KEYS, OPS, AtenOp
from .runner import get_runner

_library = torch.library.Library("pooling", "FRAGMENT")


class Settings:
    """`enable` replaces the runner, so that its options hold for the twins too."""

    runner = get_runner(True)


def run_plan(op: AtenOp, device_key: str, keys: torch.DispatchKeySet, *values: Any) -> Any:
    if plan := Settings.runner.find_plan(op, values):
        try:
            return plan(values)
        except Error:
            pass  # The kernel has met an index or a sample that it does not expect.
    if op.is_composite and op.rank > 1:
        # PyTorch's spelling of this op would pass through Python again.
        with_indices = OPS[f"{op.name}_with_indices"].kernels[device_key]
        return with_indices.call_boxed(keys, *values)[0]
    return op.kernels[device_key].call_boxed(keys, *values)


def _make_fake_results(op: AtenOp, *values: Any) -> Any:
    """PyTorch's own fake kernels do not always give the strides of its real ones."""
    x = values[op.input_position]
    layout = op.result_layout(x)
    results = x if op.is_backward else op.overload(*values)
    if isinstance(results, tuple):
        return tuple(layout.empty(y.shape, y.dtype, y.device) for y in results)
    return layout.empty(results.shape, results.dtype, results.device)


def _call_twin(name: str, arguments: dict[str, Any]) -> Any:
    op = OPS[name]
    return op.twin(*map(arguments.__getitem__, op.parameters))


def _find_gradient(op: AtenOp, arguments: dict[str, Any], grad: torch.Tensor) -> torch.Tensor:
    """The gradient of the op's first argument. The gradient of a gradient is a pool again."""
    if not op.is_backward and "unpool" not in op.name:
        return _call_twin(f"{op.name}_backward", arguments | {"grad_output": grad})  # type: ignore[no-any-return]
    if (indices := arguments.get("indices")) is not None:
        return grad.flatten(-op.rank).gather(-1, indices.flatten(-op.rank)).view(indices.shape)
    sizes = arguments["grad_output"].shape[-op.rank :]
    forward = op.name.removesuffix("_backward")
    return _call_twin(forward, arguments | {"self": grad, "output_size": sizes})  # type: ignore[no-any-return]


def _call_below_autograd(op: AtenOp, values: Sequence[Any]) -> Any:
    with torch._C._AutoDispatchBelowAutograd():
        return op.twin(*values)


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, op: AtenOp, *values: Any) -> Any:
        results = _call_below_autograd(op, values)
        arguments = op.bind(values)
        if isinstance(results, tuple):
            arguments["indices"] = results[1]
        # No gradient reads these, so the caller may change them, as with ATen's ops.
        arguments.pop("self" if "unpool" in op.name else "random_samples", None)
        ctx.op = op
        ctx.names = [name for name, value in arguments.items() if isinstance(value, torch.Tensor)]
        ctx.save_for_backward(*map(arguments.pop, ctx.names))
        ctx.numbers = arguments
        ctx.set_materialize_grads(False)
        return results

    @staticmethod
    def backward(ctx: Any, grad: torch.Tensor | None, *_: None) -> tuple[Any, ...]:
        arguments = ctx.numbers | dict(zip(ctx.names, ctx.saved_tensors, strict=True))
        gradients: list[torch.Tensor | None] = [None] * len(ctx.needs_input_grad)
        if grad is not None and ctx.needs_input_grad[1]:
            gradients[1] = _find_gradient(ctx.op, arguments, grad)
        if ctx.op.is_backward and ctx.needs_input_grad[2]:
            gradients[2] = torch.zeros_like(arguments["self"])
        return tuple(gradients)


def _max_pool_with_gradient(op: AtenOp, arguments: dict[str, Any]) -> Any:
    if op.rank > 1:
        return _call_twin(f"{op.name}_with_indices", arguments)[0]
    rows = {
        "self": arguments["self"].unsqueeze(-2),
        "kernel_size": [1, *arguments["kernel_size"]],
        "stride": [1, *(arguments["stride"] or arguments["kernel_size"])],
        "padding": [0, *arguments["padding"]],
        "dilation": [1, *arguments["dilation"]],
    }
    return _call_twin("max_pool2d_with_indices", arguments | rows)[0].squeeze(-2)


def _record_derivatives(op: AtenOp, keys: torch.DispatchKeySet, *values: Any) -> Any:
    """`torch.library.register_autograd` would drop tangents, and refuses `torch.func`."""
    tensors = [value for value in values if isinstance(value, torch.Tensor)]
    if keys.has(torch.DispatchKey.FuncTorchDynamicLayerBackMode) or any(
        unpack_dual(tensor).tangent is not None for tensor in tensors
    ):
        return op.overload(*values)
    if not (torch.is_grad_enabled() and any(tensor.requires_grad for tensor in tensors)):
        return _call_below_autograd(op, values)
    if op.is_composite:
        return _max_pool_with_gradient(op, op.bind(values))
    return _Differentiable.apply(op, *values)  # type: ignore[no-untyped-call]


def register(
    library: torch.library.Library, name: str, key: str, function: Any, *bound: Any
) -> None:
    """Makes `function(*bound, keys, *values)` a kernel, which Dynamo must not trace."""
    kernel = partial(torch.compiler.disable(function), *bound)
    library.impl(name, kernel, key, with_keyset=True)


def _define(op: AtenOp) -> None:
    name = op.twin_name
    _library.define(name + str(op.schema).removeprefix(op.schema.name))
    torch.library.register_fake(op.twin, partial(_make_fake_results, op), lib=_library)
    for key in DEVICE_KEYS:
        register(_library, name, key, run_plan, op, key)
    register(_library, name, "Autograd", _record_derivatives, op)
    _library.impl(name, op.overload, "FuncTorchBatchedDecomposition")
    namesake = op.overload if op.is_backward else getattr(torch.ops.aten, name).default
    if namesake.has_kernel_for_dispatch_key(torch.DispatchKey.AutocastCPU):
        torch.library.register_autocast(op.twin, "cpu", torch.float32, lib=_library)


for _op in OPS.values():
    _define(_op)
