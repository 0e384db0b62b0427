// RUN: pooling-opt %s --pooling-choose-schedule --verify-diagnostics | FileCheck %s --implicit-check-not=schedule

// CHECK-LABEL: @dividing_map
func.func @dividing_map(%x: tensor<11xf32>, %window: tensor<2xf32>, %init: tensor<7xf32>) -> tensor<7xf32> {
  // expected-remark @below {{plain loops: dimension 0 is not indexed by output * stride + tap * dilation}}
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
  // expected-remark @below {{plain loops: it does not read exactly one tensor at its taps}}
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
