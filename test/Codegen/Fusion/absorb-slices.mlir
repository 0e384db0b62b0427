// RUN: pooling-opt %s --convert-pooling-to-linalg --pooling-absorb-slices | FileCheck %s

// The pool computes only the outputs that are kept, from a pad of a slice.
// CHECK-LABEL: @cropped
// CHECK:       %[[SLICE:.*]] = tensor.extract_slice %arg0
// CHECK:       %[[PADDED:.*]] = tensor.pad %[[SLICE]]
// CHECK-NOT:   tensor.pad
// CHECK:       %[[Y:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<4x8xf32>)
// CHECK:       return %[[Y]]
func.func @cropped(%x: tensor<4x64xf32>, %first: index) -> tensor<4x8xf32> {
  %y = pooling.max %x axes [1] sliding<kernel = [3], low = [1], high = [1]> : tensor<4x64xf32> -> tensor<4x64xf32>
  %part = tensor.extract_slice %y[0, %first] [4, 8] [1, 1] : tensor<4x64xf32> to tensor<4x8xf32>
  return %part : tensor<4x8xf32>
}

// CHECK-LABEL: @also_read_whole
// CHECK:       %[[Y:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<4x64xf32>)
// CHECK:       tensor.extract_slice %[[Y]]
func.func @also_read_whole(%x: tensor<4x64xf32>) -> (tensor<4x8xf32>, tensor<4x64xf32>) {
  %y = pooling.max %x axes [1] sliding<kernel = [3], low = [1], high = [1]> : tensor<4x64xf32> -> tensor<4x64xf32>
  %part = tensor.extract_slice %y[0, 3] [4, 8] [1, 1] : tensor<4x64xf32> to tensor<4x8xf32>
  return %part, %y : tensor<4x8xf32>, tensor<4x64xf32>
}
