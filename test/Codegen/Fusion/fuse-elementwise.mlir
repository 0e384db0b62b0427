// RUN: pooling-opt %s --convert-pooling-to-linalg --convert-elementwise-to-linalg --canonicalize \
// RUN:   --pooling-fuse-elementwise --canonicalize | FileCheck %s

!in = tensor<4x8xf32>
!out = tensor<4x4xf32>

// The bias stays before the pad, and the ReLU runs once for each maximum.
// CHECK-LABEL: @bias_and_relu
// CHECK:         linalg.generic {{.*}} ins(%arg0, %arg1 : tensor<4x8xf32>, tensor<4xf32>)
// CHECK:           arith.addf
// CHECK-NEXT:      linalg.yield
// CHECK:         tensor.pad
// CHECK:         "reduction"
// CHECK:         linalg.generic
// CHECK:           arith.maximumf %in, %cst
func.func @bias_and_relu(%x: !in, %bias: tensor<4xf32>) -> !out {
  %empty = tensor.empty() : !in
  %zeros = arith.constant dense<0.0> : !in
  %wide = linalg.broadcast ins(%bias : tensor<4xf32>) outs(%empty : !in) dimensions = [1]
  %sum = linalg.add ins(%x, %wide : !in, !in) outs(%empty : !in) -> !in
  %relu = arith.maximumf %sum, %zeros : !in
  %y = pooling.max %relu axes [1] sliding<kernel = [3], stride = [2], low = [1]> : !in -> !out
  return %y : !out
}

// CHECK-LABEL: @relu_before_a_sum
// CHECK:         arith.maximumf %in, %cst{{.*}} fastmath<nsz>
// CHECK:         "reduction"
func.func @relu_before_a_sum(%x: !in) -> !out {
  %zeros = arith.constant dense<0.0> : !in
  %relu = arith.maximumf %x, %zeros : !in
  %y = pooling.sum %relu axes [1] sliding<kernel = [2], stride = [2]> : !in -> !out
  return %y : !out
}

// CHECK-LABEL: @tables
// CHECK-NOT:     math.absf
// CHECK:         "reduction"
// CHECK:           %[[TAP:.*]] = tensor.extract %arg0
// CHECK-NEXT:      math.absf %[[TAP]]
func.func @tables(%x: !in) -> tensor<4x3xf32> {
  %abs = math.absf %x : !in
  %y = pooling.sum %abs axes [1] adaptive<size = [3]> : !in -> tensor<4x3xf32>
  return %y : tensor<4x3xf32>
}

// CHECK-LABEL: @no_pool
// CHECK:         linalg.abs
// CHECK:         linalg.negf
func.func @no_pool(%x: !in) -> !in {
  %abs = linalg.abs ins(%x : !in) outs(%x : !in) -> !in
  %y = linalg.negf ins(%abs : !in) outs(%x : !in) -> !in
  return %y : !in
}
