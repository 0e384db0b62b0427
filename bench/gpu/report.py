"""The outcome of a run, as JSON and as a Markdown table."""

import json
import statistics
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from peers import PEERS


@dataclass
class Report:
    machine: str
    # What was wrong with each of our results, or "" if nothing was.
    checks: dict[str, str] = field(default_factory=dict)
    # For each row, the seconds of "ours", of "copy" and of each peer that has it.
    times: dict[str, dict[str, float]] = field(default_factory=dict)
    timing_errors: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / "results.json").read_text()))

    @property
    def failures(self) -> dict[str, str]:
        return {name: problem for name, problem in self.checks.items() if problem}

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "results.json").write_text(json.dumps(asdict(self), indent=1))
        (folder / "results.md").write_text(self.markdown())

    def markdown(self) -> str:
        lines = [f"- not timed, {name}: {why}" for name, why in self.timing_errors.items()]
        lines += [f"- FAILED {name}: {problem}" for name, problem in self.failures.items()]
        if self.times:
            lines += ["", *self._table()]
        passed = len(self.checks) - len(self.failures)
        lines += ["", f"{passed} of {len(self.checks)} checks passed on {self.machine}."]
        return "\n".join(lines).lstrip() + "\n"

    def _table(self) -> list[str]:
        columns = ("ours", *PEERS, "copy")
        table = [("row (times in us)", *columns, "vs best", "of copy")]
        speedups, shares = [], []
        for row, times in self.times.items():
            speedup = share = "-"
            peer_times = [times[peer] for peer in PEERS if peer in times]
            if "ours" in times and peer_times:
                speedups.append(min(peer_times) / times["ours"])
                speedup = f"{speedups[-1]:.2f}x"
            if "ours" in times and "copy" in times:
                shares.append(times["copy"] / times["ours"])
                share = f"{shares[-1]:.0%}"
            cells = (f"{times[name] * 1e6:.1f}" if name in times else "-" for name in columns)
            table.append((row, *cells, speedup, share))
        table.append(
            (
                "geometric mean",
                *[""] * len(columns),
                f"{statistics.geometric_mean(speedups):.2f}x" if speedups else "-",
                f"{statistics.geometric_mean(shares):.0%}" if shares else "-",
            )
        )

        first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
        table.insert(1, ("-" * first, *("-" * (width - 1) + ":" for width in widths)))
        return [
            f"|{'|'.join((name.ljust(first), *map(str.rjust, cells, widths)))}|"
            for name, *cells in table
        ]
