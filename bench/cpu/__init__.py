"""Times pools on the CPU, beside their peers and the memory floor."""

from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"

# The contestants' names on the command line and in results.json, and their titles.
PEERS = {
    "onednn": "oneDNN",
    "onnxruntime": "ONNX Runtime",
    "eager": "PyTorch",
    "compile": "torch.compile",
    "xnnpack": "XNNPACK",
    "opencv": "OpenCV",
    "bottleneck": "bottleneck",
}
# Not a peer: it only shows what the schedules and the vectoriser add.
BASELINE = {"upstream": "upstream MLIR"}
RIVALS = PEERS | BASELINE

# By the end of a row's label.
LAYOUTS = {"first": "channels first", "last": "channels last"}

GROUPS = {
    "main": "The rows of `workloads.json`",
    "networks": "Other networks",
    "gradients": "Gradients",
    "quantized": "Quantized",
    "filters": "Images and series",
    "cliffs": "Cliffs",
    "drawn": "Drawn pools",
    "dynamic": "Dynamic sizes",
    "dialects": "Entry from other dialects",
    "guest": "As a guest of upstream's passes",
    "tuned": "Tuned beside the default",
    "avx2": "The rows of `workloads.json`, held to AVX2",
    "batch": "Ten times the batch",
    "compile": "Compile time and code size",
    "calls": "Calls from Python",
}


class UnsupportedError(Exception):
    """The contestant has no such pool."""
