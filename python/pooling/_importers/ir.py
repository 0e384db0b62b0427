"""A graph of MLIR ops, and its printer.

Values are immutable and refer to the op that defines them. A function is printed from its
results backwards, so whatever an importer builds and does not use leaves no trace.
"""

from __future__ import annotations

import importlib
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._native import Error

Shape = tuple[int | None, ...]
"""Sizes, with None for a dynamic one."""

# MLIR's types, and NumPy's names for them.
FLOATS = {"f64": "float64", "f32": "float32", "f16": "float16", "bf16": "bfloat16"}
INTEGERS = {f"{sign}i{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32)}
_DTYPE_NAMES = {**FLOATS, **INTEGERS, "i64": "int64"}


class _DTypes:
    def __getitem__(self, element: str) -> np.dtype[Any]:
        if element == "bf16":
            importlib.import_module("ml_dtypes")  # Is slow, and teaches NumPy the name.
        return np.dtype(_DTYPE_NAMES[element])


DTYPES = _DTypes()


def element_named(dtype_name: str) -> str:
    """The MLIR type of the NumPy type with this name."""
    for element, name in _DTYPE_NAMES.items():
        if name == dtype_name:
            return element
    raise Error(f"element type {dtype_name} is not supported")


def real_literal(value: float) -> str:
    """A finite number with the decimal point that MLIR demands."""
    mantissa, e, exponent = repr(float(value)).partition("e")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}{e}{exponent}"


def scalar_literal(value: float, element: str) -> str:
    if element not in FLOATS:
        if not math.isfinite(value):
            raise Error(f"{value} is no value of {element}")
        return str(int(value))
    if math.isfinite(value):
        return real_literal(value)
    return "0x" + np.array(value, DTYPES[element]).tobytes()[::-1].hex().upper()


class Op(ABC):
    @property
    @abstractmethod
    def operands(self) -> Sequence[Value]: ...

    @abstractmethod
    def render(self, operand_names: Sequence[str]) -> str:
        """The op's text, after the `=`."""

    @property
    def result_count(self) -> int:
        return 1


class TextOp(Op):
    """An op whose text is the concatenation of strings and operands."""

    def __init__(self, *pieces: str | Size | Value) -> None:
        self._pieces = pieces

    @property
    def operands(self) -> Sequence[Value]:
        return [piece for piece in self._pieces if isinstance(piece, Value)]

    def render(self, operand_names: Sequence[str]) -> str:
        names = iter(operand_names)
        return "".join(next(names) if isinstance(p, Value) else str(p) for p in self._pieces)


def comma_separated(items: Iterable[Size | Value]) -> list[str | Size | Value]:
    """The pieces of a list, for `TextOp`."""
    return [piece for item in items for piece in (", ", item)][1:]


@dataclass(frozen=True, eq=False)
class Value:
    op: Op
    number: int = 0


class Assertion(TextOp):
    """Refuses a call unless `condition` holds. `message` has no quotes or backslashes."""

    def __init__(self, condition: Value, message: str) -> None:
        super().__init__("cf.assert ", condition, f', "{message}"')

    @property
    def result_count(self) -> int:
        return 0


class Index(Value):
    """A size that is known only at run time. Its arithmetic is Python's."""

    def __add__(self, other: Size) -> Index:
        return _index_op("addi", self, other)

    def __sub__(self, other: Size) -> Index:
        return _index_op("subi", self, other)

    def __rsub__(self, other: Size) -> Index:
        return _index_op("subi", other, self)

    def __mul__(self, other: Size) -> Index:
        return _index_op("muli", self, other)

    def __floordiv__(self, other: Size) -> Index:
        return _index_op("floordivsi", self, other)

    def __rfloordiv__(self, other: Size) -> Index:
        return _index_op("floordivsi", other, self)

    __radd__ = __add__
    __rmul__ = __mul__


Size = int | Index


def as_index(size: Size) -> Index:
    return size if isinstance(size, Index) else Index(TextOp(f"arith.constant {size} : index"))


def _index_op(name: str, lhs: Size, rhs: Size) -> Index:
    return Index(TextOp(f"arith.{name} ", as_index(lhs), ", ", as_index(rhs), " : index"))


def at_least(size: Size, bound: int) -> Size:
    return _index_op("maxsi", size, bound) if isinstance(size, Index) else max(size, bound)


def product(sizes: Iterable[Size]) -> Size:
    result: Size = 1
    for size in sizes:
        result = size if result == 1 else result * size
    return result


def static_shape(sizes: Iterable[Size]) -> Shape:
    return tuple(None if isinstance(size, Index) else size for size in sizes)


@dataclass(frozen=True)
class Quantization:
    """Says that an integer `code` stands for `(code - zero_point) * scale`."""

    scale: float
    zero_point: int


def tensor_type(shape: Shape, element: str) -> str:
    return f"tensor<{''.join('?x' if size is None else f'{size}x' for size in shape)}{element}>"


@dataclass(frozen=True, eq=False, kw_only=True)
class Tensor(Value):
    shape: Shape
    element: str
    quantization: Quantization | None = None

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def type(self) -> str:
        return tensor_type(self.shape, self.element)

    def normalize_axis(self, axis: int, extra_rank: int = 0) -> int:
        """Resolves a negative axis, of this tensor with `extra_rank` more dimensions."""
        rank = self.rank + extra_rank
        if not -rank <= axis < rank:
            raise Error(f"axis {axis} is out of range for rank {rank}")
        return axis % rank

    def size(self, axis: int) -> Size:
        size = self.shape[axis]
        if size is not None:
            return size
        return Index(
            TextOp("tensor.dim ", self, ", ", as_index(axis % self.rank), f" : {self.type}")
        )

    def sizes(self) -> list[Size]:
        return [self.size(axis) for axis in range(self.rank)]


def argument(shape: Shape, element: str, quantization: Quantization | None = None) -> Tensor:
    """A value to list among the arguments of `print_function`."""
    return Tensor(TextOp(), shape=shape, element=element, quantization=quantization)


def ops_in_order(results: Sequence[Value], arguments: Sequence[Value]) -> Iterator[Op]:
    done = {value.op for value in arguments}
    stack = [value.op for value in reversed(results)]
    while stack:
        op = stack[-1]
        if missing := [value.op for value in op.operands if value.op not in done]:
            stack += reversed(missing)
        elif stack.pop() not in done:
            done.add(op)
            yield op


def print_function(
    name: str,
    arguments: Sequence[Tensor],
    results: Sequence[Tensor],
    checks: Sequence[Assertion] = (),
) -> str:
    if not results:
        raise Error("the model has no result")
    names = {value.op: f"%arg{i}" for i, value in enumerate(arguments)}

    def name_of(value: Value) -> str:
        return names[value.op] + (f"#{value.number}" if value.op.result_count > 1 else "")

    parameters = ", ".join(f"{name_of(value)}: {value.type}" for value in arguments)
    types = ", ".join(value.type for value in results)
    lines = [f"func.func @{name}({parameters}) -> {f'({types})' if results[1:] else types} {{"]
    for i, op in enumerate(ops_in_order([*map(Value, checks), *results], arguments)):
        names[op] = f"%{i}"
        count = f":{op.result_count}" if op.result_count > 1 else ""
        text = op.render([name_of(value) for value in op.operands])
        lines.append(f"  %{i}{count} = {text}" if op.result_count else f"  {text}")
    lines += [f"  return {', '.join(map(name_of, results))} : {types}", "}", ""]
    return "\n".join(lines)
