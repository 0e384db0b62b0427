"""Checks and then times every contestant on a row."""

import functools
import time
from collections.abc import Mapping, Sequence

import torch

from workloads import Workload

from . import UnsupportedError, contestants, guest, upstream
from .contestants import Contestant, Entry
from .onednn import OneDnn
from .results import Result, describe_failure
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
        if "xnnpack" in rivals:
            from . import xnnpack

            known["xnnpack"] = xnnpack.prepare
            self.versions["LiteRT"] = xnnpack.VERSION
        if {"opencv", "bottleneck"} & set(rivals):
            from . import filters

            known |= {"opencv": filters.opencv, "bottleneck": filters.moving_window}
            self.versions["OpenCV"] = filters.OPENCV_VERSION
            self.versions["bottleneck"] = filters.BOTTLENECK_VERSION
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
        elif group == "tuned":
            entrants["tuned"] = functools.partial(contestants.ours, Workload.mlir, tune=True)
        elif group == "filters" and not variants:
            # The others visit every tap of every window, which would take minutes.
            entrants |= {k: v for k, v in self._rivals.items() if k in ("opencv", "bottleneck")}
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
                if entry.tolerance is None:
                    row.compare(entry.results(), expected)
                else:
                    torch.testing.assert_close(
                        entry.results(), expected, rtol=0, atol=entry.tolerance, check_dtype=False
                    )
            except UnsupportedError:
                continue
            except Exception as error:  # One contestant's failure must not end the run.
                result.failures[name] = describe_failure(error)
                continue
            entries[name] = entry
        calls = {name: entry.call for name, entry in entries.items()}
        calls["floor"] = contestants.floor(row, inputs, threads)
        start, foreign_start = time.monotonic(), foreign_seconds()
        result.seconds = measure(calls)
        result.foreign_load = (foreign_seconds() - foreign_start) / (time.monotonic() - start)
        return result
