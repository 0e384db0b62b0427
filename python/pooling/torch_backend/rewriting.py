"""The pass that replaces groups by calls, in the graph that holds both forward and backward."""

import hashlib
import operator
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch._inductor import config
from torch._inductor.custom_graph_pass import CustomGraphPass
from torch._inductor.pattern_matcher import stable_topological_sort
from torch.fx import Graph, Node

from .._importers.fields import complete_order
from .._importers.torch_patterns import aten_name
from .._native import Error
from . import decompositions
from .group_op import GROUP
from .grouping import Group, plan_groups
from .lifting import REDUCTIONS, Lifting
from .programs import encode
from .sizes import Sizes, add_call, example_size
from .terms import Term
from .vetting import find_unfit_nodes

# Below this many taps, Inductor's code ends before a call of ours has begun. Its global pools are
# vector code in any layout, and stay ahead for longer.
_LEAST_TAPS = 1 << 16
_LEAST_GLOBAL_TAPS = 1 << 18


@cache
def _hash_of_sources() -> str:
    package = Path(__file__).parent.parent
    paths = sorted(
        p for folder in ("torch_backend", "_importers") for p in (package / folder).glob("*.py")
    )
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


def _compute_sizes_from_inputs(graph: Graph, sizes: Sizes) -> None:
    """A tensor should not have to exist only for its size to be read."""
    for node in graph.find_nodes(op="call_function", target=torch.ops.aten.sym_size.int):
        with suppress(Error), graph.inserting_before(node):
            if isinstance(size := sizes.build(sizes.extent(node)), Node):
                node.replace_all_uses_with(size)
                graph.erase_node(node)


def _memory_order(node: Node) -> list[int]:
    value = node.meta["val"]
    long_dims = [dim for dim, size in enumerate(value.shape) if example_size(size) != 1]
    return sorted(long_dims, key=lambda dim: -example_size(value.stride(dim)))


def _depends_on_strides(node: Node) -> bool:
    is_reinterpreting = node.target is torch.ops.aten.view.dtype
    return is_reinterpreting or aten_name(node).startswith(("as_strided", "view_as_complex"))


def _must_keep_strides(graph: Graph) -> bool:
    """Whether a group's results need eager mode's strides. Inductor otherwise adapts to them."""
    # The branches of `torch.cond` must agree. Only the outermost graph describes its results.
    is_subgraph = "desc" not in graph.output_node().meta
    # Freezing traces each `view` again, before Inductor has made it a `reshape`.
    return is_subgraph or config.freezing or any(map(_depends_on_strides, graph.nodes))


def _replace(old: Node, new: Node, keeps_strides: bool) -> None:
    graph, aten, value = old.graph, torch.ops.aten, old.meta["val"]
    if keeps_strides and _memory_order(new) != _memory_order(old):
        order = complete_order(_memory_order(old), range(value.ndim))
        new = add_call(graph, aten.permute.default, new, order)
        new = add_call(graph, aten.clone.default, new, memory_format=torch.contiguous_format)
        new = add_call(graph, aten.permute.default, new, list(map(order.index, range(value.ndim))))
    # Inductor gives the graph's results the strides that it finds here.
    new.meta["val"] = value
    old.replace_all_uses_with(new)


class _Rewriter:
    def __init__(self, graph: Graph, sizes: Sizes, options: Mapping[str, Any]) -> None:
        self._graph = graph
        self._sizes = sizes
        self._options = options
        self._positions = {node: position for position, node in enumerate(graph.nodes)}
        self._results: dict[Term, Node] = {}
        self._keeps_strides = _must_keep_strides(graph)

    def insert(self, group: Group) -> None:
        graph, inputs = self._graph, group.inputs
        text, dynamic = encode(inputs, group.steps, group.results, self._options)
        nodes = [term.nodes[0] for term in group.steps if term.nodes]
        last = max(nodes, key=self._positions.__getitem__)
        with graph.inserting_before(last):
            tensors = [self._results.get(term) or term.nodes[0] for term in inputs]
            call = add_call(graph, GROUP, text, tensors, list(map(self._sizes.build, dynamic)))
            decompositions.copy_provenance(last, call)
            # A group that ends in an activation checkpoint may have begun before it.
            if not group.is_repeatable:
                call.meta.pop("recompute", None)
            for position, term in enumerate(group.results):
                self._results[term] = result = add_call(graph, operator.getitem, call, position)
                decompositions.copy_provenance(call, result)
                for node in term.nodes:
                    # Values that are equal must not come to share their memory.
                    is_first = node is term.nodes[0]
                    new = (
                        result
                        if is_first
                        else add_call(graph, torch.ops.aten.clone.default, result)
                    )
                    _replace(node, new, self._keeps_strides)


class TakeGroups(CustomGraphPass):
    """`options` are those of `pooling.compile`. The user's own passes run `afterwards`."""

    def __init__(self, options: Mapping[str, Any], afterwards: list[Any]) -> None:
        self._options = dict(options)
        self._afterwards = afterwards

    def uuid(self) -> Any:
        others = [p.uuid() if isinstance(p, CustomGraphPass) else None for p in self._afterwards]
        return (
            None if None in others else (_hash_of_sources(), sorted(self._options.items()), others)
        )

    def __call__(self, graph: Graph) -> None:
        names = {aten_name(node) for node in graph.nodes}
        if any("pool" in name or name in REDUCTIONS for name in names):
            with decompositions.fake_mode_of(graph.nodes):
                self._take_groups(graph)
        decompositions.decompose_delayed(graph)
        for other in self._afterwards:
            other(graph)

    def _is_worthwhile(self, taps: int, is_global: bool, device: torch.device) -> bool:
        if "target" in self._options:
            return True
        # On a GPU, a window is never shared between blocks.
        return (
            device.type == "cpu" and taps >= _LEAST_GLOBAL_TAPS
            if is_global
            else taps >= _LEAST_TAPS
        )

    def _choose_groups(self, graph: Graph, sizes: Sizes) -> list[Group]:
        unfit: set[Node] = set()
        while True:
            lifting = Lifting(graph, sizes, self._is_worthwhile, unfit)
            plan = plan_groups(lifting, sizes, "target" in self._options)
            # An unfit node is the origin of no term that a group may take, so each round adds some.
            if not (more := find_unfit_nodes(plan, self._options)):
                return plan.groups
            unfit |= more

    def _take_groups(self, graph: Graph) -> None:
        decompositions.decompose_norms_before_pools(graph)
        sizes = Sizes(graph)
        _compute_sizes_from_inputs(graph, sizes)
        graph.eliminate_dead_code()
        rewriter = _Rewriter(graph, sizes, self._options)
        for group in self._choose_groups(graph, sizes):
            rewriter.insert(group)
        stable_topological_sort(graph)
        graph.eliminate_dead_code()
