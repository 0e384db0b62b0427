"""The builders of `pooling.frameworks`. test/conformance compares them with the frameworks."""

import dataclasses
import inspect
import re
import runpy
from functools import partial
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import torch

import pooling
from pooling import _native
from pooling.frameworks import (
    TensorSpec,
    acl,
    cann,
    mindspore,
    mnn,
    nnapi,
    nnrt,
    paddle,
    tensorflow,
    tflite,
)

IMAGE = TensorSpec((1, 8, 8, 8))
VOLUME = TensorSpec((1, 8, 8, 8, 8))
DYNAMIC = TensorSpec((None,) * 4)
CODES = TensorSpec((1, 8, 8, 8), "int8")
UNIT = {"input_quantization": (1, 0)}


def run(source, target, *inputs):
    return pooling.compile(source, target=target, threads=1)(*inputs)


def random(*shape, dtype=np.float32):
    return np.random.default_rng(0).integers(-60, 60, shape).astype(dtype)


def arm(src, *info, has_indices=False, backend="NEON", quantized=(), **fields):
    """An Arm layer from the fields of its two structures."""
    names = [field.name for field in dataclasses.fields(acl.PadStrideInfo)]
    steps = acl.PadStrideInfo(**{name: fields.pop(name) for name in names if name in fields})
    quantizations = dict(
        zip(("input_quantization", "output_quantization"), quantized, strict=False)
    )
    info = acl.PoolingLayerInfo(*info, pad_stride_info=steps, **fields)
    return acl.pooling_layer(src, info, has_indices=has_indices, backend=backend, **quantizations)


# Each builder with arguments that it accepts.
ACCEPTED = {
    cann.max_pool3d_with_argmax: {"self": VOLUME, "kernelSize": [2]},
    mnn.pool: {"input": IMAGE, "kernelX": 3, "kernelY": 3, "strideX": 2, "strideY": 2},
    nnapi.explicit_pool: {"input": IMAGE, "operation": "MAX_POOL_2D"}
    | dict.fromkeys(nnapi.Operands._fields[:8], 1)
    | {"filter_width": 2, "filter_height": 2},
    nnapi.implicit_pool: {"input": IMAGE, "operation": 1, "padding_scheme": 1}
    | dict.fromkeys(nnapi.Operands._fields[4:8], 2),
    mindspore.max_pool_fusion: {"input": IMAGE, "kernel_size": [3, 3]},
    mindspore.avg_pool_fusion: {"input": IMAGE, "kernel_size": [3, 3]},
    nnrt.max_pool: {"input": IMAGE, "kernelSize": [3, 3]},
    nnrt.avg_pool: {"input": IMAGE, "kernelSize": [3, 3]},
    paddle.pool2d: {"x": IMAGE, "kernel_size": [3, 3]},
    paddle.pool3d: {"x": VOLUME, "kernel_size": [3, 3, 3]},
    paddle.lp_pool2d: {"x": IMAGE, "kernel_size": [3, 3], "norm_type": 2},
    paddle.max_pool2d_with_index: {"x": IMAGE, "kernel_size": [3, 3]},
    paddle.max_pool3d_with_index: {"x": VOLUME, "kernel_size": [3, 3, 3]},
    paddle.fractional_max_pool2d: {"x": IMAGE, "output_size": [3, 3]},
    paddle.fractional_max_pool3d: {"x": VOLUME, "output_size": [3, 3, 3]},
    tensorflow.max_pool: {"input": IMAGE, "ksize": [1, 2, 2, 1], "strides": [1] * 4}
    | {"padding": "VALID"},
    tensorflow.avg_pool: {"value": IMAGE, "ksize": [1, 2, 2, 1], "strides": [1] * 4}
    | {"padding": "VALID"},
    tensorflow.max_pool3d: {"input": VOLUME, "ksize": [1, 2, 2, 2, 1], "strides": [1] * 5}
    | {"padding": "SAME"},
    tensorflow.avg_pool3d: {"input": VOLUME, "ksize": [1, 2, 2, 2, 1], "strides": [1] * 5}
    | {"padding": "SAME"},
    tensorflow.max_pool_with_argmax: {"input": IMAGE, "ksize": [1, 2, 2, 1], "strides": [1] * 4}
    | {"padding": "VALID"},
    tflite.pool2d: {"input": IMAGE, "builtin_code": "MAX_POOL_2D", "stride_w": 1, "stride_h": 1}
    | {"filter_width": 2, "filter_height": 2},
}


