"""What a run measures, as results.json holds it."""

from dataclasses import dataclass, field

from . import PEERS, RIVALS

# Below this, PyTorch's time is mostly that of a call.
LEAST_EAGER_SECONDS = 50e-6


def describe_failure(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:300]


def format_microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:.{int(seconds < 1e-4)}f}"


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
        return format_microseconds(self.seconds[name])

    def __str__(self) -> str:
        names = (*self.seconds, *self.failures)
        return ", ".join(f"{name} {self.microseconds(name)}" for name in names) + " (us)"


@dataclass
class CaseResult:
    """The times of a pool that is written in PyTorch: ours, eager mode's and a copy's."""

    group: str
    row: str
    # The most copies that ours should take.
    bound: float | None
    seconds: dict[str, float] = field(default_factory=dict)
    # Processor time.
    compile_seconds: float = 0
    # Why nothing was timed: an error, or a wrong result.
    failure: str = ""

    @property
    def over_eager(self) -> float:
        return self.seconds["pooling"] / self.seconds["eager"]

    @property
    def copies(self) -> float:
        return self.seconds["pooling"] / self.seconds["copy"]

    def __str__(self) -> str:
        if not self.seconds:
            return self.failure or "right, but PyTorch raises an error, so nothing was timed"
        return (
            f"{format_microseconds(self.seconds['pooling'])} us, {self.over_eager:.2f} of PyTorch, "
            f"{self.copies:.1f} copies, compiled in {self.compile_seconds:.2f} s"
        )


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
    cases: list[CaseResult] = field(default_factory=list)
    scalings: list[Scaling] = field(default_factory=list)
    compilations: list[Compilation] = field(default_factory=list)
    # The seconds of a call that has next to nothing to compute, by the kind of call.
    calls: dict[str, float] = field(default_factory=dict)

    @property
    def is_correct(self) -> bool:
        has_failed_case = any(case.failure for case in self.cases)
        return all(result.is_correct for result in self.results) and not has_failed_case

    def timed_cases(self, group: str) -> list[CaseResult]:
        """Leaves out those that failed, and drawn ones that are too small to compare."""
        least = LEAST_EAGER_SECONDS if group == "drawn" else 0
        return [c for c in self.cases if c.group == group and c.seconds.get("eager", 0) > least]

    def by_threads(self, group: str) -> dict[int, list[Result]]:
        found: dict[int, list[Result]] = {}
        for result in self.results:
            if result.group == group:
                found.setdefault(result.threads, []).append(result)
        return found
