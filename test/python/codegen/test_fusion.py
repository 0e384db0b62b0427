"""Elementwise ops around a pool become a part of its kernel, and change no result."""

import numpy as np
import pytest

import pooling
from geometry import chance, pick
from harness import Case, count_kernels_and_temporaries, make_data, run, run_tool, sum_tolerance
from oracle import evaluate
from random_pools import (
    Function,
    Pool,
    Value,
    Window,
    draw_pool,
    draw_shape,
    element_type,
    tensor_type,
)


class Elementwise:
    """Emits ops on tensors in each way that they can be written, and computes them too."""

    def __init__(self, rng, function):
        self.rng, self.function = rng, function

    def emit(self, text, like, dtype=None):
        result = Value(None, like.shape, dtype or like.dtype)
        [result.name] = self.function.emit(text.replace("RESULT", result.type))
        return result

    def empty(self, like, dtype=None):
        dynamic = [dim for dim, size in enumerate(like.shape) if size is None]
        sizes = ", ".join(self.function.size(like, dim) for dim in dynamic)
        return self.emit(f"tensor.empty({sizes}) : RESULT", like, dtype)

    def linalg(self, name, inputs, like, dtype=None, suffix="-> RESULT"):
        names, types = ", ".join(x.name for x in inputs), ", ".join(x.type for x in inputs)
        init = self.empty(like, dtype).name
        text = f"linalg.{name} ins({names} : {types}) outs({init} : RESULT) {suffix}"
        return self.emit(text, like, dtype)

    def generic(self, x, others, body, dtype=None):
        """`others` pairs each further input with the dimensions that index it."""
        loops = [f"d{dim}" for dim in range(len(x.shape))]
        indices = [loops, *(dims for _, dims in others), loops]
        maps = ", ".join(f"affine_map<({', '.join(loops)}) -> ({', '.join(i)})>" for i in indices)
        kinds = ", ".join(['"parallel"'] * len(loops))
        inputs = [x, *(value for value, _ in others)]
        arguments = "".join(f"%e{i}: {element_type(v.dtype)}, " for i, v in enumerate(inputs))
        element = element_type(dtype or x.dtype)
        region = f"{{ ^bb0({arguments}%out: {element}): {body}\n linalg.yield %r : {element} }}"
        name = f"generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
        return self.linalg(name, inputs, x, dtype, f"{region} -> RESULT")

    def uniform(self, like, number):
        element = element_type(like.dtype)
        if None not in like.shape and chance(self.rng, 0.5):
            return self.emit(f"arith.constant dense<{number}> : RESULT", like)
        [scalar] = self.function.emit(f"arith.constant {number} : {element}")
        init = self.empty(like).name
        text = f"linalg.fill ins({scalar} : {element}) outs({init} : RESULT) -> RESULT"
        return self.emit(text, like)

    def relu(self, x, array):
        form = pick(self.rng, "arith", "named", "elementwise", "select", "generic")
        element = element_type(x.dtype)
        zero = self.uniform(x, "0.0")
        if form == "arith":
            y = self.emit(f"arith.maximumf {x.name}, {zero.name} : RESULT", x)
        elif form == "named":
            y = self.linalg("max", [x, zero], x)
        elif form == "elementwise":
            y = self.linalg("elementwise kind=#linalg.elementwise_kind<max_signed>", [x, zero], x)
        elif form == "select":
            [test] = self.function.emit(f"arith.cmpf ugt, {x.name}, {zero.name} : {x.type}")
            mask = tensor_type(x.shape, np.bool_).replace("bool", "i1")
            y = self.emit(f"arith.select {test}, {x.name}, {zero.name} : {mask}, RESULT", x)
        else:
            body = f"%z = arith.constant 0.0 : {element}\n %r = arith.maximumf %e0, %z : {element}"
            y = self.generic(x, [], body)
        return y, np.maximum(array, array.dtype.type(0))

    def bias(self, x, array):
        rank = array.ndim
        kept = [dim for dim in range(rank) if chance(self.rng, 0.4)]
        shape = [size if dim in kept else 1 for dim, size in enumerate(array.shape)]
        data = make_data(self.rng, "random", shape, array.dtype)
        form = pick(self.rng, "broadcast", "generic", "ones")
        if form == "ones":
            bias = self.function.argument(data)
            dims = [f"d{dim}" if dim in kept else "0" for dim in range(rank)]
        else:
            bias = self.function.argument(data.reshape([shape[dim] for dim in kept]))
            dims = [f"d{dim}" for dim in kept]
        if form != "broadcast":
            body = f"%r = arith.addf %e0, %e1 : {element_type(x.dtype)}"
            return self.generic(x, [(bias, dims)], body), array + data
        bias.shape = [x.shape[dim] for dim in kept]
        added = [dim for dim in range(rank) if dim not in kept]
        wide = self.linalg("broadcast", [bias], x, suffix=f"dimensions = {added}")
        return self.linalg("add", [x, wide], x), array + data

    def cast(self, x, array):
        dtype = np.dtype(pick(self.rng, *(t for t in CAST_TYPES if t != array.dtype)))
        op = "extf" if dtype.itemsize > array.itemsize else "truncf"
        op = "sitofp" if array.dtype == np.int8 else op
        if chance(self.rng, 0.5):
            return self.linalg("copy", [x], x, dtype), array.astype(dtype)
        y = self.emit(f"arith.{op} {x.name} : {x.type} to RESULT", x, dtype)
        return y, array.astype(dtype)

    def negate_times_abs(self, x, array):
        """Reads `x` twice, and would turn a pad of -inf into +inf."""
        minus = self.emit(f"arith.negf {x.name} : RESULT", x)
        size = self.linalg("abs", [x], x)
        return self.emit(f"arith.mulf {minus.name}, {size.name} : RESULT", x), -array * abs(array)

    def chain(self, x, array, steps):
        for _ in range(steps):
            step = pick(self.rng, self.relu, self.bias, self.bias, self.cast, self.negate_times_abs)
            if array.dtype == np.int8:
                step = self.cast
            with np.errstate(all="ignore"):
                x, array = step(x, array)
        return x, array


