"""PyTorch's pooling ops: their names, their own kernels, and the strides of their results."""

import re
from collections.abc import Sequence
from typing import Any

import torch
from torch._prims_common import suggest_memory_format

from .layouts import Layout

DEVICE_KEYS = ("CPU", "CUDA")
AUTOGRAD_KEYS = tuple(f"Autograd{key}" for key in DEVICE_KEYS)


class AtenOp:
    """`aten::<name>`, whose twin is `pooling::<twin_name>`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.twin_name = name.removeprefix("_")
        self.overload = getattr(torch.ops.aten, name).default
        self.schema = self.overload._schema
        self.rank = int(re.findall(r"\d", name)[0])
        self.is_backward = name.endswith("_backward")
        # PyTorch has no kernel for these, and spells them with the op that also finds indices.
        self.is_composite = name == f"max_pool{self.rank}d"
        self.parameters: list[str] = [argument.name for argument in self.schema.arguments]
        self.input_position = self.parameters.index("self")
        self._defaults = [argument.default_value for argument in self.schema.arguments]
        keys = DEVICE_KEYS + AUTOGRAD_KEYS * self.is_composite
        self.kernels = {key: torch.library.get_kernel(self.overload, key) for key in keys}

    @property
    def twin(self) -> Any:
        return getattr(torch.ops.pooling, self.twin_name).default

    def bind(self, values: Sequence[Any]) -> dict[str, Any]:
        """Names the arguments. The dispatcher leaves out the last ones if they are the defaults."""
        return dict(zip(self.parameters, (*values, *self._defaults[len(values) :]), strict=True))

    def result_layout(self, x: torch.Tensor) -> Layout:
        """The layout that PyTorch's kernel gives to its results, where `x` is the pooled tensor."""
        if x.ndim != self.rank + 2:
            is_last = (
                self.name.startswith("max_pool3d")
                and not self.is_backward
                and not x.is_contiguous()
                and x.movedim(0, -1).is_contiguous()
            )
        elif self.rank == 2:
            is_last = "fractional" not in self.name and _suggests_channels_last(x)
        else:
            is_last = self.name.startswith("max_pool3d") and _suggests_channels_last(x)
        return Layout.channels_last(x.ndim, self.rank) if is_last else Layout.row_major(x.ndim)


def _suggests_channels_last(x: torch.Tensor) -> bool:
    return suggest_memory_format(x) != torch.contiguous_format


_DIFFERENTIABLE = (
    "max_pool{}d_with_indices",
    "avg_pool{}d",
    "adaptive_max_pool{}d",
    "_adaptive_avg_pool{}d",
    "fractional_max_pool{}d",
)
_PATTERNS = (
    *_DIFFERENTIABLE,
    *(f"{pattern}_backward" for pattern in _DIFFERENTIABLE),
    "max_pool{}d",
    "max_unpool{}d",
)
# PyTorch spells its other 1-D pools with those of two dimensions.
_NAMES = ("max_pool1d", *(pattern.format(rank) for pattern in _PATTERNS for rank in (2, 3)))

OPS = {name: AtenOp(name) for name in _NAMES}
