"""The checks that the other tests rely on do fail when they should."""

import signal

import numpy as np
import pytest

from geometry import between, chance, pick
from harness import Case, run_guarded, run_python
from shrinking import run_and_shrink


@pytest.mark.parametrize(
    ("at_end", "offset", "status"),
    [(True, 11, 0), (True, 12, -signal.SIGSEGV), (False, 0, 0), (False, -1, -signal.SIGSEGV)],
)
def test_guard_pages_fault_on_the_first_byte_outside(at_end, offset, status):
    script = f"""
import ctypes, resource
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
import numpy, harness
array = harness.guarded(numpy.zeros(3, "f4"), at_end={at_end})
ctypes.string_at(array.ctypes.data + {offset}, 1)
"""
    run_python("-c", script, status=status, ASAN_OPTIONS="detect_leaks=0:handle_segv=0")


def test_unwritten_output_is_noticed():
    with pytest.raises(AssertionError, match="other bits"):
        run_guarded(lambda x, out=None: x, [np.zeros(3)])


@pytest.mark.parametrize("wrong", [1.2, np.nan, np.inf])
def test_wrong_value_is_noticed(wrong):
    ones = np.ones(2)
    case = Case("", [ones], [ones], tolerance=np.full(2, 0.1))
    case.compare([ones + 0.05])
    with pytest.raises(AssertionError, match=r"1 of 2 wrong; at \(1,\)"):
        case.compare([np.array([1, wrong])])


def test_failing_seed_is_shrunk():
    """The fault needs an odd size of 7 or more, and data that only this seed draws."""
    seen = []

    def fail_on_some_sizes():
        rng = np.random.default_rng(3)
        data = rng.standard_normal(2)
        shape = [between(rng, 1, 300) for _ in range(pick(rng, 1, 4, 5))]
        is_dynamic = chance(rng, 0.99)
        seen.append((data[0], shape, is_dynamic))
        if data[0] == seen[0][0] and any(size >= 7 and size % 2 for size in shape):
            raise ValueError(shape, is_dynamic)

    with pytest.raises(ValueError, match=r"^\(\[7\], False\)$"):
        run_and_shrink(fail_on_some_sizes)
    assert seen[0][1:] != ([7], False)
