"""Rewrites models with ONNX Runtime's tools, and checks the pools of what they write."""

import re

import numpy as np
import onnx
import onnxruntime
from onnx import helper
from onnxruntime import quantization

import pooling
from harness import as_tuple, assert_close
from onnx_models import make_model, run_onnxruntime


def quantize(source, result, inputs, **options):
    class Reader(quantization.CalibrationDataReader):
        batches = iter([inputs])

        def get_next(self):
            return next(self.batches, None)

    quantization.quantize_static(source, result, Reader(), **options)


def optimize(source, result, level):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, level)
    options.optimized_model_filepath = str(result)
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    onnxruntime.InferenceSession(source, options)


def _ends(model, pool, takes_codes):
    """The names of the argument and the result of a pool's function."""
    nodes, source, result = model.graph.node, pool.input[0], pool.output[0]
    before = next((node for node in nodes if source in node.output), None)
    if takes_codes and before and before.op_type == "DequantizeLinear":
        return before.input[0], next(node for node in nodes if result in node.input).output[0]
    return source, result


def _unblocked(pool, x):
    """A blocked pool's function takes plain N, C, H, W, as does the op that it was made from."""
    plain = helper.make_node(pool.op_type, ["x"], ["y"])
    plain.attribute.extend(pool.attribute)
    return run_onnxruntime(make_model([plain], {"x": x}, ["y"]), {"x": x})[0]


def check_every_pool(path, inputs, target):
    """Runs each pool's function on what the pool reads in ONNX Runtime. Returns their types."""
    model = onnx.load(path)
    pools = [node for node in model.graph.node if "Pool" in node.op_type]
    source = pooling.from_onnx(path, pools_only=True)
    executable = pooling.compile(source, target=target)
    types = re.findall(r"\(%arg0: tensor<(.*?)>\)", source)
    ends = [_ends(model, pool, "i" in type_) for pool, type_ in zip(pools, types, strict=True)]

    names = sorted({name for pair in ends for name in pair})
    model.graph.ClearField("output")
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
    values = dict(zip(names, run_onnxruntime(model, inputs), strict=True))
    for function, pool, (argument, result) in zip(executable.functions, pools, ends, strict=True):
        x = values[argument]
        expected = _unblocked(pool, x) if pool.domain.endswith("nchwc") else values[result]
        (y,) = as_tuple(executable[function](x))
        assert (y.shape, y.dtype) == (expected.shape, expected.dtype)
        if "Max" in pool.op_type:
            assert_close(function, y, expected, None)
        elif y.dtype.kind == "f":
            assert_close(function, y, expected, 2e-6 * np.abs(x).max())
        else:
            # Only ties may differ, of which a window of four has the most.
            assert_close(function, y, expected, 1)
            assert np.mean(y != expected) <= 0.25
    return types
