"""What test_cuda_arrays.py runs against the stand-in driver, in a process of its own.

usage: stand_in_scenarios.py SCENARIO SOURCE
"""

import ctypes
import sys
import weakref
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

import pooling

CUDA, LEGACY_DEFAULT_STREAM = 2, 1
X, Y = (2, 8, 8), (2, 4, 4)

driver = ctypes.CDLL("libcuda.so.1")
get_pointer = ctypes.pythonapi.PyCapsule_GetPointer
get_pointer.argtypes, get_pointer.restype = (ctypes.py_object, ctypes.c_char_p), ctypes.c_void_p


class OnGPU:
    """Host memory that claims to be a GPU's, and notes the streams that it is exported to."""

    def __init__(self, shape, ordinal=0, dtype=np.float32):
        self.array, self.ordinal, self.streams = np.zeros(shape, dtype), ordinal, []

    def __dlpack_device__(self):
        return CUDA, self.ordinal

    def __dlpack__(self, *, stream=None, max_version=None):
        self.streams.append(stream)
        capsule = self.array.__dlpack__()
        device = (ctypes.c_int32 * 2).from_address(get_pointer(capsule, b"dltensor") + 8)
        device[:] = self.__dlpack_device__()
        return capsule


class BeforeDLPack1(OnGPU):
    def __dlpack__(self, *, stream=None):
        return super().__dlpack__(stream=stream)


class Sharded(OnGPU):
    def __dlpack__(self, **options):
        raise BufferError("it is sharded")


class Tensor(OnGPU):
    """As much of a CUDA tensor of PyTorch as a call uses."""

    is_cuda, requires_grad, current_stream = True, False, 7
    # The stand-in's kernels do nothing, so a new workspace comes with its flag.
    flag = 0

    def is_neg(self):
        return False

    def get_device(self):
        return self.ordinal

    def new_empty(self, *sizes, dtype="float32"):
        tensor = Tensor(sizes, self.ordinal, dtype)
        if dtype == "uint8":
            memory = np.full(sizes[0] + 64, Tensor.flag, dtype)
            tensor.array = memory[-memory.ctypes.data % 64 :][: sizes[0]]
            # PyTorch would reuse the memory in the stream's order.
            workspaces.append(tensor)
        return tensor


workspaces = []
# The real PyTorch has no CUDA tensors without a GPU.
torch = mock.Mock(Tensor=Tensor, uint8="uint8")
# A mock would keep the tensors that it is called with.
torch._C._increment_version = lambda _: None
torch.cuda.current_stream = lambda _: mock.Mock(cuda_stream=Tensor.current_stream)
sys.modules |= {
    "torch": torch,
    "torch.utils._python_dispatch": mock.Mock(),
    "torch.autograd.forward_ad": mock.Mock(_current_level=-1),
}


def find_caught_signals():
    return [line for line in Path("/proc/self/status").read_text().splitlines() if "SigCgt" in line]


def check_devices(source):
    x, y = OnGPU(X, 1), OnGPU(Y, 1)
    print(*map(hex, sorted(a.array.ctypes.data for a in (x, y))), sep=" and ")
    before = find_caught_signals()
    pool = pooling.compile(source, target="cuda")
    assert find_caught_signals() == before
    assert pool(x, out=y) is y
    for call in (
        lambda: pool(x),
        lambda: pool(x, out=y.array),
        lambda: pool(x, out=OnGPU(Y, 0)),
        lambda: pool(x.array, out=y),
        lambda: pool(OnGPU(X, 5), out=y),
        lambda: pooling.compile(source, target="cuda-emulator")(x),
        lambda: pool(Sharded(X)),
    ):
        try:
            call()
        except pooling.Error as error:
            print(error)


def pass_streams(source):
    pool = pooling.compile(source, target="cuda")

    def check(x, y, stream):
        pool(x, out=y)
        assert x.streams == y.streams == [stream]

    check(OnGPU(X), OnGPU(Y), LEGACY_DEFAULT_STREAM)
    check(BeforeDLPack1(X), OnGPU(Y), LEGACY_DEFAULT_STREAM)
    check(Tensor(X), OnGPU(Y), 7)
    check(OnGPU(X), Tensor(Y), 7)
    Tensor.current_stream = 0
    check(Tensor(X), OnGPU(Y), LEGACY_DEFAULT_STREAM)


def keep_arrays(source):
    pool = pooling.compile(source, target="cuda")

    def call_on_temporary():
        x = OnGPU(X)
        pool(x, out=OnGPU(Y))
        return weakref.ref(x.array)

    first, second = call_on_temporary(), call_on_temporary()
    assert first() is not None
    assert second() is not None
    driver.driverCatchUp()
    third = call_on_temporary()
    assert first() is second() is None
    assert third() is not None
    pool = None
    assert third() is None


def report_bad_indices(source):
    unpool = pooling.compile(source, target="cuda")
    message = "@unpool was given an index or a sample out of range"

    def call(flag, ordinal=0, **options):
        Tensor.flag = flag
        unpool(Tensor(2, ordinal), Tensor(2, ordinal, np.int64), **options)

    # The next call reports it, also on another GPU.
    for ordinal in (0, 1):
        call(1)
        driver.driverCatchUp()
        with pytest.raises(pooling.Error, match=message):
            call(0, ordinal)
        driver.driverCatchUp()
        call(0)
    print("reported")

    call(1)
    with pytest.raises(pooling.Error, match=message):
        unpool(np.zeros(2, np.float32), np.zeros(2, np.int64))
    with pytest.raises(pooling.Error, match=message):
        call(1, check_indices=True)
    call(1)
    with pytest.warns(RuntimeWarning, match=message):
        unpool = None


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2])
