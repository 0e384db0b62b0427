"""What `pooling.from_onnx` does beyond the pools themselves, and what it refuses."""

import re

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from onnx.helper import make_node

import pooling
from harness import Case
from onnx_models import chain, make_model, run_onnxruntime, signatures, value_info

RNG = np.random.default_rng(0)
X = RNG.standard_normal((2, 3, 7, 7)).astype(np.float32)
CODES = RNG.integers(0, 256, X.shape, np.uint8)
HALVE = {"kernel_shape": [2, 2], "strides": [2, 2]}
STALE = {**HALVE, "pads": [1, 1, 1, 1], "ceil_mode": 1}
QUANTIZATION = {"s": np.float32(0.5), "z": np.uint8(7), "s2": np.float32(2), "z2": np.int8(-3)}


def model_of(*steps, x=X, constants=None, **options):
    return make_model(chain(*steps), {"x": x}, ["y"], constants, **options)


LIKE_ONNXRUNTIME = {
    "squeeze by attribute": {
        "steps": [("GlobalMaxPool",), ("Squeeze", {"axes": [-1, 2]})],
        "opset": 11,
    },
    "unsqueeze by input": {
        "steps": [("Unsqueeze", "a"), ("Squeeze", "b"), ("MaxPool", {"kernel_shape": [2, 3, 1]})],
        "constants": {"a": [-1, 0], "b": [0]},
    },
    "reversing transpose": {"steps": [("Transpose",), ("MaxPool", HALVE)]},
    "pad by attribute": {
        "steps": [("Pad", {"pads": [0, 0, 1, 0, 0, 0, 2, 1], "value": 0.5}), ("MaxPool", HALVE)],
        "opset": 10,
    },
    "pad with axes, crops and -inf": {
        "steps": [("Pad", "pads", "value", "axes"), ("MaxPool", HALVE)],
        "constants": {"pads": [1, -2, -1, 1], "value": np.float32(-np.inf), "axes": [-1, 2]},
    },
    "crop of an empty batch": {
        "steps": [("Pad", "pads"), ("MaxPool", HALVE)],
        "constants": {"pads": [0, 0, -1, 1, 0, 0, 0, -2]},
        "x": X[:0],
    },
    "pad of unsigned bytes": {
        "steps": [("Pad", "pads", "value"), ("MaxPool", HALVE)],
        "constants": {"pads": [0, 0, 2, 1, 0, 0, 0, 0], "value": np.uint8(200)},
        "x": CODES,
    },
    "same that crops": {
        "steps": [
            ("MaxPool", {"kernel_shape": [1, 1], "strides": [4, 7], "auto_pad": "SAME_UPPER"})
        ]
    },
    "quantized, through pad and transpose": {
        "steps": [
            ("DequantizeLinear", "s", "z"),
            ("Pad", "pads"),
            ("MaxPool", HALVE),
            ("AveragePool", {"kernel_shape": [2, 3]}),
            ("Transpose", {"perm": [0, 2, 3, 1]}),
            ("QuantizeLinear", "s2", "z2"),
        ],
        "constants": {**QUANTIZATION, "pads": [0, 0, 2, 0, 0, 0, 0, 1]},
        "x": CODES,
    },
    "quantized twice, rounding each time": {
        "steps": [
            *[("DequantizeLinear", "s", "z"), ("AveragePool", HALVE), ("QuantizeLinear", "s")],
            *[("DequantizeLinear", "s"), ("QuantizeLinear", "s2", "z2")],
        ],
        "constants": QUANTIZATION,
        "x": CODES,
    },
}


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
@pytest.mark.parametrize("name", LIKE_ONNXRUNTIME)
def test_like_onnxruntime(name, dynamic, targets):
    options = dict(LIKE_ONNXRUNTIME[name])
    model = model_of(*options.pop("steps"), **options, dynamic=dynamic)
    x = options.get("x", X)
    Case(pooling.from_onnx(model), [x], run_onnxruntime(model, {"x": x})).check(targets)


@pytest.mark.parametrize("opset", [1, 7, 8, 10, 11, 12, 19, 22])
def test_every_opset_gives_one_text(opset):
    steps = [("MaxPool", HALVE), ("AveragePool", HALVE), ("GlobalLpPool",)]
    assert pooling.from_onnx(model_of(*steps, opset=opset)) == (
        "func.func @main(%arg0: tensor<2x3x7x7xf32>) -> tensor<2x3x1x1xf32> {\n"
        "  %0 = pooling.max %arg0 axes [2, 3] sliding<kernel = [2, 2], stride = [2, 2]>"
        " : tensor<2x3x7x7xf32> -> tensor<2x3x3x3xf32>\n"
        "  %1 = pooling.avg %0 axes [2, 3] sliding<kernel = [2, 2], stride = [2, 2]>"
        " : tensor<2x3x3x3xf32> -> tensor<2x3x1x1xf32>\n"
        "  %2 = pooling.lp %1 axes [2, 3] global p 2.0 abs"
        " : tensor<2x3x1x1xf32> -> tensor<2x3x1x1xf32>\n"
        "  return %2 : tensor<2x3x1x1xf32>\n"
        "}\n"
    )


