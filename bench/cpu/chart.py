"""The times of one group as a chart."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure

from . import PEERS
from .goals import on_threads
from .results import Result

_TITLES = {"pooling": "pooling", **PEERS}


def _draw(panels: Mapping[int, Sequence[Result]]) -> Figure:
    """Shows each time as a multiple of the floor, in one panel for each thread count."""
    rows = list(dict.fromkeys(result.row for results in panels.values() for result in results))
    figure = Figure((3 + 4.5 * len(panels), 1.6 + 0.2 * len(rows)), layout="constrained")
    (all_axes,) = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)
    styles = dict(zip(_TITLES, ("ko", "C0s", "C1^", "C2x", "C3+"), strict=True))
    for axes, (threads, results) in zip(all_axes, panels.items(), strict=True):
        for name in (name for name in _TITLES if any(name in r.seconds for r in results)):
            timed = [result for result in results if name in result.seconds]
            multiples = [result.seconds[name] / result.seconds["floor"] for result in timed]
            positions = [rows.index(result.row) for result in timed]
            axes.plot(multiples, positions, styles[name], ms=5, label=_TITLES[name])
        axes.axvline(1, color="gray", linewidth=1)
        axes.set(title=on_threads(threads), xscale="log", ylim=(len(rows) - 0.5, -0.5))
        axes.set_xlabel("time / memory floor (left is faster)")
        axes.set_yticks(range(len(rows)), rows, fontsize=8)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3)
    legend = all_axes[0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside upper center", ncols=len(styles), frameon=False)
    return figure


def save(panels: Mapping[int, Sequence[Result]], path: Path) -> None:
    with rc_context({"svg.fonttype": "none"}):
        _draw(panels).savefig(path, metadata={"Date": None})
