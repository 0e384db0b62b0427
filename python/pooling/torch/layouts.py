"""The order of a tensor's dimensions in memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch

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
