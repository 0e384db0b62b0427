// What does not become a pool stays exactly as it is.

// RUN: pooling-opt %s -o %t.before
// RUN: pooling-opt %s --pooling-normalize-reductions | diff %t.before -
// RUN: pooling-opt %s --pooling-codegen --verify-diagnostics | diff %t.before -

#output = affine_map<(o, j) -> (o)>
#window = affine_map<(o, j) -> (j)>
#taps = affine_map<(o, j) -> (o + j)>

// A masked tap adds 1 here, so it cannot be left out.
func.func @masks_count(%x: tensor<10xf32>, %window: tensor<4xi1>, %empty: tensor<4xf32>) -> tensor<4xf32> {
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %padded = tensor.pad %x low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %one : f32
  } : tensor<10xf32> to tensor<11xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  // expected-remark @below {{plain loops: it reads a tensor with tensor.extract, but neither at output * stride + tap * dilation nor in windows that have a start and a length}}
  %y = linalg.generic {indexing_maps = [#window, #output], iterator_types = ["parallel", "reduction"]}
      ins(%window : tensor<4xi1>) outs(%init : tensor<4xf32>) {
  ^bb0(%unused: i1, %sum: f32):
    %o = linalg.index 0 : index
    %j = linalg.index 1 : index
    %scaled = arith.muli %o, %c10 : index
    %start = arith.floordivsi %scaled, %c4 : index
    %beyond = arith.addi %scaled, %c10 : index
    %end = arith.ceildivsi %beyond, %c4 : index
    %position = arith.addi %start, %j : index
    %element = tensor.extract %padded[%position] : tensor<11xf32>
    %inside = arith.cmpi ult, %position, %end : index
    %tap = arith.select %inside, %element, %one : f32
    %next = arith.addf %tap, %sum : f32
    linalg.yield %next : f32
  } -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// The last window leaves the tensor.
func.func @out_of_bounds(%x: tensor<8xf32>, %window: tensor<3xf32>, %init: tensor<7xf32>) -> tensor<7xf32> {
  // expected-remark @below {{plain loops: it reads a tensor with tensor.extract}}
  %y = linalg.generic {indexing_maps = [#window, #output], iterator_types = ["parallel", "reduction"]}
      ins(%window : tensor<3xf32>) outs(%init : tensor<7xf32>) {
  ^bb0(%unused: f32, %sum: f32):
    %o = linalg.index 0 : index
    %j = linalg.index 1 : index
    %position = arith.addi %o, %j : index
    %tap = tensor.extract %x[%position] : tensor<8xf32>
    %next = arith.addf %tap, %sum : f32
    linalg.yield %next : f32
  } -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// The rewrite applies, but what it gives is no pool.
func.func @variadic_division(%x: tensor<8xi32>, %z: tensor<8xi32>, %window: tensor<2xf32>, %init: tensor<7xi32>) -> tensor<7xi32> {
  // expected-remark @below {{plain loops: its body divides integers by what may be 0}}
  %y = linalg.generic {indexing_maps = [#taps, #taps, #window, #output], iterator_types = ["parallel", "reduction"]}
      ins(%x, %z, %window : tensor<8xi32>, tensor<8xi32>, tensor<2xf32>) outs(%init : tensor<7xi32>) {
  ^bb0(%dividend: i32, %divisor: i32, %unused: f32, %sum: i32):
    %quotient = arith.divsi %dividend, %divisor : i32
    %next = arith.addi %sum, %quotient : i32
    linalg.yield %next : i32
  } -> tensor<7xi32>
  return %y : tensor<7xi32>
}

func.func @no_window(%x: tensor<4x8xf32>, %seed: tensor<f32>, %empty: tensor<4xf32>) -> tensor<4xf32> {
  %init = linalg.broadcast ins(%seed : tensor<f32>) outs(%empty : tensor<4xf32>) dimensions = [0]
  %y = linalg.reduce {arith.addf} ins(%x : tensor<4x8xf32>) outs(%init : tensor<4xf32>) dimensions = [1]
  return %y : tensor<4xf32>
}
