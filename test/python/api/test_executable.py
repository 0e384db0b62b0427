"""`pooling.compile` and calls of what it returns."""

import copy
import ctypes
import functools
import gc
import pickle
import platform
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import torch

import pooling
from harness import one_op, run_python

ELEMENTS = {
    "f64": "float64",
    "f32": "float32",
    "f16": "float16",
    "bf16": "bfloat16",
    "i8": "int8",
    "i16": "int16",
    "i32": "int32",
    "i64": "int64",
    "ui8": "uint8",
    "ui16": "uint16",
    "ui32": "uint32",
    "ui64": "uint64",
}
ARGMAX = """
func.func @argmax(%x: tensor<?x4xf32>) -> (tensor<?x2xf32>, tensor<?x2xi32>) {
  %y:2 = pooling.max %x axes [1] sliding<kernel = [2], stride = [2]> indices<[1]>
      : tensor<?x4xf32> -> tensor<?x2xf32>, tensor<?x2xi32>
  return %y#0, %y#1 : tensor<?x2xf32>, tensor<?x2xi32>
}"""
AVERAGE = """
func.func @main(%x: tensor<64x1000xf32>) -> tensor<64x998xf32> {
  %y = pooling.avg %x axes [1] sliding<kernel = [3]> : tensor<64x1000xf32> -> tensor<64x998xf32>
  return %y : tensor<64x998xf32>
}"""
X = np.array([[1, 4, 3, 2], [8, 5, 6, 7]], np.float32)
MAXIMA, INDICES = [[4, 3], [8, 7]], [[1, 2], [0, 3]]

compiled = functools.cache(pooling.compile)


def identity(tensor, name="main"):
    return f"func.func @{name}(%x: {tensor}) -> {tensor} {{ return %x : {tensor} }}\n"


def refuses(message):
    return pytest.raises(pooling.Error, match=re.escape(message))


def misaligned(array):
    moved = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


