"""Unpool and max gradients, at sizes for which a CPU splits their planes among threads."""

import math
import platform
import random

import ml_dtypes
import numpy as np
import pytest

import pooling
import stock
from harness import Case, one_op, run, run_guarded, run_tool

FEATURES = ["", "-avx512f"] if platform.machine() == "x86_64" else [""]
NAMES = {
    np.float64: "f64",
    np.float32: "f32",
    ml_dtypes.bfloat16: "bf16",
    np.uint8: "ui8",
    np.int64: "i64",
    np.int32: "i32",
    np.uint32: "ui32",
}


def spell(shape, dtype, dynamic=False):
    return "x".join([*("?" if dynamic else str(size) for size in shape), NAMES[dtype]])


def interpret(source, *inputs):
    return Case(source, list(inputs), list(run(source, inputs, "reference")))


def is_scattered(source):
    return '"reduction"' not in run_tool("pooling-compile", source, "--emit=scheduled")


# The shapes of the values and the result, the axes, the index space, and the two element types.
UNPOOLS = {
    "planes": ((40, 9, 11), (40, 19, 23), [1, 2], [1, 2], np.float32, np.int64),
    "one plane": ((9001,), (50_003,), [0], [0], np.float64, np.int32),
    "few values": ((3,), (50_003,), [0], [0], np.float32, np.int64),
    "channels last": ((2, 31, 33, 5), (2, 63, 85, 5), [1, 2], [1, 2], np.uint8, np.uint32),
    "by column": ((3, 51, 40), (3, 103, 81), [1, 2], [0, 2, 1], ml_dtypes.bfloat16, np.int64),
}


