"""One of Flax's pools: its MLIR, and its spelling in `lax`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from .._importers.ir import FLOATS, INTEGERS, element_named, tensor_type
from .._importers.windows import Sliding
from .._native import Error

Padding = str | Sequence[tuple[int, int]]

_NAMED_PADDINGS = ("VALID", "SAME", "SAME_LOWER")


def _integers(name: str, values: Any, count: int | None = None) -> tuple[int, ...]:
    items = tuple(values) if np.iterable(values) else None
    if not items or not all(isinstance(item, Integral) for item in items):
        raise Error(f"{name} must be a sequence of whole numbers, but is {values!r}")
    if count not in (None, len(items)):
        raise Error(f"{name} must have {count} entries, but is {values!r}")
    return tuple(map(int, items))


@dataclass(frozen=True)
class Pool:
    """Pools arrays whose last dimensions are `sizes` and then the channels."""

    name: str
    sizes: tuple[int, ...]
    kernel: tuple[int, ...]
    strides: tuple[int, ...]
    pads: tuple[tuple[int, int], ...]
    counts_pads: bool

    @classmethod
    def parse(
        cls,
        name: str,
        shape: Sequence[int],
        window_shape: Sequence[int],
        strides: Sequence[int] | None,
        padding: Padding,
        counts_pads: bool,
    ) -> "Pool":
        kernel = _integers("window_shape", window_shape)
        rank = len(kernel)
        steps = (1,) * rank if strides is None else _integers("strides", strides, rank)
        if min(*kernel, *steps) < 1:
            raise Error(f"window_shape and strides must be positive, but are {kernel} and {steps}")
        if len(shape) <= rank:
            raise Error(
                f"inputs must have {rank} spatial dimensions and then channels, "
                f"but have the shape {tuple(shape)}"
            )
        sizes = tuple(shape[-rank - 1 : -1])
        pads: Any
        if isinstance(padding, str) and padding.upper() in _NAMED_PADDINGS:
            pads = lax.padtype_to_pads(sizes, kernel, steps, padding)
        elif not isinstance(padding, str) and np.iterable(padding) and len(padding) == rank:
            pads = [_integers("each entry of padding", pair, 2) for pair in padding]
        else:
            names = ", ".join(map(repr, _NAMED_PADDINGS))
            raise Error(f"padding must be {names} or {rank} pairs, but is {padding!r}")
        return cls(name, sizes, kernel, steps, tuple(pads), counts_pads)

    @property
    def rank(self) -> int:
        return len(self.kernel)

    @property
    def pooled_sizes(self) -> tuple[int, ...]:
        axes = zip(self.sizes, self.kernel, self.strides, self.pads, strict=True)
        return tuple((size + sum(pads) - taps) // step + 1 for size, taps, step, pads in axes)

    @property
    def index_dtype(self) -> np.dtype[Any]:
        """The type that numbers the taps of a window."""
        return np.dtype(np.uint8 if math.prod(self.kernel) <= 256 else np.int32)

    def has_kernel_for(self, x: jax.Array) -> bool:
        """Whether `x` has known sizes and a type of ours, and every window holds some of it."""
        return (
            all(isinstance(size, int) and size > 0 for size in x.shape)
            and x.dtype.name in (FLOATS | INTEGERS).values()
            and min(self.pooled_sizes) > 0
            and math.prod(self.kernel) < 2**31
            and all(
                0 <= pad < taps
                for pads, taps in zip(self.pads, self.kernel, strict=True)
                for pad in pads
            )
        )

    def write(self, step: str, inputs: Sequence[Any], results: Sequence[Any]) -> str:
        """The MLIR of "pool", "find" (which adds indices) or "spread" (the gradient).

        `inputs` and `results` have shapes and dtypes. Their leading dimensions become one batch.
        """
        types = [
            tensor_type((None, *x.shape[-self.rank - 1 :]), element_named(x.dtype.name))
            for x in (*inputs, *results)
        ]
        operand_types, result_types = types[: len(inputs)], types[len(inputs) :]
        operands = [f"%arg{i}" for i in range(len(inputs))]
        parameters = ", ".join(map("{}: {}".format, operands, operand_types))
        lines, name = [], self.name
        if step == "spread":
            name = "avg_grad" if name == "avg" else "select_grad"
            lines = [
                "%c0 = arith.constant 0 : index",
                f"%batch = tensor.dim %arg0, %c0 : {types[0]}",
                f"%x = tensor.empty(%batch) : {types[-1]}",
            ]
            operands.insert(1, "%x")
            operand_types.insert(1, types[-1])
        if self.name == "avg":
            option = "divisor<kernel>" if self.counts_pads else "divisor<valid>"
        else:
            option = "" if step == "pool" else "indices<window>"
        low, high = zip(*self.pads, strict=True)
        window = Sliding(self.kernel, self.strides, [1] * self.rank, low, high)
        values, returned = ", ".join(["%y", "%indices"][: len(results)]), ", ".join(result_types)
        lines += [
            f"{values} = pooling.{name} {', '.join(operands)} axes {list(range(1, self.rank + 1))}"
            f" {window} {option} : {', '.join(operand_types)} -> {returned}",
            f"return {values} : {returned}",
        ]
        body = "".join(f"  {line}\n" for line in lines)
        return f"func.func @{step}({parameters}) -> ({returned}) {{\n{body}}}\n"

    def in_lax(self, x: jax.Array) -> jax.Array:
        if self.name != "avg":
            least, greatest = -np.inf, np.inf
            if jnp.issubdtype(x.dtype, jnp.integer):
                limits = jnp.iinfo(x.dtype)  # type: ignore[no-untyped-call]
                least, greatest = limits.min, limits.max
            start, combine = (least, lax.max) if self.name == "max" else (greatest, lax.min)
            return self._reduce(x, start, combine)
        wide = jnp.promote_types(x.dtype, np.float32) if x.dtype.itemsize > 1 else np.float32
        count: Any = math.prod(self.kernel)
        if not self.counts_pads:
            count = self._reduce(jnp.ones((*self.sizes, 1), wide), 0, lax.add)
            count = lax.expand_dims(count, range(x.ndim - count.ndim))
        return jnp.asarray(self._reduce(x.astype(wide), 0, lax.add) / count, x.dtype)

    def _reduce(self, x: jax.Array, start: float, combine: Any) -> jax.Array:
        outer = x.ndim - self.rank - 1
        result: jax.Array = lax.reduce_window(
            x,
            np.array(start, x.dtype),
            combine,
            (*[1] * outer, *self.kernel, 1),
            (*[1] * outer, *self.strides, 1),
            (*[(0, 0)] * outer, *self.pads, (0, 0)),
        )
        return result

    def take_in_lax(self, x: jax.Array, indices: jax.Array) -> jax.Array:
        """The tap of each window that `indices` names."""
        outer = x.ndim - self.rank - 1
        taps = jnp.unravel_index(indices.astype(np.int32), self.kernel)
        positions: Any = 0
        for axis, tap in enumerate(taps):
            windows = lax.broadcasted_iota(int, indices.shape, outer + axis)
            coordinates = windows * self.strides[axis] - self.pads[axis][0] + tap
            positions = positions * self.sizes[axis] + coordinates
        flat = (*x.shape[:outer], -1, x.shape[-1])
        taken = jnp.take_along_axis(x.reshape(flat), positions.reshape(flat), axis=-2)
        return taken.reshape(indices.shape)
