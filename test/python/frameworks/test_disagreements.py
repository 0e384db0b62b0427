"""Twenty small inputs on which frameworks disagree, with each framework's answer.

A framework without a builder is stated as an op. A comment marks each departure.
"""

from functools import partial

import numpy as np
import pytest

import pooling
from pooling.frameworks import acl, cann, mindspore, mnn, nnapi, paddle, tensorflow, tflite

INF, NAN = np.inf, np.nan
LOWEST = np.finfo(np.float32).min


@pytest.fixture
def check(target):
    """Checks that `pool`, which takes an array and returns MLIR, gives these flattened results."""

    def check(pool, x, *expected):
        results = pooling.compile(pool(x), target=target, threads=1)(x)
        results = results if isinstance(results, tuple) else (results,)
        for result, wanted in zip(results, expected, strict=True):
            assert result.ravel().tolist() == pytest.approx(wanted, rel=2e-4, nan_ok=True)

    return check


def row(*values, dtype=np.float32):
    """One row, as NCHW."""
    return np.array(values, dtype).reshape(1, 1, 1, -1)


def nhwc(x):
    return np.ascontiguousarray(x.transpose(0, 2, 3, 1))


def op(name, attributes, axes=(3,)):
    def print_function(x):
        element = "i8" if x.dtype == np.int8 else "f32"
        source = f"tensor<{'x'.join(map(str, x.shape))}x{element}>"
        results = f"tensor<?x?x?x?x{element}>"
        names = "%y"
        if "indices" in attributes:
            results, names = f"{results}, tensor<?x?x?x?xi64>", "%y, %i"
        return f"""func.func @f(%x: {source}) -> ({results}) {{
          {names} = pooling.{name} %x axes {list(axes)} {attributes} : {source} -> {results}
          return {names} : {results}
        }}"""

    return print_function


def in_paddle(builder, k, s, pads=(0, 0), **options):
    paddings = [0, *pads] if len(pads) == 1 else [0, 0, *pads]
    return partial(builder, kernel_size=[1, k], strides=[1, s], paddings=paddings, **options)


def paddle_avg(k, s, pads, **options):
    return in_paddle(paddle.pool2d, k, s, pads, pooling_type="avg", **options)


def paddle_argmax(k):
    return in_paddle(paddle.max_pool2d_with_index, k, k, pads=[0])


def in_mnn(k, s, **options):
    return partial(mnn.pool, kernelX=k, kernelY=1, strideX=s, strideY=1, **options)


def in_acl(kind, k, s, pads=(0, 0), layout="NCHW", rounding="FLOOR", **options):
    steps = acl.PadStrideInfo(s, 1, pad_left=pads[0], pad_right=pads[1], round=rounding)
    flags = {name: options.pop(name) for name in ["use_inf_as_limit"] if name in options}
    info = acl.PoolingLayerInfo(kind, (k, 1), layout, steps, **flags)
    return partial(acl.pooling_layer, pool_info=info, **options)


def in_mindspore(builder, k, s, pad=0, **options):
    return partial(builder, kernel_size=[1, k], strides=[1, s], pad=[0, 0, pad, pad], **options)


def in_tflite(kind, k, **options):
    sizes = {"stride_w": k, "stride_h": 1, "filter_width": k, "filter_height": 1}
    return partial(tflite.pool2d, builtin_code=kind, **sizes, **options)


def in_tensorflow(builder, k, s, padding="VALID"):
    return partial(builder, ksize=[1, 1, k, 1], strides=[1, 1, s, 1], padding=padding)


def test_last_window_starts_in_the_padding(check):
    x = row(1, 2, 3, 4, 5)
    window = "sliding<kernel = [2], stride = [2], low = [1], high = [1], rounding = ceil_drop>"
    check(op("max", window), x, [1, 3, 5])
    sizes = {"kernelSize": [1, 1, 2], "padding": [0, 0, 1], "ceilMode": True}
    check(partial(cann.max_pool3d_with_argmax, **sizes), x, [1, 3, 5], [0, 2, 4])
    check(in_acl("MAX", 2, 2, (1, 1), rounding="CEIL"), x, [1, 3, 5, -INF])
    finite = in_acl("MAX", 2, 2, (1, 1), rounding="CEIL", use_inf_as_limit=False)
    check(finite, x, [1, 3, 5, LOWEST])
    check(in_mnn(2, 2, padX=1, type="AVEPOOL", countType="EXCLUDE_PADDING"), x, [1, 2.5, 4.5, 0])
    with pytest.raises(pooling.Error, match="a window along axis 3 holds only padding"):
        in_mindspore(mindspore.avg_pool_fusion, 2, 2, 1, round_mode="CEIL")(x)
    check(in_paddle(paddle.pool2d, 2, 2, (1, 1), ceil_mode=True), x, [1, 3, 5, LOWEST])
    argmax = in_paddle(paddle.max_pool2d_with_index, 2, 2, [1], ceil_mode=True)
    check(argmax, x, [1, 3, 5, LOWEST], [0, 2, 4, -1])
    lite = partial(in_mindspore, mindspore.max_pool_fusion, 2, 2, 1, round_mode="CEIL")
    check(lite(), x, [1, 3, 5, LOWEST])
    check(lite(activation_type="RELU"), x, [1, 3, 5, 0])
    check(in_mnn(2, 2, padX=1), x, [1, 3, 5, 5])
    check(paddle_avg(2, 2, (1, 1), ceil_mode=True), x, [1, 2.5, 4.5, NAN])
    check(in_acl("MAX", 2, 2, (1, 1), rounding="CEIL", backend="OPENCL"), x, [1, 3, 5, -INF])


