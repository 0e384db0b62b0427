"""Values that a framework gives and the plain op does not. test/conformance has random cases."""

from functools import partial

import numpy as np
import pytest
import torch

import pooling
from pooling.frameworks import TensorSpec, acl, mindspore, mnn, nnapi, paddle, tensorflow, tflite

GREATEST = np.finfo(np.float32).max


def run(source, target, x):
    return pooling.compile(source, target=target, threads=1)(x)


def dynamic(x):
    return TensorSpec((None,) * x.ndim, x.dtype)


@pytest.fixture(params=[np.asarray, dynamic], ids=["static", "dynamic"])
def check(request, target):
    def check(builder, x, expected):
        y = run(builder(request.param(x)), target, x)
        np.testing.assert_array_equal(y.ravel(), np.ravel(expected))
        assert y.dtype == x.dtype

    return check


def arm(kind, size, layout, steps=None, zero_point=0, **options):
    is_global = size is None
    info = acl.PoolingLayerInfo(
        kind, size or (0, 0), layout, steps or acl.PadStrideInfo(), is_global_pooling=is_global
    )
    return partial(acl.pooling_layer, pool_info=info, input_quantization=(1, zero_point), **options)


def test_mnn_reads_the_nearest_edge(check):
    x = np.random.default_rng(0).standard_normal((2, 3, 5, 7), np.float32)
    padded = np.pad(x, [(0, 0), (0, 0), (3, 4), (1, 2)], "edge")
    expected = padded.reshape(2, 3, 6, 2, 5, 2).max((3, 5))
    window = {"kernelX": 2, "kernelY": 2, "strideX": 2, "strideY": 2}
    check(partial(mnn.pool, padX=1, padY=3, **window), x, expected)


def test_mnn_has_no_edge_to_read_in_an_empty_input(target):
    x = np.zeros((1, 1, 1, 0), np.float32)
    source = mnn.pool(dynamic(x), padX=2, kernelX=2, kernelY=1, strideX=2, strideY=1)
    with pytest.raises(pooling.Error):
        run(source, target, x)


def test_mnn_cuts_an_int8_kernel_to_the_input(target):
    x = np.int8([[[[1, 2, 3]]]])
    pool = partial(mnn.pool, kernelX=5, kernelY=1, strideX=1, strideY=1)
    assert run(pool(x, padX=2), target, x).ravel().tolist() == [1, 2, 3]
    assert run(pool(x, padType="SAME"), target, x).ravel().tolist() == [2, 3, 3]
    any_size = pooling.compile(pool(dynamic(x), padX=2), target=target)
    assert any_size(np.int8([[[[5, 4, 3, 2, 1]]]])).ravel().tolist() == [5, 5, 5, 4, 3]
    with pytest.raises(pooling.Error, match="dynamic axis 3 is shorter than the kernel, 5"):
        any_size(x)


def test_paddle_divides_zero_by_zero_only_at_the_border(check):
    mean = partial(paddle.pool2d, kernel_size=[1, 1], paddings=[0, 2], pooling_type="avg")
    check(mean, np.float32([[[[7]]]]), [0, np.nan, 7, np.nan, 0])


def test_paddle_fills_an_adaptive_max_from_sliding_windows(check):
    pool = partial(paddle.pool2d, kernel_size=[1, 2], adaptive=True)
    check(pool, np.float32([[[[1, 2, 3, 4]]]]), [2, 3])


def test_paddle_dilates_as_pytorch_does(target):
    x = np.random.default_rng(0).standard_normal((1, 2, 7, 8, 9), np.float32)
    window = [2, 3, 2], [1, 2, 2], [1, 1, 0]
    expected = torch.ops.aten.max_pool3d_with_indices(torch.from_numpy(x), *window, [3, 2, 1])
    results = run(paddle.max_pool3d_with_index(x, *window, dilations=[3, 2, 1]), target, x)
    np.testing.assert_equal(results, tuple(y.numpy() for y in expected))


def test_paddle_lets_a_dilated_kernel_exceed_the_input_by_less_than_a_stride(target):
    x = np.float32([[[[1, 5, 3, 9]]]])
    source = paddle.max_pool2d_with_index(x, [1, 3], [1, 2], dilations=[1, 2])
    assert [y.item() for y in run(source, target, x)] == [3, 2]


def test_lite_kernels_clamp_a_sum_that_overflows(target):
    x = np.full((1, 1, 2, 1), GREATEST)
    for source in (
        tflite.pool2d(x, "AVERAGE_POOL_2D", "VALID", 1, 1, 2, 1),
        mindspore.avg_pool_fusion(x, [1, 2], format="NHWC"),
    ):
        assert run(source, target, x).item() == GREATEST


def test_tensorflow_centers_sparse_3d_windows(check):
    x = np.arange(1, 11, dtype=np.float32).reshape(1, 1, 1, 10, 1)
    window = {"ksize": [1, 1, 1, 2, 1], "strides": [1, 1, 1, 5, 1], "padding": "SAME"}
    check(partial(tensorflow.max_pool3d, **window), x, [3, 8])


def test_arm_assembly_rounds_half_up(check):
    check(arm("AVG", (2, 2), "NHWC"), np.uint8([1, 1, 0, 0]).reshape(1, 2, 2, 1), [1])


def test_arm_assembly_averages_padded_int8(check):
    # The padding adds code 0 whatever the zero point. The means are -1.5, 0.5 and 2.
    steps = acl.PadStrideInfo(pad_left=1, pad_right=1)
    x = np.int8([-3, 4, -3, 4]).reshape(1, 2, 2, 1)
    check(arm("AVG", (2, 2), "NHWC", steps, zero_point=9), x, [-1, 1, 2])


def test_arm_truncates_small_nchw_means(check):
    check(arm("AVG", None, "NCHW"), np.uint8([1, 1, 1, 0]).reshape(1, 1, 2, 2), [0])
    check(arm("AVG", None, "NCHW"), np.uint8([1, 1, 1, 0]).reshape(1, 1, 1, 4), [1])


def test_arm_requantizes_nchw_padding_as_code_zero(check):
    steps = acl.PadStrideInfo(pad_left=1)
    pool = arm("AVG", (2, 1), "NCHW", steps, zero_point=10, output_quantization=(0.5, 100))
    check(pool, np.uint8([[[[40, 255]]]]), [120, 255])


@pytest.mark.parametrize(
    "source",
    [
        mnn.pool(TensorSpec((1, 3, None, None), "int8"), 1, 1, False, 3, 3, 2, 2),
        mindspore.max_pool_fusion(TensorSpec((1, 3, 8, 8), "float16"), [3, 3]),
        paddle.pool2d(TensorSpec((1, 3, 8, 8)), [3, 3]),
    ],
    ids=["mnn", "mindspore", "paddle"],
)
def test_nnapi_takes_a_start_value_for_no_activation(source):
    quantization = (1, 0) if "xi8" in source else None
    assert nnapi.from_op(source, input_quantization=quantization).operands.fuse_code == 0
