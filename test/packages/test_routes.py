"""Installs by each section of docs/embedding/packages.md, and uses what that leaves."""

import os
import re
import shutil
import subprocess
import venv
from pathlib import Path

import pytest

from pages import read_commands, run_page

ROOT = Path(__file__).parents[2]
PAGES = ROOT / "docs/embedding"
INTRODUCTION, *PARTS = re.split(r"^## (.*)", (PAGES / "packages.md").read_text(), flags=re.M)
SECTIONS = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
USES = ["c-runtime", "entry", "mlir-stack", "plugin"]
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"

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
    """Runs a section in a clone of the last commit, and then deletes the clone with its build."""
    clone = pytestconfig.option.clone or tmp_path / "clone"

    def run(section, environment):
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        try:
            run_page(SECTIONS[section], clone, environment)
        finally:
            for entry in clone.iterdir():
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()

    return run


def leading_to(prefix, tools):
    """The environment of a user who has this installation and no other."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    paths = {"PREFIX": prefix, "CMAKE_PREFIX_PATH": prefix, "PATH": f"{tools}:{SYSTEM_PATH}"}
    return kept | {name: str(path) for name, path in paths.items()}


def use(folder, environment, *jobs):
    shutil.copytree(ROOT / "examples", folder / "examples")
    pages = [(PAGES / f"{name}.md").read_text() for name in USES]
    for page in (*pages, *jobs):
        run_page(page, folder, environment)


def test_no_command_is_left_out():
    assert not read_commands(INTRODUCTION)
    assert list(SECTIONS) == ["Any prefix", "Debian package", "Wheel", "Git"]


def test_prefix(install, tmp_path):
    environment = leading_to(tmp_path / "prefix", tmp_path / "prefix/bin")
    install("Any prefix", environment)
    use(tmp_path, environment)


def test_debian_package(install, tmp_path):
    assert os.geteuid() == 0, "only root can install the package"
    assert not Path("/usr/bin/pooling-opt").exists(), "this would replace your installation"
    environment = leading_to("/usr", "/usr/bin")
    try:
        install("Debian package", environment)
        use(tmp_path, environment)
    finally:
        subprocess.run(["dpkg", "--purge", "pooling"], check=True)


@pytest.mark.parametrize("section", ["Wheel", "Git"], ids=str.lower)
def test_pip(section, install, tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    (packages,) = tmp_path.glob("venv/lib/python*/site-packages")
    environment = leading_to(packages / "pooling", tmp_path / "venv/bin")
    # In a temporary folder, the build would get nothing from ccache.
    install(section, environment | {"SKBUILD_BUILD_DIR": "build"})
    use(tmp_path, environment, PYTHON_JOB)
