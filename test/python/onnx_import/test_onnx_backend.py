"""`pooling.onnx_backend`, on the pooling tests of ONNX's own suite."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx.backend.test.loader import load_model_tests
from onnx.backend.test.runner import Runner
from onnx.helper import make_node

import pooling
from onnx_models import make_model
from pooling import onnx_backend

SUITE = sorted(
    (
        test
        for kind in ("node", "pytorch-converted", "pytorch-operator", "simple")
        for test in load_model_tests(kind=kind)
        if "pool" in test.name.lower()
    ),
    key=lambda test: test.name,
)
X = np.arange(4, dtype=np.float32).reshape(1, 1, 4)
MAX_POOL = make_node("MaxPool", ["x"], ["y", "i"], kernel_shape=[2], strides=[2])


def load_arrays(folder, pattern):
    paths = sorted(folder.glob(pattern))
    return [onnx.numpy_helper.to_array(onnx.load_tensor(path)) for path in paths]


def test_suite_is_complete():
    assert len(SUITE) == 69


@pytest.mark.parametrize("test", SUITE, ids=lambda test: test.name)
def test_suite(test, target):
    folder = Path(test.model_dir)
    prepared = onnx_backend.prepare(onnx.load(folder / "model.onnx"), target=target)
    (data,) = folder.glob("test_data_set_*")
    outputs = prepared.run(load_arrays(data, "input_*.pb"))
    Runner.assert_similar_outputs(load_arrays(data, "output_*.pb"), outputs, test.rtol, test.atol)


@pytest.mark.usefixtures("opencl_device")
def test_part_of_suite_on_opencl():
    """Each test needs a program of its own, so `--targets opencl` is what runs them all."""
    for test in SUITE[::12]:
        test_suite(test, "opencl")


@pytest.mark.parametrize("inputs", [X, [X], {"x": X}], ids=["array", "list", "mapping"])
def test_outputs_have_names(inputs):
    outputs = onnx_backend.run_model(make_model([MAX_POOL], {"x": X}, ["y", "i"]), inputs)
    assert outputs["y"].tolist() == [[[1, 3]]]
    assert outputs[1].dtype == np.int64


def test_run_node():
    values, indices = onnx_backend.run_node(MAX_POOL, [-X])
    assert (values.tolist(), indices.tolist()) == ([[[0, -2]]], [[[0, 2]]])


def test_parameter_inputs_may_change_between_runs():
    nodes = [make_node("Pad", ["x", "pads"], ["y"])]
    model = make_model(nodes, {"x": X, "pads": np.zeros(6, np.int64)}, ["y"])
    prepared = onnx_backend.prepare(model, target="reference")
    assert prepared.run([X, [0, 0, 0, 0, 0, 1]]).y.tolist() == [[[0, 1, 2, 3, 0]]]
    assert prepared.run([X, [0, 0, -2, 0, 0, 0]]).y.tolist() == [[[2, 3]]]


def test_refusals():
    model = make_model([MAX_POOL], {"x": X}, ["y"])
    assert onnx_backend.is_compatible(model)
    assert not onnx_backend.is_compatible(make_model([make_node("Sin", "x", "y")], {"x": X}, "y"))
    with pytest.raises(pooling.Error, match="device must be 'CPU', but is 'CUDA'"):
        onnx_backend.prepare(model, "CUDA")
    prepared = onnx_backend.prepare(model, target="reference")
    with pytest.raises(pooling.Error, match=r"expected the inputs \['x'\], but got 2"):
        prepared.run([X, X])
    with pytest.raises(pooling.Error, match=r"expected the inputs \['x'\], but got \['z'\]"):
        prepared.run({"z": X})
