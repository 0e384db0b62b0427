"""Groups of pools that share one nest, on each target against the interpreter."""

from dataclasses import replace

import numpy as np
import pytest

import stock
from harness import Case, count_kernels_and_temporaries, run_tool
from instruction_sets import emit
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


@pytest.mark.parametrize(
    "seed",
    [90030, 90053, 90082],
    ids=["a border reads a copy", "sizes through a cast", "the pad of two sweeps"],
)
def test_rare_groups_in_a_host_stack(seed):
    test_random_groups_in_a_host_stack(seed)


def test_partial_rotations_of_bytes_compile_for_avx512():
    assert emit(draw_groups(120019).source, "--triple=x86_64-linux-gnu", "--cpu=x86-64-v4")


def test_no_variant_contradicts_a_static_operand(compiled_targets):
    draw_groups(90037).check(compiled_targets)


@pytest.mark.parametrize("stage", ["scheduled", "tiled"])
@pytest.mark.parametrize("seed", range(3))
def test_groups_resume_from_text(seed, stage):
    case = with_little_scratch(draw_groups(seed), seed, is_gpu=False)
    text = run_tool("pooling-compile", case.source, f"--emit={stage}")
    assert "pooling_codegen.group" in text
    replace(case, source=text).check(["cpu"])


def test_a_border_on_the_dynamic_result_of_a_group(compiled_targets):
    """A wrap needs whole rows, so its pool has a nest of its own, and no padded copy."""
    window = "axes [0] sliding<kernel = [3], stride = [2], low = [1], high = [1]"
    source = f"""
        !t = tensor<?xf32>
        func.func @main(%x: !t) -> !t {{
          %0 = pooling.min %x {window}> : !t -> !t
          %1 = pooling.max %0 {window}> : !t -> !t
          %2 = pooling.sum %1 {window}, border = wrap> : !t -> !t
          return %2 : !t
        }}"""
    assert count_kernels_and_temporaries(source) == (2, 1)
    x = np.arange(16, dtype=np.float32)
    # The minima are 0 1 3 5 7 9 11 13, and their maxima 1 5 9 13.
    Case(source, [x], [np.float32([13 + 1 + 5, 5 + 9 + 13])]).check(compiled_targets)


@pytest.mark.parametrize("target", ["cpu", "cuda"])
def test_the_chunks_of_a_huge_window_stay_apart(target):
    """One box would hold them all, and so run on one thread or block."""
    source = """
        func.func @main(%x: tensor<1500x1408xf32>) -> tensor<1x1xf32> {
          %y = pooling.avg %x axes [0, 1] global : tensor<1500x1408xf32> -> tensor<1x1xf32>
          return %y : tensor<1x1xf32>
        }"""
    text = run_tool("pooling-compile", source, f"--target={target}", "--emit=scheduled")
    assert text.count("schedule<") == 2
    assert "group<" not in text
