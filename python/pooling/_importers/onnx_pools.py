"""Translates the pooling nodes of ONNX, and those that ONNX Runtime's tools write."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import onnx

from .._native import Error
from . import pool_ops, tensor_ops
from .ir import Size, Tensor, at_least
from .onnx_nodes import BLOCKED, CHANNELS_LAST, CONTRIB, Node, Operand, op_type
from .onnx_quantization import input_codes, quantization_at
from .pool_ops import Pool
from .windows import Global, Sliding, Window

REDUCTIONS = {"ReduceMax": "max", "ReduceMean": "avg"}
"""Ops that are global pools, with the names of those."""


def is_pool(node: onnx.NodeProto) -> bool:
    """Whether `node` goes by the name of a pool, in any domain, known here or not."""
    name = str(node.op_type)
    if name == "ATen":  # PyTorch's stand-in for an op that ONNX lacks.
        name = Node(node).string("operator", "")
    return "pool" in name.lower()


def is_global(node: onnx.NodeProto) -> bool:
    return "Global" in op_type(node)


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


def _spatial_axes(node: Node, x: Tensor, window: Window) -> range:
    if x.rank < 3:
        raise Error(f"the input needs a batch, a channel and a spatial axis, but is {x.type}")
    if isinstance(window, Sliding) and len(window.kernel) != x.rank - 2:
        raise Error(f"kernel_shape {window.kernel} does not match the spatial axes of {x.type}")
    return range(1, x.rank - 1) if node.is_channels_last else range(2, x.rank)


def _crop_for_same(x: Tensor, axes: Sequence[int], window: Sliding) -> Tensor:
    """Applies the negative pads that ONNX's SAME gives where strides exceed the window."""
    low: list[Size] = [0] * x.rank
    kept = 1 if window.same == "same_begin" else 0
    for i, (axis, stride) in enumerate(zip(axes, window.stride, strict=True)):
        if stride - window.extent(i) - kept >= 2:
            last = x.size(axis) - 1
            unused = last - last // stride * stride - (window.extent(i) - 1)
            low[axis] = at_least(unused - kept, 0) // 2
    return tensor_ops.crop(x, low, [0] * x.rank)


def _pool(
    node: Node, name: str, x: Tensor, options: str = "", index_space: Sequence[int] = ()
) -> Pool:
    window = Global() if is_global(node.proto) else sliding_window(node)
    axes = _spatial_axes(node, x, window)
    if isinstance(window, Sliding) and window.same:
        uncropped, x = x, _crop_for_same(x, axes, window)
        if index_space and x is not uncropped:
            raise Error(f"indices are not supported where SAME crops, with strides {window.stride}")
    return Pool(name, x, axes, window, options, index_space)


def _activated(node: Node, pool: Pool) -> Tensor:
    """The pool's output, after the activation that ONNX Runtime may have fused into it."""
    match node.string("activation", ""):
        case "":
            return pool.output
        case "Relu":
            return pool_ops.clamp(pool.output, 0, math.inf)
        case "Clip":
            return pool_ops.clamp(pool.output, *node.reals("activation_params", 2))
        case other:
            raise Error(f"the activation '{other}' is not supported")


def _max_pool(node: Node) -> Sequence[Operand]:
    x = node.data()
    if not any(node.proto.output[1:]):
        return [_activated(node, _pool(node, "max", x))]
    if op_type(node.proto) != "MaxPool":
        raise Error("indices are supported only for ONNX's own MaxPool")
    order = node.integer("storage_order", 0)
    if order not in (0, 1):
        raise Error(f"storage_order must be 0 or 1, but is {order}")
    spatial = range(2, x.rank)
    return _pool(node, "max", x, index_space=[0, 1, *(spatial[::-1] if order else spatial)]).results


def _average_pool(node: Node) -> Sequence[Operand]:
    options = "divisor<padded>" if node.integer("count_include_pad", 0) else ""
    return [_activated(node, _pool(node, "avg", node.data(), options))]


