"""The project as `cmake --install` leaves it, for the tests that act as its users."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import BUILD, ROOT


@dataclass
class Installation:
    prefix: Path

    @classmethod
    def create(cls, folder):
        """Installs and then moves the files, so that none can depend on where it was put."""
        command = ["cmake", "--install", BUILD, "--prefix", folder / "staged"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return cls((folder / "staged").rename(folder / "prefix"))

    @property
    def environment(self):
        """Leads the shell, CMake and Python to the installed files, and not to the build."""
        path = [self.prefix / "bin", Path(sys.executable).parent, os.environ["PATH"]]
        return os.environ | {
            "PREFIX": str(self.prefix),
            "CMAKE_PREFIX_PATH": str(self.prefix),
            "PATH": os.pathsep.join(map(str, path)),
            "PYTHONPATH": str(next(self.prefix.glob("lib/python*/site-packages"))),
        }

    def run(self, script, folder):
        """Runs a shell script in `folder`, and returns what it prints."""
        command = ["bash", "-euo", "pipefail", "-c", script]
        process = subprocess.run(
            command, cwd=folder, env=self.environment, capture_output=True, text=True, check=False
        )
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout


def copy_examples(folder):
    shutil.copytree(ROOT / "examples", folder / "examples")
