"""Translates single ONNX nodes, of any opset."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from .._native import Error
from . import pool_ops, tensor_ops
from .ir import INTEGERS, Quantization, Size, Tensor, at_least, element_named
from .pool_ops import Pool
from .windows import Global, Sliding, Window

Operand = Tensor | NDArray[Any] | tuple[Size, ...]
"""Data, a constant, or the result of `Shape`."""

SLIDING_POOLS = ("MaxPool", "AveragePool", "LpPool")
GLOBAL_POOLS = ("GlobalMaxPool", "GlobalAveragePool", "GlobalLpPool")
POOLS = (*SLIDING_POOLS, *GLOBAL_POOLS, "MaxUnpool")


def op_type(node: onnx.NodeProto) -> str:
    """The node's op, qualified by its domain unless that is the standard one."""
    # Protobuf gives bytes for a string that is not UTF-8.
    return str(node.op_type) if node.domain in ("", "ai.onnx") else f"{node.domain}.{node.op_type}"


def attribute_value(attribute: onnx.AttributeProto) -> Any:
    try:
        return onnx.helper.get_attribute_value(attribute)
    except ValueError as error:
        raise Error(f"the attribute '{attribute.name}' has no value of its own") from error


def data_input_count(node: onnx.NodeProto) -> int:
    """How many leading inputs are data. The others are parameters, needed at import."""
    return 2 if op_type(node) == "MaxUnpool" else 1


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

    def operand(self, position: int) -> Operand | None:
        return self._inputs[position] if position < len(self._inputs) else None

    def data(self, position: int = 0) -> Tensor:
        value = self.operand(position)
        if value is None or isinstance(value, tuple):
            raise Error(f"input {position} is {'missing' if value is None else 'a shape'}")
        return tensor_ops.as_tensor(value)

    def constant(self, position: int) -> NDArray[Any] | None:
        """An optional input that must be known now."""
        value = self.operand(position)
        if value is None:
            return None
        name = self.proto.input[position]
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


def sliding_window(node: Node) -> Sliding:
    kernel = node.integers("kernel_shape")
    rank = len(kernel)
    auto_pad = node.string("auto_pad", "NOTSET") or "NOTSET"
    same = {"NOTSET": "", "VALID": "", "SAME_UPPER": "same_end", "SAME_LOWER": "same_begin"}
    if auto_pad not in same:
        raise Error(f"auto_pad must be one of {', '.join(same)}, but is '{auto_pad}'")
    is_explicit = auto_pad == "NOTSET"
    pads = (is_explicit and node.integers("pads", [])) or [0] * 2 * rank
    if len(pads) != 2 * rank:
        raise Error(f"expected {2 * rank} pads, but got {pads}")
    return Sliding(
        kernel,
        stride=node.integers("strides", []) or [1] * rank,
        dilation=node.integers("dilations", []) or [1] * rank,
        low=pads[:rank],
        high=pads[rank:],
        ceil=is_explicit and node.integer("ceil_mode", 0) != 0,
        same=same[auto_pad],
    )


def _spatial_axes(x: Tensor, window: Window) -> range:
    if x.rank < 3:
        raise Error(f"the input needs a batch, a channel and a spatial axis, but is {x.type}")
    if isinstance(window, Sliding) and len(window.kernel) != x.rank - 2:
        raise Error(f"kernel_shape {window.kernel} does not match the spatial axes of {x.type}")
    return range(2, x.rank)


def _crop_for_same(x: Tensor, window: Sliding) -> Tensor:
    """Applies the negative pads that ONNX's SAME gives where strides exceed the window."""
    low: list[Size] = [0] * x.rank
    kept = 1 if window.same == "same_begin" else 0
    for axis, stride in enumerate(window.stride):
        if stride - window.extent(axis) - kept >= 2:
            last = x.size(axis + 2) - 1
            unused = last - last // stride * stride - (window.extent(axis) - 1)
            low[axis + 2] = at_least(unused - kept, 0) // 2
    return tensor_ops.crop(x, low, [0] * x.rank)


def _pool(node: Node, name: str, options: str = "", index_space: Sequence[int] = ()) -> Pool:
    x = node.data()
    window = Global() if node.proto.op_type in GLOBAL_POOLS else sliding_window(node)
    axes = _spatial_axes(x, window)
    if isinstance(window, Sliding) and window.same:
        uncropped, x = x, _crop_for_same(x, window)
        if index_space and x is not uncropped:
            raise Error(f"indices are not supported where SAME crops, with strides {window.stride}")
    return Pool(name, x, axes, window, options, index_space)


def _max_pool(node: Node) -> Sequence[Operand]:
    if not any(node.proto.output[1:]):
        return _pool(node, "max").results
    order = node.integer("storage_order", 0)
    if order not in (0, 1):
        raise Error(f"storage_order must be 0 or 1, but is {order}")
    spatial = range(2, node.data().rank)
    return _pool(node, "max", index_space=[0, 1, *(spatial[::-1] if order else spatial)]).results


def _average_pool(node: Node) -> Sequence[Operand]:
    options = "divisor<padded>" if node.integer("count_include_pad", 0) else ""
    return _pool(node, "avg", options).results


def _lp_pool(node: Node) -> Sequence[Operand]:
    p = node.real("p", 2)
    if p == 0 or not math.isfinite(p):
        raise Error(f"p must be finite and not 0, but is {p}")
    return _pool(node, "lp", pool_ops.power_option(p) + " abs").results


