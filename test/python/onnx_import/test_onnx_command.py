"""`python -m pooling.import_onnx`."""

import sys

import numpy as np
import onnx
import pytest

import pooling
from harness import run_python
from onnx_models import chain, make_model
from pooling import import_onnx

X = np.float32([[[1, 4, 3, 2]]])
POOL = ("MaxPool", {"kernel_shape": [2], "strides": [2]})


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command, in a folder that holds "pool.onnx" and "network.onnx"."""
    monkeypatch.chdir(tmp_path)
    onnx.save(make_model(chain(POOL), {"x": X}, ["y"]), "pool.onnx")
    onnx.save(make_model(chain(("Relu",), POOL), {"x": X}, ["y"]), "network.onnx")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["import_onnx", *arguments])
        import_onnx.main()

    return run


def test_as_a_process(command):
    process = run_python("-m", "pooling.import_onnx", "pool.onnx")
    assert (process.stdout, process.stderr) == (pooling.from_onnx("pool.onnx"), "")


def test_pools_only_through_a_link(command, tmp_path):
    (tmp_path / "link").symlink_to("pools é.mlir")
    command("network.onnx", "--pools-only", "-o", "link")
    expected = pooling.from_onnx("network.onnx", pools_only=True)
    assert (tmp_path / "pools é.mlir").read_text() == expected


@pytest.mark.parametrize(
    ("model", "output", "message"),
    [
        ("network.onnx", "kept.mlir", "Relu node 't1': .* --pools-only"),
        ("missing.onnx", "kept.mlir", "cannot load the ONNX model 'missing.onnx'"),
        ("pool.onnx", "missing/new.mlir", "cannot write 'missing/new.mlir': No such file"),
        ("pool.onnx", ".", r"cannot write '\.': Is a directory"),
    ],
)
def test_an_error_changes_no_file(model, output, message, command, tmp_path):
    (tmp_path / "kept.mlir").write_text("old")
    with pytest.raises(SystemExit, match=f"^error: {message}"):
        command(model, "-o", output)
    assert (tmp_path / "kept.mlir").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 3
