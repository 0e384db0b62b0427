"""Calls on arrays in a GPU's memory."""

import subprocess

import numpy as np
import pytest
import torch
from torch.nn import functional

import pooling
from harness import ROOT, run_python

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

POOL = """
func.func @pool(%x: tensor<2x8x8xf32>) -> tensor<2x4x4xf32> {
  %y = pooling.max %x axes [1, 2] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<2x8x8xf32> -> tensor<2x4x4xf32>
  return %y : tensor<2x4x4xf32>
}"""
UNPOOL = """
func.func @unpool(%y: tensor<2xf32>, %i: tensor<2xi64>) -> tensor<4xf32> {
  %x = pooling.unpool %y, %i axes [0] indices<[0]> : tensor<2xf32>, tensor<2xi64> -> tensor<4xf32>
  return %x : tensor<4xf32>
}"""

# Runs in a process of its own, with the driver that only prints its calls.
DLPACK_SCRIPT = """
import ctypes, sys
import numpy as np
import pooling

get_pointer = ctypes.pythonapi.PyCapsule_GetPointer
get_pointer.argtypes, get_pointer.restype = (ctypes.py_object, ctypes.c_char_p), ctypes.c_void_p

class OnGPU:
    def __init__(self, shape, ordinal):
        self.array, self.ordinal = np.zeros(shape, np.float32), ordinal

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__()
        device = (ctypes.c_int32 * 2).from_address(get_pointer(capsule, b"dltensor") + 8)
        device[:] = 2, self.ordinal
        return capsule

x, y = OnGPU((2, 8, 8), 1), OnGPU((2, 4, 4), 1)
print(*map(hex, sorted(a.array.ctypes.data for a in (x, y))), sep=" and ", flush=True)
def caught_signals():
    return [line for line in open("/proc/self/status") if line.startswith("SigCgt")]

before = caught_signals()
pool = pooling.compile(sys.argv[1], target="cuda")
assert caught_signals() == before
assert pool(x, out=y) is y
for call in (
    lambda: pool(x),
    lambda: pool(x, out=y.array),
    lambda: pool(x, out=OnGPU((2, 4, 4), 0)),
    lambda: pool(x.array, out=y),
    lambda: pool(OnGPU((2, 8, 8), 5), out=y),
    lambda: pooling.compile(sys.argv[1], target="cuda-emulator")(x),
):
    try:
        call()
    except pooling.Error as error:
        print(error, flush=True)
"""


def test_dlpack_arrays_reach_the_driver_without_a_copy(tmp_path):
    driver = ROOT / "test/Runtime/CUDA/Inputs/driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", driver, "-o", tmp_path / "libcuda.so.1"], check=True)
    output = run_python("-c", DLPACK_SCRIPT, POOL, LD_LIBRARY_PATH=str(tmp_path)).stdout
    addresses, *lines = output.splitlines()
    assert lines == [
        "retain GPU 1",
        "load",
        f"launch pool_kernel on GPU 1, stream 0, with {addresses}",
        "only PyTorch can allocate GPU memory for this call, so input 0 must be its tensor",
        *["output 0 must be on the same device as input 0"] * 3,
        "there is no GPU 5: the CUDA driver found 2",
        "only the target 'cuda' takes buffers on a GPU",
        "unload",
        "release GPU 1",
    ]


@needs_gpu
def test_host_arrays_are_copied():
    x = torch.randn(2, 8, 8)
    result = pooling.compile(POOL, target="cuda")(x.numpy())
    np.testing.assert_array_equal(result, functional.max_pool2d(x, 2))


@needs_gpu
@pytest.mark.parametrize("offset", [0, 1])
def test_tensors_of_any_alignment(offset):
    x = torch.randn(128 + offset, device="cuda")[offset:].view(2, 8, 8)
    assert torch.equal(pooling.compile(POOL, target="cuda")(x), functional.max_pool2d(x, 2))


@needs_gpu
def test_call_is_captured_on_the_current_stream():
    pool = pooling.compile(POOL, target="cuda")
    x = torch.zeros(2, 8, 8, device="cuda")
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = pool(x)
    x.normal_()
    graph.replay()
    assert torch.equal(y, functional.max_pool2d(x, 2))


@needs_gpu
def test_bad_index_is_skipped_and_reported_on_request():
    unpool = pooling.compile(UNPOOL, target="cuda")
    y, indices = torch.tensor([5.0, 6.0], device="cuda"), torch.tensor([1, 4], device="cuda")
    assert unpool(y, indices).tolist() == [0, 5, 0, 0]
    with pytest.raises(pooling.Error, match="index or a sample out of range"):
        unpool(y, indices, check_indices=True)
