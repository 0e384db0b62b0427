"""The back end of `torch.compile(model, backend="pooling")`.

It replaces the pools of Dynamo's graph, and runs all else as it stands. So nothing but the pools
differs from eager mode, and PyTorch's own autograd records the rest.
"""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.fx import GraphModule

from .._native import Error
from ..executable import Executable, compile
from .graph import replace_pools

__all__ = ["compile_graph"]

_OPTIONS = ("target", "threads", "cpu", "features", "cache")


def compile_graph(
    graph: GraphModule,
    example_inputs: Sequence[Any],
    *,
    options: Mapping[str, Any] | None = None,
    mode: str | None = None,
) -> Callable[..., Any]:
    """Returns a function that runs `graph` with its pools compiled, each on its first call.

    `options` are those of `pooling.compile`. Its `target` is for tensors on the CPU, since those
    on a GPU always take `cuda`. `mode` tunes Inductor, and has no effect here.
    """
    settings = dict(options or {})
    if unknown := [name for name in settings if name not in _OPTIONS]:
        raise Error(f"unknown option {unknown[0]!r}; the options are {', '.join(_OPTIONS)}")

    @functools.cache
    def compile_for(source: str, device: torch.device) -> Executable:
        if device.type not in ("cpu", "cuda"):
            raise Error(f"there is no target for the device '{device}'")
        overrides: dict[str, Any] = {"target": "cuda"} if device.type == "cuda" else {}
        return compile(source, **settings | overrides)

    # Branches, loops and checkpointed regions are graphs of their own.
    for module in graph.modules():
        if isinstance(module, GraphModule):
            replace_pools(module, compile_for)
    return graph.forward
