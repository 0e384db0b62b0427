// RUN: pooling-opt %s --convert-pooling-to-linalg | FileCheck %s --implicit-check-not=cf.assert

// CHECK-LABEL: func @static
func.func @static(%x: tensor<?x9xf32>) -> tensor<?x7xf32> {
  %y = pooling.max %x axes [1] sliding<kernel = [3]> : tensor<?x9xf32> -> tensor<?x7xf32>
  return %y : tensor<?x7xf32>
}

// CHECK-LABEL: func @sliding
// CHECK: cf.assert %{{.*}}, "pooling.max: the pooled axis 1 is empty"
// CHECK: cf.assert %{{.*}}, "pooling.max: the window is larger than the padded axis 1"
// CHECK: cf.assert %{{.*}}, "pooling.max: the index space has too many positions for i32 indices"
// CHECK: cf.assert %{{.*}}, "pooling.max: the result's size along axis 1 is not 7"
// CHECK: tensor.cast %{{.*}} : tensor<2x?xf32> to tensor<2x7xf32>
func.func @sliding(%x: tensor<2x?xf32>) -> (tensor<2x7xf32>, tensor<2x?xi32>) {
  %y, %i = pooling.max %x axes [1] sliding<kernel = [3]> indices<[1]>
      : tensor<2x?xf32> -> tensor<2x7xf32>, tensor<2x?xi32>
  return %y, %i : tensor<2x7xf32>, tensor<2x?xi32>
}

// CHECK-LABEL: func @fractional
// CHECK: cf.assert %{{.*}}, "pooling.min: the pooled axis 1 is empty"
// CHECK: cf.assert %{{.*}}, "pooling.min: the fractional windows do not fit along axis 1"
// CHECK: cf.assert %{{.*}}, "pooling.min: the samples do not match the input along axis 0"
// CHECK: cf.assert %{{.*}}, "pooling.min: the samples are not one for each pooled axis"
// CHECK: cf.assert %{{.*}}, "pooling.min: a sample is not in [0, 1)"
func.func @fractional(%x: tensor<2x?xf32>, %u: tensor<?x?xf64>) -> tensor<2x4xf32> {
  %y = pooling.min %x, %u axes [1] fractional<size = [4], placement = disjoint>
      : tensor<2x?xf32>, tensor<?x?xf64> -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}

// CHECK-LABEL: func @gradient
// CHECK: cf.assert %{{.*}}, "pooling.lp_grad: the size of grad along axis 0 does not match the other operands"
// CHECK: cf.assert %{{.*}}, "pooling.lp_grad: the size of output along axis 0 does not match the other operands"
func.func @gradient(%dy: tensor<?xf32>, %x: tensor<9xf32>, %y: tensor<?xf32>) -> tensor<9xf32> {
  %dx = pooling.lp_grad %dy, %x, %y axes [0] sliding<kernel = [3]> p 3.0
      : tensor<?xf32>, tensor<9xf32>, tensor<?xf32> -> tensor<9xf32>
  return %dx : tensor<9xf32>
}

// CHECK-LABEL: func @unpool
// CHECK: cf.assert %{{.*}}, "pooling.unpool: the size of indices along axis 0 does not match the other operands"
// CHECK: cf.assert %{{.*}}, "pooling.unpool: the size of axis 0 is negative"
// CHECK: cf.assert %{{.*}}, "pooling.unpool: an index is out of range"
func.func @unpool(%y: tensor<3xf32>, %i: tensor<?xi64>, %size: index) -> tensor<?xf32> {
  %x = pooling.unpool %y, %i sizes [%size] axes [0] indices<[0]>
      : tensor<3xf32>, tensor<?xi64> -> tensor<?xf32>
  return %x : tensor<?xf32>
}

// The verifier has not seen the size behind the cast, so it stays dynamic.
// CHECK-LABEL: func @hidden_size
// CHECK: cf.assert %{{.*}}, "pooling.sum: the pooled axis 0 is empty"
// CHECK: cf.assert %{{.*}}, "pooling.sum: the window is larger than the padded axis 0"
func.func @hidden_size(%x: tensor<2xf32>) -> tensor<?xf32> {
  %any = tensor.cast %x : tensor<2xf32> to tensor<?xf32>
  %y = pooling.sum %any axes [0] sliding<kernel = [9]> : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// CHECK-LABEL: func @vast_fractional_gradient
// CHECK: cf.assert %{{.*}}, "pooling.select_grad: the size of grad
// CHECK: cf.assert %{{.*}}, "pooling.select_grad: the size of indices
// CHECK: cf.assert %false{{.*}}, "pooling.select_grad: the fractional axis 0 has more than 2^31 cells"
// CHECK: cf.assert {{.*}} an index is out of range for its window
// CHECK: cf.assert %false{{.*}}, "pooling.select_grad: the fractional axis 0 has more than 2^31 cells"
!input = tensor<1099511627776xf32>
func.func @vast_fractional_gradient(%dy: tensor<?xf32>, %x: !input, %i: tensor<?xi64>) -> !input {
  %dx = pooling.select_grad %dy, %x, %i axes [0]
      fractional<size = [549755813888], kernel = [549755813888]> indices<[0]>
      : tensor<?xf32>, !input, tensor<?xi64> -> !input
  return %dx : !input
}
