"""Checks and then times every contestant on a row."""

import functools
import time
from collections.abc import Mapping, Sequence

import torch

from workloads import Workload

from . import UnsupportedError, contestants, guest, upstream
from .contestants import Contestant, Entry
from .onednn import OneDnn
from .results import Result
from .rows import is_classic, is_light
from .sources import Source
from .timing import foreign_seconds, measure


class Contest:
    def __init__(self, rivals: Sequence[str], onednn: OneDnn | None) -> None:
        known: dict[str, Contestant] = {
            "eager": contestants.eager,
            "compile": contestants.compiled,
            "upstream": upstream.prepare,
        }
        self.versions = {"PyTorch": str(torch.__version__)}
        if "onnxruntime" in rivals:
            from . import onnx_runtime  # Takes a second, which a run without it is spared.

            known["onnxruntime"] = onnx_runtime.prepare
            self.versions["ONNX Runtime"] = onnx_runtime.VERSION
        if onednn:
            known["onednn"] = functools.partial(contestants.onednn, onednn)
            self.versions["oneDNN"] = onednn.version
        self._rivals = {name: known[name] for name in rivals}

    def run(
        self, group: str, row: Workload, threads: int, variants: Mapping[str, Source]
    ) -> Result:
        """Times the pooling op beside its `variants`, or beside its rivals if there are none."""
        sources = {"pooling": Workload.mlir, **variants}
        entrants: dict[str, Contestant] = {
            name: functools.partial(contestants.ours, source) for name, source in sources.items()
        }
        if group == "guest":
            entrants |= guest.CONTESTANTS
        elif not variants:
            entrants |= self._rivals
        if group != "main":
            entrants.pop("upstream", None)

        torch.set_num_threads(threads)
        result = Result(group, row.label, threads, is_classic(row), is_light(row))
        inputs = row.make_inputs()
        expected = row.expected_outputs(inputs)
        entries: dict[str, Entry] = {}
        for name, prepare in entrants.items():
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
