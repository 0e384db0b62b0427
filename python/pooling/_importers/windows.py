"""The pooling dialect's window attributes, and the static sizes that they give.

These sizes restate the dialect's, since an importer needs each op's type before there is any IR
to infer it from. The verifier holds every one to the dialect's own, so a mistake is a refusal.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .._native import Error


def _check_sizes(name: str, values: Sequence[int], rank: int, least: int) -> None:
    if len(values) != rank:
        raise Error(f"expected {rank} values for the {name}, but got {list(values)}")
    if any(value < least for value in values):
        raise Error(f"the {name} must be at least {least}, but got {list(values)}")


BORDERS = ("edge", "reflect", "wrap")


def check_border(border: str, reach: int, size: int | None) -> None:
    """Checks that `border` extends an axis of `size` by `reach` elements."""
    if size is None:
        return
    most = {"reflect": size - 1, "wrap": size}.get(border, reach)
    if size == 0 or reach > most:
        raise Error(f"the border '{border}' cannot extend a size of {size} by {reach}")


@dataclass(frozen=True)
class Sliding:
    """A sliding window. Both ONNX and PyTorch mean `ceil_drop` by `ceil`.

    `border` is empty, or one of `BORDERS`.
    """

    kernel: Sequence[int]
    stride: Sequence[int]
    dilation: Sequence[int]
    low: Sequence[int]
    high: Sequence[int]
    ceil: bool = False
    same: str = ""
    border: str = ""

    def __post_init__(self) -> None:
        for name in ("kernel", "stride", "dilation"):
            _check_sizes(name, getattr(self, name), len(self.kernel), least=1)
        for pads in (self.low, self.high):
            _check_sizes("pads of one side", pads, len(self.kernel), least=0)

    @classmethod
    def identity(cls) -> Sliding:
        return cls([1], [1], [1], [0], [0])

    def extent(self, axis: int) -> int:
        return (self.kernel[axis] - 1) * self.dilation[axis] + 1

    def floor_high(self, axis: int) -> int:
        """The end pad that gives as many outputs under floor rounding, at any input size."""
        high = self.high[axis]
        if not self.ceil:
            return high
        return min(high + self.stride[axis], max(high, self.extent(axis))) - 1

    def output_size(self, axis: int, size: int | None) -> int | None:
        if size is None:
            return None
        if self.same:
            return -(-size // self.stride[axis])
        slack = size + self.low[axis] + self.floor_high(axis) - self.extent(axis)
        if slack < 0:
            raise Error(f"a window of extent {self.extent(axis)} does not fit a size of {size}")
        return slack // self.stride[axis] + 1

    def reach(self, axis: int, size: int) -> int:
        """How far windows reach beyond either end."""
        total = ((self.output_size(axis, size) or 1) - 1) * self.stride[axis] + self.extent(axis)
        if self.same:
            return max(total - size + 1, 0) // 2
        return max(self.low[axis], total - self.low[axis] - size)

    def __str__(self) -> str:
        fields = [f"kernel = {list(self.kernel)}"]
        for name, default in (("stride", 1), ("dilation", 1), ("low", 0), ("high", 0)):
            if any(value != default for value in getattr(self, name)):
                fields.append(f"{name} = {list(getattr(self, name))}")
        if self.same:
            fields.append(f"padding = {self.same}")
        if self.ceil:
            fields.append("rounding = ceil_drop")
        if self.border:
            fields.append(f"border = {self.border}")
        return f"sliding<{', '.join(fields)}>"


class Global:
    def output_size(self, axis: int, size: int | None) -> int:
        return 1

    def __str__(self) -> str:
        return "global"


@dataclass(frozen=True)
class Adaptive:
    size: Sequence[int]

    def output_size(self, axis: int, size: int | None) -> int:
        return self.size[axis]

    def __str__(self) -> str:
        return f"adaptive<size = {list(self.size)}>"


@dataclass(frozen=True)
class Fractional(Adaptive):
    kernel: Sequence[int]

    def __str__(self) -> str:
        return f"fractional<size = {list(self.size)}, kernel = {list(self.kernel)}>"


Window = Sliding | Global | Adaptive
