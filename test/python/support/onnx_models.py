"""Builds small ONNX models and runs them on ONNX Runtime."""

import re

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

import pooling


def value_info(name, dtype, shape):
    return helper.make_tensor_value_info(
        name, helper.np_dtype_to_tensor_dtype(np.dtype(dtype)), shape
    )


def make_model(nodes, inputs, outputs, constants=None, *, opset=22, dynamic=False):
    """`inputs` and `constants` map names to arrays; `dynamic` makes every size symbolic."""
    graph = helper.make_graph(
        nodes,
        "test",
        [
            value_info(name, x.dtype, [f"{name}{i}" for i in range(x.ndim)] if dynamic else x.shape)
            for name, x in inputs.items()
        ],
        [helper.make_empty_tensor_value_info(name) for name in outputs],
        [numpy_helper.from_array(np.asarray(x), name) for name, x in (constants or {}).items()],
    )
    versions = {node.domain: 1 for node in nodes} | {"": opset}
    opsets = [helper.make_opsetid(*item) for item in versions.items()]
    return helper.make_model(graph, opset_imports=opsets, ir_version=10)


def chain(*steps):
    """Nodes from "x" to "y". A step is an op, its further inputs, and perhaps attributes."""
    names = ["x", *(f"t{i}" for i in range(1, len(steps))), "y"]
    nodes = []
    for (op, *rest), source, result in zip(steps, names[:-1], names[1:], strict=True):
        attributes = rest.pop() if rest and isinstance(rest[-1], dict) else {}
        nodes.append(helper.make_node(op, [source, *rest], [result], **attributes))
    return nodes


def signatures(model):
    """The functions that `pools_only` gives, which must verify."""
    source = pooling.from_onnx(model, pools_only=True)
    pooling.compile(source, target="reference")
    return re.findall(r"func.func @(.*) \{", re.sub(r"%arg\d: ", "", source))


def run_onnxruntime(model, inputs):
    options = onnxruntime.SessionOptions()
    # Its fusions change results: a zero pad folds into a max pool, for one.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options).run(None, inputs)
