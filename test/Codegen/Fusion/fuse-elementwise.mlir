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

// A cheap producer is computed again where the epilogue needs it.
// CHECK-LABEL: @read_again
// CHECK:         arith.negf
// CHECK:         "reduction"
// CHECK:         linalg.generic {{.*}} ins(%{{.*}}, %arg0 :
// CHECK:           arith.negf
// CHECK-NEXT:      arith.subf
func.func @read_again(%x: !in) -> !in {
  %negated = arith.negf %x : !in
  %y = pooling.sum %negated axes [1] sliding<kernel = [3], padding = same_end> : !in -> !in
  %z = arith.subf %y, %negated : !in
  return %z : !in
}

// Ops that share a value become one epilogue with several results.
// CHECK-LABEL: @shared
// CHECK:         "reduction"
// CHECK:         %[[BOTH:.*]]:2 = linalg.generic
// CHECK:           math.sqrt
// CHECK-NEXT:      math.absf
// CHECK-NEXT:      arith.negf
// CHECK:         return %[[BOTH]]#0, %[[BOTH]]#1
func.func @shared(%x: !in) -> (!out, !out) {
  %y = pooling.sum %x axes [1] sliding<kernel = [2], stride = [2]> : !in -> !out
  %root = math.sqrt %y : !out
  %abs = math.absf %root : !out
  %negated = arith.negf %root : !out
  return %abs, %negated : !out, !out
}

// CHECK-LABEL: @no_pool
// CHECK:         linalg.abs
// CHECK:         linalg.negf
func.func @no_pool(%x: !in) -> !in {
  %abs = linalg.abs ins(%x : !in) outs(%x : !in) -> !in
  %y = linalg.negf ins(%abs : !in) outs(%x : !in) -> !in
  return %y : !in
}