def name_of(builder):
    return f"{builder.__module__.rpartition('.')[2]}.{builder.__name__}"


@pytest.mark.parametrize("builder", ACCEPTED, ids=name_of)
def test_defaults_are_those_of_the_cpp_descriptor(builder):
    """A parameter of None is left to C++."""
    unset = dict.fromkeys(inspect.signature(builder).parameters)
    source = builder(**ACCEPTED[builder])
    assert builder(**unset | ACCEPTED[builder]) == source
    pooling.compile(source, target="reference")


def test_signatures_are_up_to_date():
    """If not, run utils/generate_builders.py."""
    script = runpy.run_path(str(Path(__file__).parents[3] / "utils/generate_builders.py"))
    modules = dict(script["generate"]())
    assert len(modules) == 9
    for module, text in modules.items():
        assert module.read_text() == text


def changed(builder, *tensor, **changes):
    arguments = ACCEPTED[builder] | changes
    if tensor:
        arguments[next(iter(arguments))] = tensor[0]
    return partial(builder, **arguments)


def spec(dtype):
    return TensorSpec(IMAGE.shape, dtype)


huawei = partial(changed, cann.max_pool3d_with_argmax)
fractional = partial(changed, paddle.fractional_max_pool2d)
tf_max = partial(changed, tensorflow.max_pool)
HUGE = TensorSpec((1, 1, 2**11, 2**11, 2**11))

