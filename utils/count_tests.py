"""Adds up JUnit reports, and exits with 1 unless every suite ran and no test failed."""

import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    tags = {child.tag for child in case}
    if tags & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in tags or case.get("status") == "notrun" else "passed"


def count(report: Path) -> Counter[str]:
    """A suite that crashed, or that found no test, counts as one failure."""
    try:
        outcomes = Counter(map(outcome, ElementTree.parse(report).iter("testcase")))
    except (OSError, ElementTree.ParseError):
        outcomes = Counter()
    if not outcomes:
        print(f"{report} reports no test")
    return outcomes or Counter(failed=1)


def main() -> int:
    total = sum((count(Path(report)) for report in sys.argv[1:]), Counter[str]())
    print(", ".join(f"{total[kind]} {kind}" for kind in ("passed", "failed", "skipped")))
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
