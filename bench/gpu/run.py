"""Checks the artefacts that pack.py put beside this script, and times them against peers.

Needs only the CUDA driver and PyTorch. Exits with 1 if any of our results is wrong.
"""

import argparse
import functools
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import torch

from artefacts import RUNTIMES, Call, load_functions
from checks import Expectation, check_case, check_graph, check_row
from peers import PEERS, Peer, UnsupportedError, copy, parse_row, warm_compiler
from report import Report
from timing import measure
from workloads import Workload

FOLDER = Path(__file__).resolve().parent
WARM_UP_SECONDS = 120


def list_routes(device: str) -> dict[str, Callable[[], None]]:
    """Installs the bundle's wheels inside it, if it has any, and returns the checks of them."""
    wheels, packages = list(FOLDER.glob("*.whl")), FOLDER / "packages"
    if not wheels:
        return {}
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps"]
    subprocess.run([*pip, "--upgrade", "--target", packages, *wheels], check=True)
    sys.path.insert(0, str(packages))
    import routes

    return routes.list_routes(device)


class Run:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.started = time.monotonic()
        manifest = json.loads((FOLDER / "manifest.json").read_text())
        self.create_runtime = functools.partial(RUNTIMES[manifest["target"]], FOLDER)
        self.runtime = self.create_runtime()
        self.functions = {
            name: function
            for library in manifest["libraries"]
            for name, function in load_functions(FOLDER / library).items()
        }
        self.rows, self.huge_rows = (
            {name: parse_row(fields) for name, fields in manifest[kind].items()}
            for kind in ("rows", "huge_rows")
        )
        self.rows = {k: row for k, row in self.rows.items() if re.search(options.rows, row.label)}

        self.is_gpu = self.runtime.device == "cuda"
        machine = torch.cuda.get_device_name() if self.is_gpu else "the emulator"
        self.report = (
            Report.load(options.output)
            if options.resume
            else Report(f"{machine}, PyTorch {torch.__version__}")
        )

    def check(self) -> None:
        checks: dict[str, Callable[[], object]] = {}
        for name, fields in torch.load(FOLDER / "cases.pt").items():
            arguments = self.functions[name], Expectation(**fields)
            checks[name] = functools.partial(check_case, self.runtime, *arguments)
            if self.is_gpu and name.startswith(("unpool_halve", "max_stem_f32")):
                # A new runtime has to load its code while the capture is under way.
                runtime = self.create_runtime()
                checks[f"graph_{name}"] = functools.partial(check_graph, runtime, *arguments)
        for name, row in self.huge_rows.items():
            checks[name] = functools.partial(check_row, self.runtime, self.functions[name], row)
        checks |= list_routes(self.runtime.device)
        checks = {k: check for k, check in checks.items() if re.search(self.options.cases, k)}
        for name, row in self.rows.items():
            function = self.functions[name]
            checks[row.label] = functools.partial(check_row, self.runtime, function, row)

        for name, check in checks.items():
            if name not in self.report.checks:
                self.report.checks[name] = ""
                with self.recording_failure(self.report.checks, name):
                    check()
        self.log(f"{len(self.report.failures)} of {len(checks)} checks failed")

    def time(self, contenders: dict[str, Peer]) -> None:
        for row in self.rows.values():
            times = self.report.times.setdefault(row.label, {})
            inputs = row.make_inputs(self.runtime.device)
            for name, prepare in contenders.items():
                key = f"{name} {row.label}"
                is_wrong = name == "ours" and self.report.checks[row.label]
                if name not in times and key not in self.report.timing_errors and not is_wrong:
                    with self.recording_failure(self.report.timing_errors, key):
                        times[name] = measure(prepare(row, inputs), self.runtime.device)
            self.report.save(self.options.output)
        self.log(f"timed {', '.join(contenders)}")

    def prepare_ours(self, row: Workload, inputs: tuple[torch.Tensor, ...]) -> Call:
        name = next(name for name, other in self.rows.items() if other is row)
        return Call(self.runtime, self.functions[name], inputs)

    @contextmanager
    def recording_failure(self, failures: dict[str, str], name: str) -> Iterator[None]:
        try:
            yield
            self.synchronize()
        except UnsupportedError:
            pass
        except Exception as error:
            failures[name] = " ".join(f"{type(error).__name__}: {error}".split())[:200]
            self.report.save(self.options.output)
            try:
                self.synchronize()
            except RuntimeError:
                # A fault in a kernel leaves CUDA unusable for the rest of the process.
                self.log(f"restarting after {name}")
                os.execv(sys.executable, [sys.executable, *sys.argv, "--resume"])

    def synchronize(self) -> None:
        if self.is_gpu:
            torch.cuda.synchronize()

    def log(self, message: str) -> None:
        print(f"[{time.monotonic() - self.started:4.0f} s] {message}", flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check-only", action="store_true", help="time nothing")
    parser.add_argument("--cases", default="", metavar="REGEX", help="the cases to check")
    parser.add_argument("--rows", default="", metavar="REGEX", help="the rows to check and time")
    parser.add_argument(
        "--peers", nargs="*", choices=PEERS, default=list(PEERS), help="default: all of them"
    )
    parser.add_argument(
        "--output", type=Path, default=Path(), help="the folder for results.json and results.md"
    )
    parser.add_argument("--no-opencl", action="store_true", help="leave run_opencl.py out")
    parser.add_argument("--resume", action="store_true", help="keep what results.json has")
    return parser.parse_args()


def run_opencl(options: argparse.Namespace) -> bool:
    """A process of its own keeps one driver's faults from the other."""
    flags = [f"--{name}={getattr(options, name)}" for name in ("cases", "rows", "output")]
    flags += ["--check-only"] * options.check_only
    return subprocess.call([sys.executable, FOLDER / "run_opencl.py", *flags]) == 0


def main() -> int:
    options = parse_options()
    run = Run(options)
    workers = []
    if "compile" in options.peers and not options.check_only and not options.resume:
        workers = warm_compiler(list(run.rows.values()), run.runtime.device)
    run.check()
    for worker in workers:
        try:
            worker.wait(max(0, run.started + WARM_UP_SECONDS - time.monotonic()))
        except subprocess.TimeoutExpired:
            worker.kill()
            worker.wait()
    if not options.check_only:
        peers = {name: PEERS[name] for name in options.peers}
        run.time({"ours": run.prepare_ours, "copy": copy, **peers})
    run.report.save(options.output)
    print(run.report.markdown(), end="")
    is_opencl_right = options.no_opencl or run_opencl(options)
    return 0 if is_opencl_right and not run.report.failures else 1


if __name__ == "__main__":
    sys.exit(main())
