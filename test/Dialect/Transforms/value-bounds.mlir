// RUN: pooling-opt %s --pass-pipeline='builtin.module(func.func(affine-simplify-min-max))' | FileCheck %s

// The pass removes an affine.min only if value bounds prove which side is least.
#either = affine_map<()[a, b] -> (a, b)>

// CHECK-LABEL: @not_pooled(
// CHECK-NOT:     affine.min
// CHECK:         return
func.func @not_pooled(%x: tensor<?x?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = pooling.max %x axes [1] sliding<kernel = [3]> : tensor<?x?xf32> -> tensor<?x?xf32>
  %got = tensor.dim %y, %c0 : tensor<?x?xf32>
  %expected = tensor.dim %x, %c0 : tensor<?x?xf32>
  %least = affine.min #either()[%got, %expected]
  return %least : index
}

// CHECK-LABEL: @padded(
// CHECK-NOT:     affine.min
// CHECK:         return
func.func @padded(%x: tensor<?x?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = pooling.max %x axes [1] sliding<kernel = [3], dilation = [2], low = [1]> : tensor<?x?xf32> -> tensor<?x?xf32>
  %got = tensor.dim %y, %c1 : tensor<?x?xf32>
  %size = tensor.dim %x, %c1 : tensor<?x?xf32>
  %expected = affine.apply affine_map<()[s] -> (s - 3)>()[%size]
  %least = affine.min #either()[%got, %expected]
  return %least : index
}

// CHECK-LABEL: @strided(
// CHECK-NOT:     affine.min
// CHECK:         return
func.func @strided(%x: tensor<?x?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = pooling.avg %x axes [1] sliding<kernel = [3], stride = [2]> : tensor<?x?xf32> -> tensor<?x?xf32>
  %got = tensor.dim %y, %c1 : tensor<?x?xf32>
  %size = tensor.dim %x, %c1 : tensor<?x?xf32>
  %expected = affine.apply affine_map<()[s] -> ((s - 1) floordiv 2)>()[%size]
  %least = affine.min #either()[%got, %expected]
  return %least : index
}

// CHECK-LABEL: @unpool(
// CHECK-NOT:     affine.min
// CHECK:         return
func.func @unpool(%x: tensor<?x?xf32>, %i: tensor<?x?xi64>, %rows: index, %expected: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = pooling.unpool %x, %i sizes [%rows, %expected] axes [0, 1] indices<[0, 1]>
      : tensor<?x?xf32>, tensor<?x?xi64> -> tensor<?x?xf32>
  %got = tensor.dim %y, %c1 : tensor<?x?xf32>
  %least = affine.min #either()[%got, %expected]
  return %least : index
}

// CHECK-LABEL: @unpool_grad(
// CHECK-NOT:     affine.min
// CHECK:         return
func.func @unpool_grad(%g: tensor<?x?xf32>, %i: tensor<?x?xi64>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = pooling.unpool_grad %g, %i axes [1] indices<[1]> : tensor<?x?xf32>, tensor<?x?xi64> -> tensor<?x?xf32>
  %got = tensor.dim %y, %c1 : tensor<?x?xf32>
  %expected = tensor.dim %i, %c1 : tensor<?x?xi64>
  %least = affine.min #either()[%got, %expected]
  return %least : index
}

// CHECK-LABEL: @avg_grad(
// CHECK-NOT:     affine.min
// CHECK:         return
func.func @avg_grad(%g: tensor<?x?xf32>, %x: tensor<?x?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %y = pooling.avg_grad %g, %x axes [1] global : tensor<?x?xf32>, tensor<?x?xf32> -> tensor<?x?xf32>
  %got = tensor.dim %y, %c1 : tensor<?x?xf32>
  %expected = tensor.dim %x, %c1 : tensor<?x?xf32>
  %least = affine.min #either()[%got, %expected]
  return %least : index
}

// CHECK-LABEL: @constant_bounds(
// CHECK-NOT:     affine.m
// CHECK:         return
func.func @constant_bounds(%x: tensor<?xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %y = pooling.avg %x axes [0] adaptive<size = [7]> : tensor<?xf32> -> tensor<?xf32>
  %z = pooling.avg %x axes [0] sliding<kernel = [9]> : tensor<?xf32> -> tensor<?xf32>
  %seven = tensor.dim %y, %c0 : tensor<?xf32>
  %some = tensor.dim %z, %c0 : tensor<?xf32>
  %0 = affine.max affine_map<()[a] -> (a, 7)>()[%seven]
  %1 = affine.min affine_map<()[a] -> (a, 0)>()[%some]
  return %0, %1 : index, index
}

// CHECK-LABEL: @unrelated(
// CHECK:         affine.min
func.func @unrelated(%x: tensor<?xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %y = pooling.avg %x axes [0] sliding<kernel = [3]> : tensor<?xf32> -> tensor<?xf32>
  %size = tensor.dim %y, %c0 : tensor<?xf32>
  %least = affine.min #either()[%size, %n]
  return %least : index
}
