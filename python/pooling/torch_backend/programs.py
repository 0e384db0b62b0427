"""A group as data, which does not depend on layouts, and as MLIR for given layouts.

The data travels in Inductor's generated code as an argument of the op. So code from Inductor's
caches needs nothing from the process that made it.
"""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import sympy
import torch

from .._importers import pool_ops, tensor_ops, torch_elementwise, torch_ops
from .._importers.fields import BOOL, Field, complete_order
from .._importers.ir import Size, Tensor, argument, print_function
from .._importers.pool_ops import WINDOW, Pool
from .._importers.windows import Adaptive, Fractional, Global, Sliding
from .terms import Kind, Term, Windows

_RECORDS = {cls.__name__: cls for cls in (Adaptive, Fractional, Global, Sliding, Windows)}
# Masks cross memory as bytes.
_MASK_STORAGE = "i8"


def element_of(dtype: torch.dtype) -> str:
    return BOOL if dtype == torch.bool else torch_ops.element_of(dtype)


@dataclass(frozen=True)
class Dynamic:
    """The size at this position among those that a call is given."""

    position: int


@dataclass(frozen=True)
class Program:
    """`terms` starts with the inputs. `options` are the keywords of `pooling.compile`."""

    terms: list[Term]
    results: list[Term]
    options: dict[str, Any]

    @property
    def inputs(self) -> list[Term]:
        return [term for term in self.terms if term.kind is Kind.FOREIGN]


def encode(
    inputs: Sequence[Term],
    steps: Sequence[Term],
    results: Sequence[Term],
    options: Mapping[str, Any],
) -> tuple[str, list[sympy.Expr]]:
    """Returns the text of a program, and the dynamic sizes that a call must pass."""
    numbers = {term: number for number, term in enumerate([*inputs, *steps])}
    dynamic: dict[sympy.Expr, int] = {}

    def describe(value: Any) -> Any:
        if isinstance(value, sympy.Integer):
            return int(value)
        if isinstance(value, sympy.Expr):
            return {"class": "Dynamic", "position": dynamic.setdefault(value, len(dynamic))}
        if isinstance(value, torch.dtype):
            return str(value).removeprefix("torch.")
        return {"class": type(value).__name__, **vars(value)}

    terms: list[Any] = [[Kind.FOREIGN, [], {}, x.shape, x.dtype] for x in inputs]
    terms += [
        [t.kind, [numbers[x] for x in t.operands], t.attributes, t.shape, t.dtype] for t in steps
    ]
    data = [terms, [numbers[term] for term in results], options]
    # Inductor's C++ wrapper does not escape the quotes in a string.
    text = base64.b64encode(zlib.compress(json.dumps(data, default=describe).encode()))
    return text.decode(), list(dynamic)


@lru_cache(1024)
def decode(text: str) -> Program:
    def revive(fields: dict[str, Any]) -> Any:
        name = fields.pop("class", None)
        return {**_RECORDS, "Dynamic": Dynamic}[name](**fields) if name else fields

    rows, results, options = json.loads(zlib.decompress(base64.b64decode(text)), object_hook=revive)
    terms: list[Term] = []
    for kind, operands, attributes, shape, dtype in rows:
        used = tuple(terms[number] for number in operands)
        terms.append(Term(Kind(kind), used, attributes, tuple(shape), getattr(torch, dtype)))
    return Program(terms, [terms[number] for number in results], options)


def _without_trivial_axes(windows: Windows) -> Windows:
    """PyTorch has no pool along one axis: it adds a second one, with windows of one tap."""
    window = windows.window
    if not isinstance(window, Sliding):
        return windows
    rows = zip(window.kernel, window.stride, window.low, window.high, strict=True)
    kept = [i for i, row in enumerate(rows) if row != (1, 1, 0, 0)] or [len(window.kernel) - 1]
    names = ("kernel", "stride", "dilation", "low", "high")
    lists: dict[str, Any] = {name: [getattr(window, name)[i] for i in kept] for name in names}
    axes = tuple(windows.axes[i] for i in kept)
    return replace(windows, axes=axes, window=replace(window, **lists))


