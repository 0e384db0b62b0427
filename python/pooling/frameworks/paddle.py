"""The phi ops of PaddlePaddle. `backend` is "CPU", or "CUDA" for Paddle's own GPU kernels."""

from ._descriptor import Shaped, Sizes, build


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
def pool2d(
    x: Shaped, kernel_size: Sizes, strides: Sizes = (1, 1), paddings: Sizes = (0, 0),
    ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCHW",
    pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT", *, backend: str = "CPU",
) -> str:
    """A max or average. `paddings` is height, width, or else top, bottom, left, right."""
    return build("paddle.pool2d", locals())


def pool3d(
    x: Shaped, kernel_size: Sizes, strides: Sizes = (1, 1, 1), paddings: Sizes = (0, 0, 0),
    ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCDHW",
    pooling_type: str = "max", global_pooling: bool = False, adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT", *, backend: str = "CPU",
) -> str:
    """As `pool2d`, with the depth first."""
    return build("paddle.pool3d", locals())


def lp_pool2d(
    x: Shaped, kernel_size: Sizes, strides: Sizes = (1, 1), paddings: Sizes = (0, 0),
    ceil_mode: bool = False, exclusive: bool = True, data_format: str = "NCHW",
    pooling_type: str = "", global_pooling: bool = False, adaptive: bool = False,
    padding_algorithm: str = "EXPLICIT", norm_type: float = 0.0, *, backend: str = "CPU",
) -> str:
    """The root of a sum of signed powers; a max if `norm_type` is infinite."""
    return build("paddle.lp_pool2d", locals())


def max_pool2d_with_index(
    x: Shaped, kernel_size: Sizes, strides: Sizes = (1, 1), paddings: Sizes = (0, 0),
    global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False, *,
    backend: str = "CPU", dilations: Sizes = (1, 1),
) -> str:
    """A max of NCHW data, and its int32 offsets in the plane."""
    return build("paddle.max_pool2d_with_index", locals())


def max_pool3d_with_index(
    x: Shaped, kernel_size: Sizes, strides: Sizes = (1, 1, 1), paddings: Sizes = (0, 0, 0),
    global_pooling: bool = False, adaptive: bool = False, ceil_mode: bool = False, *,
    backend: str = "CPU", dilations: Sizes = (1, 1, 1),
) -> str:
    """A max of NCDHW data, and its int32 offsets in the volume."""
    return build("paddle.max_pool3d_with_index", locals())


def fractional_max_pool2d(
    x: Shaped, output_size: Sizes, kernel_size: Sizes = (0, 0), random_u: float = 0.0,
    return_mask: bool = True, *, backend: str = "CPU",
) -> str:
    """A max over pseudo-random windows, which are disjoint without a `kernel_size`. Paddle draws a
    `random_u` of 0 anew on every call. The function then takes the draw as a second argument:
    float32 of shape (1, 1, 2), with one value for each axis."""
    return build("paddle.fractional_max_pool2d", locals())


def fractional_max_pool3d(
    x: Shaped, output_size: Sizes, kernel_size: Sizes = (0, 0, 0), random_u: float = 0.0,
    return_mask: bool = True, *, backend: str = "CPU",
) -> str:
    """As `fractional_max_pool2d`. A draw has the shape (1, 1, 3)."""
    return build("paddle.fractional_max_pool3d", locals())
