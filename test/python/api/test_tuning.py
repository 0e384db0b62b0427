"""`tune`: what it tries and keeps, and what it refuses. No test depends on which trial wins."""

import pickle
import re

import numpy as np
import pytest

import pooling
from harness import one_op, run_tool

SCHEDULE = re.compile(r"#pooling_codegen\.schedule<[^>]*>")
X = np.random.default_rng(0).integers(0, 100, (4, 64)).astype(np.float32)
EXPECTED = X[:, ::2] + X[:, 1::2]


def halve(operand="4x64xf32", result="4x32xf32"):
    return one_op("sum %x0 axes [1] sliding<kernel = [2], stride = [2]>", [operand], result)


def test_trials_are_reported_and_the_winner_is_cached(tmp_path, capsys):
    tuned = pooling.compile(halve(), tune=True, cache=tmp_path, threads=1)
    first, *trials, last = capsys.readouterr().err.splitlines()
    assert first.startswith("tuning @main, pool 1 of 1, from #pooling_codegen.schedule<cpu")
    assert all("of the best so far" in trial for trial in trials)
    assert len({SCHEDULE.search(line)[0] for line in (first, *trials)}) == len(trials) + 1 > 2
    assert last.startswith(("kept the default", "chose #pooling_codegen.schedule"))
    np.testing.assert_array_equal(tuned(X), EXPECTED)

    np.testing.assert_array_equal(pickle.loads(pickle.dumps(tuned))(X), EXPECTED)
    assert capsys.readouterr().err == ""
    pooling.compile(halve(), cache=tmp_path, threads=1)
    assert len(list(tmp_path.glob("llvmcache-*"))) == 2


def test_dynamic_sizes_are_tuned_on_given_shapes(capsys):
    tuned = pooling.compile(halve("?x64xf32", "?x32xf32"), tune=[(100, 64)], cache=False)
    assert "of the best so far" in capsys.readouterr().err
    np.testing.assert_array_equal(tuned(X), EXPECTED)


def test_a_variant_is_tuned_if_it_takes_the_shapes(capsys):
    tuned = pooling.compile(halve("?x?xf32", "?x?xf32"), tune=[(100, 20)], cache=False)
    report = capsys.readouterr().err
    assert report.count("tuning @main.variant") == 1
    assert "cannot tune" not in report
    np.testing.assert_array_equal(tuned(X[:, :20]), EXPECTED[:, :10])


def test_a_schedule_in_the_source_stays(capsys):
    scheduled = run_tool("pooling-compile", halve(), "--emit=scheduled")
    np.testing.assert_array_equal(pooling.compile(scheduled, tune=True, cache=False)(X), EXPECTED)
    assert capsys.readouterr().err == "no pool has a schedule left to choose\n"


def test_an_interrupt_ends_tuning(monkeypatch):
    class Impatient:
        def write(self, text):
            raise KeyboardInterrupt

    monkeypatch.setattr("sys.stderr", Impatient())
    with pytest.raises(KeyboardInterrupt):
        pooling.compile(halve(), tune=True, cache=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tune": True}, r"cannot tune @main: it needs a shape for each of its inputs \(tensor<\?"),
        ({"tune": [(4, 60)]}, "cannot tune @main: the shapes do not fit its inputs"),
        ({"tune": [(4, 64), (4, 64)]}, "the shapes do not fit"),
        ({"tune": [(1 << 55, 64)]}, "is too large"),
        ({"tune": [(-4, 64)]}, "such as 8x3x64x64, but got '-4x64'"),
        ({"tune": (4, 64)}, r"tune must be True, False or a shape for each input, but is \(4, 64"),
        ({"tune": "yes"}, "tune must be True"),
        ({"tune": True, "target": "reference"}, "cannot tune for the target 'reference'"),
        ({"tune": True, "target": "cuda-emulator"}, "say nothing of a real device"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(pooling.Error, match=message):
        pooling.compile(halve("?x64xf32", "?x32xf32"), cache=False, **options)
