"""The contestants' times as a CSV file, with one line for each row and thread count."""

import csv
from collections.abc import Sequence
from pathlib import Path

from . import RIVALS
from .results import Result

_KEYS = ["group", "row", "threads", "classic", "light"]


def write(results: Sequence[Result], path: Path) -> None:
    """Times are in microseconds. A cell is empty if its contestant has no such pool."""
    others = (name for result in results for name in (*result.seconds, *result.failures))
    names = list(dict.fromkeys(["pooling", *RIVALS, "floor", *others]))
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(_KEYS + names)
        for r in results:
            times = (r.microseconds(name).replace("-", "") for name in names)
            writer.writerow([r.group, r.row, r.threads, int(r.is_classic), int(r.is_light), *times])


def read(path: Path) -> list[Result]:
    results = []
    with path.open(newline="", encoding="utf-8-sig") as file:
        for line in csv.DictReader(file):
            group, row, threads, classic, light = map(line.pop, _KEYS)
            result = Result(group, row, int(threads), classic == "1", light == "1")
            for name, time in line.items():
                if time == "failed":
                    result.failures[name] = time
                elif time:
                    result.seconds[name] = float(time) / 1e6
            results.append(result)
    return results
