"""Draws the random inputs of a compiled function, such as the samples of a fractional pool.

Generated code is deterministic, so random numbers are the last inputs of a function `f`. Its
companion `f.random` takes the other inputs, and returns for each random one an empty tensor whose
sizes are 0 and then that input's. Unlike an attribute, a function survives every stage.
"""

import sys
from typing import Any

SUFFIX = ".random"


def draw_like(template: Any) -> Any:
    """Numbers in [0, 1) for a result of the companion, from PyTorch's generator if it is loaded."""
    shape, dtype = template.shape[1:], template.dtype
    if (torch := sys.modules.get("torch")) is not None:
        if isinstance(template, torch.Tensor):
            return torch.rand(shape, dtype=dtype, device=template.device)
        return torch.rand(shape, dtype=getattr(torch, dtype.name), device="cpu")

    import numpy as np

    generator = np.random.default_rng()
    if dtype.itemsize > 2:
        return generator.random(shape, dtype)
    # Rounding a wider number to 16 bits could give 1.
    return (generator.integers(256, size=shape) / 256).astype(dtype)