def _max_unpool(node: Node) -> Sequence[Operand]:
    x, window = node.data(), sliding_window(node)
    axes = _spatial_axes(x, window)
    sizes = [
        (x.size(axis) - 1) * window.stride[i] + (window.kernel[i] - window.low[i] - window.high[i])
        for i, axis in enumerate(axes)
    ]
    result = pool_ops.unpool(x, node.data(1), axes, sizes, index_space=range(x.rank))
    given = node.operand(2)
    shape: Sequence[Size] | None = given if isinstance(given, tuple) else node.list_parameter(2)
    if shape is None:
        return [result]

    # ONNX's tests number positions in the default shape, and pad that to `output_shape`.
    if len(shape) != x.rank:
        raise Error(f"output_shape has {len(shape)} values, but the input is {x.type}")
    for axis, (size, wanted) in enumerate(zip(result.shape, shape, strict=True)):
        if size is None or not isinstance(wanted, int):
            continue
        if wanted < size or (axis < 2 and wanted != size):
            raise Error(f"output_shape has {wanted} on axis {axis}, but the data is {result.type}")
    high = [wanted - size for size, wanted in zip(sizes, shape[2:], strict=True)]
    return [tensor_ops.pad(result, [0] * x.rank, [0, 0, *high], 0)]


def _pad(node: Node) -> Sequence[Operand]:
    if (mode := node.string("mode", "constant")) != "constant":
        raise Error(f"only the mode 'constant' is supported, not '{mode}'")
    x = node.data()
    axes = node.list_parameter(3) or range(x.rank)
    pads = node.list_parameter(1, "pads", "paddings")
    if pads is None or len(pads) != 2 * len(axes):
        raise Error(f"expected {2 * len(axes)} pads, but got {pads}")
    low, high = [0] * x.rank, [0] * x.rank
    for i, axis in enumerate(map(x.normalize_axis, axes)):
        low[axis], high[axis] = pads[i], pads[i + len(axes)]
    given = node.scalar(2)
    value = node.real("value", 0) if given is None else given.item()
    x = tensor_ops.crop(x, [max(-a, 0) for a in low], [max(-a, 0) for a in high])
    return [tensor_ops.pad(x, [max(a, 0) for a in low], [max(a, 0) for a in high], value)]


def _squeeze(node: Node) -> Sequence[Operand]:
    return [tensor_ops.squeeze(node.data(), node.list_parameter(1, "axes") or None)]


def _unsqueeze(node: Node) -> Sequence[Operand]:
    if (axes := node.list_parameter(1, "axes")) is None:
        raise Error("the axes are missing")
    return [tensor_ops.unsqueeze(node.data(), axes)]


def _transpose(node: Node) -> Sequence[Operand]:
    x = node.data()
    return [tensor_ops.transpose(x, node.integers("perm", list(range(x.rank))[::-1]))]


def _identity(node: Node) -> Sequence[Operand]:
    value = node.operand(0)
    return [node.data() if value is None else value]


def _shape(node: Node) -> Sequence[Operand]:
    x = node.data()
    return [tuple(x.sizes()[node.integer("start", 0) : node.integer("end", x.rank)])]


def _quantization(node: Node) -> Quantization:
    scale, zero_point = node.scalar(1), node.scalar(2)
    if scale is None or not 0 < scale.item() < math.inf:
        raise Error(f"the scale must be positive and finite, but is {scale}")
    return Quantization(scale.item(), 0 if zero_point is None else int(zero_point.item()))


def _dequantize(node: Node) -> Sequence[Operand]:
    x = node.data()
    if x.element not in INTEGERS or x.quantization:
        raise Error(f"the input must be integer codes, but is {x.type}")
    return [replace(x, quantization=_quantization(node))]


def _quantize(node: Node) -> Sequence[Operand]:
    x, zero_point = node.data(), node.scalar(2)
    if not x.quantization:
        raise Error("the input must come from a DequantizeLinear")
    if zero_point is None:
        element = element_of(node.integer("output_dtype", 0) or onnx.TensorProto.UINT8)
    else:
        element = element_named(zero_point.dtype.name)
    codes = pool_ops.requantize(x, x.quantization, _quantization(node), element)
    return [replace(codes, quantization=None)]


CONVERTERS: dict[str, Callable[[Node], Sequence[Operand]]] = {
    "AveragePool": _average_pool,
    "DequantizeLinear": _dequantize,
    "GlobalAveragePool": _average_pool,
    "GlobalLpPool": _lp_pool,
    "GlobalMaxPool": _max_pool,
    "Identity": _identity,
    "LpPool": _lp_pool,
    "MaxPool": _max_pool,
    "MaxUnpool": _max_unpool,
    "Pad": _pad,
    "QuantizeLinear": _quantize,
    "Shape": _shape,
    "Squeeze": _squeeze,
    "Transpose": _transpose,
    "Unsqueeze": _unsqueeze,
}


def convert(proto: onnx.NodeProto, inputs: Sequence[Operand | None]) -> Sequence[Operand]:
    """Returns the values of a node's outputs."""
    node = Node(proto, inputs)
    x = node.operand(0)
    needs_codes = proto.op_type in (*POOLS, "Pad")
    if needs_codes and isinstance(x, Tensor) and pool_ops.is_unrounded(x):
        raise Error("the average of quantized data must go through QuantizeLinear first")
    return CONVERTERS[proto.op_type](node)
