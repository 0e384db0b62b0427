// RUN: pooling-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @appended
// CHECK-NEXT:    %[[X:.*]] = pooling.unpool %arg0, %arg1 axes [1] indices<[1]> : {{.*}} -> tensor<2x9xf32>
// CHECK-NEXT:    return %[[X]]
func.func @appended(%y: tensor<2x4xf32>, %i: tensor<2x4xi64>) -> tensor<2x9xf32> {
  %y1 = tensor.expand_shape %y [[0], [1, 2]] output_shape [2, 4, 1] : tensor<2x4xf32> into tensor<2x4x1xf32>
  %i1 = tensor.expand_shape %i [[0], [1, 2]] output_shape [2, 4, 1] : tensor<2x4xi64> into tensor<2x4x1xi64>
  %x1 = pooling.unpool %y1, %i1 axes [1, 2] indices<[1, 2]> : tensor<2x4x1xf32>, tensor<2x4x1xi64> -> tensor<2x9x1xf32>
  %x = tensor.collapse_shape %x1 [[0], [1, 2]] : tensor<2x9x1xf32> into tensor<2x9xf32>
  return %x : tensor<2x9xf32>
}

// CHECK-LABEL: @widened
// CHECK:         pooling.unpool {{.*}} axes [1, 2]
func.func @widened(%y: tensor<2x4xf32>, %i: tensor<2x4xi64>) -> tensor<2x9x2xf32> {
  %y1 = tensor.expand_shape %y [[0], [1, 2]] output_shape [2, 4, 1] : tensor<2x4xf32> into tensor<2x4x1xf32>
  %i1 = tensor.expand_shape %i [[0], [1, 2]] output_shape [2, 4, 1] : tensor<2x4xi64> into tensor<2x4x1xi64>
  %x = pooling.unpool %y1, %i1 axes [1, 2] indices<[1, 2]> : tensor<2x4x1xf32>, tensor<2x4x1xi64> -> tensor<2x9x2xf32>
  return %x : tensor<2x9x2xf32>
}
