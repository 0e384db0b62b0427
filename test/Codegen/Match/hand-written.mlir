// Linalg that no pooling op has produced is recognised by its structure alone.
// A reduction that was not would get a remark, and fail the first line.

// RUN: pooling-opt %s --pooling-choose-schedule=all-reductions --verify-diagnostics --mlir-print-local-scope | FileCheck %s
// RUN: pooling-opt %s --pooling-choose-schedule=all-reductions --pooling-tile-to-affine | FileCheck %s --check-prefix=TILED --implicit-check-not=linalg. --implicit-check-not=tensor.pad

// CHECK-LABEL: @named
// CHECK: schedule<cpu, {{.*}}lanes = 8, unroll = 2
// TILED-LABEL: @named
// TILED: affine.vector_store
func.func @named(%x: tensor<1x12x12x8xf32>) -> tensor<1x6x6x8xf32> {
  %lowest = arith.constant 0xFF800000 : f32
  %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 0, 0, 0] {
  ^bb0(%n: index, %h: index, %w: index, %c: index):
    tensor.yield %lowest : f32
  } : tensor<1x12x12x8xf32> to tensor<1x13x13x8xf32>
  %window = tensor.empty() : tensor<3x3xf32>
  %empty = tensor.empty() : tensor<1x6x6x8xf32>
  %start = linalg.fill ins(%lowest : f32) outs(%empty : tensor<1x6x6x8xf32>) -> tensor<1x6x6x8xf32>
  %y = linalg.pooling_nhwc_max {strides = dense<2> : vector<2xi64>, dilations = dense<1> : vector<2xi64>}
      ins(%padded, %window : tensor<1x13x13x8xf32>, tensor<3x3xf32>)
      outs(%start : tensor<1x6x6x8xf32>) -> tensor<1x6x6x8xf32>
  return %y : tensor<1x6x6x8xf32>
}

