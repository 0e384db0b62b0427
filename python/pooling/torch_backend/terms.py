"""The values of an ATen graph, restated in the few kinds of op that a group may hold.

Terms stand beside the graph and do not change it. So a term may be simplified freely, and
whatever no group takes is still there for Inductor.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, TypeAlias

import sympy
import torch
from torch.fx import Node

from .._importers.windows import Window

Extent: TypeAlias = int | sympy.Expr
"""A size, which is an expression of the graph's symbols if it is dynamic."""


class Kind(StrEnum):
    """The comments list each kind's operands, and then its attributes."""

    # Any; none. An input of the graph, or an op that only Inductor has.
    FOREIGN = auto()
    # Its tensors; `name`, the `keys` of those tensors and the other `arguments`.
    MAP = auto()
    # The source; for each dimension, the one of the source's `dims`, or None for a broadcast.
    VIEW = auto()
    # The source; `axis` and `offset`.
    SLICE = auto()
    # The parts; `axis`.
    CONCAT = auto()
    # The input and any samples; `windows`.
    POOL = auto()
    # The pool; the dimensions of the index `space`, or none to number each window's taps.
    INDICES = auto()
    # The incoming gradient and any indices; `windows` and `space`.
    GRADIENT = auto()
    # The values and the indices; `space`.
    UNPOOL = auto()


POOLS = (Kind.POOL, Kind.GRADIENT, Kind.UNPOOL)


@dataclass(frozen=True)
class Windows:
    """A pool without its tensors. The fields are those of `pool_ops.Pool`."""

    name: str
    axes: tuple[int, ...]
    window: Window
    options: str


@dataclass(frozen=True)
class Padding:
    """The amounts for each dimension. `mode` is a border of the dialect, or "zero"."""

    mode: str
    low: tuple[int, ...]
    high: tuple[int, ...]

    @property
    def dims(self) -> list[int]:
        return [dim for dim, pads in enumerate(zip(self.low, self.high, strict=True)) if any(pads)]

    def view(self, dims: list[int | None]) -> Padding:
        low, high = ([0 if d is None else side[d] for d in dims] for side in (self.low, self.high))
        return Padding(self.mode, tuple(low), tuple(high))

    def strip(self, shape: tuple[Extent, ...]) -> tuple[Extent, ...]:
        return tuple(n - a - b for n, a, b in zip(shape, self.low, self.high, strict=True))


@dataclass(eq=False)
class Term:
    kind: Kind
    operands: tuple[Term, ...]
    attributes: dict[str, Any]
    shape: tuple[Extent, ...]
    # None for a foreign value that no group can read, such as a tuple.
    dtype: torch.dtype | None
    # The node whose restatement made this term. A decoded term has none.
    origin: Node = field(init=False)
    # The nodes that compute this value. A term that a simplification made may have none.
    nodes: list[Node] = field(default_factory=list)
    # Set if this value is another one with a padding around it.
    unpadded: tuple[Padding, Term] | None = None

    def __getitem__(self, attribute: str) -> Any:
        return self.attributes[attribute]

    def __repr__(self) -> str:
        return f"<{self.kind} {self.attributes} {self.shape} of {self.nodes}>"

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def source(self) -> Term:
        return self.operands[0]

    @property
    def is_constant(self) -> bool:
        if self.kind is Kind.VIEW:
            return self.source.is_constant
        return self.kind is Kind.MAP and not self.operands

    def is_map(self, name: str) -> bool:
        return self.kind is Kind.MAP and self["name"] == name


class Terms:
    """Makes terms, each of them once but for duplicates. They are listed after their operands."""

    def __init__(self) -> None:
        self.all: list[Term] = []
        self._known: dict[Any, Term] = {}

    def foreign(
        self, operands: tuple[Term, ...], shape: tuple[Extent, ...], dtype: torch.dtype | None
    ) -> Term:
        self.all.append(Term(Kind.FOREIGN, operands, {}, shape, dtype))
        return self.all[-1]

    def make(
        self,
        kind: Kind,
        operands: tuple[Term, ...],
        shape: tuple[Extent, ...],
        dtype: torch.dtype | None,
        **attributes: Any,
    ) -> Term:
        key = kind, operands, shape, dtype, repr(attributes)
        if key not in self._known:
            self._known[key] = Term(kind, operands, attributes, shape, dtype)
            self.all.append(self._known[key])
        return self._known[key]

    def duplicate(self, term: Term) -> Term:
        self.all.append(Term(term.kind, term.operands, term.attributes, term.shape, term.dtype))
        return self.all[-1]

    def remake(self, term: Term, operands: tuple[Term, ...], shape: tuple[Extent, ...]) -> Term:
        return self.make(term.kind, operands, shape, term.dtype, **term.attributes)

    def negate(self, x: Term) -> Term:
        if x.is_map("neg"):
            return x.source
        return self.make(Kind.MAP, (x,), x.shape, x.dtype, name="neg", keys=["self"], arguments={})

    def add(self, x: Term, y: Term) -> Term:
        attributes = {"name": "add", "keys": ["self", "other"], "arguments": {"alpha": 1}}
        return self.make(Kind.MAP, (x, y), x.shape, x.dtype, **attributes)
