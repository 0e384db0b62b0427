"""ONNX Runtime's pools, each as a model of one node."""

import functools
from collections.abc import Callable
from typing import Any

import onnxruntime
from onnx import TensorProto, helper

from workloads import Tensors, Workload

from . import UnsupportedError
from .contestants import Entry
from .rows import Gradient, Quantized
from .timing import ONE_TURN, measure

VERSION: str = onnxruntime.__version__
_OWN_DOMAIN = "com.microsoft"


def _model(row: Workload) -> bytes:
    element = {"f32": TensorProto.FLOAT, "f16": TensorProto.FLOAT16, "u8": TensorProto.UINT8}
    window: dict[str, Any] = {"kernel_shape": row.kernel, "strides": row.stride}
    window |= {"pads": row.pad * 2, "ceil_mode": int(row.ceil)}
    ops: dict[str, tuple[str, dict[str, Any]]] = {
        "max": ("MaxPool", window),
        "max_index": ("MaxPool", window),
        "avg": ("AveragePool", window | {"count_include_pad": int(row.count_pad)}),
        "lp": ("LpPool", window | {"p": int(row.p)}),
        "global_avg": ("GlobalAveragePool", {}),
    }
    if isinstance(row, Gradient) or row.op not in ops or row.dtype not in element:
        raise UnsupportedError
    op, attributes = ops[row.op]
    operands, constants = ["x"], []
    if isinstance(row, Quantized):
        op = "QLinearAveragePool"
        attributes |= {"domain": _OWN_DOMAIN, "channels_last": int(row.channels_last)}
        operands += ["scale", "zero_point"] * 2
        constants = [
            helper.make_tensor("scale", TensorProto.FLOAT, [], [row.SCALE]),
            helper.make_tensor("zero_point", TensorProto.UINT8, [], [row.ZERO_POINT]),
        ]
    elif row.channels_last:
        raise UnsupportedError
    names = ["y", "indices"] if row.returns_indices else ["y"]
    graph = helper.make_graph(
        [helper.make_node(op, operands, names, **attributes)],
        row.name,
        [helper.make_tensor_value_info("x", element[row.dtype], row.stored(row.shape))],
        [helper.make_empty_tensor_value_info(name) for name in names],
        constants,
    )
    opsets = [helper.make_opsetid("", 18), helper.make_opsetid(_OWN_DOMAIN, 1)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    return bytes(model.SerializeToString())


def prepare(row: Workload, inputs: Tensors, threads: int) -> Entry:
    """The faster of two sessions, of which one may reorder the channels into blocks."""
    model, outputs = _model(row), row.make_outputs()
    levels = onnxruntime.GraphOptimizationLevel
    calls: dict[str, Callable[[], object]] = {}
    for level in (levels.ORT_ENABLE_EXTENDED, levels.ORT_ENABLE_ALL):
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = level
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        binding = session.io_binding()
        binding.bind_cpu_input("x", inputs[0].numpy())
        for output, y in zip(session.get_outputs(), outputs, strict=True):
            binding.bind_output(output.name, "cpu", 0, y.numpy().dtype, y.shape, y.data_ptr())
        calls[level.name] = functools.partial(session.run_with_iobinding, binding)
    seconds = measure(calls, ONE_TURN)
    call = calls[min(calls, key=seconds.__getitem__)]

    def results() -> Tensors:
        call()
        # ONNX's indices count through the whole tensor, and PyTorch's through one plane.
        return outputs[0], *(indices % inputs[0][0, 0].numel() for indices in outputs[1:])

    return Entry(call, results)
