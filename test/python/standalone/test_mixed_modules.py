"""Modules that mix pools with other ops, calls and control flow."""

import itertools
import math

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import pooling
from geometry import between, pick
from harness import Case, count_kernels_and_temporaries, run, run_tool

HELPERS = """
!any = tensor<?x?xf32>
!part = tensor<2x9xf32>
func.func private @spread(%x: !t) -> !t attributes {no_inline} {
  %y = pooling.max %x axes [1] sliding<kernel = [3], low = [1], high = [1]> : !t -> !t
  return %y : !t
}
func.func private @halve(%x: !any) -> !any {
  %y = pooling.sum %x axes [1] sliding<kernel = [2], stride = [2]> : !any -> !any
  return %y : !any
}
func.func private @starts_above(%x: !t, %bound: f32) -> i1 {
  %c0 = arith.constant 0 : index
  %first = tensor.extract %x[%c0, %c0] : !t
  %above = arith.cmpf ogt, %first, %bound : f32
  return %above : i1
}
"""
CONSTANTS = "".join(f"%c{i} = arith.constant {i} : index\n" for i in range(5))
SIZES = ["3x40", "?x?"]


def module(sizes, body, results="!t"):
    return f"""
        !t = tensor<{sizes}xf32>
        {HELPERS}
        func.func @main(%x: !t) -> ({results}) {{
          {CONSTANTS}
          %width = tensor.dim %x, %c1 : !t
          {body}
        }}"""


def data(shape=(3, 40), first=None):
    """Small integers, whose sums are exact."""
    x = np.random.default_rng(0).integers(-99, 100, shape).astype(np.float32)
    if first is not None:
        x[0, 0] = first
    return x


def spread(x, times=1):
    padded = np.pad(x, [(0, 0), (times, times)], constant_values=-np.inf)
    return sliding_window_view(padded, 2 * times + 1, axis=1).max(-1)


def halve(x):
    return sliding_window_view(x, 2, axis=1)[:, ::2].sum(-1)


@pytest.mark.parametrize("sizes", SIZES)
def test_nested_loops_and_a_switch(sizes, compiled_targets):
    body = """
        %y = affine.for %i = 0 to 4 iter_args(%p = %x) -> !t {
          %next = scf.index_switch %i -> !t
          case 1 { scf.yield %p : !t }
          case 2 {
            %minus = arith.negf %p : !t
            scf.yield %minus : !t
          }
          default {
            %inner = scf.for %j = %c0 to %i step %c1 iter_args(%q = %p) -> !t {
              %wide = func.call @spread(%q) : (!t) -> !t
              scf.yield %wide : !t
            }
            scf.yield %inner : !t
          }
          affine.yield %next : !t
        }
        return %y : !t"""
    Case(module(sizes, body), [data()], [spread(-data(), 3)]).check(compiled_targets)


