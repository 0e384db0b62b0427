"""Each elementwise op that the translation to OpenCL C knows, against the CPU's own code."""

import itertools

import numpy as np
import pytest

import pooling

pytestmark = pytest.mark.usefixtures("opencl_device")

UNARY = ["math.absi", "math.ctlz"]
BINARY = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"]
DIVISIONS = ["divsi", "divui", "remsi", "remui", "floordivsi", "ceildivsi"]
SHIFTS = ["shli", "shrsi", "shrui"]
INTEGER_TESTS = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_TESTS = [order + test for order in "ou" for test in ("eq", "gt", "ge", "lt", "le", "ne")]


def compare(lines, element, results, a, b):
    """Runs `lines`, which make the i64 values `results` from %x and %y, on each pair."""
    operand, result = f"tensor<{len(a)}x{element}>", f"tensor<{len(a)}xi64>"
    count = len(results)
    types = ", ".join([result] * count)
    source = f"""
      #id = affine_map<(i) -> (i)>
      func.func @main(%a: {operand}, %b: {operand}) -> ({types}) {{
        %empty = tensor.empty() : {result}
        %r:{count} = linalg.generic {{indexing_maps = [{", ".join(["#id"] * (count + 2))}],
                                      iterator_types = ["parallel"]}}
            ins(%a, %b : {operand}, {operand}) outs({", ".join(["%empty"] * count)} : {types}) {{
        ^bb0(%x: {element}, %y: {element}, {", ".join(f"%old{i}: i64" for i in range(count))}):
          {" ".join(lines)}
          linalg.yield {", ".join(results)} : {", ".join(["i64"] * count)}
        }} -> ({types})
        return {", ".join(f"%r#{i}" for i in range(count))} : {types}
      }}"""
    ours, expected = (pooling.compile(source, target=t)(a, b) for t in ("opencl", "cpu"))
    for name, got, want in zip(results, ours, expected, strict=True):
        np.testing.assert_array_equal(got, want, name)


@pytest.mark.parametrize("bits", [8, 128])
def test_integers(bits):
    t = f"i{bits}"
    values = [0, 1, -1, 7, -128, 127, 2**24 + 1, 2**62 + 2**38 + 1, -(2**63), 2**63 - 1]
    a, b = np.array(list(itertools.product(values, repeat=2))).T.copy()
    lines = [f"%{n} = arith.constant {v} : {t}" for n, v in (("two", 2), ("mask", bits - 1))]
    if bits == 128:
        # Products fill the high half.
        lines += [f"%w{n} = arith.extsi %{n} : i64 to i128" for n in "xy"]
        lines += ["%p = arith.muli %wx, %wy : i128", "%q = arith.addi %wy, %two : i128"]
    else:
        lines += [f"%{new} = arith.trunci %{old} : i64 to {t}" for new, old in ("px", "qy")]
    # No divisor is 0 or -1, and no shift too long.
    lines += [f"%even = arith.muli %q, %two : {t}", f"%d = arith.ori %even, %two : {t}"]
    lines += [f"%n = arith.andi %q, %mask : {t}", f"%half = arith.constant {bits // 2} : {t}"]
    ops = {op.removeprefix("math."): f"{op} %p" for op in UNARY}
    for names, other in ((BINARY, "%q"), (DIVISIONS, "%d"), (SHIFTS, "%n")):
        ops |= {op: f"arith.{op} %p, {other}" for op in names}
    for name, op in ops.items():
        lines += [f"%v{name} = {op} : {t}", f"%h{name} = arith.shrui %v{name}, %half : {t}"]
        lines += [f"%f{name} = arith.addi %v{name}, %h{name} : {t}"]
        lines += [f"%{name} = arith.{'trunci' if bits > 64 else 'extsi'} %f{name} : {t} to i64"]
    for test in INTEGER_TESTS:
        lines += [f"%c{test} = arith.cmpi {test}, %p, %q : {t}"]
        lines += [f"%{test} = arith.extsi %c{test} : i1 to i64"]
    for cast in ("sitofp", "uitofp"):
        lines += [f"%f{cast} = arith.{cast} %p : {t} to f32"]
        lines += [f"%b{cast} = arith.bitcast %f{cast} : f32 to i32"]
        lines += [f"%{cast} = arith.extui %b{cast} : i32 to i64"]
    results = [f"%{name}" for name in (*ops, *INTEGER_TESTS, "sitofp", "uitofp")]
    compare(lines, "i64", results, a, b)


def test_floats():
    values = [0.0, -0.0, 2.5, -3.5, 1e-3, 65520, np.inf, -np.inf, np.nan]
    a, b = np.array(list(itertools.product(values, repeat=2)), np.float32).T.copy()
    ops = {op: f"arith.{op} %x, %y : f32" for op in ("maximumf", "minimumf", "divf", "remf")}
    ops |= {op: f"math.{op} %x : f32" for op in ("round", "roundeven", "trunc", "sqrt")}
    lines = ["%nan = arith.constant -1 : i32"]
    for narrow in ("f16", "bf16"):
        lines += [f"%n{narrow} = arith.truncf %x : f32 to {narrow}"]
        ops[f"via{narrow}"] = f"arith.extf %n{narrow} : {narrow} to f32"
    for name, op in ops.items():
        lines += [f"%v{name} = {op}", f"%u{name} = math.isnan %v{name} : f32"]
        lines += [f"%b{name} = arith.bitcast %v{name} : f32 to i32"]
        lines += [f"%s{name} = arith.select %u{name}, %nan, %b{name} : i32"]
        lines += [f"%{name} = arith.extui %s{name} : i32 to i64"]
    tests = [*FLOAT_TESTS, "ord", "uno"]
    for test in tests:
        lines += [f"%c{test} = arith.cmpf {test}, %x, %y : f32"]
        lines += [f"%{test} = arith.extui %c{test} : i1 to i64"]
    compare(lines, "f32", [f"%{name}" for name in (*ops, *tests)], a, b)
