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
import torch
from numpy.typing import NDArray

import pooling
from workloads import Tensors, Workload

from . import UnsupportedError, isa
from .onednn import OneDnn
from .rows import Gradient, Quantized
from .sources import Source


@dataclass(frozen=True)
class Entry:
    """`call` is what gets timed. `results` makes one call and returns what to check.

    `results` also owns the buffers that `call` writes to.
    """

    call: Callable[[], object]
    results: Callable[[], Tensors]
    # The absolute error that a peer is forgiven, where its method is known to be less accurate.
    tolerance: float | None = None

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


def ours(source: Source, row: Workload, inputs: Tensors, threads: int, tune: bool = False) -> Entry:
    executable = pooling.compile(source(row), threads=threads, features=isa.features(), tune=tune)
    outputs = row.make_outputs()
    out = tuple(map(_as_numpy, outputs))
    return Entry.writing(outputs, functools.partial(executable, *map(_as_numpy, inputs), out=out))


def _torch_entry(row: Workload, inputs: Tensors, pool: Callable[..., Tensors]) -> Entry:
    call = functools.partial(pool, *row.torch_arguments(inputs))
    return Entry(call, lambda: row.from_torch(call()))


def eager(row: Workload, inputs: Tensors, threads: int) -> Entry:
    # Its channels-last kernel keeps an index in as few bits as an element has.
    if (row.op, row.dtype) == ("max", "u8") and row.channels_last:
        raise UnsupportedError
    return _torch_entry(row, inputs, row.torch_pool)


def compiled(row: Workload, inputs: Tensors, threads: int) -> Entry:
    if isinstance(row, Gradient | Quantized):
        raise UnsupportedError
    # All rows share one function, which Dynamo would give up recompiling.
    torch.compiler.reset()
    return _torch_entry(row, inputs, torch.compile(row.torch_pool, dynamic=False, fullgraph=True))


def onednn(library: OneDnn, row: Workload, inputs: Tensors, threads: int) -> Entry:
    """oneDNN shares PyTorch's OpenMP library, and so its number of threads."""
    if isinstance(row, Gradient):
        raise UnsupportedError
    outputs = row.make_outputs()
    return Entry.writing(outputs, library.prepare(row, inputs[0], outputs[0]))


@functools.cache
def _load_floor() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("floor.c"), Path(folder) / "floor.so"
        flags = ["-O2", *isa.c_flags(), "-fopenmp", "-shared", "-fPIC"]
        subprocess.run(["gcc", *flags, source, "-o", library], check=True)
        return ctypes.CDLL(str(library))


def floor(row: Workload, inputs: Tensors, threads: int) -> Callable[[], object]:
    """A call that only reads and writes as many bytes as the row must."""
    # A gradient reads several tensors, and only the shape of one.
    is_whole = inputs[0].nbytes == row.bytes_read
    data = inputs[0] if is_whole else torch.ones(row.bytes_read, dtype=torch.uint8)
    output = torch.zeros(row.bytes_written, dtype=torch.uint8)
    buffers = [(ctypes.c_char * x.nbytes).from_buffer(_as_bytes(x)) for x in (data, output)]
    arguments = [item for buffer in buffers for item in (buffer, ctypes.c_int64(len(buffer)))]
    return functools.partial(_load_floor().stream, *arguments, threads)


def _as_bytes(tensor: torch.Tensor) -> memoryview:
    return tensor.flatten().view(torch.uint8).numpy().data