def _quantized_average_pool(node: Node) -> Sequence[Operand]:
    """ONNX Runtime's kernels define these ops, and differ from AveragePool's in two ways.

    They count the cells that ceil mode adds, and sliding ones round after adding the zero point.
    """
    x = input_codes(node)
    pool = _pool(node, "avg", x, "divisor<kernel>" if node.integer("count_include_pad", 0) else "")
    window = pool.window
    slides = isinstance(window, Sliding) and (
        any((*window.low, *window.high)) or list(window.kernel) != [x.shape[a] for a in pool.axes]
    )
    old, new = quantization_at(node, 1), quantization_at(node, 3)
    codes = pool_ops.requantize(pool.output, old, new, x.element, round_last=slides)
    return [replace(codes, quantization=None)]


def _lp_pool(node: Node) -> Sequence[Operand]:
    p = node.real("p", 2)
    if p == 0 or not math.isfinite(p):
        raise Error(f"p must be finite and not 0, but is {p}")
    return _pool(node, "lp", node.data(), pool_ops.power_option(p) + " abs").results


def reduced_axes(node: Node) -> list[int] | None:
    """The axes of one of the `REDUCTIONS`, or None for all."""
    axes = node.list_parameter(1, "axes")
    return axes or ([] if node.integer("noop_with_empty_axes", 0) else None)


def _reduce(node: Node) -> Sequence[Operand]:
    x, given = node.data(), reduced_axes(node)
    axes = range(x.rank) if given is None else sorted(set(map(x.normalize_axis, given)))
    y = Pool(REDUCTIONS[op_type(node.proto)], x, axes, Global()).output if axes else x
    return [y if node.integer("keepdims", 1) else tensor_ops.squeeze(y, axes)]


def _output_shape(unpool: Node) -> Sequence[Size] | None:
    x, shape = unpool.data(), unpool.shape_parameter(2)
    if shape is not None and len(shape) != x.rank:
        raise Error(f"output_shape has {len(shape)} values, but the input is {x.type}")
    return shape


def _unpool_to_default_shape(node: Node) -> Tensor:
    x, window = node.data(), sliding_window(node)
    axes = _spatial_axes(node, x, window)
    sizes = [
        (x.size(axis) - 1) * window.stride[i] + (window.kernel[i] - window.low[i] - window.high[i])
        for i, axis in enumerate(axes)
    ]
    return pool_ops.unpool(x, node.data(1), axes, sizes, index_space=range(x.rank))


def _max_unpool(node: Node) -> Sequence[Operand]:
    x, shape = node.data(), _output_shape(node)
    if shape is None:
        return [_unpool_to_default_shape(node)]
    spatial = _spatial_axes(node, x, sliding_window(node))
    axes = [axis for axis in range(x.rank) if axis in spatial or shape[axis] != x.shape[axis]]
    sizes = [shape[axis] for axis in axes]
    return [pool_ops.unpool(x, node.data(1), axes, sizes, index_space=range(x.rank))]


def free_standing_unpool(node: Node) -> Sequence[Operand]:
    """MaxUnpool as ONNX's own test has it: in the default shape, padded to `output_shape`."""
    result, shape = _unpool_to_default_shape(node), _output_shape(node)
    if shape is None:
        return [result]
    for axis, (size, wanted) in enumerate(zip(result.shape, shape, strict=True)):
        if size is None or not isinstance(wanted, int):
            continue
        if wanted < size or (axis < 2 and wanted != size):
            raise Error(f"output_shape has {wanted} on axis {axis}, but the data is {result.type}")
    high = [wanted - size for size, wanted in zip(result.sizes()[2:], shape[2:], strict=True)]
    return [tensor_ops.pad(result, [0] * result.rank, [0, 0, *high], 0)]


CONVERTERS: dict[str, Callable[[Node], Sequence[Operand]]] = {
    **{
        f"{domain}{scope}{name}": converter
        for domain in ("", BLOCKED, CHANNELS_LAST)
        for scope in ("", "Global")
        for name, converter in [
            ("AveragePool", _average_pool),
            ("LpPool", _lp_pool),
            ("MaxPool", _max_pool),
        ]
    },
    **dict.fromkeys(REDUCTIONS, _reduce),
    "MaxUnpool": _max_unpool,
    f"{CONTRIB}NhwcMaxPool": _max_pool,
    f"{CONTRIB}QLinearAveragePool": _quantized_average_pool,
    f"{CONTRIB}QLinearGlobalAveragePool": _quantized_average_pool,
    f"{CHANNELS_LAST}QLinearAveragePool": _quantized_average_pool,
}
