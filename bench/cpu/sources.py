"""Other ways to write a row, which should compile to equally fast code."""

import re
from collections.abc import Callable

from workloads import Workload

from . import UnsupportedError


def dynamic(row: Workload) -> str:
    """Every size is unknown until the call."""
    return re.sub(r"(?<=[<x])\d+(?=x)", "?", row.mlir())


def _function(row: Workload, *lines: str) -> str:
    x, y = row.tensor_type(row.shape), row.tensor_type(row.output_shape)
    body = "".join(f"  {line}\n" for line in (*lines, f"return %y : {y}"))
    return f"func.func @main(%x: {x}) -> {y} {{\n{body}}}\n"


def _require_plane_maximum(row: Workload) -> None:
    if (row.op, row.dtype, row.spatial_rank, row.ceil) != ("max", "f32", 2, False):
        raise UnsupportedError


def linalg(row: Workload) -> str:
    """A pad, a fill and a named op, as other compilers write a maximum."""
    _require_plane_maximum(row)
    pads = (0, 0, *row.pad)
    x, y = row.tensor_type(row.shape), row.tensor_type(row.output_shape)
    padded = row.tensor_type([size + 2 * pad for size, pad in zip(row.shape, pads, strict=True)])
    window = f"tensor<{row.kernel[0]}x{row.kernel[1]}xf32>"
    return _function(
        row,
        "%least = arith.constant 0xFF800000 : f32",
        f"%padded = tensor.pad %x low{list(row.stored(pads))} high{list(row.stored(pads))} {{",
        "^bb0(%i: index, %j: index, %k: index, %l: index):",
        "  tensor.yield %least : f32",
        f"}} : {x} to {padded}",
        f"%window = tensor.empty() : {window}",
        f"%empty = tensor.empty() : {y}",
        f"%start = linalg.fill ins(%least : f32) outs(%empty : {y}) -> {y}",
        f"%y = linalg.pooling_{'nhwc' if row.channels_last else 'nchw'}_max",
        f"    {{strides = dense<{list(row.stride)}> : tensor<2xi64>,",
        "     dilations = dense<1> : tensor<2xi64>}",
        f"    ins(%padded, %window : {padded}, {window}) outs(%start : {y}) -> {y}",
    )


def tosa(row: Workload) -> str:
    _require_plane_maximum(row)
    if not row.channels_last:
        raise UnsupportedError
    # TOSA's last window must end where the padding does.
    axes = zip(row.shape[2:], row.output_shape[2:], row.kernel, row.stride, row.pad, strict=True)
    pads = [pad for i, o, k, s, low in axes for pad in (low, (o - 1) * s + k - i - low)]
    lists = {"kernel": row.kernel, "stride": row.stride, "pad": pads}
    attributes = (f"{key} = array<i64: {', '.join(map(str, lists[key]))}>" for key in lists)
    return _function(
        row,
        f"%y = tosa.max_pool2d %x {{{', '.join(attributes)}}}",
        f"    : ({row.tensor_type(row.shape)}) -> {row.tensor_type(row.output_shape)}",
    )


Source = Callable[[Workload], str]

# What each group times beside the pooling op with static sizes.
VARIANTS: dict[str, dict[str, Source]] = {
    "dynamic": {"dynamic": dynamic},
    "dialects": {"linalg": linalg, "tosa": tosa},
}
