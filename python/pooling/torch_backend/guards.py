"""Keeps from Inductor's code the derivatives that it would get wrong in silence."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch.autograd import forward_ad

_ADVICE = (
    "Code from torch.compile has no {}. To run its pools here, call pooling.torch.enable()"
    " and use the model without torch.compile."
)


def _check_gradients(grads: Sequence[torch.Tensor | None]) -> tuple[Any, ...] | None:
    # Autograd records during a backward pass only for `create_graph=True`.
    if torch.is_grad_enabled():
        raise RuntimeError(_ADVICE.format("second derivatives, which create_graph=True asks for"))
    given = [grad for grad in grads if grad is not None]
    if not all(map(torch._C._has_storage, given)):
        raise RuntimeError(_ADVICE.format("batched gradients"))
    if not any(grad._is_zerotensor() for grad in given):
        return None
    # These have no memory, and a kernel would read from address 0.
    return tuple(torch.zeros_like(g) if g is not None and g._is_zerotensor() else g for g in grads)


def guard_derivatives(
    compiled: Callable[..., Any], eager: Callable[..., Any]
) -> Callable[..., Any]:
    def run(*inputs: Any) -> Any:
        if forward_ad._current_level >= 0:
            return eager(*inputs)
        results = compiled(*inputs)
        for x in results:
            if getattr(x, "grad_fn", None) and (node := _compiled_node(x)):
                node.register_prehook(_check_gradients)
                break
        return results

    return run


def _compiled_node(x: torch.Tensor) -> Any:
    node = (x if x._base is None else x._base).grad_fn
    return node if type(node).__name__ == "CompiledFunctionBackward" else None
