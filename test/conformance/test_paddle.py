"""The phi kernels of PaddlePaddle, on the CPU."""

import numpy as np
import paddle
import pytest

from pooling import frameworks


def run(op, x, parameters):
    """Passes `parameters` by position, which also checks the order of ours."""
    try:
        results = getattr(paddle._C_ops, op)(paddle.to_tensor(x), *parameters.values())
        return [y.numpy() for y in (results if isinstance(results, tuple | list) else [results])]
    except (ValueError, RuntimeError):
        return None


def check(compare, op, x, parameters, **options):
    builder = getattr(frameworks.paddle, op)
    assert builder.__code__.co_varnames[1 : 1 + len(parameters)] == tuple(parameters)
    compare.check(builder, x, parameters, run(op, x, parameters), **options)


def draw_dtype(draw):
    return draw.choice(*["float32"] * 6, *["float64"] * 3, "float16")


def draw_pool(draw, rank):
    is_last = draw.flag()
    kernel = draw.integers(1, 4, rank)
    pads = [draw.integer(0, k) for k in kernel for _ in range(2)]
    return draw.image(rank, is_last, draw_dtype(draw)), {
        "kernel_size": kernel,
        "strides": draw.integers(1, 3, rank),
        "paddings": draw.choice(pads, pads[::2]),
        "ceil_mode": draw.flag(),
        "exclusive": draw.flag(),
        "data_format": ("N{}C" if is_last else "NC{}").format("DHW"[-rank:]),
        "pooling_type": draw.choice("max", "avg"),
        "global_pooling": draw.flag(0.1),
        "adaptive": draw.flag(0.15),
        "padding_algorithm": draw.choice("EXPLICIT", "EXPLICIT", "SAME", "VALID"),
    }


@pytest.mark.parametrize("rank", [2, 3])
def test_pool(compare, rank):
    op = f"pool{rank}d"
    for draw in compare.draws():
        x, parameters = draw_pool(draw, rank)
        if parameters["pooling_type"] == "max":
            draw.add_extremes(x)
        check(compare, op, x, parameters)


def test_lp_pool(compare):
    for draw in compare.draws():
        x, parameters = draw_pool(draw, 2)
        p = draw.choice(1.0, 2.0, 3.0, 2.5, np.inf, 0.0)
        parameters |= {"pooling_type": "lp", "norm_type": p}
        check(compare, "lp_pool2d", x, parameters, rtol=1e-5)


@pytest.mark.parametrize("rank", [2, 3])
def test_max_pool_with_index(compare, rank):
    op = f"max_pool{rank}d_with_index"
    for draw in compare.draws():
        kernel = draw.integers(1, 4, rank)
        parameters = {
            "kernel_size": kernel,
            "strides": draw.integers(1, 3, rank),
            "paddings": [draw.integer(0, k) for k in kernel],
            "global_pooling": draw.flag(0.1),
            "adaptive": draw.flag(0.15),
            "ceil_mode": draw.flag(),
        }
        x = draw.add_extremes(draw.image(rank, False, draw_dtype(draw)))
        x[draw.rng.random(x.shape) < 0.1] = np.nan
        check(compare, op, x, parameters)


@pytest.mark.parametrize("rank", [2, 3])
def test_fractional_max_pool(compare, rank):
    for draw in compare.draws():
        x = draw.data([2, 3, *draw.integers(4, 20, rank)], draw_dtype(draw))
        draw.add_extremes(x)
        has_kernel = draw.flag()
        parameters = {
            # With a kernel, Paddle divides by one less than the output size.
            "output_size": draw.integers(2, 7, rank) if has_kernel else draw.integers(1, 4, rank),
            "kernel_size": draw.integers(1, 3, rank) if has_kernel else [0] * rank,
            "random_u": draw.integer(1, 999) / 1000,
            "return_mask": True,
        }
        check(compare, f"fractional_max_pool{rank}d", x, parameters)


def test_nan_in_a_plain_max_still_depends_on_its_position():
    def pool(*values):
        return paddle.nn.functional.max_pool2d(paddle.to_tensor(np.float32([[[values]]])), [1, 4])

    assert pool(1, 5, np.nan, 2).item() == 2
    assert np.isnan(pool(1, 5, 2, np.nan).item())