def test_whether_the_overhang_of_ceil_is_counted(check):
    x = row(1, 2, 3, 4, 5, 6)
    window = "sliding<kernel = [3], stride = [2], low = [1], high = [1], rounding = ceil_drop>"
    counting = partial(paddle_avg, 3, 2, (1, 1), ceil_mode=True, exclusive=False)
    arm = partial(in_acl, "AVG", 3, 2, (1, 1), "NHWC", "CEIL")
    check(op("avg", f"{window} divisor<padded>"), x, [1, 3, 5, 3])
    check(counting(), x, [1, 3, 5, 3])
    check(in_mnn(3, 2, padX=1, type="AVEPOOL"), x, [1, 3, 5, 3])
    check(arm(), nhwc(x), [1, 3, 5, 3])
    check(op("avg", f"{window} divisor<kernel>"), x, [1, 3, 5, 2])
    check(counting(backend="CUDA"), x, [1, 3, 5, 2])
    check(arm(backend="OPENCL"), nhwc(x), [1, 3, 5, 2])
    check(paddle_avg(3, 2, (1, 1), ceil_mode=True), x, [1.5, 3, 5, 6])


def test_whether_a_pad_at_the_end_alone_is_counted(check):
    x = row(1, 2, 3, 4)
    check(
        op("avg", "sliding<kernel = [3], stride = [2], high = [1]> divisor<padded>"), x, [2, 7 / 3]
    )
    check(in_acl("AVG", 3, 2, (0, 1)), x, [2, 7 / 3])
    check(paddle_avg(3, 2, (0, 1), exclusive=False), x, [2, 3.5])
    check(in_mnn(3, 2, pads=[0, 0, 0, 1], type="AVEPOOL", countType="INCLUDE_PADDING"), x, [2, 3.5])
    check(in_acl("AVG", 3, 2, (0, 1), backend="OPENCL"), x, [2, 3.5])


def test_overhang_stays_at_the_end(check):
    window = "sliding<kernel = [3], stride = [3], rounding = ceil_drop>"
    check(op("avg", window), row(1, 2, 3, 4), [2, 4])


def test_side_of_the_odd_same_pad(check):
    x = np.tile(row(1, 2, 3, 4, 5), (1, 1, 5, 1))
    at_end = [2, 4, 5] * 3
    check(lambda x: tensorflow.max_pool(x, [1, 2, 2, 1], [1, 2, 2, 1], "SAME"), nhwc(x), at_end)
    check(lambda x: nnapi.implicit_pool(x, 1, 2, 2, 2, 2, operation=17), nhwc(x), at_end)
    in_same = partial(mnn.pool, kernelX=2, kernelY=2, strideX=2, strideY=2, padType="SAME")
    check(in_same, x, at_end)
    assert nnapi.from_op(in_same(x)).operands[:4] == (0, 1, 0, 1)
    lower = "sliding<kernel = [2, 2], stride = [2, 2], padding = same_begin>"
    check(op("max", lower, axes=(2, 3)), x, [1, 3, 5] * 3)


def test_same_pads_of_a_wide_input(check):
    x = np.tile(row(*range(8)), (1, 1, 4, 1))
    in_same = partial(mnn.pool, kernelX=3, kernelY=3, strideX=1, strideY=1, padType="SAME")
    check(in_same, x, [1, 2, 3, 4, 5, 6, 7, 7] * 4)
    # MNN's NNAPI back end computes the width's pads from the height, and gets none.
    assert nnapi.from_op(in_same(x)).operands[:4] == (1, 1, 1, 1)


