"""IR that a release stored still compiles, and gives the results that the release computed.

test/Compatibility/stored-ir.test describes the files, and shows that each bytecode file holds the
same module as its text. So each module runs here in only one of the two forms.
"""

import ml_dtypes
import numpy as np
import pytest

import pooling
from harness import ROOT, as_tuple, run_guarded

RELEASES = sorted((ROOT / "test/Compatibility/Inputs").glob("version-*"))


def load_arrays(archive, prefix):
    arrays = (archive[name] for name in archive.files if name.startswith(prefix))
    # NumPy saves bf16 as two opaque bytes.
    return [x.view(ml_dtypes.bfloat16) if x.dtype.kind == "V" else x for x in arrays]


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("ops.mlir", "reference"),
        ("ops.mlirbc", "cpu"),
        ("ops.linalg.mlir", "cpu"),
        ("ops.linalg.mlirbc", "cuda-emulator"),
        ("ops.cpu.mlirbc", "cpu"),
        ("ops.cuda.mlir", "cuda-emulator"),
        ("schedules.mlirbc", "cuda-emulator"),
        ("schedules.linalg.mlirbc", "cuda-emulator"),
        ("schedules.cpu.mlir", "cpu"),
        ("schedules.cuda.mlirbc", "cuda-emulator"),
    ],
)
def test_stored_module(release, file, target):
    executable = pooling.compile((release / file).read_bytes(), target=target)
    with np.load(release / f"{file.split('.')[0]}.npz") as archive:
        assert set(executable.functions) == {name.split(".")[0] for name in archive.files}
        for name in executable.functions:
            function, inputs = executable[name], load_arrays(archive, f"{name}.input")
            results = run_guarded(function, inputs) if target == "cpu" else function(*inputs)
            expected = load_arrays(archive, f"{name}.output")
            for result, stored in zip(as_tuple(results), expected, strict=True):
                assert result.dtype == stored.dtype
                np.testing.assert_array_equal(
                    result.astype(np.float64), stored.astype(np.float64), f"@{name}", strict=True
                )
