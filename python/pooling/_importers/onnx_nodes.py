"""Reads single ONNX nodes, of any opset."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from .._native import Error
from . import tensor_ops
from .ir import Index, Shape, Size, Tensor, element_named


@dataclass(frozen=True, eq=False)
class Sizes:
    """An integer tensor computed from shapes, of which some elements are `Index` values."""

    array: NDArray[Any]


@dataclass(frozen=True)
class Dequantized:
    """Data after a DequantizeLinear, in two forms, of which only the one used is printed.

    A QuantizeLinear takes the `codes`, so that the pools before it work on integers.
    """

    real: Tensor
    codes: Tensor


Operand = Tensor | Dequantized | NDArray[Any] | Sizes
"""Data, a constant, or what a model computes from dynamic shapes."""

# The domains of ONNX Runtime's own ops, as prefixes of `op_type`.
CONTRIB = "com.microsoft."
BLOCKED = "com.microsoft.nchwc."
CHANNELS_LAST = "com.ms.internal.nhwc."


def sizes_or_constant(sizes: Sequence[Size] | NDArray[np.object_]) -> Operand:
    array = np.array(sizes, dtype=object)
    is_dynamic = any(isinstance(size, Index) for size in array.flat)
    return Sizes(array) if is_dynamic else array.astype(np.int64)


def as_data(value: Operand) -> Tensor:
    if isinstance(value, Sizes):
        raise Error("dynamic sizes can serve only as the shape of a Reshape or a MaxUnpool")
    return value.real if isinstance(value, Dequantized) else tensor_ops.as_tensor(value)


def shape_of(type_: onnx.TypeProto) -> Shape | None:
    """A tensor type's sizes, or None if even its rank is unknown."""
    if not type_.tensor_type.HasField("shape"):
        return None
    dims = type_.tensor_type.shape.dim
    return tuple(
        d.dim_value if d.HasField("dim_value") and d.dim_value >= 0 else None for d in dims
    )


def op_type(node: onnx.NodeProto) -> str:
    """The node's op, qualified by its domain unless that is the standard one."""
    # Protobuf gives bytes for a string that is not UTF-8.
    return str(node.op_type) if node.domain in ("", "ai.onnx") else f"{node.domain}.{node.op_type}"


def node_name(node: onnx.NodeProto) -> str:
    return str(node.name or next(iter(node.output), ""))


@contextmanager
def blaming(subject: onnx.NodeProto | str) -> Iterator[None]:
    """Names `subject` in the refusals raised inside."""
    try:
        yield
    except Error as error:
        if isinstance(subject, onnx.NodeProto):
            subject = f"{op_type(subject)} node '{node_name(subject)}'"
        raise Error(f"{subject}: {error}") from None


def attribute_value(attribute: onnx.AttributeProto) -> Any:
    try:
        return onnx.helper.get_attribute_value(attribute)
    except ValueError as error:
        raise Error(f"the attribute '{attribute.name}' has no value of its own") from error


def data_input_count(node: onnx.NodeProto) -> int:
    """How many leading inputs are data. The others are parameters, needed at import."""
    return 2 if op_type(node) in ("MaxUnpool", "Sub") else 1


def element_of(data_type: int) -> str:
    if data_type not in onnx.helper.get_all_tensor_dtypes():
        raise Error(f"ONNX data type {data_type} is not supported")
    return element_named(onnx.helper.tensor_dtype_to_np_dtype(data_type).name)


class Node:
    """A node, with checked access to its attributes and to the values of its inputs."""

    def __init__(self, proto: onnx.NodeProto, inputs: Sequence[Operand | None] = ()) -> None:
        self.proto = proto
        self._inputs = inputs
        self._attributes = {a.name: attribute_value(a) for a in proto.attribute}

    def _attribute(self, name: str, default: Any, kind: type | tuple[type, ...]) -> Any:
        value = self._attributes.get(name, default)
        if value is None:
            raise Error(f"the attribute '{name}' is missing")
        if not isinstance(value, kind):
            raise Error(f"the attribute '{name}' has the wrong type: {value!r}")
        return value

    @property
    def is_channels_last(self) -> bool:
        """Whether this is one of ONNX Runtime's ops on N, spatial axes, C."""
        op = op_type(self.proto)
        if op.startswith((CHANNELS_LAST, f"{CONTRIB}Nhwc")):
            return True
        return op.startswith(CONTRIB) and self.integer("channels_last", 0) != 0

    def has(self, name: str) -> bool:
        return name in self._attributes

    def integer(self, name: str, default: int) -> int:
        return int(self._attribute(name, default, int))

    def real(self, name: str, default: float) -> float:
        return float(self._attribute(name, default, (int, float)))

    def string(self, name: str, default: str) -> str:
        return str(self._attribute(name, default.encode(), bytes), errors="replace")

    def integers(self, name: str, default: list[int] | None = None) -> list[int]:
        values: list[int] = self._attribute(name, default, list)
        if not all(isinstance(value, int) for value in values):
            raise Error(f"the attribute '{name}' must hold integers, but is {values}")
        return values

    def reals(self, name: str, count: int) -> list[float]:
        values: list[float] = self._attribute(name, None, list)
        if len(values) != count or not all(isinstance(value, float) for value in values):
            raise Error(f"the attribute '{name}' must hold {count} floats, but is {values}")
        return values

    def operand(self, position: int) -> Operand | None:
        return self._inputs[position] if position < len(self._inputs) else None

    def data(self, position: int = 0) -> Tensor:
        if (value := self.operand(position)) is None:
            raise Error(f"input {position} is missing")
        return as_data(value)

    def constant(self, position: int) -> NDArray[Any] | None:
        """An optional input that must be known now."""
        value = self.operand(position)
        if value is None:
            return None
        name = self.proto.input[position]
        if isinstance(value, Sizes):
            raise Error(f"the input '{name}' must be a constant, but depends on dynamic sizes")
        if not isinstance(value, np.ndarray):
            raise Error(f"the input '{name}' must be a constant")
        if value.dtype.kind in "OSUc":
            raise Error(f"the input '{name}' must hold real numbers, not {value.dtype}")
        return value

    def scalar(self, position: int) -> NDArray[Any] | None:
        value = self.constant(position)
        if value is not None and value.size != 1:
            name = self.proto.input[position]
            raise Error(f"the input '{name}' must be one value for the tensor, not {value.size}")
        return value

    def list_parameter(self, position: int, *attribute_names: str) -> list[int] | None:
        """A list that is an attribute in old opsets and an input in new ones."""
        if (value := self.constant(position)) is not None:
            if not np.isfinite(value).all():
                raise Error(f"the input '{self.proto.input[position]}' cannot be {value}")
            return [int(item) for item in value.flat]
        return next((self.integers(name) for name in attribute_names if self.has(name)), None)

    def shape_parameter(self, position: int, *attribute_names: str) -> Sequence[Size] | None:
        """A `list_parameter` that may hold dynamic sizes."""
        if isinstance(value := self.operand(position), Sizes):
            return list(value.array.flat)
        return self.list_parameter(position, *attribute_names)
