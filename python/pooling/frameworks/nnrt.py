"""OpenHarmony NNRt. Lists are height first, and `padList` is top, bottom, left, right."""

from ._descriptor import Code, Quantization, Shaped, Sizes, build


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
def max_pool(
    input: Shaped, kernelSize: Sizes = (), strides: Sizes = (), padMode: Code | None = None,
    padList: Sizes = (), roundMode: Code = "FLOOR", global_: bool = False,
    activationType: Code = "NONE", *, format: str = "NHWC",
    input_quantization: Quantization | None = None, output_quantization: Quantization | None = None,
) -> str:
    """`OH_NN_OPS_MAX_POOL`."""
    return build("nnrt.max_pool", locals())


def avg_pool(
    input: Shaped, kernelSize: Sizes = (), strides: Sizes = (), padMode: Code | None = None,
    padList: Sizes = (), roundMode: Code = "FLOOR", global_: bool = False,
    activationType: Code = "NONE", *, format: str = "NHWC",
    input_quantization: Quantization | None = None, output_quantization: Quantization | None = None,
) -> str:
    """`OH_NN_OPS_AVG_POOL`."""
    return build("nnrt.avg_pool", locals())
