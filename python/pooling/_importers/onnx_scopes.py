"""Walks the graphs nested in an ONNX model, and resolves their scoped names."""

import itertools
from collections import ChainMap
from collections.abc import Iterator

import onnx

from .onnx_nodes import node_name


def _bodies(node: onnx.NodeProto) -> Iterator[onnx.GraphProto]:
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.g
        yield from attribute.graphs


def graphs_within(graph: onnx.GraphProto) -> Iterator[onnx.GraphProto]:
    """Yields `graph` and the bodies of its control flow, to any depth."""
    yield graph
    for node in graph.node:
        for body in _bodies(node):
            yield from graphs_within(body)


def _given_values(graph: onnx.GraphProto) -> list[onnx.ValueInfoProto | onnx.TensorProto]:
    """What `graph` defines before its first node."""
    return [*graph.input, *graph.initializer, *(s.values for s in graph.sparse_initializer)]


def _defined_names(graph: onnx.GraphProto) -> set[str]:
    names = {value.name for value in _given_values(graph)}
    return names.union(*(node.output for node in graph.node)) - {""}


def _rename(graph: onnx.GraphProto, outer: ChainMap[str, str], taken: set[str]) -> None:
    new_names = {}
    for name in sorted(_defined_names(graph), key=str):
        numbered = (f"{name}#{number}" for number in itertools.count(2))
        new_names[name] = next(n for n in itertools.chain([name], numbered) if n not in taken)
        taken.add(new_names[name])

    # A name means the enclosing graph's value until this graph defines its own.
    scope = outer.new_child()
    for value in _given_values(graph):
        if value.name:
            scope[value.name] = new_names[value.name]
            value.name = scope[value.name]
    for node in graph.node:
        node.input[:] = [scope.get(name, name) for name in node.input]
        for body in _bodies(node):
            _rename(body, scope, taken)
        node.name = node_name(node)
        scope.update({name: new_names[name] for name in node.output if name})
        node.output[:] = [scope.get(name, name) for name in node.output]
    for declared in (*graph.value_info, *graph.output):
        declared.name = scope.get(declared.name, declared.name)


def with_distinct_names(model: onnx.ModelProto) -> onnx.ModelProto:
    """`model`, or a copy of it, in which no two graphs define one name.

    Sibling bodies often do, and a body may hide a name of the graph around it. The outermost
    graph keeps its names.
    """
    names = [name for graph in graphs_within(model.graph) for name in _defined_names(graph)]
    if len(set(names)) == len(names):
        return model
    copy = onnx.ModelProto()
    copy.CopyFrom(model)
    _rename(copy.graph, ChainMap(), set())
    return copy
