"""What `--pooling-codegen` makes needs only stock passes, and gives the right results."""

import re
from dataclasses import replace

import numpy as np
import pytest

import stock
from harness import Case, one_op, run
from test_every_attribute import FAMILIES, draw_case
from test_tiling import draw_tile_sizes, tile_using_for, tile_using_forall, transform

STEM = "max %x0 axes [2, 3] sliding<kernel = [3, 3], stride = [2, 2], low = [1, 1], high = [1, 1]>"
WIDE = "max %x0 axes [2, 3] sliding<kernel = [13, 13], low = [6, 6], high = [6, 6]>"
GLOBAL = "avg %x0 axes [2, 3] global"


def interpret(source, *inputs):
    return Case(source, list(inputs), list(run(source, inputs, "reference")))


def make_pool(op, shape, result):
    """Whole numbers, whose sums are exact."""
    x = np.random.default_rng(0).integers(-99, 99, shape).astype(np.float32)
    operand, result = ("x".join([*map(str, sizes), "f32"]) for sizes in (shape, result))
    return interpret(one_op(op, [operand], result), x)


def with_destination(source):
    """Makes the function write its result into a memref."""
    [result] = re.findall(r"-> \(?(tensor<[^>]*>)\)? \{\n", source.split("@main", 1)[1])[:1]
    memref = result.replace("tensor", "memref")
    source = re.sub(r"@main\((.*?)\) -> .*? \{\n", rf"@main(\1, %out: {memref}) {{\n", source)
    store = "bufferization.materialize_in_destination"
    ending = rf"{store} \1 in restrict writable %out : ({result}, {memref}) -> ()\nreturn"
    return re.sub(r"return (\S+) : .*", ending, source)


def find_waste(source):
    text = stock.bufferize(stock.codegen(source))
    return re.findall(r"memref\.alloc\(|memref\.copy|linalg\.\w+ (?:ins|\{)", text)


def test_random_op(rare_seed):
    """Every other case has upstream's default, in which an argument may have any strides."""
    stock.check(draw_case(rare_seed), layout=stock.DENSE if rare_seed % 2 else "")


@pytest.mark.parametrize("target", ["cuda", "rocm"])
@pytest.mark.parametrize("seed", range(len(FAMILIES)))
def test_kernels_go_through_the_stock_conversions(seed, target):
    case = draw_case(seed)
    kernels = stock.convert_kernels(case.source, target)
    assert len(kernels) == stock.codegen(case.source, f"target={target}").count("gpu.launch")
    for kernel in kernels:
        dialects = set(re.findall(r"^ {4,}(?:%\S+ = )?\"?(\w+)\.\w", kernel, re.MULTILINE))
        assert dialects <= {"llvm", "nvvm", "rocdl"}, kernel


def test_random_tiles_of_a_host(rare_seed):
    case = draw_case(rare_seed)
    rng = np.random.default_rng(rare_seed)
    shape = case.expected[0].shape
    if 0 not in shape:
        name = re.findall(r"pooling\.\w+", case.source)[-1]
        tile = tile_using_for if rare_seed % 3 == 0 else tile_using_forall
        case = replace(case, source=transform(case.source, name, tile(draw_tile_sizes(rng, shape))))
    stock.check(case)


@pytest.mark.parametrize(
    ("op", "shape", "result"),
    [
        (STEM, (1, 64, 112, 112), (1, 64, 56, 56)),
        (WIDE, (8, 512, 20, 20), (8, 512, 20, 20)),
        (GLOBAL, (32, 2048, 7, 7), (32, 2048, 1, 1)),
    ],
)
def test_a_destination_needs_no_allocation_or_copy(op, shape, result):
    operand, result = ("x".join([*map(str, sizes), "f32"]) for sizes in (shape, result))
    assert find_waste(one_op(op, [operand], result)) == ["memref.alloc("]
    assert find_waste(with_destination(one_op(op, [operand], result))) == []


@pytest.mark.parametrize("sizes", [[1, 8, 0, 0], [1, 0, 8, 0], [0, 3, 5, 17]])
def test_tiles_of_a_host_are_read_and_written_in_place(sizes):
    case = make_pool(STEM, (1, 16, 112, 112), (1, 16, 56, 56))
    tiled = transform(case.source, "pooling.max", tile_using_forall(sizes))
    stock.check(replace(case, source=tiled))
    assert find_waste(tiled) == ["memref.alloc("]


