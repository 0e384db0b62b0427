"""Checks the arguments of a plain function, such as `max_pool`, and writes its MLIR."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from ._importers.ir import DTYPES, FLOATS, INTEGERS, Shape, real_literal, tensor_type
from ._importers.windows import BORDERS, Sliding, check_border
from ._native import Error

_LISTS = (tuple, range)


def _integer(name: str, value: Any) -> int:
    if not isinstance(value, Integral):
        raise Error(f"{name} takes whole numbers, but got {value!r}")
    if not -(2**63) < int(value) < 2**63:
        raise Error(f"{name} must fit in 64 bits, but is {value}")
    return int(value)


def _per_axis(name: str, value: Any, count: int) -> tuple[Any, ...]:
    if not isinstance(value, _LISTS):
        return (value,) * count
    if len(value) != count:
        raise Error(f"{name} must have one entry for each of {count} axes, but is {value!r}")
    return tuple(value)


def _choose(name: str, value: Any, choices: Sequence[str]) -> str:
    if value not in choices:
        raise Error(f"{name} must be one of {', '.join(map(repr, choices))}, but is {value!r}")
    return str(value)


def _pooled_axes(axes: Any, kernel: Any, ndim: int) -> list[int]:
    if axes is None:
        axes = tuple(range(-len(kernel) if isinstance(kernel, _LISTS) else -1, 0))
    listed = [_integer("axes", axis) for axis in (axes if isinstance(axes, _LISTS) else [axes])]
    if not listed:
        raise Error("there must be at least one axis to pool")
    if not all(-ndim <= axis < ndim for axis in listed):
        raise Error(f"an array of rank {ndim} does not have the axes {listed}")
    if len({axis % ndim for axis in listed}) != len(listed):
        raise Error(f"axes {listed} repeat")
    return [axis % ndim for axis in listed]


def _window(
    count: int, kernel: Any, stride: Any, padding: Any, dilation: Any, border: Any, ceil_mode: Any
) -> Sliding:
    def integers(name: str, value: Any) -> tuple[int, ...]:
        return tuple(_integer(name, item) for item in _per_axis(name, value, count))

    is_same = isinstance(padding, str) and _choose("a named padding", padding, ["same"])
    pads = _per_axis("padding", 0 if is_same else padding, count)
    if any(isinstance(pad, tuple) and len(pad) != 2 for pad in pads):
        raise Error(f"padding takes a number or a pair for each axis, but is {padding!r}")
    low, high = zip(*(pad if isinstance(pad, tuple) else (pad, pad) for pad in pads), strict=True)
    return Sliding(
        integers("kernel", kernel),
        integers("stride", kernel if stride is None else stride),
        integers("dilation", dilation),
        integers("padding", low),
        integers("padding", high),
        # SAME padding leaves nothing to round.
        ceil=bool(ceil_mode) and not is_same,
        same="same_end" if is_same else "",
        border="" if border is None else _choose("border", border, BORDERS),
    )


def _divisor_option(divisor: Any) -> str:
    if isinstance(divisor, str):
        return f"divisor<{_choose('a named divisor', divisor, ['valid', 'padded', 'kernel'])}>"
    if _integer("divisor", divisor) == 0:
        raise Error("divisor must not be 0")
    return f"divisor<constant, value = {int(divisor)}>"


def _element(dtype_name: str, takes_integers: bool) -> str:
    elements = FLOATS | INTEGERS if takes_integers else FLOATS
    for element, name in elements.items():
        if name == dtype_name:
            return element
    nearest = "uint8" if dtype_name == "bool" and takes_integers else "one of those"
    raise Error(
        f"this pool takes {', '.join(elements.values())}, but the array holds {dtype_name};"
        f" convert it to {nearest}"
    )


def _check_sum_fits(element: str, taps: int) -> None:
    """The dialect would saturate such a sum."""
    limits = np.iinfo(DTYPES[element])
    if taps * limits.max >= 2**31 or taps * limits.min < -(2**31):
        raise Error(
            f"a sum of {taps} {INTEGERS[element]} values may not fit the int32 result;"
            " convert the array to float64"
        )


@dataclass(frozen=True)
class Request:
    """One pool of an array of any shape. `window` lists its axes in the order of `axes`."""

    name: str
    axes: tuple[int, ...]
    window: Sliding
    options: str
    element: str
    output_element: str
    returns_indices: bool = False

    @classmethod
    def parse(
        cls, name: str, geometry: tuple[Any, ...], own: tuple[Any, ...], ndim: int, dtype_name: str
    ) -> "Request":
        """`own` holds the keywords that only this function has."""
        axes, kernel, *others = geometry
        axes = tuple(_pooled_axes(axes, kernel, ndim))
        window = _window(len(axes), kernel, *others)
        element = _element(dtype_name, takes_integers=name != "lp")
        request = cls(name, axes, window, "", element, element)
        if name in ("max", "min"):
            nan = _choose("nan", own[0], ["propagate", "ignore"])
            options = f"nan<{nan}>" if element in FLOATS else ""
            return replace(request, options=options, returns_indices=bool(own[1]))
        if name == "avg":
            if window.border and own[0] == "padded":
                raise Error("a border leaves no padding for the divisor 'padded' to count")
            rounding = "" if element in FLOATS else " rescale<rounding = half_even>"
            return replace(request, options=_divisor_option(own[0]) + rounding)
        if name == "lp":
            if not isinstance(p := own[0], Real) or not float(p) > 0:
                raise Error(f"p must be a positive number, but is {p!r}")
            if math.isinf(p):
                return replace(request, name="max", options="abs")
            return replace(request, options=f"p {real_literal(float(p))} abs")
        if element in FLOATS:
            return request
        _check_sum_fits(element, math.prod(window.kernel))
        return replace(request, options="rescale<rounding = half_even>", output_element="i32")

    @property
    def is_exact(self) -> bool:
        """Whether every schedule gives the same values."""
        return self.name in ("max", "min") or self.element not in FLOATS

    def check_sizes(self, shape: Sequence[int]) -> None:
        for position, axis in enumerate(self.axes):
            if shape[axis] == 0:
                raise Error(f"cannot pool axis {axis}, which is empty")
            try:
                reach = self.window.reach(position, shape[axis])
                check_border(self.window.border, reach, shape[axis])
            except Error as error:
                raise Error(f"along axis {axis}, {error}") from None

    def write(self, order: Sequence[int], shape: Shape) -> str:
        """A function on the array once it is transposed by `order`, which gives it `shape`."""
        axes, positions = zip(
            *sorted((order.index(axis), i) for i, axis in enumerate(self.axes)), strict=True
        )
        lists: dict[str, Any] = {
            name: [getattr(self.window, name)[i] for i in positions]
            for name in ("kernel", "stride", "dilation", "low", "high")
        }
        window = replace(self.window, **lists)
        sizes = list(shape)
        for position, axis in enumerate(axes):
            sizes[axis] = window.output_size(position, shape[axis])

        op = f"pooling.{self.name} %x axes {list(axes)} {window} {self.options}"
        values, elements = "%y", [self.output_element]
        if self.returns_indices:
            op += f" indices<{[order.index(axis) for axis in sorted(self.axes)]}>"
            values, elements = "%y, %indices", [*elements, "i64"]
        operand = tensor_type(shape, self.element)
        results = ", ".join(tensor_type(tuple(sizes), element) for element in elements)
        # Small sizes are compiled in, so no variant would ever run.
        return f"""func.func @{self.name}_pool(%x: {operand}) -> ({results})
    attributes {{pooling.variants = []}} {{
  {values} = {op} : {operand} -> {results}
  return {values} : {results}
}}
"""
