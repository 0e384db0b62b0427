"""Times pooling on the CPU, beside its peers and the memory floor.

Writes results.md, results.json, results.csv and chart.svg. Exits with 1 if a result of ours is
wrong.
"""

import argparse
import os
import re
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from . import BUILD, GROUPS, RIVALS, isa, pages, spreadsheet
from .onednn import OneDnn
from .report import summary_table
from .timing import keep_freed_memory

if TYPE_CHECKING:
    from workloads import Workload

    from .cases import Case

MOST_LISTED_ROWS = 80
Row = TypeVar("Row", "Workload", "Case")


def _thread_count(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive integer, but got '{text}'")
    return int(text)


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bench/cpu/run", description=__doc__)
    parser.add_argument(
        "--groups", nargs="+", choices=GROUPS, default=list(GROUPS), help="default: all of them"
    )
    parser.add_argument(
        "--rows", default="", metavar="REGEX", help="the rows to run, such as 'stem-b1/|yolo.*last'"
    )
    parser.add_argument(
        "--seeds",
        nargs=2,
        type=int,
        default=(0, 350),
        metavar=("FIRST", "END"),
        help="the seeds of the group 'drawn' (default: 0 350)",
    )
    parser.add_argument(
        "--threads",
        nargs="+",
        type=_thread_count,
        default=sorted({1, len(os.sched_getaffinity(0))}),
        metavar="N",
        help="default: 1, and all cores",
    )
    parser.add_argument(
        "--peers", nargs="*", choices=RIVALS, default=list(RIVALS), help="default: all of them"
    )
    parser.add_argument(
        "--onednn",
        type=Path,
        default=BUILD / "onednn",
        metavar="PREFIX",
        help="where oneDNN 3 is installed (default: build/onednn)",
    )
    parser.add_argument(
        "--output",
        type=Path,
        default=BUILD / "bench" / "cpu",
        metavar="FOLDER",
        help="default: build/bench/cpu",
    )
    parser.add_argument("--avx2", action="store_true", help="hold every contestant to AVX2")
    parser.add_argument(
        "--variants",
        nargs="+",
        type=argparse.FileType(),
        default=[],
        metavar="FILE",
        help="time these sources of one row, such as edited schedules, in place of the peers",
    )
    parser.add_argument(
        "--print-mlir", action="store_true", help="print the rows' sources, and time nothing"
    )
    chart_options = parser.add_mutually_exclusive_group()
    chart_options.add_argument("--no-chart", action="store_true", help="write no chart.svg")
    chart_options.add_argument(
        "--publish", action="store_true", help="put the figures into README.md and docs/"
    )
    parser.add_argument(
        "--from-csv",
        type=Path,
        metavar="FILE",
        help="summarise and chart the results.csv of an earlier run, and time nothing",
    )
    return parser


def main() -> int:
    parser = _make_parser()
    options = parser.parse_args()
    try:
        pattern = re.compile(options.rows)
        options.output.mkdir(parents=True, exist_ok=True)
    except (re.error, OSError) as error:
        parser.error(f"bad --rows or --output: {error}")
    if options.from_csv:
        from . import chart

        try:
            results = spreadsheet.read(options.from_csv)
        except (OSError, KeyError, TypeError, ValueError) as error:
            parser.error(f"cannot read '{options.from_csv}' as a results.csv: {error!r}")
        print(*summary_table(results), sep="\n")
        chart.save(results, options.output / "chart.svg")
        return 0
    # Every compilation must be a real one.
    os.environ["POOLING_CACHE_DIR"] = ""
    if options.avx2:
        if not isa.host_has("avx2"):
            parser.error("--avx2 needs a CPU with AVX2")
        isa.hold_to_avx2()
    try:
        has_peers = not options.print_mlir and not set(options.groups) <= {"cliffs", "drawn"}
        options.peers = options.peers if has_peers else []
        needs_onednn = "onednn" in options.peers
        onednn = OneDnn(options.onednn) if needs_onednn else None
    except OSError as error:
        parser.error(f"{error}\nGive oneDNN 3's folder as --onednn, or leave it out of --peers.")

    # oneDNN may need a newer C++ library than the system's, which these imports would load.
    from .cliffs import CLIFFS
    from .drawn import draw
    from .rows import load_groups
    from .session import Session, print_sources

    labels: list[str] = []

    def choose(known: dict[str, list[Row]]) -> dict[str, list[Row]]:
        chosen = {name: rows for name, rows in known.items() if name in options.groups}
        labels.extend(row.label for rows in chosen.values() for row in rows)
        return {name: [r for r in rows if pattern.search(r.label)] for name, rows in chosen.items()}

    groups = choose(load_groups())
    cases = choose({"cliffs": CLIFFS, "drawn": [*map(draw, range(*options.seeds))]})
    if labels and not any(map(pattern.search, labels)):
        examples = ", ".join(list(dict.fromkeys(labels))[:MOST_LISTED_ROWS])
        parser.error(f"'{options.rows}' matches none of the rows, such as: {examples}")
    if options.print_mlir:
        print_sources(groups, cases)
        return 0

    keep_freed_memory()
    warnings.filterwarnings("ignore", "torch.quantize_per_tensor.*deprecated")
    session = Session(options, onednn)
    try:
        session.run(groups, cases)
    finally:
        # A run that is cut short keeps what it has measured.
        session.save()
    if not session.report.is_correct:
        return 1
    if options.publish:
        pages.publish(session.report, options.output, BUILD.parent)
    return 0


if __name__ == "__main__":
    sys.exit(main())
