"""The examples, the CPU benchmark and the count of tests, run as a user runs them."""

import json
import re

import pytest
import torch

import models
from cpu import GROUPS, cases, pages, sources, spreadsheet
from cpu.contest import Contest
from cpu.goals import judge
from cpu.report import markdown
from cpu.results import Report, Result
from harness import ROOT, run_python
from workloads import Workload


def test_resnet50_example():
    assert run_python(ROOT / "examples/resnet50.py").stdout.count(" matches ") == 2


@pytest.mark.parametrize(
    "page", ["README.md", "python/README.md", "docs/importers.md", "docs/functions.md"]
)
def test_examples_of_the_docs(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})


def test_cpu_benchmark(tmp_path):
    rows = "densenet|stem-b1-grad/last|branch-u8/last"
    rows += "|^#3 |series-avg-25/"
    peers = "onnxruntime", "eager", "xnnpack", "opencv", "bottleneck", "upstream"
    options = ["--rows", rows, "--threads", "1", "--peers", *peers]
    groups = [group for group in GROUPS if group != "tuned"]
    run_python("-m", "cpu", *options, "--groups", *groups, "--output", tmp_path)
    report = json.loads((tmp_path / "results.json").read_text())
    timed = {r["row"]: " ".join(r["seconds"]) for r in report["results"] if r["group"] != "avx2"}
    assert timed == {
        "densenet-transition/first": "pooling onnxruntime eager upstream floor",
        "densenet-transition/last": "pooling eager xnnpack opencv upstream floor",
        "resnet50-stem-b1-grad/last": "pooling eager floor",
        "inception3-branch-u8/last": "pooling onnxruntime eager floor",
        "series-avg-25/first": "pooling opencv bottleneck floor",
    }
    assert [compilation["row"] for compilation in report["compilations"]] == list(timed)[:-1]
    assert [list(case["seconds"]) for case in report["cases"]] == [["pooling", "eager", "copy"]]
    assert "densenet-transition/last" in (tmp_path / "results.md").read_text()
    assert "densenet-transition" in (tmp_path / "chart.svg").read_text()
    saved = [r for r in spreadsheet.read(tmp_path / "results.csv") if r.group != "avx2"]
    for result, original in zip(saved, report["results"], strict=False):
        assert result.seconds == pytest.approx(original["seconds"], rel=0.01, abs=1e-7)
    assert [result.row for result in saved] == list(timed)


def test_performance_page_shows_what_its_csv_holds(tmp_path):
    docs = ROOT / "docs"
    process = run_python("-m", "cpu", "--from-csv", docs / "performance.csv", "--output", tmp_path)
    assert "median" in process.stdout
    assert process.stdout in (docs / "performance.md").read_text()
    figures = re.compile(r"[\d.]+x(?=<| \(dashed)")
    drawn = figures.findall((tmp_path / "chart.svg").read_text())
    assert drawn
    assert drawn == figures.findall((docs / "cpu-chart.svg").read_text())


def test_publishing_fills_the_slots_of_the_groups_that_ran(tmp_path):
    (tmp_path / "docs").mkdir()
    for page in pages.PAGES:
        (tmp_path / page).write_text((ROOT / page).read_text())
    seconds = {"pooling": 1e-3, "eager": 7e-3, "floor": 1e-3}
    results = [Result("main", f"a/{side}", 1, True, True, seconds) for side in ("first", "last")]
    spreadsheet.write(results, tmp_path / "results.csv")
    (tmp_path / "chart.svg").write_text("chart")
    pages.publish(Report("an abacus", {}, results), tmp_path, tmp_path)

    readme, page = ((tmp_path / name).read_text() for name in pages.PAGES)
    assert re.search(r"2 pools of real networks.*7\.0x \| +7\.0x", readme)
    assert "Measured on an abacus" in page
    cliffs = re.compile("results: Cliffs.*?end -->", re.DOTALL)
    assert cliffs.search(page)[0] == cliffs.search((ROOT / "docs/performance.md").read_text())[0]
    assert (tmp_path / "docs/cpu-chart.svg").read_text() == "chart"


def test_cpu_benchmark_does_not_time_a_wrong_result(monkeypatch):
    row = Workload("small", "max", (1, 2, 4, 4), "f32", True, (3, 3), (2, 2), (1, 1))
    variants = {"dynamic": sources.dynamic, "linalg": sources.linalg}
    variants["wrong"] = lambda row: row.mlir().replace("pooling.max", "pooling.min")
    monkeypatch.setattr("torch.set_num_threads", lambda _: None)
    report = Report("", {}, [Contest([], None).run("dynamic", row, 1, variants)])
    assert not report.is_correct
    assert list(report.results[0].seconds) == ["pooling", "dynamic", "linalg", "floor"]
    assert "wrong failed on small/last: AssertionError" in markdown(report)


@pytest.mark.parametrize("is_exact", [False, True])
def test_cpu_benchmark_checks_pools_written_in_pytorch(is_exact):
    program = cases.Program(lambda x: x.amax(1), (torch.rand(3, 4),), is_exact)
    right = program.function(*program.inputs)
    cases.check(program, (right,))
    with pytest.raises(AssertionError):
        cases.check(program, (right + 1e-4,))


def test_cpu_benchmark_judges_by_the_fastest_peer():
    def result(row, is_light, **seconds):
        return Result("main", row, 1, True, is_light, {"pooling": 2, "upstream": 1, **seconds})

    results = [
        result("a", True, onednn=36, eager=50, floor=1),
        result("b", False, eager=1, floor=2),
    ]
    verdicts = [(v.value, v.is_met, v.row) for v in judge(Report("", {}, results))]
    assert verdicts[1:] == [(0.5, False, "b"), (2, False, "")]
    assert verdicts[0][0] == pytest.approx(3)


def test_benchmark_of_whole_models(monkeypatch, capsys):
    options = ["--models", "squeezenet1_1", "--layouts", "last", "--size", "32", "--threads", "1"]
    monkeypatch.setattr("sys.argv", ["models.py", *options, "--page-faults"])
    monkeypatch.setattr("torch.set_num_threads", lambda _: None)
    # Inductor would take half a minute.
    monkeypatch.setattr("torch.compile", lambda model, **_: model)
    models.main()
    assert re.search(r"squeezenet1_1 \| last( \| [\d.]+){4}", capsys.readouterr().out)


def test_count_of_tests_includes_a_suite_without_a_report(tmp_path):
    report = tmp_path / "report.xml"
    cases = "<testcase/>" * 3 + "<testcase><skipped/></testcase><testcase><error/></testcase>"
    report.write_text(f"<testsuites><testsuite>{cases}</testsuite></testsuites>")
    process = run_python(ROOT / "utils/count_tests.py", report, tmp_path / "missing.xml", status=1)
    assert process.stdout.endswith("\n3 passed, 2 failed, 1 skipped\n")
