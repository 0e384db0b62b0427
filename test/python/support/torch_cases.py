"""Random cases whose oracle is PyTorch. Each function of `FAMILIES` draws one."""

import math
from functools import partial

import ml_dtypes
import numpy as np
import torch
from torch.nn import functional

import pooling
from geometry import between, chance, draw_geometry, pick
from harness import FLOATS, Case, as_tuple, make_data, sum_tolerance

FILLS = ("random", "random", "negative", "ties", "nan", "infinite")
INTEGERS = (np.int8, np.uint8, np.int16, np.int32)
ELEMENTS = dict(zip(FLOATS, ("f32", "f64", "f16", "bf16"), strict=True))


def to_torch(array):
    if array.dtype == ml_dtypes.bfloat16:
        return torch.from_numpy(array.astype(np.float32)).bfloat16()
    return torch.from_numpy(array)


def widened(array, dtype=np.float64):
    return torch.from_numpy(array if array.dtype == np.int64 else array.astype(dtype))


def op(name, geometry):
    return getattr(functional, name.replace("N", str(geometry.rank)))


def backward_op(name, geometry):
    return getattr(torch.ops.aten, name.replace("N", str(geometry.rank)) + "_backward")


def draw_float(rng):
    return pick(rng, np.float32, np.float32, *FLOATS)


def draw_data(rng, geometry, dtype, fills=FILLS):
    return make_data(rng, pick(rng, *fills), geometry.shape, dtype)


class Layout:
    """Where the channels lie, and whether there is a batch axis."""

    def __init__(self, rng, geometry):
        self.geometry = geometry
        self.is_batched = geometry.batch != 1 or chance(rng, 0.6)
        self.channel_axis = int(self.is_batched)

    def store(self, array):
        array = array if self.is_batched else array[0]
        if self.geometry.channels_last:
            array = np.moveaxis(array, self.channel_axis, -1)
        return np.ascontiguousarray(array)

    def wrap(self, function, data_count):
        """Makes `function` take `data_count` stored tensors first, and return stored ones."""
        if not self.geometry.channels_last:
            return function

        def permuted(*inputs):
            data = [x.movedim(-1, self.channel_axis) for x in inputs[:data_count]]
            results = as_tuple(function(*data, *inputs[data_count:]))
            return tuple(result.movedim(self.channel_axis, -1) for result in results)

        return permuted

    def case(self, function, data, expected, tolerance=None, *, extra=(), prepare=None):
        """Imports `function` of `data` and `extra`. All but `extra` are N, C, spatial."""
        inputs = [*map(self.store, data), *extra]
        examples = [to_torch(x) for x in inputs]
        if self.geometry.dynamic and self.geometry.batch == 0:
            # PyTorch would take the size 0 for a constant.
            examples = [x.new_zeros(2, *x.shape[1:]) for x in examples]
        source = pooling.from_torch(
            self.wrap(function, len(data)),
            *map(prepare or (lambda x: x), examples),
            dynamic_shapes=self.geometry.dynamic or None,
        )
        tolerance = None if tolerance is None else self.store(tolerance)
        return Case(source, inputs, [self.store(e) for e in expected], tolerance)


def with_activation(rng, function):
    """Sometimes appends a clamp, whose bounds every float type holds exactly."""
    if not chance(rng, 0.2):
        return function
    activation = pick(rng, torch.relu, functional.relu6, functional.hardtanh)

    def activated(*inputs):
        values, *indices = as_tuple(function(*inputs))
        return activation(values), *indices

    return activated


def exact_results(function, x, *rest, oracle_type=np.float64):
    values, *indices = as_tuple(function(*(widened(a, oracle_type) for a in (x, *rest))))
    return [values.numpy().astype(x.dtype), *(i.numpy() for i in indices)]


def select_case(rng, geometry, pool, dtype):
    x = draw_data(rng, geometry, dtype)
    function = partial(pool, return_indices=chance(rng, 0.5))
    function = with_activation(rng, function) if dtype in FLOATS else function
    return Layout(rng, geometry).case(function, [x], exact_results(function, x))