class RandomProgram:
    """Draws control flow over two tensors, as text and as a function on arrays."""

    def __init__(self, rng):
        self.rng, self.numbers = rng, itertools.count()

    def name(self):
        return f"%v{next(self.numbers)}"

    def step(self, a, b, count, depth):
        """Returns text, the names of the next two tensors, and how to compute them."""
        kinds = ["spread", "add", "swap", "shift", "same"] + ["for", "if", "while"] * depth
        kind, y = pick(self.rng, *kinds), self.name()
        if kind == "spread":
            text = f"{y} = func.call @spread({a}) : (!t) -> !t"
            return text, (y, b), lambda a, b, n: (spread(a), b)
        if kind == "add":
            return f"{y} = arith.subf {b}, {a} : !t", (a, y), lambda a, b, n: (a, b - a)
        if kind == "swap":
            return "", (b, a), lambda a, b, n: (b, a)
        if kind == "same":
            return "", (a, a), lambda a, b, n: (a, a)
        if kind == "shift":
            text = f"""{y}_part = tensor.extract_slice {b}[0, 0] [2, 9] [1, 1] : !t to !part
                {y} = tensor.insert_slice {y}_part into {a}[1, {count}] [2, 9] [1, 1]
                    : !part into !t"""
            return text, (y, b), lambda a, b, n: (pasted(a, b[:2, :9], n), b)
        return getattr(self, f"draw_{kind}")(y, a, b, count, depth - 1)

    def block(self, a, b, count, depth):
        lines, steps = [], []
        for _ in range(between(self.rng, 1, 3)):
            text, (a, b), compute = self.step(a, b, count, depth)
            lines.append(text)
            steps.append(compute)

        def compute_all(a, b, n):
            for compute in steps:
                a, b = compute(a, b, n)
            return a, b

        return "\n".join(lines), f"{a}, {b}", compute_all

    def draw_if(self, y, a, b, count, depth):
        first, second = (self.block(a, b, count, depth) for _ in range(2))
        text = f"""{y}_test = arith.cmpi eq, {count}, %c1 : index
            {y}:2 = scf.if {y}_test -> (!t, !t) {{ {first[0]}\n scf.yield {first[1]} : !t, !t }}
            else {{ {second[0]}\n scf.yield {second[1]} : !t, !t }}"""
        return text, (f"{y}#0", f"{y}#1"), lambda a, b, n: (first if n == 1 else second)[2](a, b, n)

    def draw_for(self, y, a, b, _count, depth):
        body, results, compute = self.block(f"{y}_a", f"{y}_b", f"{y}_i", depth)
        text = f"""{y}:2 = scf.for {y}_i = %c0 to %c3 step %c1
            iter_args({y}_a = {a}, {y}_b = {b}) -> (!t, !t) {{ {body}
            scf.yield {results} : !t, !t }}"""
        return text, (f"{y}#0", f"{y}#1"), lambda a, b, _: repeat(compute, a, b, 3)

    def draw_while(self, y, a, b, count, depth):
        body, results, compute = self.block(f"{y}_a", f"{y}_b", f"{y}_i", depth)
        text = f"""{y}:3 = scf.while ({y}_p = {a}, {y}_q = {b}, {y}_n = %c0)
            : (!t, !t, index) -> (!t, !t, index) {{
              {y}_test = arith.cmpi slt, {y}_n, {count} : index
              scf.condition({y}_test) {y}_p, {y}_q, {y}_n : !t, !t, index
            }} do {{ ^bb0({y}_a: !t, {y}_b: !t, {y}_i: index): {body}
              {y}_next = arith.addi {y}_i, %c1 : index
              scf.yield {results}, {y}_next : !t, !t, index }}"""
        return text, (f"{y}#0", f"{y}#1"), lambda a, b, n: repeat(compute, a, b, n)


def pasted(into, part, column):
    result = into.copy()
    result[1:3, column : column + 9] = part
    return result


def repeat(compute, a, b, times):
    for i in range(times):
        a, b = compute(a, b, i)
    return a, b


def test_random_control_flow(rare_seed, compiled_targets):
    program = RandomProgram(np.random.default_rng(rare_seed))
    body, results, compute = program.block("%x", "%minus", "%c2", depth=2)
    body = f"%minus = arith.negf %x : !t\n{body}\n return {results} : !t, !t"
    source = module(SIZES[rare_seed % 2], body, "!t, !t")
    Case(source, [data()], list(compute(data(), -data(), 2))).check(compiled_targets)


@pytest.mark.parametrize("sizes", SIZES)
def test_branch_that_updates_one_of_the_tensors_it_may_give(sizes, compiled_targets):
    body = """
        %minus = arith.negf %x : !t
        %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %minus) -> !t {
          %wide = func.call @spread(%p) : (!t) -> !t
          %is_second = arith.cmpi eq, %i, %c1 : index
          %next = scf.if %is_second -> !t {
            scf.yield %wide : !t
          } else {
            %part = tensor.extract_slice %x[0, 0] [2, 9] [1, 1] : !t to !part
            %pasted = tensor.insert_slice %part into %p[1, %i] [2, 9] [1, 1] : !part into !t
            scf.yield %pasted : !t
          }
          scf.yield %next : !t
        }
        return %y : !t"""
    x = data()
    y = pasted(spread(pasted(-x, x[:2, :9], 0)), x[:2, :9], 2)
    Case(module(sizes, body), [x], [y]).check(compiled_targets)


