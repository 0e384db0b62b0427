"""Draws functions whose pools read each other and the same inputs, so that they form groups.

The data are small whole numbers, whose sums are exact in any order. So a chain of any length is
compared bit for bit.
"""

import dataclasses

import numpy as np

import neighbours
from geometry import between, chance, pick
from random_modules import FLOAT_OPS, INTEGER_OPS, Module, ModuleCase
from random_pools import (
    Function,
    Pool,
    Value,
    Window,
    draw_border,
    draw_shape,
    draw_window,
    is_integer,
    struct,
    tensor_type,
)

#: Sums of a few hundred such values are exact in f32.
LARGEST = 2**14


def draw_stencil(rng, sizes):
    """A small window, which mostly keeps the sizes as they are."""
    kernel = [pick(rng, 1, 2, 3, 3, 3, 5, between(rng, 1, 13 // len(sizes) + 2)) for _ in sizes]
    if len(sizes) == 2 and chance(rng, 0.08):
        kernel = [pick(rng, 9, 13)] * 2
    stride = [pick(rng, 2, 2, 3) if chance(rng, 0.1) else 1 for _ in sizes]
    dilation = [2 if chance(rng, 0.08) else 1 for _ in sizes]
    pads = [(k - 1) * d for k, d in zip(kernel, dilation, strict=True)]
    low = [pick(rng, pad // 2, pad // 2, between(rng, 0, pad)) for pad in pads]
    high = [pad - before for pad, before in zip(pads, low, strict=True)]
    fits = all(pad < size for pad, size in zip(pads, sizes, strict=True))
    if fits and chance(rng, 0.1):
        low = high = [0] * len(sizes)
    border = draw_border(rng, sizes, np.maximum(low, high))
    fields = {"kernel": kernel, "stride": stride, "dilation": dilation, "low": low, "high": high}
    return Window(
        "sliding", struct("sliding", **fields, border=border), int(np.prod(kernel)), border
    )


class Groups(Module):
    def __init__(self, rng):
        self.rng = rng
        self.function = Function(rng, dynamic=pick(rng, 0, 0, 0, 0.3, 1))
        shape, self.axes = draw_shape(rng, pick(rng, 4_000, 20_000))
        self.axes = self.axes[-3:]
        self.tensors = []
        dtype = pick(rng, *[np.float32] * 6, np.float64, np.int32, np.int16, np.int8)
        self.first = self.argument(self.draw_data(shape, dtype))

    def draw_data(self, shape, dtype):
        data = self.rng.integers(-9, 10, shape).astype(dtype)
        if not is_integer(dtype) and chance(self.rng, 0.15):
            data[self.rng.random(shape) < 0.002] = np.nan
        return data

    def draw_pool(self, x, kinds):
        rng = self.rng
        axes = pick(rng, self.axes, self.axes, self.axes, [pick(rng, *self.axes)])
        sizes = [x.array.shape[dim] for dim in axes]
        window = (draw_window if chance(rng, 0.12) else draw_stencil)(rng, sizes)
        return Pool(pick(rng, *kinds), axes, window, [x.array.dtype])

    def pool(self, x):
        pool = self.draw_pool(x, ["max", "min", "avg" if is_integer(x.array.dtype) else "sum"])
        if pool.window.most_taps > 200:
            return []
        if pool.kind in ("max", "min") and chance(self.rng, 0.12):
            pool.add_indices(self.rng, x.array.ndim)
        return self.interpret(pool.apply, x)

    def gradient(self, x):
        """Computes the pool again for its winners, as a backward graph does."""
        pool = self.draw_pool(x, ["max", "min", "avg"])
        if is_integer(x.array.dtype) or pool.window.most_taps > 200:
            return []
        if pool.kind == "avg":
            pool.attributes["divisor"] = "divisor<constant, value = 1>"
        else:
            pool.add_indices(self.rng, x.array.ndim)
        y, *indices = self.interpret(pool.apply, x)
        grad = self.like(y)
        return self.interpret(pool.apply_gradient, grad, x, *indices) if is_exact(grad) else []

    def like(self, x):
        twins = [
            other
            for other in self.tensors
            if (other.array.shape, other.array.dtype) == (x.array.shape, x.array.dtype)
            and is_exact(other)
        ]
        if twins and chance(self.rng, 0.9):
            return pick(self.rng, *twins)
        return self.argument(self.draw_data(x.array.shape, x.array.dtype))

    def elementwise(self, x):
        operations = INTEGER_OPS if is_integer(x.array.dtype) else FLOAT_OPS
        name, compute = pick(self.rng, *operations.items())
        other = self.like(x)
        value = neighbours.elementwise(self.function, name, x.value, other.value)
        return [self.record(value, compute(x.array, other.array))]

    def draw_slice(self, x):
        """A larger tensor, and where one like `x` lies in it."""
        grows = [chance(self.rng, 0.4) * pick(self.rng, 1, 3, 4, 16) for _ in x.array.shape]
        offsets = [pick(self.rng, 0, extra, between(self.rng, 0, extra)) for extra in grows]
        shape = [size + extra for size, extra in zip(x.array.shape, grows, strict=True)]
        place = tuple(slice(o, o + size) for o, size in zip(offsets, x.array.shape, strict=True))
        text = f"{offsets} {list(x.array.shape)} {[1] * len(shape)}"
        return self.argument(self.draw_data(shape, x.array.dtype)), place, text

    def extract(self, x):
        whole, place, text = self.draw_slice(x)
        part = Value("", list(x.array.shape), x.array.dtype)
        [part.name] = self.function.emit(
            f"tensor.extract_slice {whole.value.name}{text} : {whole.value.type} to {part.type}"
        )
        return [self.record(part, whole.array[place])]

    def insert(self, x):
        whole, place, text = self.draw_slice(x)
        type_ = tensor_type(x.array.shape, x.array.dtype)
        [part] = self.function.emit(f"tensor.cast {x.value.name} : {x.value.type} to {type_}")
        [name] = self.function.emit(
            f"tensor.insert_slice {part} into {whole.value.name}{text}"
            f" : {type_} into {whole.value.type}"
        )
        array = whole.array.copy()
        array[place] = x.array
        return [self.record(Value(name, whole.value.shape, x.array.dtype), array)]

    def concatenate(self, x):
        parts = [x, *(self.like(x) for _ in range(between(self.rng, 1, 3)))]
        dim = between(self.rng, 0, x.array.ndim - 1)
        shape = [None] * x.array.ndim
        [name] = self.function.emit(
            f"tensor.concat dim({dim}) {', '.join(part.value.name for part in parts)}"
            f" : ({', '.join(part.value.type for part in parts)})"
            f" -> {tensor_type(shape, x.array.dtype)}"
        )
        array = np.concatenate([part.array for part in parts], dim)
        return [self.record(Value(name, shape, x.array.dtype), array)]


def is_exact(x):
    sizes = np.abs(x.array.astype(np.float64))
    return x.array.size > 0 and not (sizes[np.isfinite(sizes)] > LARGEST).any()


def draw_groups(seed):
    """Returns a case of three to eight steps, each on one of the last few tensors."""
    rng = np.random.default_rng(seed)
    module = Groups(rng)
    steps = [*[Groups.pool] * 6, *[Groups.elementwise] * 4, Groups.gradient]
    usable, results, count = [module.first], [], between(rng, 3, 8)
    if module.first.array.size < 5_000 and chance(rng, 0.4):
        usable = module.extract(module.first)
    while len(results) < count:
        x = pick(rng, usable[-1], usable[-1], *usable[-3:])
        with np.errstate(all="ignore"):
            added = pick(rng, *steps)(module, x)
        results += added
        usable += filter(is_exact, added[:1])
    if chance(rng, 0.25):
        results += module.concatenate(usable[-1])
    elif usable[-1].array.size < 5_000 and chance(rng, 0.4):
        results += module.insert(usable[-1])

    def is_read(y):
        return sum(y.value.name in line for line in module.function.lines) > 1

    results = [y for y in results if not is_read(y) or chance(rng, 0.1)]
    source = module.function.returning([y.value for y in results])
    expected = [y.array for y in results]
    return ModuleCase(source, module.function.inputs, expected, tolerances=[None] * len(results))


def with_little_scratch(case, seed, is_gpu):
    """Names a target on which even these small tensors are cut into boxes."""
    rng = np.random.default_rng(seed)
    if is_gpu:
        facts = "gpu, vector_bits = 128, registers = 255, subgroup = 32, half_max = true"
    else:
        bits = pick(rng, 128, 256, 512)
        masks = pick(rng, 0, 8, 32)
        facts = f"cpu, vector_bits = {bits}, registers = 16, masked_load_bits = {masks}"
        facts += f", masked_store = {pick(rng, 'true', 'false')}, l2_bytes = {2**16}"
    target = f"#pooling_codegen.target<{facts}, scratch_bytes = {pick(rng, 4, 8, 16) * 1024}>"
    source = f"module attributes {{pooling_codegen.target = {target}}} {{\n{case.source}}}\n"
    return dataclasses.replace(case, source=source)
