"""Times the rows of `workloads.json` on the CPU, beside their peers and the memory floor."""

# The contestants' names on the command line and in results.json, and their titles.
PEERS = {
    "onednn": "oneDNN",
    "onnxruntime": "ONNX Runtime",
    "eager": "PyTorch",
    "compile": "torch.compile",
}
CONTESTANTS = {"pooling": "pooling", **PEERS, "floor": "floor"}


class UnsupportedError(Exception):
    """The peer has no such pool."""
