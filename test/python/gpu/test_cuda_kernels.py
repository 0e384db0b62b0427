"""What can be shown of the benchmark's GPU kernels without a GPU, at the sizes that it runs."""

import functools
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import torch

import pooling
from artefacts import Call, EmulatorRuntime, load_functions
from harness import BUILD, run_tool
from pack import compile_library, scale_row
from workloads import TORCH_DTYPES, load_workloads

# Rows that differ only in their batch are scaled to the same one.
ROWS = {replace(row, name=""): row for row in map(scale_row, load_workloads())}.values()


def run_compiler(source, *flags):
    return run_tool("pooling-compile", source, "--target=cuda", *flags)


@functools.cache
def compile_to_ptx(row, chip):
    return run_compiler(row.mlir(), "--emit=ptx", f"--chips={chip}", "--assume-aligned")


def for_rows(condition=lambda row: True):
    return pytest.mark.parametrize("row", list(filter(condition, ROWS)), ids=lambda row: row.label)


@for_rows()
def test_instructions(row):
    ptx = compile_to_ptx(row, "sm_90")
    assert not re.findall(r"\b(?:div|rem)\.[us]\d+", ptx), "an integer division is left"
    # Fractional windows differ from one channel to the next.
    pixel_bytes = row.shape[1] * TORCH_DTYPES[row.dtype].itemsize
    if row.channels_last and pixel_bytes % 16 == 0 and row.op != "fractional_max":
        assert set(find_widths_of_input_loads(ptx)) == {16}


def find_widths_of_input_loads(ptx):
    """The bytes of each load from global memory, apart from those of constant tables."""
    tables = set(re.findall(r"^\.global .* (\S+)\[\d+\]", ptx, re.MULTILINE))
    for opcode, target, operands in re.findall(r"^\s*([\w.]+)\s+(\{.*\}|%\w+), (.*);", ptx, re.M):
        if tables.intersection(re.findall(r"[%\w$]+", operands)):
            if not opcode.startswith("ld."):
                tables.add(target)
        elif load := re.fullmatch(r"ld\.global(?:\.nc)?(?:\.v(\d))?\.[a-z](\d+)", opcode):
            yield int(load[1] or 1) * int(load[2]) // 8


@pytest.mark.skipif(not shutil.which("ptxas"), reason="needs the CUDA toolkit")
@for_rows()
def test_nothing_spills(row, tmp_path):
    for chip in ("sm_80", "sm_90"):
        (tmp_path / "row.ptx").write_text(compile_to_ptx(row, chip))
        command = ["ptxas", "--verbose", f"--gpu-name={chip}", "row.ptx"]
        log = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
        sizes = re.findall(r"(\d+) bytes (?:stack frame|spill)", log.stderr)
        assert set(sizes) == {"0"}, log.stderr


def measure_sector_use(source, inputs, folder):
    flags = ["--target=cuda-emulator", "--assume-aligned"]
    compile_library(source, folder / "pool.so", BUILD, flags)
    runtime = EmulatorRuntime(BUILD / "lib", max_blocks=16)
    Call(runtime, load_functions(folder / "pool.so")["main"], inputs, poison=False)()
    return runtime.sector_use


@for_rows(lambda row: row.op not in ("adaptive_avg", "fractional_max"))
def test_warps_use_their_sectors(row, tmp_path):
    # Only the pages that the sampled blocks touch ever take up memory.
    x = torch.empty(row.stored(row.shape), dtype=TORCH_DTYPES[row.dtype])
    assert measure_sector_use(row.mlir(), (x,), tmp_path) >= 0.8


def test_skipped_bytes_count_against_sector_use(tmp_path):
    source = """
    func.func @main(%x: tensor<2048xf32>) -> tensor<256xf32> {
      %y = tensor.extract_slice %x[0] [256] [8] : tensor<2048xf32> to tensor<256xf32>
      return %y : tensor<256xf32>
    }"""
    # Each element is alone in the sector that it is read from, and written with seven others.
    assert measure_sector_use(source, (torch.zeros(2048),), tmp_path) == (4 + 4) / (32 + 4)


def test_emulator_misses_the_barrier_of_a_global_pool():
    types = "tensor<2x16384xf32>", "tensor<2x1xf32>"
    source = f"""
    func.func @main(%x: {types[0]}) -> {types[1]} {{
      %y = pooling.sum %x axes [1] global : {types[0]} -> {types[1]}
      return %y : {types[1]}
    }}"""
    outlined = run_compiler(source, "--emit=outlined")
    x = np.ones((2, 16384), np.float32)
    assert pooling.compile(outlined, target="cuda-emulator")(x).tolist() == [[16384], [16384]]
    with pytest.raises(pooling.Error, match=r"race at offset \d+ of a shared array"):
        pooling.compile(outlined.replace("gpu.barrier", ""), target="cuda-emulator")(x)


@pytest.mark.parametrize("kernel", [3, 7, 25])
def test_averages_are_correctly_rounded(kernel):
    """Each window holds one value and zeros, so that its sum is exact."""
    bits = np.random.default_rng(kernel).integers(2**32, size=4096, dtype=np.uint32)
    limits = np.finfo(np.float32)
    values = np.float32([0, np.inf, -np.inf, np.nan, limits.max, limits.min, kernel])
    values = np.concatenate([values, bits.view(np.float32)])
    x = np.zeros((values.size, kernel), np.float32)
    x[:, kernel // 2] = values
    window = f"sliding<kernel = [{kernel}], low = [{kernel // 2}]>"
    counts = np.arange(kernel - kernel // 2, kernel + 1, dtype=np.float32)
    for text, size in ((window, counts.size), (f"sliding<kernel = [{kernel}]>", 1)):
        types = f"tensor<{values.size}x{kernel}xf32>", f"tensor<{values.size}x{size}xf32>"
        source = f"""
        func.func @main(%x: {types[0]}) -> {types[1]} {{
          %y = pooling.avg %x axes [1] {text} : {types[0]} -> {types[1]}
          return %y : {types[1]}
        }}"""
        result = pooling.compile(source, target="cuda-emulator")(x)
        with np.errstate(invalid="ignore"):
            expected = values[:, None] / counts[-size:]
        # A subnormal tie may go either way.
        tolerance = np.where(abs(expected) < limits.smallest_normal, limits.smallest_subnormal, 0)
        assert np.isclose(result, expected, 0, tolerance, equal_nan=True).all()
