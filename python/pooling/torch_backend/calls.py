"""What runs in the place of a pool: it picks a plan for its tensors, and records the gradient."""

from typing import Any

import torch

from .._native import Error
from .kernels import Compiler
from .plans import Plan, Tensors, TracedPool

# With dynamic shapes each size has a plan, though they share their kernels.
_MAX_PLANS = 256


class _Differentiable(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, plan: Plan, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        results, saved = plan.run_and_save(tensors)
        ctx.plan = plan
        ctx.save_for_backward(*saved)
        ctx.set_materialize_grads(False)
        return results

    @staticmethod
    def backward(ctx: Any, grad: torch.Tensor | None, *_: None) -> tuple[Any, ...]:
        gradient = None if grad is None else _find_gradient(ctx.plan, grad, ctx.saved_tensors)
        return None, gradient, *[None] * (len(ctx.needs_input_grad) - 2)


@torch.compiler.disable  # type: ignore[untyped-decorator]
def _find_gradient(plan: Plan, grad: torch.Tensor, saved: Tensors) -> torch.Tensor:
    # Autograd records during a backward pass only for `create_graph=True`.
    run = plan.record_backward if torch.is_grad_enabled() else plan.run_backward
    return run(grad, saved)


def _signature(value: Any) -> Any:
    if isinstance(value, torch.Tensor):
        return value.shape, value.stride(), value.dtype, value.device, value.requires_grad
    return value


class PoolCall:
    """Takes the values of `pool.inputs`, and returns what the ATen op would.

    Layouts are read here and not from the trace, whose strides are only PyTorch's forecast.
    """

    __name__ = "pool"

    def __init__(self, pool: TracedPool, compiler: Compiler, returns_pair: bool) -> None:
        self._pool = pool
        self._compiler = compiler
        self._returns_pair = returns_pair
        self._plans: dict[Any, Plan | str] = {}

    def __call__(self, x: torch.Tensor, *others: Any) -> Any:
        if x.dtype != self._pool.dtype and x.is_floating_point():
            x = x.to(self._pool.dtype)
        values = (x, *others)
        plan = self._get_plan(values)
        tensors = [values[position] for position in plan.positions]
        if plan.needs_gradient:
            results = _Differentiable.apply(plan, *tensors)  # type: ignore[no-untyped-call]
        else:
            results = plan.run(tensors)
        if self._returns_pair:
            return (*results, None)[:2]
        return results[0].squeeze(plan.dropped_axes) if plan.dropped_axes else results[0]

    def _get_plan(self, values: tuple[Any, ...]) -> Plan:
        key = (torch.is_grad_enabled(), *map(_signature, values))
        if (plan := self._plans.get(key)) is None:
            try:
                plan = Plan(self._pool, values, self._compiler)
            except Error as refusal:
                plan = str(refusal)
            if len(self._plans) >= _MAX_PLANS:
                self._plans.clear()
            self._plans[key] = plan
        if isinstance(plan, str):
            raise Error(plan)
        return plan
