"""TensorFlow Lite and LiteRT."""

from ._descriptor import Code, Quantization, Shaped, build


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
def pool2d(
    input: Shaped, builtin_code: Code, padding: Code = "SAME", stride_w: int = 0, stride_h: int = 0,
    filter_width: int = 0, filter_height: int = 0, fused_activation_function: Code = "NONE", *,
    input_quantization: Quantization | None = None, output_quantization: Quantization | None = None,
) -> str:
    """`AVERAGE_POOL_2D`, `MAX_POOL_2D` or `L2_POOL_2D`, with its `Pool2DOptions`."""
    return build("tflite.pool2d", locals())
