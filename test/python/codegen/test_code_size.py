"""The CPU's code stays small, however large the window or the tensor."""

import numpy as np
import pytest

from instruction_sets import emit
from random_pools import Function, Value

MOST_BYTES = 128 << 10

# The pooled sizes, and a window over them.
WINDOWS = {
    "huge tensor": (
        [30011, 30011],
        "sliding<kernel = [3, 3], stride = [2, 2], padding = same_end>",
    ),
    "large window": ([509, 509], "sliding<kernel = [31, 31], padding = same_end>"),
    "huge window": ([30011, 30011], "sliding<kernel = [4001, 4001], padding = same_end>"),
    "large cube": ([131] * 3, "sliding<kernel = [25, 25, 25], padding = same_end>"),
    "long line": ([100_000_007], "sliding<kernel = [100003], stride = [7], dilation = [3]>"),
    "long stride": ([100_000_007], "sliding<kernel = [5], stride = [100003]>"),
    "global": ([30011, 30011], "global"),
    "few adaptive": ([30011, 30011], "adaptive<size = [7, 7]>"),
    "many adaptive": ([100_000_007], "adaptive<size = [10000019]>"),
}


def write(op, sizes, window, channels_last):
    shape = [2, *sizes, 58] if channels_last else [2, 58, *sizes]
    axes = list(range(2 - channels_last, 2 - channels_last + len(sizes)))
    function, x = Function(None, 0), Value("%x", shape, np.float32)
    function.arguments.append(x)
    attributes = f"axes {axes} {window}"
    if op in ("max", "avg_grad"):
        saved, results = [], function.op(op[:3], [x], attributes, [x.dtype])
    else:
        attributes += f" indices<{axes}>"
        results = function.op("max", [x], attributes, [x.dtype, np.int64])
        saved = results[1:]
    if op.endswith("_grad"):
        results = function.op(op, [results[0], x, *saved], attributes, [x.dtype])
    return function.returning(results)


@pytest.mark.parametrize("channels_last", [False, True])
@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize("op", ["max", "avg_grad", "select_grad"])
def test_code_is_bounded(op, window, channels_last):
    """A gradient's function holds its forward pool too."""
    source = write(op, *WINDOWS[window], channels_last)
    assert len(emit(source, "--cpu=x86-64-v4", "--emit=object")) < MOST_BYTES
