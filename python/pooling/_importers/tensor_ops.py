"""Builders of the upstream ops that surround pools: constants, reshapes, pads and slices."""

import itertools
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._native import Error
from .ir import (
    Index,
    Shape,
    Size,
    Tensor,
    TextOp,
    Value,
    comma_separated,
    element_named,
    product,
    scalar_literal,
    static_shape,
    tensor_type,
)


class Rearrangement(TextOp):
    """An op that only moves the elements of `source`, and so commutes with a clamp."""

    def __init__(
        self, source: Tensor, reapply: Callable[[Tensor], Tensor], *pieces: str | Size | Value
    ) -> None:
        super().__init__(*pieces)
        self.source = source
        self.reapply = reapply


def _derived(source: Tensor, op: TextOp, shape: Shape) -> Tensor:
    return replace(source, op=op, number=0, shape=shape)


def _constant(literal: str, element: str, type_of: Callable[[str], str]) -> TextOp:
    """arith has only signless constants, so an unsigned one is cast from its bits."""
    signless = type_of(element.removeprefix("u"))
    op = TextOp(f"arith.constant {literal} : {signless}")
    if not element.startswith("u"):
        return op
    cast = f" : {signless} to {type_of(element)}"
    return TextOp("builtin.unrealized_conversion_cast ", Value(op), cast)


def constant(array: NDArray[Any]) -> Tensor:
    element = element_named(array.dtype.name)
    literal = f'dense<"0x{array.tobytes().hex().upper()}">' if array.size else "dense<>"
    op = _constant(literal, element, lambda type_: tensor_type(array.shape, type_))
    return Tensor(op, shape=array.shape, element=element)


def as_tensor(value: Tensor | NDArray[Any]) -> Tensor:
    return constant(value) if isinstance(value, np.ndarray) else value


def _empty(sizes: Sequence[Size], element: str) -> TextOp:
    dynamic_sizes = comma_separated(size for size in sizes if isinstance(size, Index))
    type_ = tensor_type(static_shape(sizes), element)
    return TextOp("tensor.empty(", *dynamic_sizes, f") : {type_}")


def empty(sizes: Sequence[Size], element: str) -> Tensor:
    """A tensor of which only the shape may be read."""
    return Tensor(_empty(sizes, element), shape=static_shape(sizes), element=element)


def splat(value: float, like: Tensor) -> Value:
    """A tensor of the float type of `like` that holds only `value`."""
    literal = scalar_literal(value, like.element)
    dynamic_sizes = comma_separated(size for size in like.sizes() if isinstance(size, Index))
    if not dynamic_sizes:
        return Value(TextOp(f"arith.constant dense<{literal}> : {like.type}"))
    scalar = Value(_constant(literal, like.element, str))
    return Value(TextOp("tensor.splat ", scalar, "[", *dynamic_sizes, f"] : {like.type}"))


def transpose(x: Tensor, permutation: Sequence[int]) -> Tensor:
    if sorted(permutation) != list(range(x.rank)):
        raise Error(f"{list(permutation)} is not a permutation of {x.rank} dimensions")
    if list(permutation) == list(range(x.rank)):
        return x
    sizes = [x.size(axis) for axis in permutation]
    type_ = tensor_type(static_shape(sizes), x.element)
    empty = Value(_empty(sizes, x.element))
    op = Rearrangement(
        x,
        lambda other: transpose(other, permutation),
        *("linalg.transpose ins(", x, f" : {x.type}) outs(", empty, f" : {type_})"),
        f" permutation = {list(permutation)}",
    )
    return _derived(x, op, static_shape(sizes))


def collapse(x: Tensor, groups: list[list[int]]) -> Tensor:
    """Merges each group of adjacent dimensions into one."""
    if len(groups) == x.rank:
        return x
    shape = static_shape(product(x.size(axis) for axis in group) for group in groups)
    op = Rearrangement(
        x,
        lambda other: collapse(other, groups),
        *("tensor.collapse_shape ", x, f" {groups}"),
        f" : {x.type} into {tensor_type(shape, x.element)}",
    )
    return _derived(x, op, shape)


def _expand(
    x: Tensor, groups: list[list[int]], sizes: Sequence[Size], reapply: Callable[[Tensor], Tensor]
) -> Tensor:
    if len(sizes) == x.rank:
        return x
    op = Rearrangement(
        x,
        reapply,
        *("tensor.expand_shape ", x, f" {groups} output_shape [", *comma_separated(sizes)),
        f"] : {x.type} into {tensor_type(static_shape(sizes), x.element)}",
    )
    return _derived(x, op, static_shape(sizes))


def _groups_absorbing(unit_axes: Collection[int], rank: int) -> list[list[int]]:
    """Groups each unit axis with the other axis before it, or else with the first."""
    kept = [axis for axis in range(rank) if axis not in unit_axes]
    bounds = [0, *kept[1:], rank] if kept else []
    return [list(range(begin, end)) for begin, end in itertools.pairwise(bounds)]


