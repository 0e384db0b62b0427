"""Draws pooling ops with any attributes that the dialect allows, as MLIR text.

Result types are written fully dynamic, so no shape arithmetic is repeated here: the
interpreter needs none, and the compiler infers what the arguments' types allow.
"""

import math
from dataclasses import dataclass, field

import ml_dtypes
import numpy as np

from geometry import between, chance, pick
from harness import FLOATS, make_data

INTEGERS = [np.int8, np.uint8, np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32]
INDICES = [np.int32, np.int64, np.uint32]
ROUNDINGS = ["half_even", "half_away", "half_up", "trunc", "floor", "bias_trunc"]
# Of sliding windows.
BORDER_SHARE = 0.3


def is_integer(dtype):
    return np.issubdtype(dtype, np.integer)


def element_type(dtype):
    name = np.dtype(dtype).name
    return name.replace("float", "f").replace("int", "i")


def tensor_type(shape, dtype):
    sizes = "".join("?x" if size is None else f"{size}x" for size in shape)
    return f"tensor<{sizes}{element_type(dtype)}>"


def struct(name, *positional, **fields):
    entries = [f"{key} = {value}" for key, value in fields.items() if value is not None]
    return f"{name}<{', '.join([*positional, *entries])}>"


@dataclass
class Value:
    name: str
    shape: list
    dtype: type

    @property
    def type(self):
        return tensor_type(self.shape, self.dtype)


class Function:
    """The text of a function, and the arrays to call it with.

    `dynamic` is the chance that the type of an argument hides a size.
    """

    def __init__(self, rng, dynamic):
        self.rng, self.dynamic = rng, dynamic
        self.arguments, self.inputs, self.lines = [], [], []

    def argument(self, array):
        shape = [None if chance(self.rng, self.dynamic) else size for size in array.shape]
        self.arguments.append(Value(f"%arg{len(self.inputs)}", shape, array.dtype))
        self.inputs.append(array)
        return self.arguments[-1]

    def emit(self, text, count=1):
        """Adds an op and returns the names of its results."""
        names = [f"%v{len(self.lines)}_{i}" for i in range(count)]
        self.lines.append(f"{', '.join(names)} = {text}")
        return names

    def size(self, x, dim):
        [index] = self.emit(f"arith.constant {dim} : index")
        return self.emit(f"tensor.dim {x.name}, {index} : {x.type}")[0]

    def op(self, name, operands, attributes, dtypes):
        """Adds a pooling op with one result of each of `dtypes`."""
        shape = [None] * len(operands[0].shape)
        names = self.emit(
            f"pooling.{name} {', '.join(x.name for x in operands)} {attributes}"
            f" : {', '.join(x.type for x in operands)}"
            f" -> {', '.join(tensor_type(shape, dtype) for dtype in dtypes)}",
            len(dtypes),
        )
        return [Value(name, shape, dtype) for name, dtype in zip(names, dtypes, strict=True)]

    def returning(self, results):
        arguments = ", ".join(f"{x.name}: {x.type}" for x in self.arguments)
        types = ", ".join(x.type for x in results)
        body = [*self.lines, f"return {', '.join(x.name for x in results)} : {types}"]
        return "\n  ".join([f"func.func @main({arguments}) -> ({types}) {{", *body]) + "\n}\n"


def draw_shape(rng, most_elements):
    """A shape and its pooled axes. The last dimension often spans several vectors."""
    rank = pick(rng, 1, 2, 3, 3, 4, 4, 4, 4, 5)
    count = min(pick(rng, 1, 2, 2, 2, 3, 3, 4), rank)
    first = max(pick(rng, rank - count, rank - count - 1), 0)
    axes = list(range(first, first + count))
    if chance(rng, 0.2):
        axes = sorted(rng.choice(rank, count, replace=False).tolist())
    shape = [
        pick(rng, between(rng, 1, 9), between(rng, 5, 24), pick(rng, 7, 8, 14, 16, 28, 56))
        if dim in axes
        else pick(rng, 1, 2, 3, between(rng, 1, 20))
        for dim in range(rank)
    ]
    if chance(rng, 0.7):
        shape[-1] = pick(rng, 8, 16, 32, 64, 96, 128, between(rng, 9, 70), between(rng, 60, 300))
    if chance(rng, 0.05):
        shape[pick(rng, *range(rank))] = between(rng, 300, 5000)
    while math.prod(shape) > most_elements:
        dim = pick(rng, *range(rank - 1), int(np.argmax(shape)))
        shape[dim] = (shape[dim] + 1) // 2
    return shape, axes


