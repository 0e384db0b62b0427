// RUN: pooling-opt %s --convert-pooling-to-linalg --canonicalize --cse | FileCheck %s

// Code generation recognises each of these, and copies no pad.
// RUN: pooling-opt %s --pooling-codegen='triple=x86_64-linux-gnu cpu=x86-64-v3' --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=CODE --implicit-check-not=tensor.pad
// CODE-COUNT-4: func.func

// CHECK-LABEL: func @edge
// CHECK:      %[[PADDED:.*]] = tensor.pad %arg0 low[0, 0, 2] high[0, 0, 1]
// CHECK:        %[[RAISED:.*]] = arith.maxsi %{{.*}}, %c0
// CHECK:        %[[READ:.*]] = arith.minsi %[[RAISED]], %c63
// CHECK:        tensor.extract %arg0[%{{.*}}, %{{.*}}, %[[READ]]]
// CHECK:      linalg.pooling_ncw_sum {{.*}} ins(%[[PADDED]],
func.func @edge(%x: tensor<1x2x64xf32>) -> tensor<1x2x64xf32> {
  %y = pooling.sum %x axes [2] sliding<kernel = [4], low = [2], high = [1], border = edge>
      : tensor<1x2x64xf32> -> tensor<1x2x64xf32>
  return %y : tensor<1x2x64xf32>
}

// CHECK-LABEL: func @dynamic
// CHECK:      cf.assert {{.*}} the windows reach beyond the wrap border of axis 0
// CHECK:      tensor.pad
func.func @dynamic(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = pooling.sum %x axes [0] sliding<kernel = [3], stride = [2], padding = same_end, border = wrap>
      : tensor<?xf32> -> tensor<?xf32>
  return %y : tensor<?xf32>
}

// The gradient is a sliding sum with the same border, whose ends are scaled.
// CHECK-LABEL: func @reflected_gradient
// CHECK:      dense<[2.0{{.*}}, 1.0{{.*}}, 2.000000e+00]>
// CHECK:      %[[SCALED:.*]] = linalg.generic
// CHECK:      tensor.pad %[[SCALED]] low[1] high[1]
// CHECK:        tensor.extract %[[SCALED]]
// CHECK-NOT:  scf.if
func.func @reflected_gradient(%g: tensor<64xf32>, %x: tensor<64xf32>) -> tensor<64xf32> {
  %dx = pooling.avg_grad %g, %x axes [0] sliding<kernel = [3], low = [1], high = [1], border = reflect>
      : tensor<64xf32>, tensor<64xf32> -> tensor<64xf32>
  return %dx : tensor<64xf32>
}

// Only the first row differs from the gradient without a border.
// CHECK-LABEL: func @edge_gradient
// CHECK:      tensor.pad %arg0 low[0, 0] high[4, 0]
// CHECK:      %[[FIRST:.*]] = linalg.generic {{.*}} outs(%{{.*}} : tensor<1x32xf32>)
// CHECK:      linalg.generic {{.*}} ins(%{{.*}}, %[[FIRST]] :
func.func @edge_gradient(%g: tensor<64x32xf32>, %x: tensor<64x32xf32>) -> tensor<64x32xf32> {
  %dx = pooling.avg_grad %g, %x axes [0] sliding<kernel = [5], low = [4], border = edge>
      : tensor<64x32xf32>, tensor<64x32xf32> -> tensor<64x32xf32>
  return %dx : tensor<64x32xf32>
}
