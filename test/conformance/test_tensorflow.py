"""TensorFlow's own CPU kernels."""

import os

os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"

import numpy as np
import pytest
import tensorflow as tf

from pooling import frameworks

FLOATS = ["float32", "float32", "float32", "float64", "float16"]


def run(op, x, parameters):
    name = "value" if op == "AvgPool" else "input"
    try:
        results = getattr(tf.raw_ops, op)(**{name: tf.constant(x)}, **parameters)
    except (tf.errors.OpError, ValueError):
        return None
    return [y.numpy() for y in (results if isinstance(results, tuple) else [results])]


def draw_window(draw, rank):
    return {
        "ksize": [draw.choice(*[1] * 30, 2), *draw.integers(1, 4, rank), 1],
        "strides": [1, *draw.integers(1, 5, rank), 1],
        "padding": draw.choice("SAME", "SAME", "VALID"),
    }


@pytest.mark.parametrize(
    ("op", "builder"),
    [
        ("AvgPool", frameworks.tensorflow.avg_pool),
        ("AvgPool3D", frameworks.tensorflow.avg_pool3d),
        ("MaxPool3D", frameworks.tensorflow.max_pool3d),
    ],
)
def test_pool(compare, op, builder):
    rank = 3 if op.endswith("3D") else 2
    for draw in compare.draws():
        x, parameters = draw.image(rank, True), draw_window(draw, rank)
        compare.check(builder, x, parameters, run(op, x, parameters), rtol=1e-6)


def test_max_pool(compare):
    for draw in compare.draws():
        x = draw.image(2, True, draw.choice(*FLOATS, "int8", "uint8", "int16", "int32"))
        parameters = draw_window(draw, 2)
        if draw.flag(0.3):
            pads = [
                draw.integer(0, k - draw.flag(0.9)) for k in parameters["ksize"][1:3] for _ in "ab"
            ]
            parameters |= {"padding": "EXPLICIT", "explicit_paddings": [0, 0, *pads, 0, 0]}
        elif draw.flag(0.2):
            x = draw.data([*x.shape[:3], 12], x.dtype)
            parameters["ksize"] = parameters["strides"] = [1, 1, 1, draw.integer(2, 6)]
        draw.add_extremes(x)
        compare.check(frameworks.tensorflow.max_pool, x, parameters, run("MaxPool", x, parameters))


def test_max_pool_with_argmax(compare):
    for draw in compare.draws():
        x = draw.image(2, True, draw.choice(*FLOATS, "int8", "uint8", "int32"))
        parameters = draw_window(draw, 2) | {"include_batch_in_index": draw.flag()}
        if draw.flag(0.3):
            parameters["Targmax"] = "int32"
        draw.add_extremes(x)
        expected = run("MaxPoolWithArgmax", x, parameters)
        compare.check(frameworks.tensorflow.max_pool_with_argmax, x, parameters, expected)


def test_tensorflow_still_has_the_listed_departures():
    def pool(op, values, kernel):
        lead = [1] * (3 if op.endswith("3D") else 2)
        window = {"ksize": [*lead, kernel, 1], "strides": [*lead, 1, 1], "padding": "VALID"}
        return run(op, np.float32(values).reshape(*lead, -1, 1), window)[0].ravel().tolist()

    assert np.isnan(pool("MaxPoolWithArgmax", [np.nan, 1, 3, 2], 4))
    assert pool("MaxPool3D", [1, 5, np.nan, 2], 4) == [2]
