"""Keeps pools and the ops around them whole until groups are chosen, then decomposes the rest."""

import operator
import re
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._guards import detect_fake_mode
from torch._inductor.decomposition import select_decomp_table
from torch.fx import Graph, Node
from torch.fx.experimental.proxy_tensor import make_fx
from torch.fx.node import map_arg

from .._importers.torch_patterns import aten_name

_DELAYED = re.compile(
    r"aten\.(\w*pool\dd\w*|re(flection|plication)_pad\w+|repeat|native_group_norm)\."
)
# What the partitioner, activation checkpoints and the profiler know of a node.
_PROVENANCE = ("ac_graph_id", "custom", "partitioner_tag", "recompute", "seq_nr", "stack_trace")


def early_decompositions() -> dict[Any, Callable[..., Any]]:
    return {op: rule for op, rule in select_decomp_table().items() if not _DELAYED.match(str(op))}


def fake_mode_of(nodes: Iterable[Node]) -> Any:
    return detect_fake_mode([node.meta.get("val") for node in nodes])


def copy_provenance(source: Node, node: Node) -> None:
    node.meta.update({key: source.meta[key] for key in _PROVENANCE if key in source.meta})


def _inline(node: Node, function: Callable[..., Any]) -> None:
    """Replaces `node` with what `function` traces to, under all of Inductor's decompositions."""
    graph, inputs = node.graph, node.all_input_nodes

    def call(*values: Any) -> Any:
        args, kwargs = map_arg((node.args, node.kwargs), dict(zip(inputs, values, strict=True)).get)
        return function(*args, **kwargs)

    values = [x.meta["val"] for x in inputs]
    with fake_mode_of(inputs), enable_python_dispatcher(), torch.no_grad():
        traced = make_fx(call, select_decomp_table())(*values).graph
    traced.eliminate_dead_code()
    copies = dict(zip(traced.find_nodes(op="placeholder"), inputs, strict=True))
    with graph.inserting_before(node):
        results: Any = graph.graph_copy(traced, copies)
    for copy in set(copies.values()).difference(inputs):
        copy_provenance(node, copy)
    if isinstance(results, Node):
        node.replace_all_uses_with(results)
    else:
        for pick in list(node.users):
            assert pick.target is operator.getitem
            pick.replace_all_uses_with(results[pick.args[1]])
            graph.erase_node(pick)
    graph.erase_node(node)


def decompose_delayed(graph: Graph) -> None:
    table = select_decomp_table()
    for node in list(graph.nodes):
        if aten_name(node) and node.target in table and _DELAYED.match(str(node.target)):
            _inline(node, node.target)


def _group_norm(
    x: torch.Tensor,
    weight: torch.Tensor | None,
    bias: torch.Tensor | None,
    batch: int,
    channels: int,
    positions: int,
    groups: int,
    epsilon: float,
) -> tuple[torch.Tensor, ...]:
    """Unlike Inductor's, this never reshapes the result, which can so join a pool's group."""
    y = x.to(torch.promote_types(x.dtype, torch.float32))
    grouped, dims = y.unflatten(1, (groups, -1)), list(range(2, x.ndim + 1))
    mean = grouped.mean(dims, keepdim=True)
    scale = ((grouped - mean).square().mean(dims, keepdim=True) + epsilon).rsqrt()

    def for_each_channel(values: torch.Tensor) -> torch.Tensor:
        sizes = [-1, -1, channels // groups if groups > 1 else 1, *values.shape[3:]]
        return values.expand(sizes).flatten(1, 2)

    y = (y - for_each_channel(mean)) * for_each_channel(scale)
    per_channel = [-1, *[1] * (x.ndim - 2)]
    y = y if weight is None else y * weight.view(per_channel)
    y = y if bias is None else y + bias.view(per_channel)
    return y.to(x.dtype), *(values.flatten(1).to(x.dtype) for values in (mean, scale))


def decompose_norms_before_pools(graph: Graph) -> None:
    for node in graph.find_nodes(
        op="call_function", target=torch.ops.aten.native_group_norm.default
    ):
        if any("pool" in aten_name(user) for pick in node.users for user in pick.users):
            _inline(node, _group_norm)


def spell_circular_pads_as_concatenations(graph: Graph) -> None:
    """In Dynamo's graph. Below autograd, such a pad is a series of copies that hides what it is."""
    aten = torch.ops.aten
    for node in graph.find_nodes(op="call_function", target=torch._C._nn.pad):
        given: dict[str, Any] = dict(zip(("input", "pad", "mode"), node.args, strict=False))
        x, amounts, mode = map((given | node.kwargs).get, ("input", "pad", "mode"))
        if mode != "circular" or not isinstance(amounts, list | tuple):
            continue
        if not all(type(n) is int and n >= 0 for n in amounts):
            continue
        with graph.inserting_before(node):
            for axis, (low, high) in enumerate(zip(amounts[::2], amounts[1::2], strict=True), 1):
                before = [graph.call_function(aten.slice.Tensor, (x, -axis, -low))] if low else []
                after = (
                    [graph.call_function(aten.slice.Tensor, (x, -axis, 0, high))] if high else []
                )
                x = graph.call_function(aten.cat.default, ([*before, x, *after], -axis))
            node.replace_all_uses_with(graph.call_function(aten.contiguous.default, (x,)))
        graph.erase_node(node)
