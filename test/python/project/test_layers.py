"""The folders of the C++ code include each other in one direction only, and lit tests each pass."""

import graphlib
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
INCLUDE = re.compile(r'^#include [<"](pooling/|\.\./)(.*)/[^/\n]+[>"]', re.MULTILINE)
PASS = re.compile(r':\s*(?:Interface)?Pass<\s*"([\w-]+)"')
RUN = re.compile(r"\bRUN:(.*)")
OPS = ["Dialect", "Conversion", "Frameworks", "Reference"]


def read_includes():
    """Maps each folder of `lib`, together with its public headers, to those that it includes."""
    includes = defaultdict(set)
    for top in (ROOT / "lib", ROOT / "include/pooling"):
        for file in top.rglob("*.[ch]*"):
            for start, folder in INCLUDE.findall(file.read_text()):
                path = top / folder if start == "pooling/" else file.parents[1] / folder
                includes[file.parent.relative_to(top)].add(path.relative_to(top))
    return includes


def merge(includes, depth):
    """Takes folders that agree in their first `depth` parts as one."""
    merged = defaultdict(set)
    for folder, others in includes.items():
        name, *names = ("/".join(path.parts[:depth]) for path in (folder, *others))
        merged[name] |= set(names) - {name}
    return merged


def find_reachable(includes, folder):
    direct = includes[folder]
    return direct.union(*(find_reachable(includes, other) for other in direct))


@pytest.mark.parametrize("depth", [1, 2])
def test_no_folder_depends_on_itself(depth):
    graphlib.TopologicalSorter(merge(read_includes(), depth)).prepare()


def test_code_generation_does_not_know_the_ops():
    reachable = find_reachable(merge(read_includes(), 1), "Codegen")
    assert "Window" in reachable
    assert reachable.isdisjoint(OPS)


def test_the_support_folders_need_nothing_of_ours():
    assert merge(read_includes(), 1)["Support"] == set()
    assert merge(read_includes(), 2)["Codegen/Support"] == set()


def read_links():
    """Maps each of our libraries to those of ours that it links."""
    links = defaultdict(set)
    for file in (ROOT / "lib").rglob("CMakeLists.txt"):
        for name, body in re.findall(r"add_pooling_library\((\w+)([^)]*)", file.read_text()):
            links[name] = set(re.findall(r"\bPooling\w+", body.partition("LINK_LIBS")[2]))
    return links


def test_a_guest_needs_neither_our_abi_nor_the_standalone_compiler():
    linked = find_reachable(read_links(), "PoolingGuest")
    assert "PoolingCodegenSupport" in linked
    assert linked.isdisjoint({"PoolingABI", "PoolingStandalone"})

    includes = merge(read_includes(), 2)
    users = {
        folder
        for folder in list(includes)
        if folder.startswith("Codegen") and "Codegen/ABI" in find_reachable(includes, folder)
    }
    assert users == {"Codegen/CPU", "Codegen/GPU", "Codegen/Standalone"}


STEPS = ["Match", "Fusion", "Schedule", "Tiling", "Vectorize", "Mapping"]


@pytest.mark.parametrize(
    ("step", "earlier"),
    [
        ("Match", set()),
        ("Fusion", {"Match"}),
        ("Schedule", {"Match"}),
        ("Tiling", {"Match", "Schedule"}),
        ("Vectorize", {"Match", "Schedule"}),
        ("Mapping", {"Match"}),
    ],
)
def test_the_steps_of_code_generation_meet_only_in_the_ir(step, earlier):
    reachable = find_reachable(merge(read_includes(), 2), f"Codegen/{step}")
    assert {other for other in STEPS if f"Codegen/{other}" in reachable} == earlier


@pytest.mark.parametrize(
    "folder", ["Builders", "Match", "Scatter", "Tiling", "Vectorize", "Mapping"]
)
def test_only_the_target_names_a_vendor(folder):
    vendor = re.compile(r"cuda|nvidia|nvvm|warp|rocm|rocdl|avx|x86|neon|aarch64", re.IGNORECASE)
    files = list((ROOT / "lib/Codegen" / folder).iterdir())
    assert files
    assert [file.name for file in files if vendor.search(file.read_text())] == []


@pytest.mark.parametrize(
    "folder", ["Codegen/Standalone", "Codegen/GPU/NVVM", "Codegen/GPU/OpenCL", "Codegen/GPU/ROCDL"]
)
def test_only_the_drivers_use(folder):
    includes = merge(read_includes(), 3)
    users = {user for user, others in includes.items() if folder in others}
    assert "Pipelines" in users
    assert users <= {"Compiler", "Pipelines"}


def test_every_pass_is_run_by_a_lit_test():
    passes = {
        name for file in (ROOT / "include").rglob("*.td") for name in PASS.findall(file.read_text())
    }
    assert {"pooling-bufferize", "convert-tosa-to-pooling"} <= passes
    commands = [
        command
        for suffix in ("mlir", "test")
        for file in (ROOT / "test").rglob(f"*.{suffix}")
        for command in RUN.findall(file.read_text())
    ]
    words = {word.lstrip("-") for word in re.findall(r"[\w-]+", " ".join(commands))}
    assert passes - words == set()


def test_what_generated_code_runs_with_needs_no_compiler():
    includes = merge(read_includes(), 1)
    assert includes["Runtime"] == set()
    assert includes["Emulator"] == {"Runtime"}


def test_the_interpreter_shares_no_index_arithmetic():
    """It may read the ops, but not through the header that describes their windows."""
    assert merge(read_includes(), 1)["Reference"] == {"Dialect"}
    files = [*ROOT.glob("lib/Reference/*"), *ROOT.glob("include/pooling/Reference/*")]
    # The ops name their borders by the enum in Border.h, which must bring in nothing else.
    files += [
        ROOT / "include/pooling" / name for name in ("Dialect/IR/Pooling.h", "Window/Border.h")
    ]
    for file in files:
        text = file.read_text()
        assert not re.search(r"pooling/Window/(?!Border\.h)|Dialect/IR/Windows\.h", text), file
