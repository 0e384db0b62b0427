"""Builders of elementwise `linalg.generic` ops.

A `Field` gives each element of a tensor as an expression of loads. Arithmetic, broadcasts and
transposes only change that expression, and an op appears when the field is stored.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from .._native import Error
from . import tensor_ops
from .ir import Op, Size, Tensor, Value, ops_in_order, product, static_shape

BOOL = "i1"

Dims = tuple[int | None, ...]


@dataclass(frozen=True, eq=False)
class Scalar(Op):
    """An op on elements. `template` is its text, with `{0}` for the first argument."""

    element: str
    template: str = ""
    arguments: tuple[Scalar, ...] = ()

    @property
    def operands(self) -> list[Value]:
        return list(map(Value, self.arguments))

    def render(self, operand_names: Sequence[str]) -> str:
        return self.template.format(*operand_names)

    def walk(self) -> list[Scalar]:
        """This op and all that it depends on, each after its arguments."""
        return cast(list[Scalar], list(ops_in_order([Value(self)], [])))

    def loads(self) -> list[Load]:
        return [op for op in self.walk() if isinstance(op, Load)]

    def with_loads(self, change: Callable[[Load], Load]) -> Scalar:
        copies: dict[Scalar, Scalar] = {}
        for op in self.walk():
            arguments = tuple(copies[argument] for argument in op.arguments)
            copies[op] = change(op) if isinstance(op, Load) else replace(op, arguments=arguments)
        return copies[self]


@dataclass(frozen=True, eq=False, kw_only=True)
class Load(Scalar):
    """For each axis of `tensor`, `dims` has the dimension that indexes it, or None for 0."""

    tensor: Tensor
    dims: Dims


def complete_order(order: Sequence[int], dims: Iterable[int]) -> list[int]:
    """Adds those of `dims` that `order` lacks, each beside its neighbour."""
    result = list(order)
    for dim in sorted(set(dims) - set(order)):
        if dim > 0 and dim + 1 in result:
            result.insert(result.index(dim + 1), dim)
        else:
            earlier = [other for other in result if other < dim]
            result.insert(result.index(max(earlier)) + 1 if earlier else 0, dim)
    return result


def broadcast_sizes(fields: Sequence[Field]) -> list[Size]:
    """The sizes to which NumPy's rules would broadcast `fields`."""
    sizes: list[Size] = []
    for dim in range(-max(field.rank for field in fields), 0):
        given = [f.sizes[dim] for f in fields if f.rank >= -dim and f.sizes[dim] != 1]
        static = {size for size in given if isinstance(size, int)}
        if len(static) > 1:
            raise Error(f"cannot broadcast the sizes {sorted(static)} to one")
        sizes.append(next(iter(static or given or [1])))
    return sizes


