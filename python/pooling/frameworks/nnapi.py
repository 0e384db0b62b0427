"""Android NNAPI, in both directions."""

from typing import NamedTuple

from .. import _native
from ._descriptor import Code, Quantization, Shaped, build


class Operands(NamedTuple):
    """Operands 1 to 10 of a pool with explicit padding. Operand 0 is the input."""

    padding_left: int
    padding_right: int
    padding_top: int
    padding_bottom: int
    stride_width: int
    stride_height: int
    filter_width: int
    filter_height: int
    fuse_code: int
    use_nchw: bool


class Operation(NamedTuple):
    """The arguments of `ANeuralNetworksModel_addOperation`. `type` is an `OperationCode`."""

    type: int
    operands: Operands


def from_op(source: str, *, input_quantization: Quantization | None = None) -> Operation:
    """Expresses the one op of `source` in NNAPI, or raises `pooling.Error` with the reason."""
    code, (*integers, use_nchw) = _native.to_nnapi(source, input_quantization)
    return Operation(code, Operands._make([*integers, bool(use_nchw)]))


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
def explicit_pool(
    input: Shaped, padding_left: int, padding_right: int, padding_top: int, padding_bottom: int,
    stride_width: int, stride_height: int, filter_width: int, filter_height: int,
    fuse_code: Code = "NONE", use_nchw: bool = False, *, operation: Code,
    input_quantization: Quantization | None = None, output_quantization: Quantization | None = None,
) -> str:
    """A pool with explicit padding, from its operands in order."""
    return build("nnapi.explicit_pool", locals())


def implicit_pool(
    input: Shaped, padding_scheme: Code, stride_width: int, stride_height: int, filter_width: int,
    filter_height: int, fuse_code: Code = "NONE", use_nchw: bool = False, *, operation: Code,
    input_quantization: Quantization | None = None, output_quantization: Quantization | None = None,
) -> str:
    """A pool with implicit padding, from its operands in order."""
    return build("nnapi.implicit_pool", locals())
