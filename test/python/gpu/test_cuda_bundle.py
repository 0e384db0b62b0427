"""Packs the GPU check and benchmark, and runs it as a machine without the compiler would."""

import json
import subprocess
import sys

import pytest
import torch

from harness import BUILD, ROOT, run_python


def pack(folder, *options):
    run_python(ROOT / "bench/gpu/pack.py", folder, f"--build={BUILD}", *options)


def run(folder, *options):
    """Returns the exit status and the results. `-E` hides the package `pooling`."""
    command = [sys.executable, "-E", "run.py", *options]
    status = subprocess.run(command, cwd=folder, check=False).returncode
    return status, json.loads((folder / "results.json").read_text())


def test_on_the_emulator(tmp_path):
    cases = "max_stem_ui8|max_plane|avg_same|unpool_halve"
    pack(tmp_path, "--target=cuda-emulator", f"--cases={cases}", "--rows=googlenet-branch")
    expectations = torch.load(tmp_path / "cases.pt")
    wrong = "max_stem_ui8_2x16_last"
    expectations[wrong]["outputs"][0][0, 0, 0, 0] ^= 1
    torch.save(expectations, tmp_path / "cases.pt")

    status, results = run(tmp_path, "--peers", "eager", "--no-opencl")
    rows = ["googlenet-branch/first", "googlenet-branch/last"]
    assert list(results["checks"]) == [*expectations, *rows]
    assert [name for name, problem in results["checks"].items() if problem] == [wrong]
    assert status == 1
    assert {row: list(times) for row, times in results["times"].items()} == {
        row: ["ours", "copy", "eager"] for row in rows
    }


@pytest.mark.usefixtures("opencl_device")
def test_on_opencl(tmp_path):
    cases, row = "unpool_halve_f32_i64_2x16_bad_index_last|max_stem_ui8_2x16_last", "l2-3x3/last"
    pack(tmp_path, "--target=cuda-emulator", f"--cases={cases}", f"--rows={row}")
    status, _ = run(tmp_path, "--peers")
    results = json.loads((tmp_path / "opencl.json").read_text())
    assert results["checks"] == dict.fromkeys([*cases.split("|"), row], "")
    assert list(results["times"][row]) == ["ours", "plain"]
    assert status == 0


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
def test_on_a_gpu(tmp_path):
    pack(tmp_path, "--chips=sm_75,sm_80,sm_90", "--cases=^(?!huge)")
    status, results = run(tmp_path, "--check-only")
    assert results["checks"]
    assert not any(results["checks"].values())
    assert status == 0
