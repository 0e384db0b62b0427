"""Valid linalg whose bodies must not run as they are on lanes that hold no output."""

import numpy as np
import pytest

from harness import Case


def after_pool(pool, operands, result, body, parameters=""):
    """`pool` gives `%y`, and an elementwise op maps its element `%a` to `%z` by `body`."""
    element = result.split("x")[-1]
    loops = ", ".join(f"d{i}" for i in range(result.count("x")))
    identity = f"affine_map<({loops}) -> ({loops})>"
    iterators = ", ".join(['"parallel"'] * result.count("x"))
    return f"""
        func.func @main(%x: tensor<{operands}>{parameters}) -> tensor<{result}> {{
          %y = pooling.{pool} : tensor<{operands}> -> tensor<{result}>
          %mapped = linalg.generic {{indexing_maps = [{identity}, {identity}],
                                    iterator_types = [{iterators}]}}
              ins(%y : tensor<{result}>) outs(%y : tensor<{result}>) {{
          ^bb0(%a: {element}, %unused: {element}):
            {body}
            linalg.yield %z : {element}
          }} -> tensor<{result}>
          return %mapped : tensor<{result}>
        }}"""


ROWS = [("2x?xi32", "2x?xi32", 4), ("2x8xi32", "2x7xi32", 8), ("?x?xi32", "?x?xi32", 21)]
PAIRS = "max %x axes [1] sliding<kernel = [2]>"