CAST_TYPES = [np.float32, np.float32, np.float64, np.float16]


class FusedCase(Case):
    def compare(self, results):
        # The tolerance is relative to the result's own type, which a cast has changed.
        Case("", [self.expected[0]], self.expected, self.tolerance).compare(results)


def draw_case(seed):
    rng = np.random.default_rng(seed)
    kind = ("max", "avg", "argmax", "min", "sum", "lp")[seed % 6]
    shape, axes = draw_shape(rng, pick(rng, 2_000, 20_000))
    function = Function(rng, dynamic=pick(rng, 0, 0, 0, 0.4))
    ops = Elementwise(rng, function)
    selects = kind in ("max", "min", "argmax")
    fill = pick(rng, "random", "nan", "infinite") if selects else "random"
    array = make_data(rng, fill, shape, pick(rng, *CAST_TYPES, np.int8))
    x, array = ops.chain(function.argument(array), array, pick(rng, 1, 1, 2, 3))

    pool = draw_pool(rng, kind.removeprefix("arg"), shape, axes, array.dtype)
    if kind == "argmax":
        pool.add_indices(rng, len(shape))
    if kind == "lp":
        pool.attributes.update(p="p 2.0")
    for keyword in ("acc_type", "clamp"):
        pool.attributes.pop(keyword, None)
    results, expected = pool.apply(function, x), evaluate(pool.apply, [array])
    tolerance = None
    if selects:
        results[0], expected[0] = ops.chain(results[0], expected[0], pick(rng, 0, 1, 2))
    else:
        magnitude = evaluate(pool.apply, [abs(array)])[0].astype(np.float64) * (
            1 + 7 * (kind == "lp")
        )
        taps = pool.window.most_taps
        tolerance = sum_tolerance(expected[0].astype(np.float64), magnitude, taps, array.dtype)
        results[0], expected[0] = ops.relu(results[0], expected[0])
    case = FusedCase(function.returning(results), function.inputs, expected, tolerance)
    return case, pool


def test_random_neighbours(rare_seed, compiled_targets):
    case, pool = draw_case(rare_seed)
    case.check(compiled_targets)
    # Other windows and sizes may need tables, which have kernels of their own. A pool of
    # one tap is elementwise itself.
    is_static = "?" not in case.source.partition("->")[0]
    if pool.window.kind in ("sliding", "global") and pool.window.most_taps > 1 and is_static:
        assert count_kernels_and_temporaries(case.source) == (1, 0), case.source


