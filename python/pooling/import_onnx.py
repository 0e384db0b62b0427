"""Translates an ONNX model to MLIR, for pooling-compile, pooling-run and pooling-opt."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from ._importers import from_onnx
from ._native import Error

_COMMAND = "python -m pooling.import_onnx"
_EXAMPLE = f"""example:
  {_COMMAND} resnet.onnx --pools-only -o pools.mlir
  pooling-compile pools.mlir -o pools.so --header=pools.h"""


def _write(path: Path, text: str) -> None:
    """Replaces a file only once its new contents are complete."""
    if path.exists() and not path.is_file():
        path.write_text(text)
        return
    path = path.resolve()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_text(text)
        draft.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(
        _COMMAND,
        description=__doc__,
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("model", type=Path, help="the .onnx file")
    parser.add_argument(
        "--pools-only",
        action="store_true",
        help="write one function for each pool, and ignore the rest of the network",
    )
    parser.add_argument(
        "-o", dest="output", default="-", help="the file to write; by default the standard output"
    )
    options = parser.parse_args()
    try:
        text = from_onnx(options.model, pools_only=options.pools_only)
        if options.output == "-":
            print(text, end="", flush=True)
        else:
            _write(Path(options.output), text)
    except Error as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: cannot write '{options.output}': {error.strerror}")


if __name__ == "__main__":
    # Like the other tools, end quietly when the reader of a pipe does.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    main()
