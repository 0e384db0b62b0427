"""What can be shown of the kernels for AMD GPUs without one."""

import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import pooling
from harness import Case, make_data, one_op, run, run_tool
from pack import scale_row
from workloads import load_workloads

WAVE_SIZES = {"gfx90a": 64, "gfx942": 64, "gfx1100": 32}
# Rows that differ only in their batch are scaled to the same one.
ROWS = list({replace(row, name=""): row for row in map(scale_row, load_workloads())}.values())


def pytest_generate_tests(metafunc):
    """By default a few rows, each for one chip. `--targets=rocm-emulator` asks for everything."""
    if "chip" not in metafunc.fixturenames:
        return
    cases = [(row, chip) for row in ROWS for chip in WAVE_SIZES]
    if "rocm-emulator" not in metafunc.config.option.targets:
        cases = cases[::19]
    metafunc.parametrize(("row", "chip"), cases, ids=lambda value: getattr(value, "label", value))


def test_nothing_spills(row, chip, tmp_path):
    code = tmp_path / "row.hsaco"
    run_tool(
        "pooling-compile",
        row.mlir(),
        "--target=rocm",
        f"--chips={chip}",
        "--emit=hsaco",
        "-o",
        code,
    )
    notes = subprocess.check_output(["llvm-readelf-22", "--notes", code], text=True)
    sizes = re.findall(r"\.(?:[sv]gpr_spill_count|private_segment_fixed_size): +(\d+)", notes)
    assert set(sizes) == {"0"}, notes
    assert set(re.findall(r"\.wavefront_size: +(\d+)", notes)) == {str(WAVE_SIZES[chip])}


@pytest.mark.parametrize(
    ("op", "dtype", "name"),
    [("sum", np.float64, "f64"), ("max", np.float16, "f16"), ("min", np.uint8, "ui8")],
)
@pytest.mark.parametrize("length", [1024, 16384])
def test_teams_span_waves_of_64(op, dtype, name, length):
    source = one_op(f"{op} %x0 axes [1] global", [f"3x{length}x{name}"], f"3x1x{name}")
    outlined = run_tool("pooling-compile", source, "--target=rocm-emulator", "--emit=outlined")
    assert re.search(r"gpu\.shuffle +xor .*, %c64_i32", outlined)
    # Small integers, so that the sum is exact in any order.
    x = make_data(np.random.default_rng(length), "random", (3, length), np.uint8).astype(dtype)
    Case(outlined, [x], list(run(source, [x], "reference"))).check(["rocm-emulator"])


def test_a_schedule_for_waves_of_64_is_refused_where_they_have_32():
    source = one_op("sum %x0 axes [1] global", ["2x16384xf32"], "2x1xf32")
    outlined = run_tool("pooling-compile", source, "--target=rocm-emulator", "--emit=outlined")
    with pytest.raises(pooling.Error, match="spans 64 threads, but the chip's subgroups have 32"):
        pooling.compile(outlined, target="cuda-emulator")
    with pytest.raises(pooling.Error, match=r"race at offset \d+ of a shared array"):
        pooling.compile(outlined.replace("gpu.barrier", ""), target="rocm-emulator")(
            np.ones((2, 16384), np.float32)
        )
