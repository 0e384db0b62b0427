"""What `find_package(Pooling)` gives to the projects that use it."""

import pytest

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
