"""`NEPoolingLayer` of an AArch64 build of Arm Compute Library, under qemu.

$POOLING_ARM_SYSROOT names a folder that holds that library with its headers, and the C and C++
libraries that it was built with.
"""

import dataclasses
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from pooling.frameworks import acl

SYSROOT = os.environ.get("POOLING_ARM_SYSROOT")
DTYPES = ["float32", "float16", "uint8", "int8"]
pytestmark = pytest.mark.skipif(not SYSROOT, reason="POOLING_ARM_SYSROOT is not set")


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    program = tmp_path_factory.mktemp("acl") / "runner"
    flags = ["--target=aarch64-linux-gnu", f"--sysroot={SYSROOT}", f"--gcc-toolchain={SYSROOT}/usr"]
    flags += ["-fuse-ld=lld", "-w", "-static", "-larm_compute-static", "-o", program]
    subprocess.run(["clang++-22", Path(__file__).with_name("acl_runner.cpp"), *flags], check=True)
    return ["qemu-aarch64", "-cpu", "neoverse-n1", program]


def run(runner, x, pool_info, has_indices, input_quantization):
    info = pool_info
    *steps, rounding = dataclasses.astuple(info.pad_stride_info)
    numbers = [DTYPES.index(x.dtype.name), *x.shape[::-1], *(input_quantization or (0, 0))]
    numbers += [["MAX", "AVG", "L2"].index(info.pool_type), *info.pool_size]
    numbers += [info.data_layout == "NHWC", *steps, rounding == "CEIL", info.exclude_padding]
    numbers += [info.is_global_pooling, info.fp_mixed_precision, info.use_inf_as_limit]
    numbers += [info.use_kernel_indices, has_indices]
    command = [*runner, *(str(float(number)) for number in numbers)]
    output = subprocess.run(command, input=x.tobytes(), capture_output=True, check=True).stdout
    if not output:
        return None
    shape = np.frombuffer(output, np.int32, 4)
    y = np.frombuffer(output, x.dtype, shape.prod(), 16).reshape(shape)
    if not has_indices:
        return [y]
    return [y, np.frombuffer(output, np.uint32, offset=16 + y.nbytes).reshape(shape)]


def draw_layer(draw, dtypes):
    is_last = draw.flag(0.6)
    x = draw.image(2, is_last, draw.choice(*dtypes))
    width, height = draw.choice([2, 2], [3, 3], *[draw.integers(1, 5, 2)] * 2)
    is_padded = draw.flag(0.6)
    kernels = {"left": width, "right": width, "top": height, "bottom": height}
    pads = {f"pad_{side}": draw.integer(0, k - 1) * is_padded for side, k in kernels.items()}
    steps = acl.PadStrideInfo(*draw.integers(1, 3, 2), **pads, round=draw.choice("FLOOR", "CEIL"))
    info = acl.PoolingLayerInfo(
        draw.choice("MAX", "AVG", "AVG", *["L2"] * (x.dtype.kind == "f")),
        (width, height),
        "NHWC" if is_last else "NCHW",
        steps,
        exclude_padding=draw.flag(),
        fp_mixed_precision=draw.flag(),
        use_inf_as_limit=draw.flag(),
        use_kernel_indices=draw.flag(),
    )
    return x, info


def library_faults(x, info):
    """Whether Arm's kernels read beyond their buffers, or leave results unwritten."""
    if info.data_layout == "NCHW":
        # Its loop over a row takes the steps of a vector kernel that it does not use.
        is_small = info.pool_size in ((2, 2), (3, 3))
        return x.dtype.kind != "f" and is_small and info.pad_stride_info.stride_x > 2
    if info.pool_type == "L2":
        return False
    steps = info.pad_stride_info
    for size, kernel, stride, low, high in (
        (x.shape[2], info.pool_size[0], steps.stride_x, steps.pad_left, steps.pad_right),
        (x.shape[1], info.pool_size[1], steps.stride_y, steps.pad_top, steps.pad_bottom),
    ):
        if kernel > size + low + high:
            return True
        last_start = -(-(size + low + high - kernel) // stride) * stride - low
        # The 1x1 kernel copies its one tap without looking.
        if steps.round == "CEIL" and last_start > size - (info.pool_size == (1, 1)):
            return True
    return False


@pytest.mark.parametrize("dtypes", [["float32"], ["uint8", "int8"]], ids=["floats", "codes"])
def test_layer(compare, runner, dtypes):
    for draw in compare.draws():
        x, info = draw_layer(draw, dtypes)
        if library_faults(x, info):
            continue
        # The kernels for source indices know no padding, and read beyond the input.
        steps = info.pad_stride_info
        is_plain = steps == acl.PadStrideInfo(steps.stride_x, steps.stride_y)
        has_indices = draw.flag(0.2) and (is_plain or info.use_kernel_indices)
        if info.pool_type == "MAX" and not has_indices:
            draw.add_extremes(x)
        parameters = {
            "pool_info": info,
            "has_indices": has_indices,
            "input_quantization": None if x.dtype.kind == "f" else (0.5, draw.integer(0, 9)),
        }
        expected = run(runner, x, **parameters)
        # The root of an L2 pool comes from an estimate of its reciprocal.
        rtol = {"MAX": 0, "AVG": 1e-6, "L2": 1e-4}[info.pool_type]
        compare.check(acl.pooling_layer, x, parameters, expected, rtol=rtol)