def test_constants_from_nodes_and_as_data(targets):
    nodes = [
        make_node("Constant", [], ["axes"], value_ints=[0]),
        make_node("Identity", ["axes"], ["same axes"]),
        make_node("Constant", [], ["data"], value=numpy_helper.from_array(CODES[0])),
        make_node("Unsqueeze", ["data", "same axes"], ["batch"]),
        make_node("MaxPool", ["batch"], ["y"], **HALVE),
    ]
    model = make_model(nodes, {"x": X}, ["y", "x"])
    Case(pooling.from_onnx(model), [X], run_onnxruntime(model, {"x": X})).check(targets)


def test_stale_declared_shapes_are_ignored():
    steps = [("MaxPool", STALE), ("Relu",), ("AveragePool", {"kernel_shape": [2, 2]})]
    model = onnx.shape_inference.infer_shapes(model_of(*steps, opset=18))
    assert model.graph.value_info[0].type.tensor_type.shape.dim[2].dim_value == 5
    assert signatures(model) == [
        "t1(tensor<2x3x7x7xf32>) -> tensor<2x3x4x4xf32>",
        "y(tensor<2x3x4x4xf32>) -> tensor<2x3x3x3xf32>",
    ]
    alone = onnx.shape_inference.infer_shapes(model_of(steps[0], opset=18))
    assert "-> tensor<2x3x4x4xf32> {" in pooling.from_onnx(alone)


def test_pools_only_names_are_distinct_identifiers():
    model = model_of(*[("GlobalMaxPool",)] * 5)
    for node, name in zip(model.graph.node, ["/a/b.0", "a b:0", "7", '"\\é', ""], strict=True):
        node.name = name
    names = [signature.partition("(")[0] for signature in signatures(model)]
    assert names == ["a_b_0", "a_b_0_2", "pool_7", "pool", "y"]


def test_pools_only_after_an_unknown_op():
    model = model_of(("Mystery", {"domain": "example"}), ("MaxPool", HALVE))
    with pytest.raises(pooling.Error, match="MaxPool node 'y': input 't1': it is not known"):
        signatures(model)
    model.graph.value_info.append(value_info("t1", np.float16, None))
    assert signatures(model) == ["y(tensor<?x?x?x?xf16>) -> tensor<?x?x?x?xf16>"]
    model.graph.value_info[0].CopyFrom(value_info("t1", np.float16, ["n", 4, 6, 6]))
    assert signatures(model) == ["y(tensor<?x4x6x6xf16>) -> tensor<?x4x3x3xf16>"]


def test_pools_only_keeps_quantization():
    steps = [("DequantizeLinear", "s", "z"), ("AveragePool", HALVE), ("QuantizeLinear", "s2", "z2")]
    model = model_of(*steps, ("Abs",), x=CODES, constants=QUANTIZATION)
    assert signatures(model) == ["t2(tensor<2x3x7x7xui8>) -> tensor<2x3x3x3xi8>"]


def test_pools_only_looks_inside_control_flow():
    def branch(op):
        outputs = [helper.make_empty_tensor_value_info(op)]
        return helper.make_graph([make_node(op, ["x"], [op], **HALVE)], op, [], outputs)

    node = make_node(
        "If", ["c"], ["y"], then_branch=branch("MaxPool"), else_branch=branch("LpPool")
    )
    assert sorted(signatures(make_model([node], {"x": X, "c": np.array(True)}, ["y"]))) == [
        f"{name}(tensor<2x3x7x7xf32>) -> tensor<2x3x3x3xf32>" for name in ("LpPool", "MaxPool")
    ]


@pytest.mark.parametrize("opset", [12, 21])
def test_local_functions_are_inlined(opset):
    model = model_of(("Halve", {"domain": "local"}), ("GlobalMaxPool",), opset=21)
    opsets = [helper.make_opsetid("", opset)]
    body = chain(("MaxPool", HALVE))
    model.functions.append(helper.make_function("local", "Halve", "x", "y", body, opsets))
    plain = model_of(("MaxPool", HALVE), ("GlobalMaxPool",))
    assert pooling.from_onnx(model) == pooling.from_onnx(plain)
    assert signatures(model) == signatures(plain)


def test_external_data_is_read_only_when_needed(tmp_path):
    def save(model):
        path = tmp_path / "model.onnx"
        onnx.save(model, path, save_as_external_data=True, location="weights", size_threshold=0)
        return path

    padded = model_of(("Pad", "pads"), constants={"pads": [0, 0, 1, 1] * 2})
    in_memory = pooling.from_onnx(padded)
    path = save(padded)
    assert pooling.from_onnx(path) == in_memory
    (tmp_path / "weights").unlink()
    with pytest.raises(pooling.Error, match="cannot read the constant 'pads'"):
        pooling.from_onnx(path)

    weights = np.ones((8, 3, 2, 2), np.float32)
    path = save(model_of(("Conv", "w"), ("MaxPool", HALVE), constants={"w": weights}))
    (tmp_path / "weights").unlink()
    assert signatures(path) == ["y(tensor<2x8x6x6xf32>) -> tensor<2x8x3x3xf32>"]


