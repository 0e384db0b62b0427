"""Runs the sections of docs/embedding/packages.md as a user would."""

import os
import re
import shutil
import subprocess
import venv
from pathlib import Path

from pages import run_page

ROOT = Path(__file__).parents[2]
PAGES = ROOT / "docs/embedding"
INTRODUCTION, *PARTS = re.split(r"^## (.*)", (PAGES / "packages.md").read_text(), flags=re.M)
SECTIONS = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"


def run_in_clone(section, clone, environment, then="true"):
    """Runs a section in a clone of the last commit, and then deletes the clone with its build."""
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    try:
        run_page(f"{SECTIONS[section]}\n```sh\n{then}\n```", clone, environment)
    finally:
        for entry in clone.iterdir():
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def leading_to(prefix, tools):
    """The environment of a user who has this installation and no other."""
    kept = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    paths = {"PREFIX": prefix, "CMAKE_PREFIX_PATH": prefix, "PATH": f"{tools}:{SYSTEM_PATH}"}
    return kept | {name: str(path) for name, path in paths.items()}


def create_environment(folder):
    """That of a user with a new Python environment in `folder`."""
    venv.create(folder / "venv", with_pip=True)
    (packages,) = folder.glob("venv/lib/python*/site-packages")
    # In a temporary folder, the build would get nothing from ccache.
    return leading_to(packages / "pooling", folder / "venv/bin") | {"SKBUILD_BUILD_DIR": "build"}
