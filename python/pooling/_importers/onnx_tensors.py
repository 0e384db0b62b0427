"""Translates the ONNX nodes that rearrange or cast the data around a pool."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from .._native import Error
from . import elementwise, onnx_indices, tensor_ops
from .borders import pad_with_border
from .ir import Size, as_index, at_least, product, static_shape
from .onnx_nodes import BLOCKED, Node, Operand, element_of, sizes_or_constant
from .windows import BORDERS


def _pad(node: Node) -> Sequence[Operand]:
    if (mode := node.string("mode", "constant")) not in ("constant", *BORDERS):
        raise Error(f"there is no mode '{mode}'")
    x = node.data()
    axes = node.list_parameter(3) or range(x.rank)
    pads = node.list_parameter(1, "pads", "paddings")
    if pads is None or len(pads) != 2 * len(axes):
        raise Error(f"expected {2 * len(axes)} pads, but got {pads}")
    low, high = [0] * x.rank, [0] * x.rank
    for i, axis in enumerate(map(x.normalize_axis, axes)):
        low[axis], high[axis] = pads[i], pads[i + len(axes)]
    x = tensor_ops.crop(x, [max(-a, 0) for a in low], [max(-a, 0) for a in high])
    low, high = [max(a, 0) for a in low], [max(a, 0) for a in high]
    if mode != "constant":
        return [pad_with_border(x, mode, low, high)]
    given = node.scalar(2)
    value = node.real("value", 0) if given is None else given.item()
    return [tensor_ops.pad(x, low, high, value)]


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
    return [node.data()]


def _flatten(node: Node) -> Sequence[Operand]:
    x, axis = node.data(), node.integer("axis", 1)
    axis = axis if axis == x.rank else x.normalize_axis(axis)
    groups = [list(range(axis)), list(range(axis, x.rank))]
    x = tensor_ops.collapse(x, [group for group in groups if group])
    return [tensor_ops.unsqueeze(x, [i for i, group in enumerate(groups) if not group])]


def _reshape(node: Node) -> Sequence[Operand]:
    x, given = node.data(), node.shape_parameter(1, "shape")
    if given is None:
        raise Error("the shape is missing")
    sizes = list(given)
    if not node.integer("allowzero", 0):
        sizes = [x.size(x.normalize_axis(i)) if size == 0 else size for i, size in enumerate(sizes)]
    count = product(x.sizes())
    if sizes.count(-1) == 1:
        sizes[sizes.index(-1)] = count // at_least(product(s for s in sizes if s != -1), 1)
    new_count = product(sizes)
    is_negative = any(isinstance(size, int) and size < 0 for size in sizes)
    if is_negative or (
        isinstance(count, int) and isinstance(new_count, int) and count != new_count
    ):
        raise Error(f"cannot reshape {x.type} to {list(static_shape(given))}")
    if sizes and isinstance(new_count, int) and not isinstance(count, int):
        sizes[0] = as_index(sizes[0])  # A dynamic tensor can only expand to a dynamic one.
    return [tensor_ops.reshape(x, sizes)]


def _position(index: int, size: Size) -> Size:
    """Where a bound of Slice lies, on an axis of `size`."""
    return at_least(size + index, 0) if index < 0 else size - at_least(size - index, 0)


def _slice(node: Node) -> Sequence[Operand]:
    x = node.data()
    starts, ends = node.list_parameter(1, "starts") or [], node.list_parameter(2, "ends") or []
    axes = list(map(x.normalize_axis, node.list_parameter(3, "axes") or range(len(starts))))
    if not 0 < len(starts) == len(ends) == len(axes) == len(set(axes)):
        raise Error(f"the starts {starts}, ends {ends} and axes {axes} do not match")
    if any(step != 1 for step in node.list_parameter(4) or []):
        raise Error(f"only steps of 1 are supported, not {node.list_parameter(4)}")
    ranges = dict(zip(axes, zip(starts, ends, strict=True), strict=True))
    offsets: list[Size] = [0] * x.rank
    sizes = x.sizes()
    for axis, (start, end) in ranges.items():
        offsets[axis] = _position(start, sizes[axis])
        sizes[axis] = at_least(_position(end, sizes[axis]) - offsets[axis], 0)
    part = tensor_ops.extract_slice(x, offsets, sizes)
    return [onnx_indices.mark_plane_starts(part, x, ranges)]


def _cast(node: Node) -> Sequence[Operand]:
    x = replace(node.data(), quantization=None)
    return [elementwise.cast(x, element_of(node.integer("to", 0)))]


def _shape(node: Node) -> Sequence[Operand]:
    x = node.data()
    return [sizes_or_constant(x.sizes()[node.integer("start", 0) : node.integer("end", x.rank)])]


def _reorder_input(node: Node) -> Sequence[Operand]:
    """ONNX Runtime's blocks of channels depend on the CPU, so here they stay plain N, C, ..."""
    x = node.data()
    if node.is_channels_last:
        x = tensor_ops.transpose(x, [0, x.rank - 1, *range(1, x.rank - 1)])
    return [x]


def _reorder_output(node: Node) -> Sequence[Operand]:
    x = node.data()
    channels = node.integer("channels", 0)
    if x.rank < 2 or x.shape[1] not in (None, channels):
        raise Error(f"expected {channels} channels, but the input is {x.type}")
    if node.is_channels_last:
        x = tensor_ops.transpose(x, [0, *range(2, x.rank), 1])
    return [x]


CONVERTERS: dict[str, Callable[[Node], Sequence[Operand]]] = {
    "Cast": _cast,
    "Flatten": _flatten,
    "Identity": _identity,
    "Pad": _pad,
    "Reshape": _reshape,
    "Shape": _shape,
    "Slice": _slice,
    "Squeeze": _squeeze,
    "Sub": onnx_indices.rebase,
    "Transpose": _transpose,
    "Unsqueeze": _unsqueeze,
    f"{BLOCKED}ReorderInput": _reorder_input,
    f"{BLOCKED}ReorderOutput": _reorder_output,
}
