"""Runs PyTorch's own pools here, in eager mode. Importing this defines `torch.ops.pooling`."""

from typing import Any

import torch

from .kernels import make_compiler
from .ops import Settings
from .overrides import forget_dispatch_decisions, override_kernels
from .runner import get_runner

__all__ = ["disable", "enable", "is_enabled"]

_IDENTITY = "func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> { return %x : tensor<1xf32> }"

_overrides: list[torch.library.Library] = []


def enable(*, only_if_faster: bool = True, **options: Any) -> None:
    """Makes PyTorch's pools and their gradients run here, on every thread, until `disable`.

    Small tensors stay with PyTorch unless `only_if_faster` is False. `options` are those of
    `pooling.compile`, whose `target` is for tensors on the CPU.
    """
    if options:
        # Later, a bad value would look like a pool that does not compile, and go unnoticed.
        make_compiler(options)(_IDENTITY, torch.device("cpu"))
    Settings.runner = get_runner(bool(only_if_faster), **options)
    _overrides.clear()
    _overrides.append(override_kernels(only_if_faster))


def disable() -> None:
    """Gives the pools back to PyTorch."""
    _overrides.clear()
    forget_dispatch_decisions()
    Settings.runner = get_runner(True)


def is_enabled() -> bool:
    return bool(_overrides)
