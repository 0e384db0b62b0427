"""Pools in the words of each framework.

A builder takes a framework's parameters and returns MLIR text for `pooling.compile`, or raises
`pooling.Error` with the reason why the framework refuses them.
"""

from . import acl, cann, mindspore, mnn, nnapi, nnrt, paddle, tensorflow, tflite
from ._descriptor import Quantization, TensorSpec

__all__ = [
    "Quantization",
    "TensorSpec",
    "acl",
    "cann",
    "mindspore",
    "mnn",
    "nnapi",
    "nnrt",
    "paddle",
    "tensorflow",
    "tflite",
]
