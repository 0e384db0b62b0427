"""Times whole torchvision models, beside eager mode and the default `torch.compile`."""

import argparse
import itertools

import torch
import torchvision

from cpu.torch_modes import LAYOUTS, Table, parse_options

MODELS = ["resnet18", "squeezenet1_1", "mobilenet_v3_small", "googlenet", "densenet121"]


def make_model(name: str) -> torch.nn.Module:
    """Has random weights, scaled so that activations do not sink to slow denormals."""
    has_auxiliaries = name in ("googlenet", "inception_v3")
    options = {"init_weights": False, "aux_logits": False} if has_auxiliaries else {}
    model: torch.nn.Module = torchvision.models.get_model(name, **options)
    for module in model.modules():
        if isinstance(module, torch.nn.Conv2d):
            torch.nn.init.kaiming_normal_(module.weight)
    return model.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--batch", type=int, default=1)
    parser.add_argument("--size", type=int, default=224, help="the height and width of an image")
    options = parse_options(parser)
    for threads in options.threads:
        torch.set_num_threads(threads)
        table = Table(f"Inference, threads: {threads}", options)
        for name, layout in itertools.product(options.models, options.layouts):
            torch.manual_seed(0)
            model = make_model(name).to(memory_format=LAYOUTS[layout])  # type: ignore[call-overload]
            x = torch.randn(options.batch, 3, options.size, options.size)
            table.add(name, layout, model, [x.to(memory_format=LAYOUTS[layout])])
        table.close()


if __name__ == "__main__":
    main()
