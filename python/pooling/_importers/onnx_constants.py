"""Evaluates the ONNX nodes that compute pads, shapes and axes from constants and sizes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.reference import ReferenceEvaluator

from .._native import Error
from .onnx_nodes import Node, Operand, Sizes, op_type, shape_of, sizes_or_constant

MAX_ELEMENTS = 2**20

# These only move the elements of their first input, or for Concat of all.
_MOVES = {
    *("Concat", "Expand", "Flatten", "Gather", "Identity", "Reshape", "Slice", "Split"),
    *("Squeeze", "Tile", "Transpose", "Unsqueeze"),
}
_SIZE_ARITHMETIC = {"Add": np.add, "Sub": np.subtract, "Mul": np.multiply}
OPS = {
    *_MOVES,
    *_SIZE_ARITHMETIC,
    *("Cast", "CastLike", "ConstantOfShape", "Range", "ReduceProd", "Shape", "Size"),
    *("Abs", "Ceil", "Clip", "Div", "Floor", "Max", "Min", "Mod", "Neg"),
    *("And", "Equal", "Greater", "Less", "Not", "Or", "Where"),
}


def can_fold(node: onnx.NodeProto, inputs: Sequence[Operand | None]) -> bool:
    return op_type(node) in OPS and all(
        value is None
        or isinstance(value, Sizes)
        or (isinstance(value, np.ndarray) and value.size <= MAX_ELEMENTS)
        for value in inputs
    )


def _model_of(
    node: onnx.NodeProto, inputs: Sequence[NDArray[Any] | None], opset: int
) -> onnx.ModelProto:
    """A model of `node` alone, with `inputs` as its initializers."""
    helper = onnx.helper
    names = ["" if value is None else f"input{i}" for i, value in enumerate(inputs)]
    alone = helper.make_node(node.op_type, names, [f"output{i}" for i in range(len(node.output))])
    alone.attribute.extend(node.attribute)
    constants = [
        onnx.numpy_helper.from_array(value, name)
        for name, value in zip(names, inputs, strict=True)
        if value is not None
    ]
    outputs = [helper.make_empty_tensor_value_info(name) for name in alone.output]
    graph = helper.make_graph([alone], "constant", [], outputs, constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)])


def _evaluate(
    node: onnx.NodeProto, inputs: Sequence[NDArray[Any] | None], opset: int
) -> list[NDArray[Any]]:
    try:
        model = _model_of(node, inputs, opset)
        for output in onnx.shape_inference.infer_shapes(model, strict_mode=True).graph.output:
            count = math.prod(1 if size is None else size for size in shape_of(output.type) or ())
            if count > MAX_ELEMENTS:
                raise Error(f"it has {count} elements, but the limit is {MAX_ELEMENTS}")
        with np.errstate(divide="raise"):
            return [np.asarray(value) for value in ReferenceEvaluator(model).run(None, {})]
    except Exception as error:  # The evaluator passes on whatever NumPy raises.
        raise Error(f"cannot compute this constant: {error}") from error


def _fold_sizes(node: Node, arrays: Sequence[NDArray[Any] | None], opset: int) -> list[Operand]:
    """Folds a node of which some input holds dynamic sizes."""
    op = op_type(node.proto)
    data_count = len(arrays) if op in ("Concat", *_SIZE_ARITHMETIC) else 1
    data = [array.astype(object) for array in arrays[:data_count] if array is not None]
    parameters = [node.constant(position) for position in range(data_count, len(arrays))]
    if op == "Cast" and node.integer("to", 0) == onnx.TensorProto.INT64:
        return [Sizes(data[0])]
    if op in _SIZE_ARITHMETIC and len(data) == 2:
        try:
            return [sizes_or_constant(_SIZE_ARITHMETIC[op](*data))]
        except ValueError as error:
            raise Error(str(error)) from error
    if op not in (*_MOVES, "Shape", "Size"):
        raise Error("this op needs static sizes, but the model leaves some open")

    # The evaluator is given each element's number, and so shows where the element goes.
    elements = np.concatenate([array.ravel() for array in data])
    ends = np.cumsum([array.size for array in data])
    numbers = [
        np.arange(end - a.size, end).reshape(a.shape) for a, end in zip(data, ends, strict=True)
    ]
    results = _evaluate(node.proto, [*numbers, *parameters], opset)
    return [sizes_or_constant(elements[result]) if op in _MOVES else result for result in results]


def fold(node: onnx.NodeProto, inputs: Sequence[Operand | None], opset: int) -> Sequence[Operand]:
    """Returns the outputs of a node for which `can_fold` holds."""
    known = [value.array if isinstance(value, Sizes) else value for value in inputs]
    arrays = [value if isinstance(value, np.ndarray) else None for value in known]
    if any(isinstance(value, Sizes) for value in inputs):
        return _fold_sizes(Node(node, inputs), arrays, opset)
    return _evaluate(node, arrays, opset)