REFUSALS = {
    # Arguments of any builder
    "expects an array or a TensorSpec, but got (1, 2)": changed(mnn.pool, (1, 2)),
    "a shape lists sizes or None, but got (1, -1)": changed(mnn.pool, TensorSpec((1, -1))),
    "element type complex64 is not supported": changed(mnn.pool, spec("complex64")),
    "kernelX must be an integer, but is 2.5": changed(mnn.pool, kernelX=2.5),
    "isGlobal must be a bool, but is 1": changed(mnn.pool, isGlobal=1),
    "kernel_size must be a list of integers, but is 3": changed(paddle.pool2d, kernel_size=3),
    "strideX must fit in 32 bits, but is 4294967296": changed(mnn.pool, strideX=2**32),
    "cannot pool axis 2, which has size 0": changed(mnn.pool, TensorSpec((1, 1, 0, 4))),
    "the sizes overflow 64 bits": changed(mnn.pool, TensorSpec((2**20,) * 4)),
    "f32 takes no quantization": changed(tflite.pool2d, **UNIT),
    "i8 needs the quantization of the input": changed(tflite.pool2d, CODES),
    "the input scale must be positive": changed(tflite.pool2d, CODES, input_quantization=(0, 0)),
    "zero point 128 is out of range": changed(tflite.pool2d, CODES, input_quantization=(1, 128)),
    # CANN
    "the input must have rank 4 or 5, but has rank 3": huawei(TensorSpec((4, 4, 4))),
    "must hold one of f32, f16, bf16, but holds f64": huawei(spec("float64")),
    "kernelSize must have 1 or 3 entries, but is [2, 2]": huawei(kernelSize=[2, 2]),
    "padding must have 1 or 3 entries, but is []": huawei(padding=[]),
    "dilation[0] must be at least 1, but is 0": huawei(dilation=[0]),
    "padding 2 exceeds half of kernelSize 2": huawei(padding=[2], dilation=[4]),
    "along axis 2: one spans 9 cells, but the padded input has 8": huawei(dilation=[8]),
    "i32 cannot hold the greatest index, 8589934591": huawei(HUGE),
    # MNN
    "kernelY must be at least 1, but is 0": partial(mnn.pool, IMAGE),
    "padX and padY must be 0 unless padType is CAFFE": changed(mnn.pool, padType="SAME", padX=1),
    "pads must be 0 unless padType is CAFFE": changed(mnn.pool, padType=1, pads=[1, 0, 0, 0]),
    "pads must have 4 entries, but is [1, 1]": changed(mnn.pool, pads=[1, 1]),
    "padType must be one of CAFFE (0), VALID (1), SAME (2), but is 3": changed(mnn.pool, padType=3),
    # NNAPI and TFLite
    "along axis 2 it is 2 and the kernel is 2": changed(nnapi.explicit_pool, padding_right=2),
    "padding_top must be at least 0, but is -1": changed(nnapi.explicit_pool, padding_top=-1),
    "padding_scheme must be one of SAME (1), VALID (2)": changed(
        nnapi.implicit_pool, padding_scheme=0
    ),
    "fuse_code must be one of NONE (0)": changed(nnapi.implicit_pool, fuse_code=4),
    "must share a quantization": changed(
        nnapi.implicit_pool, CODES, **UNIT, output_quantization=(2, 0)
    ),
    "L2_POOL_2D needs floats, not i8": changed(tflite.pool2d, CODES, builtin_code=12, **UNIT),
    "stride_w must be at least 1, but is 0": changed(tflite.pool2d, stride_w=0),
    # Arm
    "must hold one of f32, f16, i8, ui8, but holds i16": partial(arm, spec("int16"), "MAX", (2, 2)),
    "pool_size.height must be at least 1, but is 0": partial(arm, IMAGE),
    "L2 needs floats, not i8": partial(arm, CODES, "L2", (2, 2)),
    "CLPoolingLayer: a pad must be less than the kernel": partial(
        arm, IMAGE, "MAX", (2, 2), pad_top=2, backend="OPENCL"
    ),
    "NEPoolingLayer: a pad must be less than the kernel": partial(
        arm, CODES, "MAX", (2, 2), pad_top=2
    ),
    "quantized NHWC data needs exclude_padding": partial(
        arm, spec("uint8"), "AVG", (2, 2), "NHWC", pad_top=1, quantized=[(1, 0)]
    ),
    "only MAX returns indices": partial(arm, IMAGE, "AVG", (2, 2), has_indices=True),
    "indices need floats, not i8": partial(arm, CODES, "MAX", (2, 2), has_indices=True),
    "need a 2x2 pool, but it is 3x2": partial(arm, IMAGE, "MAX", (3, 2), has_indices=True),
    "need a 2x2 pool, not a global one": partial(
        arm, IMAGE, is_global_pooling=True, has_indices=True
    ),
    "use_kernel_indices needs NHWC": partial(
        arm, IMAGE, "MAX", (2, 2), has_indices=True, use_kernel_indices=True
    ),
    "CLPoolingLayer: source indices need a 2x2 pool": partial(
        arm,
        IMAGE,
        "MAX",
        (3, 3),
        "NHWC",
        has_indices=True,
        use_kernel_indices=True,
        backend="OPENCL",
    ),
    "is out of range for f32": partial(
        arm, CODES, "MAX", (2, 2), quantized=[(1e30, 0), (1e-30, 0)]
    ),
    # MindSpore Lite and NNRt
    "pad must have 4 entries, but is [1, 1]": changed(mindspore.max_pool_fusion, pad=[1, 1]),
    "a window along axis 2 holds only padding": changed(
        mindspore.avg_pool_fusion, pad=[3, 0, 0, 0]
    ),
    "a padded global pool needs a static size along axis 2": changed(
        mindspore.max_pool_fusion, DYNAMIC, global_=True, pad=[1] * 4
    ),
    "takes padMode or padList, but not both": changed(nnrt.max_pool, padMode=0, padList=[1] * 4),
    "padMode must be one of SAME (0), VALID (1), but is 2": changed(nnrt.avg_pool, padMode=2),
    "activationType must be one of NONE (0), RELU (1), RELU6 (2)": changed(
        nnrt.avg_pool, activationType=3
    ),
    # Paddle
    "pool3d: the input must have rank 5, but has rank 4": changed(paddle.pool3d, IMAGE),
    "only the CUDA back end takes bf16": changed(paddle.pool2d, spec(ml_dtypes.bfloat16)),
    "paddings must have 2 or 4 entries, but is [1]": changed(paddle.pool2d, paddings=[1]),
    'data_format must be one of NCDHW, NDHWC, but is "NCHW"': changed(
        paddle.pool3d, data_format="NCHW"
    ),
    "one spans 10 cells, but the padded input has 8": changed(
        paddle.pool2d, kernel_size=[10, 1], strides=[2, 2]
    ),
    "above the kernel size needs a static size": changed(
        paddle.pool2d, DYNAMIC, strides=[4, 4], ceil_mode=True, padding_algorithm="SAME"
    ),
    "norm_type must be +inf, or finite and not 0": changed(paddle.lp_pool2d, norm_type=0),
    "only the CUDA back end takes f16": changed(paddle.lp_pool2d, spec("float16")),
    "paddings must have 2 entries": changed(paddle.max_pool2d_with_index, paddings=[1] * 4),
    "7 windows need 9 cells along axis 2, but it has 8": fractional(
        output_size=[7, 2], kernel_size=[3, 3]
    ),
    "kernel_size must be 0 along all axes or none": fractional(kernel_size=[0, 2]),
    "random_u must be in [0, 1)": fractional(random_u=1),
    # TensorFlow
    "ksize must have 4 entries, but is [2, 2]": tf_max(ksize=[2, 2]),
    "cannot pool the batch": tf_max(strides=[2, 1, 1, 1]),
    "explicit_paddings needs EXPLICIT padding": tf_max(explicit_paddings=[0] * 8),
    "cannot pad the batch or the channels": tf_max(padding="EXPLICIT", explicit_paddings=[1] * 8),
    "only MaxPool takes EXPLICIT padding": changed(tensorflow.avg_pool, padding="EXPLICIT"),
    "only MaxPool pools channels": changed(tensorflow.avg_pool, ksize=[1, 1, 1, 2]),
    "pools channels or space": tf_max(ksize=[1, 2, 2, 2]),
    "pooling channels needs strides equal to ksize": tf_max(ksize=[1, 1, 1, 2]),
    "ksize 3 does not divide 8 channels": tf_max(ksize=[1, 1, 1, 3], strides=[1, 1, 1, 3]),
}


