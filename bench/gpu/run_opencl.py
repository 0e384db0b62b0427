"""Checks our kernels on an OpenCL device, and times the rows beside a plain kernel.

In a bundle it runs what pack.py compiled for any device. In the source tree it compiles the rows of
workloads.json for the device at hand. Exits with 1 if any of our results is wrong.
"""

import argparse
import ctypes
import json
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch

FOLDER = Path(__file__).resolve().parent
sys.path.append(str(FOLDER.parent))

from artefacts import Function, Module, load_functions  # noqa: E402
from checks import Expectation, check_case  # noqa: E402
from opencl import NoDeviceError, OpenCLCall, OpenCLRuntime  # noqa: E402
from peers import parse_row  # noqa: E402
from plain_opencl import write_kernel  # noqa: E402
from workloads import Workload, load_workloads  # noqa: E402

SAMPLES = 7
SECONDS_PER_SAMPLE = 0.01


def compile_here(source: str, libraries: Path, device: int) -> Function:
    """Compiles one function through the C API, and keeps it loaded."""
    library = ctypes.CDLL(str(libraries.resolve() / "libPooling.so"))
    library.poolingLastError.restype = ctypes.c_char_p
    library.poolingGetModule.restype = ctypes.POINTER(Module)
    options = (ctypes.c_char_p * 3)(b"target=opencl", f"device={device}".encode())
    text, executable = source.encode(), ctypes.c_void_p()
    if library.poolingCompile(text, ctypes.c_size_t(len(text)), options, ctypes.byref(executable)):
        raise RuntimeError(library.poolingLastError().decode())
    function: Function = library.poolingGetModule(executable).contents.functions[0]
    return function


def measure(runtime: OpenCLRuntime, calls: dict[str, Callable[[], None]]) -> dict[str, float]:
    """The median seconds of each of `calls`, which take turns, with the queue kept full."""

    def sample(call: Callable[[], None], count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        runtime.finish()
        return (time.perf_counter() - start) / count

    counts = {name: int(SECONDS_PER_SAMPLE / sample(call, 1)) + 1 for name, call in calls.items()}
    rounds = [{name: sample(calls[name], counts[name]) for name in calls} for _ in range(SAMPLES)]
    return {name: statistics.median(times[name] for times in rounds) for name in calls}


def run_row(
    runtime: OpenCLRuntime, function: Function, row: Workload, is_timed: bool
) -> dict[str, float]:
    """Compares ours and the plain kernel with PyTorch, and returns their times."""
    inputs, outputs = row.make_inputs(), row.make_outputs()
    expected = row.expected_outputs(inputs)
    ours = OpenCLCall(runtime, function, inputs)
    row.compare(ours(), expected)
    ours.check_margins()

    source, sizes = write_kernel(row)
    buffers = [runtime.upload(tensor) for tensor in (*inputs, *outputs)]
    plain = runtime.bind_kernel(source, buffers, sizes)
    plain()
    for buffer, output in zip(buffers[len(inputs) :], outputs, strict=True):
        runtime.download(buffer, output)
    row.compare(outputs, expected)
    return measure(runtime, {"ours": ours.enqueue, "plain": plain}) if is_timed else {}


def describe(device: str, checks: dict[str, str], times: dict[str, dict[str, float]]) -> str:
    lines = [f"- FAILED {name}: {problem}" for name, problem in checks.items() if problem]
    if times:
        speedups = {row: pair["plain"] / pair["ours"] for row, pair in times.items()}
        lines += ["", "| row | ours (us) | plain (us) | speedup |", "|---|---:|---:|---:|"]
        for row, pair in times.items():
            cells = " | ".join(f"{seconds * 1e6:.1f}" for seconds in pair.values())
            lines.append(f"| {row} | {cells} | {speedups[row]:.2f}x |")
        lines.append(
            f"| geometric mean | | | {statistics.geometric_mean(speedups.values()):.2f}x |"
        )
    passed = sum(not problem for problem in checks.values())
    lines += ["", f"{passed} of {len(checks)} checks passed on {device}."]
    return "\n".join(lines).lstrip() + "\n"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check-only", action="store_true", help="time nothing")
    parser.add_argument("--cases", default="", metavar="REGEX", help="the bundle's cases to check")
    parser.add_argument("--rows", default="", metavar="REGEX", help="the rows to check and time")
    parser.add_argument("--device", type=int, default=0, help="as pooling-run --list-devices says")
    parser.add_argument("--build", type=Path, default=FOLDER.parent.parent / "build")
    parser.add_argument(
        "--output", type=Path, default=Path(), help="the folder for opencl.json and opencl.md"
    )
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    is_bundle = (FOLDER / "manifest.json").exists()
    libraries = FOLDER if is_bundle else options.build / "lib"
    try:
        runtime = OpenCLRuntime(libraries, options.device)
    except NoDeviceError as error:
        print(f"Nothing ran on OpenCL: {error}")
        return 0 if is_bundle else 1

    functions: dict[str, Function] = {}
    cases = {}
    if is_bundle:
        manifest = json.loads((FOLDER / "manifest.json").read_text())
        rows = {name: parse_row(fields) for name, fields in manifest["rows"].items()}
        cases = torch.load(FOLDER / "cases.pt")
        for library in manifest["opencl_libraries"]:
            functions |= load_functions(FOLDER / library)
    else:
        rows = {row.label: row for row in load_workloads()}

    checks, times = {}, {}
    chosen = {name: name for name in cases if re.search(options.cases, name)}
    chosen |= {name: row.label for name, row in rows.items() if re.search(options.rows, row.label)}
    for name, label in chosen.items():
        checks[label] = ""
        try:
            if name in cases:
                check_case(runtime, functions[name], Expectation(**cases[name]), OpenCLCall)
                continue
            if not is_bundle:
                functions[name] = compile_here(rows[name].mlir(), libraries, options.device)
            if pair := run_row(runtime, functions[name], rows[name], not options.check_only):
                times[label] = pair
        except (AssertionError, RuntimeError) as error:
            checks[label] = " ".join(f"{type(error).__name__}: {error}".split())[:200]

    report = describe(runtime.name, checks, times)
    options.output.mkdir(parents=True, exist_ok=True)
    results = {"machine": runtime.name, "checks": checks, "times": times}
    (options.output / "opencl.json").write_text(json.dumps(results, indent=1))
    (options.output / "opencl.md").write_text(report)
    print(report, end="")
    return 1 if any(checks.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
