"""Times programs that lean on pools, beside eager mode and the default `torch.compile`."""

import argparse
import itertools

import torch

from .torch_modes import LAYOUTS, Table, parse_options
from .torch_programs import PROGRAMS

PASSES = {"inference": "Inference", "training": "Forward and backward"}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -P -m cpu.programs", description=__doc__)
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--passes", nargs="+", choices=PASSES, default=list(PASSES))
    options = parse_options(parser)
    for threads, passes in itertools.product(options.threads, options.passes):
        torch.set_num_threads(threads)
        table = Table(f"{PASSES[passes]}, threads: {threads}", options)
        for name, layout in itertools.product(options.programs, options.layouts):
            function, shapes = PROGRAMS[name]
            # Only feature maps come in both layouts.
            if layout == "last" and not (len(shapes[0]) == 4 and shapes[0][1] > 3):
                continue
            torch.manual_seed(0)
            inputs = [
                torch.rand(shape).contiguous(memory_format=LAYOUTS[layout]) for shape in shapes
            ]
            table.add(
                name, layout, function, [x.requires_grad_(passes == "training") for x in inputs]
            )
        table.close()


if __name__ == "__main__":
    main()
