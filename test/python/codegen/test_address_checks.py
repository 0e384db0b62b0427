"""In a process with AddressSanitizer, that also checks the accesses of generated kernels."""

import os
import platform
import subprocess
import sys

import pytest

from harness import BUILD

# `pool` claims that its buffers have 65 rows, and `table` reads a constant unchecked.
PROGRAM = """
import numpy as np
import pooling

def claim_65_rows(rows, columns):
    return np.lib.stride_tricks.as_strided(np.ones((rows, columns), np.float32), (65, columns))

def pool(input_rows, output_rows):
    source = '''
        func.func @main(%x: tensor<?x64xf32>) -> tensor<?x32xf32> {
          %y = pooling.max %x axes [1] sliding<kernel = [2], stride = [2]>
              : tensor<?x64xf32> -> tensor<?x32xf32>
          return %y : tensor<?x32xf32>
        }'''
    pooling.compile(source)(claim_65_rows(input_rows, 64), out=claim_65_rows(output_rows, 32))

def table(position):
    source = '''
        func.func @main(%at: tensor<i64>) -> tensor<1xi32> {
          %table = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
          %position = tensor.extract %at[] : tensor<i64>
          %index = arith.index_cast %position : i64 to index
          %buffer = bufferization.to_buffer %table read_only : tensor<3xi32> to memref<3xi32>
          %entry = affine.load %buffer[%index] : memref<3xi32>
          %y = tensor.splat %entry : tensor<1xi32>
          return %y : tensor<1xi32>
        }'''
    pooling.compile(source)(np.array(position))
"""


def run_checked(calls):
    query = ["clang-22", f"-print-file-name=libclang_rt.asan-{platform.machine()}.so"]
    environment = os.environ | {
        "LD_PRELOAD": subprocess.check_output(query, text=True).strip(),
        "ASAN_OPTIONS": "detect_leaks=0:symbolize=0",
        "UBSAN_OPTIONS": "",
        "PYTHONPATH": str(BUILD / "python"),
    }
    command = [sys.executable, "-c", PROGRAM + calls]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_right_calls_pass():
    """A module that is dropped must take its guards along, since the next reuses the memory."""
    process = run_checked("for _ in range(3): pool(65, 65), table(2)")
    assert process.returncode == 0, process.stderr


@pytest.mark.parametrize(
    ("call", "fault", "access"),
    [
        ("pool(64, 65)", "heap-buffer-overflow", "READ"),
        ("pool(65, 64)", "heap-buffer-overflow", "WRITE"),
        ("table(3)", "global-buffer-overflow", "READ of size 4"),
    ],
)
def test_access_past_the_end_is_reported(call, fault, access):
    process = run_checked(call)
    assert process.returncode != 0
    assert f"AddressSanitizer: {fault}" in process.stderr
    assert access in process.stderr
