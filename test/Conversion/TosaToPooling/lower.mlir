// RUN: pooling-opt %s --split-input-file --verify-diagnostics --pooling-lower-tosa --canonicalize \
// RUN:   | FileCheck %s --implicit-check-not=tosa

// This is how PyTorch's channels-first pools arrive.
// CHECK-LABEL: @transposes_and_pad_fold
// CHECK-NEXT:    pooling.avg %arg0 axes [2, 3] sliding<kernel = [3, 3], low = [1, 1], high = [1, 1]> divisor<kernel>
// CHECK-NEXT:    return
func.func @transposes_and_pad_fold(%x: tensor<1x8x5x5xf32>) -> tensor<1x8x5x5xf32> {
  %0 = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %pads = tosa.const_shape {values = dense<[0, 0, 1, 1, 1, 1, 0, 0]> : tensor<8xindex>} : () -> !tosa.shape<8>
  %last = tosa.transpose %x {perms = array<i32: 0, 2, 3, 1>} : (tensor<1x8x5x5xf32>) -> tensor<*xf32>
  %padded = tosa.pad %last, %pads, %0 : (tensor<*xf32>, !tosa.shape<8>, tensor<1xf32>) -> tensor<*xf32>
  %y = tosa.avg_pool2d %padded, %0, %0 {kernel = array<i64: 3, 3>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = f32}
      : (tensor<*xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<*xf32>
  %first = tosa.transpose %y {perms = array<i32: 0, 3, 1, 2>} : (tensor<*xf32>) -> tensor<1x8x5x5xf32>
  return %first : tensor<1x8x5x5xf32>
}

// -----

// CHECK-LABEL: @other_pools_go_upstream
// CHECK:         linalg.pooling_nhwc_max
func.func @other_pools_go_upstream(%x: tensor<1x2x2x1xi64>) -> tensor<1x1x1x1xi64> {
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<1x2x2x1xi64>) -> tensor<1x1x1x1xi64>
  return %y : tensor<1x1x1x1xi64>
}

// -----

func.func @unranked(%x: tensor<*xi64>) -> tensor<*xi64> {
  // expected-error @below {{needs ranked operands, but gets 'tensor<*xi64>'}}
  %y = tosa.max_pool2d %x {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>}
      : (tensor<*xi64>) -> tensor<*xi64>
  return %y : tensor<*xi64>
}

// -----

// CHECK-LABEL: @zero_point_that_folds
// CHECK-NEXT:    pooling.avg {{.*}} rescale<input_zero_point = 3, output_zero_point = 3,
func.func @zero_point_that_folds(%x: tensor<1x2x2x1xi8>) -> tensor<1x1x1x1xi8> {
  %three = "tosa.const"() {values = dense<3> : tensor<1xi8>} : () -> tensor<1xi8>
  %z = tosa.reverse %three {axis = 0 : i32} : (tensor<1xi8>) -> tensor<1xi8>
  %y = tosa.avg_pool2d %x, %z, %z {kernel = array<i64: 2, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, acc_type = i32}
      : (tensor<1x2x2x1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x1x1x1xi8>
  return %y : tensor<1x1x1x1xi8>
}
