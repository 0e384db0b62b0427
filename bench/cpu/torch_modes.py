"""Times a PyTorch function in eager mode, under `torch.compile`, and with this back end."""

import argparse
import statistics
from collections.abc import Callable, Sequence
from functools import partial

import torch

from .timing import keep_freed_memory, measure

LAYOUTS = {"first": torch.contiguous_format, "last": torch.channels_last}
# A share of the largest value in eager mode's result.
TOLERANCE = 1e-4

Function = Callable[..., torch.Tensor]


def parse_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds the options that `Table` reads, and prepares the process."""
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=list(LAYOUTS))
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2], metavar="N")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument(
        "--no-timing", action="store_true", help="only check results, which fills the caches"
    )
    parser.add_argument(
        "--page-faults",
        action="store_true",
        help="let malloc return large blocks to the system, as it does by default",
    )
    options = parser.parse_args()
    if not options.page_faults:
        keep_freed_memory()
    return options


def _infer(function: Function, inputs: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    with torch.no_grad():
        return [function(*inputs)]


def _train(
    grad: torch.Tensor, function: Function, inputs: Sequence[torch.Tensor]
) -> list[torch.Tensor]:
    result = function(*inputs)
    return [result, *torch.autograd.grad(result, inputs, grad)]


class Table:
    """Prints a row for each function. The ratio is the faster mode's time over ours."""

    def __init__(self, title: str, options: argparse.Namespace) -> None:
        self._options = options
        self._ratios: list[float] = []
        print(f"\n## {title}\n")
        print("| Name | Channels | Eager, ms | torch.compile, ms | pooling, ms | Ratio |")
        print("|---|---|--:|--:|--:|--:|")

    def add(
        self, name: str, layout: str, function: Function, inputs: Sequence[torch.Tensor]
    ) -> None:
        """Times the backward pass too if the inputs need gradients. A wrong result raises."""
        torch.compiler.reset()
        step: Callable[..., list[torch.Tensor]] = _infer
        if inputs[0].requires_grad:
            step = partial(_train, torch.rand_like(_infer(function, inputs)[0]))
        modes = {
            "eager": function,
            "compile": torch.compile(function, dynamic=False),
            "pooling": torch.compile(function, dynamic=False, backend="pooling"),
        }
        calls = {mode: partial(step, variant, inputs) for mode, variant in modes.items()}
        results = {mode: call() for mode, call in calls.items()}
        for ours, expected in zip(results["pooling"], results["eager"], strict=True):
            bound = TOLERANCE * expected.abs().max().item()
            torch.testing.assert_close(ours, expected, rtol=0, atol=bound)
        if self._options.no_timing:
            print(f"| {name} | {layout} | | | | |", flush=True)
            return
        runs = [measure(calls) for _ in range(self._options.repeats)]
        *peers, own = seconds = [statistics.median(run[mode] for run in runs) for mode in calls]
        self._ratios.append(min(peers) / own)
        times = " | ".join(f"{value * 1e3:.2f}" for value in seconds)
        print(f"| {name} | {layout} | {times} | {self._ratios[-1]:.2f} |", flush=True)

    def close(self) -> None:
        if ratios := self._ratios:
            mean = statistics.geometric_mean(ratios)
            print(f"\nThe geometric mean is {mean:.2f}, and the least ratio {min(ratios):.2f}.")
