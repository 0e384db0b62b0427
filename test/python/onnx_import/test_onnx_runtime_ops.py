"""The pools that ONNX Runtime's quantizers and optimisers write, and the ops before them."""

import random
from contextlib import suppress

import numpy as np
import onnx
import pytest
from onnx.helper import make_node
from onnxruntime.quantization import QuantFormat, QuantType, quantize_dynamic

import pooling
from harness import Case
from onnx_models import chain, make_model, run_onnxruntime, signatures
from onnx_runtime_tools import check_every_pool, optimize, quantize

RNG = np.random.default_rng(0)
X = RNG.standard_normal((1, 3, 18, 14), np.float32)
CODES = RNG.integers(0, 256, (2, 6, 8, 5), np.uint8)
HALVE = {"kernel_shape": [2, 2], "strides": [2, 2]}
OVERHANG = {"kernel_shape": [3, 3], "strides": [2, 2], "pads": [1, 1, 1, 1], "ceil_mode": 1}
CONTRIB = {"domain": "com.microsoft"}
NHWC = {"domain": "com.ms.internal.nhwc"}
# Powers of two keep f32 exact, and an odd zero point shows when it is added.
SCALES = {"s": np.float32(0.5), "z": np.uint8(7), "s2": np.float32(1), "z2": np.uint8(31)}


