"""A few of each property test's cases on every instruction set. `--targets` runs them all there."""

import numpy as np
import pytest

import test_every_attribute
import test_properties
import test_schedules
from harness import one_op, run
from instruction_sets import MODELS, emit

# The first is the quickest to refuse a schedule.
TARGETS = ["sse2", "avx2", "avx512", "neon"]
# The other tests start at 0.
FIRST_SEED = 1_000_000


def seeds(count):
    return pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + count))


@seeds(len(test_properties.FAMILIES))
def test_against_frameworks(seed):
    test_properties.check_case(seed, TARGETS)


@seeds(len(test_every_attribute.FAMILIES))
def test_against_the_interpreter(seed):
    test_every_attribute.draw_case(seed).check(TARGETS)


@seeds(len(test_schedules.KINDS["cpu"]))
def test_each_kind_of_schedule(seed):
    test_schedules.check_forced_schedule(seed, "cpu", TARGETS)


@pytest.mark.parametrize(
    "options", [*MODELS, ["--cpu=x86-64-v4", "--features=+avx512vbmi"]], ids=" ".join
)
def test_strided_bytes_compile_for_each_model(options):
    """The last tap takes one lane of a vector, a shuffle on which LLVM hangs if it has VBMI."""
    op = "max %x0 axes [0, 1] sliding<kernel = [3, 3], stride = [2, 2]>"
    assembly = emit(one_op(op, ["?x?xi8"], "?x?xi8"), *options, "--emit=asm")
    assert b"pmaxsb" in assembly or b"smax" in assembly


def test_runner_faults_on_a_read_past_the_end():
    """The compiler guards a tensor's accesses, but not those of a memref."""
    source = """
        func.func @main(%x: tensor<?xf32>, %at: tensor<1xi64>) -> tensor<1xf32> {
          %zero = arith.constant 0 : index
          %number = tensor.extract %at[%zero] : tensor<1xi64>
          %index = arith.index_cast %number : i64 to index
          %buffer = bufferization.to_buffer %x read_only : tensor<?xf32> to memref<?xf32>
          %value = affine.load %buffer[%index] : memref<?xf32>
          %y = tensor.from_elements %value : tensor<1xf32>
          return %y : tensor<1xf32>
        }"""
    with pytest.raises(AssertionError, match="the runner ended"):
        run(source, [np.zeros(3, np.float32), np.int64([3])], "neon")
    assert run(source, [np.float32([1, 2, 3]), np.int64([2])], "neon")[0] == 3


def test_masked_loads_keep_their_masks():
    """LLVM may fold such a load into a masked minimum, and unfold it without its mask."""
    window = "axes [0, 1] sliding<kernel = [3, 3], low = [0, 1], high = [2, 1]>"
    schedule = "#pooling_codegen.schedule<cpu, tile = [8, 64], lanes = 64, unroll = 2>"
    op = f"min %x0 {window} {{pooling_codegen.schedule = {schedule}}}"
    assembly = emit(one_op(op, ["?x?xi8"], "?x?xi8"), "--cpu=x86-64-v4", "--emit=asm").decode()
    minima = [line for line in assembly.splitlines() if "vpminsb" in line and "{%k" in line]
    assert minima
    assert not [line for line in minima if "(%r" in line and "(%rsp" not in line]