@pytest.mark.parametrize("reason", REFUSALS)
def test_refusal(reason):
    with pytest.raises(pooling.Error, match=re.escape(reason)):
        REFUSALS[reason]()


@pytest.mark.parametrize(
    ("builder", "input_type", "parameters", "reason"),
    [
        ("mnn.conv", "tensor<f32>", "{}", "there is no builder 'mnn.conv'"),
        ("mnn.pool", "tensor<*xf32>", "{}", "'tensor<*xf32>' is no ranked tensor type"),
        ("mnn.pool", "tensor<", "{}", "'tensor<' is no ranked tensor type"),
        ("mnn.pool", "tensor<f32>", "{", "the parameters are no JSON"),
        ("mnn.pool", "tensor<f32>", "[]", "the parameters must be a JSON object"),
        ("mnn.pool", "tensor<f32>", '{"padZ": 1}', "has no parameter 'padZ'"),
    ],
)
def test_refusal_by_the_c_api(builder, input_type, parameters, reason):
    with pytest.raises(pooling.Error, match=re.escape(reason)):
        _native.build_descriptor(builder, input_type, parameters)


def test_tensors_and_numpy_values_serve_as_arguments():
    x = torch.zeros(IMAGE.shape, dtype=torch.bfloat16)
    assert paddle.pool2d(x, np.array([2, 3]), ceil_mode=np.True_, backend="CUDA") == paddle.pool2d(
        spec("bfloat16"), (2, 3), ceil_mode=True, backend="CUDA"
    )


@pytest.mark.parametrize(
    ("shape", "dtype", "window", "indices"),
    [
        ((2, 5, 6, 7), torch.float32, ([2], [], [1], [1], True), "INT32"),
        ((2, 3, 7, 6, 9), torch.float16, ([3, 2, 3], [2], [1, 0, 1], [2, 1, 2], True), "INT64"),
        ((1, 2, 6, 6, 6), torch.bfloat16, ([3], [1, 2, 3], [0], [1], False), "INT32"),
    ],
)
def test_cann_has_the_rules_of_pytorch(shape, dtype, window, indices, target):
    x = torch.from_numpy(random(*shape)).to(dtype)
    x[x == 7] = np.nan
    values, positions = torch.ops.aten.max_pool3d_with_indices(x, *window)
    y, i = run(cann.max_pool3d_with_argmax(x, *window, indicesType=indices), target, x)
    assert (y.dtype, i.dtype) == (dtype, getattr(torch, indices.lower()))
    np.testing.assert_array_equal(y.float(), values.float())
    np.testing.assert_array_equal(i, positions)