def network():
    """A pool behind each op that the tools replace."""
    shapes = {"w": (16, 3, 3, 3), "w1": (16, 16, 1, 1), "dense": (32, 32), "bias": (32,)}
    constants = {name: RNG.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    constants |= {"planes": [1, 2, 4, 4], "twice": np.float32([1, 1, 2, 2])}
    constants["mask"] = RNG.random((1, 16, 9, 7)) < 0.5
    nodes = [
        make_node("Conv", ["x", "w"], ["conv"], pads=[1, 1, 1, 1]),
        make_node("Relu", ["conv"], ["relu"]),
        make_node("MaxPool", ["relu"], ["stem"], **HALVE),
        make_node("Conv", ["stem", "w1"], ["branch"]),
        make_node("Add", ["stem", "branch"], ["add"]),
        make_node("Sigmoid", ["add"], ["sigmoid"]),
        make_node("GlobalAveragePool", ["sigmoid"], ["gate"]),
        make_node("Mul", ["gate", "add"], ["mul"]),
        make_node("LeakyRelu", ["mul"], ["leaky"]),
        make_node("Where", ["mask", "leaky", "stem"], ["where"]),
        make_node("Concat", ["where", "branch"], ["concat"], axis=1),
        make_node("AveragePool", ["concat"], ["average"], **OVERHANG),
        make_node("Resize", ["average", "", "twice"], ["large"], **UPSAMPLE),
        make_node("MaxPool", ["large"], ["max"], kernel_shape=[3, 3], strides=[2, 2], ceil_mode=1),
        make_node("GlobalMaxPool", ["max"], ["global"]),
        make_node("Flatten", ["global"], ["flat"]),
        make_node("Gemm", ["flat", "dense", "bias"], ["gemm"]),
        make_node("Relu", ["gemm"], ["active"]),
        make_node("MatMul", ["active", "dense"], ["matmul"]),
        make_node("Softmax", ["matmul"], ["softmax"]),
        make_node("Reshape", ["softmax", "planes"], ["image"]),
        make_node("MaxPool", ["image"], ["y"], **HALVE),
    ]
    for node in nodes:
        node.name = node.output[0]
    model = make_model(nodes, {"x": X}, ["y"], constants, opset=19)
    model.graph.output[0].type.tensor_type.elem_type = onnx.TensorProto.FLOAT
    return model


def static(**options):
    return lambda source, result: quantize(source, result, {"x": X}, **options)


UPSAMPLE = {"coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
UNSIGNED = {"activation_type": QuantType.QUInt8}
QUANTIZERS = {
    "float": lambda source, result: result.write_bytes(source.read_bytes()),
    "QOperator": static(
        quant_format=QuantFormat.QOperator,
        extra_options={"ForceQuantizeNoInputCheck": True},
        **UNSIGNED,
    ),
    "QDQ": static(),
    "unsigned QDQ": static(**UNSIGNED),
    "16-bit QDQ": static(
        activation_type=QuantType.QUInt16, extra_options={"UseQDQContribOps": True}
    ),
    "dynamic": lambda *paths: quantize_dynamic(*paths, weight_type=QuantType.QUInt8),
}


@pytest.mark.parametrize("level", [None, "ORT_ENABLE_EXTENDED", "ORT_ENABLE_ALL"])
@pytest.mark.parametrize("quantizer", QUANTIZERS)
def test_every_pool_of_a_rewritten_network(quantizer, level, tmp_path, targets):
    original, path = tmp_path / "original.onnx", tmp_path / "quantized.onnx"
    onnx.save(network(), original)
    QUANTIZERS[quantizer](original, path)
    if level:
        optimize(path, path := tmp_path / "optimized.onnx", level)
    # Compiling takes most of the time, and the other models hold no other kind of pool.
    is_compiled = quantizer == "QOperator" and level != "ORT_ENABLE_EXTENDED"
    for target in targets if is_compiled else ["reference"]:
        types = check_every_pool(path, {"x": X}, target)
        assert len(types) == 6
        assert not any("?" in type_ for type_ in types)


@pytest.mark.parametrize("dtype", [np.uint8, np.int8])
@pytest.mark.parametrize("channels_last", [0, 1])
@pytest.mark.parametrize(
    ("op", "window"),
    [
        ("QLinearAveragePool", HALVE),
        ("QLinearAveragePool", OVERHANG | {"count_include_pad": 1}),
        ("QLinearAveragePool", {"kernel_shape": [2, 4], "auto_pad": "SAME_LOWER"}),
        ("QLinearGlobalAveragePool", {}),
    ],
    ids=["ties", "overhang", "same", "global"],
)
def test_quantized_average(op, window, channels_last, dtype, targets):
    x = CODES.view(dtype)
    constants = SCALES | {name: SCALES[name].astype(dtype) for name in ("z", "z2")}
    step = (op, *SCALES, window | CONTRIB | {"channels_last": channels_last})
    model = make_model(chain(step), {"x": x}, ["y"], constants)
    case = Case(pooling.from_onnx(model), [x], run_onnxruntime(model, {"x": x}))
    case.check(targets if channels_last == (dtype == np.int8) else ["reference"])


def test_quantized_average_of_one_window(targets):
    """ONNX Runtime takes it as a global pool, which adds the zero point after rounding."""
    x = RNG.integers(0, 256, (2, 64, 2, 2), np.uint8)
    model = make_model(
        chain(("QLinearAveragePool", *SCALES, HALVE | CONTRIB)), {"x": x}, ["y"], SCALES
    )
    Case(pooling.from_onnx(model), [x], run_onnxruntime(model, {"x": x})).check(targets)


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
def test_channels_last_max_pool(dynamic, targets):
    step = ("NhwcMaxPool", OVERHANG | CONTRIB | {"dilations": [1, 2]})
    model = make_model(chain(step), {"x": CODES}, ["y"], dynamic=dynamic)
    Case(pooling.from_onnx(model), [CODES], run_onnxruntime(model, {"x": CODES})).check(targets)


@pytest.mark.parametrize(
    ("op", "window", "fused", "after"),
    [
        ("MaxPool", HALVE, {"activation": "Relu"}, ("Relu",)),
        (
            "AveragePool",
            OVERHANG,
            {"activation": "Clip", "activation_params": [-1.0, 2.0]},
            ("Clip", "low", "high"),
        ),
        ("GlobalAveragePool", {}, {}, ("Identity",)),
    ],
)
def test_pools_for_other_providers(op, window, fused, after, targets):
    """This build has no kernels for them, so the oracle is what they were made from."""
    x = np.float32(CODES) - 128
    to_first, to_last = ("Transpose", {"perm": [0, 3, 1, 2]}), ("Transpose", {"perm": [0, 2, 3, 1]})
    bounds = {"low": np.float32(-1), "high": np.float32(2)}
    original = make_model(chain(to_first, (op, window), after, to_last), {"x": x}, ["y"], bounds)
    model = make_model(chain((op, window | fused | NHWC)), {"x": x}, ["y"])
    expected = run_onnxruntime(original, {"x": x})
    Case(pooling.from_onnx(model), [x], expected, np.abs(expected[0]) * 2e-7).check(targets)


def test_a_whole_graph_in_blocks(tmp_path, targets):
    x = RNG.standard_normal((2, 32, 7, 6), np.float32)
    steps = [("Transpose", {"perm": [0, 3, 1, 2]}), ("MaxPool", HALVE), ("GlobalMaxPool",)]
    model = make_model(chain(*steps), {"x": (x := x.transpose(0, 2, 3, 1).copy())}, ["y"], opset=19)
    optimize(model.SerializeToString(), tmp_path / "blocked.onnx", "ORT_ENABLE_ALL")
    source = pooling.from_onnx(tmp_path / "blocked.onnx")
    Case(source, [x], run_onnxruntime(model, {"x": x})).check(targets)


@pytest.mark.parametrize(
    ("step", "type_"),
    [
        (("QuickGelu", CONTRIB), "2x8x4"),
        (("LayerNormalization", "row"), "2x8x4"),
        (("SkipLayerNormalization", "x", "row", CONTRIB), "2x8x4"),
        (("FusedMatMul", "matrix", CONTRIB), "2x8x6"),
        (("FusedMatMul", "x", CONTRIB | {"transB": 1}), "?x?x?"),
        (("MultiHeadAttention", "x", "x", CONTRIB | {"num_heads": 2}), "?x?x?"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_types_after_the_fusions_for_transformers(step, type_):
    constants = {"row": np.ones(4, np.float32), "matrix": np.ones((4, 6), np.float32)}
    inputs = {"x": np.ones((2, 8, 4), np.float32)}
    model = make_model(chain(step, ("GlobalAveragePool",)), inputs, ["y"], constants, opset=14)
    assert signatures(model)[0].startswith(f"y(tensor<{type_}xf32>)")


def test_nodes_that_lack_parts_give_a_model_or_a_refusal(tmp_path):
    onnx.save(network(), tmp_path / "float.onnx")
    QUANTIZERS["QOperator"](tmp_path / "float.onnx", tmp_path / "codes.onnx")
    rng, imported = random.Random(0), 0
    for name in ("float", "codes"):
        optimize(tmp_path / f"{name}.onnx", tmp_path / "whole.onnx", "ORT_ENABLE_ALL")
        for _ in range(40):
            model = onnx.load(tmp_path / "whole.onnx")
            node = rng.choice(model.graph.node)
            parts = rng.choice([node.input, node.output, node.attribute])
            del parts[rng.randrange(len(parts) + 1) :]
            with suppress(pooling.Error):
                pooling.from_onnx(model, pools_only=True)
                imported += 1
    assert 0 < imported < 80
