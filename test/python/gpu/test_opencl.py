"""The OpenCL runtime on a caller's own queue and buffers, its errors, and the limits of phones."""

import ctypes
import re
from ctypes import byref, c_int64, c_uint64

import numpy as np
import pytest
import torch

import pooling
from artefacts import Context, load_functions
from batches import merge
from harness import BUILD, ROOT, SANITIZED, one_op, run_python, run_tool
from installation import copy_examples
from opencl import Buffer, OpenCLRuntime
from pack import compile_library
from pages import run_page
from workloads import load_workloads

HALVE = one_op("max %x0 axes [0] sliding<kernel = [2], stride = [2]>", ["?xf32"], "?xf32")
WRITE_ONLY, READ_ONLY = 2, 4


@pytest.fixture(scope="module")
def runtime(opencl_device):
    return OpenCLRuntime(BUILD / "lib")


def load(source, path, *flags):
    compile_library(source, path, BUILD, flags)
    return load_functions(path)["main"]


@pytest.fixture(scope="module")
def halve(tmp_path_factory):
    return load(HALVE, tmp_path_factory.mktemp("opencl") / "halve.so", "--target=opencl")


def enqueue(runtime, function, x, y, size=8):
    runtime.run(function, byref(c_int64(size)), byref(x), byref(y), None)


def test_a_run_waits_for_nothing(runtime, halve):
    """The queue is held up until the run has returned. Both tensors lie in one buffer."""
    memory = torch.arange(15.0)
    arena = runtime.upload(memory)
    gate = runtime.create("UserEvent", runtime.cl_context)
    runtime.call("EnqueueBarrierWithWaitList", runtime.queue, 1, byref(gate), None)
    try:
        enqueue(runtime, halve, Buffer(arena.memory, 4), Buffer(arena.memory, 40))
    finally:
        runtime.call("SetUserEventStatus", gate, 0)
    runtime.download(arena, memory)
    assert memory.tolist() == [*range(10), 2, 4, 6, 8, 14]


@pytest.mark.parametrize(
    ("x_at", "y_at", "size", "message"),
    [
        (2, 40, 8, "input 0 has the offset 2, which is no multiple of 4"),
        (0, 48, 8, "output 0 needs 16 bytes from the offset 48, but its cl_mem has 60"),
        (2**64 - 4, 40, 8, "input 0 needs 32 bytes from the offset 18446744073709551612"),
        (0, 28, 8, "output 0 overlaps input 0"),
        (0, 40, 1, "@main cannot take these sizes"),
    ],
)
def test_bad_places_are_refused(runtime, halve, x_at, y_at, size, message):
    arena = runtime.upload(torch.zeros(15))
    with pytest.raises(RuntimeError, match=f"status 1: {message}"):
        enqueue(runtime, halve, Buffer(arena.memory, x_at), Buffer(arena.memory, y_at), size)


def test_bad_buffers_are_refused(runtime, halve):
    data = torch.zeros(8)
    good = runtime.upload(data)
    region = (ctypes.c_size_t * 2)(0, 16)
    part = runtime.create("SubBuffer", ctypes.c_void_p(good.memory), c_uint64(0), 0x1220, region)
    for x, y, message in [
        (Buffer(), good, "input 0 is null"),
        (good, Buffer(part), "output 0 overlaps input 0"),
        (good, OpenCLRuntime(BUILD / "lib").upload(data), "output 0 belongs to another cl_context"),
        (good, runtime.upload(data, READ_ONLY), "it writes output 0, which is CL_MEM_READ_ONLY"),
        (runtime.upload(data, WRITE_ONLY), good, "it reads input 0, which is CL_MEM_WRITE_ONLY"),
    ]:
        with pytest.raises(RuntimeError, match=message):
            enqueue(runtime, halve, x, y)


