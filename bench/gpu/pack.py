"""Compiles the GPU cases and the benchmark's rows into a folder that needs no compiler.

Copy the folder to a machine with a GPU and PyTorch, and start its run.py.
"""

import argparse
import json
import math
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

import pooling

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))

from cases import Case, list_cases  # noqa: E402
from workloads import Workload, load_workloads  # noqa: E402

SCRIPTS = ("artefacts", "checks", "peers", "report", "routes", "run", "timing", "../workloads")
OPENCL_SCRIPTS = ("opencl", "plain_opencl", "run_opencl")
RUNTIME_LIBRARIES = {"cuda": "libPoolingCuda.so", "cuda-emulator": "libPoolingEmulator.so"}
# Five times the L2 cache of an H100.
ROW_BYTES = 250 * 2**20
# The input and the output each have more than 2^31 elements.
HUGE_ROW = Workload(
    "huge", "max", (33, 64, 1024, 1024), "bf16", kernel=(3, 3), stride=(1, 1), pad=(1, 1)
)


def scale_row(row: Workload, target: str = "cuda") -> Workload:
    """Sizes `row` so that a GPU streams it from memory, or so that the emulator is quick."""
    if target == "cuda-emulator":
        return replace(row, shape=(1, min(row.shape[1], 16), *row.shape[2:]))
    return row.with_batch(math.ceil(ROW_BYTES / row.with_batch(1).compulsory_bytes))


def compile_library(source: str, path: Path, build: Path, flags: Sequence[str]) -> None:
    """Compiles the MLIR `source` to a shared library with `pooling-compile`."""
    command = [str(build / "bin" / "pooling-compile"), "-", "--emit=shared", "-o", str(path)]
    subprocess.run([*command, *flags], input=source, text=True, check=True)


def interpret(case: Case) -> dict[str, object]:
    """Returns the fields of the case's `Expectation`."""
    inputs, outputs = case.make_inputs(), None
    if not case.has_bad_index:
        results = pooling.compile(case.mlir(), target="reference")(*inputs)
        results = results if isinstance(results, tuple) else (results,)
        outputs = tuple(torch.as_tensor(result).clone() for result in results)
    return {"inputs": inputs, "outputs": outputs, "is_exact": case.is_exact}


def name_rows(rows: Sequence[Workload], pattern: str) -> dict[str, Workload]:
    return {re.sub(r"\W", "_", row.label): row for row in rows if re.search(pattern, row.label)}


def pack(folder: Path, options: argparse.Namespace) -> None:
    cases = [case for case in list_cases() if re.search(options.cases, case.name)]
    rows = name_rows([scale_row(row, options.target) for row in load_workloads()], options.rows)
    huge_rows = {}
    flags = [f"--target={options.target}"]
    if options.target == "cuda":
        huge_rows = name_rows([HUGE_ROW, replace(HUGE_ROW, channels_last=True)], options.cases)
        flags.append(f"--chips={options.chips}")

    sources = {
        "cases.so": "".join(case.mlir() for case in cases),
        "rows.so": "".join(row.mlir(function=name) for name, row in (rows | huge_rows).items()),
    }
    libraries = [name for name, source in sources.items() if source]
    for name in libraries:
        # Only the cases run on misaligned buffers.
        aligned = ["--assume-aligned"] if name == "rows.so" else []
        compile_library(sources[name], folder / name, options.build, flags + aligned)
    opencl_sources = {
        "opencl-cases.so": sources["cases.so"],
        "opencl-rows.so": "".join(row.mlir(function=name) for name, row in rows.items()),
    }
    opencl_libraries = [name for name, source in opencl_sources.items() if source]
    for name in opencl_libraries:
        compile_library(opencl_sources[name], folder / name, options.build, ["--target=opencl"])

    torch.save({case.name: interpret(case) for case in cases}, folder / "cases.pt")
    manifest = {
        "target": options.target,
        "libraries": libraries,
        "opencl_libraries": opencl_libraries,
        "rows": {name: asdict(row) for name, row in rows.items()},
        "huge_rows": {name: asdict(row) for name, row in huge_rows.items()},
    }
    (folder / "manifest.json").write_text(json.dumps(manifest))
    shutil.copy(options.build / "lib" / RUNTIME_LIBRARIES[options.target], folder)
    for wheel in options.wheels:
        shutil.copy(wheel, folder)
    shutil.copy(options.build / "lib/libPoolingOpenCL.so", folder)
    for script in SCRIPTS + OPENCL_SCRIPTS:
        shutil.copy(HERE / f"{script}.py", folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--target", choices=RUNTIME_LIBRARIES, default="cuda")
    parser.add_argument("--chips", default="sm_90", help="separated by commas (default: sm_90)")
    parser.add_argument("--cases", default="", metavar="REGEX", help="the cases to pack")
    parser.add_argument("--rows", default="", metavar="REGEX", help="the rows to pack")
    parser.add_argument(
        "--wheels", nargs="*", type=Path, default=[], help="ours, to check Python and PyTorch too"
    )
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    options = parser.parse_args()

    # A failure leaves an earlier bundle as it was.
    with tempfile.TemporaryDirectory() as staging:
        pack(Path(staging), options)
        size = sum(path.stat().st_size for path in Path(staging).iterdir())
        shutil.copytree(staging, options.folder, dirs_exist_ok=True)
    print(f"Packed {size / 2**20:.1f} MiB. Run: python {options.folder / 'run.py'}")


if __name__ == "__main__":
    main()