// CHECK-LABEL: @reduce
// CHECK: schedule<cpu, {{.*}}lanes = 8, lanes_over = taps
// TILED-LABEL: @reduce
// TILED: affine.vector_load
func.func @reduce(%x: tensor<4x7x7xf32>) -> tensor<4xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4xf32>
  %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  %y = linalg.reduce { arith.addf } ins(%x : tensor<4x7x7xf32>) outs(%start : tensor<4xf32>) dimensions = [1, 2]
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @argmax
// CHECK: schedule<cpu, {{.*}}lanes = 8, unroll = 1
// TILED-LABEL: @argmax
// TILED: affine.vector_store {{.*}} vector<8xi32>
func.func @argmax(%x: tensor<2x33xf32>) -> (tensor<2x16xf32>, tensor<2x16xi32>) {
  %lowest = arith.constant 0xFF800000 : f32
  %zero = arith.constant 0 : i32
  %window = tensor.empty() : tensor<3xf32>
  %no_values = tensor.empty() : tensor<2x16xf32>
  %no_offsets = tensor.empty() : tensor<2x16xi32>
  %values = linalg.fill ins(%lowest : f32) outs(%no_values : tensor<2x16xf32>) -> tensor<2x16xf32>
  %offsets = linalg.fill ins(%zero : i32) outs(%no_offsets : tensor<2x16xi32>) -> tensor<2x16xi32>
  %y:2 = linalg.generic {
      indexing_maps = [affine_map<(n, o, j) -> (n, o * 2 + j)>, affine_map<(n, o, j) -> (j)>,
                       affine_map<(n, o, j) -> (n, o)>, affine_map<(n, o, j) -> (n, o)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%x, %window : tensor<2x33xf32>, tensor<3xf32>)
      outs(%values, %offsets : tensor<2x16xf32>, tensor<2x16xi32>) {
  ^bb0(%tap: f32, %unused: f32, %best: f32, %best_offset: i32):
    %j = linalg.index 2 : index
    %offset = arith.index_cast %j : index to i32
    %take = arith.cmpf ogt, %tap, %best : f32
    %value = arith.select %take, %tap, %best : f32
    %next_offset = arith.select %take, %offset, %best_offset : i32
    linalg.yield %value, %next_offset : f32, i32
  } -> (tensor<2x16xf32>, tensor<2x16xi32>)
  return %y#0, %y#1 : tensor<2x16xf32>, tensor<2x16xi32>
}

// CHECK-LABEL: @adaptive
// CHECK: schedule<cpu, {{.*}}lanes = 8
// TILED-LABEL: @adaptive
// TILED: vector.load
func.func @adaptive(%x: tensor<10x16xf32>) -> tensor<3x16xf32> {
  %lowest = arith.constant 0xFF800000 : f32
  %starts = arith.constant dense<[0, 3, 6]> : tensor<3xi32>
  %lengths = arith.constant dense<[4, 4, 4]> : tensor<3xi32>
  %window = tensor.empty() : tensor<4xf32>
  %empty = tensor.empty() : tensor<3x16xf32>
  %init = linalg.fill ins(%lowest : f32) outs(%empty : tensor<3x16xf32>) -> tensor<3x16xf32>
  %y = linalg.generic {
      indexing_maps = [affine_map<(o, c, j) -> (o)>, affine_map<(o, c, j) -> (o)>,
                       affine_map<(o, c, j) -> (j)>, affine_map<(o, c, j) -> (o, c)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%starts, %lengths, %window : tensor<3xi32>, tensor<3xi32>, tensor<4xf32>)
      outs(%init : tensor<3x16xf32>) {
  ^bb0(%start_entry: i32, %length_entry: i32, %unused: f32, %best: f32):
    %c = linalg.index 1 : index
    %j = linalg.index 2 : index
    %length = arith.index_cast %length_entry : i32 to index
    %inside = arith.cmpi ult, %j, %length : index
    %next = scf.if %inside -> f32 {
      %start = arith.index_cast %start_entry : i32 to index
      %position = arith.addi %start, %j : index
      %tap = tensor.extract %x[%position, %c] : tensor<10x16xf32>
      %max = arith.maximumf %best, %tap : f32
      scf.yield %max : f32
    } else {
      scf.yield %best : f32
    }
    linalg.yield %next : f32
  } -> tensor<3x16xf32>
  return %y : tensor<3x16xf32>
}

// The gradient of an average with kernel 3, stride 2 and a low pad of 1.
// CHECK-LABEL: @average_gradient
// CHECK: schedule<cpu, {{.*}}lanes = 8
// TILED-LABEL: @average_gradient
// TILED: arith.divf {{.*}} vector<8xf32>
func.func @average_gradient(%gradient: tensor<3x16xf32>) -> tensor<6x16xf32> {
  %zero = arith.constant 0.0 : f32
  %starts = arith.constant dense<[0, 0, 1, 1, 2, 2]> : tensor<6xi32>
  %lengths = arith.constant dense<[1, 2, 1, 2, 1, 1]> : tensor<6xi32>
  %divisors = arith.constant dense<[2.0, 3.0, 3.0]> : tensor<3xf32>
  %window = tensor.empty() : tensor<2xf32>
  %empty = tensor.empty() : tensor<6x16xf32>
  %init = linalg.fill ins(%zero : f32) outs(%empty : tensor<6x16xf32>) -> tensor<6x16xf32>
  %y = linalg.generic {
      indexing_maps = [affine_map<(i, c, j) -> (i)>, affine_map<(i, c, j) -> (i)>,
                       affine_map<(i, c, j) -> (j)>, affine_map<(i, c, j) -> (i, c)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%starts, %lengths, %window : tensor<6xi32>, tensor<6xi32>, tensor<2xf32>)
      outs(%init : tensor<6x16xf32>) {
  ^bb0(%start_entry: i32, %length_entry: i32, %unused: f32, %sum: f32):
    %c = linalg.index 1 : index
    %j = linalg.index 2 : index
    %length = arith.index_cast %length_entry : i32 to index
    %inside = arith.cmpi ult, %j, %length : index
    %next = scf.if %inside -> f32 {
      %start = arith.index_cast %start_entry : i32 to index
      %output = arith.addi %start, %j : index
      %tap = tensor.extract %gradient[%output, %c] : tensor<3x16xf32>
      %divisor = tensor.extract %divisors[%output] : tensor<3xf32>
      %share = arith.divf %tap, %divisor : f32
      %more = arith.addf %sum, %share : f32
      scf.yield %more : f32
    } else {
      scf.yield %sum : f32
    }
    linalg.yield %next : f32
  } -> tensor<6x16xf32>
  return %y : tensor<6x16xf32>
}
