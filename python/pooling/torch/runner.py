"""Runs a call of a PyTorch pool here or on PyTorch's kernel, and bounds what it compiles."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import torch

from .._importers.ir import Shape
from .._native import Error
from ..executable import Executable
from . import coverage
from .aten import AtenOp
from .kernels import make_compiler
from .plans import Plan, Signature

_MAX_PLANS = 2048
# Windows that are computed from sizes would otherwise compile without end.
_MAX_KERNELS_PER_OP = 48
# Code for a dynamic size is several times slower where that size is small and innermost.
_SMALL_SIZE = 16


def _describe(value: Any) -> Hashable:
    if type(value) is list:
        return tuple(value)
    if isinstance(value, torch.Tensor):
        return value.shape, value.stride(), value.dtype, value.device
    return value  # type: ignore[no-any-return]


def _declare(signature: Signature) -> Shape:
    """The bits of a sum follow its code, so that code must not depend on earlier calls."""
    x, innermost = signature.values["self"], signature.layout.dims[-1]
    return tuple(
        size if dim == innermost and size <= _SMALL_SIZE else None
        for dim, size in enumerate(x.shape)
    )


class Runner:
    """With `only_if_faster`, it leaves to PyTorch the calls that would not repay their cost."""

    def __init__(self, options: Mapping[str, Any], *, only_if_faster: bool) -> None:
        self._compiler = make_compiler(options)
        self._only_if_faster = only_if_faster
        self._plans: dict[Hashable, Plan | None] = {}
        self._sources: defaultdict[AtenOp, set[str]] = defaultdict(set)

    def find_plan(self, op: AtenOp, values: Sequence[Any]) -> Plan | None:
        """Returns None for a call that is PyTorch's."""
        key = (op, torch.are_deterministic_algorithms_enabled(), *map(_describe, values))
        try:
            return self._plans[key]
        except KeyError:
            pass
        try:
            plan = self._make_plan(op, op.bind(values))
        except Error:
            plan = None
        if len(self._plans) >= _MAX_PLANS:
            self._plans.clear()
        self._plans[key] = plan
        return plan

    def _make_plan(self, op: AtenOp, values: dict[str, Any]) -> Plan | None:
        if not coverage.is_covered(op, values):
            return None
        signature = Signature(op, values)
        is_optional = self._only_if_faster and not coverage.may_be_refused(op, values["self"])
        if is_optional and not coverage.is_faster_here(signature):
            return None

        def compile_within_limit(source: str, device: torch.device) -> Executable:
            known = self._sources[op]
            if is_optional and source not in known and len(known) >= _MAX_KERNELS_PER_OP:
                raise Error(f"{op.name} has too many kernels")
            known.add(source)
            return self._compiler(source, device)

        return Plan(signature, _declare(signature), compile_within_limit)


@lru_cache(4)
def get_runner(only_if_faster: bool, /, **options: Any) -> Runner:
    """Keeps kernels from one `enable` to the next."""
    return Runner(options, only_if_faster=only_if_faster)
