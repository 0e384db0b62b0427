"""Random cases whose oracle is ONNX Runtime. Each function of `FAMILIES` draws one.

They avoid what ONNX Runtime is known to get wrong: NaN and -inf in a max, SAME with dilation,
and VALID with ceil mode. It runs in f32, since it lacks kernels for most other types.
"""

import math

import numpy as np
from onnx.helper import make_node

import pooling
from geometry import between, chance, draw_geometry, pick
from harness import FLOATS, Case, make_data, sum_tolerance
from onnx_models import make_model, run_onnxruntime


def draw_window(rng):
    g = draw_geometry(rng, pads="any", dilated=True)
    attributes = {"kernel_shape": g.kernel, "strides": g.stride}
    if chance(rng, 0.25):
        fits = all(np.less_equal(g.kernel, g.spatial))
        attributes["auto_pad"] = pick(rng, "SAME_UPPER", "SAME_LOWER", *["VALID"] * fits)
    else:
        attributes |= {"dilations": g.dilation, "pads": g.low + g.high, "ceil_mode": int(g.ceil)}
    return g, attributes


def draw_data(rng, geometry, dtype, fills=("random", "negative", "ties")):
    """Data in the geometry's layout, whose values f32 holds exactly."""
    x = make_data(rng, pick(rng, *fills), geometry.shape, dtype)
    x = np.moveaxis(x, 1, -1) if geometry.channels_last else x
    return np.ascontiguousarray(x.astype(np.float32).astype(dtype))


def in_layout(geometry, nodes, outputs):
    """Feeds `nodes` with "x" from "input", and names their `outputs` "output0" and so on."""
    spatial = list(range(2, geometry.rank + 2))

    def rearrange(source, result, permutation):
        if geometry.channels_last:
            return make_node("Transpose", [source], [result], perm=permutation)
        return make_node("Identity", [source], [result])

    names = [f"output{i}" for i in range(len(outputs))]
    before = rearrange("input", "x", [0, spatial[-1], *(axis - 1 for axis in spatial)])
    after = [rearrange(*pair, [0, *spatial, 1]) for pair in zip(outputs, names, strict=True)]
    return [before, *nodes, *after], names


def make_case(geometry, nodes, outputs, x, *, terms=None, constants=lambda dtype: {}, opset=22):
    """`terms` is the length of a window's sum; without it the results are exact."""
    nodes, outputs = in_layout(geometry, nodes, outputs)

    def model(x, dynamic=False):
        initializers = constants(x.dtype)
        return make_model(nodes, {"input": x}, outputs, initializers, opset=opset, dynamic=dynamic)

    def oracle(x):
        return run_onnxruntime(model(x), {"input": x})

    source = pooling.from_onnx(model(x, geometry.dynamic))
    if nodes[1].op_type == "DequantizeLinear":
        return Case(source, [x], oracle(x))
    values, *indices = oracle(x.astype(np.float32))
    if terms is None:
        return Case(source, [x], [values.astype(x.dtype), *indices])
    (magnitude,) = oracle(np.abs(x.astype(np.float32)))
    # The oracle's own sum drifts as much as ours may.
    tolerance = sum_tolerance(values, 2 * magnitude, terms, x.dtype, np.float32)
    return Case(source, [x], [values], tolerance)


def draw_float(rng):
    return pick(rng, np.float32, np.float32, np.float32, *FLOATS)


def onnx_max_pool(rng):
    g, attributes = draw_window(rng)
    crops = "auto_pad" in attributes and max(np.subtract(g.stride, g.kernel)) > 1
    outputs = ["y", "indices"] if chance(rng, 0.5) and not crops else ["y"]
    node = make_node("MaxPool", ["x"], outputs, storage_order=between(rng, 0, 1), **attributes)
    dtype = pick(rng, np.int8, np.uint8) if chance(rng, 0.25) else draw_float(rng)
    return make_case(g, [node], outputs, draw_data(rng, g, dtype))


def onnx_average_pool(rng):
    g, attributes = draw_window(rng)
    counts_pads = between(rng, 0, 1)
    node = make_node("AveragePool", ["x"], ["y"], count_include_pad=counts_pads, **attributes)
    x = draw_data(rng, g, draw_float(rng), ("random", "negative", "nan"))
    return make_case(g, [node], ["y"], x, terms=math.prod(g.kernel))