def test_loop_that_never_runs_and_a_branch_of_slices(compiled_targets):
    body = """
        %none = arith.divui %c1, %width : index
        %same = scf.for %i = %c0 to %none step %c1 iter_args(%p = %x) -> !any {
          %half = func.call @halve(%p) : (!any) -> !any
          scf.yield %half : !any
        }
        %is_wide = arith.cmpi sgt, %width, %c4 : index
        %part = scf.if %is_wide -> !any {
          %inner = tensor.extract_slice %same[1, 2] [%c2, %c4] [1, 3] : !any to !any
          scf.yield %inner : !any
        } else {
          scf.yield %same : !any
        }
        %y = func.call @halve(%part) : (!any) -> !any
        return %y : !any"""
    for x, part in [(data((3, 4)), data((3, 4))), (data(), data()[1:3, 2:14:3])]:
        Case(module("?x?", body), [x], [halve(part)]).check(compiled_targets)


PYRAMID = """
    %y = scf.while (%p = %x) : (!any) -> !any {
      %size = tensor.dim %p, %c1 : !any
      %is_wide = arith.cmpi sgt, %size, %c4 : index
      scf.condition(%is_wide) %p : !any
    } do {
    ^bb0(%p: !any):
      %half = func.call @halve(%p) : (!any) -> !any
      scf.yield %half : !any
    }
    return %y : !any"""

PYRAMID_OF_BRANCHES = """
      cf.br ^test(%x : !any)
    ^test(%p: !any):
      %size = tensor.dim %p, %c1 : !any
      %is_wide = arith.cmpi sgt, %size, %c4 : index
      cf.cond_br %is_wide, ^step, ^done
    ^step:
      %half = func.call @halve(%p) : (!any) -> !any
      cf.br ^test(%half : !any)
    ^done:
      return %p : !any"""


@pytest.mark.parametrize("body", [PYRAMID, PYRAMID_OF_BRANCHES], ids=["scf", "cf"])
def test_tensor_that_shrinks_in_a_loop(body, compiled_targets):
    for shape in [(3, 1), (2, 70_001)]:
        y = x = data(shape)
        while y.shape[1] > 4:
            y = halve(y)
        Case(module("?x?", body), [x], [y]).check(compiled_targets, threads=2)


def test_sizes_are_checked_in_every_iteration(compiled_targets):
    body = """
        %y = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %x) -> !any {
          %half = func.call @halve(%p) : (!any) -> !any
          scf.yield %half : !any
        }
        return %y : !any"""
    for target in compiled_targets:
        executable = pooling.compile(module("?x?", body), target=target)
        np.testing.assert_array_equal(executable(data((2, 9))), halve(halve(halve(data((2, 9))))))
        with pytest.raises(pooling.Error, match="the window is larger than the padded axis 1"):
            executable(data((2, 7)))


def test_branch_that_is_not_taken_refuses_nothing(compiled_targets):
    body = """
        %fits = arith.cmpi sge, %width, %c2 : index
        %y = scf.if %fits -> !any {
          %half = func.call @halve(%x) : (!any) -> !any
          scf.yield %half : !any
        } else {
          scf.yield %x : !any
        }
        return %y : !any"""
    for x, y in [(data((3, 1)), data((3, 1))), (data(), halve(data()))]:
        Case(module("?x?", body), [x], [y]).check(compiled_targets)


UNTIL_ABOVE = """
    %bound = arith.constant 500.0 : f32
    %y = scf.while (%p = %x) : (!t) -> !t {
      %above = func.call @starts_above(%p, %bound) : (!t, f32) -> i1
      %true = arith.constant true
      %again = arith.xori %above, %true : i1
      scf.condition(%again) %p : !t
    } do {
    ^bb0(%p: !t):
      %wide = func.call @spread(%p) : (!t) -> !t
      %twice = arith.addf %wide, %wide : !t
      scf.yield %twice : !t
    }
    return %y : !t"""


@pytest.mark.parametrize("sizes", SIZES)
def test_loop_that_data_ends(sizes):
    y = x = data(first=1)
    while y[0, 0] <= 500:
        y = 2 * spread(y)
    Case(module(sizes, UNTIL_ABOVE), [x], [y]).check(["cpu"])
    with pytest.raises(pooling.Error, match="reads device memory for use on the host"):
        pooling.compile(module(sizes, UNTIL_ABOVE), target="cuda-emulator")


def branch_on_data(callee):
    return f"""
        %zero = arith.constant 0.0 : f32
        %above = func.call @starts_above(%x, %zero) : (!t, f32) -> i1
        %y = scf.if %above -> !t {{
          %pooled = func.call @{callee}(%x) : (!t) -> !t
          scf.yield %pooled : !t
        }} else {{
          scf.yield %x : !t
        }}
        return %y : !t"""