@pytest.mark.parametrize(
    ("shape", "window", "staging"),
    [
        ((1, 8, 40, 40), "kernel = [13, 13], low = [6, 6], high = [6, 6]", "two_passes"),
        ((2, 64, 17, 17), "kernel = [3, 3], low = [1, 1], high = [1, 1]", "copy_planes"),
    ],
)
def test_producers_of_a_pool_in_shared_memory(shape, window, staging):
    rng = np.random.default_rng(1)
    function = Function(rng, dynamic=0)
    ops = Elementwise(rng, function)
    array = make_data(rng, "random", shape, np.float16)
    x = function.argument(array)
    x = ops.emit(f"arith.extf {x.name} : {x.type} to RESULT", x, np.float32)
    bias = make_data(rng, "random", shape[1:], np.float32)
    x = ops.generic(
        x, [(function.argument(bias), ["d1", "d2", "d3"])], "%r = arith.addf %e0, %e1 : f32"
    )
    pool = Pool("max", [2, 3], Window("sliding", f"sliding<{window}>", 0), [np.float32])
    source = function.returning(pool.apply(function, x))
    assert staging in run_tool("pooling-compile", source, "--target=cuda", "--emit=scheduled")
    assert count_kernels_and_temporaries(source) == (1, 0)
    [y] = run(source, function.inputs, "cuda-emulator")
    np.testing.assert_array_equal(y, evaluate(pool.apply, [array + bias])[0])


def test_clamp_before_a_window_of_nothing_but_padding(compiled_targets):
    source = """
        func.func @main(%x: tensor<3xf32>) -> tensor<4xf32> {
          %zero = arith.constant dense<0.0> : tensor<3xf32>
          %relu = arith.maximumf %x, %zero : tensor<3xf32>
          %y = pooling.max %relu axes [0] sliding<kernel = [2], low = [2]>
              : tensor<3xf32> -> tensor<4xf32>
          return %y : tensor<4xf32>
        }"""
    Case(source, [np.float32([-1, 2, -3])], [np.float32([-np.inf, 0, 2, 2])]).check(
        compiled_targets
    )


def test_scalar_from_a_tensor_and_two_pools_of_one_producer(compiled_targets):
    source = """
        func.func @main(%x: tensor<4xf32>, %s: tensor<f32>) -> (tensor<2xf32>, tensor<2xf32>) {
          %scale = tensor.extract %s[] : tensor<f32>
          %twice = arith.addf %scale, %scale : f32
          %shift = tensor.splat %twice : tensor<4xf32>
          %moved = arith.addf %x, %shift : tensor<4xf32>
          %a = pooling.sum %moved axes [0] sliding<kernel = [3], stride = [2], low = [1]>
              : tensor<4xf32> -> tensor<2xf32>
          %b = pooling.min %moved axes [0] adaptive<size = [2]> : tensor<4xf32> -> tensor<2xf32>
          return %a, %b : tensor<2xf32>, tensor<2xf32>
        }"""
    assert count_kernels_and_temporaries(source) == (1, 0)
    inputs = [np.float32([1, 2, 3, 4]), np.array(5, np.float32)]
    Case(source, inputs, [np.float32([23, 39]), np.float32([11, 13])]).check(compiled_targets)


@pytest.mark.parametrize("sizes", ["2x4", "?x?"])
@pytest.mark.parametrize("loops", ["i, j", "j, i"])
def test_ops_that_update_their_outputs_in_any_loop_order(sizes, loops, compiled_targets):
    def add_bias(tensor):
        return f"""linalg.generic {{iterator_types = ["parallel", "parallel"],
            indexing_maps = [affine_map<({loops}) -> (i)>, affine_map<({loops}) -> (i, j)>]}}
            ins(%bias : tensor<2xf32>) outs({tensor} : !t) {{
            ^bb0(%b: f32, %v: f32):
              %sum = arith.addf %v, %b : f32
              linalg.yield %sum : f32
            }} -> !t"""

    source = f"""
        !t = tensor<{sizes}xf32>
        func.func @main(%x: !t, %bias: tensor<2xf32>) -> !t {{
          %minus = arith.negf %x : !t
          %moved = {add_bias("%minus")}
          %pooled = pooling.sum %moved axes [1] sliding<kernel = [2], low = [1]> : !t -> !t
          %y = {add_bias("%pooled")}
          return %y : !t
        }}"""
    assert count_kernels_and_temporaries(source) == (1, 0)
    inputs = [np.float32([[1, 2, 3, 4], [5, 6, 7, 8]]), np.float32([10, 20])]
    Case(source, inputs, [np.float32([[19, 27, 25, 23], [35, 49, 47, 45]])]).check(compiled_targets)


