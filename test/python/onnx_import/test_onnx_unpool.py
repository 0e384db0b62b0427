"""The shape in which MaxUnpool's indices count."""

import numpy as np
import pytest
from onnx.helper import make_node
from onnx.reference import ReferenceEvaluator

import pooling
from harness import Case
from onnx_models import make_model, run_onnxruntime, signatures

HALVE = {"kernel_shape": [2, 2], "strides": [2, 2]}
X = np.zeros((1, 1, 5, 5), np.float32)
X[0, 0, [1, 1, 2, 2], [1, 2, 0, 2]] = [1, 2, 3, 4]
POOLED = np.float32([[[[1, 2], [3, 4]]]])
INDICES = np.int64([[[[6, 7], [10, 12]]]])

POOL = make_node("MaxPool", ["x"], ["pooled", "indices"], **HALVE)
SHAPE = make_node("Shape", ["x"], ["shape"])
UNPOOL = make_node("MaxUnpool", ["pooled", "indices", "shape"], ["y"], **HALVE)
GIVEN = {"pooled": POOLED, "indices": INDICES}
CONSTANT_SHAPE = {"shape": X.shape}


@pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])
@pytest.mark.parametrize(
    ("nodes", "inputs", "constants"),
    [
        pytest.param([POOL, SHAPE], {"x": X}, {}, id="MaxPool and Shape"),
        pytest.param([POOL], {"x": X}, CONSTANT_SHAPE, id="MaxPool"),
        pytest.param([SHAPE], GIVEN | {"x": X}, {}, id="Shape"),
    ],
)
def test_values_return_to_their_places(nodes, inputs, constants, dynamic, targets):
    model = make_model([*nodes, UNPOOL], inputs, ["y"], constants, dynamic=dynamic)
    Case(pooling.from_onnx(model), list(inputs.values()), [X]).check(targets)


def test_the_backend_with_the_shape_as_an_input():
    inputs = {"x": X, "shape": np.int64(X.shape)}
    model = make_model([POOL, UNPOOL], inputs, ["y"])
    (y,) = pooling.onnx_backend.run_model(model, inputs, target="reference")
    np.testing.assert_array_equal(y, X)


@pytest.mark.parametrize("from_shape", [False, True], ids=["constant", "Shape"])
def test_pools_only(from_shape, targets):
    """The indices reach the function as an argument, yet still come from a MaxPool."""
    nodes = [
        POOL,
        *[SHAPE] * from_shape,
        make_node("Relu", ["pooled"], ["active"]),
        make_node("Identity", ["indices"], ["copy"]),
        make_node("MaxUnpool", ["active", "copy", "shape"], ["t"], name="main", **HALVE),
        make_node("GlobalMaxPool", ["t"], ["y"]),
    ]
    model = make_model(nodes, {"x": X}, ["y"], {} if from_shape else CONSTANT_SHAPE)
    assert signatures(model)[2] == "y(tensor<1x1x5x5xf32>) -> tensor<1x1x1x1xf32>"
    source = pooling.from_onnx(model, pools_only=True)
    Case(source, [POOLED, INDICES, *[X] * from_shape], [X]).check(targets)


def test_pads_are_ignored(targets):
    """With many planes, and with pads that give a default shape of 7 by 5."""
    x = np.random.default_rng(0).standard_normal((2, 3, 8, 6), np.float32)
    window = {"kernel_shape": [3, 3], "strides": [2, 2], "pads": [1, 1, 1, 1]}
    nodes = [
        make_node("MaxPool", ["x"], ["pooled", "indices"], **window),
        SHAPE,
        make_node("MaxUnpool", ["pooled", "indices", "shape"], ["y"], **window),
    ]
    model = make_model(nodes, {"x": x}, ["y"])
    Case(pooling.from_onnx(model), [x], run_onnxruntime(model, {"x": x})).check(targets)


def test_a_shape_below_the_default(targets):
    """Ceil mode gives that. ONNX Runtime refuses it."""
    nodes = [
        make_node("MaxPool", ["x"], ["pooled", "indices"], ceil_mode=1, **HALVE),
        SHAPE,
        UNPOOL,
    ]
    x = X.copy()
    x[0, 0, 4, 4] = 5
    Case(pooling.from_onnx(make_model(nodes, {"x": x}, ["y"])), [x], [x]).check(targets)


def test_an_empty_batch(targets):
    model = make_model([POOL, SHAPE, UNPOOL], {"x": X}, ["y"], dynamic=True)
    Case(pooling.from_onnx(model), [X[:0]], [X[:0]]).check(targets)


def test_free_standing_indices_count_in_the_default_shape(targets):
    model = make_model([UNPOOL], GIVEN, ["y"], CONSTANT_SHAPE)
    expected = ReferenceEvaluator(model).run(None, GIVEN)
    assert expected[0][0, 0, 3, 0] == 4
    Case(pooling.from_onnx(model), [POOLED, INDICES], expected).check(targets)
