// RUN: pooling-opt %s --convert-pooling-to-linalg | FileCheck %s

// The second sum sees columns and channels as one dimension.
// CHECK-LABEL: @adaptive
// CHECK:         %[[ROWS:.*]] = linalg.generic {{.*}} {pooling.half}
// CHECK:         } -> tensor<4x30x3xf32>
// CHECK:         tensor.collapse_shape %[[ROWS]] {{\[}}[0], [1, 2]]
// CHECK:         linalg.generic {{.*}} {pooling.half}
// CHECK:         } -> tensor<30x90xf32>
// CHECK:         tensor.expand_shape {{.*}} into tensor<30x30x3xf32>
func.func @adaptive(%dy: tensor<4x4x3xf32>, %x: tensor<30x30x3xf32>) -> tensor<30x30x3xf32> {
  %dx = pooling.avg_grad %dy, %x axes [0, 1] adaptive<size = [4, 4]> : tensor<4x4x3xf32>, tensor<30x30x3xf32> -> tensor<30x30x3xf32>
  return %dx : tensor<30x30x3xf32>
}

// CHECK-LABEL:   @long_strides
// CHECK-COUNT-2:   pooling.half
func.func @long_strides(%dy: tensor<2x2xf32>, %x: tensor<32x32xf32>) -> tensor<32x32xf32> {
  %dx = pooling.avg_grad %dy, %x axes [0, 1] sliding<kernel = [16, 16], stride = [16, 16]>
      : tensor<2x2xf32>, tensor<32x32xf32> -> tensor<32x32xf32>
  return %dx : tensor<32x32xf32>
}

// CHECK-LABEL: @short_strides
// CHECK-NOT:     pooling.half
func.func @short_strides(%dy: tensor<16x16xf32>, %x: tensor<32x32xf32>) -> tensor<32x32xf32> {
  %dx = pooling.avg_grad %dy, %x axes [0, 1] sliding<kernel = [2, 2], stride = [2, 2]>
      : tensor<16x16xf32>, tensor<32x32xf32> -> tensor<32x32xf32>
  return %dx : tensor<32x32xf32>
}
