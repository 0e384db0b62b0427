"""The baseline: a row's linalg through upstream's plain loops and clang -O3."""

import ctypes
import functools
import tempfile
from pathlib import Path

from workloads import Tensors, Workload

from . import UnsupportedError, isa, tools
from .contestants import Entry

BUFFERIZE = (
    "--one-shot-bufferize=bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map"
)
TO_LLVM = (
    "--convert-scf-to-cf",
    "--convert-func-to-llvm=use-bare-ptr-memref-call-conv",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
)
_PASSES = (
    BUFFERIZE,
    "--buffer-results-to-out-params=hoist-static-allocs modify-public-functions",
    "--buffer-deallocation-pipeline",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    *TO_LLVM,
)


def load(lowered: bytes, row: Workload, inputs: Tensors) -> Entry:
    """Compiles a module in the LLVM dialect, whose `pool` takes a pointer to each tensor."""
    ir = tools.llvm("mlir-translate", "--mlir-to-llvmir", stdin=lowered)
    libraries = tools.llvm_prefix() / "lib"
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder) / "pool.so"
        flags = ["-O3", *isa.c_flags(), "-shared", "-fPIC", f"-L{libraries}"]
        flags += [f"-Wl,-rpath,{libraries}", "-lm", "-lmlir_c_runner_utils"]
        tools.llvm("clang", "-xir", "-", *flags, "-o", library, stdin=ir)
        pool = ctypes.CDLL(str(library)).pool
    outputs = row.make_outputs()
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (*inputs, *outputs)]
    return Entry.writing(outputs, functools.partial(pool, *pointers))


def prepare(row: Workload, inputs: Tensors, threads: int) -> Entry:
    if threads > 1:
        raise UnsupportedError
    linalg = tools.emit(row.mlir(function="pool"), "linalg")
    return load(tools.llvm("mlir-opt", *_PASSES, stdin=linalg), row, inputs)
