"""Translates the ONNX nodes that rearrange the data around a pool."""

from collections.abc import Callable, Sequence

from .._native import Error
from . import tensor_ops
from .onnx_nodes import BLOCKED, Node, Operand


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
    "Identity": _identity,
    "Pad": _pad,
    "Shape": _shape,
    "Squeeze": _squeeze,
    "Transpose": _transpose,
    "Unsqueeze": _unsqueeze,
    f"{BLOCKED}ReorderInput": _reorder_input,
    f"{BLOCKED}ReorderOutput": _reorder_output,
}