@pytest.mark.parametrize("sizes", SIZES)
def test_branch_that_data_takes(sizes):
    executable = pooling.compile(module(sizes, branch_on_data("spread")))
    np.testing.assert_array_equal(executable(data(first=1)), spread(data(first=1)))
    np.testing.assert_array_equal(executable(data(first=-1)), data(first=-1))


def test_size_that_data_decides_is_refused():
    with pytest.raises(pooling.Error, match=r"tensor from scf\.if would depend on data"):
        run(module("?x?", branch_on_data("halve")), [data()], "cpu")


def test_choice_between_tensors_of_other_sizes(compiled_targets):
    body = """
        %half = func.call @halve(%x) : (!any) -> !any
        %is_wide = arith.cmpi sgt, %width, %c4 : index
        %y = arith.select %is_wide, %half, %x : !any
        return %y : !any"""
    for x, y in [(data((3, 4)), data((3, 4))), (data(), halve(data()))]:
        Case(module("?x?", body), [x], [y]).check(compiled_targets)


def test_slice_that_leaves_its_tensor_in_a_loop_is_refused(compiled_targets):
    body = """
        %y = scf.forall (%i) in (3) shared_outs(%out = %x) -> !any {
          %row = tensor.extract_slice %x[%i, 0] [1, %width] [1, 1] : !any to tensor<1x?xf32>
          %top = pooling.max %row axes [1] global : tensor<1x?xf32> -> tensor<1x1xf32>
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %top into %out[%i, 0] [1, 1] [1, 1]
                : tensor<1x1xf32> into !any
          }
        }
        return %y : !any"""
    y = data()
    y[:, 0] = y.max(1)
    for target in compiled_targets:
        executable = pooling.compile(module("?x?", body), target=target)
        np.testing.assert_array_equal(executable(data()), y)
        with pytest.raises(pooling.Error, match="a slice leaves its tensor in dimension 0"):
            executable(data((2, 40)))


def test_pool_of_the_first_columns(compiled_targets):
    body = """
        %rows = tensor.dim %x, %c0 : !any
        %fewer = arith.subi %width, %c3 : index
        %left = tensor.extract_slice %x[0, 0] [%rows, %fewer] [1, 1] : !any to !any
        %y = func.call @halve(%left) : (!any) -> !any
        return %y : !any"""
    Case(module("?x?", body), [data()], [halve(data()[:, :-3])]).check(compiled_targets)


def loop_of_memrefs(sizes, step):
    """Each iteration writes through a name that the loop passes on, and reads through another."""
    return f"""
        !t = tensor<{sizes}xf32>
        !m = memref<{sizes}xf32>
        func.func @main(%x: !t) -> !t {{
          {CONSTANTS}
          %minus = arith.negf %x : !t
          %twice = arith.addf %x, %x : !t
          %height = tensor.dim %x, %c0 : !t
          %width = tensor.dim %x, %c1 : !t
          %a = memref.alloc({"%height, %width" if "?" in sizes else ""}) : !m
          %b = memref.alloc({"%height, %width" if "?" in sizes else ""}) : !m
          bufferization.materialize_in_destination %minus in writable %a : (!t, !m) -> ()
          bufferization.materialize_in_destination %twice in writable %b : (!t, !m) -> ()
          %r:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%p = %a, %q = %b, %t = %x)
              -> (!m, !m, !t) {{
            %v = memref.load %q[%c0, %c0] : !m
            memref.store %v, %p[%c1, %i] : !m
            %w = memref.load %a[%c1, %i] : !m
            {step}
            scf.yield %q, %p, %next : !m, !m, !t
          }}
          return %r#2 : !t
        }}"""


@pytest.mark.parametrize("sizes", SIZES)
def test_loop_that_passes_on_memrefs(sizes, compiled_targets):
    source = loop_of_memrefs(sizes, "%next = tensor.insert %w into %t[%c2, %i] : !t")
    y = data()
    y[2, :3] = [2 * y[0, 0], -y[1, 1], 2 * y[0, 0]]
    Case(source, [data()], [y]).check(compiled_targets)


def test_loop_that_passes_on_memrefs_cannot_allocate():
    step = "%next = pooling.max %t axes [1] sliding<kernel = [2], low = [1]> : !t -> !t"
    with pytest.raises(pooling.Error, match="cannot pass on a memref"):
        pooling.compile(loop_of_memrefs("3x40", step))


