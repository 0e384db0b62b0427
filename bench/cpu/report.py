"""The outcome of a run, as JSON, as Markdown tables and as a chart."""

import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from . import CONTESTANTS, PEERS

MOST_FOREIGN_LOAD = 0.25


@dataclass
class Result:
    row: str
    threads: int
    # Whether the row is an f32 max, average or global pool, which every peer has.
    is_classic: bool
    seconds: dict[str, float] = field(default_factory=dict)
    # Why a contestant that has the pool was not timed: an error, or a wrong result.
    failures: dict[str, str] = field(default_factory=dict)
    # How many cores other processes kept busy during the timing.
    foreign_load: float = 0

    @property
    def speedup(self) -> float | None:
        """The fastest peer's time over ours."""
        peers = [self.seconds[name] for name in PEERS if name in self.seconds]
        return min(peers) / self.seconds["pooling"] if peers and "pooling" in self.seconds else None

    @property
    def over_floor(self) -> float | None:
        if "pooling" not in self.seconds:
            return None
        return self.seconds["pooling"] / self.seconds["floor"]

    def microseconds(self, name: str) -> str:
        if name not in self.seconds:
            return "failed" if name in self.failures else "-"
        value = self.seconds[name] * 1e6
        return f"{value:.1f}" if value < 100 else f"{value:.0f}"

    def __str__(self) -> str:
        names = (name for name in CONTESTANTS if name in self.seconds or name in self.failures)
        return ", ".join(f"{name} {self.microseconds(name)}" for name in names) + " (us)"


def _ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _mean(ratios: Iterable[float | None]) -> str:
    known = [ratio for ratio in ratios if ratio is not None]
    return _ratio(statistics.geometric_mean(known) if known else None)


def _on_threads(count: int) -> str:
    return f"{count} thread{'s' * (count > 1)}"


def _format_table(rows: Sequence[Sequence[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    rule = ["-" * first, *("-" * (width - 1) + ":" for width in widths)]
    return [
        f"| {' | '.join([name.ljust(first), *map(str.rjust, cells, widths)])} |"
        for name, *cells in (rows[0], rule, *rows[1:])
    ]


@dataclass
class Report:
    processor: str
    versions: dict[str, str]
    results: list[Result] = field(default_factory=list)

    @property
    def is_correct(self) -> bool:
        return not any("pooling" in result.failures for result in self.results)

    def _by_threads(self) -> dict[int, list[Result]]:
        return {
            r.threads: [s for s in self.results if s.threads == r.threads] for r in self.results
        }

    def _names(self) -> list[str]:
        present = {name for r in self.results for name in (*r.seconds, *r.failures)}
        return [name for name in CONTESTANTS if name in present]

    def save(self, folder: Path) -> None:
        (folder / "results.json").write_text(json.dumps(asdict(self), indent=1))
        (folder / "results.md").write_text(self.markdown())
        with rc_context({"svg.fonttype": "none"}):
            self.chart().savefig(folder / "chart.svg", metadata={"Date": None})

    def markdown(self) -> str:
        versions = ", ".join(f"{name} {version}" for name, version in self.versions.items())
        lines = [
            f"Median microseconds a call on {self.processor}, with {versions}.",
            "A dash means that the peer has no such pool.",
        ]
        if disturbed := sum(result.foreign_load > MOST_FOREIGN_LOAD for result in self.results):
            lines.append(f"Other processes were busy during {disturbed} of these rows.")
        for threads, results in self._by_threads().items():
            lines += ["", f"## {_on_threads(threads)}", "", *self._table(results), ""]
            lines += [
                f"- {CONTESTANTS[name]} failed on {result.row}: {reason}"
                for result in results
                for name, reason in result.failures.items()
            ]
        return "\n".join(lines).replace("\n\n\n", "\n\n").rstrip() + "\n"

    def _table(self, results: Sequence[Result]) -> list[str]:
        names = self._names()
        rows = [["row", *map(CONTESTANTS.__getitem__, names), "best peer / ours", "ours / floor"]]
        rows += [
            [r.row, *map(r.microseconds, names), _ratio(r.speedup), _ratio(r.over_floor)]
            for r in results
        ]
        classic = [result for result in results if result.is_classic]
        for title, group in (("f32 max, avg, global", classic), ("all rows", results)):
            means = _mean(r.speedup for r in group), _mean(r.over_floor for r in group)
            rows.append([f"geomean, {title}", *[""] * len(names), *means])
        return _format_table(rows)

    def chart(self) -> Figure:
        """Shows each time as a multiple of the floor, in one panel for each thread count."""
        panels = self._by_threads()
        rows = list(dict.fromkeys(result.row for result in self.results))
        figure = Figure((3 + 4.5 * len(panels), 1.6 + 0.2 * len(rows)), layout="constrained")
        (all_axes,) = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)
        styles = dict(zip(CONTESTANTS, ("ko", "C0s", "C1^", "C2x", "C3+"), strict=False))
        for axes, (threads, results) in zip(all_axes, panels.items(), strict=True):
            for name in (name for name in self._names() if name != "floor"):
                timed = [result for result in results if name in result.seconds]
                multiples = [result.seconds[name] / result.seconds["floor"] for result in timed]
                positions = [rows.index(result.row) for result in timed]
                axes.plot(multiples, positions, styles[name], ms=5, label=CONTESTANTS[name])
            axes.axvline(1, color="gray", linewidth=1)
            axes.set(title=_on_threads(threads), xscale="log", ylim=(len(rows) - 0.5, -0.5))
            axes.set_xlabel("time / memory floor (left is faster)")
            axes.set_yticks(range(len(rows)), rows, fontsize=8)
            axes.xaxis.set_major_formatter("{x:g}")
            axes.grid(alpha=0.3)
        legend = all_axes[0].get_legend_handles_labels()
        figure.legend(*legend, loc="outside upper center", ncols=len(styles), frameon=False)
        return figure