def make_unpool(name, dynamic):
    shape, result, axes, space, dtype, index = UNPOOLS[name]
    sizes = ["?" if dynamic and dim not in axes else size for dim, size in enumerate(result)]
    source = one_op(
        f"unpool %x0, %x1 axes {axes} indices<{space}>",
        [spell(shape, dtype, dynamic), spell(shape, index, dynamic)],
        spell(sizes, dtype),
    )
    rng = np.random.default_rng(0)
    positions = math.prod(result[dim] for dim in space)
    values = rng.integers(1, 200, shape).astype(dtype)
    return source, values, rng.integers(positions, size=shape).astype(index), positions


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize("name", UNPOOLS)
def test_unpool(name, dynamic, targets):
    source, values, anywhere, positions = make_unpool(name, dynamic)
    in_order = np.sort(anywhere, axis=None).reshape(anywhere.shape)
    reference = pooling.compile(source, target="reference")
    for target in targets:
        executable = pooling.compile(source, target=target, threads=3)
        for indices in (anywhere, in_order, np.full_like(anywhere, positions - 1)):
            expected = reference(values, indices)
            result = np.ones_like(expected)
            executable(values, indices, out=result)
            assert result.tobytes() == expected.tobytes()
        limits = np.iinfo(in_order.dtype)
        for at, wrong in (
            (0, positions),
            (in_order.size // 2, limits.max),
            (-1, limits.min or 2**31),
        ):
            indices = in_order.copy()
            indices.flat[at] = wrong
            with pytest.raises(pooling.Error, match="out of range"):
                executable(values, indices)


# The input's shape, the clauses, and the element type.
GRADIENTS = {
    "planes": (
        (33, 20, 21),
        "axes [1, 2] sliding<kernel = [5, 5], low = [2, 2], high = [2, 2]> indices<[1, 2]>",
        np.float32,
    ),
    "long row": (
        (70_011,),
        "axes [0] sliding<kernel = [40], stride = [2]> indices<[0]> abs",
        np.float64,
    ),
    "channels last": (
        (1, 90, 70, 3),
        "axes [1, 2] sliding<kernel = [5, 5], dilation = [1, 2]> indices<[1, 2]>",
        ml_dtypes.bfloat16,
    ),
    "bands of taps": (
        (290, 231),
        "axes [0, 1] sliding<kernel = [7, 5], stride = [2, 1], low = [9, 2]> indices<window>",
        np.float32,
    ),
    "whole tensor": (
        (2, 70, 60, 3),
        "axes [1, 2] sliding<kernel = [6, 7], padding = same_end> indices<[0, 3, 1, 2]>",
        np.float32,
    ),
}


def make_gradient(name, dynamic=False):
    """Whole numbers, whose sums are exact."""
    shape, clauses, dtype = GRADIENTS[name]
    rng = np.random.default_rng(0)
    x = rng.standard_normal(shape).astype(dtype)
    any_x, any_indices = (spell(shape, t, dynamic=True) for t in (dtype, np.int64))
    pool = one_op(f"max %x0 {clauses}", [any_x], any_x, any_indices)
    indices = run(pool, [x], "reference")[1]
    dy = rng.integers(-3, 9, indices.shape).astype(dtype)
    types = [spell(a.shape, a.dtype.type, dynamic) for a in (dy, x, indices)]
    return interpret(
        one_op(f"select_grad %x0, %x1, %x2 {clauses}", types, types[1]), dy, x, indices
    )


@pytest.mark.parametrize("dynamic", [False, True])
@pytest.mark.parametrize("name", GRADIENTS)
def test_gradient(name, dynamic):
    case = make_gradient(name, dynamic)
    executable = pooling.compile(case.source, threads=3)
    case.compare(run_guarded(executable, case.inputs))
    assert is_scattered(case.source)
    *operands, right = case.inputs
    for wrong in (-1, 35, 2**40):
        indices = right.copy()
        indices.flat[-1] = wrong
        with pytest.raises(pooling.Error, match="out of range"):
            executable(*operands, indices)


def draw_windows(draw):
    """Returns a shape, its pooled axes, and their clauses. Planes are tiny or large."""
    rank = draw.randint(1, 3)
    size = draw.choice([2, 4, 9, 20, 300_000]) if rank == 1 else draw.choice([3, 6, 19, 60, 400])
    sizes = [draw.randint(2, min(size, 50 if rank == 3 else size)) for _ in range(rank)]
    channels = draw.choice([[], [], [3], [20]]) if math.prod(sizes) < 20_000 else []
    planes = draw.randint(1, max(120_000 // math.prod(sizes + channels), 2))
    lists = {"kernel": [], "stride": [], "dilation": [], "low": [], "high": []}
    for size in sizes:
        kernel = draw.randint(1, draw.choice([3, 40 // rank**2]))
        dilation = draw.choice([1, 1, 1, 2, 3])
        extent = (kernel - 1) * dilation + 1
        low = draw.choice([0, extent // 2, extent + 1])
        high = max(draw.choice([0, extent // 2, extent]), extent - size - low)
        row = kernel, draw.choice([1, 1, 2, kernel, extent + 2]), dilation, low, high
        for values, value in zip(lists.values(), row, strict=True):
            values.append(value)
    window = ", ".join(f"{name} = {values}" for name, values in lists.items())
    axes = list(range(1, rank + 1))
    return (planes, *sizes, *channels), f"axes {axes} sliding<{window}>"


def test_random_gradient(rare_seed):
    """The values are whole numbers, whose sums are exact."""
    draw, rng = random.Random(rare_seed), np.random.default_rng(rare_seed)
    shape, windows = draw_windows(draw)
    dtype = draw.choice([np.float32, np.float64, ml_dtypes.bfloat16])
    clauses = f"{windows} indices<{list(range(len(shape)))}>"
    x = rng.standard_normal(shape).astype(dtype)
    any_x, any_indices = (spell(shape, t, dynamic=True) for t in (dtype, np.int64))
    pool = one_op(f"max %x0 {clauses}", [spell(shape, dtype)], any_x, any_indices)
    maxima, indices = run(pool, [x], "cpu")
    dy = rng.integers(-3, 9, indices.shape).astype(dtype)
    # An empty window passes on nothing.
    named = np.isfinite(maxima)
    expected = np.bincount(indices[named], dy[named].astype(float), x.size).reshape(shape)

    dynamic = draw.random() < 0.3
    types = [spell(a.shape, a.dtype.type, dynamic) for a in (dy, x, indices)]
    source = one_op(f"select_grad %x0, %x1, %x2 {clauses}", types, types[1])
    executable = pooling.compile(source, threads=3, features=draw.choice(FEATURES))
    [result] = run_guarded(executable, [dy, x, indices])
    assert result.tobytes() == expected.astype(dtype).tobytes(), source


@pytest.mark.parametrize(("dtype", "bound"), [(np.float32, 2e-6), (np.float64, 2e-6 / 2**29)])
def test_many_windows_name_one_input(dtype, bound):
    n = 200_000
    types = [spell([n], dtype), spell([2 * n - 1], dtype), spell([n], np.int32)]
    op = f"select_grad %x0, %x1, %x2 axes [0] sliding<kernel = [{n}]> indices<[0]>"
    executable = pooling.compile(one_op(op, types, types[1]))
    dy, x, indices = np.full(n, 0.1, dtype), np.zeros(2 * n - 1, dtype), np.full(n, n - 1, np.int32)
    dx = executable(dy, x, indices)
    assert dx.nonzero()[0].tolist() == [n - 1]
    assert abs(float(dx[n - 1]) / math.fsum(dy) - 1) <= bound
    dy[5] = np.inf
    assert executable(dy, x, indices)[n - 1] == np.inf


def test_a_uniform_gradient():
    source = """func.func @main(%x: tensor<2x60xf32>, %i: tensor<2x41xi64>) -> tensor<2x60xf32> {
      %dy = arith.constant dense<2.0> : tensor<2x41xf32>
      %dx = pooling.select_grad %dy, %x, %i axes [1] sliding<kernel = [20]> indices<[1]>
          : tensor<2x41xf32>, tensor<2x60xf32>, tensor<2x41xi64> -> tensor<2x60xf32>
      return %dx : tensor<2x60xf32>
    }"""
    indices = np.arange(41) + np.random.default_rng(0).integers(20, size=(2, 41))
    interpret(source, np.zeros((2, 60), np.float32), indices).check(["cpu"])
    assert is_scattered(source)


SCATTERS = {
    "gradient": "select_grad %values, %x, %i axes [1] sliding<kernel = [20]> indices<[1]>"
    " : !small, !large, !indices -> !large",
    "unpool": "unpool %values, %i axes [1] indices<[1]> : !small, !indices -> !large",
}
# The body of a `tensor.generate`, and what it makes of `dy`.
GENERATORS = {
    "first row": (
        "%element = tensor.extract %dy[%c0, %column] : !small",
        lambda dy: dy[[0, 0]],
    ),
    "masked": (
        """%read = tensor.extract %dy[%row, %column] : !small
           %keeps = arith.cmpi ugt, %column, %c9 : index
           %element = arith.select %keeps, %read, %zero : f32""",
        lambda dy: dy * (np.arange(41) > 9),
    ),
}


@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("name", SCATTERS)
def test_generated_values(name, generator):
    """A read of these folds to their body, which the gather then holds as if it were its own."""
    body, generate = GENERATORS[generator]

    def module(argument, prologue=""):
        return f"""
            !small = tensor<2x41xf32>
            !large = tensor<2x60xf32>
            !indices = tensor<2x41xi64>
            func.func @main({argument}: !small, %x: !large, %i: !indices) -> !large {{
              {prologue}
              %y = pooling.{SCATTERS[name]}
              return %y : !large
            }}"""

    prologue = f"""
        %c0 = arith.constant 0 : index
        %c9 = arith.constant 9 : index
        %zero = arith.constant 0.0 : f32
        %values = tensor.generate {{
        ^bb0(%row: index, %column: index):
          {body}
          tensor.yield %element : f32
        }} : !small"""
    rng = np.random.default_rng(0)
    dy, x = rng.integers(1, 99, (2, 41)).astype(np.float32), np.ones((2, 60), np.float32)
    indices = np.arange(41) + rng.integers(20, size=(2, 41))
    expected = run(module("%values"), [generate(dy), x, indices], "reference")
    Case(module("%dy", prologue), [dy, x, indices], list(expected)).check(["cpu"])


def test_an_epilogues_operand_of_the_wrong_size_is_refused():
    source = """
        !t = tensor<?xf32>
        func.func @main(%dy: !t, %x: !t, %i: tensor<?xi64>, %other: !t) -> !t {
          %dx = pooling.select_grad %dy, %x, %i axes [0] sliding<kernel = [20]> indices<[0]>
              : !t, !t, tensor<?xi64> -> !t
          %y = arith.addf %dx, %other : !t
          return %y : !t
        }"""
    executable, x = pooling.compile(source), np.ones(60, np.float32)
    assert executable(x[:41], x, np.arange(41), x).tolist() == [2] * 41 + [1] * 19
    with pytest.raises(pooling.Error, match=r"size|shape"):
        executable(x[:41], x, np.arange(41), x[:30])


@pytest.mark.parametrize("kind", ["unpool", "gradient"])
def test_other_routes(kind):
    if kind == "unpool":
        case = interpret(*make_unpool("channels last", dynamic=True)[:3])
    else:
        case = make_gradient("whole tensor")
    stock.check(case, layout="")
    for stage in ("linalg", "scheduled"):
        stored = run_tool("pooling-compile", case.source, f"--emit={stage}")
        case.compare(run(stored, case.inputs, "cpu"))


@pytest.mark.parametrize(
    "op",
    [
        "avg_grad %t0, %t1 axes [1, 2] sliding<kernel = [3, 2], low = [1, 0]>",
        "lp_grad %t0, %t1, %t0 axes [1, 2] sliding<kernel = [3, 2], low = [1, 0]> p 2.0",
        "select_grad %t0, %t1, %t2 axes [1, 2] sliding<kernel = [2, 2]> indices<window>",
        "unpool %t0, %t2 axes [1, 2] indices<[2, 1]>",
    ],
)
@pytest.mark.parametrize("order", [(2, 0, 1), (2, 1, 0)])
def test_between_transposes(op, order):
    rng = np.random.default_rng(0)
    small, large = (3, 4, 6), (3, 5, 7)
    arrays = [2 ** rng.integers(3, size=small), rng.integers(1, 9, large)]
    arrays = [*(12 * a.astype(np.float32) for a in arrays), rng.integers(4, size=small)]
    back = np.argsort(order).tolist()
    inputs = [np.ascontiguousarray(a.transpose(back)) for a in arrays]

    def tensor(array):
        return f"tensor<{spell(array.shape, array.dtype.type)}>"

    def transpose(name, operand, before, after, permutation):
        return f"""%{name}_init = tensor.empty() : {tensor(after)}
          %{name} = linalg.transpose ins(%{operand} : {tensor(before)})
              outs(%{name}_init : {tensor(after)}) permutation = {list(permutation)}\n"""

    used = [tensor(arrays[int(word[0])]) for word in op.split("%t")[1:]]
    source = f"""func.func @main({", ".join(f"%x{i}: {tensor(x)}" for i, x in enumerate(inputs))})
        -> {tensor(inputs[1])} {{
      {"".join(transpose(f"t{i}", f"x{i}", inputs[i], arrays[i], order) for i in range(3))}
      %y = pooling.{op} : {", ".join(used)} -> {tensor(arrays[1])}
      {transpose("r", "y", arrays[1], inputs[1], back)}
      return %r : {tensor(inputs[1])}
    }}"""
    [expected] = run(source, inputs, "reference")
    np.testing.assert_allclose(run(source, inputs, "cpu")[0], expected, rtol=2e-6)
    stays = order == (2, 1, 0) and op.startswith(("select_grad", "unpool"))
    assert ("linalg.transpose" in run_tool("pooling-compile", source, "--emit=canonical")) == stays
