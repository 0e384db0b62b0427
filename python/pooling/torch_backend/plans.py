"""Turns a traced pool, and the tensors of one call, into kernels and the results they fill."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import torch
from torch.fx import Node
from torch.fx.experimental.symbolic_shapes import is_concrete_int
from torch.fx.node import map_arg

from .._importers import pool_ops, tensor_ops
from .._importers.ir import Tensor, argument
from .._importers.pool_ops import Pool
from .._importers.torch_ops import Arguments, Converter, element_of
from .._native import Error
from .kernels import Compiler, Kernel, Operand, ShapeOperand
from .layouts import Layout, eager_layout, has_channels_last

REDUCTIONS = ("mean", "amax", "amin")

_INDEX_TYPES = {"i32": torch.int32, "i64": torch.int64}

Tensors = Sequence[torch.Tensor]


@dataclass(frozen=True)
class TracedPool:
    """An ATen pool, whose `arguments` hold nodes for tensors and for dynamic numbers.

    `eager` is PyTorch's own implementation, which takes those arguments as keywords.
    """

    name: str
    convert: Converter
    eager: Callable[..., Any]
    arguments: dict[str, Any]
    dtype: torch.dtype
    reads_indices: bool = False

    @cached_property
    def inputs(self) -> list[Node]:
        """The nodes among the arguments, starting with the pooled tensor."""
        nodes = [self.arguments["self"]]
        map_arg(self.arguments, nodes.append)
        return list(dict.fromkeys(nodes))

    @property
    def rank(self) -> int:
        """The number of spatial dimensions, or 0 for a reduction."""
        match = re.search(r"pool(\d)d", self.name)
        return int(match[1]) if match else 0


def _choose_layout(pool: TracedPool, x: torch.Tensor) -> Layout:
    """The layout in which the kernels work, which reads `x` in place if any does."""
    if not pool.rank:
        return Layout.of(x)
    if has_channels_last(x, pool.rank):
        return Layout.channels_last(x.ndim, pool.rank)
    return Layout.row_major(x.ndim)


def _as_argument(value: Tensor) -> Tensor:
    return argument(value.shape, value.element)


class Plan:
    """Runs `pool` on tensors like those among `values`, which are at `positions`.

    Its kernels leave open the sizes that the trace does, so plans for other sizes share them.
    """

    def __init__(self, pool: TracedPool, values: Sequence[Any], compiler: Compiler) -> None:
        x = values[0]
        self._pool = pool
        self._compiler = compiler
        self._device = x.device
        self._input_shape = x.shape
        self._layout = _choose_layout(pool, x)
        self.positions = [i for i, value in enumerate(values) if isinstance(value, torch.Tensor)]
        self._numbers = [None if i in self.positions else value for i, value in enumerate(values)]
        self.needs_gradient = self._check_gradient([values[i] for i in self.positions])
        self.dropped_axes = [] if pool.arguments.get("keepdim", True) else pool.arguments["dim"]

        exact = self._convert(self._bind(values, is_exact=True)[1])[0]
        self._shape = tuple(size or 0 for size in self._layout.from_memory(exact.shape))
        self._result_layout = eager_layout(pool.name, x, pool.rank, self._shape)
        orders = (layout.long_dims(self._shape) for layout in (self._layout, self._result_layout))
        self._reorders_results = next(orders) != next(orders)

        # The gradient of an adaptive pool takes its window from its sizes.
        inputs, arguments = self._bind(values, is_exact=pool.name.endswith("backward"))
        shape = self._pass_unpooled_shape(arguments) if "unpool" in pool.name else None
        results = self._convert(arguments)
        self._dtypes = [x.dtype, *(_INDEX_TYPES[indices.element] for indices in results[1:])]
        self._forward = Kernel(compiler, x.device, inputs, self._operands(results), shape)
        if self.needs_gradient:
            self._plan_backward(arguments, results)

    def run(self, tensors: Tensors) -> tuple[torch.Tensor, ...]:
        return self._as_eager(self._compute(tensors))

    def run_and_save(self, tensors: Tensors) -> tuple[tuple[torch.Tensor, ...], Tensors]:
        """Returns the results, and what `run_backward` needs."""
        results = self._compute(tensors)
        operands = (*tensors, *results)
        # Eager mode lets a program change the output in place.
        saved = [results[0].clone() if i == len(tensors) else operands[i] for i in self._saved]
        return self._as_eager(results), saved

    def run_backward(self, grad: torch.Tensor, saved: Tensors) -> torch.Tensor:
        gradient = self._layout.empty(self._input_shape, self._dtypes[0], self._device)
        self._backward([grad, *saved], [gradient])
        return gradient

    def record_backward(self, grad: torch.Tensor, saved: Tensors) -> torch.Tensor:
        """Does `run_backward` in PyTorch's own ops, so that autograd can differentiate it again."""
        pool, tensors = self._pool, dict(zip(self._saved, saved, strict=True))
        if 0 in tensors:
            # The input's own hooks must not see this inner gradient.
            tensors[0] = tensors[0].view_as(tensors[0])
        else:
            # The gradient does not depend on the input, except through a max pool's winners.
            tensors[0] = grad.new_zeros(self._input_shape, requires_grad=True)
            if "max_pool" in pool.name:
                x, winners, shares = (t.flatten(-pool.rank) for t in (tensors[0], *saved, grad))
                return x.scatter_add(-1, winners.long(), shares).view(self._input_shape)
        values = dict(zip(pool.inputs, self._numbers, strict=True))
        values |= {pool.inputs[position]: tensors[i] for i, position in enumerate(self.positions)}
        with torch.autocast(self._device.type, enabled=False):
            y = pool.eager(**map_arg(pool.arguments, values.__getitem__))
        return torch.autograd.grad(y, tensors[0], grad.reshape(y.shape), create_graph=True)[0]

    def _compute(self, tensors: Tensors) -> list[torch.Tensor]:
        layout = self._layout if self._reorders_results else self._result_layout
        results = [layout.empty(self._shape, dtype, self._device) for dtype in self._dtypes]
        self._forward(tensors, results)
        return results

    def _as_eager(self, results: Tensors) -> tuple[torch.Tensor, ...]:
        results = results[: 1 + self._pool.reads_indices]
        if not self._reorders_results:
            return tuple(results)
        return tuple(
            self._result_layout.empty(y.shape, y.dtype, y.device).copy_(y) for y in results
        )

    def _check_gradient(self, tensors: Tensors) -> bool:
        if not torch.is_grad_enabled() or not any(tensor.requires_grad for tensor in tensors):
            return False
        if self._pool.name in ("amax", "amin"):
            raise Error("its gradient is shared among ties, unlike that of a pool")
        if self._pool.name.endswith("backward"):
            raise Error("it has no gradient here")
        return True

    def _operands(self, values: Sequence[Tensor]) -> list[Operand]:
        return [Operand(value, self._layout) for value in values]

    def _declare(self, node: Node, tensor: torch.Tensor, is_exact: bool) -> Operand:
        traced = tensor.shape if is_exact else node.meta["val"].shape
        if len(traced) != tensor.ndim:
            raise Error("the program changes the rank of its input in place")
        shape = [int(size) if is_concrete_int(size) else None for size in traced]
        is_image = node is not self._pool.arguments.get("random_samples")
        layout = self._layout if is_image else Layout.row_major(tensor.ndim)
        return Operand(argument(layout.to_memory(shape), element_of(tensor.dtype)), layout)

    def _bind(self, values: Sequence[Any], is_exact: bool) -> tuple[list[Operand], Arguments]:
        """Returns a kernel's inputs, and the arguments of the pool in terms of them."""
        pool, layout = self._pool, self._layout
        inputs = {
            pool.inputs[i]: self._declare(pool.inputs[i], values[i], is_exact)
            for i in self.positions
        }
        bound = dict(zip(pool.inputs, values, strict=True))
        bound |= {node: operand.value for node, operand in inputs.items()}
        arguments = Arguments(map_arg(pool.arguments, bound.__getitem__))
        arguments.has_channels_last = not layout.is_row_major
        if pool.name in REDUCTIONS:
            arguments.update(dim=list(map(layout.dims.index, arguments["dim"])), keepdim=True)
        return list(inputs.values()), arguments

    def _pass_unpooled_shape(self, arguments: Arguments) -> ShapeOperand:
        """Leaves a size of the result open if that of the input is."""
        sizes, x = arguments["output_size"], arguments.tensor()
        axes = zip(arguments.spatial_axes(self._pool.rank), sizes, strict=True)
        declared = tuple(None if x.shape[axis] is None else size for axis, size in axes)
        shape = ShapeOperand(sizes, declared, self._device)
        arguments["output_size"] = shape.sizes
        return shape

    def _convert(self, arguments: Arguments) -> list[Tensor]:
        """Returns the output, and the indices if the program or the gradient reads them."""
        result = self._pool.convert(arguments)
        pool = result.op if isinstance(result, Tensor) else result
        if not isinstance(pool, Pool):
            assert isinstance(result, Tensor)
            return [result]
        if self._pool.reads_indices:
            return pool.results
        if not (self.needs_gradient and pool.name in ("max", "min")):
            return replace(pool, index_space=()).results
        # Only the gradient sees these, and narrow ones take half the memory.
        positions = math.prod(self._input_shape[-self._pool.rank :])
        element = "i32" if positions <= torch.iinfo(torch.int32).max else "i64"
        index_space = arguments.spatial_axes(self._pool.rank)
        return replace(pool, index_space=index_space, index_element=element).results

    def _plan_backward(self, arguments: Arguments, results: list[Tensor]) -> None:
        """Sets `_saved` to positions among the forward kernel's inputs and results."""
        x, pool, grad = arguments.tensor(), results[0].op, _as_argument(results[0])
        shape = None
        if not isinstance(pool, Pool):
            saved = {1: arguments.tensor("indices")}
            axes = arguments.spatial_axes(self._pool.rank)
            gradient = pool_ops.unpool_gradient(grad, saved[1], axes)
        else:
            last = None if pool.name == "avg" else _as_argument(results[-1])
            saved = {len(self.positions) + len(results) - 1: last} if last else {}
            if pool.name == "lp" or pool.options == "abs":
                saved[0] = x
            else:
                sizes = self._layout.to_memory(self._input_shape)
                shape = ShapeOperand(sizes, x.shape, self._device)
                pool = replace(pool, input=tensor_ops.empty(shape.sizes, x.element))
            gradient = pool_ops.gradient(pool, grad, last)
        self._saved = list(saved)
        inputs = self._operands([grad, *saved.values()])
        outputs = self._operands([gradient])
        self._backward = Kernel(self._compiler, self._device, inputs, outputs, shape)
