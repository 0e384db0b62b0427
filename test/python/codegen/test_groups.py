"""Groups of pools that share one nest, on each target against the interpreter."""

from dataclasses import replace

import pytest

import stock
from harness import run_tool
from random_groups import draw_groups, with_little_scratch


def test_random_groups(rare_seed, compiled_targets):
    draw_groups(rare_seed).check(compiled_targets, threads=1 + rare_seed % 2)


def test_random_groups_in_small_boxes(rare_seed, compiled_targets):
    case = draw_groups(10**6 + rare_seed)
    for target in {"cpu", "cuda-emulator"} & set(compiled_targets):
        with_little_scratch(case, rare_seed, target != "cpu").check([target], threads=2)


def test_random_groups_in_a_host_stack(rare_seed):
    """Every other case has upstream's default, in which an argument may have any strides."""
    case = draw_groups(2 * 10**6 + rare_seed)
    source = stock.mlir_opt(
        run_tool("pooling-compile", case.source, "--emit=linalg"), "--convert-elementwise-to-linalg"
    )
    stock.check(replace(case, source=source), layout=stock.DENSE if rare_seed % 2 else "")


@pytest.mark.parametrize("stage", ["scheduled", "tiled"])
@pytest.mark.parametrize("seed", range(3))
def test_groups_resume_from_text(seed, stage):
    case = with_little_scratch(draw_groups(seed), seed, is_gpu=False)
    text = run_tool("pooling-compile", case.source, f"--emit={stage}")
    assert "pooling_codegen.group" in text
    replace(case, source=text).check(["cpu"])
