"""Runs the chosen groups one after the other, and writes the report."""

import argparse
import contextlib
import json
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from workloads import Workload

from . import UnsupportedError, cases, costs, isa, spreadsheet, tools
from .cases import Case
from .contest import Contest
from .onednn import OneDnn
from .report import markdown
from .results import Report, Result
from .sources import VARIANTS, Source
from .timing import QUICK, THOROUGH

Groups = Mapping[str, Sequence[Workload]]
Cases = Mapping[str, Sequence[Case]]


def print_sources(groups: Groups, case_groups: Cases) -> None:
    """Prints each source once, in the chunks of `--split-input-file`."""
    texts = {c.label: c.instantiate()[1] for group in case_groups.values() for c in group}
    for group, rows in groups.items():
        for row in rows:
            for name, source in VARIANTS.get(group, {"": Workload.mlir}).items():
                with contextlib.suppress(UnsupportedError):
                    texts[f"{row.label} {name}".strip()] = source(row)
    print("// -----\n".join(f"// {title}\n{text}" for title, text in texts.items()), end="")


def _describe_processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    # A virtual machine may hide the model's name, but LLVM still knows its cores.
    core = re.search(r"Host CPU: (\S+)", tools.llvm("llc", "--version", stdin=b"").decode())
    details = *(core.groups() if core else ()), torch.backends.cpu.get_cpu_capability()
    return f"{name[1] if name else platform.machine()} ({', '.join(details)})"


def _constant(text: str) -> Source:
    return lambda _: text


class Session:
    def __init__(self, options: argparse.Namespace, onednn: OneDnn | None) -> None:
        self._options = options
        self._contest = Contest(options.peers, onednn)
        self._variants = {Path(f.name).name: _constant(f.read()) for f in options.variants}
        self._started = time.monotonic()
        self.report = Report(_describe_processor(), self._contest.versions)

    def run(self, groups: Groups, case_groups: Cases) -> None:
        for group, rows in groups.items():
            if group == "batch":
                self._scale(rows)
            elif group == "compile":
                self._compile(rows)
            elif group == "avx2":
                self._hold_to_avx2(rows, has_main="main" in groups)
            else:
                self._compete(group, rows)
        for group, members in case_groups.items():
            for case in members:
                result = cases.run(group, case, QUICK if group == "drawn" else THOROUGH)
                self.report.cases.append(result)
                self._log(f"{case.label}: {result}")
        if "calls" in self._options.groups:
            self.report.calls = costs.time_calls()

    def save(self) -> None:
        folder, text = self._options.output, markdown(self.report)
        print(text)
        (folder / "results.json").write_text(json.dumps(asdict(self.report), indent=1))
        (folder / "results.md").write_text(text)
        spreadsheet.write(self.report.results, folder / "results.csv")
        if not self._options.no_chart:
            from . import chart  # Takes a second, which a run without it is spared.

            chart.save(spreadsheet.read(folder / "results.csv"), folder / "chart.svg")
        self._log(f"Wrote the results to {folder}")

    def _log(self, text: str) -> None:
        print(f"[{time.monotonic() - self._started:3.0f} s] {text}", file=sys.stderr)

    def _compete(self, group: str, rows: Sequence[Workload]) -> None:
        variants = VARIANTS.get(group, {}) | self._variants
        for threads in self._options.threads:
            for row in rows:
                self.report.results.append(self._contest.run(group, row, threads, variants))
                self._log(f"{row.label} on {threads}: {self.report.results[-1]}")

    def _scale(self, rows: Sequence[Workload]) -> None:
        for row in rows:
            for scaling in costs.scale_batch(row, self._options.threads):
                self.report.scalings.append(scaling)
                self._log(f"{row.label} on {scaling.threads}: grows {scaling.growth:.1f} times")

    def _compile(self, rows: Sequence[Workload]) -> None:
        for row in rows:
            self.report.compilations.append(costs.time_compilation(row))
            self._log(f"{row.label}: compiles in {self.report.compilations[-1].seconds:.2f} s")

    def _hold_to_avx2(self, rows: Sequence[Workload], has_main: bool) -> None:
        if not rows or not isa.host_has("avx2"):
            return
        if isa.uses_avx512():
            self.report.results += self._rerun_held()
        elif has_main:
            self.report.avx2_group = "main"
        else:
            self._compete("avx2", rows)

    def _rerun_held(self) -> list[Result]:
        """The peers have chosen their instructions already, so this takes another process."""
        with tempfile.TemporaryDirectory() as folder:
            options = [option for option in sys.argv[1:] if option != "--publish"]
            options += ["--avx2", "--groups", "avx2", "--output", folder]
            command = [sys.executable, "-P", "-m", "cpu", *options]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
            results = json.loads((Path(folder) / "results.json").read_text())["results"]
        return [Result(**result) for result in results]
