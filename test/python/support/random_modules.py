"""Draws functions in which pools, their inverses and other ops feed each other.

Each op is evaluated as it is added: a pooling op by the interpreter, and an elementwise op by
NumPy. So the next can be drawn to fit the shape and the values. A reordered sum is known only to
a tolerance, and feeds only ops through which that can be bounded.
"""

from dataclasses import dataclass, field

import ml_dtypes
import numpy as np

import neighbours
from geometry import between, chance, pick
from harness import FLOATS, Case, assert_close, make_data
from oracle import evaluate, gradient_tolerance, pool_tolerance
from random_pools import (
    INDICES,
    Function,
    Value,
    Window,
    draw_border,
    draw_dtype,
    draw_extremes,
    draw_index_dims,
    draw_pool,
    draw_shape,
    is_integer,
    struct,
    tensor_type,
    unpool,
)

MOST_ELEMENTS = 30_000
MOST_TAPS = 300_000
SELECTIONS = ["max", "max", "min"]
SUMS = ["avg", "avg", "sum"]
FLOAT_OPS = {
    "arith.addf": np.add,
    "arith.subf": np.subtract,
    "arith.mulf": np.multiply,
    "arith.maximumf": np.maximum,
    "arith.minimumf": np.minimum,
}
INTEGER_OPS = {
    "arith.addi": np.add,
    "arith.muli": np.multiply,
    "arith.maxsi": np.maximum,
    "arith.minsi": np.minimum,
}


@dataclass
class Tensor:
    """A value, and what it holds: exactly, unless `tolerance` bounds each element's error."""

    value: Value
    array: np.ndarray
    tolerance: np.ndarray | None = None

    @property
    def error(self):
        return 0 if self.tolerance is None else self.tolerance

    @property
    def is_tame(self):
        """Whether a sum of these elements stays far from overflow and underflow."""
        if is_integer(self.array.dtype):
            return True
        sizes = np.abs(self.array.astype(np.float64))
        sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
        return bool(((sizes > 1e-6) & (sizes < 100)).all() and np.all(self.error < 1))


@dataclass
class ModuleCase(Case):
    """A case with a tolerance, or None, for each result."""

    tolerances: list = field(default_factory=list)

    def compare(self, results):
        assert [(r.shape, r.dtype) for r in results] == [(e.shape, e.dtype) for e in self.expected]
        for i, arrays in enumerate(zip(results, self.expected, self.tolerances, strict=True)):
            assert_close(f"result {i}", *arrays)


def draw_far_window(rng, count):
    """Taps or windows that lie so far apart that 32 bits do not hold their positions."""
    far = pick(rng, 2**15, 2**31 - 1, 2**31, 2**32 + 1)
    kernel, stride, dilation, low, high = ([start] * count for start in (1, 1, 1, 0, 0))
    axis, taps = between(rng, 0, count - 1), between(rng, 1, 3)
    kernel[axis] = taps
    if chance(rng, 0.5):
        before = between(rng, 0, taps - 1)
        dilation[axis], low[axis], high[axis] = far, before * far, (taps - 1 - before) * far
    else:
        stride[axis], low[axis], high[axis] = far, pick(rng, 0, far), pick(rng, taps, far + taps)
    text = struct("sliding", kernel=kernel, stride=stride, dilation=dilation, low=low, high=high)
    return Window("sliding", text, taps)


