"""Runs the shared libraries of `pooling-compile` on torch tensors, through ctypes.

The structures mirror pooling-c/Runtime.h, and the runtimes Cuda.h and Emulator.h.
"""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any, Protocol

import torch

Tensors = tuple[torch.Tensor, ...]

ABI_VERSION = 1
BAD_INDEX = 2
SECTOR_BYTES = 32
WORKSPACE_ALIGNMENT = 64
ELEMENT_TYPES = (
    *(torch.float64, torch.float32, torch.float16, torch.bfloat16),
    *(torch.int8, torch.int16, torch.int32, torch.int64),
    *(torch.uint8, torch.uint16, torch.uint32, torch.uint64),
)


class _TensorType(ctypes.Structure):
    _fields_ = (("element_type", c_int32), ("rank", c_int32), ("sizes", POINTER(c_int64)))


class Context(ctypes.Structure):
    _fields_ = (
        ("parallel_for", c_void_p),
        ("launch", c_void_p),
        ("stream", c_void_p),
        ("user_data", c_void_p),
        ("num_threads", c_int32),
    )


class _Traffic(ctypes.Structure):
    _fields_ = (("sectors", c_int64), ("bytes_used", c_int64))


class Function(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("inputs", POINTER(_TensorType)),
        ("outputs", POINTER(_TensorType)),
        ("num_inputs", c_int32),
        ("num_outputs", c_int32),
        ("reports_bad_index", c_int32),
        ("shapes", CFUNCTYPE(c_int32, *[c_void_p] * 4)),
        ("run", CFUNCTYPE(c_int32, *[c_void_p] * 5)),
    )


class Module(ctypes.Structure):
    _fields_ = (
        ("abi_version", c_int32),
        ("num_functions", c_int32),
        ("functions", POINTER(Function)),
    )


class Runtime(Protocol):
    """What launches the kernels of an artefact."""

    device: str

    def run(self, function: Function, *arguments: Any) -> None:
        """Starts `function` on its sizes, inputs, outputs and workspace."""

    def skipped_index(self, workspace: c_void_p) -> bool:
        """Waits for the last run, and returns whether it met a bad index."""


class CudaRuntime:
    """Launches on PyTorch's current stream."""

    device = "cuda"

    def __init__(self, folder: Path) -> None:
        self._library = ctypes.CDLL(str(folder.resolve() / "libPoolingCuda.so"))
        self._library.poolingCudaLastError.restype = c_char_p
        self._context = Context()
        self._check(self._library.poolingCudaCreateContext(0, byref(self._context)))

    def run(self, function: Function, *arguments: Any) -> None:
        self._context.stream = torch.cuda.current_stream().cuda_stream
        self._check(function.run(*arguments, byref(self._context)))

    def skipped_index(self, workspace: c_void_p) -> bool:
        status: int = self._library.poolingCudaCheckIndices(byref(self._context), workspace)
        if status != BAD_INDEX:
            self._check(status)
        return status == BAD_INDEX

    def _check(self, status: int) -> None:
        if status:
            raise RuntimeError(f"status {status}: {self._library.poolingCudaLastError().decode()}")


class EmulatorRuntime:
    """Runs on the host. With `max_blocks`, a launch runs only a sample of its blocks."""

    device = "cpu"

    def __init__(self, folder: Path, max_blocks: int = 2**31) -> None:
        self._library = ctypes.CDLL(str(folder.resolve() / "libPoolingEmulator.so"))
        self._library.poolingEmulatorLastError.restype = c_char_p
        self._library.poolingEmulatorCreate.restype = c_void_p
        self._emulator = c_void_p(self._library.poolingEmulatorCreate())
        self._max_blocks = c_int64(max_blocks)
        self._traffic = _Traffic()
        self._status = 0

    @property
    def sector_use(self) -> float:
        """The share that the last run's warps used of the sectors that they touched."""
        return float(self._traffic.bytes_used / (SECTOR_BYTES * self._traffic.sectors))

    def run(self, function: Function, *arguments: Any) -> None:
        self._status = self._library.poolingEmulatorMeasure(
            self._emulator, byref(function), *arguments, self._max_blocks, byref(self._traffic)
        )
        if self._status not in (0, BAD_INDEX):
            message = self._library.poolingEmulatorLastError().decode()
            raise RuntimeError(f"status {self._status}: {message}")

    def skipped_index(self, workspace: c_void_p) -> bool:
        return self._status == BAD_INDEX


