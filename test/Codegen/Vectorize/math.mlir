// RUN: pooling-opt %s --pooling-codegen="triple=x86_64-linux-gnu cpu=x86-64-v3" \
// RUN:   | FileCheck %s --implicit-check-not=math.powf --implicit-check-not=math.tanh

// CHECK-LABEL: func @fourth_power(
// CHECK:      %[[SQUARE:.*]] = arith.mulf %[[TAP:.*]], %[[TAP]] : vector<8xf32>
// CHECK-NEXT: arith.mulf %[[SQUARE]], %[[SQUARE]]
// CHECK:      %[[ROOT:.*]] = math.sqrt
// CHECK-NEXT: math.sqrt %[[ROOT]]
func.func @fourth_power(%x: tensor<2x8xf32>) -> tensor<1x8xf32> {
  %y = pooling.lp %x axes [0] sliding<kernel = [2]> p 4.0 : tensor<2x8xf32> -> tensor<1x8xf32>
  return %y : tensor<1x8xf32>
}

// Only the op that is fused with the pool is expanded.
// CHECK-LABEL: func @host_keeps_its_own(
// CHECK:      math.tanh %arg1 : vector<8xf32>
// CHECK:      math.copysign {{.*}} : vector<8xf32>
func.func @host_keeps_its_own(%x: tensor<2x8xf32>, %other: vector<8xf32>) -> (tensor<1x8xf32>, vector<8xf32>) {
  %empty = tensor.empty() : tensor<2x8xf32>
  %bent = linalg.tanh ins(%x : tensor<2x8xf32>) outs(%empty : tensor<2x8xf32>) -> tensor<2x8xf32>
  %y = pooling.sum %bent axes [0] sliding<kernel = [2]> : tensor<2x8xf32> -> tensor<1x8xf32>
  %own = math.tanh %other : vector<8xf32>
  return %y, %own : tensor<1x8xf32>, vector<8xf32>
}
