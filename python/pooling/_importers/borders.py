"""Pads in NumPy's modes `edge`, `reflect` and `wrap`.

A pool that has no pads of its own takes such a pad as the `border` of its window. Canonicalisation
does that for a pad that a pool reads directly; a gradient needs the `border` of `Sliding`.
"""

from collections.abc import Sequence
from dataclasses import replace

from .ir import Size, Tensor, TextOp, Value, as_index, comma_separated, static_shape, tensor_type
from .windows import check_border


def _position(axis: int, border: str, low: Size, size: Size) -> list[str | Value]:
    """The lines of a pad's region that give `%read{axis}`, the position that `%i{axis}` reads."""
    at, zero, last = f"%at{axis}", as_index(0), as_index(size - 1)
    lines: list[tuple[str | Value, ...]] = [(f"{at} = arith.subi %i{axis}, ", as_index(low))]
    if border == "edge":
        lines += [
            (f"%raised{axis} = arith.maxsi {at}, ", zero),
            (f"%read{axis} = arith.minsi %raised{axis}, ", last),
        ]
    else:
        before: tuple[str | Value, ...] = ("subi ", zero, f", {at}")
        after: tuple[str | Value, ...] = ("subi ", as_index((size - 1) * 2), f", {at}")
        if border == "wrap":
            before, after = (f"addi {at}, ", as_index(size)), (f"subi {at}, ", as_index(size))
        lines += [
            (f"%before{axis} = arith.", *before),
            (f"%after{axis} = arith.", *after),
            (f"%is_before{axis} = arith.cmpi slt, {at}, ", zero),
            (f"%is_after{axis} = arith.cmpi sgt, {at}, ", last),
            (f"%other{axis} = arith.select %is_after{axis}, %after{axis}, {at}",),
            (f"%read{axis} = arith.select %is_before{axis}, %before{axis}, %other{axis}",),
        ]
    return [piece for line in lines for piece in ("    ", *line, " : index\n")]


def pad_with_border(x: Tensor, border: str, low: Sequence[Size], high: Sequence[Size]) -> Tensor:
    """`numpy.pad` in the mode `border`. `low` and `high` have an amount for each axis of `x`."""
    padded = [axis for axis in range(x.rank) if low[axis] != 0 or high[axis] != 0]
    if not padded:
        return x
    positions: list[str | Value] = []
    for axis in padded:
        known = [amount for amount in (low[axis], high[axis]) if isinstance(amount, int)]
        check_border(border, max(known, default=0), x.shape[axis])
        positions += _position(axis, border, low[axis], x.size(axis))
    read = ", ".join(f"%read{axis}" if axis in padded else f"%i{axis}" for axis in range(x.rank))
    shape = static_shape(size + a + b for size, a, b in zip(x.sizes(), low, high, strict=True))
    op = TextOp(
        *("tensor.pad ", x, " low[", *comma_separated(low), "] high[", *comma_separated(high)),
        f"] {{\n  ^bb0({', '.join(f'%i{axis}: index' for axis in range(x.rank))}):\n",
        *positions,
        *("    %element = tensor.extract ", x, f"[{read}] : {x.type}\n"),
        f"    tensor.yield %element : {x.element}\n",
        f"  }} : {x.type} to {tensor_type(shape, x.element)}",
    )
    return replace(x, op=op, number=0, shape=shape)
