"""The operands with which NNAPI computes a pooling op, or why there are none."""

import itertools
import re

import numpy as np
import pytest

import pooling
from pooling.frameworks import TensorSpec, nnapi, paddle

IMAGE = TensorSpec((1, 8, 8, 8))
UNIT = {"input_quantization": (1, 0)}


def run(source, target, *inputs):
    return pooling.compile(source, target=target, threads=1)(*inputs)


def random(*shape, dtype=np.float32):
    return np.random.default_rng(0).integers(-60, 60, shape).astype(dtype)


def function(op, shape="1x5x8x3", element="f32"):
    name, attributes = op.split(" ", 1)
    source = f"tensor<{shape}x{element}>"
    result = f"tensor<{'?x' * len(shape.split('x'))}{element}>"
    return f"""func.func @f(%x: {source}) -> {result} {{
      %y = pooling.{name} %x {attributes} : {source} -> {result}
      return %y : {result}
    }}"""


def test_nnapi_operands_put_the_width_first_and_the_odd_pad_last():
    source = function(
        "max axes [1, 2] sliding<kernel = [2, 5], stride = [1, 2], padding = same_end>"
        " clamp<min = 0.0, max = 6.0>"
    )
    assert nnapi.from_op(source) == (17, (1, 2, 0, 1, 2, 1, 5, 2, 3, False))


@pytest.mark.parametrize(
    ("op", "shape", "dtype"),
    [
        (
            "max axes [2, 3] sliding<kernel = [3, 2], stride = [2, 2], rounding = ceil>",
            "1x5x8x3",
            "f32",
        ),
        (
            "max axes [1, 2] sliding<kernel = [3, 3], stride = [2, 3], rounding = ceil>",
            "?x?x?x?",
            "f32",
        ),
        (
            "max axes [1, 2] sliding<kernel = [2, 4], padding = same_begin> clamp<min = 0.0>",
            "?x?x?x?",
            "f32",
        ),
        (
            "max axes [2] sliding<kernel = [3], stride = [3], low = [1], high = [1],"
            " rounding = ceil_drop>",
            "1x5x8x3",
            "f32",
        ),
        ("avg axes [1, 2] global clamp<min = -1.0, max = 1.0>", "1x5x8x3", "f32"),
        ("avg axes [1, 2] adaptive<size = [5, 2]>", "1x5x8x3", "f32"),
        (
            "avg axes [2] sliding<kernel = [3], stride = [3], rounding = ceil> divisor<padded>",
            "1x5x8x3",
            "f32",
        ),
        ("avg axes [3] sliding<kernel = [2]> divisor<constant, value = 2>", "1x5x8x3", "f32"),
        (
            "lp axes [1, 2] sliding<kernel = [2, 3], low = [1, 2]> p 2.0 abs divisor<valid>",
            "1x5x8x3",
            "f32",
        ),
        (
            "avg axes [1] sliding<kernel = [2]> rescale<rounding = half_away>"
            " clamp<min = -9.0, max = 3.0>",
            "1x5x8x3",
            "i8",
        ),
        ("avg axes [1] sliding<kernel = [4]> rescale<rounding = bias_trunc>", "1x5x8x3", "ui8"),
        (
            "avg axes [1] sliding<kernel = [4]>"
            " rescale<input_zero_point = 131, output_zero_point = 131, rounding = half_up>",
            "1x5x8x3",
            "ui8",
        ),
    ],
)
def test_nnapi_computes_what_the_op_does(op, shape, dtype):
    x = (
        random(1, 5, 8, 3)
        .astype(int)
        .astype({"f32": "float32", "i8": "int8", "ui8": "uint8"}[dtype])
    )
    quantization = {"f32": None, "i8": (0.5, -9), "ui8": (0.5, 131)}[dtype]
    source = function(op, shape, dtype)
    operation, operands = nnapi.from_op(source, input_quantization=quantization)
    back = nnapi.explicit_pool(x, *operands, operation=operation, input_quantization=quantization)
    np.testing.assert_array_equal(run(back, "reference", x), run(source, "reference", x))


def test_nnapi_gets_every_small_window_right_or_says_why_not():
    x = random(1, 1, 7, 1)
    expressed = 0
    for k, s, low, high, rounding, divisor in itertools.product(
        (2, 3), (2, 3), (0, 1), (0, 2), ("floor", "ceil", "ceil_drop"), ("valid", "mirrored")
    ):
        window = (
            f"kernel = [{k}], stride = [{s}], low = [{low}], high = [{high}], rounding = {rounding}"
        )
        for shape in ("1x1x7x1", "1x1x?x1"):
            source = function(f"avg axes [2] sliding<{window}> divisor<{divisor}>", shape)
            try:
                operation, operands = nnapi.from_op(source)
            except pooling.Error as error:
                assert re.search("less than the kernel|number of valid taps", str(error))  # noqa: PT017
                continue
            back = nnapi.explicit_pool(x, *operands, operation=operation)
            np.testing.assert_array_equal(run(back, "reference", x), run(source, "reference", x))
            expressed += 1
    assert expressed > 60


INEXPRESSIBLE = {
    "it has no min pool": function("min axes [1, 2] global"),
    "it takes no magnitudes": function("max axes [1, 2] global abs"),
    "it returns no indices": paddle.max_pool2d_with_index(IMAGE, [2, 2]),
    "it has no fractional windows": paddle.fractional_max_pool2d(
        IMAGE, output_size=[3, 3], random_u=0.5, return_mask=False
    ),
    "it has only L2, but p is 3": function("lp axes [1] global p 3.0 divisor<valid>"),
    "its L2 is the root of a mean": function("lp axes [1] global p 2.0"),
    "not axes [1, 3] of rank 4": function("max axes [1, 3] global"),
    "not axes [2] of rank 3": function("max axes [2] global", "1x2x3"),
    "that along axis 1 is 2": function("max axes [1] sliding<kernel = [2], dilation = [2]>"),
    "not known to divide it evenly": function("max axes [2] adaptive<size = [3]>"),
    "depends on the dynamic size of axis 1": function("max axes [1] global", "1x?x8x3"),
    "number of valid taps": function(
        "avg axes [1] sliding<kernel = [2], low = [1]> divisor<padded>"
    ),
    "a pad must be less than the kernel": function("max axes [1] sliding<kernel = [2], low = [2]>"),
    "no fuse code stands for": function("max axes [1] global clamp<min = 0.0, max = 5.0>"),
    "but holds f64": function("max axes [1] global", element="f64"),
    "expects one pool, but the module has 0": "",
    "the module also has 'tensor.empty'": function("max axes [1] global").replace(
        "return", "%e = tensor.empty() : tensor<1xf32>\nreturn"
    ),
}


@pytest.mark.parametrize("reason", INEXPRESSIBLE)
def test_nnapi_says_why_it_cannot_express_an_op(reason):
    with pytest.raises(pooling.Error, match=re.escape(reason)):
        nnapi.from_op(INEXPRESSIBLE[reason])


@pytest.mark.parametrize(
    "rescale",
    [
        "",
        "rescale<rounding = half_even>",
        "rescale<rounding = half_up>",
        "rescale<scale = 2.0, rounding = half_away>",
        "rescale<input_zero_point = 3, output_zero_point = 3, rounding = half_away>",
    ],
)
def test_nnapi_has_one_way_to_round(rescale):
    with pytest.raises(pooling.Error, match="half away from zero"):
        nnapi.from_op(function(f"avg axes [1] global {rescale}", element="i8"), **UNIT)