def test_many_tasks_do_not_overflow_the_stack():
    """Each of 4,096 tasks takes several kilobytes."""
    source = """
    func.func @main(%x: tensor<20x20xf32>) -> tensor<20x20xf32> {
      %empty = tensor.empty() : tensor<8x512x20x20xf32>
      %x0 = linalg.broadcast ins(%x : tensor<20x20xf32>) outs(%empty : tensor<8x512x20x20xf32>)
          dimensions = [0, 1]
      %y = pooling.WIDE : tensor<8x512x20x20xf32> -> tensor<8x512x20x20xf32>
      %last = tensor.collapse_shape %y [[0, 1, 2], [3]]
          : tensor<8x512x20x20xf32> into tensor<81920x20xf32>
      %plane = tensor.extract_slice %last[81900, 0] [20, 20] [1, 1]
          : tensor<81920x20xf32> to tensor<20x20xf32>
      return %plane : tensor<20x20xf32>
    }""".replace("WIDE", WIDE)
    plane = make_pool(WIDE, (1, 1, 20, 20), (1, 1, 20, 20))
    assert "memref.alloca" in stock.codegen(source)
    stock.check(Case(source, [plane.inputs[0][0, 0]], [plane.expected[0][0, 0]]))


LINALG = """
func.func @main(%x: tensor<2x12x40xf32>, %start: tensor<2x10x40xf32>)
    -> (tensor<2x10x40xf32>, tensor<2x10x40xf32>, tensor<2x10x40xf32>) {
  %window = tensor.empty() : tensor<3xf32>
  %own = linalg.negf ins(%start : tensor<2x10x40xf32>) outs(%start : tensor<2x10x40xf32>)
      -> tensor<2x10x40xf32>
  %sum = linalg.pooling_nwc_sum ins(%x, %window : tensor<2x12x40xf32>, tensor<3xf32>)
      outs(%own : tensor<2x10x40xf32>) -> tensor<2x10x40xf32>
  %max = linalg.pooling_nwc_max ins(%x, %window : tensor<2x12x40xf32>, tensor<3xf32>)
      outs(%own : tensor<2x10x40xf32>) -> tensor<2x10x40xf32>
  return %sum, %max, %own : tensor<2x10x40xf32>, tensor<2x10x40xf32>, tensor<2x10x40xf32>
}"""


def test_a_destination_that_is_also_read():
    rng = np.random.default_rng(1)
    x, start = (rng.integers(-9, 9, (2, n, 40)).astype(np.float32) for n in (12, 10))
    windows = np.stack([x[:, tap : tap + 10] for tap in range(3)])
    expected = [windows.sum(0) - start, np.maximum(windows.max(0), -start), -start]
    module = stock.mlir_opt(stock.codegen(LINALG), "--cse")
    Case(LINALG, [x, start], expected).compare(stock.run(module, [x, start], expected))


@pytest.mark.parametrize("step", [1, 2])
def test_views_of_any_strides(step):
    """With a step along the row, the pool has to work on copies."""
    view = "memref<2x{}x20xf32, strided<[?, ?, ?], offset: ?>>"
    source = f"""
    func.func private @pool(%x: {view.format(12)}, %y: {view.format(10)}) {{
      %window = memref.alloca() : memref<3xf32>
      %zero = arith.constant 0.0 : f32
      linalg.fill ins(%zero : f32) outs(%y : {view.format(10)})
      linalg.pooling_nwc_sum ins(%x, %window : {view.format(12)}, memref<3xf32>)
          outs(%y : {view.format(10)})
      return
    }}
    func.func @main(%t: tensor<2x12x50xf32>) -> tensor<2x12x50xf32> {{
      %x = bufferization.to_buffer %t read_only : tensor<2x12x50xf32> to memref<2x12x50xf32>
      %y = memref.alloc() : memref<2x12x50xf32>
      memref.copy %x, %y : memref<2x12x50xf32> to memref<2x12x50xf32>
      %from = memref.subview %x[0, 0, 3] [2, 12, 20] [1, 1, {step}]
          : memref<2x12x50xf32> to memref<2x12x20xf32, strided<[600, 50, {step}], offset: 3>>
      %to = memref.subview %y[0, 1, 5] [2, 10, 20] [1, 1, {step}]
          : memref<2x12x50xf32> to memref<2x10x20xf32, strided<[600, 50, {step}], offset: 55>>
      %a = memref.cast %from
          : memref<2x12x20xf32, strided<[600, 50, {step}], offset: 3>> to {view.format(12)}
      %b = memref.cast %to
          : memref<2x10x20xf32, strided<[600, 50, {step}], offset: 55>> to {view.format(10)}
      call @pool(%a, %b) : ({view.format(12)}, {view.format(10)}) -> ()
      %r = bufferization.to_tensor %y restrict : memref<2x12x50xf32> to tensor<2x12x50xf32>
      return %r : tensor<2x12x50xf32>
    }}"""
    x = np.random.default_rng(2).integers(-9, 9, (2, 12, 50)).astype(np.float32)
    taps = x[:, :, 3::step][:, :, :20]
    expected = x.copy()
    expected[:, 1:11, 5::step][:, :, :20] = taps[:, :10] + taps[:, 1:11] + taps[:, 2:]
    assert "linalg." not in stock.codegen(source)
    stock.check(Case(source, [x], [expected]))
