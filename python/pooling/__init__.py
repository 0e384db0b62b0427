"""An MLIR dialect and compiler for the pooling ops of every framework."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from ._importers import from_onnx, from_torch, require_extra
from ._native import Error
from .devices import OpenCLDevice, opencl_devices
from .executable import Executable, Function, compile
from .functions import avg_pool, lp_pool, max_pool, min_pool, sum_pool

if TYPE_CHECKING:
    from . import frameworks as frameworks
    from . import jax as jax
    from . import onnx_backend as onnx_backend
    from . import torch as torch
    from . import torch_backend as torch_backend

__all__ = [
    "Error",
    "Executable",
    "Function",
    "OpenCLDevice",
    "avg_pool",
    "compile",
    "from_onnx",
    "from_torch",
    "lp_pool",
    "max_pool",
    "min_pool",
    "opencl_devices",
    "sum_pool",
]


def __getattr__(name: str) -> ModuleType:
    """Imports a submodule on first use, so that `import pooling` needs no framework."""
    if name not in ("frameworks", "jax", "onnx_backend", "torch", "torch_backend"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name != "frameworks":
        require_extra(name.removesuffix("_backend"))
    return importlib.import_module(f".{name}", __name__)
