"""Extracts the pools of a whole ONNX network, one function each."""

import re
from collections import defaultdict
from collections.abc import Iterable

import onnx

from .._native import Error
from . import onnx_nodes, onnx_pools
from .ir import DTYPES, INTEGERS
from .onnx_model import Model, argument_of, shape_of
from .onnx_nodes import Operand, blaming, node_name, op_type
from .onnx_quantization import DEQUANTIZE, QUANTIZE
from .onnx_scopes import graphs_within
from .onnx_types import infer_types

_CODE_TYPES = {onnx.helper.np_dtype_to_tensor_dtype(DTYPES[element]) for element in INTEGERS}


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
            and before is not None
            and op_type(before) in DEQUANTIZE
            and op_type(after[0]) in QUANTIZE
            and self._is_per_tensor(before, before.input[:1])
            and self._is_per_tensor(after[0], [*after[0].output, *after[0].input[2:]])
        ):
            return [before, pool, after[0]]
        return [pool]

    def import_pool(self, name: str, pool: onnx.NodeProto) -> str:
        with blaming(pool):
            if op_type(pool) not in onnx_pools.CONVERTERS:
                raise Error("this kind of pool is not supported")
            if not pool.input or not pool.output:
                raise Error("it needs an input and an output")
            nodes = self._nodes_around(pool)
            inputs: dict[str, Operand] = {}
            defined = {output for node in nodes for output in node.output}
            for node in (pool, *nodes):
                for used in node.input[: onnx_nodes.data_input_count(node)]:
                    if used not in defined and not self._model.is_constant(used):
                        inputs[used] = argument_of(used, self._type(used), nodes)
            for used in filter(None, pool.input[2:] if pool.op_type == "MaxUnpool" else []):
                if used not in defined and not self._model.is_constant(used):
                    inputs[used] = self._output_sizes(pool)
        outputs = [nodes[-1].output[0], *filter(None, pool.output[1:])]
        return self._model.import_function(name, inputs, nodes, outputs)

    def _output_sizes(self, unpool: onnx.NodeProto) -> tuple[int, ...]:
        """Stands in for an `output_shape` that the network computes."""
        shape = shape_of(self._type(unpool.output[0]))
        if shape is None or None in shape:
            raise Error("its output_shape is computed, and no static output shape is declared")
        return tuple(size for size in shape if size is not None)


def import_pools(model: Model) -> str:
    network = _Network(model)
    functions: dict[str, str] = {}
    for node in network.nodes:
        if onnx_pools.is_pool(node):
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
