"""Pools that other compilers wrote in linalg become one kernel, with the same results."""

import math

import numpy as np
import pytest

from harness import Case, count_kernels_and_temporaries, make_data, run, run_tool, sum_tolerance
from random_pools import element_type, tensor_type

NAMED_OPS = [
    *(f"{layout}_{kind}" for layout in ("ncw", "nchw") for kind in ("sum", "max")),
    *(f"{layout}_{kind}" for layout in ("nwc", "nhwc", "ndhwc") for kind in ("sum", "max", "min")),
    *(f"{layout}_{kind}_unsigned" for layout in ("nwc", "nhwc") for kind in ("max", "min")),
]


def run_as_plain_loops(source, inputs):
    """Upstream's bufferisation and loops, with none of the passes that know pools."""
    buffers = run_tool(
        "pooling-opt",
        source,
        "--pooling-erase-signedness",
        "--pooling-decompose",
        "--pooling-bufferize",
        "--convert-linalg-to-loops",
        "--pooling-lower-to-parallel-loops",
        "--pooling-apply-calling-convention",
    )
    assert "linalg." not in buffers
    return list(run(buffers, inputs, "cpu"))


def literal(value, dtype):
    if np.issubdtype(dtype, np.integer):
        return str(value)
    return hex(np.float32(value).view(np.uint32))


def draw_named_pool(name, seed):
    rng = np.random.default_rng([NAMED_OPS.index(name), seed])
    layout, kind, *unsigned = name.split("_")
    dtype = np.int8 if unsigned or seed % 3 == 2 else np.float32
    result_dtype = np.int32 if kind == "sum" and dtype == np.int8 else dtype
    if dtype == np.int8:
        least, greatest = (0, -1) if unsigned else (-128, 127)
    else:
        greatest = np.finfo(dtype).max if seed % 3 == 1 else np.inf
        least = -greatest
    start = {"sum": 0, "max": least, "min": greatest}[kind]
    # A pad or a start that is not neutral has to count.
    pad, start = [(start, start), (start, start), (1, start), (start, 1)][seed % 4]

    shape, padded, result, low, high, kernel, strides, dilations = ([] for _ in range(8))
    for letter in layout:
        size = {"n": 2, "c": 19, "w": 37}.get(letter, 6)
        before, after, outputs = 0, 0, size
        if letter not in "nc":
            k, s, d, before, after = map(int, rng.integers([2, 1, 1, 0, 0], [4, 3, 3, 3, 3]))
            outputs = (size + before + after - (k - 1) * d - 1) // s + 1
            kernel, strides, dilations = [*kernel, k], [*strides, s], [*dilations, d]
        shape, padded, result = [*shape, size], [*padded, size + before + after], [*result, outputs]
        low, high = [*low, before], [*high, after]

    element, out = element_type(dtype), tensor_type(result, result_dtype)
    x, wide, window = (tensor_type(sizes, dtype) for sizes in (shape, padded, kernel))
    init = f"%init = arith.constant dense<{literal(start, result_dtype)}> : {out}"
    if seed % 2 == 0:
        scalar = element_type(result_dtype)
        init = f"""%start = arith.constant {literal(start, result_dtype)} : {scalar}
          %empty = tensor.empty() : {out}
          %init = linalg.fill ins(%start : {scalar}) outs(%empty : {out}) -> {out}"""
    steps = f"vector<{len(kernel)}xi64>"
    source = f"""
        func.func @main(%x: {x}) -> {out} {{
          %pad = arith.constant {literal(pad, dtype)} : {element}
          %padded = tensor.pad %x low{low} high{high} {{
          ^bb0({", ".join(f"%{letter}: index" for letter in layout)}):
            tensor.yield %pad : {element}
          }} : {x} to {wide}
          %window = tensor.empty() : {window}
          {init}
          %y = linalg.pooling_{name}
              {{strides = dense<{strides}> : {steps}, dilations = dense<{dilations}> : {steps}}}
              ins(%padded, %window : {wide}, {window}) outs(%init : {out}) -> {out}
          return %y : {out}
        }}"""
    fill = "random" if kind == "sum" else ("nan", "infinite", "random")[seed % 3]
    inputs = [make_data(rng, fill, shape, dtype)]
    case = Case(source, inputs, run_as_plain_loops(source, inputs))
    if kind == "sum" and dtype == np.float32:
        taps = math.prod(kernel)
        case.tolerance = sum_tolerance(
            case.expected[0], (taps + 1) * abs(inputs[0]).max(), taps, dtype
        )
    return case