@dataclass(frozen=True)
class Field:
    scalar: Scalar
    sizes: Sequence[Size]

    @classmethod
    def of(cls, x: Tensor) -> Field:
        """Reads `x`. A mask or a broadcast is cheaper to compute again than to store."""
        if isinstance(x.op, Generic) and (x.element == BOOL or x.op.field.is_stored):
            return x.op.field
        return cls.in_memory(x, range(x.rank), x.rank)

    @classmethod
    def in_memory(cls, x: Tensor, order: Sequence[int], rank: int) -> Field:
        """Reads `x`, whose axes are the dimensions `order`. All others have size 1."""
        sizes = dict(zip(order, x.sizes(), strict=True))
        load = Load(x.element, tensor=x, dims=tuple(order))
        return cls(load, [sizes.get(dim, 1) for dim in range(rank)])

    @property
    def rank(self) -> int:
        return len(self.sizes)

    @property
    def is_stored(self) -> bool:
        return isinstance(self.scalar, Load)

    @property
    def long_dims(self) -> list[int]:
        return [dim for dim, size in enumerate(self.sizes) if size != 1]

    def view(self, dims: Dims, sizes: Sequence[Size]) -> Field:
        """Dimension `i` of the result is `dims[i]`, or a broadcast for None."""
        if dims == tuple(range(self.rank)):
            return self
        places: dict[int | None, int] = {old: i for i, old in enumerate(dims) if old is not None}
        scalar = self.scalar.with_loads(
            lambda op: replace(op, dims=tuple(map(places.get, op.dims)))
        )
        return Field(scalar, sizes)

    def merge(self, dims: Sequence[int]) -> Field | None:
        """Makes `dims[0]` span all of `dims`, if each tensor that has any has all in a row."""
        merged: dict[Load, Load] = {}
        for load in self.scalar.loads():
            if set(dims).isdisjoint(load.dims):
                continue
            first = load.dims.index(dims[0]) if dims[0] in load.dims else 0
            end = first + len(dims)
            if load.dims[first:end] != tuple(dims):
                return None
            groups = [[axis] for axis in range(load.tensor.rank)]
            groups[first:end] = [list(range(first, end))]
            tensor = tensor_ops.collapse(load.tensor, groups)
            merged[load] = replace(
                load, tensor=tensor, dims=load.dims[: first + 1] + load.dims[end:]
            )
        sizes = [1 if dim in dims else size for dim, size in enumerate(self.sizes)]
        sizes[dims[0]] = product(self.sizes[dim] for dim in dims)
        return Field(self.scalar.with_loads(lambda load: merged.get(load, load)), sizes)

    def broadcast(self, sizes: Sequence[Size]) -> Field:
        dims = range(self.rank - len(sizes), self.rank)
        kept = (
            None if dim < 0 or (self.sizes[dim] == 1 and size != 1) else dim
            for dim, size in zip(dims, sizes, strict=True)
        )
        return self.view(tuple(kept), sizes)

    def memory_order(self) -> list[int]:
        """The order of the largest tensor that is read, from its outermost dimension."""
        long_dims = set(self.long_dims)
        # An op's result goes before an argument, so that an epilogue follows its pool.
        lead = max(
            self.scalar.loads(),
            key=lambda load: (len(long_dims.intersection(load.dims)), len(load.tensor.op.operands)),
            default=None,
        )
        order = [dim for dim in lead.dims if dim is not None] if lead else []
        return complete_order(order, long_dims)

    def store(self, order: Sequence[int] | None = None) -> Tensor:
        """A tensor whose axes are the dimensions `order`, which may omit those of size 1."""
        order = range(self.rank) if order is None else order
        sizes = [self.sizes[dim] for dim in order]
        field = self.view(tuple(order), sizes)
        if isinstance(load := field.scalar, Load):
            x, dims = _without_unindexed_axes(load)
            if dims == sorted(dims) and set(field.long_dims) <= set(dims):
                return tensor_ops.unsqueeze(x, [i for i in range(field.rank) if i not in dims])
        return Tensor(Generic(field), shape=static_shape(sizes), element=field.scalar.element)


def _without_unindexed_axes(load: Load) -> tuple[Tensor, list[int]]:
    unindexed = [axis for axis, dim in enumerate(load.dims) if dim is None]
    return tensor_ops.squeeze(load.tensor, unindexed), [d for d in load.dims if d is not None]


class Generic(Op):
    """The `linalg.generic` that stores `field`."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self._body = field.scalar.walk()
        loads = {(op.tensor, op.dims): op for op in self._body if isinstance(op, Load)}
        self._numbers = {key: number for number, key in enumerate(loads)}
        self._inputs = list(map(_without_unindexed_axes, loads.values()))
        self._result = tensor_ops.empty(field.sizes, field.scalar.element)

    @property
    def operands(self) -> list[Tensor]:
        return [*(x for x, _ in self._inputs), self._result]

    def _render_body(self) -> list[str]:
        parameters = (f"%in{i}: {x.element}" for i, x in enumerate(self.operands))
        lines = [f"^bb0({', '.join(parameters)}):"]
        names: dict[Scalar, str] = {}
        numbered: dict[str, str] = {}
        for op in self._body:
            if isinstance(op, Load):
                names[op] = f"%in{self._numbers[op.tensor, op.dims]}"
                continue
            text = op.render([names[argument] for argument in op.arguments])
            if text not in numbered:
                numbered[text] = f"%v{len(numbered)}"
                lines.append(f"  {numbered[text]} = {text}")
            names[op] = numbered[text]
        return [*lines, f"  linalg.yield {names[self.field.scalar]} : {self._result.element}"]

    def render(self, operand_names: Sequence[str]) -> str:
        loops = range(self.field.rank)

        def listed(dims: Iterable[int]) -> str:
            return ", ".join(f"d{dim}" for dim in dims)

        indexed = [*(dims for _, dims in self._inputs), loops]
        maps = ", ".join(f"affine_map<({listed(loops)}) -> ({listed(dims)})>" for dims in indexed)
        iterators = ", ".join('"parallel"' for _ in loops)
        types = ", ".join(x.type for x, _ in self._inputs)
        ins = f"ins({', '.join(operand_names[:-1])} : {types}) " if self._inputs else ""
        lines = [
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}",
            f"    {ins}outs({operand_names[-1]} : {self._result.type}) {{",
            *self._render_body(),
            f"}} -> {self._result.type}",
        ]
        return "\n  ".join(lines)
