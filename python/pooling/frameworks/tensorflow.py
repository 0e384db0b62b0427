"""The ops of `tf.raw_ops`. Lists cover every dimension, in the order of `data_format`."""

from ._descriptor import Code, Shaped, Sizes, build


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
def max_pool(
    input: Shaped, ksize: Sizes, strides: Sizes, padding: str, explicit_paddings: Sizes = (),
    data_format: str = "NHWC",
) -> str:
    """`MaxPool`, over space or over channels."""
    return build("tensorflow.max_pool", locals())


def avg_pool(
    value: Shaped, ksize: Sizes, strides: Sizes, padding: str, data_format: str = "NHWC",
) -> str:
    """`AvgPool`."""
    return build("tensorflow.avg_pool", locals())


def max_pool3d(
    input: Shaped, ksize: Sizes, strides: Sizes, padding: str, data_format: str = "NDHWC",
) -> str:
    """`MaxPool3D`."""
    return build("tensorflow.max_pool3d", locals())


def avg_pool3d(
    input: Shaped, ksize: Sizes, strides: Sizes, padding: str, data_format: str = "NDHWC",
) -> str:
    """`AvgPool3D`."""
    return build("tensorflow.avg_pool3d", locals())


def max_pool_with_argmax(
    input: Shaped, ksize: Sizes, strides: Sizes, padding: str, Targmax: Code = "int64",
    include_batch_in_index: bool = False,
) -> str:
    """`MaxPoolWithArgmax`, of NHWC data."""
    return build("tensorflow.max_pool_with_argmax", locals())