@pytest.mark.parametrize("name", NAMED_OPS)
def test_named_op(name, pytestconfig, compiled_targets):
    first = NAMED_OPS.index(name)
    for seed in range(first, first + -(-pytestconfig.option.cases // 96)):
        case = draw_named_pool(name, seed)
        assert count_kernels_and_temporaries(case.source) == (1, 0), case.source
        case.check(compiled_targets)


def test_every_named_op_is_listed():
    assert len(set(NAMED_OPS)) == 17


TOSA_WINDOW = "kernel = array<i64: 3, 3>, stride = array<i64: 2, 2>, pad = array<i64: 1, 1, 1, 1>"


@pytest.mark.parametrize(
    ("op", "dtype", "attributes", "batch"),
    [
        ("max", np.float32, "", 2),
        ("max", np.float32, ", nan_mode = #tosa.nan_mode<IGNORE>", 2),
        ("max", np.int8, "", None),
        ("avg", np.float32, ", acc_type = f32", 2),
        ("avg", np.float32, ", acc_type = f32", None),
        ("avg", np.int8, ", acc_type = i32", 2),
    ],
)
def test_as_upstream_lowers_tosa(op, dtype, attributes, batch, compiled_targets):
    x, y = (tensor_type([batch, size, size, 20], dtype) for size in (9, 5))
    point, zero = tensor_type([1], dtype), "3" if dtype == np.int8 else "0.0"
    points, types = (", %zero, %zero", f", {point}, {point}") if op == "avg" else ("", "")
    tosa = f"""
        func.func @main(%x: {x}) -> {y} {{
          %zero = "tosa.const"() <{{values = dense<{zero}> : {point}}}> : () -> {point}
          %y = tosa.{op}_pool2d %x{points} {{{TOSA_WINDOW}{attributes}}} : ({x}{types}) -> {y}
          return %y : {y}
        }}"""
    passes = "tosa-to-linalg-named,tosa-to-arith{include-apply-rescale}"
    source = run_tool("pooling-opt", tosa, f"--pass-pipeline=builtin.module(func.func({passes}))")
    assert "tosa." not in source
    assert count_kernels_and_temporaries(source) == (1, 0), source
    inputs = [make_data(np.random.default_rng(0), "nan", (2, 9, 9, 20), dtype)]
    case = Case(source, inputs, run_as_plain_loops(source, inputs))
    if op == "avg" and dtype == np.float32:
        case.tolerance = sum_tolerance(case.expected[0], np.nanmax(abs(inputs[0])), 9, dtype)
    case.check(compiled_targets)


# The shape of torch-mlir's average: dynamic sizes, a cast of the padded tensor, and a divisor
# that the epilogue works out from its position.
AVERAGE_OF_VALID_TAPS = """
#same = affine_map<(n, c, h, w) -> (n, c, h, w)>
func.func @main(%x: tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %x low[%c0, %c0, %c1, %c1] high[%c0, %c0, %c1, %c1] {
  ^bb0(%n: index, %c: index, %h: index, %w: index):
    tensor.yield %zero : f32
  } : tensor<?x?x?x?xf32> to tensor<?x?x?x?xf32>
  %batch = tensor.dim %x, %c0 : tensor<?x?x?x?xf32>
  %channels = tensor.dim %x, %c1 : tensor<?x?x?x?xf32>
  %height = tensor.dim %x, %c2 : tensor<?x?x?x?xf32>
  %width = tensor.dim %x, %c3 : tensor<?x?x?x?xf32>
  %rows = arith.ceildivsi %height, %c2 : index
  %columns = arith.ceildivsi %width, %c2 : index
  %empty = tensor.empty(%batch, %channels, %rows, %columns) : tensor<?x?x?x?xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  %window = tensor.empty(%c3, %c3) : tensor<?x?xf32>
  %sum = linalg.pooling_nchw_sum {strides = dense<2> : vector<2xi64>}
      ins(%padded, %window : tensor<?x?x?x?xf32>, tensor<?x?xf32>)
      outs(%init : tensor<?x?x?x?xf32>) -> tensor<?x?x?x?xf32>
  %y = linalg.generic {indexing_maps = [#same, #same],
                       iterator_types = ["parallel", "parallel", "parallel", "parallel"]}
      ins(%sum : tensor<?x?x?x?xf32>) outs(%empty : tensor<?x?x?x?xf32>) {
  ^bb0(%in: f32, %out: f32):
    %h = linalg.index 2 : index
    %w = linalg.index 3 : index
    %middle_h = arith.muli %h, %c2 : index
    %middle_w = arith.muli %w, %c2 : index
    %before_h = arith.minsi %middle_h, %c1 : index
    %before_w = arith.minsi %middle_w, %c1 : index
    %own_height = tensor.dim %x, %c2 : tensor<?x?x?x?xf32>
    %left_h = arith.subi %own_height, %middle_h : index
    %left_w = arith.subi %width, %middle_w : index
    %after_h = arith.minsi %left_h, %c2 : index
    %after_w = arith.minsi %left_w, %c2 : index
    %taps_h = arith.addi %before_h, %after_h : index
    %taps_w = arith.addi %before_w, %after_w : index
    %taps = arith.muli %taps_h, %taps_w : index
    %count = arith.index_cast %taps : index to i64
    %divisor = arith.sitofp %count : i64 to f32
    %mean = arith.divf %in, %divisor : f32
    linalg.yield %mean : f32
  } -> tensor<?x?x?x?xf32>
  return %y : tensor<?x?x?x?xf32>
}"""


def test_divisor_computed_from_the_position(compiled_targets):
    torch = pytest.importorskip("torch")
    x = np.random.default_rng(0).standard_normal((2, 3, 9, 70), np.float32)
    y = torch.nn.functional.avg_pool2d(
        torch.from_numpy(x), 3, 2, 1, count_include_pad=False
    ).numpy()
    assert count_kernels_and_temporaries(AVERAGE_OF_VALID_TAPS) == (1, 0)
    tolerance = sum_tolerance(y, abs(x).max(), 9, np.float32)
    Case(AVERAGE_OF_VALID_TAPS, [x], [y], tolerance).check(compiled_targets)
