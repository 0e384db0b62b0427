"""Installs by each section of docs/embedding/packages.md, and uses what that leaves."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from pages import read_commands, run_page
from sections import (
    INTRODUCTION,
    PAGES,
    ROOT,
    SECTIONS,
    create_environment,
    leading_to,
    run_in_clone,
)

USES = ["c-runtime", "entry"]
# These need the C++ libraries or the plugin.
STACK_USES = [*USES, "mlir-stack", "plugin"]

PYTHON_JOB = """
```python
import sys
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pooling

assert Path(pooling.__file__).is_relative_to(sys.prefix)
assert entry_points(group="torch_dynamo_backends").names == {"pooling"}
halve = pooling.compile(Path("examples/tutorial.mlir").read_text())
result = halve(np.arange(32, dtype=np.float32).reshape(1, 2, 16))
assert result[0, 0].tolist() == [1, 3, 5, 7, 9, 11, 13, 14.5]
```
"""


@pytest.fixture
def install(pytestconfig, tmp_path):
    clone = pytestconfig.option.clone or tmp_path / "clone"
    return lambda section, environment: run_in_clone(section, clone, environment)


def use(folder, environment, names, *jobs):
    shutil.copytree(ROOT / "examples", folder / "examples")
    pages = [(PAGES / f"{name}.md").read_text() for name in names]
    for page in (*pages, *jobs):
        run_page(page, folder, environment)


def test_no_command_is_left_out():
    assert not read_commands(INTRODUCTION)
    assert list(SECTIONS) == ["Any prefix", "Debian package", "Wheel", "Git"]


def test_prefix(install, tmp_path):
    environment = leading_to(tmp_path / "prefix", tmp_path / "prefix/bin")
    install("Any prefix", environment)
    use(tmp_path, environment, STACK_USES)


def test_debian_package(install, tmp_path):
    assert os.geteuid() == 0, "only root can install the package"
    assert not Path("/usr/bin/pooling-opt").exists(), "this would replace your installation"
    environment = leading_to("/usr", "/usr/bin")
    try:
        install("Debian package", environment)
        use(tmp_path, environment, STACK_USES)
    finally:
        subprocess.run(["dpkg", "--purge", "pooling"], check=True)


def test_wheel(wheel, tmp_path):
    environment = create_environment(tmp_path)
    subprocess.run(["pip", "install", "--quiet", wheel], env=environment, check=True)
    use(tmp_path, environment, [*USES, "tiling"], PYTHON_JOB)


def test_git(install, tmp_path):
    environment = create_environment(tmp_path)
    install("Git", environment)
    use(tmp_path, environment, USES, PYTHON_JOB)
