"""Seeded random functions of several ops, on each target against the interpreter.

`utils/fuzz` runs more seeds, and `--first-seed N --cases 1` repeats `test_random_module[N]`.
"""

import numpy as np

from instruction_sets import MODELS, emit
from random_modules import draw_module


def test_random_module(seed, compiled_targets):
    case = draw_module(seed)
    case.check(compiled_targets, threads=1 + seed % 2)
    # A crash or a hang of the back end must not need that CPU to be found.
    assert emit(case.source, *MODELS[seed % len(MODELS)], "--emit=object")


def test_a_group_whose_members_have_one_channel_or_a_dynamic_number(compiled_targets):
    draw_module(90245).check(compiled_targets)


def test_tolerances_leave_most_wrong_results_wrong():
    """The bounds grow along a chain, and must not grow until anything passes."""
    refused = 0
    for case in map(draw_module, range(30)):
        case.compare(case.expected)
        with np.errstate(all="ignore"):
            wrong = [(y + (y * 0.1 + 1).astype(y.dtype)) for y in case.expected]
        try:
            case.compare(wrong)
        except AssertionError:
            refused += 1
    assert refused >= 24
