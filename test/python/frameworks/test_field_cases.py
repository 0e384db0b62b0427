"""Small inputs that broke other compilers. Each one's note in the JSON says what is right."""

import json
import math
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
from onnx.helper import make_node
from onnx.reference import ReferenceEvaluator
from torch.nn import functional

import pooling
from harness import Case, as_tuple, make_data, run, sum_tolerance
from onnx_models import make_model, run_onnxruntime
from torch_cases import widened

FIELD_CASES = json.loads(Path(__file__).with_name("field-cases.json").read_text())
BY_ID = {field["id"]: field for field in FIELD_CASES}
ONNXRUNTIME_IS_WRONG = {"valid-with-ceil", "same-with-dilation"}
REFUSED = "floor-of-negative-extent"


def make_input(field):
    rng = np.random.default_rng(0)
    if field["fill"] != "nan":
        return make_data(rng, field["fill"], field["shape"], np.dtype(field["dtype"]))
    x = make_data(rng, "random", field["shape"], np.float32)
    x.flat[rng.permutation(x.size)[: x.size // 4]] = np.nan
    return x


def onnx_case(field, x):
    outputs = ["y", "indices"] if field.get("indices") else ["y"]
    node = make_node(field["op"], ["x"], outputs, **field["attrs"])
    model = make_model([node], {"x": x}, outputs, opset=field["opset"], dynamic=field["dynamic"])
    if field["id"] in ONNXRUNTIME_IS_WRONG:
        expected = ReferenceEvaluator(model).run(None, {"x": x})
    else:
        expected = run_onnxruntime(model, {"x": x})
    return Case(pooling.from_onnx(model), [x], expected)


def torch_case(field, x):
    pool = partial(getattr(functional, field["op"]), **field["attrs"])
    example = torch.from_numpy(x)
    if "quant" in field:
        example = torch.quantize_per_tensor(example.float(), **field["quant"], dtype=torch.qint8)
        return Case(pooling.from_torch(pool, example), [x], [pool(example).int_repr().numpy()])
    if field["dynamic"]:
        example = example.new_zeros([max(size, 2) for size in x.shape])
    source = pooling.from_torch(pool, example, dynamic_shapes=field["dynamic"])
    values, *indices = (result.numpy() for result in as_tuple(pool(widened(x))))
    return Case(source, [x], [values.astype(x.dtype) if "max" in field["op"] else values, *indices])


@pytest.mark.parametrize("name", [name for name in BY_ID if name != REFUSED])
def test_forward(name, target):
    field = BY_ID[name]
    x = make_input(field)
    case = (onnx_case if field["framework"] == "onnx" else torch_case)(field, x)
    if "max" not in field["op"].lower() and "quant" not in field:
        terms = x.size // math.prod(field["out_shape"]) + 9
        case.tolerance = sum_tolerance(case.expected[0], np.abs(x).max(), terms, x.dtype)
    assert list(case.expected[0].shape) == field["out_shape"]
    case.check([target])


def test_window_that_does_not_fit_is_refused(target):
    field = BY_ID[REFUSED]
    x = make_input(field)
    with pytest.raises(pooling.Error, match="a window of extent 3 does not fit a size of 2"):
        onnx_case(field, x)
    source = onnx_case(field | {"dynamic": True}, x).source
    with pytest.raises(pooling.Error, match="axis 3"):
        run(source, [x], target)


def test_ceil_divisor_backward(target):
    attributes = BY_ID["ceil-divisor-backward"]["attrs"]
    window = [1, attributes["kernel_size"]], [1, attributes["stride"]], [0, 0]

    def backward(grad, x):
        return torch.ops.aten.avg_pool2d_backward(grad, x, *window, True, True, None)

    inputs = [np.ones((1, 1, 3)), np.zeros((1, 1, 6))]
    (result,) = run(pooling.from_torch(backward, *map(torch.from_numpy, inputs)), inputs, target)
    np.testing.assert_allclose(result[0, 0], [1 / 3, 1 / 3, 2 / 3, 1 / 3, 5 / 6, 1 / 2], 1e-15)


def test_lp_negative_input_is_a_norm_in_onnx(target):
    """PyTorch's signed Lp gives NaN here, which `test_forward` holds `from_torch` to."""
    x = make_input(BY_ID["lp-negative-input"])
    node = make_node("LpPool", ["x"], ["y"], kernel_shape=[2, 2], strides=[2, 2], p=2.3)
    source = pooling.from_onnx(make_model([node], {"x": x}, ["y"], opset=1))
    expected = functional.lp_pool2d(widened(x).abs(), float(np.float32(2.3)), 2).numpy()
    Case(source, [x], [expected], sum_tolerance(expected, expected, 4, x.dtype)).check([target])
