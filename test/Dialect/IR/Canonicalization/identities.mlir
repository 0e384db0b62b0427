// RUN: pooling-opt %s --canonicalize=test-convergence | FileCheck %s

// CHECK-LABEL: @max(
func.func @max(%x: tensor<?xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: return %arg0
  %y = pooling.max %x axes [0] sliding<kernel = [1]> nan<ignore>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @avg(
func.func @avg(%x: tensor<8xf16>) -> tensor<8xf16> {
  // CHECK-NEXT: return %arg0
  %y = pooling.avg %x axes [0] sliding<kernel = [1]> divisor<padded> acc_type f32
      : tensor<8xf16> -> tensor<8xf16>
  return %y : tensor<8xf16>
}

// CHECK-LABEL: @global_of_one(
func.func @global_of_one(%x: tensor<1x8xi8>) -> tensor<1x8xi8> {
  // CHECK-NEXT: return %arg0
  %y = pooling.sum %x axes [0] global
      : tensor<1x8xi8> -> tensor<1x8xi8>
  return %y : tensor<1x8xi8>
}

// CHECK-LABEL: @adaptive(
func.func @adaptive(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: return %arg0
  %y = pooling.avg %x axes [0] adaptive<size = [8]>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @stride(
func.func @stride(%x: tensor<8xf32>) -> tensor<4xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [1], stride = [2]> :
  %y = pooling.max %x axes [0] sliding<kernel = [1], stride = [2]>
      : tensor<8xf32> -> tensor<4xf32>
  return %y : tensor<4xf32>
}

// CHECK-LABEL: @pad(
func.func @pad(%x: tensor<8xf32>) -> tensor<9xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [1], low = [1]> :
  %y = pooling.max %x axes [0] sliding<kernel = [1], low = [1]>
      : tensor<8xf32> -> tensor<9xf32>
  return %y : tensor<9xf32>
}

// CHECK-LABEL: @abs(
func.func @abs(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [1]> abs :
  %y = pooling.max %x axes [0] sliding<kernel = [1]> abs
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @indices(
func.func @indices(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xi64>) {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [1]> indices<[0]> :
  %y, %i = pooling.max %x axes [0] sliding<kernel = [1]> indices<[0]>
      : tensor<8xf32> -> tensor<8xf32>, tensor<8xi64>
  return %y, %i : tensor<8xf32>, tensor<8xi64>
}

// CHECK-LABEL: @clamp(
func.func @clamp(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [1]> clamp<min = 0.000000e+00> :
  %y = pooling.max %x axes [0] sliding<kernel = [1]> clamp<min = 0.000000e+00>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @rescale(
func.func @rescale(%x: tensor<8xi8>) -> tensor<8xi8> {
  // CHECK-NEXT: pooling.max %arg0 axes [0] sliding<kernel = [1]> rescale<output_zero_point = 1, rounding = trunc> :
  %y = pooling.max %x axes [0] sliding<kernel = [1]> rescale<output_zero_point = 1, rounding = trunc>
      : tensor<8xi8> -> tensor<8xi8>
  return %y : tensor<8xi8>
}

// CHECK-LABEL: @divisor(
func.func @divisor(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: pooling.avg %arg0 axes [0] sliding<kernel = [1]> divisor<constant, value = 2> :
  %y = pooling.avg %x axes [0] sliding<kernel = [1]> divisor<constant, value = 2>
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @accumulator_rounds(
func.func @accumulator_rounds(%x: tensor<8xf16>) -> tensor<8xf16> {
  // CHECK-NEXT: pooling.sum %arg0 axes [0] sliding<kernel = [1]> acc_type bf16 :
  %y = pooling.sum %x axes [0] sliding<kernel = [1]> acc_type bf16
      : tensor<8xf16> -> tensor<8xf16>
  return %y : tensor<8xf16>
}

// CHECK-LABEL: @power(
func.func @power(%x: tensor<8xf32>) -> tensor<8xf32> {
  // CHECK-NEXT: pooling.lp %arg0 axes [0] sliding<kernel = [1]> p 2.000000e+00 :
  %y = pooling.lp %x axes [0] sliding<kernel = [1]> p 2.000000e+00
      : tensor<8xf32> -> tensor<8xf32>
  return %y : tensor<8xf32>
}

// CHECK-LABEL: @other_type(
func.func @other_type(%x: tensor<8xf32>) -> tensor<?xf32> {
  // CHECK-NEXT: tensor.cast %arg0 : tensor<8xf32> to tensor<?xf32>
  %y = pooling.max %x axes [0] sliding<kernel = [1]>
      : tensor<8xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: @unused_indices(
func.func @unused_indices(%x: tensor<9xf32>, %u: tensor<1xf32>) -> tensor<3xf32> {
  // CHECK-NEXT: pooling.min %arg0, %arg1 axes [0] fractional<size = [3], kernel = [2]> abs {tag} :
  // CHECK-SAME: -> tensor<3xf32>{{$}}
  %y, %i = pooling.min %x, %u axes [0] fractional<size = [3], kernel = [2]> abs indices<[0]> {tag}
      : tensor<9xf32>, tensor<1xf32> -> tensor<3xf32>, tensor<3xi64>
  return %y : tensor<3xf32>
}
