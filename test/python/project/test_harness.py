"""The checks that the other tests rely on do fail when they should."""

import signal

import numpy as np
import pytest

from harness import Case, run_guarded, run_python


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
