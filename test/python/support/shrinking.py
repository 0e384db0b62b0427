"""Has Hypothesis shrink the case of a failing seed.

The seeded tests draw from NumPy's generator. A failure is first recorded as the list of choices
that the test made. Hypothesis then runs the test on shorter lists of smaller choices.
"""

import copy
import random
import traceback
from unittest import mock

import hypothesis
import numpy as np
from hypothesis import strategies as st

# The probabilities that the tests compare with are whole percentages.
PERCENT = 100


class Recorder:
    """Passes on the draws of `rng`, and appends a number for each to `choices`.

    An array is one choice: the position in `states` of a generator that gives it again.
    """

    def __init__(self, rng, choices, states):
        self._rng, self._choices, self._states = rng, choices, states

    def __getattr__(self, method):
        def draw(*arguments, **options):
            state = copy.deepcopy(self._rng)
            value = getattr(self._rng, method)(*arguments, **options)
            if bounds := _find_bounds(method, *arguments, **options):
                self._choices.append(int(value) - bounds.start)
            elif method == "random" and not arguments:
                self._choices.append(PERCENT - 1 - int(value * PERCENT))
            else:
                self._choices.append(len(self._states))
                self._states.append(state)
            return value

        return draw


class Player:
    """A generator whose choices are Hypothesis's. The smallest picks the first, and no `chance`."""

    def __init__(self, draw, states):
        self._choose = lambda count: draw(st.integers(0, count - 1))
        self._states = states

    def __getattr__(self, method):
        def draw(*arguments, **options):
            if bounds := _find_bounds(method, *arguments, **options):
                return np.int64(bounds[self._choose(len(bounds))])
            if method == "random" and not arguments:
                return 1 - (self._choose(PERCENT) + 0.5) / PERCENT
            rng = copy.deepcopy(self._states[self._choose(len(self._states))])
            return getattr(rng, method)(*arguments, **options)

        return draw


def _find_bounds(method, *arguments, endpoint=False, **options):
    """The values of a draw of one integer, or None for any other draw."""
    if method != "integers" or len(arguments) > 2 or options or np.ndim(arguments) != 1:
        return None
    *low, high = map(int, arguments)
    return range(*low, high + endpoint)


def _attempt(test, make_rng):
    """Returns what `test` raises, if anything."""
    try:
        with mock.patch("numpy.random.default_rng", make_rng):
            test()
    except Exception as error:
        return error
    return None


def _locate(error):
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return type(error), frame.filename, frame.lineno


def run_and_shrink(test):
    """Calls `test`. If it fails, raises the error of the smallest case that fails in that place."""
    seeded = np.random.default_rng
    choices, states = [], [seeded(0)]
    first = _attempt(test, lambda seed: Recorder(seeded(seed), choices, states))
    if first is None:
        return

    # Hypothesis shrinks only what it has generated. So one branch forces the recorded choices, and
    # shrinking takes them over into the other.
    @st.composite
    def errors(draw):
        if not draw(st.booleans()):
            return _attempt(test, lambda _: Player(draw, states))
        for choice in choices:
            draw(st.integers(choice, choice))
        return first

    raise hypothesis.find(
        errors(),
        lambda error: error is not None and _locate(error) == _locate(first),
        settings=hypothesis.settings(database=None, deadline=None),
        random=random.Random(0),
    )
