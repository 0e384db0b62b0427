"""Calls on arrays in a GPU's memory."""

import re
import subprocess
from pathlib import Path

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

SCENARIOS = Path(__file__).with_name("stand_in_scenarios.py")


@pytest.fixture(scope="module")
def play(tmp_path_factory):
    """Runs a scenario in a process that has the stand-in driver, and returns what both print."""
    folder = tmp_path_factory.mktemp("driver")
    driver = ROOT / "test/Runtime/CUDA/Inputs/driver.c"
    subprocess.run(["cc", "-shared", "-fPIC", driver, "-o", folder / "libcuda.so.1"], check=True)

    def run(scenario, source):
        process = run_python("-u", SCENARIOS, scenario, source, LD_LIBRARY_PATH=str(folder))
        return process.stdout.splitlines()

    return run


def test_dlpack_arrays_reach_the_driver_without_a_copy(play):
    addresses, *lines = play("check_devices", POOL)
    assert lines == [
        "retain GPU 1",
        "load",
        f"launch pool_kernel on GPU 1, stream 0, with {addresses}",
        "only PyTorch can allocate GPU memory for this call, so input 0 must be its tensor",
        *["output 0 must be on the same device as input 0"] * 3,
        "there is no GPU 5: the CUDA driver found 2",
        "only the target 'cuda' takes buffers on a GPU",
        "input 0 cannot be exported: it is sharded",
        "wait",
        "unload",
        "release GPU 1",
    ]


def test_other_libraries_get_the_stream_of_the_launch(play):
    launches = [line for line in play("pass_streams", POOL) if line.startswith("launch")]
    assert [re.search(r"stream (\d+)", line)[1] for line in launches] == ["0", "0", "7", "7", "0"]


def test_arrays_of_other_libraries_outlive_their_kernels(play):
    assert "wait" not in play("keep_arrays", POOL)[:-3]


def test_bad_index_is_reported_without_waiting(play):
    lines = play("report_bad_indices", UNPOOL)
    assert not {"wait", "synchronize"} & set(lines[: lines.index("reported")])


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
def test_graph_outlives_the_executable():
    x = torch.zeros(2, 8, 8, device="cuda")
    pool, graph = pooling.compile(POOL, target="cuda"), torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = pool(x)
        del pool
    x.normal_()
    graph.replay()
    assert torch.equal(y, functional.max_pool2d(x, 2))


@needs_gpu
def test_bad_index_is_reported():
    unpool = pooling.compile(UNPOOL, target="cuda")
    y = torch.tensor([5.0, 6.0], device="cuda")
    good, bad = torch.tensor([[1, 3], [1, 4]], device="cuda")
    with pytest.raises(pooling.Error, match="index or a sample out of range"):
        unpool(y, bad, check_indices=True)

    def call_twice():
        unpool(y, bad)
        torch.cuda.synchronize()
        unpool(y, good)

    with pytest.raises(pooling.Error, match="index or a sample out of range"):
        call_twice()
    assert unpool(y, good).tolist() == [0, 5, 0, 6]
