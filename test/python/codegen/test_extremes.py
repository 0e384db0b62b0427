"""Tensors past 2^31 elements, empty ones, vast steps, and windows of a million taps."""

import mmap

import numpy as np
import pytest

import pooling
from harness import Case, as_tuple, make_data, one_op, run_tool

ELEMENTS = {"f32": np.float32, "i8": np.int8, "ui8": np.uint8, "i32": np.int32}
SIZES = pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])


def function_of(op, arrays, results, dynamic):
    """`results` are element types. All results have the rank of the first array."""
    names = {np.dtype(dtype): name for name, dtype in ELEMENTS.items()}
    operands = [
        "".join("?x" if dynamic else f"{size}x" for size in x.shape) + names[x.dtype]
        for x in arrays
    ]
    return one_op(op, operands, *("?x" * arrays[0].ndim + result for result in results))


def check_against_interpreter(op, arrays, results, dynamic, targets):
    source = function_of(op, arrays, results, dynamic)
    expected = as_tuple(pooling.compile(source, target="reference")(*arrays))
    Case(source, arrays, expected).check(target for target in targets if target != "reference")
    return expected


def small_integers(shape, element):
    """Data whose float sums are exact in any order."""
    return np.random.default_rng(0).integers(0, 8, shape).astype(ELEMENTS[element])


# More than 2^31 elements

ROWS, COLUMNS = 2**15 + 2, 2**16


@pytest.fixture(scope="module")
def memory():
    """Over 2^32 zeros, which take no memory until they are written."""
    pages = mmap.mmap(-1, 2 * ROWS * COLUMNS, mmap.MAP_PRIVATE)
    pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, np.int8)


@pytest.fixture
def huge(memory):
    """Over 2^31 zeros, but for a 5 at the start and a 7 and a 9 beyond 2^31."""
    x = memory[: ROWS * COLUMNS].reshape(ROWS, COLUMNS)
    marks = ([0, ROWS - 2, ROWS - 1], [1, 0, COLUMNS - 3])
    x[marks] = 5, 7, 9
    yield x
    x[marks] = 0


def run_on_cpu(op, x, results, dynamic):
    return pooling.compile(function_of(op, [x], results, dynamic))(x)


