"""Extracts the pools of a whole ONNX network, one function each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import onnx

from .._native import Error
from . import onnx_constants, onnx_nodes, onnx_pools
from .ir import DTYPES, INTEGERS
from .onnx_model import Model, argument_of
from .onnx_nodes import Node, Operand, blaming, node_name, op_type, shape_of
from .onnx_quantization import DEQUANTIZE, QUANTIZE
from .onnx_scopes import graphs_within
from .onnx_types import infer_types

_CODE_TYPES = {onnx.helper.np_dtype_to_tensor_dtype(DTYPES[element]) for element in INTEGERS}
# What a model reduces in these types is shapes, indices or masks.
_NO_DATA_TYPES = (onnx.TensorProto.INT64, onnx.TensorProto.UINT64, onnx.TensorProto.BOOL)


class _Network:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._types = infer_types(model)
        graphs = list(graphs_within(model.proto.graph))
        self.nodes = [node for graph in graphs for node in graph.node]
        self._outputs = {value.name for graph in graphs for value in graph.output}
        self._producers = {name: node for node in self.nodes for name in node.output if name}
        self._users: dict[str, list[onnx.NodeProto]] = defaultdict(list)
        for node in self.nodes:
            for name in node.input:
                self._users[name].append(node)

    def _type(self, name: str) -> onnx.TypeProto:
        return self._types.get(name, onnx.TypeProto())

    def _is_per_tensor(self, node: onnx.NodeProto, codes: Iterable[str]) -> bool:
        """Whether a QuantizeLinear or DequantizeLinear has one scale, and integer `codes`."""
        return any(self._type(name).tensor_type.elem_type in _CODE_TYPES for name in codes) and all(
            self._model.is_constant(name) and self._model.constant(name).size == 1
            for name in filter(None, node.input[1:])
        )

    def _with_quantization(self, pool: onnx.NodeProto) -> list[onnx.NodeProto]:
        """The pool, between its DequantizeLinear and QuantizeLinear if it can work on codes."""
        before, after = self._producers.get(pool.input[0]), self._users[pool.output[0]]
        if (
            "Lp" not in op_type(pool)
            and op_type(pool) != "MaxUnpool"
            and pool.output[0] not in self._outputs
            and len(after) == 1
            and before is not None
            and op_type(before) in DEQUANTIZE
            and op_type(after[0]) in QUANTIZE
            and self._is_per_tensor(before, before.input[:1])
            and self._is_per_tensor(after[0], [*after[0].output, *after[0].input[2:]])
        ):
            return [before, pool, after[0]]
        return [pool]

    def _parameter_nodes(self, pool: onnx.NodeProto) -> list[onnx.NodeProto]:
        """The nodes that compute a pool's axes, scales or shape from constants and shapes."""
        names, pending = set(), list(pool.input[onnx_nodes.data_input_count(pool) :])
        while pending:
            name = pending.pop()
            if not name or name in names or self._model.is_constant(name):
                continue
            node = self._producers.get(name)
            if node is None or op_type(node) not in onnx_constants.OPS:
                raise Error(f"it needs '{name}', which is known only when the model runs")
            names.add(name)
            if op_type(node) != "Shape":
                pending += node.input
        return [node for node in self.nodes if names.intersection(node.output)] if names else []

    def _arguments(self, nodes: Sequence[onnx.NodeProto]) -> dict[str, Operand]:
        """Arguments for the data that `nodes` read and do not define."""
        defined = {output for node in nodes for output in node.output}
        return {
            used: argument_of(used, self._type(used), nodes)
            for node in nodes
            for used in node.input[: onnx_nodes.data_input_count(node)]
            if used not in defined and not self._model.is_constant(used)
        }

    def _known_output_shape(self, pool: onnx.NodeProto) -> dict[str, Operand]:
        """The static type of a MaxUnpool's result, in place of the nodes that compute its shape."""
        if op_type(pool) != "MaxUnpool" or not any(pool.input[2:3]):
            return {}
        name, shape = pool.input[2], shape_of(self._type(pool.output[0]))
        source = self._producers.get(name)
        is_direct = self._model.is_constant(name) or (source and op_type(source) == "Shape")
        if is_direct or shape is None or None in shape:
            return {}
        return {name: np.array(shape, np.int64)}

    def is_global_reduction(self, node: onnx.NodeProto) -> bool:
        """Whether `node` reduces just the spatial axes, with the channels first or last."""
        if op_type(node) not in onnx_pools.REDUCTIONS or not node.input:
            return False
        type_ = self._type(node.input[0])
        if type_.tensor_type.elem_type in _NO_DATA_TYPES:
            return False
        try:
            sources = self._parameter_nodes(node)
            values = self._model.translate(self._arguments(sources), sources)
            inputs = [self._model.look_up(name, values) for name in node.input[1:] if name]
            axes = onnx_pools.reduced_axes(Node(node, [None, *inputs])) or []
        except Error:  # A pool has fixed axes.
            return False
        if (shape := shape_of(type_)) is None:
            return len(axes) > 1
        rank = len(shape)
        spatial = set(range(2, rank)), set(range(1, rank - 1))
        return rank > 2 and {axis % rank for axis in axes} in spatial

    def import_pool(self, name: str, pool: onnx.NodeProto) -> str:
        with blaming(pool):
            if op_type(pool) not in onnx_pools.CONVERTERS:
                raise Error("this kind of pool is not supported")
            if not pool.input or not pool.output:
                raise Error("it needs an input and an output")
            nodes, known = self._with_quantization(pool), self._known_output_shape(pool)
            sources = [] if known else self._parameter_nodes(pool)
            inputs = self._arguments([*nodes, *sources]) | known
        outputs = [nodes[-1].output[0], *filter(None, pool.output[1:])]
        return self._model.import_function(name, inputs, [*sources, *nodes], outputs)


def import_pools(model: Model) -> str:
    network = _Network(model)
    functions: dict[str, str] = {}
    for node in network.nodes:
        if onnx_pools.is_pool(node) or network.is_global_reduction(node):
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
