"""The speedups of a run as a chart, with one panel for each layout."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from . import LAYOUTS
from .goals import on_threads
from .results import Result


def _draw(speedups: dict[str, dict[str, float]], threads: int) -> Figure:
    pools = list(dict.fromkeys(pool for panel in speedups.values() for pool in panel))
    figure = Figure((10, 1.6 + 0.22 * len(pools)), layout="constrained")
    (panels,) = figure.subplots(1, len(speedups), sharex=True, sharey=True, squeeze=False)
    for axes, (layout, panel) in zip(panels, speedups.items(), strict=True):
        values = panel.values()
        bars = axes.barh([*map(pools.index, panel)], [value - 1 for value in values], left=1)
        labels = [f"{value:.{int(value < 10)}f}x" for value in values]
        axes.bar_label(bars, labels, padding=3, fontsize=8, bbox={"color": "white", "pad": 0})
        median = statistics.median(values)
        axes.axvline(1, color="black", linewidth=1)
        axes.axvline(median, color="C1", linestyle="--", linewidth=1.2)
        axes.set(title=f"{LAYOUTS[layout]}: median {median:.1f}x (dashed)", xscale="log")
        axes.set_yticks(range(len(pools)), pools, fontsize=8)
        axes.set_ylim(len(pools) - 0.4, -0.6)
        axes.margins(x=0.1)
        axes.xaxis.set_major_formatter("{x:g}x")
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel(f"Speedup over the fastest peer, {on_threads(threads)}", fontsize=11)
    return figure


def save(results: Sequence[Result], path: Path) -> None:
    """Shows the group "main" on its fewest threads, and writes nothing if no peer ran there."""
    main = [result for result in results if result.group == "main"]
    threads = min((result.threads for result in main), default=0)
    speedups: dict[str, dict[str, float]] = {}
    for result in main:
        if result.threads == threads and result.speedup:
            pool, layout = result.row.split("/")
            speedups.setdefault(layout, {})[pool] = result.speedup
    if speedups:
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "pooling"}):
            _draw(speedups, threads).savefig(path, metadata={"Date": None})