class Foreign:
    """An array of some other library, which has only DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.mark.parametrize("element", ELEMENTS)
def test_every_element_type_goes_in_and_out(element, target):
    source = "".join(identity(f"tensor<?x{name}>", name) for name in ELEMENTS)
    function = compiled(source, target=target)[element]
    array = np.array([1, 2, 100]).astype(ELEMENTS[element])
    result = function(array)
    assert isinstance(result, np.ndarray)
    assert (result.dtype, result.tolist()) == (array.dtype, [1, 2, 100])
    tensor = torch.tensor([1, 2, 100]).to(getattr(torch, ELEMENTS[element]))
    result = function(tensor)
    assert (result.dtype, result.tolist()) == (tensor.dtype, [1, 2, 100])


@pytest.mark.parametrize(
    "x",
    [
        read_only(X),
        np.asfortranarray(X),
        np.repeat(X, 2, axis=1)[:, ::2],
        X[::-1].copy()[::-1],
        misaligned(X),
        X.astype(X.dtype.newbyteorder()),
        torch.tensor(X.T.copy()).T,
        torch.tensor(np.vstack([X[::-1], X]))[2:],
        torch.tensor(-X)._neg_view(),
        Foreign(X),
        Foreign(read_only(X)),
        Foreign(np.asfortranarray(X)),
    ],
)
def test_any_layout_is_an_input(x):
    assert [result.tolist() for result in compiled(ARGMAX)(x)] == [MAXIMA, INDICES]


def test_dense_inputs_are_not_copied():
    # The overlap would go unseen in a copy.
    for x in (X.copy(), torch.tensor(X)):
        with refuses("output 0 overlaps input 0"):
            compiled(identity("tensor<2x4xf32>"))(x, out=x)


def test_results_go_to_out(target):
    out = (np.zeros((2, 2), np.float32), torch.zeros(2, 2, dtype=torch.int32))
    results = compiled(ARGMAX, target=target)(X, out=out)
    assert all(result is array for result, array in zip(results, out, strict=True))
    assert [array.tolist() for array in out] == [MAXIMA, INDICES]

    y = np.zeros_like(X)
    for out in (y, (y,), [Foreign(y)]):
        y[...] = 0
        compiled(identity("tensor<2x4xf32>"), target=target)(X, out=out)
        assert y.tolist() == X.tolist()


def test_new_results_start_on_a_cache_line_and_outlive_the_executable():
    results = [pooling.compile(ARGMAX)(X)[0], *(compiled(ARGMAX)(X)[0] for _ in range(8))]
    gc.collect()
    assert all(y.ctypes.data % 64 == 0 and y.tolist() == MAXIMA for y in results)


def test_empty_and_scalar_tensors(target):
    for x in (X[:0], torch.empty(0, 4)):
        assert [tuple(y.shape) for y in compiled(ARGMAX, target=target)(x)] == [(0, 2), (0, 2)]
    result = compiled(identity("tensor<i8>"), target=target)(np.array(5, np.int8))
    assert (result.shape, result.item()) == ((), 5)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ((), "@argmax takes the inputs (tensor<?x4xf32>), but was given 0"),
        ((X.tolist(),), "input 0 must be a NumPy or DLPack array, but is a list"),
        ((X.astype(np.float64),), "input 0 must be a tensor<?x4xf32>, but is a tensor<2x4xf64>"),
        ((X.T,), "but is a tensor<4x2xf32>"),
        ((X[0],), "but is a tensor<4xf32>"),
        ((X > 0,), "unsupported type bool; no pool takes booleans, so convert it to uint8"),
        ((torch.tensor(X > 0),), "unsupported type torch.bool"),
        ((torch.tensor(X, requires_grad=True),), "input 0 requires a gradient"),
        ((torch.tensor(X).to_sparse(),), "input 0 has no dense memory"),
        ((torch.empty(2, 4, device="meta"),), "input 0 has no dense memory"),
    ],
)
def test_bad_inputs(arrays, message):
    with refuses(message):
        compiled(ARGMAX)(*arrays)


@pytest.mark.parametrize(
    ("indices", "message"),
    [
        (
            np.zeros((3, 2), np.int32),
            "output 1 must be a tensor<2x2xi32>, but is a tensor<3x2xi32>",
        ),
        (np.zeros((2, 2), np.int64), "but is a tensor<2x2xi64>"),
        (np.zeros((2, 2), np.int32).T, "output 1 must be dense"),
        (misaligned(np.zeros((2, 2), np.int32)), "output 1 must be dense, row-major and aligned"),
        (np.zeros((2, 2), np.dtype(np.int32).newbyteorder()), "output 1 must be dense"),
        (read_only(np.zeros((2, 2), np.int32)), "output 1 is read-only"),
        (Foreign(read_only(np.zeros((2, 2), np.int32))), "output 1 is read-only"),
        (None, "output 1 must be a NumPy or DLPack array"),
    ],
)
def test_a_bad_output_leaves_the_others_alone(indices, message, target):
    maxima = np.zeros((2, 2), np.float32)
    with refuses(message):
        compiled(ARGMAX, target=target)(X, out=(maxima, indices))
    assert not maxima.any()


def test_outputs_are_counted_and_kept_apart(target):
    maxima = np.zeros((2, 2), np.float32)
    with refuses("but 'out' holds 1"):
        compiled(ARGMAX, target=target)(X, out=maxima)
    with refuses("output 1 overlaps output 0"):
        compiled(ARGMAX, target=target)(X, out=(maxima, maxima.view(np.int32)))


def test_choosing_a_function():
    unnamed = compiled(ARGMAX + identity("tensor<2x4xf32>", "copy"))
    assert unnamed.functions == ("argmax", "copy")
    assert unnamed["argmax"](X)[0].tolist() == MAXIMA
    with refuses("choose one of the functions ('argmax', 'copy')"):
        unnamed(X)
    with refuses("there is no function 'main'"):
        unnamed["main"]
    assert compiled(ARGMAX + identity("tensor<2x4xf32>"))(X).tolist() == X.tolist()


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (ARGMAX.replace("[2]>", "[0]>"), {}, "<source>:3:"),
        (b"\xff", {}, "<source>:1:1: error:"),
        ("", {}, "the module has no public function"),
        ("", {"target": "reference"}, "the module has no public function"),
        (None, {}, "the source must be MLIR text, but is a NoneType"),
        (
            "a/pool.mlir",
            {},
            "a string must be MLIR text; to compile a file, pass Path('a/pool.mlir')",
        ),
        (__file__, {}, "a string must be MLIR text"),
        (Path("absent.mlir"), {}, "cannot read 'absent.mlir': No such file or directory"),
        (Path(), {}, "cannot read '.': Is a directory"),
        (Path("model.onnx"), {}, "is an ONNX model, which pooling.from_onnx translates"),
        (ARGMAX, {"target": "tpu"}, "unknown target 'tpu'"),
        (ARGMAX, {"cpu": "abacus"}, "unknown CPU 'abacus'"),
        (ARGMAX, {"threads": 0}, "threads must be None or 1 to 1024, but is 0"),
        (ARGMAX, {"threads": 1.5}, "but is 1.5"),
    ],
)
def test_refusals_to_compile(source, options, message):
    with refuses(message):
        pooling.compile(source, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_path_is_read(encoding, tmp_path):
    (path := tmp_path / "pool.mlir").write_text(ARGMAX, encoding, newline="\r\n")
    assert pooling.compile(path, target="reference")(X)[0].tolist() == MAXIMA


def test_pickles_and_copies(target, tmp_path):
    (path := tmp_path / "pool.mlir").write_text(ARGMAX)
    executable = pooling.compile(path, target=target, threads=2, cache=tmp_path)
    path.unlink()
    for value in (executable, executable["argmax"]):
        for twin in (pickle.loads(pickle.dumps(value)), copy.deepcopy([value])[0]):
            assert type(twin) is type(value)
            assert [y.tolist() for y in twin(X)] == [MAXIMA, INDICES]
    # The target is kept, which shows in the wording of a refusal.
    source = one_op("max %x0 axes [0] global", ["?xf32"], "1xf32")
    with refuses("pooling.max' op" if target == "reference" else "@main cannot take"):
        pickle.loads(pickle.dumps(pooling.compile(source, target=target)))(X[0, :0])


def test_spawned_workers_and_first_calls_that_need_no_ml_dtypes():
    script = f"""
