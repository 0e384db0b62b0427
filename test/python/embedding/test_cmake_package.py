"""What `find_package(Pooling)` gives to the projects that use it."""

import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

from installation import ROOT

MAIN = r"""
#include <pooling-c/Compiler.h>
#include <stdio.h>

int main(void) {
  PoolingExecutable *executable;
  if (!poolingCompile("nonsense", 8, NULL, &executable))
    return 1;
  puts(poolingLastError());
}
"""
CONFIGURE = "cmake -G Ninja -B build"
WITHOUT_MLIR = " -DCMAKE_DISABLE_FIND_PACKAGE_MLIR=ON"


def write_project(folder, language, body):
    header = f"cmake_minimum_required(VERSION 3.25)\nproject(User LANGUAGES {language})\n"
    (folder / "CMakeLists.txt").write_text(header + body)


@pytest.mark.parametrize(("language", "source"), [("C", "main.c"), ("CXX", "main.cpp")])
def test_c_api_needs_no_mlir_package(language, source, installed, tmp_path):
    (tmp_path / source).write_text(MAIN)
    body = f"""
        find_package(Pooling 0.1 REQUIRED)
        add_executable(main {source})
        target_link_libraries(main PRIVATE Pooling::CAPI Pooling::Runtime)
    """
    write_project(tmp_path, language, body)
    output = installed.run(f"{CONFIGURE}{WITHOUT_MLIR}; ninja -C build; build/main", tmp_path)
    assert "custom op 'nonsense' is unknown" in output
    assert "llvm" not in installed.run("ninja -C build -t commands", tmp_path).lower()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [("COMPONENTS MLIR", "need the CMake package of MLIR 22.1"), ("1.0", "version: 0.")],
)
def test_what_is_missing_is_named(arguments, complaint, installed, tmp_path):
    write_project(tmp_path, "C", f"find_package(Pooling {arguments} REQUIRED)")
    with pytest.raises(AssertionError, match=complaint):
        installed.run(CONFIGURE + WITHOUT_MLIR, tmp_path)


@pytest.mark.parametrize("shared", [True, False], ids=["shared", "static"])
@pytest.mark.parametrize(
    "route",
    ["find_package(Pooling REQUIRED)", f"add_subdirectory({ROOT} pooling)"],
    ids=["installed", "subproject"],
)
def test_documented_targets_exist_and_link_as_the_stack_does(route, shared, installed, tmp_path):
    page = (ROOT / "docs/embedding/mlir-stack.md").read_text()
    names = " ".join(re.findall(r"`(Pooling::[\w-]+)`", page))
    body = f"""
        {"set(MLIR_LINK_MLIR_DYLIB ON)" if shared else ""}
        {route}
        add_executable(main main.cpp)
        target_link_libraries(main PRIVATE Pooling::Compiler)
        foreach(name {names})
          get_target_property(type ${{name}} TYPE)
          message(STATUS "${{name}} is a ${{type}}")
        endforeach()
    """
    write_project(tmp_path, "CXX", body)
    (tmp_path / "main.cpp").touch()
    output = installed.run(
        f'CMAKE_PREFIX_PATH+=":$(llvm-config-22 --prefix)" {CONFIGURE}', tmp_path
    )
    assert "Pooling::Pipelines is a STATIC_LIBRARY" in output
    link = installed.run("ninja -C build -t commands -s main", tmp_path)
    assert ("libMLIR.so" in link) == shared
    assert ("libMLIRLinalgDialect.a" in link) != shared


def read_archive_index(archive):
    """The symbols that a static library defines. `nm` would take a minute for all of LLVM."""
    with archive.open("rb") as file:
        header = file.read(68)
        index = file.read(int(header[56:66]))
    count = int.from_bytes(index[:4], "big")
    return index[4 + 4 * count :].decode().split("\0")[:count]


def read_links(*files):
    """Maps each target that the CMake `files` export to the libraries that it names."""
    links = defaultdict(set)
    text = "".join(file.read_text() for file in files).replace("Pooling::", "Pooling")
    for target, body in re.findall(r"set_target_properties\((\w+) PROPERTIES(.*?)\n\)", text, re.S):
        properties = dict(re.findall(r'(\w+) "(.*)"', body))
        for name in ("INTERFACE_LINK_LIBRARIES", "POOLING_MLIR_LIBS"):
            links[target] |= set(re.findall(r"\w+", properties.get(name, "")))
        components = re.findall(r"\w+", properties.get("POOLING_LLVM_COMPONENTS", ""))
        links[target] |= {f"LLVM{name}" for name in components}
    return links


def test_each_library_names_what_a_static_link_needs(installed, tmp_path):
    """The shared MLIR and LLVM, which the build links, would hide any gap in those lists."""
    upstream = Path(installed.run("llvm-config-22 --libdir", tmp_path).strip())
    links = read_links(
        upstream / "cmake/llvm/LLVMExports.cmake",
        upstream / "cmake/mlir/MLIRTargets.cmake",
        installed.prefix / "lib/cmake/Pooling/PoolingMLIRTargets.cmake",
    )
    links["PoolingMLIR"].add("LLVMSupport")
    backends = installed.run("llvm-config-22 --targets-built", tmp_path).split()
    for part in ("CodeGen", "Desc", "Info"):
        links[f"LLVMAllTargets{part}s"] = {f"LLVM{name}{part}" for name in backends}

    ours = {path.stem[3:]: path for path in installed.prefix.glob("lib/libPooling*.a")}
    definers = defaultdict(set)
    for archive in [*upstream.glob("libMLIR*.a"), *upstream.glob("libLLVM*.a"), *ours.values()]:
        for symbol in read_archive_index(archive):
            definers[symbol].add(archive.stem[3:])
    assert {"MLIRIR", "LLVMCore", "PoolingDialect"} <= set().union(*definers.values())

    missing = defaultdict(set)
    for name, archive in ours.items():
        linked, size = {name}, 0
        while size < len(linked):
            size = len(linked)
            linked = linked.union(*(links[library] for library in linked))
        for symbol in subprocess.check_output(["nm", "-uj", archive], text=True).split():
            if symbol in definers and linked.isdisjoint(definers[symbol]):
                missing[name].add(min(definers[symbol]))
    lines = [f"{name} lacks {' '.join(sorted(libraries))}" for name, libraries in missing.items()]
    assert not lines, "\n".join(lines)


def test_installed_headers_include_only_installed_files(installed):
    folder = installed.prefix / "include"
    included = {
        name
        for header in folder.rglob("*.*")
        for name in re.findall(r'^#?include "((?!mlir/|llvm/).*)"', header.read_text(), re.M)
    }
    assert {".def", ".h", ".inc", ".td"} == {(folder / name).suffix for name in included}
    assert [name for name in included if not (folder / name).exists()] == []
