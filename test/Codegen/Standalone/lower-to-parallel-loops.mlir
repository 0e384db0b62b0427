// RUN: pooling-opt %s --split-input-file --pooling-lower-to-parallel-loops --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @reduction_in_the_middle
// CHECK:         scf.parallel (%[[I:.*]], %[[K:.*]]) = {{.*}} to (%c2, %c4)
// CHECK-NEXT:      scf.for %[[J:.*]] = {{.*}} to %c3
// CHECK:             memref.load %{{.*}} : memref<2x3x4xf32>
// CHECK-NOT:     scf.parallel
func.func @reduction_in_the_middle(%x: memref<2x3x4xf32>, %y: memref<2x4xf32>) {
  linalg.reduce {arith.addf} ins(%x : memref<2x3x4xf32>) outs(%y : memref<2x4xf32>) dimensions = [1]
  return
}

// CHECK-LABEL: @no_parallel_loop
// CHECK:         scf.parallel {{.*}} to (%c1)
// CHECK:           scf.for
func.func @no_parallel_loop(%x: memref<3xf32>, %y: memref<f32>) {
  linalg.reduce {arith.addf} ins(%x : memref<3xf32>) outs(%y : memref<f32>) dimensions = [0]
  return
}

// CHECK-LABEL: @copy
// CHECK:         scf.parallel
// CHECK:           memref.load
// CHECK:           memref.store
// CHECK-NOT:     memref.copy
func.func @copy(%x: memref<3xf32>, %y: memref<3xf32>) {
  memref.copy %x, %y : memref<3xf32> to memref<3xf32>
  return
}

// -----

func.func @tensors(%x: tensor<3xf32>) -> tensor<3xf32> {
  // expected-error@+1 {{must be bufferised first}}
  %y = linalg.abs ins(%x : tensor<3xf32>) outs(%x : tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
