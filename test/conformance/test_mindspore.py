"""MindSpore Lite's shape rule and f32 kernels, which the `mindspore` package ships as NNACL.

The structures follow the headers in that package.
"""

import ctypes
import importlib.util
from ctypes import Structure, byref, c_bool, c_char, c_float, c_int, c_size_t, c_void_p, pointer
from pathlib import Path

import numpy as np
import pytest

from pooling import frameworks

nnacl = ctypes.CDLL(Path(importlib.util.find_spec("mindspore").origin).parent / "lib/libnnacl.so")

FORMAT_NHWC = 1
FLOAT32 = 43
GREATEST = float(np.finfo(np.float32).max)
BOUNDS = {"NO_ACTIVATION": (-GREATEST, GREATEST), "RELU": (0, GREATEST), "RELU6": (0, 6)}


def ints(names):
    return [(name, c_int) for name in names.split()]


class OpParameter(Structure):
    _fields_ = (
        ("name", c_char * 100),
        *ints("type thread_num quant_type"),
        ("flags", c_bool * 2),
        ("destroy", c_void_p),
    )


class PoolingParameter(Structure):
    _fields_ = (
        ("op", OpParameter),
        *ints("pool_mode round_type pad_mode act_type avg_mode"),
        ("is_global", c_bool),
        *ints("window_w window_h stride_w stride_h"),
        ("pad", c_int * 4),
    )


class PoolingComputeParam(Structure):
    _fields_ = (
        *ints("in_w in_h in_n in_c out_w out_h out_n out_c window_w window_h"),
        ("least", c_float),
        ("greatest", c_float),
    )


class Tensor(Structure):
    _fields_ = (
        ("shape_changed", c_bool),
        *ints("data_type format category"),
        ("data", c_void_p),
        ("rank", c_size_t),
        ("shape", c_int * 8),
        ("name", c_void_p),
    )


def run(kernel, x, fusion):
    pool = PoolingParameter(
        round_type={"CEIL": 1, "FLOOR": 2}[fusion["round_mode"]],
        pad_mode=["PAD", "SAME", "VALID"].index(fusion["pad_mode"]),
        is_global=fusion["global_"],
        pad=tuple(fusion["pad"]),
    )
    pool.window_h, pool.window_w = fusion["kernel_size"]
    pool.stride_h, pool.stride_w = fusion["strides"]
    source, result = Tensor(data_type=FLOAT32, format=FORMAT_NHWC, rank=4, shape=x.shape), Tensor()
    one = c_size_t(1)
    if nnacl.PoolingInferShape(
        byref(pointer(source)), one, byref(pointer(result)), one, byref(pool)
    ):
        return None

    y = np.empty(result.shape[:4], np.float32)
    sizes = [array.shape[dim] for array in (x, y) for dim in (2, 1, 0, 3)]
    bounds = BOUNDS[fusion["activation_type"]]
    compute = PoolingComputeParam(*sizes, pool.window_w, pool.window_h, *bounds)
    buffers = (c_void_p(array.ctypes.data) for array in (x, y))
    return None if kernel(*buffers, byref(pool), byref(compute), 0, 1) else [y]


@pytest.mark.parametrize(
    ("kernel", "builder"),
    [
        ("MaxPooling", frameworks.mindspore.max_pool_fusion),
        ("AvgPooling", frameworks.mindspore.avg_pool_fusion),
    ],
)
def test_pool_fusion(compare, kernel, builder):
    for draw in compare.draws():
        x, kernel_size = draw.image(2, True), draw.integers(1, 5, 2)
        pads = [draw.integer(0, k - draw.flag(0.8)) for k in kernel_size for _ in "ab"]
        is_padded = draw.flag(0.7)
        fusion = {
            "kernel_size": kernel_size,
            "strides": draw.integers(1, 3, 2),
            "pad": [pad * is_padded for pad in pads],
            "pad_mode": draw.choice("PAD", "PAD", "SAME", "VALID"),
            "round_mode": draw.choice("FLOOR", "CEIL"),
            "format": "NHWC",
            "global_": draw.flag(0.15),
            "activation_type": draw.choice(*BOUNDS),
        }
        if kernel == "MaxPooling":
            draw.add_extremes(x)
        compare.check(builder, x, fusion, run(getattr(nnacl, kernel), x, fusion), rtol=1e-6)