def test_same_does_not_crop(check):
    x = row(1, 2, 3, 4, 5, 6)
    check(in_tensorflow(tensorflow.max_pool, 1, 3, "SAME"), nhwc(x), [1, 4])
    check(in_paddle(paddle.pool2d, 1, 3, padding_algorithm="SAME"), x, [1, 4])
    check(in_mnn(1, 3, padType="SAME"), x, [1, 4])


def test_same_pads_for_the_dilated_extent(check):
    window = "sliding<kernel = [2], dilation = [2], padding = same_end>"
    check(op("max", window), row(1, 2, 3, 4, 5), [2, 3, 4, 5, 4])


def test_kernel_longer_than_the_input(check):
    x = row(1, 2)
    check(in_paddle(paddle.pool2d, 3, 2), x, [2])
    check(in_mnn(3, 2, ceilModel=False), x, [2])
    check(in_mindspore(mindspore.max_pool_fusion, 3, 2), x, [2])
    with pytest.raises(pooling.Error, match="no window fits along axis 3"):
        in_acl("MAX", 3, 2)(x)
    # TensorFlow returns an empty tensor.
    with pytest.raises(pooling.Error, match="no window fits along axis 2"):
        in_tensorflow(tensorflow.max_pool, 3, 2)(nhwc(x))


def test_nan_after_the_maximum(check):
    x = row(1, 5, NAN, 2)
    check(op("max", "sliding<kernel = [4]> indices<[2, 3]>"), x, [NAN], [2])
    check(partial(cann.max_pool3d_with_argmax, kernelSize=[1, 1, 4]), x, [NAN], [2])
    check(op("max", "sliding<kernel = [4]> nan<ignore>"), x, [5])
    check(in_tflite("MAX_POOL_2D", 4), nhwc(x), [5])
    check(in_tensorflow(tensorflow.max_pool_with_argmax, 4, 4), nhwc(x), [5], [1])
    check(paddle_argmax(4), x, [5], [1])
    # In Paddle the NaN erases the 5 and is erased by the 2.
    check(in_paddle(paddle.pool2d, 4, 4), x, [NAN])


def test_nan_as_the_first_tap(check):
    x = row(NAN, 1, 3, 2)
    check(op("max", "sliding<kernel = [4]> indices<[2, 3]>"), x, [NAN], [0])
    check(paddle_argmax(4), x, [3], [2])
    # TensorFlow keeps a NaN in this one position.
    check(in_tensorflow(tensorflow.max_pool_with_argmax, 4, 4), nhwc(x), [3], [2])


def test_start_value(check):
    x = row(-INF, -INF, -INF, -INF)
    check(op("max", "sliding<kernel = [4]> indices<[2, 3]>"), x, [-INF], [0])
    check(in_tensorflow(tensorflow.max_pool_with_argmax, 4, 4), nhwc(x), [-INF], [0])
    check(in_tensorflow(tensorflow.max_pool, 4, 4), nhwc(x), [LOWEST])
    check(in_tflite("MAX_POOL_2D", 4), nhwc(x), [LOWEST])
    check(paddle_argmax(4), x, [LOWEST], [-1])
    check(paddle_argmax(2), row(LOWEST, LOWEST), [LOWEST], [-1])
    check(in_mnn(2, 2), row(-3e7, -2e7), [-(2**24)])


def test_numbering_of_one_position(target):
    x = np.zeros((2, 2, 2, 3), np.float32)
    x[1, 1, 0, 2] = 1

    def last_index(pool, x):
        """The last window covers columns 1 and 2 of the last channel of the last item."""
        return pooling.compile(pool(x), target=target, threads=1)(x)[1].ravel()[-1]

    def over(dims):
        return op("max", f"sliding<kernel = [2, 2]> indices<{dims}>", axes=(2, 3))

    def arm(layout, **flags):
        info = acl.PoolingLayerInfo("MAX", (2, 2), layout, **flags)
        return partial(acl.pooling_layer, pool_info=info, has_indices=True)

    argmax = partial(
        tensorflow.max_pool_with_argmax, ksize=[1, 2, 2, 1], strides=[1] * 4, padding="VALID"
    )
    assert last_index(partial(paddle.max_pool2d_with_index, kernel_size=[2, 2]), x) == 2
    assert last_index(over([0, 1, 2, 3]), x) == 20
    assert last_index(over([0, 1, 3, 2]), x) == 22
    assert last_index(argmax, nhwc(x)) == 5
    assert last_index(partial(argmax, include_batch_in_index=True), nhwc(x)) == 17
    assert last_index(arm("NHWC"), nhwc(x)) == 5
    assert last_index(arm("NCHW"), x) == 8
    assert last_index(arm("NHWC", use_kernel_indices=True), nhwc(x)) == 1


