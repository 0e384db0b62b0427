"""Puts a run's tables into the project's pages."""

import re
import shutil
import statistics
from collections.abc import Callable, Sequence
from pathlib import Path

from . import LAYOUTS, spreadsheet
from .report import SUMMARY, describe_run, format_table, sections, summary_table
from .results import Report, Result

PAGES = "README.md", "docs/performance.md"
_SLOT = re.compile(r"(<!-- results: (?P<title>[^\n]*) -->\n).*?(<!-- end -->)", re.DOTALL)


def _median_table(results: Sequence[Result]) -> list[str]:
    subsets: dict[str, Callable[[Result], bool]] = {
        "{} pools of real networks, as in the chart": lambda r: r.group == "main",
        "The {} of them that are plain `f32` max, average or global pools": lambda r: (
            r.group == "main" and r.is_classic
        ),
        "{} plain `f32` pools of other networks": lambda r: r.group == "networks",
    }
    threads = min(result.threads for result in results)
    rows = [["Pools", *map(str.capitalize, LAYOUTS.values())]]
    for title, belongs in subsets.items():
        chosen = [(r.row, r.speedup) for r in results if belongs(r) and r.threads == threads]
        columns = [[x for row, x in chosen if x and row.endswith(side)] for side in LAYOUTS]
        if all(columns):
            medians = (f"{statistics.median(column):.1f}x" for column in columns)
            rows.append([title.format(len(chosen)), *medians])
    return format_table(rows)


def publish(report: Report, output: Path, root: Path) -> None:
    """Fills each slot for which the run has a table. `output` holds the run's files."""
    tables = dict(sections(report))
    tables.pop(SUMMARY, None)
    if any(result.group == "main" and result.speedup for result in report.results):
        # The tables must agree with the rounded times that are published beside them.
        rounded = spreadsheet.read(output / "results.csv")
        tables |= {SUMMARY: summary_table(rounded), "Medians": _median_table(rounded)}
        tables["Run"] = [describe_run(report)]
        shutil.copy(output / "results.csv", root / "docs/performance.csv")
        shutil.copy(output / "chart.svg", root / "docs/cpu-chart.svg")

    def fill(slot: re.Match[str]) -> str:
        table = tables.get(slot["title"])
        return "\n".join([slot[1], *table, "", slot[3]]) if table else slot[0]

    for page in PAGES:
        (root / page).write_text(_SLOT.sub(fill, (root / page).read_text()))
