"""Starts the tools that the wheel keeps in `pooling/bin`, beside their libraries.

This module is outside the package, because importing that would load NumPy and LLVM.
"""

import os
import signal
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn


def _start(name: str) -> NoReturn:
    # Python ignores these signals, and the tool would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    tool = Path(__file__).parent / "pooling" / "bin" / name
    os.execv(tool, [name, *sys.argv[1:]])


pooling_compile = partial(_start, "pooling-compile")
pooling_lsp_server = partial(_start, "pooling-lsp-server")
pooling_opt = partial(_start, "pooling-opt")
pooling_run = partial(_start, "pooling-run")
