// RUN: pooling-opt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @halving_twice(
func.func @halving_twice(%x: tensor<?x16xf32>) -> tensor<?x4xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0, 1] sliding<kernel = [4, 4], stride = [4, 4]> :
  // CHECK-NEXT: return
  %m = pooling.max %x axes [0, 1] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<?x16xf32> -> tensor<?x8xf32>
  %y = pooling.max %m axes [0, 1] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<?x8xf32> -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

// CHECK-LABEL: @other_axes(
func.func @other_axes(%x: tensor<8x8xf32>) -> tensor<4x4xf32> {
  // CHECK-NEXT: pooling.min %arg0 axes [0, 1] sliding<kernel = [2, 2], stride = [2, 2]> abs :
  // CHECK-NEXT: return
  %m = pooling.min %x axes [1] sliding<kernel = [2], stride = [2]> abs
      : tensor<8x8xf32> -> tensor<8x4xf32>
  %y = pooling.min %m axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<8x4xf32> -> tensor<4x4xf32>
  return %y : tensor<4x4xf32>
}

// CHECK-LABEL: @then_global(
func.func @then_global(%x: tensor<16xf32>) -> tensor<1xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] global :
  // CHECK-NEXT: return
  %m = pooling.max %x axes [0] sliding<kernel = [3], stride = [2], low = [1]>
      : tensor<16xf32> -> tensor<8xf32>
  %y = pooling.max %m axes [0] global
      : tensor<8xf32> -> tensor<1xf32>
  return %y : tensor<1xf32>
}

// CHECK-LABEL: @padded(
func.func @padded(%x: tensor<13xf32>) -> tensor<3xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [6], stride = [6], low = [2], high = [3]> :
  // CHECK-NEXT: return
  %m = pooling.max %x axes [0] sliding<kernel = [2], stride = [2], high = [1]>
      : tensor<13xf32> -> tensor<7xf32>
  %y = pooling.max %m axes [0] sliding<kernel = [3], stride = [3], low = [1], high = [1]>
      : tensor<7xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// No window of the first pool holds the last input.
// CHECK-LABEL: @pad_would_reach_a_dropped_cell(
func.func @pad_would_reach_a_dropped_cell(%x: tensor<7xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.max %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<7xf32> -> tensor<3xf32>
  %y = pooling.max %m axes [0] sliding<kernel = [2], stride = [2], high = [1]>
      : tensor<3xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @gaps(
func.func @gaps(%x: tensor<12xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.max %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.max %x axes [0] sliding<kernel = [2], stride = [3]>
      : tensor<12xf32> -> tensor<4xf32>
  %y = pooling.max %m axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<4xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @overlap_is_cheaper_twice(
func.func @overlap_is_cheaper_twice(%x: tensor<64x64xf32>) -> tensor<60x60xf32> {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.max %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.max %x axes [0, 1] sliding<kernel = [3, 3]>
      : tensor<64x64xf32> -> tensor<62x62xf32>
  %y = pooling.max %m axes [0, 1] sliding<kernel = [3, 3]>
      : tensor<62x62xf32> -> tensor<60x60xf32>
  return %y : tensor<60x60xf32>
}

// CHECK-LABEL: @intermediate_is_used(
func.func @intermediate_is_used(%x: tensor<8xf32>) -> (tensor<2xf32>, tensor<4xf32>) {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.max %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<8xf32> -> tensor<4xf32>
  %y = pooling.max %m axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<4xf32> -> tensor<2xf32>
  return %y, %m : tensor<2xf32>, tensor<4xf32>
}

// CHECK-LABEL: @max_of_min(
func.func @max_of_min(%x: tensor<8xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.min %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.min %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<8xf32> -> tensor<4xf32>
  %y = pooling.max %m axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<4xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @other_nan_mode(
func.func @other_nan_mode(%x: tensor<8xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.max %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> nan<ignore>
      : tensor<8xf32> -> tensor<4xf32>
  %y = pooling.max %m axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<4xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @abs_of_max(
func.func @abs_of_max(%x: tensor<8xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.max %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<8xf32> -> tensor<4xf32>
  %y = pooling.max %m axes [0] sliding<kernel = [2], stride = [2]> abs
      : tensor<4xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @clamp_between(
func.func @clamp_between(%x: tensor<8xf32>) -> tensor<2xf32> {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.max %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]> clamp<min = 0.0>
      : tensor<8xf32> -> tensor<4xf32>
  %y = pooling.max %m axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<4xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}

// CHECK-LABEL: @indices(
func.func @indices(%x: tensor<8xf32>) -> (tensor<2xf32>, tensor<2xi64>) {
  // CHECK-NEXT: %[[FIRST:.*]] = pooling.max %arg0
  // CHECK-NEXT: pooling.max %[[FIRST]]
  %m = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<8xf32> -> tensor<4xf32>
  %y, %i = pooling.max %m axes [0] sliding<kernel = [2], stride = [2]> indices<[0]>
      : tensor<4xf32> -> tensor<2xf32>, tensor<2xi64>
  return %y, %i : tensor<2xf32>, tensor<2xi64>
}
