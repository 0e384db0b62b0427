"""An index of `select_grad` is refused exactly if the interpreter refuses it."""

import numpy as np
import pytest

import pooling
from harness import one_op

SHAPE = (2, 5, 6)
PADDED = "sliding<kernel = [2, 2], stride = [2, 3], dilation = [1, 2], low = [3, 1], high = [0, 1]>"
# Each has an index space, an index type, and whether the sizes are dynamic.
CASES = {
    "planes": (
        "sliding<kernel = [3, 2], stride = [2, 2], padding = same_end>",
        "[1, 2]",
        "i64",
        False,
    ),
    "empty windows": (PADDED, "[2, 0, 1]", "i32", False),
    "within windows": (PADDED, "window", "ui32", False),
    "bytes": (
        "sliding<kernel = [3, 3], stride = [2, 2], low = [1, 0], high = [1, 0]>",
        "window",
        "i8",
        False,
    ),
    "all values of a byte": (
        "sliding<kernel = [16, 16], low = [12, 11], high = [1, 1]>",
        "window",
        "ui8",
        True,
    ),
    "scattered": (
        "sliding<kernel = [4, 4], low = [2, 1], high = [1, 5]>",
        "[1, 2]",
        "i64",
        False,
    ),
    "dynamic": (PADDED, "[0, 1, 2]", "i64", True),
    "adaptive": ("adaptive<size = [3, 4]>", "[1, 2]", "i32", True),
    "global": ("global", "[0, 1, 2]", "i64", False),
}


def gradient(window, space, index, shape, pooled):
    x, y = ("x".join(map(str, sizes)) for sizes in (shape, pooled))
    op = f"select_grad %x0, %x1, %x2 axes [1, 2] {window} indices<{space}>"
    return one_op(op, [f"{y}xf32", f"{x}xf32", f"{y}x{index}"], f"{x}xf32")


def find_winners(x, window, space, index):
    op = f"max %x0 axes [1, 2] {window} indices<{space}>"
    source = one_op(op, ["?x?x?xf32"], "?x?x?xf32", f"?x?x?x{index}")
    return pooling.compile(source, target="reference")(x)[1]


def outcome(executable, *arrays):
    try:
        return executable(*arrays).tolist()
    except pooling.Error as error:
        if "out of range" not in str(error):
            raise
        return None


@pytest.mark.parametrize(("window", "space", "index", "dynamic"), CASES.values(), ids=CASES)
def test_like_the_interpreter(window, space, index, dynamic, targets):
    rng = np.random.default_rng(0)
    x = rng.standard_normal(SHAPE, np.float32)
    winners = find_winners(x, window, space, index)
    dy = rng.integers(1, 9, winners.shape).astype(np.float32)
    shapes = ("???", "???") if dynamic else (SHAPE, winners.shape)
    source = gradient(window, space, index, *shapes)
    reference = pooling.compile(source, target="reference")
    executables = [pooling.compile(source, target=target) for target in targets]

    limits = np.iinfo(winners.dtype)
    refusals = set()
    for _ in range(150):
        indices = winners.copy()
        at = rng.integers(indices.size)
        right = int(indices.flat[at])
        wrong = [right + int(rng.integers(-7, 8)), int(rng.integers(x.size + 2))]
        # The last is right in its low 32 bits.
        wrong = [*wrong, *wrong, limits.min, limits.max, right + 2**32][rng.integers(7)]
        indices.flat[at] = min(max(wrong, limits.min), limits.max)
        expected = outcome(reference, dy, x, indices)
        refusals.add(expected is None)
        for executable in executables:
            assert outcome(executable, dy, x, indices) == expected
    assert refusals == {False, True}


def test_fractional_windows(targets):
    source = gradient(
        "fractional<size = [1, 8], kernel = [1, 2]>", "[1, 2]", "i64", (1, 1, 33), (1, 1, 8)
    )
    dy, x = np.ones((1, 1, 8), np.float32), np.ones((1, 1, 33), np.float32)
    right = [0, 5, 9, 14, 18, 22, 27, 32]
    for target in targets:
        executable = pooling.compile(source, target=target)
        assert executable(dy, x, np.int64([[right]])).nonzero()[2].tolist() == right
        # Without samples, the interpreter does not know where the windows lie.
        for wrong in (-1, 33) if target == "reference" else (-1, 33, 20):
            assert outcome(executable, dy, x, np.int64([[[wrong, *right[1:]]]])) is None
