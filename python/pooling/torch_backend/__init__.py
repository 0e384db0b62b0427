"""The back end of `torch.compile(model, backend="pooling")`.

It is Inductor with one more pass, which gives each group of ops around a pool to this compiler.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from torch._inductor import config, list_mode_options
from torch._inductor.compile_fx import compile_fx, compile_fx_inner
from torch.fx import GraphModule

from .._native import Error
from ..torch.kernels import OPTIONS
from .decompositions import early_decompositions, spell_circular_pads_as_concatenations
from .guards import guard_derivatives
from .rewriting import TakeGroups

__all__ = ["compile_graph"]


def _generate_code(*args: Any, **kwargs: Any) -> Any:
    # PyTorch 2.13 cannot make a cache key of our decompositions, and by now Inductor's own apply.
    kwargs.pop("get_decomp_fn", None)
    return compile_fx_inner(*args, **kwargs)


def compile_graph(
    graph: GraphModule,
    example_inputs: Sequence[Any],
    *,
    options: Mapping[str, Any] | None = None,
    mode: str | None = None,
) -> Callable[..., Any]:
    """Compiles `graph` with Inductor. Its groups are compiled here, each on its first call.

    `options` holds Inductor's options, and the keywords of `pooling.compile`. Among these,
    `target` is for tensors on the CPU, since those on a GPU always take `cuda`.
    """
    ours: dict[str, Any] = {}
    patches = dict(list_mode_options(mode)) if mode else {}
    known = config.get_config_copy()
    for name, value in (options or {}).items():
        if name in OPTIONS:
            ours[name] = os.fsdecode(value) if isinstance(value, os.PathLike) else value
        elif name.replace("-", "_") in known:
            patches[name.replace("-", "_")] = value
        else:
            raise Error(
                f"unknown option {name!r}; the options are {', '.join(OPTIONS)}, and Inductor's"
            )

    if any("pool" in getattr(node.target, "__name__", "") for node in graph.graph.nodes):
        spell_circular_pads_as_concatenations(graph.graph)
        graph.recompile()
    with config.patch(patches):
        theirs = config.joint_custom_pre_pass or []
        table = early_decompositions() if config.use_joint_graph_passes else None
    afterwards = list(theirs) if isinstance(theirs, list | tuple) else [theirs]
    patches["joint_custom_pre_pass"] = TakeGroups(ours, afterwards)
    compiled: Any = compile_fx(graph, example_inputs, _generate_code, patches, table)
    return guard_derivatives(compiled, graph)
