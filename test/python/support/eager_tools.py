"""Shows which of PyTorch's pooling calls `pooling.torch` runs, and which it hands back."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from unittest.mock import patch

import pooling.torch
from pooling.torch import kernels, plans, runner
from pooling.torch.aten import DEVICE_KEYS, OPS


@dataclass
class Calls:
    ours: int = 0
    handed_back: list = field(default_factory=list)
    sources: list = field(default_factory=list)


class _Spy:
    def __init__(self, op, kernel, calls):
        self._op, self._kernel, self._calls = op, kernel, calls

    def call_boxed(self, keys, *values):
        self._calls.handed_back.append(self._op.name)
        return self._kernel.call_boxed(keys, *values)


@contextmanager
def enabled(target="reference", *, only_if_faster=False):
    """The interpreter takes no time to compile, and the route is the same on every target."""
    calls, run_plan, own_kernels = Calls(), plans.Plan.__call__, {}

    def run_and_count(plan, values):
        results = run_plan(plan, values)
        calls.ours += 1
        return results

    def compile_and_note(source, **options):
        calls.sources.append(source)
        return pooling.compile(source, **options)

    for op in OPS.values():
        own_kernels[op] = op.kernels
        op.kernels = op.kernels | {key: _Spy(op, op.kernels[key], calls) for key in DEVICE_KEYS}
    runner.get_runner.cache_clear()
    try:
        pooling.torch.enable(target=target, only_if_faster=only_if_faster)
        with (
            patch.object(plans.Plan, "__call__", run_and_count),
            patch.object(kernels, "compile", compile_and_note),
        ):
            yield calls
    finally:
        pooling.torch.disable()
        for op, own in own_kernels.items():
            op.kernels = own
