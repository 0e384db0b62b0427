"""Huawei CANN."""

from ._descriptor import Code, Shaped, Sizes, build


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
def max_pool3d_with_argmax(
    self: Shaped, kernelSize: Sizes, stride: Sizes = (), padding: Sizes = (0,),
    dilation: Sizes = (1,), ceilMode: bool = False, *, indicesType: Code = "INT32",
    format: str = "NCDHW",
) -> str:
    """`aclnnMaxPool3dWithArgmax`. A list has one entry for all axes, or three. An empty stride
    equals the kernel."""
    return build("cann.max_pool3d_with_argmax", locals())
