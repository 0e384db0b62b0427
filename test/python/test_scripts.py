"""The examples, the CPU benchmark and the count of tests, run as a user runs them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from cpu.contest import Contest
from workloads import Workload

ROOT = Path(__file__).parents[2]


def run_python(*arguments):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_resnet50_example():
    process = run_python(ROOT / "examples/resnet50.py")
    assert process.returncode == 0, process.stderr
    assert process.stdout.count(" matches ") == 2


@pytest.mark.parametrize("page", ["README.md", "docs/importers.md"])
def test_examples_of_the_docs(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_cpu_benchmark(tmp_path):
    options = ["--rows", "densenet", "--threads", "1", "--peers", "onnxruntime", "eager"]
    process = run_python("-m", "cpu", *options, "--output", tmp_path)
    assert process.returncode == 0, process.stderr
    results = json.loads((tmp_path / "results.json").read_text())["results"]
    assert {result["row"]: list(result["seconds"]) for result in results} == {
        "densenet-transition/first": ["pooling", "onnxruntime", "eager", "floor"],
        "densenet-transition/last": ["pooling", "eager", "floor"],
    }
    assert "densenet-transition/last" in (tmp_path / "results.md").read_text()
    assert "densenet-transition/last" in (tmp_path / "chart.svg").read_text()


def test_cpu_benchmark_does_not_time_a_wrong_result(monkeypatch):
    row = Workload("small", "max", (1, 2, 4), "f32", kernel=(2,), stride=(2,), pad=(0,))
    source = row.mlir().replace("pooling.max", "pooling.min")
    monkeypatch.setattr(Workload, "mlir", lambda _: source)
    monkeypatch.setattr("torch.set_num_threads", lambda _: None)
    report = Contest([], None).run([row], [1])
    assert not report.is_correct
    assert list(report.results[0].seconds) == ["floor"]
    assert "pooling failed on small/first: AssertionError" in report.markdown()


def test_count_of_tests_includes_a_suite_without_a_report(tmp_path):
    report = tmp_path / "report.xml"
    cases = "<testcase/>" * 3 + "<testcase><skipped/></testcase><testcase><error/></testcase>"
    report.write_text(f"<testsuites><testsuite>{cases}</testsuite></testsuites>")
    process = run_python(ROOT / "utils/count_tests.py", report, tmp_path / "missing.xml")
    assert process.returncode == 1
    assert process.stdout.endswith("\n3 passed, 2 failed, 1 skipped\n")
