"""Times whole torchvision models through the torch.compile back end, beside eager mode."""

import argparse
import statistics
from functools import partial

import torch
import torchvision

from cpu.timing import measure

LAYOUTS = {"first": torch.contiguous_format, "last": torch.channels_last}


def make_model(name: str) -> torch.nn.Module:
    """Has random weights, scaled so that activations do not sink to slow denormals."""
    has_auxiliaries = name in ("googlenet", "inception_v3")
    options = {"init_weights": False, "aux_logits": False} if has_auxiliaries else {}
    model: torch.nn.Module = torchvision.models.get_model(name, **options)
    for module in model.modules():
        if isinstance(module, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(module.weight)
    return model.eval()


def time_model(model: torch.nn.Module, x: torch.Tensor, repeats: int) -> tuple[float, float]:
    """Returns the median seconds of eager mode and of the back end, if their results agree."""
    compiled = torch.compile(model, backend="pooling", dynamic=False, options={"cache": False})
    expected = model(x)
    torch.testing.assert_close(compiled(x), expected, rtol=0, atol=expected.abs().max() * 1e-5)
    calls = {"eager": partial(model, x), "pooling": partial(compiled, x)}
    runs = [measure(calls) for _ in range(repeats)]
    eager, ours = (statistics.median(run[name] for run in runs) for name in calls)
    return eager, ours


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["googlenet", "mobilenet_v2"])
    parser.add_argument("--layouts", nargs="+", choices=LAYOUTS, default=list(LAYOUTS))
    parser.add_argument("--batch", type=int, default=1)
    parser.add_argument("--size", type=int, default=224, help="the height and width of an image")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.manual_seed(0)

    print("| Model | Channels | Eager, ms | pooling, ms | Eager / ours |")
    print("|---|---|--:|--:|--:|")
    for name in options.models:
        for layout in options.layouts:
            model = make_model(name).to(memory_format=LAYOUTS[layout])  # type: ignore[call-overload]
            x = torch.randn(options.batch, 3, options.size, options.size)
            eager, ours = time_model(model, x.to(memory_format=LAYOUTS[layout]), options.repeats)
            figures = f"{eager * 1e3:.1f} | {ours * 1e3:.1f} | {eager / ours:.2f}"
            print(f"| {name} | {layout} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