def test_cann_numbers_one_volume_in_either_format(target):
    x = random(2, 3, 4, 5, 6)
    last = np.ascontiguousarray(np.moveaxis(x, 1, -1))
    _, first_indices = run(cann.max_pool3d_with_argmax(x, [2]), target, x)
    _, last_indices = run(cann.max_pool3d_with_argmax(last, [2], format="NDHWC"), target, last)
    np.testing.assert_array_equal(np.moveaxis(last_indices, -1, 1), first_indices)


@pytest.mark.parametrize(
    "builder",
    [
        partial(
            mnn.pool,
            kernelX=3,
            kernelY=2,
            strideX=2,
            strideY=3,
            padType="SAME",
            type="AVEPOOL",
            format="NHWC",
        ),
        partial(
            paddle.pool2d,
            kernel_size=[3, 2],
            strides=[2, 2],
            ceil_mode=True,
            padding_algorithm="SAME",
        ),
        partial(nnrt.avg_pool, global_=True, activationType="RELU6"),
    ],
)
def test_dynamic_sizes_give_what_static_ones_do(builder, target):
    x = random(2, 7, 10, 5)
    np.testing.assert_allclose(run(builder(DYNAMIC), target, x), run(builder(x), target, x), 1e-6)


def test_nnrt_builds_the_mindspore_primitive():
    def body(source):
        return source.splitlines()[1]

    sizes = (IMAGE, [3, 4], [2, 3])
    for ours, lite, rounding in (
        (nnrt.max_pool, mindspore.max_pool_fusion, "FLOOR"),
        (nnrt.avg_pool, mindspore.avg_pool_fusion, "CEIL"),
    ):
        assert body(ours(*sizes, padMode=0, activationType=2)) == body(
            lite(*sizes, pad_mode="SAME", format="NHWC", activation_type="RELU6")
        )
        assert body(ours(*sizes, padList=[2, 0, 1, 1], roundMode=1, activationType=1)) == body(
            lite(*sizes, [2, 0, 1, 1], "PAD", rounding, "NHWC", activation_type="RELU")
        )


def test_paddle_takes_the_draw_that_it_would_make(target):
    x = random(2, 3, 11, 13)
    given = run(paddle.fractional_max_pool2d(x, [4, 5], random_u=0.7), target, x)
    drawn = run(paddle.fractional_max_pool2d(x, [4, 5]), target, x, np.full((1, 1, 2), 0.7, "f"))
    np.testing.assert_equal(drawn, given)


def test_paddle_cuda_counts_the_whole_kernel_in_3d(target):
    x = np.ones((1, 1, 3, 3, 3), np.float16)
    window = {"strides": [2] * 3, "ceil_mode": True, "exclusive": False, "pooling_type": "avg"}
    y = run(paddle.pool3d(x, [2] * 3, **window, backend="CUDA"), target, x)
    assert y.ravel().tolist() == [1, 0.5, 0.5, 0.25, 0.5, 0.25, 0.25, 0.125]


@pytest.mark.parametrize(("is_mixed", "mean"), [(False, np.inf), (True, 60000)])
def test_arm_sums_f16_in_f16_unless_mixed(is_mixed, mean, target):
    x = np.full((1, 1, 1, 2), 60000, np.float16)
    source = arm(x, "AVG", (2, 1), fp_mixed_precision=is_mixed, backend="OPENCL")
    assert run(source, target, x).item() == mean


def test_arm_kernel_indices_of_a_global_pool(target):
    x = random(2, 3, 5, 4)
    source = arm(
        x, data_layout="NHWC", is_global_pooling=True, use_kernel_indices=True, has_indices=True
    )
    _, indices = run(source, target, x)
    assert indices.dtype == np.uint32
    np.testing.assert_array_equal(indices.reshape(2, 4), x.reshape(2, 15, 4).argmax(1))


def arm_codes(kind, layout, backend, *quantized):
    return lambda x: arm(x, kind, (2, 1), layout, stride_x=2, backend=backend, quantized=quantized)


def lite_codes(builder, source, result, **options):
    return partial(
        builder,
        kernel_size=[1, 2],
        strides=[1, 2],
        input_quantization=source,
        output_quantization=result,
        **options,
    )


