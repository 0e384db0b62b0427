// RUN: pooling-opt %s --convert-pooling-to-linalg | FileCheck %s

// CHECK-LABEL: @same_windows
// CHECK-NOT:     cf.assert
func.func @same_windows(%x: tensor<9xf32>) -> tensor<9xf32> {
  %y, %i = pooling.max %x axes [0] sliding<kernel = [3]> indices<[0]> : tensor<9xf32> -> tensor<7xf32>, tensor<7xi8>
  %dx = pooling.select_grad %y, %x, %i axes [0] sliding<kernel = [3]> indices<[0]>
      : tensor<7xf32>, tensor<9xf32>, tensor<7xi8> -> tensor<9xf32>
  return %dx : tensor<9xf32>
}

// CHECK-LABEL: @other_windows
// CHECK:         cf.assert {{.*}} "pooling.select_grad: an index is out of range for its window"
func.func @other_windows(%x: tensor<9xf32>) -> tensor<9xf32> {
  %y, %i = pooling.max %x axes [0] sliding<kernel = [3]> indices<[0]> : tensor<9xf32> -> tensor<7xf32>, tensor<7xi8>
  %dx = pooling.select_grad %y, %x, %i axes [0] sliding<kernel = [2], dilation = [2]> indices<[0]>
      : tensor<7xf32>, tensor<9xf32>, tensor<7xi8> -> tensor<9xf32>
  return %dx : tensor<9xf32>
}