@pytest.mark.parametrize(("operand", "result", "width"), ROWS)
@pytest.mark.parametrize("op", ["divsi", "divui", "floordivsi"])
def test_epilogue_divides_by_the_result(op, operand, result, width, compiled_targets):
    body = f"%c = arith.constant 1000 : i32\n%z = arith.{op} %c, %a : i32"
    x = np.arange(1, 2 * width + 1, dtype=np.int32).reshape(2, width)
    Case(after_pool(PAIRS, operand, result, body), [x], [1000 // x[:, 1:]]).check(compiled_targets)


@pytest.mark.parametrize(("operand", "result", "width"), ROWS)
def test_epilogue_looks_the_result_up(operand, result, width, compiled_targets):
    """An idle lane's 0 would name an entry far before the table."""
    body = """%first = arith.constant 100000 : i32
              %entry = arith.subi %a, %first : i32
              %i = arith.index_cast %entry : i32 to index
              %z = tensor.extract %table[%i] : tensor<?xi32>"""
    source = after_pool(PAIRS, operand, result, body, ", %table: tensor<?xi32>")
    entries = np.arange(2 * width, dtype=np.int32).reshape(2, width)
    table = entries.ravel() ** 2
    Case(source, [entries + 100000, table], [table[entries[:, 1:]]]).check(compiled_targets)


def test_epilogue_reads_the_source_of_a_global_pool(compiled_targets):
    body = """%n = linalg.index 0 : index
              %c2 = arith.constant 2 : index
              %middle = tensor.extract %x[%n, %c2, %c2] : tensor<4x3x5xf32>
              %z = arith.subf %a, %middle : f32"""
    source = after_pool("max %x axes [1, 2] global", "4x3x5xf32", "4x1x1xf32", body)
    x = np.arange(60, dtype=np.float32).reshape(4, 3, 5)
    expected = x.max((1, 2), keepdims=True) - x[:, 2:3, 2:3]
    Case(source, [x], [expected]).check(compiled_targets)


def test_epilogue_skips_an_empty_table(compiled_targets):
    body = """%c0 = arith.constant 0 : index
              %far = arith.constant 1000000000000 : index
              %size = tensor.dim %table, %c0 : tensor<?xf32>
              %row = linalg.index 0 : index
              %i = arith.addi %row, %far : index
              %inside = arith.cmpi ult, %i, %size : index
              %z = scf.if %inside -> f32 {
                %entry = tensor.extract %table[%i] : tensor<?xf32>
                scf.yield %entry : f32
              } else {
                scf.yield %a : f32
              }"""
    source = after_pool(PAIRS, "2x8xf32", "2x7xf32", body, ", %table: tensor<?xf32>")
    x = np.arange(16, dtype=np.float32).reshape(2, 8)
    Case(source, [x, np.zeros(0, np.float32)], [x[:, 1:]]).check(compiled_targets)


def test_term_divides_by_its_tap(compiled_targets):
    source = """
        func.func @main(%x: tensor<2x?xi32>, %start: tensor<2xi32>) -> tensor<2xi32> {
          %c = arith.constant 1000 : i32
          %y = linalg.reduce ins(%x : tensor<2x?xi32>) outs(%start : tensor<2xi32>) dimensions = [1]
              (%tap: i32, %sum: i32) {
            %term = arith.divsi %c, %tap : i32
            %next = arith.addi %sum, %term : i32
            linalg.yield %next : i32
          }
          return %y : tensor<2xi32>
        }"""
    x = np.arange(1, 7, dtype=np.int32).reshape(2, 3)
    expected = (1000 // x).sum(1, dtype=np.int32)
    Case(source, [x, np.zeros(2, np.int32)], [expected]).check(compiled_targets)


def test_term_of_shared_steps_compiles(compiled_targets):
    """Folding it for the pad would take 2^40 steps if each use were folded anew."""
    squarings = "\n".join(f"%t{i + 1} = arith.mulf %t{i}, %t{i} : f32" for i in range(40))
    source = f"""
        func.func @main(%x: tensor<4xf32>, %start: tensor<4xf32>) -> tensor<4xf32> {{
          %zero = arith.constant 0.0 : f32
          %padded = tensor.pad %x low[1] high[1] {{
          ^bb0(%i: index):
            tensor.yield %zero : f32
          }} : tensor<4xf32> to tensor<6xf32>
          %window = tensor.empty() : tensor<3xf32>
          %y = linalg.generic {{iterator_types = ["parallel", "reduction"], indexing_maps = [
              affine_map<(o, j) -> (o + j)>, affine_map<(o, j) -> (j)>, affine_map<(o, j) -> (o)>]}}
              ins(%padded, %window : tensor<6xf32>, tensor<3xf32>) outs(%start : tensor<4xf32>) {{
          ^bb0(%t0: f32, %unused: f32, %sum: f32):
            {squarings}
            %next = arith.addf %sum, %t40 : f32
            linalg.yield %next : f32
          }} -> tensor<4xf32>
          return %y : tensor<4xf32>
        }}"""
    inputs = [np.ones(4, np.float32), np.zeros(4, np.float32)]
    Case(source, inputs, [np.array([2, 3, 3, 2], np.float32)]).check(compiled_targets)


def test_window_of_the_whole_input_with_no_output(compiled_targets):
    source = """
        func.func @main(%x: tensor<1x4x64xf32>, %start: tensor<1x?x64xf32>) -> tensor<1x?x64xf32> {
          %window = tensor.empty() : tensor<4xf32>
          %y = linalg.pooling_nwc_max ins(%x, %window : tensor<1x4x64xf32>, tensor<4xf32>)
              outs(%start : tensor<1x?x64xf32>) -> tensor<1x?x64xf32>
          return %y : tensor<1x?x64xf32>
        }"""
    empty = np.zeros((1, 0, 64), np.float32)
    Case(source, [np.ones((1, 4, 64), np.float32), empty], [empty]).check(compiled_targets)


def test_two_passes_in_a_loop_keep_the_stack():
    plane = "tensor<20x20xf32>"
    source = f"""
        func.func @main(%x: {plane}) -> {plane} {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %count = arith.constant 20000 : index
          %last = scf.for %i = %c0 to %count step %c1 iter_args(%a = %x) -> {plane} {{
            %y = pooling.max %a axes [0, 1] sliding<kernel = [13, 13], padding = same_end>
                : {plane} -> {plane}
            scf.yield %y : {plane}
          }}
          return %last : {plane}
        }}"""
    x = np.arange(400, dtype=np.float32).reshape(20, 20)
    Case(source, [x], [np.full_like(x, 399)]).check(["cpu"])
