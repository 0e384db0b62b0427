"""Times pooling on the CPU, beside its peers and the memory floor.

Writes results.md, results.json and chart.svg. Exits with 1 if any of our results is wrong.
"""

import argparse
import os
import re
import sys
from pathlib import Path

from . import PEERS
from .onednn import OneDnn

BUILD = Path(__file__).resolve().parents[2] / "build"


def _thread_count(text: str) -> int:
    if not text.isdigit() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive integer, but got '{text}'")
    return int(text)


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="bench/cpu/run", description=__doc__)
    parser.add_argument(
        "--rows", default="", metavar="REGEX", help="the rows to run, such as 'stem-b1/|yolo.*last'"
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
        "--peers", nargs="*", choices=PEERS, default=list(PEERS), help="default: all of them"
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
    return parser


def main() -> int:
    parser = _make_parser()
    options = parser.parse_args()
    try:
        pattern = re.compile(options.rows)
        options.output.mkdir(parents=True, exist_ok=True)
    except (re.error, OSError) as error:
        parser.error(f"bad --rows or --output: {error}")
    try:
        onednn = OneDnn(options.onednn) if "onednn" in options.peers else None
    except OSError as error:
        parser.error(f"{error}\nGive oneDNN 3's folder as --onednn, or leave it out of --peers.")

    # oneDNN may need a newer C++ library than the system's, which these imports would load.
    from workloads import load_workloads

    from .contest import Contest

    labels = {row.label: row for row in load_workloads()}
    rows = [row for label, row in labels.items() if pattern.search(label)]
    if not rows:
        parser.error(f"'{options.rows}' matches none of the rows: {', '.join(labels)}")

    report = Contest(options.peers, onednn).run(rows, options.threads)
    report.save(options.output)
    print(report.markdown())
    print(f"Wrote results.md, results.json and chart.svg to {options.output}", file=sys.stderr)
    return 0 if report.is_correct else 1


if __name__ == "__main__":
    sys.exit(main())
