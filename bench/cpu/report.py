"""The outcome of a run as Markdown tables."""

import itertools
import operator
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence

from . import GROUPS, LAYOUTS, PEERS, RIVALS
from .goals import judge, on_threads
from .results import CaseResult, Report, Result, format_microseconds

MOST_FOREIGN_LOAD = 0.25
NUM_WORST = 10
SUMMARY = "Speedup over the fastest peer"


def _ratio(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def _mean(ratios: Iterable[float | None]) -> str:
    known = [ratio for ratio in ratios if ratio is not None]
    return _ratio(statistics.geometric_mean(known) if known else None)


def format_table(rows: Sequence[Sequence[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    rule = ["-" * first, *("-" * (width - 1) + ":" for width in widths)]
    return [
        f"| {' | '.join([name.ljust(first), *map(str.rjust, cells, widths)])} |"
        for name, *cells in (rows[0], rule, *rows[1:])
    ]


def _contest_table(results: Sequence[Result]) -> list[str]:
    present = dict.fromkeys(name for r in results for name in (*r.seconds, *r.failures))
    variants = [name for name in present if name not in ("pooling", *RIVALS, "floor")]
    names = ["pooling", *variants, *(name for name in RIVALS if name in present), "floor"]

    def over_ours(name: str) -> Callable[[Result], float | None]:
        return lambda result: result.ratio(name)

    ratios = {f"{name} / ours": over_ours(name) for name in variants}
    if present.keys() & PEERS.keys():
        ratios["best peer / ours"] = lambda result: result.speedup
    ratios["ours / floor"] = lambda result: result.over_floor

    rows = [["row", *(RIVALS.get(name, name) for name in names), *ratios]]
    rows += [
        [r.row, *map(r.microseconds, names), *(_ratio(ratio(r)) for ratio in ratios.values())]
        for r in results
    ]
    classic = [result for result in results if result.is_classic]
    subsets = {"f32 max, avg, global": classic} if 0 < len(classic) < len(results) else {}
    for title, subset in (subsets | {"all rows": list(results)}).items():
        means = (_mean(map(ratio, subset)) for ratio in ratios.values())
        rows.append([f"geomean, {title}", *[""] * len(names), *means])
    failures = [
        f"- {RIVALS.get(name, name)} failed on {result.row}: {reason}"
        for result in results
        for name, reason in result.failures.items()
    ]
    return format_table(rows) + (["", *failures] if failures else [])


def summary_table(results: Sequence[Result]) -> list[str]:
    """The speedups over the fastest peer, for each layout. Empty if no peer ran."""
    subsets: dict[str, Callable[[Result], bool]] = {
        "main": lambda r: r.group == "main",
        "main, plain f32": lambda r: r.group == "main" and r.is_classic,
        "networks": lambda r: r.group == "networks",
        "gradients": lambda r: r.group == "gradients",
    }
    counts = sorted({result.threads for result in results})
    rows = []
    for name, layout, threads in itertools.product(subsets, LAYOUTS, counts):
        chosen = [r for r in results if r.row.endswith(f"/{layout}") and r.threads == threads]
        speedups = [r.speedup for r in chosen if subsets[name](r) and r.speedup]
        floors = [r.over_floor for r in chosen if subsets[name](r) and r.over_floor]
        if speedups:
            summaries = statistics.median, statistics.geometric_mean, min, max
            figures = *(summary(speedups) for summary in summaries), statistics.median(floors)
            cells = threads, len(speedups), *(f"{figure:.1f}" for figure in figures)
            rows.append([name, layout, *map(str, cells)])
    header = ["group", "channels", "threads", "rows", "median", "geomean", "least", "most", "floor"]
    return format_table([header, *rows]) if rows else []


def _case_table(cases: Sequence[CaseResult]) -> list[str]:
    names = {"pooling": "pooling", "eager": "PyTorch", "copy": "copy"}
    rows = [["row", *names.values(), "PyTorch / ours", "copies", "bound", "compile, s"]]
    for case in cases:
        times = (format_microseconds(case.seconds[name]) for name in names)
        ratios = _ratio(1 / case.over_eager), f"{case.copies:.1f}", str(case.bound or "-")
        rows.append([case.row, *times, *ratios, f"{case.compile_seconds:.2f}"])
    return format_table(rows)


def _spread_table(cases: Sequence[CaseResult]) -> list[str]:
    columns = {
        "PyTorch / ours": sorted(1 / case.over_eager for case in cases),
        "ours / copy": sorted(case.copies for case in cases),
        "seconds to compile": sorted(case.compile_seconds for case in cases),
    }
    shares = {"least": 0, "10%": 0.1, "median": 0.5, "90%": 0.9, "most": 1}
    rows = [
        [name, *(_ratio(values[round(share * (len(cases) - 1))]) for share in shares.values())]
        for name, values in columns.items()
    ]
    return format_table([[f"{len(cases)} pools", *shares], *rows])


def _case_sections(report: Report) -> Iterator[tuple[str, list[str]]]:
    if cliffs := report.timed_cases("cliffs"):
        yield GROUPS["cliffs"], _case_table(cliffs)
    if drawn := report.timed_cases("drawn"):
        yield GROUPS["drawn"], _spread_table(drawn)
        figures = {"against PyTorch": "over_eager", "against a copy": "copies"}
        for title, figure in (figures | {"to compile": "compile_seconds"}).items():
            worst = sorted(drawn, key=operator.attrgetter(figure), reverse=True)[:NUM_WORST]
            yield f"{GROUPS['drawn']}, slowest {title}", _case_table(worst)
    if failures := [f"- {case.row}: {case.failure}" for case in report.cases if case.failure]:
        yield "Pools that failed", failures


def _scaling_table(report: Report) -> list[str]:
    rows = [["row", "threads", "batch", "ms", "ms at 10x", "growth", "workspace bytes", "at 10x"]]
    for scaling in report.scalings:
        times = (f"{seconds * 1e3:.1f}" for seconds in scaling.seconds)
        cells = scaling.threads, scaling.batch, *times, _ratio(scaling.growth)
        rows.append([scaling.row, *map(str, (*cells, *scaling.workspace_bytes))])
    return format_table(rows)


def _compilation_table(report: Report) -> list[str]:
    figures = {c.row: (c.seconds, c.code_bytes / 1024) for c in report.compilations}
    seconds, sizes = zip(*figures.values(), strict=True)
    figures["median"] = statistics.median(seconds), statistics.median(sizes)
    figures["most"] = max(seconds), max(sizes)
    rows = [[row, f"{time:.2f}", f"{size:.1f}"] for row, (time, size) in figures.items()]
    return format_table([["row", "seconds", "KiB of code"], *rows])


def sections(report: Report) -> Iterator[tuple[str, list[str]]]:
    for group, title in GROUPS.items():
        for threads, results in report.by_threads(group).items():
            yield f"{title}, {on_threads(threads)}", _contest_table(results)
    yield from _case_sections(report)
    if report.scalings:
        yield GROUPS["batch"], _scaling_table(report)
    if report.compilations:
        yield GROUPS["compile"], _compilation_table(report)
    if report.calls:
        rows = [[name, f"{seconds * 1e6:.2f}"] for name, seconds in report.calls.items()]
        yield GROUPS["calls"], format_table([["call", "microseconds"], *rows])
    if summary := summary_table(report.results):
        yield SUMMARY, summary
    if verdicts := list(judge(report)):
        rows = [
            [v.goal, _ratio(v.value), f"{v.side} {v.bound}", "met" if v.is_met else "MISSED", v.row]
            for v in verdicts
        ]
        yield "Goals", format_table([["goal", "measured", "bound", "verdict", "row"], *rows])


def describe_run(report: Report) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in report.versions.items())
    return f"Measured on {report.processor}, with {versions}."


def markdown(report: Report) -> str:
    lines = [
        describe_run(report),
        "Times are median microseconds a call. A dash means that the peer has no such pool.",
    ]
    if disturbed := sum(result.foreign_load > MOST_FOREIGN_LOAD for result in report.results):
        lines.append(f"Other processes were busy during {disturbed} of these rows.")
    if not report.is_correct:
        lines.append("**Some of our results were wrong.** The goals leave those rows out.")
    for title, table in sections(report):
        lines += ["", f"## {title}", "", *table]
    return "\n".join(lines) + "\n"
