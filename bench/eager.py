"""Times PyTorch's eager mode with and without `pooling.torch.enable()`."""

import argparse
import re
import statistics
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import torch
from torch.nn import functional

import pooling.torch
from cpu.timing import Pace, keep_freed_memory, measure
from cpu.torch_modes import LAYOUTS
from models import make_model

NETWORKS = ("resnet18", "squeezenet1_1", "mobilenet_v3_small", "googlenet", "densenet121")
TURN = Pace(1, 0.005, 1, 0)

Pool = Callable[[torch.Tensor], Any]
Row = tuple[str, Callable[[], Any]]

# Each pool, and the shape of its input.
POOLS: dict[str, tuple[Pool, tuple[int, ...]]] = {
    "max 3/2": (partial(functional.max_pool2d, kernel_size=3, stride=2), (1, 64, 112, 112)),
    "max 9/1": (partial(functional.max_pool2d, kernel_size=9, stride=1), (1, 32, 40, 40)),
    "max 3/2, 3-D": (partial(functional.max_pool3d, kernel_size=3, stride=2), (1, 32, 8, 56, 56)),
    "max 4/4, 1-D": (partial(functional.max_pool1d, kernel_size=4), (8, 64, 1024)),
    "avg 2/2": (partial(functional.avg_pool2d, kernel_size=2), (1, 128, 56, 56)),
    "avg 3/1": (partial(functional.avg_pool2d, kernel_size=3, stride=1), (1, 288, 35, 35)),
    "avg 2/2, 3-D": (partial(functional.avg_pool3d, kernel_size=2), (1, 32, 8, 56, 56)),
    "adaptive avg 6": (partial(functional.adaptive_avg_pool2d, output_size=6), (1, 256, 40, 40)),
    "adaptive max 6": (partial(functional.adaptive_max_pool2d, output_size=6), (1, 256, 40, 40)),
    "adaptive max 1": (partial(functional.adaptive_max_pool2d, output_size=1), (1, 256, 40, 40)),
    "tiny max 2/2": (partial(functional.max_pool2d, kernel_size=2), (1, 8, 4, 4)),
}


def _arrange(x: torch.Tensor, layout: str) -> torch.Tensor:
    return x if layout == "first" else x.movedim(1, -1).contiguous().movedim(-1, 1)


def _train(pool: Pool, x: torch.Tensor, grad: torch.Tensor) -> Any:
    with torch.enable_grad():
        return torch.autograd.grad(pool(x), x, grad)[0]


def network_rows(names: list[str]) -> Iterator[Row]:
    for name in names:
        for layout, memory_format in LAYOUTS.items():
            model = make_model(name).to(memory_format=memory_format)  # type: ignore[call-overload]
            x = _arrange(torch.randn(1, 3, 224, 224), layout)
            yield f"{name} | {layout}", partial(model, x)


def pool_rows() -> Iterator[Row]:
    for name, (pool, shape) in POOLS.items():
        for layout in LAYOUTS:
            x = _arrange(torch.randn(shape), layout).requires_grad_()
            yield f"{name} | {layout}", partial(pool, x)
            yield f"{name}, trained | {layout}", partial(_train, pool, x, torch.randn_like(pool(x)))


def _take_turn(call: Callable[[], Any], is_enabled: bool) -> float:
    if is_enabled:
        pooling.torch.enable()
    # Switching evicts the model from the caches.
    call()
    seconds = measure({"call": call}, TURN)["call"]
    pooling.torch.disable()
    return seconds


def compare(call: Callable[[], Any], rounds: int) -> tuple[float, float, float]:
    """Returns the medians of the seconds without `enable`, with it, and of their ratio."""
    expected = call()
    pooling.torch.enable()
    torch.testing.assert_close(call(), expected, rtol=0, atol=expected.abs().max() * 1e-5)
    pooling.torch.disable()
    turns = [(_take_turn(call, False), _take_turn(call, True)) for _ in range(rounds)]
    eager, ours = map(statistics.median, zip(*turns, strict=True))
    return eager, ours, statistics.median(without / with_ for without, with_ in turns)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=list(NETWORKS))
    parser.add_argument(
        "--pools", nargs="?", const=".", metavar="REGEX", help="time single pools instead"
    )
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(0)
    keep_freed_memory()

    print("| Program | Channels | Eager, ms | Enabled, ms | Eager / enabled |")
    print("|---|---|--:|--:|--:|")
    for label, call in pool_rows() if options.pools else network_rows(options.models):
        if options.pools and not re.search(options.pools, label):
            continue
        eager, ours, ratio = compare(call, options.rounds)
        print(f"| {label} | {eager * 1e3:.3g} | {ours * 1e3:.3g} | {ratio:.2f} |", flush=True)


if __name__ == "__main__":
    main()
