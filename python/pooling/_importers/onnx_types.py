"""Finds the type of every value in a whole ONNX network."""

import math

import onnx

from .._native import Error
from . import onnx_stand_ins
from .onnx_model import Model
from .onnx_nodes import blaming, op_type, shape_of
from .onnx_scopes import graphs_within

# Shape inference reads the values of small constants only, such as Reshape's sizes.
_MOST_ELEMENTS_READ = 64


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

    functions: list[onnx.FunctionProto] = []
    for body in graphs_within(graph):
        inferable = set()
        for node in body.node:
            with blaming(node):
                function = onnx_stand_ins.replace_by_call(node, f"f{len(functions)}")
            if function:
                functions.append(function)
            if function or onnx.defs.has(op_type(node)):
                inferable.update(node.output)
        for value in (*body.value_info, *body.output):
            if value.name in inferable and value.type.HasField("tensor_type"):
                value.type.tensor_type.ClearField("shape")
    opsets = [*model.proto.opset_import, onnx.helper.make_opsetid(onnx_stand_ins.DOMAIN, 1)]
    return onnx.helper.make_model(graph, opset_imports=opsets, functions=functions)


def infer_types(model: Model) -> dict[str, onnx.TypeProto]:
    """Maps names to their inferred types, or failing that to their declared ones."""
    try:
        inferred = onnx.shape_inference.infer_shapes(_outline(model), data_prop=True)
    except (onnx.shape_inference.InferenceError, onnx.checker.ValidationError, ValueError) as error:
        raise Error(f"cannot infer the model's shapes: {error}") from error
    types: dict[str, onnx.TypeProto] = {}
    for graph in (*graphs_within(model.proto.graph), *graphs_within(inferred.graph)):
        for value in (*graph.output, *graph.value_info, *graph.input):
            is_known = value.name in types and types[value.name].tensor_type.elem_type
            if not is_known or shape_of(value.type) is not None:
                types[value.name] = value.type
    return types
