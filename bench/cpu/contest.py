"""Checks and then times every contestant, row by row."""

import functools
import itertools
import platform
import re
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import onnxruntime
import torch

from workloads import Workload

from . import UnsupportedError, contestants
from .contestants import Contestant, Entry
from .onednn import OneDnn
from .report import Report, Result
from .timing import foreign_seconds, measure


def _describe_processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{name[1] if name else platform.machine()} ({torch.backends.cpu.get_cpu_capability()})"


class Contest:
    def __init__(self, peers: Sequence[str], onednn: OneDnn | None) -> None:
        known: dict[str, Contestant] = {
            "onnxruntime": contestants.onnx_runtime,
            "eager": contestants.eager,
            "compile": contestants.compiled,
        }
        self._versions = {"PyTorch": str(torch.__version__)}
        if "onnxruntime" in peers:
            self._versions["ONNX Runtime"] = onnxruntime.__version__
        if onednn:
            known["onednn"] = functools.partial(contestants.onednn, onednn)
            self._versions["oneDNN"] = onednn.version
        self._contestants = {"pooling": contestants.ours} | {name: known[name] for name in peers}

    def run(self, rows: Sequence[Workload], thread_counts: Sequence[int]) -> Report:
        report = Report(_describe_processor(), self._versions)
        started = time.monotonic()
        jobs = list(itertools.product(thread_counts, rows))
        for number, (threads, row) in enumerate(jobs, 1):
            progress = f"[{number:2}/{len(jobs)}, {time.monotonic() - started:3.0f} s]"
            print(f"{progress} {row.label} on {threads}:", end=" ", file=sys.stderr, flush=True)
            report.results.append(self._run_row(row, threads))
            print(report.results[-1], file=sys.stderr)
        return report

    def _run_row(self, row: Workload, threads: int) -> Result:
        torch.set_num_threads(threads)
        is_classic = row.dtype == "f32" and row.op in ("max", "avg", "global_avg")
        result = Result(row.label, threads, is_classic)
        inputs = row.make_inputs()
        expected = row.expected_outputs(inputs)
        entries: dict[str, Entry] = {}
        for name, prepare in self._contestants.items():
            try:
                entry = prepare(row, inputs, threads)
                row.compare(entry.results(), expected)
            except UnsupportedError:
                continue
            except Exception as error:  # One contestant's failure must not end the run.
                result.failures[name] = " ".join(f"{type(error).__name__}: {error}".split())[:300]
                continue
            entries[name] = entry
        calls = {name: entry.call for name, entry in entries.items()}
        calls["floor"] = contestants.floor(row, inputs, threads)
        start, foreign_start = time.monotonic(), foreign_seconds()
        result.seconds = measure(calls)
        result.foreign_load = (foreign_seconds() - foreign_start) / (time.monotonic() - start)
        return result
