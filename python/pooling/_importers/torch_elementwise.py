"""Translates ATen's elementwise ops on floats and masks.

As in eager mode, an op on 16-bit floats computes in f32 and then rounds.
"""

import math
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Any

import numpy as np

from .._native import Error
from .fields import BOOL, Field, Scalar, broadcast_sizes
from .ir import DTYPES, FLOATS, scalar_literal

Number = bool | int | float


def constant(value: Number, element: str) -> Scalar:
    if element == BOOL:
        return Scalar(BOOL, f"arith.constant {str(bool(value)).lower()}")
    if element in FLOATS:
        with np.errstate(over="ignore"):
            value = float(np.array(float(value)).astype(DTYPES[element]))
    return Scalar(element, f"arith.constant {scalar_literal(value, element)} : {element}")


def _apply(name: str, *arguments: Scalar, result: str = "") -> Scalar:
    element = arguments[-1].element
    operands = ", ".join(f"{{{number}}}" for number in range(len(arguments)))
    return Scalar(result or element, f"{name} {operands} : {element}", arguments)


def _compare(predicate: str, lhs: Scalar, rhs: Scalar) -> Scalar:
    name = "arith.cmpf" if lhs.element in FLOATS else "arith.cmpi"
    return _apply(f"{name} {predicate},", lhs, rhs, result=BOOL)


def convert(x: Scalar | Number, element: str) -> Scalar:
    """Converts among floats and masks, and between a mask and the byte that stores it."""
    if not isinstance(x, Scalar):
        return constant(x, element)
    if x.element == element:
        return x
    if element == BOOL:
        return _compare("une" if x.element in FLOATS else "ne", x, constant(0, x.element))
    if x.element == BOOL:
        return _apply("arith.select", x, constant(1, element), constant(0, element))
    old, new = DTYPES[x.element].itemsize, DTYPES[element].itemsize
    if old == new:
        return convert(convert(x, "f32"), element)
    name = "arith.extf" if old < new else "arith.truncf"
    return Scalar(element, f"{name} {{0}} : {x.element} to {element}", (x,))


class _Operands:
    """An op's arguments. Indexing gives one in the type in which the op computes."""

    def __init__(self, arguments: Mapping[str, Any], result: str) -> None:
        self.raw = arguments
        self.result = result

    def __getitem__(self, name: str) -> Scalar:
        return self.number(self.raw[name])

    def number(self, value: Scalar | Number) -> Scalar:
        if self.result not in FLOATS:
            raise Error("this op is not supported on masks")
        return convert(value, "f64" if self.result == "f64" else "f32")

    def mask(self, name: str) -> Scalar:
        return convert(self.raw[name], BOOL)

    def scaled(self, name: str) -> Scalar:
        if self.raw.get("alpha", 1) == 1:
            return self[name]
        return _apply("arith.mulf", self[name], self["alpha"])


def _unary(name: str, operands: _Operands) -> Scalar:
    return _apply(name, operands["self"])


def _binary(name: str, operands: _Operands) -> Scalar:
    if operands.raw.get("rounding_mode"):
        raise Error("a division that rounds is not supported")
    if "other" not in operands.raw:
        raise Error("this overload is not supported")
    return _apply(name, operands["self"], operands.scaled("other"))


def _reciprocal(x: Scalar) -> Scalar:
    return _apply("arith.divf", constant(1, x.element), x)


def _sigmoid(operands: _Operands) -> Scalar:
    power = _apply("math.exp", _apply("arith.negf", operands["self"]))
    return _reciprocal(_apply("arith.addf", power, operands.number(1)))


def _power(operands: _Operands) -> Scalar:
    """Has the special cases of eager mode."""
    x, exponent = operands["self"], operands.raw.get("exponent", 2)
    if exponent in (1, 2, 3):
        return reduce(partial(_apply, "arith.mulf"), [x] * int(exponent))
    if exponent in (0.5, -0.5):
        return _apply("math.sqrt", x) if exponent > 0 else _reciprocal(_apply("math.sqrt", x))
    return _apply("math.powf", x, operands["exponent"])


def _clamp(operands: _Operands, low: float | None = None, high: float | None = None) -> Scalar:
    x = operands["self"]
    sides = (("min", low, "olt", "arith.maximumf"), ("max", high, "ogt", "arith.minimumf"))
    for name, default, is_beyond, extremum in sides:
        value = operands.raw.get(name, operands.raw.get(f"{name}_val", default))
        if value is None:
            continue
        bound = operands.number(value)
        if isinstance(value, Scalar) or math.isnan(value):
            x = _apply(extremum, x, bound)
        else:
            # This keeps NaN too, and is one instruction on x86.
            x = _apply("arith.select", _compare(is_beyond, x, bound), bound, x)
    return x