def onnx_lp_pool(rng):
    g, attributes = draw_window(rng)
    node = make_node("LpPool", ["x"], ["y"], p=pick(rng, 1, 2, 2, 3), **attributes)
    x = draw_data(rng, g, draw_float(rng))
    return make_case(g, [node], ["y"], x, terms=math.prod(g.kernel))


def onnx_global_pool(rng):
    g, kind = draw_geometry(rng), pick(rng, "Max", "Average", "Average", "Lp")
    attributes = {"p": pick(rng, 1, 2, 3)} if kind == "Lp" else {}
    nodes = [make_node(f"Global{kind}Pool", ["x"], ["y"], **attributes)]
    terms = None if kind == "Max" else math.prod(g.spatial)
    # ONNX Runtime has no GlobalLpPool at opset 22.
    return make_case(g, nodes, ["y"], draw_data(rng, g, draw_float(rng)), terms=terms, opset=21)


def onnx_padded_pool(rng):
    """A Pad before a pool, which canonicalisation may fold only for the right value."""
    g, attributes = draw_window(rng)
    is_max = chance(rng, 0.5)
    value = pick(rng, 0, -1024, 1) if is_max else pick(rng, 0, 0, 1)
    pads = [between(rng, 0, 2) * (axis >= 2) for _ in range(2) for axis in range(g.rank + 2)]
    attributes |= {} if is_max else {"count_include_pad": between(rng, 0, 1)}
    nodes = [
        make_node("Pad", ["x", "pads", "value"], ["padded"]),
        make_node("MaxPool" if is_max else "AveragePool", ["padded"], ["y"], **attributes),
    ]
    return make_case(
        *(g, nodes, ["y"], draw_data(rng, g, draw_float(rng))),
        terms=None if is_max else math.prod(g.kernel),
        constants=lambda dtype: {"pads": np.array(pads), "value": np.array(value).astype(dtype)},
    )


def onnx_quantized_pool(rng):
    """Scales are powers of two, for which ONNX Runtime's f32 arithmetic rounds as exact does."""
    g, attributes = draw_window(rng)
    kind = pick(rng, "MaxPool", "AveragePool", "AveragePool", "GlobalAveragePool")
    if kind == "AveragePool":
        attributes["count_include_pad"] = between(rng, 0, 1)
    nodes = [
        make_node("DequantizeLinear", ["x", "x_scale", "x_zero"], ["real"]),
        make_node(kind, ["real"], ["pooled"], **({} if "Global" in kind else attributes)),
        make_node("QuantizeLinear", ["pooled", "y_scale", "y_zero"], ["y"]),
    ]
    constants = {}
    for name in "xy":
        constants[f"{name}_scale"] = np.float32(pick(rng, 0.25, 0.25, 0.25, 0.5, 0.125))
        constants[f"{name}_zero"] = make_data(rng, "random", (), pick(rng, np.int8, np.uint8))
    if chance(rng, 0.3):
        constants["y_zero"] = constants["x_zero"]
    x = draw_data(rng, g, constants["x_zero"].dtype)
    return make_case(g, nodes, ["y"], x, constants=lambda dtype: constants)


def onnx_max_unpool(rng):
    shape = ["shape"] if chance(rng, 0.6) else []
    g = draw_geometry(rng, pads="any" if shape else "none")
    # A geometry may fit only in ceil mode, for which ONNX Runtime refuses to unpool.
    g.spatial = np.maximum(g.spatial, g.kernel).tolist()
    g.batch = max(g.batch, 1)  # ONNX Runtime refuses an empty batch.
    if not shape:
        # Indices are positions in the pool's input, so the default shape must be the same.
        g.spatial = [i - (i - k) % s for i, k, s in zip(g.spatial, g.kernel, g.stride, strict=True)]
    window = {"kernel_shape": g.kernel, "strides": g.stride, "pads": g.low + g.high}
    nodes = [
        make_node("MaxPool", ["x"], ["pooled", "indices"], **window),
        *(make_node("Shape", ["x"], [name]) for name in shape),
        make_node("MaxUnpool", ["pooled", "indices", *shape], ["y"], **window),
    ]
    return make_case(g, nodes, ["y"], draw_data(rng, g, draw_float(rng)))


FAMILIES = [
    onnx_max_pool,
    onnx_average_pool,
    onnx_lp_pool,
    onnx_global_pool,
    onnx_padded_pool,
    onnx_quantized_pool,
    onnx_max_unpool,
]
