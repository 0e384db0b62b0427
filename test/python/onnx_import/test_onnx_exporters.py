"""What exporters put around a pool, against ONNX Runtime."""

import io
import warnings

import ml_dtypes
import numpy as np
import onnx
import pytest
import torch
from onnx import TensorProto, helper, parser
from torch.nn import functional

import pooling
from harness import Case, run_tool
from onnx_models import chain, make_model, run_onnxruntime, signatures

RNG = np.random.default_rng(0)
X = RNG.standard_normal((2, 3, 7, 6), np.float32)
# Sums of these are exact, and so are their means over 2^n elements.
WHOLE = RNG.integers(-200, 200, (2, 3, 4, 8)).astype(np.float32)
CODES = RNG.integers(0, 256, WHOLE.shape, np.uint8)
HALVE = {"kernel_shape": [2, 2], "strides": [2, 2]}
SCALES = {"s": np.float32(0.5), "z": np.uint8(7), "s2": np.float32(2), "z2": np.int8(-3)}
DEQUANTIZE, QUANTIZE = ("DequantizeLinear", "s", "z"), ("QuantizeLinear", "s2", "z2")


def check(model, x, targets):
    Case(pooling.from_onnx(model), [x], run_onnxruntime(model, {"x": x})).check(targets)


def export(function, x, *, dynamic=False, opset=17):
    module = torch.nn.Module()
    module.forward = function
    axes = {"x": {0: "n", 2: "h", 3: "w"}} if dynamic else None
    with io.BytesIO() as file, warnings.catch_warnings(action="ignore"):
        options = {"input_names": ["x"], "dynamic_axes": axes, "opset_version": opset}
        torch.onnx.export(module, (torch.from_numpy(x),), file, dynamo=False, **options)
        return onnx.load_from_string(file.getvalue())


def with_indices(x):
    y, indices = functional.max_pool2d(x, 3, 2, 1, return_indices=True)
    return y.flatten(2), indices


EXPORTED = {
    "ConstantOfShape": lambda x: functional.max_pool2d(functional.pad(x, (0, 1, 2, 1)), 2),
    "Sub": with_indices,
    "Flatten": lambda x: functional.adaptive_avg_pool2d(x, 1).flatten(1),
    "Reshape": lambda x: functional.max_pool2d(x, 2).view(x.size(0), -1),
    "Cast": lambda x: functional.avg_pool2d(x.to(torch.int8).float(), 2).to(torch.int32),
    "ReduceMean": lambda x: x.mean((2, 3)),
    "ReduceMax": lambda x: x.permute(0, 2, 3, 1).amax((1, 2), keepdim=True),
}


@pytest.mark.parametrize("op", EXPORTED)
def test_exported_by_pytorch(op, targets):
    model = export(EXPORTED[op], WHOLE)
    assert op in [node.op_type for node in model.graph.node]
    check(model, WHOLE, targets)
    check(export(EXPORTED[op], WHOLE, opset=11), WHOLE, ["reference"])


@pytest.mark.parametrize("op", EXPORTED)
def test_exported_with_dynamic_sizes(op, targets):
    other = np.tile(WHOLE, (2, 1, 2, 1))[1:]
    check(export(EXPORTED[op], WHOLE, dynamic=True), other, targets)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_rebased_indices_come_from_the_one_pool(rank):
    x = RNG.standard_normal((2, 3, *[5] * rank), np.float32)
    pool = getattr(functional, f"max_pool{rank}d")
    model = export(lambda x: pool(x, 2, return_indices=True), x)
    assert pooling.from_onnx(model).count("pooling.max") == 1
    check(model, x, ["reference"])


def test_pads_computed_from_a_static_shape():
    def pad_to_even(x):
        return functional.max_pool2d(functional.pad(x, (0, x.shape[3] % 2, 0, x.shape[2] % 2)), 2)

    model = export(pad_to_even, X, dynamic=True)
    with pytest.raises(pooling.Error, match=r"Mod node .* needs static sizes"):
        pooling.from_onnx(model)
    for dim, size in zip(model.graph.input[0].type.tensor_type.shape.dim, X.shape, strict=True):
        dim.dim_value = size
    check(model, X, ["reference"])


def cast(to):
    return ("Cast", {"to": to})


