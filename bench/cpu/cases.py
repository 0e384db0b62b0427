"""Pools that are written in PyTorch, timed beside PyTorch's eager mode and beside a copy."""

import functools
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

import pooling
from workloads import Tensors

from . import isa
from .results import CaseResult, describe_failure
from .timing import QUICK, THOROUGH, Pace, measure

Function = Callable[..., Any]

# A quick timing is repeated thoroughly unless PyTorch takes this many times as long.
CLEAR_LEAD = 1.3
# Leaves room for the 8 ulp of a power and for the specification's bound on a sum.
F32_TOLERANCE = 1e-5


@dataclass(frozen=True)
class Program:
    function: Function
    inputs: Tensors
    # Whether results are chosen among the inputs, and so must equal PyTorch's.
    is_exact: bool = False
    # Gives the exact results, if `function` does not.
    reference: Function | None = None

    def channels_last(self) -> "Program":
        """The same on dense tensors of N, spatial, C."""
        inputs = tuple(x.movedim(1, -1).contiguous() for x in self.inputs)
        reference = _last(self.reference) if self.reference else None
        return Program(_last(self.function), inputs, self.is_exact, reference)


@dataclass(frozen=True)
class Case:
    label: str
    # Draws the inputs from PyTorch's global generator.
    make: Callable[[], Program]
    # The most time that the pool should take, in copies.
    bound: float | None = None
    is_dynamic: bool = False

    def instantiate(self) -> tuple[Program, str]:
        """Returns the program with seeded inputs, and its MLIR."""
        torch.manual_seed(0)
        program = self.make()
        shapes = self.is_dynamic or None
        return program, pooling.from_torch(program.function, *program.inputs, dynamic_shapes=shapes)


def _as_tuple(results: Any) -> Tensors:
    return tuple(results) if isinstance(results, tuple | list) else (results,)


def _last(function: Function) -> Function:
    def moved(*inputs: torch.Tensor) -> Tensors:
        results = _as_tuple(function(*(x.movedim(-1, 1) for x in inputs)))
        return tuple(y.movedim(1, -1) for y in results)

    return moved


def _codes(x: torch.Tensor) -> torch.Tensor:
    return x.int_repr() if x.is_quantized else x


def _widen(x: torch.Tensor) -> torch.Tensor:
    if x.is_quantized:
        return x.int_repr().double() - x.q_zero_point()
    return x.double() if x.is_floating_point() else x


def check(program: Program, results: Tensors) -> None:
    """PyTorch's own sums round too much to judge by, so it computes those in f64."""
    first = program.inputs[0]
    if program.is_exact:
        reference = program.reference or program.function
        expected = tuple(map(_codes, _as_tuple(reference(*program.inputs))))
        torch.testing.assert_close(results, expected, rtol=0, atol=0, equal_nan=True)
        return
    (result,), (exact,) = results, _as_tuple(program.function(*map(_widen, program.inputs)))
    if first.is_quantized:
        torch.testing.assert_close(result.double() - first.q_zero_point(), exact, rtol=0, atol=0.5)
    else:
        tolerance = F32_TOLERANCE if first.dtype == torch.float32 else None
        torch.testing.assert_close(result, exact.to(first.dtype), rtol=tolerance, atol=tolerance)


def _copy(tensors: Tensors) -> Callable[[], object]:
    """A call that reads half as many bytes as `tensors` have, and writes them."""
    source = torch.ones(sum(x.nbytes for x in tensors) // 2, dtype=torch.uint8)
    return functools.partial(torch.zeros_like(source).copy_, source)


def run(group: str, case: Case, pace: Pace) -> CaseResult:
    """Runs on one thread. Both we and PyTorch allocate the results."""
    torch.set_num_threads(1)
    result = CaseResult(group, case.label, case.bound)
    try:
        program, source = case.instantiate()
        start = time.process_time()
        executable = pooling.compile(source, threads=1, features=isa.features())
        result.compile_seconds = time.process_time() - start
        inputs = tuple(map(_codes, program.inputs))
        outputs = _as_tuple(executable(*inputs))
        check(program, outputs)
    except Exception as error:  # One failure must not end the run.
        result.failure = describe_failure(error)
        return result
    calls: dict[str, Callable[[], object]] = {
        "pooling": functools.partial(executable, *inputs),
        "eager": functools.partial(program.function, *program.inputs),
        "copy": _copy(inputs + outputs),
    }
    try:
        calls["eager"]()
    except RuntimeError:
        # PyTorch rounds the starts of fractional windows to bf16, and may then leave the input.
        return result
    result.seconds = measure(calls, pace)
    if pace is QUICK and result.over_eager * CLEAR_LEAD > 1:
        result.seconds = measure(calls, THOROUGH)
    return result
