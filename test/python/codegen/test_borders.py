"""Windows with a border, against pools of arrays that NumPy has padded, and PyTorch's gradients.

The random ops, schedules and modules of the other files draw borders too.
"""

from dataclasses import replace

import numpy as np
import pytest
import torch

import pooling
from geometry import between, chance, pick
from harness import Case, count_kernels_and_temporaries, make_data, one_op, run
from pooling._importers import borders, ir, tensor_ops
from pooling._importers.pool_ops import Pool
from pooling._importers.windows import BORDERS, Sliding


def gather_taps(shape, axes, window):
    """For each window, the row-major positions in the input that its taps read."""
    positions = np.arange(np.prod(shape)).reshape(shape)
    for i, axis in enumerate(axes):
        count = window.output_size(i, shape[axis])
        taps = np.add.outer(
            np.arange(count) * window.stride[i], np.arange(window.kernel[i]) * window.dilation[i]
        )
        high = max(taps.max() + 1 - window.low[i] - shape[axis], 0)
        read = np.pad(np.arange(shape[axis]), (window.low[i], high), window.border)[taps]
        positions = np.moveaxis(positions.take(read, axis), axis + 1, -1)
    return positions.reshape(*positions.shape[: len(shape)], -1)


def check_with_pytorch(targets, rng, op, shape, axes, window, *, is_dynamic=False):
    """Checks a pool and its gradient."""
    taps = torch.from_numpy(gather_taps(shape, axes, window))
    x = make_data(rng, "positive" if op != "max" else "ties", shape, np.float32)
    wide = torch.from_numpy(x).double().requires_grad_()
    values = wide.flatten()[taps]
    winners = values.argmax(-1, keepdim=True)
    y = {
        "avg": values.mean(-1),
        "lp": values.square().sum(-1).sqrt(),
        "max": values.gather(-1, winners)[..., 0],
    }[op]
    grad = make_data(rng, "positive", y.shape, np.float32)
    y.backward(torch.from_numpy(grad).double())
    y, dx = y.detach().numpy(), wide.grad.numpy()

    def write(name, options, inputs, results):
        def type_of(array):
            sizes = ["?" if is_dynamic else str(size) for size in array.shape]
            return "x".join([*sizes, "i64" if array.dtype == np.int64 else "f32"])

        names = ", ".join(f"%x{i}" for i in range(len(inputs)))
        text = f"{name} {names} axes {axes} {window} {options}"
        source = one_op(text, [*map(type_of, inputs)], *map(type_of, results))
        Case(source, inputs, results, 2e-6 * results[0]).check(targets)

    if op == "max":
        space = pick(rng, "window", list(range(len(shape))))
        indices = (winners if space == "window" else taps.gather(-1, winners))[..., 0].numpy()
        write("max", f"indices<{space}>", [x], [y, indices])
        write("select_grad", f"indices<{space}>", [grad, x, indices], [dx])
    elif op == "lp":
        write("lp", "p 2.0", [x], [y])
        write("lp_grad", "p 2.0", [grad, x, y.astype(np.float32)], [dx])
    else:
        write("avg", "", [x], [y])
        write("avg_grad", "", [grad, x], [dx])