def sum_case(rng, geometry, pool, x, terms):
    function = with_activation(rng, pool)
    expected = as_tuple(function(widened(x)))[0].numpy()
    magnitude = pool(widened(x).abs().nan_to_num(0, 0)).numpy()
    tolerance = sum_tolerance(expected, magnitude, terms, x.dtype)
    return Layout(rng, geometry).case(function, [x], [expected], tolerance)


def draw_max(rng, **options):
    geometry = g = draw_geometry(rng, dilated=True, **options)
    window = {"kernel_size": g.kernel, "stride": g.stride, "padding": g.low}
    return geometry, partial(op("max_poolNd", g), **window, dilation=g.dilation, ceil_mode=g.ceil)


def draw_avg(rng, **options):
    g = draw_geometry(rng, **options)
    while g.rank == 3 and any(np.less(g.spatial, g.kernel)):  # PyTorch refuses these.
        g = draw_geometry(rng, **options)
    window = {"kernel_size": g.kernel, "stride": g.stride, "padding": g.low, "ceil_mode": g.ceil}
    window["count_include_pad"] = chance(rng, 0.5)
    if g.rank > 1:
        window["divisor_override"] = pick(rng, 1, 7, -2) if chance(rng, 0.2) else None
    return g, partial(op("avg_poolNd", g), **window)