RUNTIMES: dict[str, Callable[[Path], Runtime]] = {
    "cuda": CudaRuntime,
    "cuda-emulator": EmulatorRuntime,
}


class Call:
    """A function bound to dense `inputs`, with outputs and a workspace of its own.

    Calling it starts the function. Each buffer lies between two poisoned margins, and with
    `poison` starts out poisoned too. The outputs lie `offset` elements past an aligned address.
    """

    _MARGIN = 4 * WORKSPACE_ALIGNMENT
    _POISON = 0xFF

    def __init__(
        self,
        runtime: Runtime,
        function: Function,
        inputs: Tensors,
        offset: int = 0,
        poison: bool = True,
    ) -> None:
        self._runtime, self._function = runtime, function
        self._margins: list[torch.Tensor] = []
        self._poison = poison
        self.inputs = inputs

        sizes = _array(c_int64, [size for tensor in inputs for size in tensor.shape])
        types = function.outputs[: function.num_outputs]
        output_sizes = (c_int64 * sum(type_.rank for type_ in types))()
        workspace_bytes, message = c_int64(), c_char_p()
        if function.shapes(sizes, output_sizes, byref(workspace_bytes), byref(message)):
            raise ValueError(message.value)

        remaining: Iterator[int] = iter(output_sizes)
        self.outputs = tuple(
            self._allocate(
                [next(remaining) for _ in range(type_.rank)],
                ELEMENT_TYPES[type_.element_type],
                offset,
            )
            for type_ in types
        )
        self._workspace = self._allocate([workspace_bytes.value], torch.uint8, 0)
        self._arguments: tuple[Any, ...] = (
            sizes,
            _array(c_void_p, [tensor.data_ptr() for tensor in self.inputs]),
            _array(c_void_p, [tensor.data_ptr() for tensor in self.outputs]),
            c_void_p(self._workspace.data_ptr()),
        )

    def __call__(self) -> Tensors:
        self._runtime.run(self._function, *self._arguments)
        return self.outputs

    def skipped_index(self) -> bool:
        reports = bool(self._function.reports_bad_index)
        return reports and self._runtime.skipped_index(self._arguments[-1])

    def check_margins(self) -> None:
        if any((margin != self._POISON).any() for margin in self._margins):
            raise AssertionError("a kernel wrote outside its buffers")

    def _allocate(self, shape: Sequence[int], dtype: torch.dtype, offset: int) -> torch.Tensor:
        start = self._MARGIN + offset * dtype.itemsize
        end = start + torch.Size(shape).numel() * dtype.itemsize
        memory = torch.empty(end + self._MARGIN, dtype=torch.uint8, device=self._runtime.device)
        self._margins += [memory[:start].fill_(self._POISON), memory[end:].fill_(self._POISON)]
        if self._poison:
            memory.fill_(self._POISON)
        return memory[start:end].view(dtype).view(shape)


def load_functions(path: Path) -> dict[str, Function]:
    """Returns the functions of the artefact at `path` by name, to pass to `Call`."""
    module = Module.in_dll(ctypes.CDLL(str(path.resolve())), "pooling_module")
    if module.abi_version != ABI_VERSION:
        raise ValueError(f"{path} has ABI version {module.abi_version}, not {ABI_VERSION}")
    return {f.name.decode(): f for f in module.functions[: module.num_functions]}


def _array(element: Any, values: Sequence[int]) -> Any:
    return (element * len(values))(*values)
