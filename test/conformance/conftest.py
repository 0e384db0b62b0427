"""Compares the descriptors with the frameworks themselves. `utils/conformance` runs it."""

import numpy as np
import pytest

import pooling


def pytest_addoption(parser):
    parser.addoption("--targets", default="reference,cpu", help="targets to run on")
    parser.addoption("--cases", type=int, default=200, help="random cases of each op")


class Draw:
    """Random parameters and data, as plain Python values."""

    def __init__(self, seed):
        self.rng = np.random.default_rng(seed)

    def integer(self, low, high):
        return int(self.rng.integers(low, high, endpoint=True))

    def integers(self, low, high, count):
        return [self.integer(low, high) for _ in range(count)]

    def flag(self, chance=0.5):
        return bool(self.rng.random() < chance)

    def choice(self, *values):
        return values[self.integer(0, len(values) - 1)]

    def data(self, shape, dtype="float32"):
        """Multiples of 1/8, which sum exactly in any order and often tie."""
        if np.issubdtype(dtype, np.integer):
            limits = np.iinfo(dtype)
            return self.rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
        return (self.rng.integers(-64, 64, shape) / 8).astype(dtype)

    def add_extremes(self, x):
        """Sometimes moves most of `x` to the ends of its range, where start values show."""
        if x.dtype.kind == "f" and self.flag(0.3):
            limits = np.finfo(x.dtype)
            low = max(float(limits.min), -3e7)
            extremes = np.array([-np.inf, limits.min, limits.min, low], x.dtype)
            moved = self.rng.random(x.shape) < 0.9
            x[moved] = self.rng.choice(extremes, moved.sum())
            x[self.rng.random(x.shape) < 0.02] = np.inf
        return x

    def image(self, spatial_rank, channels_last, dtype="float32"):
        spatial = self.integers(1, 12 if spatial_rank == 2 else 7, spatial_rank)
        channels = [self.choice(1, 3, 17)]
        inner = spatial + channels if channels_last else channels + spatial
        return self.data([self.integer(1, 2), *inner], dtype)


class Comparison:
    def __init__(self, targets, cases):
        self.targets = targets
        self.cases = cases
        self.tally = {"equal": 0, "refused": 0}

    def draws(self):
        return map(Draw, range(self.cases))

    def run(self, builder, x, parameters):
        """Our results on each target."""
        source = builder(x, **parameters)
        for target in self.targets:
            results = pooling.compile(source, target=target, threads=1)(x)
            yield results if isinstance(results, tuple) else (results,)

    def check(self, builder, x, parameters, expected, *, rtol=0, atol=0):
        """Expects the framework's results, or a refusal where it gave none or empty ones."""
        case = f"{builder.__name__} of {x.dtype}{list(x.shape)} with {parameters}"
        if expected is None or expected[0].size == 0:
            with pytest.raises(pooling.Error):  # noqa: PT012
                builder(x, **parameters)
                pytest.fail(f"accepted {case}")
            self.tally["refused"] += 1
            return
        try:
            for results in self.run(builder, x, parameters):
                for ours, theirs in zip(results, expected, strict=True):
                    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
                    pair = (y.astype(np.float64) for y in (ours, theirs))
                    np.testing.assert_allclose(*pair, rtol=rtol, atol=atol)
        except (AssertionError, pooling.Error) as error:
            error.add_note(case)
            raise
        self.tally["equal"] += 1


@pytest.fixture
def compare(request):
    option = request.config.option
    comparison = Comparison(option.targets.split(","), option.cases)
    yield comparison
    equal, refused = comparison.tally.values()
    request.node.user_properties.append(("tally", f"{equal} equal, {refused} refused by both"))
    assert equal > refused, "most cases must compare results"


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.stats.get("", []):
        for _, tally in report.user_properties:
            terminalreporter.line(f"{report.nodeid}: {tally}")