import multiprocessing, sys, numpy, pooling
x = numpy.float32({X.tolist()})
executable = pooling.compile({ARGMAX!r})
with multiprocessing.get_context("spawn").Pool(1) as workers:
    assert workers.apply(executable, [x])[0].tolist() == {MAXIMA}
assert executable(x[::-1].astype(">f4"))[0].tolist() == {MAXIMA[::-1]}
assert pooling.max_pool(x, 2).tolist() == {MAXIMA}
assert "ml_dtypes" not in sys.modules
narrow = pooling.compile('''func.func @main(%x: tensor<2x4xf32>) -> tensor<2x4xbf16> {{
  %y = arith.truncf %x : tensor<2x4xf32> to tensor<2x4xbf16>
  return %y : tensor<2x4xbf16> }}''')
assert narrow(x).dtype.name == "bfloat16" and narrow(x).tolist() == x.tolist()
"""
    run_python("-c", script)


def test_results_do_not_depend_on_threads():
    x = np.random.default_rng(0).standard_normal((64, 1000), np.float32)
    expected = compiled(AVERAGE, threads=1)(x)
    np.testing.assert_allclose(expected, (x[:, :-2] + x[:, 1:-1] + x[:, 2:]) / 3, atol=1e-6)
    with ThreadPoolExecutor(3) as pool:
        executables = list(pool.map(lambda n: pooling.compile(AVERAGE, threads=n), (2, 3, 7)))
        results = pool.map(lambda executable: executable(x), executables * 4)
        assert all(result.tobytes() == expected.tobytes() for result in results)


def test_import_is_light_and_a_fork_can_run():
    script = f"""
import os, signal, sys, numpy, pooling
assert not {{"torch", "onnx"}} & set(sys.modules)
executable = pooling.compile({AVERAGE!r}, threads=2)
x = numpy.ones((64, 1000), "float32")
executable(x)
if os.fork() == 0:
    signal.alarm(120)
    os._exit(int(executable(x).min() != 1))
assert os.wait()[1] == 0
"""
    run_python("-c", script)


def test_pytorch_shares_its_threads():
    ours, theirs = (
        ctypes.cast(ctypes.CDLL(module.__file__).GOMP_parallel, ctypes.c_void_p).value
        for module in (pooling._native, torch._C)
    )
    assert ours == theirs


@pytest.mark.parametrize("cpu", [None, "x86-64"] if platform.machine() == "x86_64" else [None])
@pytest.mark.parametrize("narrow", ["f16", "bf16"])
def test_narrow_floats_round_once_to_nearest_even(narrow, cpu):
    def cast(name, op, source, result):
        source, result = f"tensor<?x{source}>", f"tensor<?x{result}>"
        return f"""func.func @{name}(%x: {source}) -> {result} {{
          %y = arith.{op} %x : {source} to {result}
          return %y : {result} }}"""

    source = cast("widen", "extf", narrow, "f64")
    source += cast("f32", "truncf", "f32", narrow) + cast("f64", "truncf", "f64", narrow)
    executable = pooling.compile(source, cpu=cpu)
    dtype = np.dtype(ELEMENTS[narrow])
    with np.errstate(invalid="ignore"):
        every = np.arange(1 << 16, dtype=np.uint16).view(dtype)
        np.testing.assert_array_equal(executable["widen"](every), every.astype(np.float64))

    # Around the midpoint of each value and the next, down among the denormals too.
    below = np.arange(ml_dtypes.finfo(dtype).max.view(np.uint16), dtype=np.uint16)
    midpoints = (every[below].astype(np.float64) + every[below + 1].astype(np.float64)) / 2
    for wide in ("f32", "f64"):
        ties = midpoints.astype(ELEMENTS[wide])
        cases = [
            (np.nextafter(ties, -np.inf), below),
            (ties, below + below % 2),
            (np.nextafter(ties, np.inf), below + 1),
        ]
        for values, bits in cases:
            np.testing.assert_array_equal(executable[wide](values).view(np.uint16), bits)
            np.testing.assert_array_equal(executable[wide](-values).view(np.uint16), bits | 0x8000)
    nans = np.array([0x7F800001, 0x7FFFFFFF, 0xFFFFFFFF], np.uint32).view(np.float32)
    assert np.isnan(executable["f32"](nans).astype(np.float32)).all()