def test_l2_as_a_sum_or_a_mean(check):
    x = row(3, 4)
    check(op("lp", "sliding<kernel = [2]> p 2.0 abs"), x, [5])
    check(in_paddle(paddle.lp_pool2d, 2, 2, norm_type=2), x, [5])
    check(in_acl("L2", 2, 2), x, [3.536])
    check(in_tflite("L2_POOL_2D", 2), nhwc(x), [3.536])
    check(lambda x: nnapi.implicit_pool(x, 2, 1, 1, 2, 1, operation=12), nhwc(x), [3.536])


def test_l2_of_a_clipped_window(check):
    x = row(3, 4, 5)
    window = "sliding<kernel = [2], stride = [2], rounding = ceil_drop>"
    check(op("lp", f"{window} p 2.0 divisor<valid> scaled"), x, [5, 7.071])
    check(op("lp", f"{window} p 2.0 abs"), x, [5, 5])
    check(in_paddle(paddle.lp_pool2d, 2, 2, ceil_mode=True, norm_type=2), x, [5, 5])


def test_lp_of_negative_values(check):
    x = row(-3, -4)
    check(op("lp", "sliding<kernel = [2]> p 1.0 abs"), x, [7])
    check(op("lp", "sliding<kernel = [2]> p 3.0 abs"), x, [4.498])
    check(op("max", "sliding<kernel = [2]> abs"), x, [4])
    for p, expected in ((1, -7), (3, NAN), (INF, -3)):
        check(in_paddle(paddle.lp_pool2d, 2, 2, norm_type=p), x, [expected])


def test_rounding_of_integer_means(check):
    pairs = row(2, 3, -2, -3, -2, -2, dtype=np.int8)
    triple = row(3, 3, 3, dtype=np.int8)
    unit = {"input_quantization": (1, 0)}

    def rescaled(rule):
        return lambda k: op("avg", f"sliding<kernel = [{k}], stride = [{k}]> rescale<{rule}>")

    def arm(**backend):
        return lambda k: in_acl("AVG", k, k, layout="NHWC", **unit, **backend)

    for pool, layout, expected in [
        (lambda k: in_tflite("AVERAGE_POOL_2D", k, **unit), nhwc, [3, -3, -2, 3]),
        (rescaled("rounding = half_up, division = fixed30"), np.asarray, [3, -3, -2, 3]),
        (
            lambda k: in_mindspore(mindspore.avg_pool_fusion, k, k, **unit),
            np.asarray,
            [3, -3, -2, 3],
        ),
        (rescaled("rounding = half_even"), np.asarray, [2, -2, -2, 3]),
        (arm(), nhwc, [2, -3, -2, 3]),
        (arm(backend="OPENCL"), nhwc, [3, -2, -1, 3]),
        (lambda k: in_mnn(k, k, type="AVEPOOL"), np.asarray, [2, -3, -2, 2]),
    ]:
        check(pool(2), layout(pairs), expected[:3])
        check(pool(3), layout(triple), expected[3:])


def test_zero_point_before_or_after_rounding(check):
    x = row(2, 3, dtype=np.int8)

    def rescaled(rule):
        zero_points = "input_zero_point = 11, output_zero_point = 11"
        return op("avg", f"sliding<kernel = [2]> rescale<{zero_points}, {rule}>")

    check(in_tflite("AVERAGE_POOL_2D", 2, input_quantization=(1, 11)), nhwc(x), [3])
    check(rescaled("rounding = half_up, division = fixed30"), x, [2])
    check(rescaled("rounding = half_even, round_last = true"), x, [2])
    check(rescaled("rounding = half_even"), x, [3])


def test_last_fractional_window(check):
    # In a falling row, each window's index is its start.
    x = row(*range(0, -12, -1))
    free = partial(
        paddle.fractional_max_pool2d, output_size=[1, 4], kernel_size=[1, 2], random_u=0.9
    )
    check(free, x, [0, -4, -7, -11], [0, 4, 7, 11])

    def pinned(x):
        return free(x).replace(", placement = free", "")

    check(pinned, x, [0, -4, -7, -10], [0, 4, 7, 10])


def test_unpool_decodes_indices_in_the_given_size(target):
    source = """func.func @f(%y: tensor<2x2xf32>, %i: tensor<2x2xi64>) -> tensor<5x5xf32> {
      %x = pooling.unpool %y, %i axes [0, 1] indices<[0, 1]>
          : tensor<2x2xf32>, tensor<2x2xi64> -> tensor<5x5xf32>
      return %x : tensor<5x5xf32>
    }"""
    unpool = pooling.compile(source, target=target, threads=1)
    x = unpool(np.ones((2, 2), np.float32), np.array([[5, 7], [13, 15]]))
    assert np.argwhere(x).tolist() == [[1, 0], [1, 2], [2, 3], [3, 0]]