def test_random_border(rare_seed, targets):
    rng = np.random.default_rng(rare_seed)
    count, border = between(rng, 1, 2), BORDERS[rare_seed % 3]
    kernel = [between(rng, 2, 9 if count == 1 else 4) for _ in range(count)]
    dilation = [pick(rng, 1, 1, 2) for _ in kernel]
    extent = [(k - 1) * d + 1 for k, d in zip(kernel, dilation, strict=True)]
    if chance(rng, 0.5):
        stride, low, high = [1] * count, [e // 2 for e in extent], [(e - 1) // 2 for e in extent]
    else:
        stride, low, high = ([between(rng, least, 3) for _ in kernel] for least in (1, 0, 0))
    if count == 2 and chance(rng, 0.3):
        axis = between(rng, 0, 1)
        low[axis] = high[axis] = 0
    window = Sliding(kernel, stride, dilation, low, high, ceil=chance(rng, 0.3), border=border)
    sizes = [e + between(rng, 6, pick(rng, 8, 50)) for e in extent]
    shape = [2, *sizes, *[pick(rng, 3, 20)] * chance(rng, 0.4)]
    op, axes = pick(rng, "avg", "avg", "max", "lp"), list(range(1, count + 1))
    # Other files hold compiled code to the interpreter, so half the cases check that alone.
    targets = targets if rare_seed % 2 == 0 else ["reference"]
    check_with_pytorch(targets, rng, op, shape, axes, window, is_dynamic=chance(rng, 0.3))


def centred(kernel, border):
    ones, pads = [1] * len(kernel), [k // 2 for k in kernel]
    return Sliding(kernel, ones, ones, pads, pads, border=border)


@pytest.mark.parametrize(
    ("shape", "axes", "window"),
    [
        ([2, 192, 640], [1, 2], centred([3, 3], "reflect")),
        ([1, 336, 321], [1], centred([25], "edge")),
        # Two sweeps.
        ([70, 90], [0, 1], centred([15, 15], "wrap")),
        ([2, 30, 41], [1, 2], centred([7, 5], "edge")),
        # The widest border that each mode has.
        ([2, 4], [1], centred([7], "reflect")),
        ([2, 4], [1], centred([9], "wrap")),
        ([2, 1], [1], centred([41], "edge")),
    ],
)
def test_average_of_real_or_extreme_size(shape, axes, window, targets):
    check_with_pytorch(targets, np.random.default_rng(0), "avg", shape, axes, window)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("rows", [5, 12])
def test_one_of_two_axes_has_a_border(border, rows, targets):
    window = replace(centred([5, 3], border), low=[0, 1], high=[0, 1])
    check_with_pytorch(targets, np.random.default_rng(0), "avg", [rows, 20], [0, 1], window)


@pytest.mark.parametrize("size", [3, 19])
def test_the_last_window_wraps_to_the_start_of_a_dynamic_row(size, targets):
    window = Sliding([3], [4], [1], [1], [1], ceil=True, border="wrap")
    rng = np.random.default_rng(0)
    check_with_pytorch(targets, rng, "avg", [2, size], [1], window, is_dynamic=True)


@pytest.mark.parametrize("border", BORDERS)
def test_value_that_is_not_finite_stays_in_its_windows(border, targets):
    grad = np.ones(40, np.float32)
    grad[[2, 37]] = np.nan, np.inf
    window = centred([5], border)
    expected = np.zeros(40)
    np.add.at(expected, gather_taps([40], [0], window), grad[:, None] / 5)
    source = one_op(f"avg_grad %x0, %x1 axes [0] {window}", ["40xf32"] * 2, "40xf32")
    Case(source, [grad, grad], [expected], np.full(40, 1e-6)).check(targets)


@pytest.mark.parametrize(("border", "least"), [("reflect", 4), ("wrap", 3)])
def test_axis_shorter_than_its_border_is_refused(border, least, target):
    source = one_op(f"sum %x0 axes [0] {centred([7], border)}", ["?xf32"], "?xf32")
    executable = pooling.compile(source, target=target)
    assert executable(np.ones(least, np.float32)).tolist() == [7] * least
    with pytest.raises(pooling.Error, match=r"the windows reach beyond .*border"):
        executable(np.ones(least - 1, np.float32))


@pytest.mark.parametrize(
    ("border", "is_dynamic"), [("edge", True), ("reflect", False), ("wrap", True)]
)
def test_pad_of_a_product_is_no_copy(border, is_dynamic, targets):
    """Whether the pad folds into the op, or stays and is matched in linalg."""
    rng = np.random.default_rng(0)
    inputs = [rng.integers(-9, 9, (2, 11, 37)).astype(np.float32) for _ in range(2)]
    x, y = (ir.argument((None,) * 3 if is_dynamic else (2, 11, 37), "f32") for _ in range(2))
    product = ir.Tensor(
        ir.TextOp("arith.mulf ", x, ", ", y, f" : {x.type}"), shape=x.shape, element="f32"
    )
    padded = borders.pad_with_border(product, border, [0, 1, 2], [0, 2, 1])
    window = Sliding([3, 3], [1, 1], [1, 1], [0, 0], [0, 0])
    expected = np.pad(inputs[0] * inputs[1], [(0, 0), (1, 2), (2, 1)], border)
    taps = np.lib.stride_tricks.sliding_window_view(expected, (3, 3), (1, 2))

    summed = ir.print_function("main", [x, y], [Pool("sum", padded, [1, 2], window).output])
    Case(summed, inputs, [taps.sum((-2, -1))]).check(targets)
    # Indices that count the padding keep the pad from folding.
    results = Pool("max", padded, [1, 2], window, index_space=[1, 2]).results
    selected = ir.print_function("main", [x, y], results)
    Case(selected, inputs, [taps.max((-2, -1)), run(selected, inputs, "reference")[1]]).check(
        targets
    )
    assert count_kernels_and_temporaries(summed) == (1, 0)
    assert count_kernels_and_temporaries(selected) == (1, 0)


@pytest.mark.parametrize("border", BORDERS)
def test_pad_that_stands_alone(border, targets):
    array = np.arange(30, dtype=np.uint8).reshape(2, 3, 5)
    x = ir.argument((2, None, 5), "ui8")
    padded = borders.pad_with_border(x, border, [1, 2, 0], [0, 1, 4])
    expected = np.pad(array, [(1, 0), (2, 1), (0, 4)], border)
    Case(ir.print_function("main", [x], [padded]), [array], [expected]).check(targets)


@pytest.mark.parametrize(
    "window", [Sliding([3, 3], [2, 2], [1, 1], [1, 1], [1, 1]), centred([15, 15], "")]
)
def test_dynamic_size_that_other_ops_computed(window, targets):
    """Once the first pool is tiled, nothing shows that the pad's sizes are those of its source."""
    array = np.random.default_rng(0).integers(0, 9, (80, 61)).astype(np.float32)
    x = ir.argument((None, None), "f32")
    halved = Pool("max", x, [0, 1], Sliding([2, 2], [2, 2], [1, 1], [0, 0], [0, 0])).output
    y = Pool(
        "sum", tensor_ops.concat([halved, halved], 0), [0, 1], replace(window, border="reflect")
    )
    source = ir.print_function("main", [x], [y.output])
    Case(source, [array], list(run(source, [array], "reference"))).check(targets)