def test_memref_that_shrinks_until_data_ends_the_loop():
    source = f"""
        !t = tensor<?xf32>
        !m = memref<?xf32, strided<[1], offset: ?>>
        func.func @main(%x: !t) -> tensor<f32> {{
          {CONSTANTS}
          %zero = arith.constant 0.0 : f32
          %all = bufferization.to_buffer %x read_only : !t to !m
          %rest = scf.while (%p = %all) : (!m) -> !m {{
            %v = memref.load %p[%c0] : !m
            %again = arith.cmpf olt, %v, %zero : f32
            scf.condition(%again) %p : !m
          }} do {{
          ^bb0(%p: !m):
            %size = memref.dim %p, %c0 : !m
            %fewer = arith.subi %size, %c1 : index
            %tail = memref.subview %p[1] [%fewer] [1] : !m to !m
            scf.yield %tail : !m
          }}
          %first = memref.load %rest[%c0] : !m
          %y = tensor.from_elements %first : tensor<f32>
          return %y : tensor<f32>
        }}"""
    x = np.array([-1, -2, 3, -4], np.float32)
    Case(source, [x], [x[2]]).check(["cpu"])


def test_region_that_asks_not_to_be_inlined(compiled_targets):
    body = """
        %y = scf.execute_region -> !t no_inline {
          %wide = func.call @spread(%x) : (!t) -> !t
          scf.yield %wide : !t
        }
        return %y : !t"""
    Case(module("?x?", body), [data()], [spread(data())]).check(compiled_targets)


def test_recursion_is_refused():
    body = "%y = func.call @main(%x) : (!t) -> !t\n return %y : !t"
    with pytest.raises(pooling.Error, match="a recursive or external one"):
        pooling.compile(module("3x40", body))


def test_calls_that_double_at_each_level_are_refused():
    levels = "".join(
        f"func.func private @f{i}() {{ call @f{i + 1}() : () -> ()\n"
        f"call @f{i + 1}() : () -> ()\n return }}\n"
        for i in range(40)
    )
    source = f"""{levels} func.func private @f40() {{ return }}
        func.func @main() {{ call @f0() : () -> ()\n return }}"""
    with pytest.raises(pooling.Error, match="takes over 1048576 ops"):
        pooling.compile(source)


def test_ops_that_are_decomposed(compiled_targets):
    body = """
        %empty = tensor.empty() : tensor<3x5x8xf32>
        %packed = linalg.pack %x inner_dims_pos = [1] inner_tiles = [8] into %empty
            : !t -> tensor<3x5x8xf32>
        %shares = linalg.softmax dimension(2) ins(%packed : tensor<3x5x8xf32>)
            outs(%empty : tensor<3x5x8xf32>) -> tensor<3x5x8xf32>
        %flat = linalg.unpack %shares inner_dims_pos = [1] inner_tiles = [8] into %x
            : tensor<3x5x8xf32> -> !t
        %low = arith.constant dense<0.125> : !t
        %high = arith.constant dense<0.25> : !t
        %clamped = math.clampf %flat to [%low, %high] : !t
        %y = func.call @spread(%clamped) : (!t) -> !t
        return %y : !t"""
    x = data() / 64
    powers = np.exp(x.astype(np.float64)).reshape(3, 5, 8)
    y = spread((powers / powers.sum(2, keepdims=True)).reshape(3, 40).clip(0.125, 0.25))
    Case(module("3x40", body), [x], [y], y * 1e-6).check(compiled_targets)


def test_dynamic_reshape(compiled_targets):
    body = """
        %shape = tensor.from_elements %width, %c3 : tensor<2xindex>
        %tall = tensor.reshape %x(%shape) : (!any, tensor<2xindex>) -> !any
        %y = func.call @halve(%tall) : (!any) -> !any
        return %y : !any"""
    Case(module("?x?", body), [data()], [halve(data().reshape(40, 3))]).check(compiled_targets)
    with pytest.raises(pooling.Error, match="a reshape cannot split"):
        run(module("?x?", body), [data((2, 40))], "cpu")


