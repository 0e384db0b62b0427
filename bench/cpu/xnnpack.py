"""XNNPACK's pools, each as a LiteRT model of one op."""

import flatbuffers
import numpy as np
import torch
from ai_edge_litert import __version__
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

from workloads import Tensors, Workload

from . import UnsupportedError
from .contestants import Entry
from .rows import Gradient, Quantized

VERSION: str = __version__
_ELEMENTS = {"f32": schema.TensorType.FLOAT32, "u8": schema.TensorType.UINT8}


def _as_image(sizes: tuple[int, ...], missing: int = 1) -> tuple[int, ...]:
    return (missing,) * (2 - len(sizes)) + sizes


def _stored(shape: tuple[int, ...]) -> list[int]:
    return [shape[0], *_as_image(shape[2:]), shape[1]]


def _choose_padding(row: Workload) -> tuple[int, bool]:
    """Returns LiteRT's padding, and whether it fits only the mirrored image.

    `SAME` puts an odd pad at the end, where most rows have it at the start.
    """
    axes = zip(row.shape[2:], row.output_shape[2:], row.kernel, row.stride, strict=True)
    totals = [max((o - 1) * s + k - i, 0) for i, o, k, s in axes]
    if not any(totals) and not any(row.pad):
        return schema.Padding.VALID, False
    same_sizes = tuple(-(-i // s) for i, s in zip(row.shape[2:], row.stride, strict=True))
    if row.output_shape[2:] == same_sizes and not (row.op == "avg" and row.count_pad):
        for is_mirrored in (False, True):
            if row.pad == tuple((total + is_mirrored) // 2 for total in totals):
                return schema.Padding.SAME, is_mirrored
    raise UnsupportedError


def _model(row: Workload, padding: int) -> bytes:
    scale = schema.QuantizationParametersT(scale=[Quantized.SCALE], zeroPoint=[0])
    tensors = [
        schema.TensorT(
            _stored(shape), _ELEMENTS[row.dtype], quantization=scale if row.dtype == "u8" else None
        )
        for shape in (row.shape, row.output_shape)
    ]
    buffers = [schema.BufferT()]
    op = schema.OperatorT(inputs=[0], outputs=[1])
    if row.op == "global_avg":
        code = schema.BuiltinOperator.MEAN
        buffers.append(schema.BufferT(np.array([1, 2], "<i4").view(np.uint8)))
        tensors.append(schema.TensorT([2], schema.TensorType.INT32, buffer=1))
        op.inputs.append(2)
        op.builtinOptionsType = schema.BuiltinOptions.ReducerOptions
        op.builtinOptions = schema.ReducerOptionsT(keepDims=True)
    else:
        codes = schema.BuiltinOperator
        code = codes.MAX_POOL_2D if row.op == "max" else codes.AVERAGE_POOL_2D
        op.builtinOptionsType = schema.BuiltinOptions.Pool2DOptions
        width_first = (*_as_image(row.stride)[::-1], *_as_image(row.kernel)[::-1])
        op.builtinOptions = schema.Pool2DOptionsT(padding, *width_first)
    model = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(deprecatedBuiltinCode=code, builtinCode=code)],
        subgraphs=[schema.SubGraphT(tensors, [0], [1], [op])],
        buffers=buffers,
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def prepare(row: Workload, inputs: Tensors, threads: int) -> Entry:
    if (
        isinstance(row, Gradient)
        or row.op not in ("max", "avg", "global_avg")
        or row.dtype not in _ELEMENTS
        or row.spatial_rank > 2
        or not (row.channels_last or row.shape[1] == 1)
    ):
        raise UnsupportedError
    padding, is_mirrored = _choose_padding(row) if row.kernel else (0, False)
    mirrored = (1, 2) * is_mirrored
    interpreter = Interpreter(model_content=_model(row, padding), num_threads=threads)
    interpreter.allocate_tensors()
    # Otherwise LiteRT's own kernel would run.
    if all(op["op_name"] != "DELEGATE" for op in interpreter._get_ops_details()):
        raise UnsupportedError
    interpreter.set_tensor(0, inputs[0].view(_stored(row.shape)).flip(mirrored).numpy())

    def results() -> Tensors:
        interpreter.invoke()
        y = torch.from_numpy(interpreter.get_tensor(1)).flip(mirrored)
        return (y.view(row.stored(row.output_shape)),)

    return Entry(interpreter.invoke, results)
