"""MindSpore Lite. Lists are height first, and `pad` is top, bottom, left, right."""

from ._descriptor import Code, Quantization, Shaped, Sizes, build


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
def max_pool_fusion(
    input: Shaped, kernel_size: Sizes = (), strides: Sizes = (), pad: Sizes = (),
    pad_mode: Code = "PAD", round_mode: Code = "FLOOR", format: str = "NCHW", global_: bool = False,
    activation_type: Code = "NO_ACTIVATION", *, input_quantization: Quantization | None = None,
    output_quantization: Quantization | None = None,
) -> str:
    """The `MaxPoolFusion` primitive."""
    return build("mindspore.max_pool_fusion", locals())


def avg_pool_fusion(
    input: Shaped, kernel_size: Sizes = (), strides: Sizes = (), pad: Sizes = (),
    pad_mode: Code = "PAD", round_mode: Code = "FLOOR", format: str = "NCHW", global_: bool = False,
    activation_type: Code = "NO_ACTIVATION", *, input_quantization: Quantization | None = None,
    output_quantization: Quantization | None = None,
) -> str:
    """The `AvgPoolFusion` primitive."""
    return build("mindspore.avg_pool_fusion", locals())