REFUSALS = {
    "Relu node 't1': this op is not supported": model_of(("Relu",), ("MaxPool", HALVE)),
    "example.MaxPool node 'y': this op": model_of(("MaxPool", {"domain": "example"})),
    "MaxPool node 'y': the attribute 'kernel_shape' is missing": model_of(("MaxPool",)),
    "'kernel_shape' has the wrong type: 2": model_of(("MaxPool", {"kernel_shape": 2})),
    "kernel_shape [2] does not match": model_of(("MaxPool", {"kernel_shape": [2]})),
    "stride must be at least 1, but got [0, 1]": model_of(("LpPool", HALVE | {"strides": [0, 1]})),
    "expected 4 pads, but got [1, 1]": model_of(("MaxPool", HALVE | {"pads": [1, 1]})),
    "but is 'SAME'": model_of(("MaxPool", HALVE | {"auto_pad": "SAME"})),
    "extent 9 does not fit a size of 7": model_of(("MaxPool", {"kernel_shape": [9, 9]})),
    "p must be finite and not 0": model_of(("GlobalLpPool", {"p": 0})),
    "needs a batch, a channel and a spatial axis": model_of(("GlobalMaxPool",), x=X[0, 0]),
    "input 'x': element type bool": model_of(("GlobalMaxPool",), x=X > 0),
    "cannot take the avg pool of tensor<2x3x7x7xui8>": model_of(("AveragePool", HALVE), x=CODES),
    "there is no mode 'mirror'": model_of(("Pad", {"mode": "mirror"})),
    "the border 'reflect' cannot extend a size of": model_of(
        ("Pad", "pads", {"mode": "reflect"}), constants={"pads": [0, 0, 0, 99, 0, 0, 0, 0]}
    ),
    "the input 'x' must be a constant": model_of(("Pad", "x")),
    "the value 'pads' is not defined": model_of(("Pad", "pads")),
    "cannot squeeze axis 1": model_of(("Squeeze", {"axes": [1]})),
    "cannot squeeze axis 0 of tensor<?x": model_of(("Squeeze",), dynamic=True),
    "axis 6 is out of range for rank 5": model_of(("Unsqueeze", {"axes": [6]})),
    "[0, 0, 1, 2] is not a permutation": model_of(("Transpose", {"perm": [0, 0, 1, 2]})),
    "Add node 'y': this op is not supported on data": model_of(("Add", "x")),
    "only where PyTorch rebases": model_of(("Sub", "x")),
    "cannot reshape tensor<2x3x7x7xf32> to [4, -1]": model_of(
        ("Reshape", "to"), constants={"to": [4, -1]}
    ),
    "only steps of 1 are supported, not [2]": model_of(
        ("Slice", "a", "b", "a", "b"), constants={"a": [0], "b": [2]}
    ),
    "dynamic sizes can serve only as the shape": model_of(("Shape",), dynamic=True),
    "'t1' must be a constant, but depends on dynamic sizes": make_model(
        [make_node("Shape", ["x"], ["t1"]), make_node("Pad", ["x", "t1"], ["y"])],
        {"x": X},
        ["y"],
        dynamic=True,
    ),
    f"it has {2**40} elements, but the limit is {2**20}": make_model(
        [make_node("ConstantOfShape", ["n"], ["y"])], {}, ["y"], {"n": [2**40]}
    ),
    "Div node 'y': cannot compute this constant": make_model(
        [make_node("Div", ["a", "b"], ["y"])], {}, ["y"], {"a": [1], "b": [0]}
    ),
    "'s' must be one value for the tensor, not 3": model_of(
        ("DequantizeLinear", "s"), x=CODES, constants={"s": np.ones(3, np.float32)}
    ),
    "output_shape has 13 on axis 2": model_of(
        ("MaxUnpool", "i", "shape", HALVE),
        constants={"i": np.zeros(X.shape, np.int64), "shape": [2, 3, 13, 14]},
    ),
    "the model has no result": onnx.ModelProto(),
    "expected an ONNX model or a path, but got a bytes": b"",
    "cannot load the ONNX model 'missing.onnx'": "missing.onnx",
    "cannot load the ONNX model": __file__,
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal(message):
    with pytest.raises(pooling.Error, match=re.escape(message)):
        pooling.from_onnx(REFUSALS[message])


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("MaxRoiPool", ("MaxRoiPool", "x", {"pooled_shape": [2, 2]})),
        ("com.microsoft.MaxpoolWithMask", ("MaxpoolWithMask", "x", {"domain": "com.microsoft"})),
        ("example.MaxPool", ("MaxPool", {"domain": "example", **HALVE})),
        ("ATen", ("ATen", {"operator": "adaptive_avg_pool2d"})),
    ],
)
def test_pools_only_omits_no_pool(name, step):
    with pytest.raises(pooling.Error, match=f"{name} node 'y': this kind of pool is not supported"):
        signatures(model_of(("MaxPool", HALVE), step))


def test_pools_only_needs_a_pool():
    with pytest.raises(pooling.Error, match="no pooling node"):
        pooling.from_onnx(model_of(("Relu",)), pools_only=True)
