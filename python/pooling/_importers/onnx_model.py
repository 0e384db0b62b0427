"""Loads an ONNX model and translates runs of its nodes to functions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.inliner
from numpy.typing import NDArray

from .._native import Error
from . import onnx_constants, onnx_indices, onnx_nodes, onnx_pools, onnx_quantization, onnx_tensors
from .ir import Tensor, argument, print_function
from .onnx_nodes import Dequantized, Node, Operand, as_data, blaming, op_type, shape_of
from .onnx_scopes import graphs_within, with_distinct_names

# The most that protobuf reads. Larger models keep their weights in external files.
MAX_FILE_BYTES = 2**31 - 1

_CONVERTERS = onnx_pools.CONVERTERS | onnx_tensors.CONVERTERS | onnx_quantization.CONVERTERS
_UNSUPPORTED = (
    "this op is not supported on data; pools_only=True or --pools-only takes just the pools"
)


def _read(path: Path) -> onnx.ModelProto:
    if path.is_char_device():
        raise Error("it is a device")
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise Error(f"it has {size} bytes, but the limit is {MAX_FILE_BYTES}")
    proto = onnx.load(path, load_external_data=False)
    # Protobuf cannot tell a file that was cut between two fields. These come last.
    if not proto.HasField("graph") or (proto.ir_version >= 3 and not proto.opset_import):
        raise Error("it lacks its graph or its opsets, and may be truncated")
    return proto


def _inline_functions(proto: onnx.ModelProto) -> onnx.ModelProto:
    # The inliner skips a function that imports another version of an opset than the model,
    # although ONNX demands that its ops are the same in both.
    aligned = onnx.ModelProto()
    aligned.CopyFrom(proto)
    versions = {opset.domain: opset.version for opset in proto.opset_import}
    for function in aligned.functions:
        for opset in function.opset_import:
            opset.version = versions.setdefault(opset.domain, opset.version)
    try:
        return onnx.inliner.inline_local_functions(aligned)
    except (RuntimeError, ValueError, onnx.checker.ValidationError) as error:
        raise Error(f"cannot inline the model's functions: {error}") from error


class Model:
    """A model whose constants are read, from external files too, only when needed."""

    def __init__(self, proto: onnx.ModelProto, directory: str = "") -> None:
        self.proto = with_distinct_names(_inline_functions(proto) if proto.functions else proto)
        self.directory = directory
        versions = [o.version for o in proto.opset_import if o.domain in ("", "ai.onnx")]
        self._opset = max(versions, default=1)
        self._constants: dict[str, Any] = {}
        for graph in graphs_within(self.proto.graph):
            self._constants |= {tensor.name: tensor for tensor in graph.initializer}
            for node in graph.node:
                if op_type(node) == "Constant" and node.output and node.attribute:
                    with blaming(node):
                        value = onnx_nodes.attribute_value(node.attribute[0])
                    self._constants[node.output[0]] = value

    @classmethod
    def load(cls, source: onnx.ModelProto | str | os.PathLike[str]) -> Model:
        if isinstance(source, onnx.ModelProto):
            return cls(source)
        if not isinstance(source, str | os.PathLike):
            raise Error(f"expected an ONNX model or a path, but got a {type(source).__name__}")
        try:
            return cls(_read(Path(source)), str(Path(source).parent))
        except Exception as error:  # Each of ONNX's file formats has errors of its own.
            raise Error(f"cannot load the ONNX model '{source}': {error}") from error

    @property
    def inputs(self) -> list[onnx.ValueInfoProto]:
        """The graph's inputs, less those that an initializer provides."""
        return [value for value in self.proto.graph.input if not self.is_constant(value.name)]

    def is_constant(self, name: str) -> bool:
        return name in self._constants

    def constant(self, name: str) -> NDArray[Any]:
        if name not in self._constants:
            raise Error(f"the value '{name}' is not defined before its use")
        value = self._constants[name]
        if not isinstance(value, onnx.TensorProto):
            array = np.array(value)
            return array.astype(np.float32) if array.dtype == np.float64 else array
        if value.data_type not in onnx.helper.get_all_tensor_dtypes():
            raise Error(f"the constant '{name}' has the unknown data type {value.data_type}")
        # Reading external data would store it in the caller's model.
        tensor = onnx.TensorProto()
        tensor.CopyFrom(value)
        try:
            return onnx.numpy_helper.to_array(tensor, self.directory)
        except (OSError, TypeError, ValueError, onnx.checker.ValidationError) as error:
            raise Error(f"cannot read the constant '{name}': {error}") from error

    def parameter_inputs(self) -> list[str]:
        """The graph's inputs on which a shape, pads, axes or a scale depend."""
        needed: set[str] = set()
        for node in reversed(self.proto.graph.node):
            op = op_type(node)
            if op in onnx_constants.OPS and op != "Shape" and needed.intersection(node.output):
                needed.update(node.input)
            elif op in _CONVERTERS:
                needed.update(node.input[onnx_nodes.data_input_count(node) :])
        return [value.name for value in self.inputs if value.name in needed]

    def check_ops(self) -> None:
        """Refuses an op that has no converter, unless it only computes a constant."""
        data = {value.name for value in self.inputs}.difference(self.parameter_inputs())
        for node in self.proto.graph.node:
            op, reads_data = op_type(node), bool(data.intersection(node.input))
            if op not in _CONVERTERS and (
                reads_data or op not in ("Constant", *onnx_constants.OPS)
            ):
                with blaming(node):
                    raise Error(_UNSUPPORTED)
            if reads_data and op != "Shape":
                data.update(filter(None, node.output))

    def import_graph(self, bound_inputs: Mapping[str, NDArray[Any]] | None = None) -> str:
        """Translates the whole graph, with `bound_inputs` as further constants."""
        self.check_ops()
        graph = self.proto.graph
        nodes = [node for node in graph.node if op_type(node) != "Constant"]
        values: dict[str, Operand] = dict(bound_inputs or {})
        for value in self.inputs:
            if value.name not in values:
                values[value.name] = argument_of(value.name, value.type, nodes)
        # Declared output shapes are ignored: those of older exporters can be wrong.
        return self.import_function("main", values, nodes, [v.name for v in graph.output])

    def _convert(
        self, proto: onnx.NodeProto, inputs: Sequence[Operand | None]
    ) -> Sequence[Operand]:
        """Returns the values of a node's outputs."""
        if onnx_constants.can_fold(proto, inputs):
            return onnx_constants.fold(proto, inputs, self._opset)
        op = op_type(proto)
        if op not in _CONVERTERS:
            raise Error(_UNSUPPORTED)
        converter = _CONVERTERS[op]
        if op == "MaxUnpool" and all(map(self._is_given, filter(None, proto.input[1:]))):
            converter = onnx_pools.free_standing_unpool
        if inputs and isinstance(inputs[0], Dequantized) and op not in onnx_quantization.QUANTIZE:
            return onnx_quantization.convert_dequantized(
                lambda x: converter(Node(proto, [x, *inputs[1:]])),
                inputs[0],
                is_pool=op in onnx_pools.CONVERTERS,
            )
        return converter(Node(proto, inputs))

    def _is_given(self, name: str) -> bool:
        """Whether a value is a constant or an input of the model, rather than computed in it."""
        return self.is_constant(name) or any(value.name == name for value in self.inputs)

    def look_up(self, name: str, values: Mapping[str, Operand]) -> Operand:
        return values[name] if name in values else self.constant(name)

    def translate(
        self, inputs: Mapping[str, Operand], nodes: Iterable[onnx.NodeProto]
    ) -> dict[str, Operand]:
        """Returns `inputs` with the outputs of `nodes`."""
        values = dict(inputs)
        for node in nodes:
            with blaming(node):
                operands = [self.look_up(used, values) if used else None for used in node.input]
                results = self._convert(node, operands)
            if op_type(node) == "Sub":
                values |= onnx_indices.share_pool(values, operands[0], results[0])
            values.update(zip(node.output, results, strict=False))
        return values

    def import_function(
        self,
        name: str,
        inputs: Mapping[str, Operand],
        nodes: Iterable[onnx.NodeProto],
        outputs: Sequence[str],
    ) -> str:
        """Translates `nodes` to a function whose arguments are the tensors among `inputs`."""
        values, results = self.translate(inputs, nodes), []
        for output in outputs:
            with blaming(f"output '{output}'"):
                results.append(as_data(self.look_up(output, values)))
        arguments = [value for value in inputs.values() if isinstance(value, Tensor)]
        return print_function(name, arguments, results)


def argument_of(name: str, type_: onnx.TypeProto, nodes: Iterable[onnx.NodeProto]) -> Tensor:
    """An argument for the value `name`. Failing a declared rank, a pool in `nodes` gives it."""
    with blaming(f"input '{name}'"):
        if not type_.tensor_type.elem_type:
            raise Error("it is not known to be a tensor of some element type")
        shape = shape_of(type_)
        for node in nodes:
            if shape is None and name in node.input[: onnx_nodes.data_input_count(node)]:
                kernel = Node(node).integers("kernel_shape", [])
                shape = (None,) * (len(kernel) + 2) if kernel else None
        if shape is None:
            raise Error("its rank is unknown")
        return argument(shape, onnx_nodes.element_of(type_.tensor_type.elem_type))
