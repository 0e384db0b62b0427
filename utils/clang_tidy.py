"""Runs clang-tidy on the given sources, and on the project's headers that they include.

clang-tidy walks all of MLIR's headers once for each translation unit, which takes many times
as long as checking a source. So sources with the same flags are checked as one unit.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
FLAGS_OUTSIDE_THE_BUILD = (f"-I{ROOT / 'include'}",)
# C++ outside the build, which is that of the examples, takes the flags of this source.
USER_OF_MLIR = ROOT / "lib/Pipelines/Registration.cpp"
MOST_SOURCES_IN_A_UNIT = 32

Flags = tuple[str, ...]


def read_flags() -> dict[Path, Flags]:
    """Returns the compiler's flags for each source of the build."""
    flags_of = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        _compiler, *flags, _o, _object, _c, source = shlex.split(entry["command"])
        flags_of[Path(source).resolve()] = tuple(flags)
    return flags_of


def run_on_unit(sources: Sequence[Path], tool: Sequence[str], flags: Flags) -> str | None:
    """Runs `tool` on a file that includes `sources`, and returns its output if it fails."""
    with tempfile.TemporaryDirectory() as folder:
        unit = Path(folder, f"unit{sources[0].suffix}")
        unit.write_text("".join(f'#include "{source}"\n' for source in sources))
        command = [*tool, str(unit), *flags]
        process = subprocess.run(command, cwd=BUILD, capture_output=True, text=True, check=False)
    return process.stdout + process.stderr if process.returncode else None


def find_clashes(sources: Sequence[Path], flags: Flags) -> set[Path]:
    """Returns the sources that do not compile after those before them, for their private names."""
    if len(sources) == 1:
        return set()
    errors = run_on_unit(sources, ["clang-22", "-fsyntax-only", "-w", "-ferror-limit=0"], flags)
    if errors is None:
        return set()
    clashes, current = set(), sources[0]
    for line in errors.splitlines():
        if included := re.match(r"In file included from .*/unit\.\w+:(\d+):", line):
            current = sources[int(included[1]) - 1]
        elif " error: " in line:
            clashes.add(current)
    return clashes - {sources[0]} or set(sources[len(sources) // 2 :])


def check(sources: Sequence[Path], flags: Flags) -> str:
    """Returns the findings, or "" if there are none."""
    unit = list(sources)
    while clashes := find_clashes(unit, flags):
        unit = [source for source in unit if source not in clashes]
    options = [f"--config-file={ROOT / '.clang-tidy'}", f"--header-filter=^{ROOT}/"]
    output = run_on_unit(unit, ["clang-tidy-22", "--quiet", *options], ("--", *flags))
    findings = "" if output is None else output or f"clang-tidy crashed on {unit}\n"
    rest = [source for source in sources if source not in unit]
    return findings + check(rest, flags) if rest else findings


def main() -> int:
    flags_of = read_flags()
    sources_with: dict[Flags, list[Path]] = defaultdict(list)
    for source in (Path(argument).resolve() for argument in sys.argv[1:]):
        default = flags_of[USER_OF_MLIR] if source.suffix == ".cpp" else FLAGS_OUTSIDE_THE_BUILD
        sources_with[flags_of.get(source, default)].append(source)
    units = [
        (sources[start : start + MOST_SOURCES_IN_A_UNIT], flags)
        for flags, sources in sources_with.items()
        for start in range(0, len(sources), MOST_SOURCES_IN_A_UNIT)
    ]
    units.sort(key=lambda unit: len(unit[0]), reverse=True)

    is_clean = True
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for findings in pool.map(lambda unit: check(*unit), units):
            print(findings, end="", flush=True)
            is_clean &= not findings
    return 0 if is_clean else 1


if __name__ == "__main__":
    sys.exit(main())
