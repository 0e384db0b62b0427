"""Compiled functions that take PyTorch's tensors in any layout."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch

from .._importers.ir import Shape, Size, Tensor, argument, print_function
from .._native import Error
from ..executable import Executable
from .layouts import Layout

Compiler = Callable[[str, torch.device], Executable]


@dataclass(frozen=True)
class Operand:
    """A tensor whose dimensions are those of `value` once they are put in memory's order."""

    value: Tensor
    layout: Layout


class ShapeOperand:
    """Passes `shape` to a kernel, as the later sizes of a tensor that has no elements."""

    def __init__(self, shape: Sequence[int], declared: Shape, device: torch.device) -> None:
        self.tensor = torch.empty((0, *shape), dtype=torch.uint8, device=device)
        self.value = argument((0, *declared), "ui8")
        self.sizes: list[Size] = self.value.sizes()[1:]


class Kernel:
    def __init__(
        self,
        compiler: Compiler,
        device: torch.device,
        inputs: Sequence[Operand],
        results: Sequence[Operand],
        shape: ShapeOperand | None = None,
    ) -> None:
        arguments = [operand.value for operand in (*inputs, shape) if operand]
        source = print_function("main", arguments, [result.value for result in results])
        self._executable = compiler(source, device)
        self._orders = [
            None if operand.layout.is_row_major else operand.layout.dims
            for operand in (*inputs, *results)
        ]
        self._shapes = [shape.tensor] if shape else []

    def __call__(self, inputs: Sequence[torch.Tensor], results: Sequence[torch.Tensor]) -> None:
        """An input is copied only if it is not dense in its layout. Results must be."""
        views = [
            tensor.permute(order) if order else tensor
            for tensor, order in zip((*inputs, *results), self._orders, strict=True)
        ]
        try:
            self._executable(*views[: len(inputs)], *self._shapes, out=tuple(views[len(inputs) :]))
        except Error as error:
            # A GPU reports the faults of earlier calls, which eager mode would not find again.
            if results[0].is_cuda:
                raise RuntimeError(str(error)) from None
            raise
