"""Extracts the pools of a whole ONNX network, one function each."""

import math
import re
from collections import defaultdict

import onnx

from .._native import Error
from . import onnx_nodes
from .onnx_model import Model, argument_of, blaming, graphs_within, node_name, shape_of
from .onnx_nodes import Operand, op_type

# Shape inference reads the values of small constants only, such as Reshape's sizes.
_MOST_ELEMENTS_READ = 64


def _declared_types(model: onnx.ModelProto) -> dict[str, onnx.TypeProto]:
    return {
        value.name: value.type
        for graph in graphs_within(model.graph)
        for value in (*graph.output, *graph.value_info, *graph.input)
    }


def _round_down(node: onnx.NodeProto) -> None:
    """Restates ceil mode as pads, since ONNX's inference gets it wrong before opset 22."""
    with blaming(node):
        window = onnx_nodes.sliding_window(onnx_nodes.Node(node))
    kept = [a for a in node.attribute if a.name not in ("ceil_mode", "pads")]
    if window.ceil or any(window.low) or any(window.high):
        high = [window.floor_high(axis) for axis in range(len(window.kernel))]
        kept.append(onnx.helper.make_attribute("pads", [*window.low, *high]))
    node.ClearField("attribute")
    node.attribute.extend(kept)


def _outline(model: Model) -> onnx.ModelProto:
    """A copy without weights, and without declared shapes where they can be inferred."""
    source = model.proto.graph
    graph = onnx.helper.make_graph(source.node, "outline", model.inputs, source.output)
    graph.value_info.extend(source.value_info)
    for tensor in source.initializer:
        graph.input.append(
            onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
        )
        if math.prod(tensor.dims) <= _MOST_ELEMENTS_READ:
            values = model.constant(tensor.name)
            graph.initializer.append(onnx.numpy_helper.from_array(values, tensor.name))

    for body in graphs_within(graph):
        inferable = set()
        for node in body.node:
            if op_type(node) in onnx_nodes.SLIDING_POOLS:
                _round_down(node)
            if onnx.defs.has(op_type(node)):
                inferable.update(node.output)
        for value in (*body.value_info, *body.output):
            if value.name in inferable and value.type.HasField("tensor_type"):
                value.type.tensor_type.ClearField("shape")
    return onnx.helper.make_model(graph, opset_imports=model.proto.opset_import)


def _infer_types(model: Model) -> dict[str, onnx.TypeProto]:
    try:
        inferred = onnx.shape_inference.infer_shapes(_outline(model), data_prop=True)
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError) as error:
        raise Error(f"cannot infer the model's shapes: {error}") from error
    types = _declared_types(model.proto)
    for name, type_ in _declared_types(inferred).items():
        if name not in types or shape_of(type_) is not None:
            types[name] = type_
    return types


class _Network:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._types = _infer_types(model)
        graphs = list(graphs_within(model.proto.graph))
        self.nodes = [node for graph in graphs for node in graph.node]
        self._outputs = {value.name for graph in graphs for value in graph.output}
        self._producers = {name: node for node in self.nodes for name in node.output if name}
        self._users: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        for node in self.nodes:
            for name in node.input:
                self._users[name].append(node)

    def _is_per_tensor(self, node: onnx.NodeProto | None, expected_op: str) -> bool:
        return (
            node is not None
            and op_type(node) == expected_op
            and all(
                self._model.is_constant(name) and self._model.constant(name).size == 1
                for name in filter(None, node.input[1:])
            )
        )

    def _nodes_around(self, pool: onnx.NodeProto) -> list[onnx.NodeProto]:
        """The pool, with its quantization or the source of its output shape."""
        if pool.op_type == "MaxUnpool":
            sources = [self._producers.get(name) for name in pool.input[2:]]
            return [node for node in sources if node and op_type(node) == "Shape"] + [pool]
        before, after = self._producers.get(pool.input[0]), self._users[pool.output[0]]
        if (
            "Lp" not in pool.op_type
            and pool.output[0] not in self._outputs
            and len(after) == 1
            and self._is_per_tensor(before, "DequantizeLinear")
            and self._is_per_tensor(after[0], "QuantizeLinear")
        ):
            return [self._producers[pool.input[0]], pool, after[0]]
        return [pool]

    def import_pool(self, name: str, pool: onnx.NodeProto) -> str:
        with blaming(pool):
            if not pool.input or not pool.output:
                raise Error("it needs an input and an output")
            nodes = self._nodes_around(pool)
            inputs: dict[str, Operand] = {}
            defined = {output for node in nodes for output in node.output}
            for node in (pool, *nodes):
                for used in node.input[: onnx_nodes.data_input_count(node)]:
                    if used not in defined and not self._model.is_constant(used):
                        type_ = self._types.get(used, onnx.TypeProto())
                        inputs[used] = argument_of(used, type_, nodes)
            for used in filter(None, pool.input[2:]):
                if used not in defined and not self._model.is_constant(used):
                    inputs[used] = self._output_sizes(pool)
        outputs = [nodes[-1].output[0], *filter(None, pool.output[1:])]
        return self._model.import_function(name, inputs, nodes, outputs)

    def _output_sizes(self, unpool: onnx.NodeProto) -> tuple[int, ...]:
        """Stands in for an `output_shape` that the network computes."""
        shape = shape_of(self._types.get(unpool.output[0], onnx.TypeProto()))
        if shape is None or None in shape:
            raise Error("its output_shape is computed, and no static output shape is declared")
        return tuple(size for size in shape if size is not None)


def import_pools(model: Model) -> str:
    network = _Network(model)
    functions: dict[str, str] = {}
    for node in network.nodes:
        if op_type(node) in onnx_nodes.POOLS:
            # The name must also serve in C, for ahead-of-time code.
            stem = re.sub(r"[^A-Za-z0-9]+", "_", node_name(node)).strip("_")
            name = stem = stem if stem[:1].isalpha() else f"pool_{stem}".rstrip("_")
            repeats = 1
            while name in functions:
                repeats += 1
                name = f"{stem}_{repeats}"
            functions[name] = network.import_pool(name, node)
    if not functions:
        raise Error("the model has no pooling node")
    return "\n".join(functions.values())