class Module:
    """Each step adds ops that use `x`, and returns their tensors: none if `x` does not suit it."""

    def __init__(self, rng):
        self.rng = rng
        self.function = Function(rng, dynamic=pick(rng, 0, 0, 0, 0.3, 1))
        shape, self.axes = draw_shape(rng, pick(rng, 500, 4_000, 4_000, 20_000))
        dtype = draw_dtype(rng, "max")
        self.tensors = []
        self.first = self.argument(self.draw_data(shape, dtype))

    def draw_data(self, shape, dtype):
        if chance(self.rng, 0.1):
            return draw_extremes(self.rng, shape, dtype, may_be_huge=True)
        fill = pick(self.rng, "random", "random", "random", "negative", "ties", "nan", "infinite")
        return make_data(self.rng, fill, shape, dtype)

    def record(self, value, array, tolerance=None):
        self.tensors.append(Tensor(value, array, tolerance))
        return self.tensors[-1]

    def argument(self, array):
        return self.record(self.function.argument(array), array)

    def interpret(self, build, *operands):
        arrays = evaluate(build, [x.array for x in operands])
        values = build(self.function, *(x.value for x in operands))
        return list(map(self.record, values, arrays))

    def like(self, x):
        """An exact tensor with the type of `x`, which other ops may use too."""
        twins = [
            other
            for other in self.tensors
            if (other.array.shape, other.array.dtype) == (x.array.shape, x.array.dtype)
            and other.tolerance is None
        ]
        if twins and chance(self.rng, 0.5):
            return pick(self.rng, *twins)
        return self.argument(self.draw_data(x.array.shape, x.array.dtype))

    def draw_pool(self, x, kinds):
        """A pool of `x` that is quick to interpret, and whose error has a bound."""
        rng, shape = self.rng, x.array.shape
        kind = pick(rng, *kinds)
        if chance(rng, 0.15):
            count = between(rng, 1, min(len(shape), 3))
            self.axes = sorted(rng.choice(len(shape), count, replace=False).tolist())
        if kind not in SELECTIONS and not x.is_tame:
            return None
        if kind == "lp" and (is_integer(x.array.dtype) or x.tolerance is not None):
            return None
        window = draw_far_window(rng, len(self.axes)) if chance(rng, 0.03) else None
        pool = draw_pool(rng, kind, shape, self.axes, x.array.dtype, window)
        if kind == "lp" and pool.power % 2 != 0 and (x.array < 0).any():
            pool.attributes["abs"] = "abs"
        if kind in SELECTIONS and x.tolerance is not None:
            pool.attributes.pop("abs", None)
        is_quick = pool.window.kind != "sliding" or pool.window.most_taps * x.array.size < MOST_TAPS
        return pool if is_quick else None

    def apply(self, pool, x):
        y, *indices = self.interpret(pool.apply, x)
        if pool.kind in SELECTIONS:
            if x.tolerance is not None:
                y.tolerance = np.full(y.array.shape, x.tolerance.max(initial=0))
        elif not is_integer(x.array.dtype):
            inherited = 2 * pool.window.most_taps * np.max(x.error, initial=0)
            y.tolerance = pool_tolerance(pool, x.array, y.array) + inherited
        return [y, *indices]

    def pool(self, x):
        pool = self.draw_pool(x, [*SELECTIONS, *SELECTIONS, *SUMS, "lp"])
        if pool and pool.kind in SELECTIONS and x.tolerance is None and chance(self.rng, 0.35):
            pool.add_indices(self.rng, x.array.ndim)
        return self.apply(pool, x) if pool else []

    def gradient(self, x):
        if is_integer(x.array.dtype) or x.tolerance is not None:
            return []
        pool = self.draw_pool(x, [*SELECTIONS, "avg", "avg", "lp"])
        if not pool:
            return []
        pool.attributes.pop("clamp", None)
        if pool.kind in SELECTIONS:
            pool.add_indices(self.rng, x.array.ndim)
        results = self.apply(pool, x)
        grad = self.like(results[0])
        if not grad.is_tame:
            return results
        # A saved Lp result would bring its error along.
        saved = [self.argument(results[0].array)] if pool.kind == "lp" else results[1:]
        [dx] = self.interpret(pool.apply_gradient, grad, x, *saved)
        dx.tolerance = gradient_tolerance(pool, [t.array for t in (grad, x, *saved)], dx.array)
        return [dx]

    def unpool(self, x):
        pool = self.draw_pool(x, SELECTIONS) if x.tolerance is None else None
        if not pool:
            return []
        rng, axes = self.rng, pool.axes
        pool.attributes["indices"] = f"indices<{draw_index_dims(rng, x.array.ndim, axes)}>"
        pool.dtypes.append(pick(rng, *INDICES))
        y, indices = self.apply(pool, x)
        # An empty window has no index to go back to.
        if ((indices.array < 0) | (indices.array >= x.array.size)).any():
            return [y, indices]
        attributes = f"axes {axes} {pool.attributes['indices']}"
        if is_integer(x.array.dtype) or chance(rng, 0.7):
            return self.interpret(lambda f, *xs: [unpool(f, *xs, axes, attributes)], y, indices, x)
        return self.interpret(
            lambda f, *xs: f.op("unpool_grad", xs, attributes, [x.array.dtype]),
            self.like(x),
            indices,
        )

    def move(self, x, build, rearrange):
        """Adds an op that only moves elements, as `rearrange` moves their tolerances."""
        [y] = self.interpret(lambda function, value: [build(function, value)], x)
        y.tolerance = None if x.tolerance is None else rearrange(x.tolerance)
        return [y]

    def transpose(self, x):
        order = self.rng.permutation(x.array.ndim).tolist()
        self.axes = sorted(order.index(axis) for axis in self.axes)
        return self.move(
            x, lambda *xs: neighbours.transpose(*xs, order), lambda t: t.transpose(order)
        )

    def pad(self, x):
        low, high = (
            [between(self.rng, 0, 2) * (dim in self.axes) for dim in range(x.array.ndim)]
            for _ in range(2)
        )
        if x.array.size and (border := draw_border(self.rng, x.array.shape, np.maximum(low, high))):
            return self.move(
                x,
                lambda *xs: neighbours.bordered(*xs, low, high, border),
                lambda t: np.pad(t, list(zip(low, high, strict=True)), border),
            )
        dtype = x.array.dtype
        ends = (
            [np.iinfo(dtype).min, np.iinfo(dtype).max] if is_integer(dtype) else [-np.inf, np.inf]
        )
        value = pick(self.rng, 0, 0, 1, *ends)
        return self.move(
            x,
            lambda *xs: neighbours.padded(*xs, low, high, value),
            lambda t: np.pad(t, list(zip(low, high, strict=True))),
        )

    def reveal_sizes(self, x):
        shape = [pick(self.rng, size, size, None) for size in x.array.shape]
        type_ = tensor_type(shape, x.array.dtype)
        [name] = self.function.emit(f"tensor.cast {x.value.name} : {x.value.type} to {type_}")
        return [self.record(Value(name, shape, x.array.dtype), x.array, x.tolerance)]

    def draw_operand(self, x):
        """A constant, a bias along one dimension, or a whole tensor, for an op on `x`."""
        rng, shape, dtype = self.rng, x.array.shape, x.array.dtype
        if chance(rng, 0.4):
            number = np.array(pick(rng, 0, 0, 6, -2, 0.25, 0.3)).astype(dtype)
            return Tensor(neighbours.splat(self.function, x.value, number), np.full(shape, number))
        if len(shape) > 1 and chance(rng, 0.5):
            dim = between(rng, 0, len(shape) - 1)
            bias = make_data(rng, "random", shape[dim], dtype)
            value = neighbours.broadcast(self.function, self.function.argument(bias), x.value, dim)
            return Tensor(value, bias.reshape([-1] + [1] * (len(shape) - 1 - dim)))
        return self.like(x)

    def elementwise(self, x):
        dtype = x.array.dtype
        if dtype.kind == "u":
            return []
        name, compute = pick(self.rng, *(INTEGER_OPS if is_integer(dtype) else FLOAT_OPS).items())
        other = self.draw_operand(x)
        # An error near zero would decide between NaN and either infinity.
        is_bounded = x.is_tame and other.is_tame and np.isfinite(other.array).all()
        if x.tolerance is not None and not is_bounded:
            return []
        operands = pick(self.rng, (x, other), (other, x))
        value = neighbours.elementwise(self.function, name, *(t.value for t in operands))
        gain = np.abs(other.array.astype(np.float64)) if compute is np.multiply else 1
        return [self.rounded(value, compute(*(t.array for t in operands)), x, gain)]

    def convert(self, x):
        source, dtype = x.array.dtype, np.dtype(pick(self.rng, *FLOATS))
        if source.kind == "u" or source.itemsize == dtype.itemsize or not x.is_tame:
            return []
        if is_integer(source):
            name, dtype = "arith.sitofp", np.dtype(np.float32)
        elif source.itemsize == 8 and dtype.itemsize == 2:
            # NumPy's bf16 would round twice.
            return []
        else:
            name = "arith.extf" if dtype.itemsize > source.itemsize else "arith.truncf"
        operand = neighbours.forget_sizes(self.function, x.value)
        text = f"{name} {operand.name} : {operand.type} to"
        value = neighbours.dynamic_like(self.function, operand, text, dtype)
        return [self.rounded(value, x.array.astype(dtype), x, 1)]

    def rounded(self, value, array, x, gain):
        """Records a result that is rounded once, and has the error of `x` times `gain`."""
        if x.tolerance is None:
            return self.record(value, array)
        limits = ml_dtypes.finfo(array.dtype)
        size = np.nan_to_num(np.abs(array.astype(np.float64)), posinf=0)
        rounding = float(limits.eps) * size + float(limits.smallest_subnormal)
        return self.record(value, array, 2 * gain * x.tolerance + rounding)


STEPS = [
    *[Module.pool] * 8,
    *[Module.elementwise] * 4,
    *[Module.gradient] * 2,
    Module.unpool,
    Module.transpose,
    Module.pad,
    Module.reveal_sizes,
    Module.convert,
]


def draw_module(seed):
    """Returns a case of two to five steps, of which at least one pools."""
    rng = np.random.default_rng(seed)
    module = Module(rng)
    x, results, steps = module.first, [], between(rng, 2, 5)
    while steps > 0 or not any("= pooling." in line for line in module.function.lines):
        with np.errstate(all="ignore"):
            added = pick(rng, *STEPS)(module, x)
        if added:
            steps -= 1
            results += added[1:]
            # A second use keeps an op from fusing into the next.
            results += [x] * chance(rng, 0.15)
            if added[0].array.size > MOST_ELEMENTS or chance(rng, 0.1):
                results.append(added[0])
            else:
                x = added[0]
    results.append(x)
    source = module.function.returning([y.value for y in results])
    expected, tolerances = [y.array for y in results], [y.tolerance for y in results]
    return ModuleCase(source, module.function.inputs, expected, tolerances=tolerances)