def _in_sequence(order: Sequence[int], dims: Sequence[int]) -> list[int]:
    """Completes `order` with `dims` and keeps these in sequence, since that decides ties."""
    sequence = iter(sorted(dims))
    return [next(sequence) if dim in dims else dim for dim in complete_order(order, dims)]


def _long_rank(term: Term) -> int:
    return sum(size != 1 for size in term.shape)


def _shared_maps(program: Program) -> set[Term]:
    """The elementwise terms that need an op of their own, lest they be computed many times."""
    stored = set(program.results)
    readers: dict[Term, set[Term]] = {term: set() for term in program.terms}
    broadcast: set[Term] = set()
    for term in reversed(program.terms):
        is_cheap = term.kind is Kind.VIEW or term.is_constant or term.dtype == torch.bool
        is_repeated = len(readers[term]) > 1 or term in broadcast
        if term.kind not in (Kind.MAP, Kind.VIEW) or (is_repeated and not is_cheap):
            stored.add(term)
        for x in term.operands:
            readers[x] |= {term} if term in stored else readers[term]
            if _long_rank(x) < _long_rank(term) or (term in broadcast and term not in stored):
                broadcast.add(x)
    return {term for term in stored if term.kind is Kind.MAP and term.dtype != torch.bool}


class Function:
    """The MLIR of `program` for inputs whose dimensions lie in memory in these `orders`.

    An order leaves out dimensions whose size is known to be 1, and so do the function's types.
    If there are `dynamic_sizes`, they come as the later sizes of one more argument, which is empty.
    """

    def __init__(
        self, program: Program, orders: Sequence[Sequence[int]], dynamic_sizes: int
    ) -> None:
        self._program = program
        self._sizes = argument((0, *[None] * dynamic_sizes), "ui8")
        self.reads_sizes = False
        self._arguments: list[Tensor] = []
        self._fields: dict[Term, Field] = {}
        self._pools: dict[Term, tuple[Pool, list[int]]] = {}
        for term, order in zip(program.inputs, orders, strict=True):
            self._fields[term] = self._add_argument(term, order)
        shared = _shared_maps(program)
        for term in program.terms[len(orders) :]:
            field = getattr(self, f"_build_{term.kind}")(
                term, *map(self._fields.get, term.operands)
            )
            if term in shared:
                order = field.memory_order()
                field = Field.in_memory(field.store(order), order, term.rank)
            self._fields[term] = field
        self.result_orders = [self._fields[term].memory_order() for term in program.results]

    def __str__(self) -> str:
        results = []
        for term, order in zip(self._program.results, self.result_orders, strict=True):
            field = self._fields[term]
            if term.dtype == torch.bool:
                field = Field(torch_elementwise.convert(field.scalar, _MASK_STORAGE), field.sizes)
            results.append(field.store(order))
        return print_function("main", self._arguments + [self._sizes] * self.reads_sizes, results)

    def _size(self, size: Any) -> Size:
        if not isinstance(size, Dynamic):
            return int(size)
        self.reads_sizes = True
        return self._sizes.size(1 + size.position)

    def _add_argument(self, term: Term, order: Sequence[int]) -> Field:
        assert term.dtype
        shape = tuple(None if isinstance(term.shape[d], Dynamic) else term.shape[d] for d in order)
        element = element_of(term.dtype)
        self._arguments.append(argument(shape, _MASK_STORAGE if element == BOOL else element))
        field = Field.in_memory(self._arguments[-1], order, term.rank)
        return Field(torch_elementwise.convert(field.scalar, element), field.sizes)

    def _build_map(self, term: Term, *operands: Field) -> Field:
        assert term.dtype
        arguments = term["arguments"] | dict(zip(term["keys"], operands, strict=True))
        return torch_elementwise.apply(term["name"], arguments, element_of(term.dtype))

    def _build_view(self, term: Term, x: Field) -> Field:
        pairs = zip(term["dims"], term.shape, strict=True)
        sizes = [self._size(size) if dim is None else x.sizes[dim] for dim, size in pairs]
        return x.view(tuple(term["dims"]), sizes)

    def _build_slice(self, term: Term, x: Field) -> Field:
        axis, order = term["axis"], x.memory_order()
        offsets = [self._size(term["offset"]) if dim == axis else 0 for dim in order]
        sizes = [self._size(term.shape[dim]) if dim == axis else x.sizes[dim] for dim in order]
        part = tensor_ops.extract_slice(x.store(order), offsets, sizes)
        return Field.in_memory(part, order, term.rank)

    def _build_concat(self, term: Term, *parts: Field) -> Field:
        order = complete_order(max((x.memory_order() for x in parts), key=len), [term["axis"]])
        whole = tensor_ops.concat([x.store(order) for x in parts], order.index(term["axis"]))
        return Field.in_memory(whole, order, term.rank)

    @staticmethod
    def _place(windows: Windows, x: Tensor, order: list[int]) -> Pool:
        axes = sorted(map(order.index, windows.axes))
        return Pool(windows.name, x, axes, windows.window, windows.options)

    @staticmethod
    def _with_indices(pool: Pool, indices: Term, space: Sequence[int], order: list[int]) -> Pool:
        assert indices.dtype
        index_space = [order.index(dim) for dim in space if dim in order] if space else WINDOW
        return replace(pool, index_space=index_space, index_element=element_of(indices.dtype))

    def _build_pool(self, term: Term, x: Field, samples: Field | None = None) -> Field:
        windows, order = _without_trivial_axes(term["windows"]), x.memory_order()
        if samples:
            others = [dim for dim in range(x.rank) if dim not in windows.axes]
            order = _in_sequence(order, others)
        if isinstance(windows.window, Global):
            # Short rows leave lanes empty, so a plane that lies in one piece is a single row.
            axes = [dim for dim in order if dim in windows.axes]
            if len(axes) > 1 and (merged := x.merge(axes)):
                x, windows = merged, replace(windows, axes=(axes[0],))
                order = [dim for dim in order if dim not in axes[1:]]
            order = complete_order(order, windows.axes)
        else:
            order = _in_sequence(order, windows.axes)
        pool = self._place(windows, x.store(order), order)
        if samples:
            like = tensor_ops.empty(x.sizes, pool.input.element)
            pool = replace(
                pool, samples=torch_ops.samples_of(like, len(pool.axes), samples.store())
            )
        for indices in self._program.terms:
            if indices.kind is Kind.INDICES and indices.source is term:
                self._pools[indices] = (
                    self._with_indices(pool, indices, indices["space"], order),
                    order,
                )
                pool = self._pools[indices][0]
        return Field.in_memory(pool.output, order, term.rank)

    def _build_indices(self, term: Term, _: Field) -> Field:
        pool, order = self._pools[term]
        return Field.in_memory(pool.results[1], order, term.rank)

    def _build_gradient(self, term: Term, grad: Field, indices: Field | None = None) -> Field:
        windows, order = _without_trivial_axes(term["windows"]), (indices or grad).memory_order()
        if not set(windows.axes) <= set(order):
            # The gradient of one window has no layout to follow, but what it meets may have.
            alike = [x for x in self._program.inputs if x.shape == term.shape]
            order = self._fields[alike[0]].memory_order() if alike else order
        order = _in_sequence(order, windows.axes)
        sizes = [self._size(term.shape[d]) if d in windows.axes else grad.sizes[d] for d in order]
        pool = self._place(windows, tensor_ops.empty(sizes, grad.scalar.element), order)
        if indices:
            pool = self._with_indices(pool, term.operands[1], term["space"], order)
        result = pool_ops.gradient(
            pool, grad.store(order), indices.store(order) if indices else None
        )
        return Field.in_memory(result, order, term.rank)

    def _build_unpool(self, term: Term, x: Field, indices: Field) -> Field:
        order = _in_sequence(x.memory_order(), term["space"])
        axes = list(map(order.index, term["space"]))
        sizes = [self._size(term.shape[dim]) for dim in term["space"]]
        result = pool_ops.unpool(x.store(order), indices.store(order), axes, sizes, axes)
        return Field.in_memory(result, order, term.rank)