def test_producer_behind_a_pad_applies_to_the_padding(compiled_targets):
    source = """
        func.func @main(%x: tensor<3xf32>) -> tensor<4xf32> {
          %two = arith.constant 2.0 : f32
          %padded = tensor.pad %x low[1] high[1] {
          ^bb0(%i: index):
            tensor.yield %two : f32
          } : tensor<3xf32> to tensor<5xf32>
          %minus = arith.negf %padded : tensor<5xf32>
          %y = pooling.sum %minus axes [0] sliding<kernel = [2]> : tensor<5xf32> -> tensor<4xf32>
          return %y : tensor<4xf32>
        }"""
    assert count_kernels_and_temporaries(source) == (1, 0)
    Case(source, [np.float32([1, 4, 8])], [np.float32([-3, -5, -12, -10])]).check(compiled_targets)


@pytest.mark.parametrize("window", ["sliding<kernel = [2]>", "adaptive<size = [2]>"])
@pytest.mark.parametrize("short", [1, 2])
def test_fused_operand_of_the_wrong_size_is_refused(window, short):
    source = f"""
        !t = tensor<?xf32>
        func.func @main(%x: !t, %before: !t, %after: !t) -> !t {{
          %sum = arith.addf %x, %before : !t
          %pooled = pooling.max %sum axes [0] {window} : !t -> !t
          %y = arith.addf %pooled, %after : !t
          return %y : !t
        }}"""
    inputs = [np.ones(size, np.float32) for size in (3, 3, 2)]
    executable = pooling.compile(source)
    np.testing.assert_array_equal(executable(*inputs), [3, 3])
    inputs[short] = inputs[short][1:]
    with pytest.raises(pooling.Error, match="size"):
        executable(*inputs)


@pytest.mark.parametrize("channels_last", [False, True])
def test_relu_and_stem_are_one_kernel(channels_last, compiled_targets):
    torch = pytest.importorskip("torch")
    x = np.random.default_rng(0).standard_normal((1, 64, 112, 112), np.float32)
    x[0, 3, 0, 0] = np.nan
    y = torch.nn.functional.max_pool2d(torch.from_numpy(x).relu(), 3, 2, 1).numpy()
    if channels_last:
        x, y = (np.ascontiguousarray(array.transpose(0, 2, 3, 1)) for array in (x, y))
    operand, result = tensor_type(x.shape, x.dtype), tensor_type(y.shape, y.dtype)
    source = f"""
        func.func @main(%x: {operand}) -> {result} {{
          %zero = arith.constant dense<0.0> : {operand}
          %relu = arith.maximumf %x, %zero : {operand}
          %y = pooling.max %relu axes {[1, 2] if channels_last else [2, 3]}
              sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>
              : {operand} -> {result}
          return %y : {result}
        }}"""
    assert count_kernels_and_temporaries(source) == (1, 0)
    Case(source, [x], [y]).check(compiled_targets)


def test_a_huge_pad_behind_a_pad_of_another_dimension(compiled_targets):
    source = """
        func.func @main(%x: tensor<2x1xf32>) -> tensor<2x2xf32> {
          %zero = arith.constant 0.0 : f32
          %wide = tensor.pad %x low[0, 1] high[0, 0] {
          ^bb0(%i: index, %j: index):
            tensor.yield %zero : f32
          } : tensor<2x1xf32> to tensor<2x2xf32>
          %y = pooling.sum %wide axes [0]
              sliding<kernel = [2], stride = [68719476736], high = [68719476736]>
              : tensor<2x2xf32> -> tensor<2x2xf32>
          return %y : tensor<2x2xf32>
        }"""
    Case(source, [np.float32([[1], [2]])], [np.float32([[0, 3], [0, 0]])]).check(compiled_targets)
