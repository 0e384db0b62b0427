"""Whole programs are one kernel each, at the benchmark's sizes."""

import re

import pytest
import torch

import pooling
from cpu.torch_programs import PROGRAMS
from harness import count_kernels_and_temporaries, run, run_tool


def channels_last(function):
    return lambda *xs: function(*(x.permute(0, 3, 1, 2) for x in xs)).permute(0, 2, 3, 1)


@pytest.mark.parametrize("layout", ["first", "last"])
@pytest.mark.parametrize("name", ["pyramid", "ssim", "peaks"])
def test_one_kernel_and_no_workspace(name, layout, compiled_targets):
    function, shapes = PROGRAMS[name]
    torch.manual_seed(0)
    inputs = [torch.rand(shape) for shape in shapes]
    if layout == "last":
        function = channels_last(function)
        inputs = [x.permute(0, 2, 3, 1).contiguous() for x in inputs]

    source = pooling.from_torch(function, *inputs)
    assert count_kernels_and_temporaries(source) == (1, 0)
    for cpu in ("znver3", "skylake-avx512"):
        options = ["--triple=x86_64-linux-gnu", f"--cpu={cpu}", "--emit=kernel"]
        text = run_tool("pooling-compile", source, *options)
        assert "memref.view" not in text
        assert text.count("affine.parallel") + text.count("scf.parallel") == 1

    # The emulator is slow, and this has as many kinds of boxes as the whole.
    inputs = [x[:1, :64, :64].contiguous() for x in inputs]
    source = pooling.from_torch(function, *inputs)
    for target in compiled_targets:
        [result] = run(source, [x.numpy() for x in inputs], target)
        torch.testing.assert_close(torch.from_numpy(result), function(*inputs))


def test_broadcasts_between_transposes(targets):
    scale, shift = torch.rand(5, 1, 1), torch.rand(7)

    @channels_last
    def function(x):
        mean = torch.nn.functional.adaptive_avg_pool2d(x, 1)
        return torch.nn.functional.max_pool2d((x - mean) * scale + shift, (3, 1), 1, (1, 0)) + x

    x = torch.rand(2, 6, 7, 5)
    source = pooling.from_torch(function, x)
    for target in targets:
        [result] = run(source, [x.numpy()], target)
        torch.testing.assert_close(torch.from_numpy(result), function(x))
    canonical = run_tool("pooling-compile", source, "--emit=canonical")
    assert not re.search("linalg.transpose .*6x7", canonical)