@pytest.mark.parametrize(
    ("builder", "is_nhwc", "expected"),
    [
        # The means are 2.5, 5.5 and 120, and the maxima 3, 6 and 127.
        (arm_codes("AVG", "NCHW", "NEON", (1, 0)), False, [3, 6, 120]),
        (arm_codes("AVG", "NCHW", "OPENCL", (1, 0)), False, [2, 5, 120]),
        # One step, with the zero point 1 - trunc(3 * 2).
        (arm_codes("AVG", "NHWC", "NEON", (2, 3), (1, 1)), True, [0, 6, 127]),
        # Two halvings, each of which rounds half up: 5 becomes 3, and then 2.
        (arm_codes("MAX", "NHWC", "NEON", (1, 1), (4, 0)), True, [1, 2, 32]),
        # The zero point 0 - trunc(100 * 2) is no int8.
        (arm_codes("AVG", "NHWC", "NEON", (2, 100), (1, 0)), True, [-128, -128, 40]),
        # Two steps: the means are rounded first.
        (arm_codes("AVG", "NHWC", "OPENCL", (2, 3), (1, 1)), True, [1, 7, 127]),
        (arm_codes("AVG", "NCHW", "OPENCL", (2, 3), (1, 1)), False, [-1, 5, 127]),
        (arm_codes("MAX", "NHWC", "OPENCL", (1, 0), (2, 1)), True, [2, 4, 64]),
        (lite_codes(mindspore.avg_pool_fusion, (2, 3), (1, 1)), False, [1, 7, 127]),
        (
            lite_codes(mindspore.avg_pool_fusion, (2, 3), (1, 1), activation_type="RELU6"),
            False,
            [1, 7, 7],
        ),
        (lite_codes(mindspore.max_pool_fusion, (1, 0), (2, 1)), False, [3, 4, 65]),
    ],
)
def test_requantization(builder, is_nhwc, expected, target):
    x = np.int8([2, 3, 5, 6, 113, 127]).reshape((1, 1, 6, 1) if is_nhwc else (1, 1, 1, 6))
    y = run(builder(x), target, x)
    assert (y.dtype, y.ravel().tolist()) == (np.int8, expected)


def test_fused_activation_clamps_codes(target):
    x = np.uint8([0, 100, 255]).reshape(1, 1, 3, 1)
    for code, expected in enumerate([[0, 100, 255], [90, 100, 255], [87, 93, 93], [90, 100, 105]]):
        source = tflite.pool2d(x, "MAX_POOL_2D", 0, 1, 1, 1, 1, code, input_quantization=(0.4, 90))
        assert run(source, target, x).ravel().tolist() == expected


def test_arm_validate_returns_a_status():
    info = acl.PoolingLayerInfo("MAX", (2, 2), "NHWC", acl.PadStrideInfo(2, 2))
    dst = TensorSpec((1, 4, 4, 8))
    assert acl.validate(IMAGE, dst, info, dst._replace(dtype="uint32"))
    assert acl.validate(IMAGE, None, info)
    for reason, status in {
        "dst must be tensor<1x4x4x8xf32>, but is tensor<1x8x8x8xf32>": acl.validate(
            IMAGE, IMAGE, info
        ),
        "but is tensor<1x4x4x8xf16>": acl.validate(IMAGE, dst._replace(dtype="float16"), info),
        "indices must be tensor<1x4x4x8xui32>": acl.validate(
            IMAGE, dst, info, dst._replace(dtype="int32")
        ),
        "no window fits along axis 1": acl.validate(TensorSpec((1, 1, 4, 8)), None, info),
    }.items():
        assert not status
        assert reason in status.error_description


def test_arm_back_ends_accept_different_layers():
    steps = acl.PadStrideInfo(pad_left=1)
    padded_mean = acl.PoolingLayerInfo("AVG", (2, 2), "NHWC", steps)
    assert acl.validate(CODES, None, padded_mean, **UNIT)
    assert not acl.validate(spec("uint8"), None, padded_mean, **UNIT)
    assert acl.validate(spec("uint8"), None, padded_mean, **UNIT, backend="OPENCL")
    wide_pad = acl.PoolingLayerInfo("MAX", (1, 1), "NHWC", steps)
    assert acl.validate(IMAGE, None, wide_pad)
    assert not acl.validate(IMAGE, None, wide_pad, backend="OPENCL")