@dataclass
class Window:
    kind: str
    text: str
    most_taps: int
    border: str | None = None


def draw_border(rng, sizes, reaches):
    """None, or a border that extends each of `sizes` by its entry in `reaches`."""
    if not chance(rng, BORDER_SHARE):
        return None
    room = min(int(size - reach) for size, reach in zip(sizes, reaches, strict=True))
    return pick(rng, "edge", *["reflect"] * (room > 0), *["wrap"] * (room >= 0))


def draw_sliding(rng, sizes):
    """Half of these are as networks have them. The rest may be sparse, long or empty."""
    is_wild = chance(rng, 0.5)
    rounding = pick(rng, "floor", "floor", "ceil", "ceil_drop")
    usual = pick(rng, (2, 2, 0), (3, 2, 0), (3, 2, 1), (3, 1, 1), (3, 3, 0), (5, 1, 2), (4, 2, 1))
    if len(sizes) <= 2 and chance(rng, 0.15):
        usual = pick(rng, (7, 1, 3), (9, 1, 4), (13, 1, 6), (7, 3, 0))
    kernel, stride, dilation, low, high = lists = [], [], [], [], []
    for size in sizes:
        k, s, d, before, after = usual[0], usual[1], 1, usual[2], usual[2]
        if is_wild:
            longest = 6 if len(sizes) > 2 else 14
            k = pick(rng, 1, 2, 3, 4, between(rng, 1, longest), min(size, 4 * longest))
            s = pick(rng, 1, 1, 2, 2, 3, k, between(rng, 1, 9))
            d = pick(rng, 1, 1, 1, 2, 3)
            before, after = (pick(rng, 0, 0, 1, k // 2, between(rng, 0, k + 3)) for _ in range(2))
        after = max(after, (k - 1) * d + 1 - size - before)
        for entries, entry in zip(lists, (k, s, d, before, after), strict=True):
            entries.append(entry)
    pads = {"low": low, "high": high, "rounding": rounding}
    reaches = np.maximum(low, np.add(high, np.subtract(stride, 1) * (rounding != "floor")))
    if chance(rng, 0.2):
        pads = {"padding": pick(rng, "same_end", "same_begin")}
        reaches = (np.subtract(kernel, 1) * dilation + 1) // 2
    border = draw_border(rng, sizes, reaches)
    text = struct("sliding", kernel=kernel, stride=stride, dilation=dilation, **pads, border=border)
    return Window("sliding", text, math.prod(kernel), border)


def draw_global(rng, sizes):
    return Window("global", "global", math.prod(sizes))


def draw_adaptive(rng, sizes):
    outputs = [
        pick(rng, 1, between(rng, 1, 7), between(rng, 1, size), between(rng, 1, size + 9))
        for size in sizes
    ]
    taps = math.prod(size // count + 2 for size, count in zip(sizes, outputs, strict=True))
    return Window("adaptive", struct("adaptive", size=outputs), taps)


def draw_fractional(rng, sizes):
    placement = pick(rng, "pinned", "free", "disjoint")
    kernel = [1 if placement == "disjoint" else between(rng, 1, min(size, 4)) for size in sizes]
    outputs = [between(rng, 1, size - k + 1) for size, k in zip(sizes, kernel, strict=True)]
    kernel = None if placement == "disjoint" else kernel
    text = struct("fractional", size=outputs, kernel=kernel, placement=placement)
    return Window("fractional", text, math.prod(sizes))


def draw_window(rng, sizes, *, may_be_fractional=False):
    kinds = [draw_sliding] * 5 + [draw_global] + [draw_adaptive] * 2
    return pick(rng, *kinds, *[draw_fractional] * may_be_fractional)(rng, sizes)


def draw_index_dims(rng, rank, axes):
    others = [dim for dim in range(rank) if dim not in axes and chance(rng, 0.5)]
    return pick(rng, axes, axes, sorted(axes + others), rng.permutation(axes + others).tolist())


def draw_divisor(rng, count, has_border):
    low, high = ([between(rng, 0, 3) for _ in range(count)] for _ in range(2))
    of_pads = [
        "divisor<padded>",
        "divisor<mirrored>",
        struct("divisor", "counted", low=low, high=high),
    ]
    return pick(
        rng,
        "divisor<valid>",
        "divisor<kernel>",
        *of_pads * (not has_border),
        struct("divisor", "constant", value=pick(rng, 1, 4, 9, between(rng, 1, 300))),
    )


def draw_code(rng, dtype):
    limits = np.iinfo(dtype)
    return pick(rng, 0, between(rng, 0, 127), between(rng, limits.min, limits.max))


def draw_clamp(rng, dtype):
    bounds = sorted(
        float(draw_code(rng, dtype)) if is_integer(dtype) else pick(rng, -1.0, 0.0, 0.3, 1.0, 6.0)
        for _ in range(2)
    )
    low, high = pick(rng, bounds, (bounds[0], None), (None, bounds[1]))
    return struct("clamp", min=low, max=high)


def draw_extremes(rng, shape, dtype, *, may_be_huge):
    """Data with a few of the values at the edges of `dtype`."""
    if is_integer(dtype):
        limits = np.iinfo(dtype)
        values = [limits.min, limits.max, limits.max, limits.max // 2 + 1, 0]
    else:
        limits = ml_dtypes.finfo(dtype)
        tiny = float(limits.smallest_subnormal)
        values = [0.0, -0.0, 0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 9 * tiny, -tiny]
        values += [float(limits.max), float(limits.min)] * may_be_huge
    return rng.choice(rng.choice(values, between(rng, 1, 4)), shape).astype(dtype)


@dataclass
class Pool:
    """A pool. `attributes` maps the keyword of each optional attribute to its text."""

    kind: str
    axes: list
    window: Window
    dtypes: list
    attributes: dict = field(default_factory=dict)
    samples: np.ndarray | None = None
    accumulator: type | None = None
    power: float = 1.0
    zero_point: int = 0

    def text(self, *keywords):
        """The window and the attributes named by `keywords`, in their order."""
        attributes = [self.attributes[key] for key in keywords if key in self.attributes]
        return " ".join([f"axes {self.axes}", self.window.text, *attributes])

    def apply(self, function, x):
        samples = [] if self.samples is None else [function.argument(self.samples)]
        order = ["p", "abs", "nan", "indices", "divisor", "scaled", "acc_type", "rescale", "clamp"]
        return function.op(self.kind, [x, *samples], self.text(*order), self.dtypes)

    def apply_gradient(self, function, grad, x, *saved):
        """`saved` holds what the gradient reads of the pool's results."""
        keywords = ["p", "indices", "abs", "divisor", "scaled"]
        name = "select_grad" if self.kind in ("max", "min") else f"{self.kind}_grad"
        return function.op(name, [grad, x, *saved], self.text(*keywords), [x.dtype])

    def saved(self, results):
        return results if self.kind == "lp" else results[1:]

    def set_flag(self, rng, probability, text):
        if chance(rng, probability):
            self.attributes[text.partition("<")[0]] = text

    def add_indices(self, rng, rank):
        space = draw_index_dims(rng, rank, self.axes)
        if self.window.kind == "sliding" and chance(rng, 0.25):
            space = "window"
        self.attributes["indices"] = f"indices<{space}>"
        dtype = pick(rng, *INDICES)
        if space == "window":
            narrow = {np.int32: np.int8, np.uint32: np.uint8}.get(dtype, np.int16)
            dtype = narrow if self.window.most_taps - 1 <= np.iinfo(narrow).max else dtype
        self.dtypes.append(dtype)

    def add_samples(self, rng, shape):
        sizes = [pick(rng, size, size, 1) for dim, size in enumerate(shape) if dim not in self.axes]
        dtype = pick(rng, np.float32, np.float64)
        self.samples = rng.random([*sizes, len(self.axes)], dtype)
        if chance(rng, 0.2):
            self.samples[...] = pick(rng, 0, 0.5, np.nextafter(dtype(1), dtype(0)))

    def add_rescale(self, rng):
        source = self.dtypes[0]
        self.dtypes[0] = pick(rng, source, source, pick(rng, *INTEGERS))
        self.zero_point = draw_code(rng, source)
        division = pick(rng, "exact", "exact", "reciprocal", "fixed24", "fixed30")
        scale = pick(rng, None, 0.5, 2.0, round(rng.uniform(0.01, 3), 6))
        self.attributes["rescale"] = struct(
            "rescale",
            scale=None if division.startswith("fixed") else scale,
            input_zero_point=self.zero_point,
            output_zero_point=draw_code(rng, self.dtypes[0]),
            rounding=pick(rng, *ROUNDINGS),
            division=division,
            round_last=pick(rng, "false", "true"),
        )

    def add_accumulator(self, rng):
        # The error of a long sum in 16 bits depends too much on its order to be compared.
        is_short = self.window.most_taps <= 27 and self.power == 1
        narrow = [np.float16, ml_dtypes.bfloat16] * is_short
        self.accumulator = pick(rng, np.float32, np.float64, *narrow)
        self.attributes["acc_type"] = f"acc_type {element_type(self.accumulator)}"

    def draw_input(self, rng, shape, dtype):
        if self.kind != "lp" and chance(rng, 0.25):
            return draw_extremes(rng, shape, dtype, may_be_huge=self.kind in ("max", "min"))
        if self.kind == "lp" and chance(rng, 0.15):
            values = rng.choice([0.0, np.inf, -np.inf, np.nan, 0.5, 1.0], between(rng, 1, 3))
            return rng.choice(values, shape).astype(dtype)
        fills = ["random", "random", "negative", "ties", "nan", "infinite"]
        if self.kind == "lp" and "abs" not in self.attributes and self.power % 2 != 0:
            # The root of a sum that cancels has no bounded error.
            fills = ["positive", "positive", "negative", "ties"]
        return make_data(rng, pick(rng, *fills), shape, dtype)


def draw_dtype(rng, kind):
    if kind != "lp" and chance(rng, 0.35):
        return pick(rng, *INTEGERS)
    return pick(rng, np.float32, *FLOATS)


def draw_pool(rng, kind, shape, axes, dtype, window=None):
    """A pool of `kind` with random attributes, but no indices."""
    selects = kind in ("max", "min")
    window = window or draw_window(rng, [shape[dim] for dim in axes], may_be_fractional=selects)
    pool = Pool(kind, axes, window, [dtype])
    if window.kind == "fractional":
        pool.add_samples(rng, shape)
    if kind == "lp":
        pool.power = pick(rng, 1.0, 2.0, 2.0, 3.0, 4.0, 0.5, 2.5, -1.0, -2.0)
        pool.attributes["p"] = f"p {pool.power}"
        pool.set_flag(rng, 0.5, "abs")
        pool.set_flag(rng, 0.3 * (window.kind != "adaptive"), "scaled")
    if kind in ("avg", "lp"):
        pool.set_flag(rng, 0.7, draw_divisor(rng, len(axes), window.border))
    if selects:
        pool.set_flag(rng, 0.25, "nan<ignore>")
        pool.set_flag(rng, 0.2 * (not is_integer(dtype)), "abs")
    if is_integer(dtype) and chance(rng, 0.3 if selects else 0.75):
        pool.add_rescale(rng)
    if not selects and not is_integer(dtype) and chance(rng, 0.2):
        pool.add_accumulator(rng)
    pool.set_flag(rng, 0.2, draw_clamp(rng, pool.dtypes[0]))
    return pool


def unpool(function, y, indices, like, axes, attributes):
    """Adds an unpool whose result has the sizes of `like`."""
    sizes = ", ".join(function.size(like, dim) for dim in axes)
    shape = [None] * len(y.shape)
    [name] = function.emit(
        f"pooling.unpool {y.name}, {indices.name} sizes [{sizes}] {attributes}"
        f" : {y.type}, {indices.type} -> {tensor_type(shape, y.dtype)}"
    )
    return Value(name, shape, y.dtype)
