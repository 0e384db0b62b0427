"""The pools of the nine networks that the onnx package ships, against ONNX Runtime."""

import math
from pathlib import Path

import numpy as np
import onnx
import pytest

import pooling
from harness import Case, make_data, run_guarded, sum_tolerance
from onnx_models import make_model, run_onnxruntime

FOLDER = Path(onnx.__file__).parent / "backend/test/data/light"
POOL_COUNTS = {
    "bvlc_alexnet": 3,
    "densenet121": 5,
    "inception_v1": 14,
    "inception_v2": 13,
    "resnet50": 2,
    "shufflenet": 5,
    "squeezenet": 4,
    "vgg19": 5,
    "zfnet512": 3,
}


def test_every_network_is_listed():
    assert {path.stem for path in FOLDER.glob("*.onnx")} == {f"light_{n}" for n in POOL_COUNTS}
    assert sum(POOL_COUNTS.values()) == 54


@pytest.mark.parametrize("network", POOL_COUNTS)
def test_network(network):
    path = FOLDER / f"light_{network}.onnx"
    source = pooling.from_onnx(path, pools_only=True)
    executable = pooling.compile(source)
    model = onnx.shape_inference.infer_shapes(onnx.load(path))
    types = {value.name: value.type.tensor_type for value in model.graph.value_info}
    pools = [node for node in model.graph.node if node.op_type.endswith("Pool")]
    assert len(executable.functions) == len(pools) == POOL_COUNTS[network]

    rng = np.random.default_rng(0)
    for name, node in zip(executable.functions, pools, strict=True):
        shape = [dim.dim_value for dim in types[node.input[0]].shape.dim]
        x = make_data(rng, "random", shape, np.float32)
        opset = model.opset_import[0].version
        alone = make_model([node], {node.input[0]: x}, node.output, opset=opset)
        case = Case(source, [x], run_onnxruntime(alone, {node.input[0]: x}))
        if "Average" in node.op_type:
            (magnitude,) = run_onnxruntime(alone, {node.input[0]: np.abs(x)})
            terms = min(math.prod(shape[2:]), 13 * 13)
            case.tolerance = sum_tolerance(case.expected[0], magnitude, terms, np.float32)
        case.compare(run_guarded(executable[name], [x]))