@SIZES
def test_huge_sliding(huge, dynamic):
    op = "max %x0 axes [0, 1] sliding<kernel = [2, 2], stride = [2, 2]>"
    y = run_on_cpu(op, huge, ["i8"], dynamic)
    assert y.shape == (ROWS // 2, COLUMNS // 2)
    assert (y[0, 0], y[-1, 0], y[-1, -2], np.count_nonzero(y)) == (5, 7, 9, 3)


def test_huge_result(huge):
    y = run_on_cpu("max %x0 axes [0] sliding<kernel = [2]>", huge.ravel(), ["i8"], dynamic=True)
    assert y.shape == (huge.size - 1,)
    assert (y[:3].tolist(), y[-4:].tolist(), np.count_nonzero(y)) == ([5, 5, 0], [0, 9, 9, 0], 6)


@SIZES
def test_huge_global(huge, dynamic):
    assert run_on_cpu("max %x0 axes [0, 1] global", huge, ["i8"], dynamic).item() == 9
    # Each zero counts as 3, so that the sum and the count both pass 2^31.
    op = "avg %x0 axes [0] global rescale<input_zero_point = -3, rounding = trunc>"
    assert run_on_cpu(op, huge.ravel(), ["i8"], dynamic).item() == 3


def test_huge_argmax(huge):
    op = "max %x0 axes [0, 1] global indices<[0, 1]>"
    y, index = run_on_cpu(op, huge, ["i8", "i64"], dynamic=False)
    assert (y.item(), index.item()) == (9, huge.size - 3)


@SIZES
def test_huge_argmax_needs_wide_indices(huge, dynamic):
    message = (
        rf"tensor<{ROWS}x{COLUMNS}xi8>.* too many positions for i32 indices"
        if dynamic
        else f"'i32' cannot hold the greatest index, {huge.size - 1}"
    )
    with pytest.raises(pooling.Error, match=message):
        run_on_cpu("max %x0 axes [0, 1] global indices<[0, 1]>", huge, ["i8", "i32"], dynamic)


@SIZES
@pytest.mark.parametrize("target", ["cpu", "cuda-emulator"])
def test_offsets_past_32_bits(memory, dynamic, target):
    """Few windows, far apart, so that the emulator can run the GPU's code too."""
    x = memory.reshape(2, ROWS, COLUMNS)
    marks = ([0, 1, 1], [ROWS - 1, 0, ROWS - 2], [2**15, 1, 2**15 + 1])
    x[marks] = 5, 7, 9
    window = f"sliding<kernel = [2, 2], stride = [{2**15}, {2**15}]>"
    source = function_of(
        f"max %x0 axes [1, 2] {window} indices<[0, 1, 2]>", [x], ["i8", "i64"], dynamic
    )
    y, indices = pooling.compile(source, target=target)(x)
    x[marks] = 0
    assert y.tolist() == [[[0, 0], [0, 5]], [[7, 0], [0, 9]]]
    assert indices[y > 0].tolist() == np.ravel_multi_index(marks, x.shape).tolist()


# Empty tensors

SLIDING = "sliding<kernel = [2], stride = [2]>"
# An op, the size and element type of each operand along the pooled axis, and its results.
EVERY_OP = {
    "argmax": (f"max %x0 axes [1] {SLIDING} indices<[0, 1, 2]>", [(6, "f32")], ["f32", "i64"]),
    "avg": ("avg %x0 axes [1] adaptive<size = [4]>", [(6, "i8")], ["i8"]),
    "lp": ("lp %x0 axes [1] global p 2.0", [(6, "f32")], ["f32"]),
    "unpool_grad": (
        "unpool_grad %x0, %x1 axes [1] indices<[0, 1, 2]>",
        [(6, "f32"), (3, "i32")],
        ["f32"],
    ),
    "select_grad": (
        f"select_grad %x0, %x1, %x2 axes [1] {SLIDING} indices<[0, 1, 2]>",
        [(3, "f32"), (6, "f32"), (3, "i32")],
        ["f32"],
    ),
    "avg_grad": (f"avg_grad %x0, %x1 axes [1] {SLIDING}", [(3, "f32"), (6, "f32")], ["f32"]),
}


@SIZES
@pytest.mark.parametrize(("op", "operands", "results"), EVERY_OP.values(), ids=EVERY_OP)
def test_empty(op, operands, results, dynamic, targets):
    for batch, channels in [(2, 0)] if dynamic else [(0, 4), (2, 0)]:
        arrays = [
            np.empty((batch, size, channels), ELEMENTS[element]) for size, element in operands
        ]
        y = check_against_interpreter(op, arrays, results, dynamic, targets)[0]
        assert y.shape[::2] == (batch, channels)


def test_unpool_of_nothing_gives_zeros(targets):
    source = one_op("unpool %x0, %x1 axes [0] indices<[0]>", ["?xf32", "?xi32"], "3xf32")
    Case(source, [np.float32([]), np.int32([])], [np.zeros(3, np.float32)]).check(targets)


# Vast steps and pads

MOST = 2**31 - 1
# Each with the maxima of [1, 2, 3, 4].
VAST_WINDOWS = {
    "dilation": (
        f"kernel = [3], dilation = [{MOST}], low = [{MOST}], high = [{MOST}]",
        [1, 2, 3, 4],
    ),
    "same": (f"kernel = [2], dilation = [{MOST}], padding = same_begin", [-128] * 4),
    "one tap": (f"kernel = [1], dilation = [{2**60}], stride = [2]", [1, 3]),
    "stride": (f"kernel = [3], stride = [{MOST}], rounding = ceil", [3, -128]),
    "pads": (
        f"kernel = [2], stride = [{2**40}], low = [{2**40}], high = [{2**40}]",
        [-128, 2, -128],
    ),
}


@SIZES
@pytest.mark.parametrize(("window", "maxima"), VAST_WINDOWS.values(), ids=VAST_WINDOWS)
def test_vast_window(window, maxima, dynamic, targets):
    x = np.int8([[1, 2, 3, 4]])
    op = f"max %x0 axes [1] sliding<{window}> indices<[1]>"
    assert check_against_interpreter(op, [x], ["i8", "i64"], dynamic, targets)[0].tolist() == [
        maxima
    ]
    x = make_data(np.random.default_rng(0), "random", (2, 9, 4), np.int8)
    op = f"avg %x0 axes [1] sliding<{window}> divisor<padded>"
    check_against_interpreter(op, [x], ["i8"], dynamic, targets)


def test_a_window_that_is_nearly_all_padding(targets):
    x = np.int8([[1, 2, 3, 6]])
    op = f"avg %x0 axes [1] sliding<kernel = [{MOST}], padding = same_end>"
    assert check_against_interpreter(op, [x], ["i8"], False, targets)[0].tolist() == [[3] * 4]


@pytest.mark.parametrize(
    ("window", "message"),
    [
        (
            f"kernel = [1], low = [{2**46}]",
            "cannot allocate a tensor<|too large for the interpreter",
        ),
        (f"kernel = [1], low = [{2**60}]", r"over 2\^52 elements|too large for the interpreter"),
        (f"kernel = [1], low = [{2**63 - 4}]", "overflow 64 bits"),
    ],
)
def test_a_result_that_no_memory_holds(window, message, target):
    source = one_op(f"max %x0 axes [0] sliding<{window}>", ["?xf32"], "?xf32")
    with pytest.raises(pooling.Error, match=message):
        pooling.compile(source, target=target)(np.ones(9, np.float32))


def sum_of_constant(value, size):
    return f"""func.func @main() -> tensor<1xf32> {{
      %x = arith.constant {value} : tensor<{size}xf32>
      %y = pooling.sum %x axes [0] global : tensor<{size}xf32> -> tensor<1xf32>
      return %y : tensor<1xf32>
    }}"""


def test_vast_constants():
    assert pooling.compile(sum_of_constant("dense<2.0>", 2**21))().item() == 2**22
    executable = pooling.compile(sum_of_constant("dense<2.0>", 2**48))
    with pytest.raises(pooling.Error, match="cannot allocate"):
        executable()
    with pytest.raises(pooling.Error, match=r":2:12: error: a sparse constant has at most 2\^26"):
        pooling.compile(sum_of_constant("sparse<[[1]], [2.0]>", 2**48))


# A million taps

LINE, PLANE = "axes [0] sliding<kernel = [1000000]>", "axes [0, 1] sliding<kernel = [1000, 1000]>"
# An op, the shapes of its operands, their element type, and its results.
MILLION_TAPS = {
    "argmax": (f"max %x0 {LINE} indices<[0]>", [(1000001,)], "f32", ["f32", "i32"]),
    "sum": (f"sum %x0 {LINE}", [(1000001,)], "f32", ["f32"]),
    "plane": (f"avg %x0 {PLANE}", [(1001, 1000, 2)], "i8", ["i8"]),
    "adaptive": ("avg %x0 axes [0, 1] adaptive<size = [2, 1]>", [(2001, 1000)], "ui8", ["ui8"]),
    "gradient": (
        f"avg_grad %x0, %x1 {PLANE} divisor<constant, value = 4>",
        [(2, 1), (1001, 1000)],
        "f32",
        ["f32"],
    ),
}


@SIZES
@pytest.mark.parametrize(
    ("op", "shapes", "element", "results"), MILLION_TAPS.values(), ids=MILLION_TAPS
)
def test_million_taps(op, shapes, element, results, dynamic):
    arrays = [small_integers(shape, element) for shape in shapes]
    check_against_interpreter(op, arrays, results, dynamic, ["cpu"])
    # The largest tiles print as about 1 MB whatever the window. A line a tap would be 50 MB.
    source = function_of(op, arrays, results, dynamic)
    for target in ("cpu", "cuda"):
        code = run_tool("pooling-compile", source, "--emit=outlined", f"--target={target}")
        assert len(code) < 2_000_000


@SIZES
@pytest.mark.parametrize(("element", "value"), [("ui8", 255), ("i32", -(2**31))])
def test_integer_sums_of_many_taps_do_not_wrap(element, value, dynamic):
    x = np.full((3000, 3000), value, ELEMENTS[element])
    assert run_on_cpu("avg %x0 axes [0, 1] global", x, [element], dynamic).item() == value


def test_million_taps_on_the_emulator():
    op, shapes, element, results = MILLION_TAPS["sum"]
    x = small_integers(shapes[0], element)
    y = check_against_interpreter(op, [x], results, False, ["cuda-emulator"])[0]
    assert y.tolist() == [x[:-1].sum(), x[1:].sum()]


def test_greatest_rank(targets):
    x = small_integers((1,) * 60 + (2, 3, 2, 3), "f32")
    op = f"max %x0 axes {list(range(64))} sliding<kernel = {[1] * 60 + [2] * 4}>"
    y = check_against_interpreter(op, [x], ["f32"], False, targets)[0]
    assert y.ravel().tolist() == [
        x[..., i : i + 2, :, j : j + 2].max() for i in (0, 1) for j in (0, 1)
    ]