def _sign(operands: _Operands) -> Scalar:
    x, zero = operands["self"], operands.number(0)
    above, below = (operands.number(_compare(predicate, x, zero)) for predicate in ("ogt", "olt"))
    return _apply("arith.subf", above, below)


def _comparison(predicate: str, operands: _Operands) -> Scalar:
    x = operands.raw["self"]
    other = operands.raw.get("other", x)
    if x.element not in FLOATS or (isinstance(other, Scalar) and other.element != x.element):
        raise Error("only floats of one type can be compared")
    wide = "f64" if x.element == "f64" else "f32"
    return _compare(predicate, convert(x, wide), convert(convert(other, x.element), wide))


def _logic(name: str, operands: _Operands) -> Scalar:
    other = operands.mask("other") if "other" in operands.raw else constant(True, BOOL)
    return _apply(name, operands.mask("self"), other)


def _select(condition: str, chosen: str, other: str, operands: _Operands) -> Scalar:
    if chosen not in operands.raw:
        raise Error("this overload is not supported")
    values = (convert(operands.raw[name], operands.result) for name in (chosen, other))
    return _apply("arith.select", operands.mask(condition), *values)


_PREDICATES = {"eq": "oeq", "ne": "une", "lt": "olt", "le": "ole", "gt": "ogt", "ge": "oge"}
_LOGIC = {"and": "arith.andi", "or": "arith.ori", "xor": "arith.xori", "not": "arith.xori"}
_TRANSCENDENTAL = ("erf", "exp", "log", "log1p", "tanh")

_BUILDERS: dict[str, Callable[[_Operands], Scalar]] = {
    **{name: partial(_binary, f"arith.{name}f") for name in ("add", "sub", "mul", "div")},
    **dict.fromkeys(["max", "maximum"], partial(_binary, "arith.maximumf")),
    **dict.fromkeys(["min", "minimum"], partial(_binary, "arith.minimumf")),
    **dict.fromkeys(["clamp", "clamp_max", "clamp_min", "clip", "hardtanh"], _clamp),
    **{name: partial(_comparison, predicate) for name, predicate in _PREDICATES.items()},
    **{
        spelling.format(name): partial(_logic, op)
        for spelling in ("logical_{}", "bitwise_{}", "__{}__")
        for name, op in _LOGIC.items()
    },
    **{name: partial(_unary, f"math.{name}") for name in ("sqrt", *_TRANSCENDENTAL)},
    "abs": partial(_unary, "math.absf"),
    "convert": lambda operands: convert(operands.raw["self"], operands.result),
    "isnan": partial(_comparison, "uno"),
    "masked_fill": partial(_select, "mask", "value", "self"),
    "neg": partial(_unary, "arith.negf"),
    "pow": _power,
    "reciprocal": lambda operands: _reciprocal(operands["self"]),
    "relu": partial(_clamp, low=0),
    "relu6": partial(_clamp, low=0, high=6),
    "rsqrt": lambda operands: _reciprocal(_unary("math.sqrt", operands)),
    "rsub": lambda operands: _apply("arith.subf", operands["other"], operands.scaled("self")),
    "sigmoid": _sigmoid,
    "sign": _sign,
    "square": _power,
    "where": partial(_select, "condition", "self", "other"),
}

NAMES = frozenset(_BUILDERS)


def is_transcendental(name: str, arguments: Mapping[str, Any]) -> bool:
    if name == "pow":
        return arguments.get("exponent") not in (-0.5, 0.5, 1, 2, 3)
    return name in ("sigmoid", *_TRANSCENDENTAL)


def apply(name: str, arguments: Mapping[str, Any], element: str) -> Field:
    """The op `name`, with a result of type `element`. Its tensor `arguments` are fields."""
    fields = {key: value for key, value in arguments.items() if isinstance(value, Field)}
    for used in (*(field.scalar.element for field in fields.values()), element):
        if used not in FLOATS and used != BOOL:
            raise Error(f"this op is not supported on {used}")
    if not all(isinstance(value, Field | Number | str | None) for value in arguments.values()):
        raise Error("the operands must be tensors or Python numbers")
    sizes = broadcast_sizes(list(fields.values())) if fields else []
    scalars = {key: field.broadcast(sizes).scalar for key, field in fields.items()}
    result = _BUILDERS[name](_Operands({**arguments, **scalars}, element))
    return Field(convert(result, element), sizes)
