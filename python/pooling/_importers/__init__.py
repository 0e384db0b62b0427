"""Importers from ONNX and PyTorch, which load their framework only when called."""

from __future__ import annotations

import importlib.util
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .._native import Error

if TYPE_CHECKING:
    import onnx
    import torch


def require_extra(package: str) -> None:
    if importlib.util.find_spec(package) is None:
        raise Error(f"this needs the package '{package}', which is not installed")


def from_onnx(
    model_or_path: onnx.ModelProto | str | os.PathLike[str], *, pools_only: bool = False
) -> str:
    """Translates an ONNX model to MLIR text.

    The graph becomes the function `main`, and may hold only pools and the ops that
    rearrange or quantize their data. With `pools_only` it may hold anything, and each
    pooling node becomes a function named after it.
    """
    require_extra("onnx")
    from .onnx_model import Model
    from .onnx_network import import_pools

    model = Model.load(model_or_path)
    return import_pools(model) if pools_only else model.import_graph()


def from_torch(
    fn_or_module: Callable[..., Any] | torch.export.ExportedProgram,
    *example_inputs: Any,
    dynamic_shapes: Any = None,
) -> str:
    """Translates a PyTorch function, module or exported program to the MLIR function `main`.

    Sizes are those of `example_inputs`, except where `dynamic_shapes` says otherwise. It is
    as for `torch.export.export`, or True for every size that PyTorch can leave open.
    """
    require_extra("torch")
    from .torch_program import import_torch

    return import_torch(fn_or_module, example_inputs, dynamic_shapes)
