"""Sets up each implementation of a row, ready to be checked and timed."""

import ctypes
import functools
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes
import onnxruntime
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper

import pooling
from workloads import Tensors, Workload

from . import UnsupportedError
from .onednn import OneDnn
from .timing import measure


@dataclass(frozen=True)
class Entry:
    """`call` is what gets timed. `results` makes one call and returns what to check.

    `results` also owns the buffers that `call` writes to.
    """

    call: Callable[[], object]
    results: Callable[[], Tensors]

    @classmethod
    def writing(cls, outputs: Tensors, call: Callable[[], object]) -> "Entry":
        def results() -> Tensors:
            call()
            return outputs

        return cls(call, results)


Contestant = Callable[[Workload, Tensors, int], Entry]
"""Takes a row, its inputs and the number of threads, to which PyTorch is already set."""


def _as_numpy(tensor: torch.Tensor) -> NDArray[Any]:
    if tensor.dtype == torch.bfloat16:
        array: NDArray[Any] = tensor.view(torch.int16).numpy().view(ml_dtypes.bfloat16)
        return array
    return tensor.numpy()


def ours(row: Workload, inputs: Tensors, threads: int) -> Entry:
    executable = pooling.compile(row.mlir(), threads=threads)
    outputs = row.make_outputs()
    out = tuple(map(_as_numpy, outputs))
    return Entry.writing(outputs, functools.partial(executable, *map(_as_numpy, inputs), out=out))


def _torch_entry(row: Workload, inputs: Tensors, pool: Callable[..., Tensors]) -> Entry:
    call = functools.partial(pool, *row.torch_arguments(inputs))
    return Entry(call, lambda: tuple(y.movedim(1, -1) if row.channels_last else y for y in call()))


def eager(row: Workload, inputs: Tensors, threads: int) -> Entry:
    # Its channels-last kernel keeps an index in as few bits as an element has.
    if row.dtype == "u8" and row.channels_last:
        raise UnsupportedError
    return _torch_entry(row, inputs, row.torch_pool)


def compiled(row: Workload, inputs: Tensors, threads: int) -> Entry:
    # All rows share one function, which Dynamo would give up recompiling.
    torch.compiler.reset()
    return _torch_entry(row, inputs, torch.compile(row.torch_pool, dynamic=False, fullgraph=True))


def onednn(library: OneDnn, row: Workload, inputs: Tensors, threads: int) -> Entry:
    """oneDNN shares PyTorch's OpenMP library, and so its number of threads."""
    outputs = row.make_outputs()
    return Entry.writing(outputs, library.prepare(row, inputs[0], outputs[0]))


def _onnx_model(row: Workload) -> bytes:
    element = {"f32": TensorProto.FLOAT, "f16": TensorProto.FLOAT16, "u8": TensorProto.UINT8}
    window: dict[str, Any] = {"kernel_shape": row.kernel, "strides": row.stride}
    window |= {"pads": row.pad * 2, "ceil_mode": int(row.ceil)}
    ops = {
        "max": ("MaxPool", window),
        "max_index": ("MaxPool", window),
        "avg": ("AveragePool", window | {"count_include_pad": int(row.count_pad)}),
        "lp": ("LpPool", window | {"p": int(row.p)}),
        "global_avg": ("GlobalAveragePool", {}),
    }
    if row.channels_last or row.op not in ops or row.dtype not in element:
        raise UnsupportedError
    op, attributes = ops[row.op]
    names = ["y", "indices"] if row.returns_indices else ["y"]
    graph = helper.make_graph(
        [helper.make_node(op, ["x"], names, **attributes)],
        row.name,
        [helper.make_tensor_value_info("x", element[row.dtype], row.shape)],
        [helper.make_empty_tensor_value_info(name) for name in names],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10)
    return bytes(model.SerializeToString())


def onnx_runtime(row: Workload, inputs: Tensors, threads: int) -> Entry:
    """The faster of two sessions, of which one may reorder the channels into blocks."""
    model, outputs = _onnx_model(row), row.make_outputs()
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
    seconds = measure(calls, rounds=1)
    call = calls[min(calls, key=seconds.__getitem__)]

    def results() -> Tensors:
        call()
        # ONNX's indices count through the whole tensor, and PyTorch's through one plane.
        return outputs[0], *(indices % inputs[0][0, 0].numel() for indices in outputs[1:])

    return Entry(call, results)


@functools.cache
def _load_floor() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("floor.c"), Path(folder) / "floor.so"
        flags = ["-O2", "-march=native", "-fopenmp", "-shared", "-fPIC"]
        subprocess.run(["gcc", *flags, source, "-o", library], check=True)
        return ctypes.CDLL(str(library))


def floor(row: Workload, inputs: Tensors, threads: int) -> Callable[[], object]:
    """A call that only reads the row's input and writes as many bytes as its results have."""
    output = torch.zeros(row.bytes_written, dtype=torch.uint8)
    buffers = [(ctypes.c_char * x.nbytes).from_buffer(_as_bytes(x)) for x in (inputs[0], output)]
    arguments = [item for buffer in buffers for item in (buffer, ctypes.c_int64(len(buffer)))]
    return functools.partial(_load_floor().stream, *arguments, threads)


def _as_bytes(tensor: torch.Tensor) -> memoryview:
    return tensor.flatten().view(torch.uint8).numpy().data