def draw_adaptive(rng, name, **options):
    g = draw_geometry(rng, **options)
    size = [pick(rng, 1, between(rng, 1, 9), between(rng, 1, i), -(-i // 2)) for i in g.spatial]
    size = [1] * g.rank if chance(rng, 0.25) else size
    terms = math.prod(i // o + 2 for i, o in zip(g.spatial, size, strict=True))
    return g, partial(op(f"adaptive_{name}_poolNd", g), output_size=size), terms


def draw_fractional(rng, dtype):
    g = draw_geometry(rng, ranks=(2, 2, 3), pads="none")
    g.spatial = [max(i, k + 1) for i, k in zip(g.spatial, g.kernel, strict=True)]
    size = [
        between(rng, 1, i - k + (g.rank == 2)) for i, k in zip(g.spatial, g.kernel, strict=True)
    ]
    # Sixty-fourths stay below 1 in every float type.
    samples = rng.integers(0, 64, (g.batch, g.channels, g.rank)) / 64
    if np.dtype(dtype).itemsize > 2:
        samples += rng.random(samples.shape) / 65

    def pool(x, samples, return_indices=False):
        return op("fractional_max_poolNd", g)(
            x, g.kernel, size, return_indices=return_indices, _random_samples=samples
        )

    return g, pool, size, samples.astype(dtype)


def sample_type(dtype):
    """The type in which fractional windows are placed."""
    return np.float64 if dtype == np.float64 else np.float32


def max_pool(rng):
    return select_case(rng, *draw_max(rng), draw_float(rng))


def integer_max_pool(rng):
    return select_case(rng, *draw_max(rng, ranks=(2, 2, 3)), pick(rng, *INTEGERS))


def adaptive_max_pool(rng):
    geometry, pool, _ = draw_adaptive(rng, "max")
    return select_case(rng, geometry, pool, draw_float(rng))


def avg_pool(rng):
    geometry, pool = draw_avg(rng)
    x = draw_data(rng, geometry, draw_float(rng))
    return sum_case(rng, geometry, pool, x, math.prod(geometry.kernel))


def adaptive_avg_pool(rng):
    geometry, pool, terms = draw_adaptive(rng, "avg")
    return sum_case(rng, geometry, pool, draw_data(rng, geometry, draw_float(rng)), terms)


def lp_pool(rng):
    g, _ = draw_avg(rng, pads="none")
    p = pick(rng, 2, 2, 1, 3, 4, 1.5, -2, math.inf, -math.inf)
    kernel, stride = (g.kernel, g.stride) if g.rank > 1 else (g.kernel[0], g.stride[0])
    pool = partial(
        op("lp_poolNd", g), norm_type=p, kernel_size=kernel, stride=stride, ceil_mode=g.ceil
    )
    # The root of a sum of odd powers is ill-conditioned unless they have one sign.
    fills = ("positive", "negative") if p in (3, 1.5, -2) else FILLS
    x = draw_data(rng, g, draw_float(rng), fills)
    if math.isinf(p):
        return Layout(rng, g).case(pool, [x], exact_results(pool, x))
    return sum_case(rng, g, pool, x, math.prod(g.kernel))


def fractional_max_pool(rng):
    dtype = draw_float(rng)
    geometry, pool, _, samples = draw_fractional(rng, dtype)
    pool = partial(pool, return_indices=chance(rng, 0.5))
    x = draw_data(rng, geometry, dtype)
    expected = exact_results(pool, x, samples, oracle_type=sample_type(dtype))
    if geometry.batch == 0 or chance(rng, 0.5):
        return Layout(rng, geometry).case(pool, [x], expected, extra=[samples])
    return Layout(rng, geometry).case(partial(pool, samples=to_torch(samples)), [x], expected)


def quantized_pool(rng):
    if chance(rng, 0.3):
        geometry, pool = draw_max(rng)
    else:
        geometry, pool, *_ = draw_avg(rng) if chance(rng, 0.7) else draw_adaptive(rng, "avg")
    dtype, torch_type = pick(rng, (np.int8, torch.qint8), (np.uint8, torch.quint8))
    limits = np.iinfo(dtype)
    zero_point = between(rng, limits.min, limits.max)
    x = draw_data(rng, geometry, dtype)
    # PyTorch's own quantized kernels add the zero point before or after rounding, by layout.
    expected = pool(widened(x) - zero_point).round() + zero_point
    return Layout(rng, geometry).case(
        pool,
        [x],
        [expected.clamp(limits.min, limits.max).numpy().astype(dtype)],
        prepare=lambda x: torch.quantize_per_tensor(x.float(), 0.5, zero_point, torch_type),
    )


def draw_unpool(rng, dtype):
    """Values and indices, with duplicates wherever windows overlap."""
    g, pool = draw_max(rng, ranks=(2, 2, 3))
    _, indices = pool(widened(draw_data(rng, g, np.float64)), return_indices=True)
    return g, make_data(rng, "random", tuple(indices.shape), dtype), indices.numpy()


def max_unpool(rng):
    g, values, indices = draw_unpool(rng, draw_float(rng))
    if g.rank == 2:
        unpool = partial(torch.ops.aten.max_unpool2d, output_size=g.spatial)
    else:
        window = {"stride": [1] * 3, "padding": [0] * 3}
        unpool = partial(torch.ops.aten.max_unpool3d, output_size=g.spatial, **window)
    return Layout(rng, g).case(unpool, [values, indices], exact_results(unpool, values, indices))


def autograd(function, x, grad):
    x = x.clone().requires_grad_()
    return torch.autograd.grad(function(x), x, grad)[0].numpy()


def expected_gradient(rng, function, x, terms):
    """A random output gradient, and the input gradient by autograd with its tolerance."""
    grad = make_data(rng, "random", tuple(function(widened(x)).shape), x.dtype)
    expected = autograd(function, widened(x), widened(grad))
    magnitude = autograd(function, widened(x), widened(grad).abs())
    return grad, expected, sum_tolerance(expected, magnitude, terms, x.dtype)


def max_gradient(rng):
    dtype, kind = draw_float(rng), pick(rng, "sliding", "sliding", "adaptive", "fractional")
    if kind == "sliding":
        g, pool = draw_max(rng, ranks=(2, 2, 3))
        backward = partial(backward_op("max_poolNd_with_indices", g), **pool.keywords)
    elif kind == "adaptive":
        g, pool, _ = draw_adaptive(rng, "max", ranks=(2, 2, 3))
        backward = backward_op("adaptive_max_poolNd", g)
    else:
        g, pool, size, samples = draw_fractional(rng, np.float64)
        pool = partial(pool, samples=to_torch(samples))
        backward = backward_op("fractional_max_poolNd", g)
        backward = partial(backward, kernel_size=g.kernel, output_size=size)
    g.dynamic &= kind == "sliding"  # The others take their output size from the gradient.
    x = draw_data(rng, g, dtype)
    indices = pool(widened(x), return_indices=True)[1].numpy()
    grad, expected, tolerance = expected_gradient(rng, pool, x, math.prod(g.kernel))
    return Layout(rng, g).case(
        lambda grad, x, indices: backward(grad, x, indices=indices),
        *([grad, x, indices], [expected], tolerance),
    )


def avg_gradient(rng):
    if chance(rng, 0.65):
        g, pool = draw_avg(rng, ranks=(2, 2, 3))
        backward = partial(backward_op("avg_poolNd", g), **pool.keywords)
    else:
        g, pool, _ = draw_adaptive(rng, "avg", ranks=(2, 2, 3))
        g.dynamic, backward = False, backward_op("_adaptive_avg_poolNd", g)
    x = draw_data(rng, g, draw_float(rng))
    grad, expected, tolerance = expected_gradient(rng, pool, x, math.prod(g.kernel))
    return Layout(rng, g).case(backward, [grad, x], [expected], tolerance)


class HandWritten:
    """Helps with the gradients for which PyTorch has no op to import."""

    def __init__(self, rng, geometry):
        self.layout = Layout(rng, geometry)
        first = self.layout.channel_axis + (not geometry.channels_last)
        self.axes = list(range(first, first + geometry.rank))

    def type(self, array):
        dynamic = self.layout.geometry.dynamic
        sizes = "".join("?x" if dynamic else f"{i}x" for i in self.layout.store(array).shape)
        return f"tensor<{sizes}{ELEMENTS.get(array.dtype.type, 'i64')}>"

    def case(self, text, inputs, expected, tolerance=None):
        store = self.layout.store
        operands = ", ".join(f"%{i}" for i in range(len(inputs)))
        parameters = ", ".join(f"%{i}: {self.type(x)}" for i, x in enumerate(inputs))
        result = self.type(expected.astype(inputs[0].dtype))
        source = f"""func.func @main({parameters}) -> {result} {{
  %result = {text.format(operands=operands, axes=self.axes)}
      : {", ".join(map(self.type, inputs))} -> {result}
  return %result : {result}
}}"""
        tolerance = None if tolerance is None else store(tolerance)
        return Case(source, [store(x) for x in inputs], [store(expected)], tolerance)


def lp_gradient(rng):
    g, _ = draw_avg(rng, pads="none")
    p, takes_abs = pick(rng, 2, 2, 1, 3, 1.5), chance(rng, 0.5)
    fills = ("random", "negative") if p == 2 or takes_abs else ("positive",)
    x = draw_data(rng, g, draw_float(rng), fills + ("ties",) * (p == 2))
    kernel, stride = (g.kernel, g.stride) if g.rank > 1 else (g.kernel[0], g.stride[0])

    def pool(x):
        return op("lp_poolNd", g)(x.abs() if takes_abs else x, p, kernel, stride, g.ceil)

    exact_output = pool(widened(x)).numpy()
    output = exact_output.astype(x.dtype)
    grad = make_data(rng, "random", output.shape, x.dtype)
    # The op is given the rounded output, which scales each window's share by a known factor.
    ratio = np.divide(
        exact_output, output.astype(np.float64), where=output != 0, out=exact_output * 0
    )
    weights = widened(grad) * torch.from_numpy(ratio) ** (p - 1)
    expected, magnitude = (autograd(pool, widened(x), w) for w in (weights, weights.abs()))
    window = f"kernel = {g.kernel}, stride = {g.stride}{', rounding = ceil_drop' * g.ceil}"
    return HandWritten(rng, g).case(
        f"pooling.lp_grad {{operands}} axes {{axes}} sliding<{window}>"
        f" p {float(p)} {'abs ' * takes_abs}divisor<valid> scaled",
        *([grad, x, output], expected),
        sum_tolerance(expected, magnitude, math.prod(g.kernel), x.dtype),
    )


def unpool_gradient(rng):
    g, values, indices = draw_unpool(rng, draw_float(rng))
    grad = draw_data(rng, g, values.dtype)
    planes = widened(grad).flatten(2).gather(2, widened(indices).flatten(2))
    expected = planes.reshape(indices.shape).numpy().astype(grad.dtype)
    text = "pooling.unpool_grad {operands} axes {axes} indices<{axes}>"
    return HandWritten(rng, g).case(text, [grad, indices], expected)


FAMILIES = [
    max_pool,
    avg_pool,
    integer_max_pool,
    adaptive_max_pool,
    adaptive_avg_pool,
    lp_pool,
    fractional_max_pool,
    quantized_pool,
    max_unpool,
    max_gradient,
    avg_gradient,
    lp_gradient,
    unpool_gradient,
]
