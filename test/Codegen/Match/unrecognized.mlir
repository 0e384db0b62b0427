// RUN: pooling-opt %s --pooling-choose-schedule=all-reductions --verify-diagnostics | FileCheck %s --implicit-check-not=schedule

// CHECK-LABEL: @dividing_map
func.func @dividing_map(%x: tensor<11xf32>, %window: tensor<2xf32>, %init: tensor<7xf32>) -> tensor<7xf32> {
  // expected-remark @below {{plain loops: dimension 0 of its input is not indexed by output * stride + tap * dilation}}
  %y = linalg.generic {
      indexing_maps = [affine_map<(o, j) -> ((o * 11) floordiv 7 + j)>, affine_map<(o, j) -> (j)>, affine_map<(o, j) -> (o)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%x, %window : tensor<11xf32>, tensor<2xf32>) outs(%init : tensor<7xf32>) {
  ^bb0(%tap: f32, %unused: f32, %sum: f32):
    %next = arith.addf %sum, %tap : f32
    linalg.yield %next : f32
  } -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// CHECK-LABEL: @convolution
func.func @convolution(%x: tensor<8xf32>, %weights: tensor<2xf32>, %init: tensor<7xf32>) -> tensor<7xf32> {
  // expected-remark @below {{plain loops: it reads 2 inputs at different positions along its reduction loops, as a convolution does}}
  %y = linalg.generic {
      indexing_maps = [affine_map<(o, j) -> (o + j)>, affine_map<(o, j) -> (j)>, affine_map<(o, j) -> (o)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%x, %weights : tensor<8xf32>, tensor<2xf32>) outs(%init : tensor<7xf32>) {
  ^bb0(%tap: f32, %weight: f32, %sum: f32):
    %product = arith.mulf %tap, %weight : f32
    %next = arith.addf %sum, %product : f32
    linalg.yield %next : f32
  } -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// A named op that is no pool keeps its name.
// CHECK-LABEL: @matmul
// CHECK: linalg.matmul
func.func @matmul(%x: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %y = linalg.matmul ins(%x, %x : tensor<4x4xf32>, tensor<4x4xf32>) outs(%x : tensor<4x4xf32>) -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// So does a named pool that is refused.
// CHECK-LABEL: @bits
// CHECK: linalg.pooling_nwc_max
func.func @bits(%x: tensor<1x8x4xi4>, %window: tensor<2xi4>, %init: tensor<1x7x4xi4>) -> tensor<1x7x4xi4> {
  // expected-remark @below {{plain loops: its elements are not integers or floats of whole bytes}}
  %y = linalg.pooling_nwc_max ins(%x, %window : tensor<1x8x4xi4>, tensor<2xi4>) outs(%init : tensor<1x7x4xi4>) -> tensor<1x7x4xi4>
  return %y : tensor<1x7x4xi4>
}

// CHECK-LABEL: @memrefs
func.func @memrefs(%x: memref<1x8x4xf32>, %window: memref<2xf32>, %y: memref<1x7x4xf32>) {
  // expected-remark @below {{plain loops: it is on memrefs, which only --pooling-lift-memref-pools takes}}
  linalg.pooling_nwc_max ins(%x, %window : memref<1x8x4xf32>, memref<2xf32>) outs(%y : memref<1x7x4xf32>)
  return
}

// A pool on memrefs names what would stop it on tensors too.
// CHECK-LABEL: @memrefs_of_bits
func.func @memrefs_of_bits(%x: memref<1x8x4xi4>, %window: memref<2xi4>, %y: memref<1x7x4xi4>) {
  // expected-remark @below {{plain loops: its elements are not integers or floats of whole bytes}}
  linalg.pooling_nwc_max ins(%x, %window : memref<1x8x4xi4>, memref<2xi4>) outs(%y : memref<1x7x4xi4>)
  return
}
