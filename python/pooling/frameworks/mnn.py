"""Alibaba MNN."""

from ._descriptor import Code, Shaped, Sizes, build


# utils/generate_builders.py writes the rest from Descriptors.def.
# fmt: off
def pool(
    input: Shaped, padX: int = 0, padY: int = 0, isGlobal: bool = False, kernelX: int = 0,
    kernelY: int = 0, strideX: int = 0, strideY: int = 0, type: Code = "MAXPOOL",
    padType: Code = "CAFFE", *, ceilModel: bool = True, pads: Sizes | None = None,
    countType: Code = "DEFAULT", format: str = "NCHW",
) -> str:
    """The `Pool` table of a model. `pads` is top, left, bottom, right."""
    return build("mnn.pool", locals())