# Each is the input, the constants and the steps.
FORMS = {
    "mean by input": (
        WHOLE,
        {"a": [-1, -2], "to": [-1, 3]},
        ("ReduceMean", "a"),
        ("Reshape", "to"),
    ),
    "max of bytes": (CODES, {"a": [1]}, ("ReduceMax", "a", {"keepdims": 0})),
    "max of all": (X, {}, ("ReduceMax", {"keepdims": 0})),
    "mean of none": (X, {}, ("ReduceMean", {"noop_with_empty_axes": 1})),
    "flatten at 0": (X, {}, ("MaxPool", HALVE), ("Flatten", {"axis": 0})),
    "flatten at the end": (X, {}, ("MaxPool", HALVE), ("Flatten", {"axis": 4})),
    "flatten from the end": (X, {}, ("MaxPool", HALVE), ("Flatten", {"axis": -1})),
    "reshape that copies": (X, {"to": [0, 0, -1]}, ("MaxPool", HALVE), ("Reshape", "to")),
    "reshape to constants": (X, {"to": [6, 9]}, ("MaxPool", HALVE), ("Reshape", "to")),
    "slice": (
        X,
        {"from": [-5, 1, -9], "to": [2**63 - 1, -1, 2], "a": [-1, 2, 1]},
        *(("Slice", "from", "to", "a"), ("MaxPool", HALVE)),
    ),
    "quantized average, flattened": (
        *(CODES, SCALES | {"to": [0, -1]}, DEQUANTIZE),
        *(("GlobalAveragePool",), ("Reshape", "to"), ("Flatten",), QUANTIZE),
    ),
    "quantized average, sliced": (
        *(CODES, SCALES | {"from": [1], "to": [2]}, DEQUANTIZE),
        *(("AveragePool", HALVE), ("Slice", "from", "to"), ("QuantizeLinear", "s")),
    ),
    "two quantized averages": (
        *(CODES, SCALES, DEQUANTIZE),
        *(("AveragePool", HALVE), ("AveragePool", HALVE), ("QuantizeLinear", "s")),
    ),
    "quantized mean": (CODES, SCALES | {"a": [2, 3]}, DEQUANTIZE, ("ReduceMean", "a"), QUANTIZE),
    "quantized Lp": (CODES, SCALES, DEQUANTIZE, ("LpPool", HALVE | {"p": 1}), QUANTIZE),
    "cast of dequantized data": (CODES, SCALES, DEQUANTIZE, cast(TensorProto.UINT8)),
}
# These also run as compiled code.
COMPILED_FORMS = {
    "casts around bytes": (
        *(CODES, {}, cast(TensorProto.FLOAT)),
        *(("MaxPool", HALVE), cast(TensorProto.UINT8)),
    ),
    "casts around 64 bits": (
        *(WHOLE.astype(np.int64), {}, cast(TensorProto.DOUBLE)),
        *(("MaxPool", HALVE), cast(TensorProto.INT64)),
    ),
    "casts around a pool of integers": (
        *(X * 30, {}, cast(TensorProto.INT8)),
        *(("MaxPool", HALVE), cast(TensorProto.FLOAT16)),
    ),
    "float to float": (
        *(WHOLE * 1.5, SCALES, QUANTIZE, ("DequantizeLinear", "s2", "z2")),
        *(("AveragePool", HALVE), ("QuantizeLinear", "s", "z"), DEQUANTIZE),
    ),
    "float to codes": (
        *(X, {"s": np.float32(0.0123), "z": np.uint8(101)}),
        *(("MaxPool", HALVE), ("QuantizeLinear", "s", "z")),
    ),
    "codes to float": (CODES, SCALES, DEQUANTIZE, ("AveragePool", HALVE)),
}


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
@pytest.mark.parametrize("name", FORMS | COMPILED_FORMS)
def test_form(name, dynamic, targets):
    x, constants, *steps = (FORMS | COMPILED_FORMS)[name]
    model = make_model(chain(*steps), {"x": x}, ["y"], constants, opset=21, dynamic=dynamic)
    check(model, x, targets if name in COMPILED_FORMS else ["reference"])


def test_quantization_fuses_into_the_pool():
    x, constants, *steps = COMPILED_FORMS["float to float"]
    source = pooling.from_onnx(make_model(chain(*steps), {"x": x}, ["y"], constants))
    assert (
        run_tool("pooling-compile", source, "--target=cuda", "--emit=kernel").count("gpu.launch")
        == 1
    )


TYPES = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64]
TYPES += [np.float16, ml_dtypes.bfloat16, np.float32, np.float64]


@pytest.mark.parametrize("source", TYPES, ids=lambda dtype: dtype.__name__)
def test_every_cast(source, targets):
    values = [0, 1.5, 2.75, 100, 127, 200, 255, 301, 30000, -1.5, -128, -3001]
    x = np.array(values).astype(np.int64 if np.issubdtype(source, np.integer) else source)
    x = x.astype(source)
    names = [f"y{i}" for i in range(len(TYPES))]
    nodes = [
        helper.make_node("Cast", ["x"], [name], to=helper.np_dtype_to_tensor_dtype(np.dtype(to)))
        for name, to in zip(names, TYPES, strict=True)
    ]
    with np.errstate(over="ignore"):
        whole = x.astype(np.float64).astype(np.int64)
        expected = [(whole if np.issubdtype(to, np.integer) else x).astype(to) for to in TYPES]
    case = Case(pooling.from_onnx(make_model(nodes, {"x": x}, names)), [x], expected)
    case.check(targets if source in (np.uint8, np.float16) else ["reference"])


