"""Builders of the pooling dialect's ops."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .._native import Error
from .ir import (
    DTYPES,
    FLOATS,
    INTEGERS,
    Index,
    Op,
    Quantization,
    Shape,
    Size,
    Tensor,
    TextOp,
    comma_separated,
    real_literal,
    static_shape,
    tensor_type,
)
from .tensor_ops import Rearrangement
from .windows import Sliding, Window

WINDOW = "window"
"""The index space in which an index numbers the taps of its window."""

IndexSpace = Sequence[int] | str


@dataclass(frozen=True, eq=False)
class Pool(Op):
    """`pooling.max`, `min`, `avg`, `sum` or `lp`. `options` is the text after the window."""

    name: str
    input: Tensor
    axes: Sequence[int]
    window: Window
    options: str = ""
    index_space: IndexSpace = ()
    samples: Tensor | None = None
    rescale: str = ""
    output_element: str = ""
    bounds: tuple[float, float] = (-math.inf, math.inf)
    index_element: str = "i64"

    def __post_init__(self) -> None:
        takes_integers = self.name in ("max", "min") or (
            self.name == "avg" and self.input.quantization is not None
        )
        if self.input.element not in (FLOATS | INTEGERS if takes_integers else FLOATS):
            raise Error(f"cannot take the {self.name} pool of {self.input.type}")

    @property
    def output(self) -> Tensor:
        shape = list(self.input.shape)
        for i, axis in enumerate(self.axes):
            shape[axis] = self.window.output_size(i, shape[axis])
        element = self.output_element or self.input.element
        return replace(self.input, op=self, number=0, shape=tuple(shape), element=element)

    @property
    def results(self) -> list[Tensor]:
        if not self.index_space:
            return [self.output]
        return [self.output, Tensor(self, 1, shape=self.output.shape, element=self.index_element)]

    @property
    def operands(self) -> list[Tensor]:
        return [self.input, self.samples] if self.samples else [self.input]

    @property
    def result_count(self) -> int:
        return 2 if self.index_space else 1

    def render(self, operand_names: Sequence[str]) -> str:
        bounds = ", ".join(
            f"{name} = {real_literal(bound)}"
            for name, bound in zip(("min", "max"), self.bounds, strict=True)
            if math.isfinite(bound)
        )
        parts = [
            f"pooling.{self.name} {', '.join(operand_names)} axes {list(self.axes)} {self.window}",
            self.options,
            indices_option(self.index_space) if self.index_space else "",
            self.rescale,
            f"clamp<{bounds}>" if bounds else "",
        ]
        return (
            f"{' '.join(filter(None, parts))} : {_types(self.operands)} -> {_types(self.results)}"
        )


def _types(values: Sequence[Tensor]) -> str:
    return ", ".join(value.type for value in values)


def indices_option(index_space: IndexSpace) -> str:
    return f"indices<{WINDOW if index_space == WINDOW else list(index_space)}>"


def power_option(p: float) -> str:
    return f"p {real_literal(p)}"


def _producer(x: Tensor) -> Pool | None:
    """The pool whose output, however rearranged, is `x`."""
    while isinstance(x.op, Rearrangement):
        x = x.op.source
    return x.op if isinstance(x.op, Pool) and x.number == 0 else None


def is_pooled(x: Tensor) -> bool:
    return _producer(x) is not None


def _with_producer(x: Tensor, pool: Pool) -> Tensor:
    if isinstance(x.op, Rearrangement):
        return x.op.reapply(_with_producer(x.op.source, pool))
    return replace(pool, index_space=()).output


def _nearest_value(x: Tensor, number: float) -> float:
    """The element of `x`'s type, or the code, that stands for `number`."""
    if math.isinf(number):
        return number
    if x.element in FLOATS:
        with np.errstate(over="ignore"):
            return float(np.array(number).astype(DTYPES[x.element]))
    if x.quantization:
        number = round(number / x.quantization.scale) + x.quantization.zero_point
    elif not isinstance(number, int):
        raise Error(f"cannot clamp {x.type} to the float {number}")
    limits = np.iinfo(DTYPES[x.element])
    return min(max(number, limits.min), limits.max)


