"""Translates ONNX's QuantizeLinear and DequantizeLinear."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from .._native import Error
from . import elementwise, pool_ops
from .ir import FLOATS, INTEGERS, Quantization, Tensor, element_named
from .onnx_nodes import CONTRIB, Dequantized, Node, Operand, element_of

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
    if x.element not in INTEGERS:
        raise Error(f"the input must be integer codes, but is {x.type}")
    return replace(x, quantization=quantization_at(node, 1))


def _declared_element(node: Node) -> str | None:
    data_type = node.integer("output_dtype", 0)
    return element_of(data_type) if data_type else None


def _element_of_input(node: Node, position: int) -> str | None:
    value = node.scalar(position)
    return None if value is None else element_named(value.dtype.name)


def _dequantize(node: Node) -> Sequence[Operand]:
    codes = input_codes(node)
    element = _declared_element(node) or _element_of_input(node, 1)
    if element is None or element not in FLOATS:
        raise Error(f"the result must be a float, not {element}")
    return [Dequantized(elementwise.dequantize(codes, quantization_at(node, 1), element), codes)]


def _quantize(node: Node) -> Sequence[Operand]:
    x, quantization = node.operand(0), quantization_at(node, 1)
    element = _element_of_input(node, 2) or _declared_element(node) or "ui8"
    if isinstance(x, Dequantized) and x.codes.quantization:
        codes = pool_ops.requantize(x.codes, x.codes.quantization, quantization, element)
        return [replace(codes, quantization=None)]
    if element not in ("i8", "ui8", "i16", "ui16"):
        raise Error(f"the result must be an integer of 8 or 16 bits, not {element}")
    return [elementwise.quantize(node.data(), quantization, element)]


def convert_dequantized(
    convert: Callable[[Tensor], Sequence[Operand]], x: Dequantized, *, is_pool: bool
) -> Sequence[Operand]:
    """Applies a node to both forms of `x`. The result keeps codes if they are still exact."""
    results = convert(x.real)
    try:
        codes, *indices = convert(x.codes)
    except Error:  # Such as an Lp pool, or a Pad with another value than 0.
        return results
    real = results[0]
    if not (isinstance(real, Tensor) and isinstance(codes, Tensor) and codes.quantization):
        return results
    # An average of codes is rounded by the QuantizeLinear that finds it, and must not be before.
    if pool_ops.is_unrounded(x.codes) and (is_pool or not pool_ops.is_unrounded(codes)):
        return results
    return [Dequantized(real, codes), *indices]


CONVERTERS: dict[str, Callable[[Node], Sequence[Operand]]] = {
    **dict.fromkeys(QUANTIZE, _quantize),
    **dict.fromkeys(DEQUANTIZE, _dequantize),
}
