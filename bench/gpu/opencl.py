"""Runs compiled functions on an OpenCL device, through ctypes and pooling-c/OpenCL.h."""

import ctypes
import os
import weakref
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import torch

from artefacts import BAD_INDEX, Call, Context, Function, Tensors

READ_WRITE = 1
_COPY_HOST_POINTER = 32


class NoDeviceError(RuntimeError):
    pass


class Buffer(ctypes.Structure):
    _fields_ = (("memory", c_void_p), ("offset", c_uint64))


class _Description(ctypes.Structure):
    _fields_ = (
        ("id", c_void_p),
        ("name", c_char_p),
        ("platform", c_char_p),
        ("local_bytes", c_int64),
        *((name, c_int32) for name in ("group_size", "units", "atomic_bits", "has_f64")),
        *((name, c_int32) for name in ("is_gpu", "is_cpu")),
    )


class OpenCLRuntime:
    """A `cl_context` and a queue of the caller's own, and the runtime's context on them."""

    # Tensors stay on the host, and an `OpenCLCall` mirrors them.
    device = "cpu"

    def __init__(self, folder: Path, number: int = 0) -> None:
        self.library = ctypes.CDLL(str(folder.resolve() / "libPoolingOpenCL.so"))
        self.library.poolingOpenCLLastError.restype = c_char_p
        self.description = _Description()
        if self.library.poolingOpenCLGetDevice(number, byref(self.description)):
            raise NoDeviceError(self.library.poolingOpenCLLastError().decode())
        self.opencl = ctypes.CDLL(os.environ.get("POOLING_OPENCL_LIBRARY") or "libOpenCL.so.1")
        self.id = c_void_p(self.description.id)
        self.cl_context = self.create("Context", None, 1, byref(self.id), None, None)
        self.queue = self.create("CommandQueue", self.cl_context, self.id, c_uint64(0))
        self.context = Context()
        self.check(self.library.poolingOpenCLCreateContextForQueue(self.queue, byref(self.context)))

    @property
    def name(self) -> str:
        return f"{self.description.name.decode()} ({self.description.platform.decode()})"

    def check(self, status: int) -> None:
        if status:
            raise RuntimeError(f"status {status}: {self.library.poolingOpenCLLastError().decode()}")

    def call(self, name: str, *arguments: Any) -> None:
        if error := self.opencl[f"cl{name}"](*arguments):
            raise RuntimeError(f"cl{name} failed with error {error}")

    def create(self, kind: str, *arguments: Any) -> c_void_p:
        function, error = self.opencl[f"clCreate{kind}"], c_int32()
        function.restype = c_void_p
        handle = c_void_p(function(*arguments, byref(error)))
        if error:
            raise RuntimeError(f"clCreate{kind} failed with error {error.value}")
        return handle

    def upload(self, tensor: torch.Tensor, flags: int = READ_WRITE) -> Buffer:
        """Copies all of the storage behind `tensor`. The memory lives as long as the result."""
        storage = tensor.untyped_storage()
        if storage.nbytes() == 0:
            return Buffer()
        contents = c_size_t(storage.nbytes()), c_void_p(storage.data_ptr())
        memory = self.create(
            "Buffer", self.cl_context, c_uint64(flags | _COPY_HOST_POINTER), *contents
        )
        buffer = Buffer(memory, tensor.storage_offset() * tensor.element_size())
        weakref.finalize(buffer, self.call, "ReleaseMemObject", memory)
        return buffer

    def download(self, buffer: Buffer, tensor: torch.Tensor) -> None:
        storage = tensor.untyped_storage()
        contents = c_size_t(0), c_size_t(storage.nbytes()), c_void_p(storage.data_ptr())
        source = self.queue, c_void_p(buffer.memory)
        self.call("EnqueueReadBuffer", *source, True, *contents, 0, None, None)

    def finish(self) -> None:
        self.call("Finish", self.queue)

    def run(self, function: Function, *arguments: Any) -> None:
        self.check(self.library.poolingOpenCLRun(byref(self.context), byref(function), *arguments))

    def skipped_index(self, workspace: Any) -> bool:
        status: int = self.library.poolingOpenCLCheckIndices(byref(self.context), workspace)
        if status != BAD_INDEX:
            self.check(status)
        return status == BAD_INDEX

    def bind_kernel(
        self, source: str, buffers: Sequence[Buffer], sizes: Sequence[int]
    ) -> Callable[[], None]:
        """Returns what enqueues the kernel `pool` of `source`, in groups of the driver's choice."""
        text = c_char_p(source.encode())
        program = self.create("ProgramWithSource", self.cl_context, 1, byref(text), None)
        self.call("BuildProgram", program, 1, byref(self.id), b"-cl-std=CL1.2", None, None)
        kernel = self.create("Kernel", program, b"pool")
        for position, buffer in enumerate(buffers):
            self.call("SetKernelArg", kernel, position, c_size_t(8), byref(c_void_p(buffer.memory)))
        shape = len(sizes), None, (c_size_t * len(sizes))(*sizes), None
        return lambda: self.call("EnqueueNDRangeKernel", self.queue, kernel, *shape, 0, None, None)


class OpenCLCall(Call):
    """A call whose tensors have copies on the device, margins included."""

    def __init__(
        self, runtime: OpenCLRuntime, function: Function, inputs: Tensors, offset: int = 0
    ) -> None:
        super().__init__(runtime, function, inputs, offset)
        self._device = runtime
        self._written = (*self.outputs, self._workspace)
        self._buffers = [runtime.upload(tensor) for tensor in (*inputs, *self._written)]
        groups = self._buffers[: len(inputs)], self._buffers[len(inputs) : -1], self._buffers[-1:]
        self._arguments = (self._arguments[0], *((Buffer * len(g))(*g) for g in groups))

    def enqueue(self) -> None:
        super().__call__()

    def __call__(self) -> Tensors:
        self.enqueue()
        for buffer, tensor in zip(self._buffers[len(self.inputs) :], self._written, strict=True):
            self._device.download(buffer, tensor)
        return self.outputs
