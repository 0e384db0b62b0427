"""Translates ONNX's QuantizeLinear and DequantizeLinear."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import onnx

from .._native import Error
from . import pool_ops
from .ir import INTEGERS, Quantization, Tensor, element_named
from .onnx_nodes import CONTRIB, Node, Operand, element_of

# ONNX Runtime writes its own for 16-bit codes, which ONNX gained only with opset 21.
QUANTIZE = ("QuantizeLinear", f"{CONTRIB}QuantizeLinear")
DEQUANTIZE = ("DequantizeLinear", f"{CONTRIB}DequantizeLinear")


def quantization_at(node: Node, position: int) -> Quantization:
    """Reads the scale at this input, and the zero point after it."""
    scale, zero_point = node.scalar(position), node.scalar(position + 1)
    if scale is None or not 0 < scale.item() < math.inf:
        raise Error(f"the scale must be positive and finite, but is {scale}")
    if zero_point is not None and zero_point.dtype.kind not in "iu":
        raise Error(f"the zero point must be an integer, but is {zero_point.dtype}")
    return Quantization(scale.item(), 0 if zero_point is None else int(zero_point.item()))


def input_codes(node: Node) -> Tensor:
    """The first input, with the scale and zero point that follow it."""
    x = node.data()
    if x.element not in INTEGERS or x.quantization:
        raise Error(f"the input must be integer codes, but is {x.type}")
    return replace(x, quantization=quantization_at(node, 1))


def _dequantize(node: Node) -> Sequence[Operand]:
    return [input_codes(node)]


def _quantize(node: Node) -> Sequence[Operand]:
    x, zero_point = node.data(), node.scalar(2)
    if not x.quantization:
        raise Error("the input must come from a DequantizeLinear")
    if zero_point is None:
        element = element_of(node.integer("output_dtype", 0) or onnx.TensorProto.UINT8)
    else:
        element = element_named(zero_point.dtype.name)
    codes = pool_ops.requantize(x, x.quantization, quantization_at(node, 1), element)
    return [replace(codes, quantization=None)]


CONVERTERS: dict[str, Callable[[Node], Sequence[Operand]]] = {
    **dict.fromkeys(QUANTIZE, _quantize),
    **dict.fromkeys(DEQUANTIZE, _dequantize),
}
