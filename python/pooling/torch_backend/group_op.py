"""`torch.ops.pooling.group`, which runs one group on tensors in whatever layouts they have."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import torch

from .._importers.fields import complete_order
from ..torch.kernels import Compiler, ShapeOperand, make_compiler
from .programs import Dynamic, Function, Program, decode
from .sizes import example_size
from .terms import Term

# With dynamic shapes each size has a call, though they share their code.
_MAX_CALLS = 4096


def _orders(program: Program, strides: Sequence[Sequence[int]], sizes: Sequence[int]) -> Any:
    """For each input, its dimensions from the outermost, without those known to have size 1."""

    def order(term: Term, stride: Sequence[int]) -> list[int]:
        shape = _shape(term, sizes)
        dims = [dim for dim, size in enumerate(term.shape) if size != 1]
        return sorted(dims, key=lambda dim: (-stride[dim], shape[dim] == 1))

    return list(map(order, program.inputs, strides))


def _shape(term: Term, sizes: Sequence[Any]) -> list[Any]:
    return [sizes[size.position] if isinstance(size, Dynamic) else size for size in term.shape]


def _dense_strides(shape: Sequence[Any], order: Sequence[int]) -> list[Any]:
    strides, stride = [0] * len(shape), 1
    for dim in reversed(complete_order(order, range(len(shape)))):
        strides[dim], stride = stride, stride * shape[dim]
    return strides


def _view(shape: Sequence[int], strides: Sequence[int], order: Sequence[int]) -> Any:
    """The arguments of `as_strided` that give the function's view of a tensor, if it needs one."""
    if list(order) == list(range(len(shape))):
        return None
    return [shape[dim] for dim in order], [strides[dim] for dim in order]


def _as_operand(x: torch.Tensor, view: Any) -> torch.Tensor:
    x = x.detach() if x.requires_grad and torch.is_grad_enabled() else x
    x = x.view(torch.int8) if x.dtype is torch.bool else x
    return x.as_strided(*view) if view else x


@lru_cache
def _compiler(options: str) -> Compiler:
    return make_compiler(json.loads(options))


class _Call:
    """All that is the same in calls with these layouts and sizes."""

    def __init__(
        self, text: str, device: torch.device, sizes: Sequence[int], *strides: Sequence[int]
    ) -> None:
        program = decode(text)
        orders = _orders(program, strides, sizes)
        function = Function(program, orders, len(sizes))
        self._executable = _compiler(json.dumps(program.options))(str(function), device)
        self._device = device
        shapes = [_shape(term, sizes) for term in program.inputs]
        self._input_views = list(map(_view, shapes, strides, orders))
        declared = (None,) * len(sizes)
        self._sizes = [ShapeOperand(sizes, declared, device).tensor] if function.reads_sizes else []
        self._results, self._result_views = [], []
        for term, order in zip(program.results, function.result_orders, strict=True):
            shape = _shape(term, sizes)
            self._results.append((shape, _dense_strides(shape, order), term.dtype))
            self._result_views.append(_view(*self._results[-1][:2], order))

    def __call__(self, inputs: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        results = [
            torch.empty_strided(shape, strides, dtype=dtype, device=self._device)
            for shape, strides, dtype in self._results
        ]
        out = tuple(map(_as_operand, results, self._result_views))
        self._executable(*map(_as_operand, inputs, self._input_views), *self._sizes, out=out)
        return results


_get_call = lru_cache(_MAX_CALLS)(_Call)


def _run(text: str, inputs: list[torch.Tensor], sizes: list[int]) -> list[torch.Tensor]:
    call = _get_call(text, inputs[0].device, tuple(sizes), *map(torch.Tensor.stride, inputs))
    return call(inputs)


def _run_fake(text: str, inputs: list[torch.Tensor], sizes: list[Any]) -> list[torch.Tensor]:
    program = decode(text)
    strides = [list(map(example_size, x.stride())) for x in inputs]
    function = Function(
        program, _orders(program, strides, list(map(example_size, sizes))), len(sizes)
    )
    results = []
    for term, order in zip(program.results, function.result_orders, strict=True):
        shape = _shape(term, sizes)
        results.append(
            inputs[0].new_empty_strided(shape, _dense_strides(shape, order), dtype=term.dtype)
        )
    return results


_library = torch.library.Library("pooling", "FRAGMENT")
# Without this tag, Inductor would copy its channels-last tensors back to eager mode's layouts.
_library.define(
    "group(str program, Tensor[] inputs, SymInt[] sizes) -> Tensor[]",
    tags=[torch.Tag.flexible_layout, torch.Tag.pt2_compliant_tag],
)
_library.impl("group", _run, "CompositeExplicitAutograd")
torch.library.register_fake("pooling::group", _run_fake, lib=_library)

GROUP = torch.ops.pooling.group.default
