"""The order of a tensor's dimensions in memory, and the one that eager mode gives to results."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch._prims_common import suggest_memory_format

_T = TypeVar("_T")


@dataclass(frozen=True)
class Layout:
    """Lists dimensions from the outermost in memory. A kernel sees tensors in this order."""

    dims: tuple[int, ...]

    @classmethod
    def row_major(cls, ndim: int) -> "Layout":
        return cls(tuple(range(ndim)))

    @classmethod
    def channels_last(cls, ndim: int, rank: int) -> "Layout":
        """For `rank` spatial dimensions, with or without a batch."""
        channel = ndim - rank - 1
        return cls((*range(channel), *range(channel + 1, ndim), channel))

    @classmethod
    def of(cls, x: torch.Tensor) -> "Layout":
        if x.is_contiguous():
            return cls.row_major(x.ndim)
        return cls(tuple(sorted(range(x.ndim), key=lambda dim: -x.stride()[dim])))

    @property
    def is_row_major(self) -> bool:
        return self == self.row_major(len(self.dims))

    def to_memory(self, sizes: Sequence[_T]) -> tuple[_T, ...]:
        return tuple(sizes[dim] for dim in self.dims)

    def from_memory(self, sizes: Sequence[_T]) -> tuple[_T, ...]:
        return tuple(sizes[self.dims.index(dim)] for dim in range(len(self.dims)))

    def long_dims(self, shape: Sequence[int]) -> list[int]:
        """Two layouts put the elements of `shape` in the same places if these agree."""
        return [dim for dim in self.dims if shape[dim] != 1]

    def empty(self, shape: Sequence[int], dtype: torch.dtype, device: torch.device) -> torch.Tensor:
        return torch.empty_permuted(shape, self.dims, dtype=dtype, device=device)


def has_channels_last(x: torch.Tensor, rank: int) -> bool:
    """Whether the channels are the innermost dimension of `x`, dense or not."""
    return not x.is_contiguous() and Layout.of(x).long_dims(x.shape)[-1:] == [x.ndim - rank - 1]


def _keeps_channels_last(name: str, x: torch.Tensor, rank: int, shape: Sequence[int]) -> bool:
    if x.ndim != rank + 2:
        return (
            name.startswith("max_pool3d")
            and not x.is_contiguous()
            and x.movedim(0, -1).is_contiguous()
        )
    if name == "max_pool1d" and x.is_cpu:
        follows_input = x.requires_grad and torch.is_grad_enabled()
    elif name == "adaptive_avg_pool3d":
        follows_input = tuple(shape[2:]) == (1, 1, 1)
    else:
        follows_input = name.startswith("max_pool") if rank == 3 else "fractional" not in name
    image = x.unsqueeze(2) if rank == 1 else x
    return follows_input and suggest_memory_format(image) != torch.contiguous_format


def eager_layout(name: str, x: torch.Tensor, rank: int, shape: Sequence[int]) -> Layout:
    """The layout of the result, of `shape`, that the eager op `name` makes of `x` on a CPU."""
    if rank and _keeps_channels_last(name, x, rank, shape):
        return Layout.channels_last(x.ndim, rank)
    return Layout.row_major(x.ndim)
