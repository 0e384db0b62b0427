"""What a run measures, as results.json holds it."""

from dataclasses import dataclass, field

from . import PEERS, RIVALS


@dataclass
class Result:
    """The times of the contestants on one row."""

    group: str
    row: str
    threads: int
    # As `rows.is_classic` and `rows.is_light` say.
    is_classic: bool
    is_light: bool
    seconds: dict[str, float] = field(default_factory=dict)
    # Why a contestant that has the pool was not timed: an error, or a wrong result.
    failures: dict[str, str] = field(default_factory=dict)
    # How many cores other processes kept busy during the timing.
    foreign_load: float = 0

    @property
    def is_correct(self) -> bool:
        return self.failures.keys() <= RIVALS.keys()

    def ratio(self, name: str, to: str = "pooling") -> float | None:
        """One contestant's time over another's, if both were timed."""
        return self.seconds[name] / self.seconds[to] if {name, to} <= self.seconds.keys() else None

    @property
    def speedup(self) -> float | None:
        """The fastest peer's time over ours."""
        return min(filter(None, map(self.ratio, PEERS)), default=None)

    @property
    def over_floor(self) -> float | None:
        return self.ratio("pooling", "floor")

    def microseconds(self, name: str) -> str:
        if name not in self.seconds:
            return "failed" if name in self.failures else "-"
        value = self.seconds[name] * 1e6
        return f"{value:.1f}" if value < 100 else f"{value:.0f}"

    def __str__(self) -> str:
        names = (*self.seconds, *self.failures)
        return ", ".join(f"{name} {self.microseconds(name)}" for name in names) + " (us)"


@dataclass
class Scaling:
    """One row at a batch that is out of cache, and at ten times that batch."""

    row: str
    threads: int
    batch: int
    seconds: tuple[float, float]
    workspace_bytes: tuple[int, int]

    @property
    def growth(self) -> float:
        return self.seconds[1] / self.seconds[0]


@dataclass
class Compilation:
    row: str
    seconds: float
    code_bytes: int


@dataclass
class Report:
    processor: str
    versions: dict[str, str]
    results: list[Result] = field(default_factory=list)
    # The group whose rows ran on AVX2 alone, which is "main" on a CPU without AVX-512.
    avx2_group: str = "avx2"
    scalings: list[Scaling] = field(default_factory=list)
    compilations: list[Compilation] = field(default_factory=list)
    # The seconds of a call that has next to nothing to compute, by the kind of call.
    calls: dict[str, float] = field(default_factory=dict)

    @property
    def is_correct(self) -> bool:
        return all(result.is_correct for result in self.results)

    def by_threads(self, group: str) -> dict[int, list[Result]]:
        found: dict[int, list[Result]] = {}
        for result in self.results:
            if result.group == group:
                found.setdefault(result.threads, []).append(result)
        return found
