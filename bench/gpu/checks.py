"""Checks the results of compiled functions. Each check raises if they are wrong."""

from collections.abc import Callable
from dataclasses import dataclass

import torch

from artefacts import Call, Function, Runtime
from workloads import Tensors, Workload

# Sums may be reordered, and libdevice's pow is within a few units of the last place.
SUM_TOLERANCES = {
    torch.float64: {"rtol": 1e-12, "atol": 1e-12},
    torch.float32: {"rtol": 1e-5, "atol": 1e-5},
    torch.float16: {"rtol": 1e-3, "atol": 1e-5},
    torch.bfloat16: {"rtol": 8e-3, "atol": 1e-5},
}


@dataclass(frozen=True)
class Expectation:
    """What the interpreter made of `inputs`. It refused them if there are no `outputs`."""

    inputs: Tensors
    outputs: Tensors | None
    is_exact: bool

    def check(self, call: Call) -> None:
        call.check_margins()
        if call.skipped_index() != (self.outputs is None):
            raise AssertionError(f"the flag of a bad index is {call.skipped_index()}")
        for actual, expected in zip(call.outputs, self.outputs or (), strict=bool(self.outputs)):
            tolerance = SUM_TOLERANCES.get(expected.dtype)
            if self.is_exact or not tolerance:
                tolerance = {"rtol": 0, "atol": 0}
            torch.testing.assert_close(
                actual.cpu().double(),
                expected.double(),
                rtol=tolerance["rtol"],
                atol=tolerance["atol"],
                equal_nan=True,
            )


def check_case(
    runtime: Runtime, function: Function, expected: Expectation, bind: Callable[..., Call] = Call
) -> None:
    """Runs on aligned buffers and on misaligned ones, which must give the same bits."""
    results = []
    for offset in (0, 1):
        inputs = tuple(_place(tensor, runtime.device, offset) for tensor in expected.inputs)
        call = bind(runtime, function, inputs, offset)
        results.append([output.flatten().view(torch.uint8) for output in call()])
        expected.check(call)
    if not all(map(torch.equal, *results)):
        raise AssertionError("the result depends on the alignment of the buffers")


def check_graph(runtime: Runtime, function: Function, expected: Expectation) -> None:
    """Captures a call in a CUDA graph, and replays it once the inputs have arrived."""
    inputs = tuple(torch.zeros_like(tensor, device="cuda") for tensor in expected.inputs)
    call = Call(runtime, function, inputs)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        call()
    for target, source in zip(inputs, expected.inputs, strict=True):
        target.copy_(source)
    graph.replay()
    expected.check(call)


def check_row(runtime: Runtime, function: Function, row: Workload) -> Call:
    """Compares with PyTorch, a slice of the batch at a time. Returns the call."""
    call = Call(runtime, function, row.make_inputs(runtime.device))
    call()
    call.check_margins()
    step = max(1, 2**28 // call.inputs[0][0].numel())
    for start in range(0, row.shape[0], step):
        inputs, outputs = (
            tuple(tensor[start : start + step] for tensor in tensors)
            for tensors in (call.inputs, call.outputs)
        )
        row.check(inputs, outputs)
    return call


def _place(tensor: torch.Tensor, device: str, offset: int) -> torch.Tensor:
    """Copies `tensor` to `offset` elements past an aligned address."""
    memory = torch.empty(tensor.numel() + offset, dtype=tensor.dtype, device=device)
    return memory[offset:].view(tensor.shape).copy_(tensor)
