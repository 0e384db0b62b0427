"""The implementations that a row is timed against."""

import contextlib
import ctypes
import functools
import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_float, c_int, c_void_p
from dataclasses import asdict
from typing import Any

import torch

from workloads import Tensors, Workload

Peer = Callable[[Workload, Tensors], Callable[[], object]]


class UnsupportedError(Exception):
    """The peer has no such pool."""


def copy(row: Workload, inputs: Tensors) -> Callable[[], object]:
    """Reads and writes as many bytes in all as the row must."""
    source = torch.randint(
        256, (row.compulsory_bytes // 2,), dtype=torch.uint8, device=inputs[0].device
    )
    return functools.partial(torch.empty_like(source).copy_, source)


def eager(row: Workload, inputs: Tensors) -> Callable[[], object]:
    if row.dtype == "u8":
        raise UnsupportedError
    return functools.partial(row.torch_pool, *row.torch_arguments(inputs))


def compiled(row: Workload, inputs: Tensors) -> Callable[[], object]:
    # All rows share one function, which Dynamo would give up recompiling.
    torch.compiler.reset()
    # What `warm_compiler` tunes on a busy GPU must not be kept.
    options: dict[str, Any] = {"autotune_local_cache": False}
    pool = torch.compile(row.torch_pool, dynamic=False, fullgraph=True, options=options)
    return functools.partial(pool, *row.torch_arguments(inputs))


def cudnn(row: Workload, inputs: Tensors) -> Callable[[], object]:
    """`cudnnPoolingForward`, with NaN propagated. The result is checked once."""
    x = inputs[0]
    if row.op not in ("max", "avg", "global_avg") or not x.is_cuda:
        raise UnsupportedError
    # cuDNN has only signed bytes. Flipping the top bit keeps their order.
    is_bytes = row.dtype == "u8"
    x = x ^ 0x80 if is_bytes else x
    (y,) = row.make_outputs("cuda")

    # It also needs two spatial dimensions.
    extra = max(0, 2 - row.spatial_rank)

    def describe(tensor: torch.Tensor) -> c_void_p:
        tensor = tensor.unflatten(1 if row.channels_last else 2, (1,) * extra + (-1,))
        tensor = tensor.movedim(-1, 1) if row.channels_last else tensor
        dtype = {"f32": 0, "f16": 2, "u8": 3, "bf16": 9}[row.dtype]
        sizes, strides = _ints(tensor.shape), _ints(tensor.stride())
        descriptor = _create("TensorDescriptor")
        _call_cudnn("SetTensorNdDescriptor", descriptor, dtype, tensor.dim(), sizes, strides)
        return descriptor

    rank = row.spatial_rank
    mode = 0 if row.op == "max" else 1 if row.count_pad else 2
    pooling = _create("PoolingDescriptor")
    _call_cudnn(
        *("SetPoolingNdDescriptor", pooling, mode, 1, rank + extra),
        _ints((1,) * extra + (row.kernel or row.shape[2:])),
        _ints((0,) * extra + (row.pad or (0,) * rank)),
        _ints((1,) * extra + (row.stride or (1,) * rank)),
    )
    source, target = describe(x), describe(y)

    def call() -> None:
        _call_cudnn(
            *("PoolingForward", _get_handle(), pooling),
            *(byref(c_float(1)), source, c_void_p(x.data_ptr())),
            *(byref(c_float(0)), target, c_void_p(y.data_ptr())),
        )

    call()
    row.check(inputs, (y ^ 0x80 if is_bytes else y,))
    return call


PEERS: dict[str, Peer] = {"cudnn": cudnn, "eager": eager, "compile": compiled}


def warm_compiler(rows: Sequence[Workload], device: str) -> list[subprocess.Popen[bytes]]:
    """Starts processes that fill `torch.compile`'s cache on disk, and returns them."""
    count = min(len(rows), max(1, len(os.sched_getaffinity(0)) - 1))
    environment = os.environ | {"TORCHINDUCTOR_COMPILE_THREADS": "1", "OMP_NUM_THREADS": "1"}
    return [
        subprocess.Popen(
            [sys.executable, __file__, device, json.dumps([asdict(r) for r in rows[i::count]])],
            env=environment,
            stderr=subprocess.DEVNULL,
        )
        for i in range(count)
    ]


def parse_row(fields: dict[str, Any]) -> Workload:
    """The inverse of `asdict` and JSON."""
    lists: dict[str, Any] = {
        key: tuple(value) for key, value in fields.items() if isinstance(value, list)
    }
    return Workload(**(fields | lists))


@functools.cache
def _get_cudnn() -> ctypes.CDLL:
    """Returns the library that PyTorch has loaded."""
    version = torch.backends.cudnn.version()
    library = ctypes.CDLL(f"libcudnn.so.{version // 10000}")
    library.cudnnGetErrorString.restype = c_char_p
    return library


@functools.cache
def _get_handle() -> c_void_p:
    """Returns a handle on the default stream, where all timing happens."""
    return _create("")


def _call_cudnn(name: str, *arguments: object) -> None:
    if status := getattr(_get_cudnn(), f"cudnn{name}")(*arguments):
        raise RuntimeError(f"cudnn{name}: {_get_cudnn().cudnnGetErrorString(status).decode()}")


def _create(kind: str) -> c_void_p:
    created = c_void_p()
    _call_cudnn(f"Create{kind}", byref(created))
    return created


def _ints(values: Sequence[int]) -> ctypes.Array[c_int]:
    return (c_int * len(values))(*values)


if __name__ == "__main__":
    for workload in map(parse_row, json.loads(sys.argv[2])):
        # The process that times the row meets any failure again, and reports it.
        with contextlib.suppress(Exception):
            compiled(workload, workload.make_inputs(sys.argv[1]))()
