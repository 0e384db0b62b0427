"""Positions and divisors that come from data, in ops that are no pools."""

import numpy as np
import pytest

import pooling
from harness import Case, count_kernels_and_temporaries, guarded, run_tool

X = np.arange(1, 9, dtype=np.float32)
OUTSIDE = [-1, 8, 1024, -(2**40), 2**62, -(2**63)]
EACH = """indexing_maps = [affine_map<(d) -> (d)>, affine_map<(d) -> (d)>],
    iterator_types = ["parallel"]"""


@pytest.fixture(params=["8", "?"])
def size(request):
    return request.param


def module(size, body, result="!t"):
    """A function of 8 floats and 2 integers, in which `!read` makes `%at` of number `%i`."""
    read = "%n = tensor.extract %p[%i] : !p\n %at = arith.index_cast %n : i64 to index"
    return f"""
        !t = tensor<{size}xf32>
        !p = tensor<2xi64>
        !two = tensor<2xf32>
        func.func @main(%x: !t, %p: !p) -> {result} {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c2 = arith.constant 2 : index
          %zero = arith.constant 0.0 : f32
          %zeros = arith.constant dense<0.0> : !two
          {body.replace("!read", read)}
          return %y : {result}
        }}"""


def check(source, targets, good, expected, bad):
    """`good` integers give `expected`, and each of `bad` in place of the last is reported."""
    expected = np.array(expected, np.float32)
    Case(source, [X, np.array(good)], [expected]).check(targets)
    for target in targets:
        executable = pooling.compile(source, target=target)
        for number in bad:
            for at_end in (True, False):
                x = guarded(X, at_end=at_end, writable=False)
                out = guarded(expected, at_end=at_end)
                with pytest.raises(pooling.Error, match="out of range"):
                    executable(x, np.array([good[0], number]), out=out)


def in_loop(step, start="%x", kind="!t"):
    return f"""%y = scf.for %i = %c0 to %c2 step %c1 iter_args(%t = {start}) -> {kind} {{
        !read
        {step}
        scf.yield %next : {kind} }}"""


def test_element_outside_a_loop(size, compiled_targets):
    body = """%v = tensor.extract %x[%at] : !t
        %y = tensor.insert %v into %x[%c0] : !t"""
    source = module(size, "%i = arith.constant 1 : index\n !read\n" + body)
    check(source, compiled_targets, [0, 7], [8, *X[1:]], OUTSIDE)


def test_insertion_in_a_loop(size, compiled_targets):
    source = module(size, in_loop("%next = tensor.insert %zero into %t[%at] : !t"))
    check(source, compiled_targets, [0, 7], [0, *X[1:7], 0], OUTSIDE)


def test_slice_inserted_in_a_loop(size, compiled_targets):
    step = "%next = tensor.insert_slice %zeros into %t[%at] [2] [1] : !two into !t"
    expected = [1, 0, 0, 4, 5, 6, 0, 0]
    check(module(size, in_loop(step)), compiled_targets, [1, 6], expected, [7, *OUTSIDE])


def test_pool_of_a_slice_in_a_loop(size):
    step = """%part = tensor.extract_slice %x[%at] [3] [1] : !t to tensor<3xf32>
        %top = pooling.max %part axes [0] sliding<kernel = [2]> : tensor<3xf32> -> !two
        %next = arith.addf %t, %top : !two"""
    source = module(size, in_loop(step, "%zeros", "!two"), "!two")
    check(source, ["cpu"], [0, 5], [2 + 7, 3 + 8], [6, *OUTSIDE])


def test_slice_whose_size_comes_from_data(size, compiled_targets):
    step = """%part = tensor.extract_slice %t[1] [%at] [1] : !t to tensor<?xf32>
        %cleared = linalg.fill ins(%zero : f32) outs(%part : tensor<?xf32>) -> tensor<?xf32>
        %next = tensor.insert_slice %cleared into %t[1] [%at] [1] : tensor<?xf32> into !t"""
    expected = [1, 0, 0, 0, 5, 6, 7, 8]
    check(module(size, in_loop(step)), compiled_targets, [0, 3], expected, OUTSIDE)


