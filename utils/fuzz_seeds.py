"""Writes the first inputs of a libFuzzer target, and a dictionary of the words in them."""

import argparse
import io
import itertools
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

TESTS = Path(__file__).resolve().parents[1] / "test"
FUNCTION = re.compile(r"^func\.func .*?^}$", re.DOTALL | re.MULTILINE)
WORD = re.compile(rb"[#']?[A-Za-z_][\w.]{2,30}(?:':|<| = )?")


def make_npy_files() -> Iterator[bytes]:
    types = ["<f8", ">f4", "<f2", "V2", "i1", ">u2", "<i4", "u8"]
    shapes = [(), (3,), (2, 0), (2, 3, 2)]
    versions = itertools.cycle([(1, 0), (2, 0), (3, 0)])
    for dtype, shape, is_fortran in itertools.product(types, shapes, [False, True]):
        file = io.BytesIO()
        array = np.zeros(shape, dtype, order="F" if is_fortran else "C")
        np.lib.format.write_array(file, array, next(versions))
        yield file.getvalue()


def find_functions() -> Iterator[bytes]:
    """The functions of the lit tests, valid or not, that use our syntax."""
    for test in sorted(TESTS.rglob("*.mlir")):
        # Frozen stages, such as ops.linalg.mlir, are long and hold little of it.
        if len(test.suffixes) > 1:
            continue
        text = re.sub(r" *//.*", "", test.read_text(errors="replace"))
        for function in FUNCTION.findall(text):
            if "pooling" in function:
                yield re.sub(r"\n\s+", "\n", function).encode()


def main() -> None:
    sources = {"npy": make_npy_files, "parser": find_functions}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzer", choices=sources)
    parser.add_argument("folder", type=Path, help="gets seeds/ and dictionary")
    arguments = parser.parse_args()

    seeds = list(sources[arguments.fuzzer]())
    folder = arguments.folder / "seeds"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, seed in enumerate(seeds):
        (folder / str(number)).write_bytes(seed)
    words = {word for seed in seeds for word in WORD.findall(re.sub(rb"[@%]\w+", b"", seed))}
    (arguments.folder / "dictionary").write_bytes(b"".join(b'"%s"\n' % w for w in sorted(words)))


if __name__ == "__main__":
    main()
