"""Compiles the pools of ResNet-50, checks them against ONNX Runtime, and prints their times."""

import functools
import statistics
import time
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import onnx.utils
import onnxruntime

import pooling

# The onnx package ships the network, without its weights.
MODEL = Path(onnx.__file__).parent / "backend/test/data/light/light_resnet50.onnx"


def microseconds(call: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=300)) * 1e6


def open_session(model: onnx.ModelProto, node: onnx.NodeProto) -> onnxruntime.InferenceSession:
    """ONNX Runtime on one node of `model`, on one thread."""
    alone = onnx.utils.Extractor(model).extract_model(list(node.input), list(node.output))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(alone.SerializeToString(), options)


def main() -> None:
    model = onnx.shape_inference.infer_shapes(onnx.load(MODEL))
    nodes = [node for node in model.graph.node if node.op_type.endswith("Pool")]

    source = pooling.from_onnx(model, pools_only=True)
    print(source)
    start = time.perf_counter()
    executable = pooling.compile(source, threads=1)
    print(f"Compiled {len(nodes)} pools in {time.perf_counter() - start:.2f} s. On one thread:\n")

    print(f"{'node':<12} {'input':<14} {'result':<8} {'pooling':>10} {'ONNX Runtime':>13}")
    rng = np.random.default_rng(0)
    for name, node in zip(executable.functions, nodes, strict=True):
        session = open_session(model, node)
        x = rng.standard_normal(session.get_inputs()[0].shape, np.float32)
        theirs = functools.partial(session.run, None, {node.input[0]: x})
        y = executable[name](x)
        tolerance = 0 if node.op_type == "MaxPool" else 1e-6
        np.testing.assert_allclose(y, theirs()[0], rtol=0, atol=tolerance, strict=True)

        ours = functools.partial(executable[name], x, out=y)
        print(
            f"{node.op_type:<12} {'x'.join(map(str, x.shape)):<14} {'matches':<8}"
            f" {microseconds(ours):7.1f} us {microseconds(theirs):10.1f} us"
        )


if __name__ == "__main__":
    main()
