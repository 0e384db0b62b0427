"""The figures that the project aims for, and whether a run has met them."""

import operator
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from .results import Report, Result

Figures = Sequence[tuple[float, str]]


@dataclass(frozen=True)
class Verdict:
    goal: str
    value: float
    # "<=" or ">=".
    side: str
    bound: float
    # The row that has the value, if it is one row's.
    row: str = ""

    @property
    def is_met(self) -> bool:
        return self.value <= self.bound if self.side == "<=" else self.value >= self.bound


def on_threads(count: int) -> str:
    return f"{count} thread{'s' * (count > 1)}"


_SUMMARIES: dict[str, Callable[[Figures], tuple[float, str]]] = {
    "geomean": lambda figures: (statistics.geometric_mean(value for value, _ in figures), ""),
    "median": lambda figures: (statistics.median(value for value, _ in figures), ""),
    "least": min,
    "most": max,
}


def _judge(
    goal: str, figures: Iterable[tuple[float | None, str]], side: str, **bounds: float
) -> Iterator[Verdict]:
    """Holds each named summary of `figures` to its bound, unless the run has no such figure."""
    known = [(value, row) for value, row in figures if value is not None]
    for name, bound in bounds.items() if known else ():
        value, row = _SUMMARIES[name](known)
        yield Verdict(f"{goal}: {name}", value, side, bound, row)


def judge(report: Report) -> Iterator[Verdict]:
    def rows(
        group: str, goal: str, figure: Callable[[Result], float | None], side: str, **bounds: float
    ) -> Iterator[Verdict]:
        for threads, results in report.by_threads(group).items():
            figures = ((figure(result), result.row) for result in results)
            yield from _judge(f"{goal}, {on_threads(threads)}", figures, side, **bounds)

    def light_over_floor(result: Result) -> float | None:
        return result.over_floor if result.is_light else None

    def ratio(name: str, to: str = "pooling") -> Callable[[Result], float | None]:
        return lambda result: result.ratio(name, to)

    speedup = operator.attrgetter("speedup")
    yield from rows("main", "Best peer / ours", speedup, ">=", geomean=3, least=0.95)
    yield from rows("networks", "Other networks, peer / ours", speedup, ">=", geomean=3, least=0.95)
    yield from rows("quantized", "Quantized, peer / ours", speedup, ">=", least=0.95)
    yield from rows("filters", "Images and series, peer / ours", speedup, ">=", least=0.95)
    yield from rows(
        "main", "Up to 3x3 or global, ours / floor", light_over_floor, "<=", geomean=1.5
    )
    yield from rows(report.avx2_group, "AVX2, peer / ours", speedup, ">=", geomean=2.5)
    yield from rows("gradients", "Gradients, PyTorch / ours", ratio("eager"), ">=", least=2)
    yield from rows("tuned", "Default / tuned", ratio("pooling", "tuned"), "<=", geomean=1.1)
    yield from rows("tuned", "Tuned / default", ratio("tuned"), "<=", most=1.05)
    yield from rows("dynamic", "Dynamic / static", ratio("dynamic"), "<=", most=1.5)
    yield from rows("dialects", "linalg / pooling op", ratio("linalg"), "<=", most=1.1)
    yield from rows("dialects", "TOSA / pooling op", ratio("tosa"), "<=", most=1.1)
    yield from rows("guest", "Guest / standalone", ratio("guest"), "<=", most=1.1)
    for tiling in ("forall 1,8,0,0", "forall 1,0,8,0"):
        yield from rows("guest", f"{tiling} / guest", ratio(tiling, "guest"), "<=", most=1.25)

    cliffs, drawn = report.timed_cases("cliffs"), report.timed_cases("drawn")
    yield from _judge(
        "Cliffs, ours / PyTorch", ((c.over_eager, c.row) for c in cliffs), "<=", most=1
    )
    shares = ((c.copies / c.bound, c.row) for c in cliffs if c.bound)
    yield from _judge("Cliffs, copies / bound", shares, "<=", most=1)
    yield from _judge(
        "Drawn, ours / PyTorch", ((c.over_eager, c.row) for c in drawn), "<=", most=1.05
    )
    seconds = ((c.compile_seconds, c.row) for c in drawn)
    yield from _judge("Drawn, seconds to compile", seconds, "<=", most=2)

    growths = [(scaling.growth, scaling.row) for scaling in report.scalings]
    yield from _judge("Ten times the batch, growth in time", growths, "<=", most=12)
    workspaces = [(scaling.workspace_bytes[1], "") for scaling in report.scalings]
    yield from _judge("Ten times the batch, bytes of workspace", workspaces, "<=", most=0)
    compilations = [(compilation.seconds, compilation.row) for compilation in report.compilations]
    yield from _judge("Seconds to compile", compilations, "<=", median=0.3, most=1.5)
    calls = [(seconds * 1e6, name) for name, seconds in report.calls.items()]
    yield from _judge("Microseconds of a call from Python", calls, "<=", most=5)