def _distinct_axes(x: Tensor, axes: Sequence[int], extra_rank: int = 0) -> list[int]:
    normalized = sorted({x.normalize_axis(axis, extra_rank) for axis in axes})
    if len(normalized) != len(axes):
        raise Error(f"axes {list(axes)} repeat")
    return normalized


def squeeze(x: Tensor, axes: Sequence[int] | None) -> Tensor:
    """Drops `axes`, or without them every axis of size 1."""
    if axes is None:
        axes = [axis for axis, size in enumerate(x.shape) if size in (1, None)]
    axes = _distinct_axes(x, axes)
    for axis in axes:
        if x.shape[axis] != 1:
            raise Error(f"cannot squeeze axis {axis} of {x.type}: its size is not known to be 1")
    return collapse(x, _groups_absorbing(axes, x.rank))


def unsqueeze(x: Tensor, axes: Sequence[int]) -> Tensor:
    """Adds axes of size 1, at the positions `axes` of the result."""
    axes = _distinct_axes(x, axes, len(axes))
    sizes = x.sizes()
    for axis in axes:
        sizes.insert(axis, 1)
    groups = _groups_absorbing(axes, len(sizes))
    return _expand(x, groups, sizes, lambda other: unsqueeze(other, axes))


def reshape(x: Tensor, sizes: Sequence[Size]) -> Tensor:
    if not sizes:
        return squeeze(x, range(x.rank))
    flat = collapse(x, [list(range(x.rank))]) if x.rank else unsqueeze(x, [0])
    if (None in flat.shape) != (None in static_shape(sizes)):
        raise Error(f"cannot reshape {x.type} to {tensor_type(static_shape(sizes), x.element)}")
    return _expand(flat, [list(range(len(sizes)))], sizes, lambda other: reshape(other, sizes))


def extract_slice(x: Tensor, offsets: Sequence[Size], sizes: Sequence[Size]) -> Tensor:
    # MLIR refuses an offset at the end of an axis, even for a slice without elements.
    if 0 in sizes:
        return _derived(x, _empty(sizes, x.element), static_shape(sizes))
    op = TextOp(
        *("tensor.extract_slice ", x, "[", *comma_separated(offsets), "] ["),
        *comma_separated(sizes),
        f"] {[1] * x.rank} : {x.type} to {tensor_type(static_shape(sizes), x.element)}",
    )
    return _derived(x, op, static_shape(sizes))


def crop(x: Tensor, low: Sequence[Size], high: Sequence[Size]) -> Tensor:
    if all(amount == 0 for amount in (*low, *high)):
        return x
    sizes = [size - (a + b) for size, a, b in zip(x.sizes(), low, high, strict=True)]
    for axis, size in enumerate(sizes):
        if isinstance(size, int) and size < 0:
            raise Error(f"cannot crop {low[axis]} and {high[axis]} from axis {axis} of {x.type}")
    return extract_slice(x, low, sizes)


def pad(x: Tensor, low: Sequence[Size], high: Sequence[Size], value: float) -> Tensor:
    if all(amount == 0 for amount in (*low, *high)):
        return x
    if x.quantization:
        if value != 0:
            raise Error(f"quantized data can be padded only with 0, not {value}")
        value = x.quantization.zero_point
    shape = static_shape(size + a + b for size, a, b in zip(x.sizes(), low, high, strict=True))
    fill = Value(_constant(scalar_literal(value, x.element), x.element, str))
    op = TextOp(
        *("tensor.pad ", x, " low[", *comma_separated(low), "] high[", *comma_separated(high)),
        f"] {{\n  ^bb0({', '.join(f'%i{axis}: index' for axis in range(x.rank))}):\n",
        *("    tensor.yield ", fill, f" : {x.element}\n"),
        f"  }} : {x.type} to {tensor_type(shape, x.element)}",
    )
    return _derived(x, op, shape)


def concat(parts: Sequence[Tensor], axis: int) -> Tensor:
    sizes = parts[0].sizes()
    sizes[axis] = sum(part.size(axis) for part in parts)
    if 0 in sizes:  # Its lowering to slices fails as `extract_slice` would.
        return _derived(parts[0], _empty(sizes, parts[0].element), static_shape(sizes))
    op = TextOp(
        *(f"tensor.concat dim({axis}) ", *comma_separated(parts)),
        f" : ({', '.join(part.type for part in parts)})",
        f" -> {tensor_type(static_shape(sizes), parts[0].element)}",
    )
    return _derived(parts[0], op, static_shape(sizes))


def widen_to_f32(x: Tensor) -> Tensor:
    op = TextOp("arith.extf ", x, f" : {x.type} to {tensor_type(x.shape, 'f32')}")
    return Tensor(op, shape=x.shape, element="f32")
