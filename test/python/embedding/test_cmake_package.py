"""What `find_package(Pooling)` gives to the projects that use it."""

import re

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


@pytest.mark.parametrize(
    "route",
    ["find_package(Pooling REQUIRED)", f"add_subdirectory({ROOT} pooling)"],
    ids=["installed", "subproject"],
)
def test_documented_targets_exist(route, installed, tmp_path):
    page = (ROOT / "docs/embedding/mlir-stack.md").read_text()
    names = " ".join(re.findall(r"`(Pooling::[\w-]+)`", page))
    body = f"""
        {route}
        foreach(name {names})
          get_target_property(type ${{name}} TYPE)
          message(STATUS "${{name}} is a ${{type}}")
        endforeach()
    """
    write_project(tmp_path, "CXX", body)
    output = installed.run(
        f'CMAKE_PREFIX_PATH+=":$(llvm-config-22 --prefix)" {CONFIGURE}', tmp_path
    )
    assert "Pooling::Pipelines is a STATIC_LIBRARY" in output


def test_installed_headers_include_only_installed_files(installed):
    folder = installed.prefix / "include"
    included = {
        name
        for header in folder.rglob("*.*")
        for name in re.findall(r'^#?include "((?!mlir/|llvm/).*)"', header.read_text(), re.M)
    }
    assert {".h", ".inc", ".td"} == {(folder / name).suffix for name in included}
    assert [name for name in included if not (folder / name).exists()] == []
