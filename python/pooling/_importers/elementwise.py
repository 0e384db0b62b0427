"""Builders of the conversions between element types, which fuse into the pools beside them."""

import numpy as np

from .ir import DTYPES, FLOATS, Quantization, Tensor, TextOp, tensor_type
from .tensor_ops import splat


def _convert(name: str, x: Tensor, element: str) -> Tensor:
    op = TextOp(f"{name} ", x, f" : {x.type} to {tensor_type(x.shape, element)}")
    return Tensor(op, shape=x.shape, element=element)


def _apply(name: str, x: Tensor, operand: float) -> Tensor:
    op = TextOp(f"arith.{name} ", x, ", ", splat(operand, x), f" : {x.type}")
    return Tensor(op, shape=x.shape, element=x.element)


def _clamp(x: Tensor, low: float, high: float) -> Tensor:
    """NaN gives `low`."""
    return _apply("minnumf", _apply("maxnumf", x, low), high)


def _reinterpret(x: Tensor, element: str) -> Tensor:
    """Changes only the signedness, since arith takes signless integers."""
    return x if x.element == element else _convert("builtin.unrealized_conversion_cast", x, element)


def _width(element: str) -> int:
    return 8 * DTYPES[element].itemsize


def _to_float(x: Tensor, element: str) -> Tensor:
    if x.element == element:
        return x
    if x.element not in FLOATS:
        name = "arith.uitofp" if x.element.startswith("u") else "arith.sitofp"
        return _convert(name, _reinterpret(x, x.element.removeprefix("u")), element)
    if _width(x.element) == _width(element):
        x = _to_float(x, "f32")
    return _convert(
        "arith.extf" if _width(x.element) < _width(element) else "arith.truncf", x, element
    )


def _to_integer(x: Tensor, element: str) -> Tensor:
    """Keeps the low bits of the integer `x`."""
    old_width, new_width = _width(x.element), _width(element)
    if old_width != new_width:
        extend = "arith.extui" if x.element.startswith("u") else "arith.extsi"
        name = extend if old_width < new_width else "arith.trunci"
        x = _convert(name, _reinterpret(x, f"i{old_width}"), f"i{new_width}")
    return _reinterpret(x, element)


def cast(x: Tensor, element: str) -> Tensor:
    """Converts as C does: floats round toward zero to integers, and integers wrap."""
    if element in FLOATS:
        return _to_float(x, element)
    if x.element in FLOATS:
        # Out of range, fptosi gives poison, which no check of an index could catch.
        wide = "i64" if element in ("i64", "ui32") else "i32"
        x = _to_float(x, "f64" if x.element == "f64" else "f32")
        limit = np.array(2.0 ** (_width(wide) - 1), DTYPES[x.element])
        greatest = np.nextafter(limit, np.zeros_like(limit))
        x = _convert("arith.fptosi", _clamp(x, -float(limit), float(greatest)), wide)
    return _to_integer(x, element)


def quantize(x: Tensor, quantization: Quantization, element: str) -> Tensor:
    """The nearest codes of up to 16 bits, computed in f32. Halves go to even, and NaN is least."""
    x = _apply("divf", _to_float(x, "f32"), quantization.scale)
    x = Tensor(TextOp("math.roundeven ", x, f" : {x.type}"), shape=x.shape, element="f32")
    limits = np.iinfo(DTYPES[element])
    x = _clamp(_apply("addf", x, quantization.zero_point), limits.min, limits.max)
    return _to_integer(_convert("arith.fptosi", x, "i32"), element)


def dequantize(codes: Tensor, quantization: Quantization, element: str) -> Tensor:
    """The values that `codes` stand for, computed in f32."""
    x = _apply("subf", _to_float(codes, "f32"), quantization.zero_point)
    return _to_float(_apply("mulf", x, quantization.scale), element)
