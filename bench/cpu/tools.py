"""Runs the project's compiler and LLVM's tools."""

import functools
import subprocess
from pathlib import Path

from . import BUILD, isa


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    process = subprocess.run(command, input=stdin, capture_output=True, check=False)
    if process.returncode != 0:
        raise RuntimeError(f"{Path(command[0]).name} failed: {process.stderr.decode()}")
    return process.stdout


@functools.cache
def llvm_prefix() -> Path:
    return Path(run("llvm-config-22", "--prefix").decode().strip())


def llvm(tool: str, *arguments: str | Path, stdin: bytes) -> bytes:
    return run(llvm_prefix() / "bin" / tool, *arguments, stdin=stdin)


def emit(source: str, form: str) -> bytes:
    """Returns what `pooling-compile --emit=form` writes."""
    command: list[str | Path] = [BUILD / "bin" / "pooling-compile", "-", f"--emit={form}"]
    if features := isa.features():
        command.append(f"--features={features}")
    return run(*command, stdin=source.encode())