def test_bad_queues_are_refused(runtime, halve):
    library, size = runtime.library, byref(c_int64(8))
    unordered = runtime.create("CommandQueue", runtime.cl_context, runtime.id, c_uint64(1))
    with pytest.raises(RuntimeError, match="runs its commands out of order"):
        runtime.check(library.poolingOpenCLCreateContextForQueue(unordered, byref(Context())))
    copy = Context.from_buffer_copy(runtime.context)
    copy.stream = OpenCLRuntime(BUILD / "lib").queue
    with pytest.raises(RuntimeError, match="a queue of another cl_context"):
        runtime.check(library.poolingOpenCLPrepare(byref(copy), byref(halve), size))
    with pytest.raises(RuntimeError, match="not from poolingOpenCLCreateContext"):
        runtime.check(library.poolingOpenCLPrepare(byref(Context()), byref(halve), size))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("get_group_id", "get_gr0up_id", r"(?s)CL_BUILD_PROGRAM_FAILURE\) on .*get_gr0up_id"),
        ("cl_khr_fp64", "cl_khr_fp99", "it needs cl_khr_fp99, which .* lacks"),
        ("// Arguments", "// arguments", "not compiled for the target 'opencl'"),
    ],
    ids=["log", "extension", "target"],
)
def test_a_program_that_cannot_be_built(opencl_device, old, new, message):
    if not opencl_device.has_f64:
        pytest.skip("needs f64")
    source = run_tool(
        "pooling-compile", HALVE.replace("f32", "f64"), "--target=opencl", "--emit=llvm"
    )
    with pytest.raises(pooling.Error, match=message):
        pooling.compile(source.replace(old, new), target="opencl")(np.zeros(8))


def test_a_bad_index_is_reported_at_once(opencl_device):
    source = one_op("unpool %x0, %x1 axes [0] indices<[0]>", ["2xf32", "2xi32"], "4xf32")
    unpool, y = pooling.compile(source, target="opencl", device=0), np.float32([1, 2])
    with pytest.raises(pooling.Error, match=r"out of range.*input 1 ranges from 3 to 4"):
        unpool(y, np.int32([3, 4]))
    assert unpool(y, np.int32([3, 0])).tolist() == [2, 0, 0, 1]


def test_an_unknown_device_is_refused(opencl_device):
    names = re.escape(f"there is no OpenCL device 99, but only 0 ({opencl_device.name})")
    with pytest.raises(pooling.Error, match=names):
        pooling.compile(HALVE, target="opencl", device=99)
    with pytest.raises(pooling.Error, match="the device must be a number, but is 'first'"):
        pooling.compile(HALVE, target="opencl", device="first")


def test_no_driver(opencl_device, tmp_path):
    program = "import pooling; pooling.opencl_devices()"
    process = run_python("-c", program, status=1, OCL_ICD_VENDORS=str(tmp_path))
    assert "no OpenCL device was found: no driver is installed" in process.stderr


@pytest.mark.parametrize("chip", ["mali", "adreno"])
def test_every_row_fits_a_phone(chip):
    """The compiler checks the limits itself, so this reads them off the text once more."""
    rows = load_workloads()
    source = merge(row.mlir() for row in rows)
    text = run_tool(
        "pooling-compile", source, "--target=opencl", f"--chips={chip}", "--emit=opencl"
    )
    tables, *kernels = text.split("// Arguments of ")
    assert len(kernels) >= len(rows)
    assert not re.search("EXTENSION|double|sub_group", text)
    assert tables.count(",") * 8 <= 64 * 1024
    sizes = {"uchar": 1, "ushort": 2, "uint": 4, "float": 4, "ulong": 8}
    for kernel in kernels:
        arrays = re.findall(r"__local (\w+) \w+\[(\d+)\]", kernel)
        assert sum(sizes[type_] * int(count) for type_, count in arrays) <= 32 * 1024
        assert int(re.search(r"reqd_work_group_size\((\d+)", kernel)[1]) <= 256
    assert "__local" in text


@pytest.mark.skipif(SANITIZED, reason="the driver leaks")
def test_page(opencl_device, installed, tmp_path):
    copy_examples(tmp_path)
    run_page((ROOT / "docs/opencl.md").read_text(), tmp_path, installed.environment)