@pytest.mark.parametrize(
    ("sizes", "axis"), [(["2x0", "2x3"], 1), (["?x3", "0x3"], 0), (["0x2", "0x?"], 1)]
)
def test_concatenation_with_an_empty_tensor(sizes, axis, compiled_targets):
    a, b = (f"tensor<{size}xf32>" for size in sizes)
    source = f"""
        func.func @main(%a: {a}, %b: {b}) -> tensor<?x?xf32> {{
          %y = tensor.concat dim({axis}) %a, %b, %a : ({a}, {b}, {a}) -> tensor<?x?xf32>
          return %y : tensor<?x?xf32>
        }}"""
    a, b = (data([int(n) for n in size.replace("?", "4").split("x")]) for size in sizes)
    Case(source, [a, b], [np.concatenate([a, b, a], axis)]).check(compiled_targets)


FUNCTIONS = {"erf": math.erf, "erfc": math.erfc, "tanh": math.tanh, "cbrt": math.cbrt}
FUNCTIONS |= {"expm1": math.expm1, "log1p": math.log1p, "asinh": math.asinh, "exp": math.exp}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_maths_functions(name, compiled_targets):
    source = f"""
        func.func @main(%x: tensor<2x16xf32>) -> tensor<1x16xf32> {{
          %f = math.{name} %x : tensor<2x16xf32>
          %y = pooling.max %f axes [0] global : tensor<2x16xf32> -> tensor<1x16xf32>
          return %y : tensor<1x16xf32>
        }}"""
    x = np.geomspace(1e-9, 2, 32, dtype=np.float32).reshape(16, 2).T.copy()
    y = np.vectorize(FUNCTIONS[name])(x).max(0, keepdims=True)
    Case(source, [x], [y], y * 1e-6).check(compiled_targets)


def chain_of_pools(count, sizes):
    step = "%v{1} = pooling.avg %v{0} axes [0] sliding<kernel = [2], low = [1]> : !t -> !t\n"
    steps = "".join(step.format(i, i + 1) for i in range(count))
    header = f"!t = tensor<{sizes}xf32>\nfunc.func @main(%v0: !t) -> !t"
    return f"{header} {{\n{steps} return %v{count} : !t }}"


@pytest.mark.parametrize("sizes", ["4", "?"])
def test_code_grows_linearly_with_the_pools(sizes):
    def measure(count):
        text = run_tool("pooling-compile", chain_of_pools(count, sizes), "--emit=kernel")
        # Numbers get longer, and count as one word all the same.
        return len(text.split())

    # All of these are one group.
    small, medium, large = map(measure, (4, 8, 32))
    assert large - medium <= 6 * (medium - small)


def test_example_network(compiled_targets, pytestconfig):
    torch = pytest.importorskip("torch")
    functional = torch.nn.functional
    source = (pytestconfig.rootpath / "examples" / "mixed" / "network.mlir").read_text()
    rng = np.random.default_rng(0)
    shapes = [(1, 3, 34, 34), (8, 3, 3, 3), (8,), (8, 10)]
    inputs = [rng.standard_normal(shape, np.float32) / 4 for shape in shapes]
    image, filters, bias, weights = (torch.from_numpy(x).double() for x in inputs)
    x = functional.max_pool2d(functional.conv2d(image, filters, bias).relu(), 3, 2, 1)
    for _ in range(3):
        x = x + functional.avg_pool2d(x, 3, 1, 1, count_include_pad=False).tanh()
    y = (x.mean((2, 3)) @ weights).numpy()
    Case(source, inputs, [y], np.full(y.shape, 1e-5)).check(compiled_targets)
    # The convolution and the product each fill their result first, and the loop copies twice.
    assert count_kernels_and_temporaries(source)[0] <= 9


@pytest.mark.parametrize("axes", [[0], [0, 1], [1, 2]])
@pytest.mark.parametrize("taps", [1, 2, 40])
def test_global_window_whose_size_only_a_cast_tells(axes, taps, targets):
    x = np.arange(taps * 3 * 64, dtype=np.float32).reshape(taps, 3, 64)
    y = x.max(tuple(axes), keepdims=True)
    known, result = (f"tensor<{'x'.join(map(str, array.shape))}xf32>" for array in (x, y))
    source = f"""
        func.func @main(%x: tensor<?x?x?xf32>) -> {result} {{
          %known = tensor.cast %x : tensor<?x?x?xf32> to {known}
          %y = pooling.max %known axes {axes} global : {known} -> {result}
          return %y : {result}
        }}"""
    Case(source, [x], [y]).check(targets)
