"""`python -m pooling.import_onnx`, and how the tools point to it."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

import pooling
from harness import BUILD, run_python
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


ADVICE = "error: this is an ONNX model, not MLIR; translate it with `python -m pooling.import_onnx"


@pytest.mark.parametrize("tool", ["pooling-compile", "pooling-opt", "pooling-run"])
def test_the_tools_name_the_command(tool, command):
    process = subprocess.run(
        [BUILD / "bin" / tool, "pool.onnx"], capture_output=True, text=True, check=False
    )
    assert process.returncode == 1
    assert f"pool.onnx: {ADVICE}" in process.stderr


def test_compile_names_the_command():
    network = Path(onnx.__file__).parent / "backend/test/data/light/light_resnet50.onnx"
    with pytest.raises(pooling.Error, match=ADVICE):
        pooling.compile(network.read_bytes())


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