@pytest.mark.parametrize("stride", [2, -2])
def test_slice_that_a_branch_gives(size, stride, compiled_targets):
    body = f"""%i = arith.constant 1 : index
        !read
        %first = tensor.extract %p[%c0] : !p
        %is_odd = arith.trunci %first : i64 to i1
        %part = scf.if %is_odd -> !two {{
          %moved = tensor.extract_slice %x[%at] [2] [{stride}] : !t to !two
          scf.yield %moved : !two
        }} else {{
          scf.yield %zeros : !two
        }}
        %y = arith.negf %part : !two"""
    source = module(size, body, "!two")
    check(source, compiled_targets, [1, 3], -X[[3, 3 + stride]], [4 + 3 * stride // 2, *OUTSIDE])


def gather(read="%v = tensor.extract %x[%at] : !t"):
    return f"""linalg.generic {{{EACH}}} ins(%p : !p) outs(%zeros : !two) {{
        ^bb0(%n: i64, %out: f32):
          %at = arith.index_cast %n : i64 to index
          {read}
          linalg.yield %v : f32
        }} -> !two"""


def test_gather_skips_only_the_bad_index(size, compiled_targets):
    source = module(size, f"%y = {gather()}", "!two")
    check(source, compiled_targets, [7, 2], [8, 3], OUTSIDE)
    out = np.full(2, np.nan, np.float32)
    with pytest.raises(pooling.Error, match="out of range"):
        pooling.compile(source)(X, np.array([8, 2]), out=out)
    assert list(out) == [0, 3]


def test_gather_before_a_pool(size, compiled_targets):
    body = f"""%picked = {gather()}
        %y = pooling.sum %picked axes [0] global : !two -> tensor<1xf32>"""
    check(module(size, body, "tensor<1xf32>"), compiled_targets, [7, 2], [11], OUTSIDE)


def after_a_pool(value):
    return f"""%top = pooling.max %x axes [0] sliding<kernel = [4], stride = [4]> : !t -> !two
        %y = linalg.generic {{{EACH}}} ins(%p : !p) outs(%top : !two) {{
        ^bb0(%n: i64, %out: f32):
          {value}
          %sum = arith.addf %out, %v : f32
          linalg.yield %sum : f32
        }} -> !two"""


def test_gather_after_a_pool(size, compiled_targets):
    read = "%at = arith.index_cast %n : i64 to index\n %v = tensor.extract %x[%at] : !t"
    check(module(size, after_a_pool(read), "!two"), compiled_targets, [7, 2], [12, 11], OUTSIDE)


def test_gather_that_stays_inside_is_fused(compiled_targets):
    read = """%mask = arith.constant 7 : i64
        %low = arith.andi %n, %mask : i64
        %at = arith.index_cast %low : i64 to index
        %v = tensor.extract %x[%at] : !t"""
    source = module("8", after_a_pool(read), "!two")
    check(source, compiled_targets, [-1, 10], [12, 11], [])
    assert count_kernels_and_temporaries(source) == (1, 0)


def test_fused_read_at_a_loop_index_checks_its_size():
    source = f"""
        !t = tensor<?xf32>
        func.func @main(%x: tensor<8xf32>, %bias: !t) -> tensor<4xf32> {{
          %top = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]>
              : tensor<8xf32> -> tensor<4xf32>
          %y = linalg.generic {{{EACH}}} ins(%top : tensor<4xf32>) outs(%top : tensor<4xf32>) {{
          ^bb0(%in: f32, %out: f32):
            %i = linalg.index 0 : index
            %v = tensor.extract %bias[%i] : !t
            %sum = arith.addf %in, %v : f32
            linalg.yield %sum : f32
          }} -> tensor<4xf32>
          return %y : tensor<4xf32>
        }}"""
    assert count_kernels_and_temporaries(source) == (1, 0)
    Case(source, [X, X[:4]], [X[1::2] + X[:4]]).check(["cpu"])
    with pytest.raises(pooling.Error, match="a read leaves its tensor in dimension 0"):
        pooling.compile(source)(X, X[:3])


def test_windows_from_a_table_of_starts(size, compiled_targets):
    body = """%taps = tensor.empty() : tensor<3xf32>
        %lengths = arith.constant dense<[2, 5]> : !p
        %y = linalg.generic {indexing_maps = [affine_map<(o, j) -> (o)>, affine_map<(o, j) -> (o)>,
            affine_map<(o, j) -> (j)>, affine_map<(o, j) -> (o)>],
            iterator_types = ["parallel", "reduction"]}
            ins(%p, %lengths, %taps : !p, !p, tensor<3xf32>) outs(%zeros : !two) {
        ^bb0(%n: i64, %count: i64, %unread: f32, %sum: f32):
          %j = linalg.index 1 : index
          %length = arith.index_cast %count : i64 to index
          %inside = arith.cmpi ult, %j, %length : index
          %next = scf.if %inside -> f32 {
            %start = arith.index_cast %n : i64 to index
            %at = arith.addi %start, %j : index
            %tap = tensor.extract %x[%at] : !t
            %more = arith.addf %sum, %tap : f32
            scf.yield %more : f32
          } else {
            scf.yield %sum : f32
          }
          linalg.yield %next : f32
        } -> !two"""
    source = module(size, body, "!two")
    assert "schedule<" in run_tool("pooling-compile", source, "--emit=scheduled")
    check(source, compiled_targets, [6, 5], [7 + 8, 6 + 7 + 8], [6, *OUTSIDE])


def test_slice_in_a_gather(size, compiled_targets):
    read = """%part = tensor.extract_slice %x[%at] [2] [1] : !t to !two
        %v = tensor.extract %part[%c1] : !two"""
    source = module(size, f"%y = {gather(read)}", "!two")
    check(source, compiled_targets, [0, 6], [2, 8], [7, *OUTSIDE])


@pytest.mark.parametrize(
    ("name", "quotient"),
    [("divsi", -2), ("remsi", 0), ("floordivsi", -2), ("ceildivsi", -2), ("divui", 2)],
)
def test_division_after_a_pool(name, quotient, compiled_targets):
    value = f"""%least = arith.constant {-(2**63)} : i64
        %q = arith.{name} %least, %n : i64
        %v = arith.sitofp %q : i64 to f32"""
    source = module("8", after_a_pool(value), "!two")
    bad = [0, -1] if name.endswith("si") else [0]
    check(source, compiled_targets, [2**62] * 2, [4 + quotient, 8 + quotient], bad)


def test_division_in_a_loop(compiled_targets):
    step = """%seven = arith.constant 7 : index
        %q = arith.remui %seven, %at : index
        %next = tensor.insert %zero into %t[%q] : !t"""
    check(module("8", in_loop(step)), compiled_targets, [7, 6], [0, 0, *X[2:]], [0])


def test_division_by_a_size_of_zero(compiled_targets):
    body = """%size = tensor.dim %x, %c0 : !t
        %count = arith.divui %c2, %size : index
        %y = tensor.splat %zero[%count] : !t"""
    for target in compiled_targets:
        executable = pooling.compile(module("?", body), target=target)
        assert executable(X[:1], np.array([0, 0])).shape == (2,)
        with pytest.raises(pooling.Error, match="a size is divided by zero"):
            executable(X[:0], np.array([0, 0]))


def test_complex_element(compiled_targets):
    body = """
        %empty = tensor.empty() : tensor<8xcomplex<f32>>
        %pairs = linalg.map ins(%x : !t) outs(%empty : tensor<8xcomplex<f32>>)
            (%v: f32, %old: complex<f32>) {
          %pair = complex.create %zero, %v : complex<f32>
          linalg.yield %pair : complex<f32>
        }
        %y = tensor.generate {
        ^bb0(%i: index):
          !read
          %pair = tensor.extract %pairs[%at] : tensor<8xcomplex<f32>>
          %v = complex.im %pair : complex<f32>
          tensor.yield %v : f32
        } : !two"""
    # GPU kernels refuse the ops of the complex dialect.
    targets = [target for target in compiled_targets if not target.startswith(("cuda", "rocm"))]
    check(module("8", body, "!two"), targets, [2, 7], [3, 8], OUTSIDE)