def clamp(x: Tensor, low: float, high: float) -> Tensor:
    """Fuses `min(max(x, low), high)` into the pool that produced `x`."""
    pool = _producer(x)
    if not pool:
        raise Error("a clamp is supported only on the result of a pool")
    least, greatest = _nearest_value(x, low), _nearest_value(x, high)
    if not (least < math.inf and greatest > -math.inf):
        raise Error(f"cannot clamp {x.type} to [{low}, {high}]")
    first, last = (min(max(bound, least), greatest) for bound in pool.bounds)
    return _with_producer(x, replace(pool, bounds=(first, last)))


def is_unrounded(x: Tensor) -> bool:
    """Whether `x` is an average of codes that still needs `requantize`."""
    pool = _producer(x)
    return bool(x.quantization and pool and pool.name == "avg" and not pool.rescale)


def requantize(
    x: Tensor, old: Quantization, new: Quantization, element: str, *, round_last: bool = False
) -> Tensor:
    """Turns the `old` codes `x` into `new` ones, rounding once, with halves to even."""
    if (old, x.element) == (new, element) and not is_unrounded(x):
        return x
    fields = [f"scale = {real_literal(old.scale / new.scale)}"] * (old.scale != new.scale)
    fields += [f"input_zero_point = {old.zero_point}"] * (old.zero_point != 0)
    fields += [f"output_zero_point = {new.zero_point}"] * (new.zero_point != 0)
    fields += ["rounding = half_even", *["round_last = true"] * round_last]
    rescale = f"rescale<{', '.join(fields)}>"
    pool = _producer(x)
    if pool and not pool.rescale:
        result = _with_producer(x, replace(pool, rescale=rescale, output_element=element))
    else:
        identity = Pool("max", x, [x.normalize_axis(-1)], Sliding.identity())
        result = replace(identity, rescale=rescale, output_element=element).output
    return replace(result, quantization=new)


def _check_indices(values: Tensor, indices: Tensor, element: str = "i64") -> None:
    if indices.element != element:
        raise Error(f"indices must be {element[1:]}-bit integers, but got {indices.type}")
    if indices.rank != values.rank or any(
        None not in (a, b) and a != b for a, b in zip(values.shape, indices.shape, strict=True)
    ):
        raise Error(f"indices {indices.type} do not have the shape of the values {values.type}")


def unpool(
    x: Tensor,
    indices: Tensor,
    axes: Sequence[int],
    sizes: Sequence[Size],
    index_space: Sequence[int],
) -> Tensor:
    """Scatters `x` into zeros that have `sizes` along `axes`."""
    _check_indices(x, indices)
    if x.quantization:
        raise Error("cannot unpool quantized data")
    if any(isinstance(size, int) and size < 0 for size in sizes):
        raise Error(f"cannot unpool to the sizes {list(static_shape(sizes))}")
    new_sizes = dict(zip(axes, static_shape(sizes), strict=True))
    shape: Shape = tuple(new_sizes.get(axis, size) for axis, size in enumerate(x.shape))
    dynamic_sizes = comma_separated(size for size in sizes if isinstance(size, Index))
    op = TextOp(
        *("pooling.unpool ", x, ", ", indices),
        *([" sizes [", *dynamic_sizes, "]"] if dynamic_sizes else []),
        f" axes {list(axes)} {indices_option(index_space)}",
        f" : {_types([x, indices])} -> {tensor_type(shape, x.element)}",
    )
    return Tensor(op, shape=shape, element=x.element)


def unpool_gradient(grad: Tensor, indices: Tensor, axes: Sequence[int]) -> Tensor:
    op = TextOp(
        *("pooling.unpool_grad ", grad, ", ", indices),
        f" axes {list(axes)} {indices_option(axes)}",
        f" : {_types([grad, indices])} -> {tensor_type(indices.shape, grad.element)}",
    )
    return Tensor(op, shape=indices.shape, element=grad.element)


def gradient(pool: Pool, grad: Tensor, saved: Tensor | None = None) -> Tensor:
    """The gradient of `pool`. `saved` is the indices of a max or min, or the output of an Lp."""
    x = pool.input
    operands = [grad, x, saved] if saved else [grad, x]
    name, options = f"{pool.name}_grad", pool.options
    if saved and pool.name != "lp":
        _check_indices(grad, saved, pool.index_element)
        name, options = "select_grad", f"{indices_option(pool.index_space)} {options}"
    op = TextOp(
        *(f"pooling.{name} ", *comma_separated(operands)),
        f" axes {list(pool.axes)} {pool.window} {options}".rstrip(),
        f" : {_types(operands)} -> {x.type}",
    )
    return Tensor(op, shape=x.shape, element=x.element)
