"""Compiled functions that take PyTorch's tensors in any layout, on its threads and its stream."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch

from .._importers.ir import Shape, Size, Tensor, argument, print_function
from .._native import Error
from ..executable import Executable, compile
from .layouts import Layout

OPTIONS = ("target", "threads", "cpu", "features", "cache")

_MAX_EXECUTABLES = 512

Compiler = Callable[[str, torch.device], Executable]


def make_compiler(options: Mapping[str, Any]) -> Compiler:
    """Takes the keywords of `pooling.compile`, whose `target` is for tensors on the CPU."""
    if unknown := [name for name in options if name not in OPTIONS]:
        raise Error(f"unknown option {unknown[0]!r}; the options are {', '.join(OPTIONS)}")
    settings = {"cpu": dict(options), "cuda": {**options, "target": "cuda"}}

    @lru_cache(_MAX_EXECUTABLES)
    def compile_for(source: str, device: torch.device) -> Executable:
        if device.type not in settings:
            raise Error(f"there is no target for the device '{device}'")
        return compile(source, **settings[device.type])

    return compile_for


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
    """Computes `results` from `inputs`, each through a view in its layout."""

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
        layouts = [operand.layout for operand in (*inputs, *results)]
        self._orders = [None if layout.is_row_major else layout.dims for layout in layouts]
        self._shapes = [shape.tensor] if shape else []

    def __call__(self, inputs: Sequence[torch.Tensor], results: Sequence[torch.Tensor]) -> None:
        """An input is copied only if it is not dense in its layout. Results must be.

        The caller answers for derivatives, as an op's kernel does.
        """
        tensors = [x.detach() if x.requires_grad else x for x in inputs]
        views = [
            tensor.permute(order) if order else tensor
            for tensor, order in zip((*tensors, *results), self._orders, strict=True)
        ]
        try:
            self._executable(*views[: len(inputs)], *self._shapes, out=tuple(views[len(inputs) :]))
        except Error as error:
            # A GPU reports the faults of earlier calls, which eager mode would not find again.
            if results[0].is_cuda:
                raise RuntimeError(str(error)) from None
            raise
