"""Runs a function through `--pooling-codegen`, and from there on only through upstream's tools."""

import platform
import re
import subprocess
from pathlib import Path

import numpy as np

import pooling
from random_pools import tensor_type

POOLING_OPT = Path(pooling.__file__).parents[2] / "bin" / "pooling-opt"
LLVM = Path(subprocess.check_output(["llvm-config-22", "--prefix"], text=True).strip())
DENSE = "function-boundary-type-conversion=identity-layout-map"
CLEAN_UP = ["--canonicalize", "--cse", "--canonicalize"]
TO_LOOPS = ["--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine"]
TO_LLVM = [
    "--convert-vector-to-llvm",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def pipe(command, text):
    result = subprocess.run(command, input=text.encode(), capture_output=True, check=False)
    assert result.returncode == 0, f"{command}\n{result.stderr.decode()}\nin:\n{text}"
    return result.stdout


def mlir_opt(text, *flags):
    return pipe([LLVM / "bin/mlir-opt", *flags], text).decode()


def codegen(source, options=""):
    """Also checks that no pool was left to plain loops."""
    command = [POOLING_OPT, f"--pooling-codegen={options}", "--verify-diagnostics"]
    return pipe(command, source).decode()


def bufferize(text, layout=DENSE):
    return mlir_opt(text, f"--one-shot-bufferize=bufferize-function-boundaries {layout}", *CLEAN_UP)


def _write_driver(module, inputs, results):
    """A function that calls `@main` on `inputs`, and writes each result's sizes and bytes."""
    signature = re.search(r"func.func @main\((.*?)\) -> (.*?) (?:attributes|\{)", module)
    parameters, types = (re.findall(r"tensor<.*?>", part) for part in signature.groups())
    lines = ["%stdout = arith.constant 1 : i32"]
    for i, (x, parameter) in enumerate(zip(inputs, parameters, strict=True)):
        own = tensor_type(x.shape, x.dtype)
        data = f'"0x{x.tobytes().hex()}"' if x.size else ""
        lines += [f"%data{i} = arith.constant dense<{data}> : {own}"]
        lines += [f"%x{i} = tensor.cast %data{i} : {own} to {parameter}"]
    operands = ", ".join(f"%x{i}" for i in range(len(inputs)))
    kind = f"({', '.join(parameters)}) -> ({', '.join(types)})"
    lines += [f"%y:{len(types)} = func.call @main({operands}) : {kind}"]
    for i, (expected, own) in enumerate(zip(results, types, strict=True)):
        memref = own.replace("tensor", "memref")
        lines += [f"%m{i} = bufferization.to_buffer %y#{i} read_only : {own} to {memref}"]
        lines += [f"%n{i}_0 = arith.constant {expected.itemsize} : index"]
        for dim in range(expected.ndim):
            lines += [
                f"%d{i}_{dim} = arith.constant {dim} : index",
                f"%s{i}_{dim} = memref.dim %m{i}, %d{i}_{dim} : {memref}",
                f"%n{i}_{dim + 1} = arith.muli %n{i}_{dim}, %s{i}_{dim} : index",
            ]
        lines += [
            f"%p{i} = memref.extract_aligned_pointer_as_index %m{i} : {memref} -> index",
            f"func.call @write(%stdout, %p{i}, %n{i}_{expected.ndim}) : (i32, index, index) -> ()",
        ]
    body = "\n".join(lines)
    return f"func.func private @write(i32, index, index)\nfunc.func @run() {{\n{body}\nreturn\n}}\n"


def run(module, inputs, results, layout=DENSE):
    """Runs `@main` of `module`, which gives arrays with the shapes and types of `results`."""
    end = module.rindex("}")
    program = module[:end] + _write_driver(module, inputs, results) + module[end:]
    command = [LLVM / "bin/mlir-runner", "-e=run", "--entry-point-result=void"]
    command.append(f"--shared-libs={LLVM}/lib/libmlir_c_runner_utils.so")
    if platform.machine() == "x86_64":
        command += ["--mattr=-avx512vbmi", "--disable-peephole"]
    data = pipe(command, mlir_opt(bufferize(program, layout), *TO_LOOPS, *TO_LLVM))
    assert len(data) == sum(result.nbytes for result in results)
    ends = np.cumsum([result.nbytes for result in results])
    return [
        np.frombuffer(data[end - like.nbytes : end], like.dtype).reshape(like.shape)
        for like, end in zip(results, ends, strict=True)
    ]


def check(case, layout=DENSE):
    """Holds the stock route to the expected results of `case`."""
    results = list(case.expected)
    if case.tolerance is not None:
        results[0] = np.empty(results[0].shape, case.inputs[0].dtype)
    case.compare(run(codegen(case.source), case.inputs, results, layout))


def convert_kernels(source, target):
    """Returns the kernels of `source` for `cuda` or `rocm`, after upstream's conversion."""
    conversion = {"cuda": "convert-gpu-to-nvvm", "rocm": "convert-gpu-to-rocdl{chipset=gfx90a}"}
    outlined = mlir_opt(
        bufferize(codegen(source, f"target={target}")),
        "--convert-linalg-to-loops",
        "--gpu-launch-sink-index-computations",
        "--gpu-kernel-outlining",
        "--expand-strided-metadata",
        "--lower-affine",
        "--convert-scf-to-cf",
    )
    kernels = f"gpu.module({conversion[target]},convert-vector-to-llvm,convert-to-llvm)"
    text = mlir_opt(
        outlined, f"--pass-pipeline=builtin.module({kernels},reconcile-unrealized-casts)"
    )
    return re.findall(r"^  gpu.module .*?^  }", text, re.DOTALL | re.MULTILINE)
