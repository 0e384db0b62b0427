"""Arm Compute Library. `backend` is "NEON", for the AArch64 kernels, or "OPENCL"."""

from dataclasses import KW_ONLY, dataclass, field

from .. import _native
from ._descriptor import Quantization, Shaped, Sizes, build, encode, type_of


@dataclass(frozen=True)
class Status:
    """True if the layer is valid."""

    error_description: str = ""

    def __bool__(self) -> bool:
        return not self.error_description


def validate(
    src: Shaped,
    dst: Shaped | None,
    pool_info: "PoolingLayerInfo",
    indices: Shaped | None = None,
    *,
    backend: str = "NEON",
    input_quantization: Quantization | None = None,
    output_quantization: Quantization | None = None,
) -> Status:
    """Says whether the layer is valid, and builds nothing. A `dst` of None is not checked."""
    arguments = dict(locals())
    try:
        for name, tensor in (("dst", dst), ("indices", indices)):
            arguments[name] = None if tensor is None else type_of(tensor)
        _native.validate_descriptor("acl.pooling_layer", *encode(arguments))
    except _native.Error as error:
        return Status(str(error))
    return Status()


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
@dataclass(frozen=True)
class PadStrideInfo:
    """The pads are keywords in Python, since Arm's constructors order them in different ways."""

    stride_x: int = 1
    stride_y: int = 1
    _: KW_ONLY
    pad_left: int = 0
    pad_right: int = 0
    pad_top: int = 0
    pad_bottom: int = 0
    round: str = "FLOOR"


@dataclass(frozen=True)
class PoolingLayerInfo:
    """`pool_type` is "MAX", "AVG" or "L2", and `pool_size` is width, height."""

    pool_type: str = "MAX"
    pool_size: Sizes = (0, 0)
    data_layout: str = "NCHW"
    pad_stride_info: PadStrideInfo = field(default_factory=PadStrideInfo)
    exclude_padding: bool = False
    fp_mixed_precision: bool = False
    use_inf_as_limit: bool = True
    use_kernel_indices: bool = False
    _: KW_ONLY
    is_global_pooling: bool = False


def pooling_layer(
    src: Shaped, pool_info: PoolingLayerInfo, *, backend: str = "NEON", has_indices: bool = False,
    input_quantization: Quantization | None = None, output_quantization: Quantization | None = None,
) -> str:
    """`NEPoolingLayer` or `CLPoolingLayer`. QASYMM8 is uint8 and QASYMM8_SIGNED is int8."""
    return build("acl.pooling_layer", locals())
