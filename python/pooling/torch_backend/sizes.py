"""The dynamic sizes of a graph: as expressions, as their values in the example, and as nodes."""

import functools
import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import sympy
import torch
from torch.fx import Graph, Node
from torch.fx.node import map_arg
from torch.utils._sympy.functions import FloorDiv, Max, Min, Mod, PythonMod

from .._native import Error
from .terms import Extent

_OPERATORS: dict[Any, Callable[..., Any]] = {
    sympy.Add: operator.add,
    sympy.Mul: operator.mul,
    sympy.Pow: operator.pow,
    FloorDiv: operator.floordiv,
    Mod: operator.mod,
    PythonMod: operator.mod,
    Max: torch.sym_max,
    Min: torch.sym_min,
}


def add_call(graph: Graph, target: Callable[..., Any], *args: Any, **constants: Any) -> Node:
    """Adds a node at the graph's insertion point, with its fake value."""
    node = graph.call_function(target, args, constants)
    node.meta["val"] = target(*map_arg(args, lambda argument: argument.meta["val"]), **constants)
    return node


def example_size(size: int | torch.SymInt) -> int:
    """The value that `size` had when it was traced. Asking for it adds no guard."""
    return size if isinstance(size, int) else int(size.node.hint)


class Sizes:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._nodes: dict[sympy.Expr, Node] = {}
        self._examples: dict[sympy.Expr, sympy.Integer] = {}
        for node in graph.find_nodes(op="placeholder"):
            size = node.meta.get("val")
            is_backed = isinstance(size, torch.SymInt) and size.node.hint is not None
            if is_backed and size.node.expr.is_Symbol:
                self._nodes.setdefault(size.node.expr, node)
                self._examples[size.node.expr] = sympy.Integer(example_size(size))

    def extent(self, size: int | torch.SymInt | Node) -> Extent:
        """Raises `Error` unless `size` can be computed from the graph's inputs."""
        size = size.meta["val"] if isinstance(size, Node) else size
        if isinstance(size, int):
            return size
        expression = size.node.expr
        for part in sympy.preorder_traversal(expression):
            if not (part.is_Integer or part in self._nodes or part.func in _OPERATORS):
                raise Error(f"the size {expression} is not known from the inputs")
        return int(expression) if expression.is_Integer else expression

    def example(self, extent: Extent) -> int:
        return extent if isinstance(extent, int) else int(extent.xreplace(self._examples))

    def count(self, shape: Iterable[Extent]) -> int:
        return math.prod(map(self.example, shape))

    def build(self, extent: Extent) -> Node | int:
        """Computes `extent` at the graph's insertion point."""
        if isinstance(extent, int) or extent.is_Integer:
            return int(extent)
        if extent.is_Symbol:
            return self._nodes[extent]
        combine = functools.partial(add_call, self._graph, _OPERATORS[extent.func])
        return functools.reduce(combine, map(self.build, extent.args))