def test_quantizing_saturates_and_rounds_halves_to_even(targets):
    x = np.float32([-np.inf, -1e30, -3, -1, 1, 3, 5, 1e30, np.inf, np.nan])
    check(make_model(chain(QUANTIZE), {"x": x}, ["y"], SCALES, opset=21), x, targets)


def test_a_dynamic_reshape_checks_its_size(targets):
    steps = chain(("MaxPool", HALVE), ("Reshape", "to"))
    source = pooling.from_onnx(make_model(steps, {"x": X}, ["y"], {"to": [6, 9]}, dynamic=True))
    for target in targets:
        executable = pooling.compile(source, target=target)
        assert executable(X).shape == (6, 9)
        for other in (X[:1], np.tile(X, (2, 1, 1, 1))):
            with pytest.raises(pooling.Error):
                executable(other)


def test_pools_only_takes_reductions_of_the_spatial_axes():
    model = parser.parse_model("""
        <ir_version: 10, opset_import: ["": 21]>
        g (float[2, 3, 4, 8] x, int64[1] open) => (float first)
        <int64[2] hw = {-1, -2}, int64[1] one = {1}, int64[1] two = {2}, float s = {0.5}> {
            first = ReduceMean <keepdims = 0> (x, hw)
            computed = Concat <axis = 0> (one, two)
            last = ReduceMax(x, computed)
            channels = ReduceMean(x, one)
            unknown = ReduceMean(x, open)
            indices = Cast <to = 7> (x)
            greatest = ReduceMax(indices, hw)
            codes = QuantizeLinear(x, s)
            real = DequantizeLinear(codes, s)
            quantized = ReduceMean(real, hw)
            result = QuantizeLinear(quantized, s)
        }""")
    assert signatures(model) == [
        "first(tensor<2x3x4x8xf32>) -> tensor<2x3xf32>",
        "last(tensor<2x3x4x8xf32>) -> tensor<2x1x1x8xf32>",
        "quantized(tensor<2x3x4x8xui8>) -> tensor<2x3x1x1xui8>",
    ]
    pools = pooling.compile(pooling.from_onnx(model, pools_only=True))
    np.testing.assert_array_equal(pools["first"](WHOLE), WHOLE.mean((2, 3)))
    np.testing.assert_array_equal(pools["last"](WHOLE), WHOLE.max((1, 2), keepdims=True))


def test_pools_only_computes_the_shape_of_an_unpool():
    model = parser.parse_model("""
        <ir_version: 10, opset_import: ["": 21]>
        g (float[N, 1, W] x) => (float[N, 1, W] y) {
            pooled, indices = MaxPool <kernel_shape = [2], strides = [2]> (x)
            leading = Shape <end = 2> (pooled)
            spatial = Shape <start = 2> (x)
            shape = Concat <axis = 0> (leading, spatial)
            y = MaxUnpool <kernel_shape = [2], strides = [2]> (pooled, indices, shape)
        }""")
    pools = pooling.compile(pooling.from_onnx(model, pools_only=True), target="reference")
    x = np.float32([[[1, 2, 4, 3, 5]], [[7, 6, 8, 9, 0]]])
    (expected,) = run_onnxruntime(model, {"x": x})
    np.testing.assert_array_equal(pools["y"](*pools["pooled"](x), x), expected)


def test_the_backend_binds_an_input_that_pads_are_computed_from():
    nodes = [
        helper.make_node("Concat", ["half", "half"], ["pads"], axis=0),
        helper.make_node("Pad", ["x", "pads"], ["y"]),
    ]
    inputs = {"x": X, "half": np.int64([0, 0, 1, 2])}
    model = make_model(nodes, inputs, ["y"])
    (y,) = pooling.onnx_backend.run_model(model, inputs, target="reference")
    np.testing.assert_array_equal(y, run_onnxruntime(model, inputs)[0])


@pytest.mark.parametrize(("mode", "dynamic"), [("edge", False), ("reflect", True), ("wrap", False)])
@pytest.mark.parametrize("pads", [[2, 1, 1, 3], [-1, 2, 1, -2]], ids=["pads", "crops"])
def test_pad_becomes_a_border(mode, dynamic, pads, targets):
    steps = ("Pad", "pads", "", "axes", {"mode": mode}), ("AveragePool", {"kernel_shape": [2, 4]})
    constants = {"pads": pads, "axes": [2, 3]}
    model = make_model(chain(*steps), {"x": WHOLE}, ["y"], constants, dynamic=dynamic)
    check(model, WHOLE, targets)
    canonical = run_tool("pooling-opt", pooling.from_onnx(model), "--canonicalize")
    assert f"border = {mode}" in canonical
    assert "tensor.pad" not in canonical
